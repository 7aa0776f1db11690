// The live cells as the notebooks store them, and their figures as a browser shows them.

import { readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { CHAPTERS, COURSE } from "../support/site.js";

/** @import { Locator, Page } from "@playwright/test" */
/** @typedef {{ id: string, metadata: { tags?: string[] }, outputs: { data: Record<string, string[]> }[] }} Cell */

export const LIVE_CELLS = CHAPTERS.filter((chapter) => /^[0-9]/.test(chapter)).flatMap((chapter) => {
  const lesson = path.basename(chapter, ".html");
  const notebook = readFileSync(path.join(COURSE, "notebooks", `${lesson}.ipynb`), "utf8");
  /** @type {Cell[]} */
  const cells = JSON.parse(notebook).cells;
  return cells
    .filter((cell) => cell.metadata.tags?.includes("live"))
    .map((cell) => ({
      name: `${lesson}-${cell.id}`,
      chapter,
      html: cell.outputs.flatMap((output) => output.data["text/html"]).join(""),
    }));
});

/** Opens a figure's chapter, brings the figure into view, and waits for it to come alive.
 * @param {Page} page
 * @param {string} name */
export async function open(page, name, chapter = LIVE_CELLS.find((cell) => cell.name === name)?.chapter) {
  await page.goto(String(chapter));
  const figure = page.locator(`figure[data-live="${name}"]`);
  await figure.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(figure).toHaveAttribute("data-state", "live");
  await expect(figure.getByRole("button", { name: "Reset" })).toBeEnabled();
  return figure;
}

/** The SVG that the module last drew.
 * @param {Locator} figure */
export const drawn = (figure) =>
  figure.locator(".live-picture").evaluate((picture) => String(picture.shadowRoot?.innerHTML).replaceAll("\n", ""));

/** Types a value into the field beside a slider.
 * @param {Locator} figure
 * @param {string} name
 * @param {string} value */
export async function type(figure, name, value) {
  const field = figure.getByRole("spinbutton", { name: `${name}, as a number`, exact: true });
  await field.fill(value);
  await field.press("Enter");
  return field;
}

/** @param {Locator} locator */
export async function centre(locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error("it is not on show");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
