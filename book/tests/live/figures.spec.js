// What must hold for every live figure of the course.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../support/site.js";
import { expect, test } from "../support/test.js";
import { drawn, LIVE_CELLS, open } from "./support.js";

/** @import { Locator } from "@playwright/test" */

/** Coordinates are written to a tenth of a pixel, which another processor may round the other way. */
const ROUNDING = 0.1001;

/** The stored figure and the live one, each as its words and the numbers that place its marks.
 * @param {Locator} figure
 * @param {string} html */
const storedAndLive = (figure, html) =>
  figure.evaluate((element, html) => {
    /** @type {(svg: Element, alt: string, caption: string) => { words: string[], numbers: number[] }} */
    const read = (svg, alt, caption) => {
      const marks = [...svg.querySelectorAll(":not(title)")];
      const values = marks.flatMap((mark) => [...mark.attributes].map(({ value }) => value));
      const texts = [...svg.querySelectorAll("text")].map((text) => String(text.textContent));
      const numbers = values.join(" ").match(/-?[0-9]+(\.[0-9]+)?/g) ?? [];
      return { words: [alt, caption, ...texts], numbers: numbers.map(Number) };
    };
    const parser = new DOMParser();
    const stored = parser.parseFromString(html, "text/html");
    const { src, alt } = stored.images[0];
    const bytes = Uint8Array.from(atob(src.split(",")[1]), (letter) => letter.charCodeAt(0));
    const svg = parser.parseFromString(new TextDecoder().decode(bytes), "image/svg+xml");
    const picture = element.querySelector(".live-picture");
    return [
      read(svg.documentElement, alt, String(stored.querySelector("figcaption")?.textContent)),
      read(
        /** @type {Element} */ (picture?.shadowRoot?.firstElementChild),
        String(picture?.ariaLabel).slice(0, alt.length),
        String(element.querySelector(".live-caption")?.textContent),
      ),
    ];
  }, html);

/** Where the controls are within their figure, which no redraw may change.
 * @param {Locator} figure */
const layout = (figure) =>
  figure.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    const controls = [...element.querySelectorAll("fieldset :is(input, button, select)")];
    const boxes = controls.map((control) => control.getBoundingClientRect());
    return boxes.map((box) => [box.x, box.y - top, box.width].map(Math.round));
  });

for (const { name, html } of LIVE_CELLS) {
  test(`${name} draws what its notebook stores, and answers each control`, async ({ page }) => {
    const figure = await open(page, name);
    const [stored, live] = await storedAndLive(figure, html);
    expect(live.words).toEqual(stored.words);
    expect(live.numbers).toHaveLength(stored.numbers.length);
    const moved = live.numbers.filter((n, at) => Math.abs(n - stored.numbers[at]) > ROUNDING);
    expect(moved).toEqual([]);

    const [written, places] = [await drawn(figure), await layout(figure)];
    const reset = () => figure.getByRole("button", { name: "Reset" }).dispatchEvent("click");
    const keys = [
      { selector: "[type=range]", keys: ["Home", "End"] },
      { selector: "[type=radio]:checked", keys: ["ArrowRight"] },
      { selector: "[data-control=seed]", keys: ["Enter"] },
      { selector: ".live-ring[tabindex='0']", keys: ["ArrowLeft", "ArrowUp"] },
    ];
    let controls = 0;
    for (const kind of keys) {
      for (const control of await figure.locator(kind.selector).all()) {
        const pictures = new Set([written]);
        for (const key of kind.keys) {
          await control.press(key);
          await expect(figure.locator(".live-message")).toBeEmpty();
          pictures.add(await drawn(figure));
        }
        expect(pictures.size, kind.selector).toBeGreaterThan(1);
        expect(await layout(figure)).toEqual(places);
        await reset();
        expect(await drawn(figure)).toBe(written);
        controls += 1;
      }
    }
    expect(controls).toBe(await figure.locator("[data-control]").count());

    // Every corner of the sliders' ranges, under each option.
    const faults = await figure.evaluate(async (element) => {
      const tracks = [...element.querySelectorAll("input")].filter(({ type }) => type === "range");
      const radios = [...element.querySelectorAll("input")].filter(({ type }) => type === "radio");
      const faults = [];
      for (const radio of radios.length > 0 ? radios : [undefined]) {
        radio?.click();
        for (let corner = 0; corner < 2 ** tracks.length; corner++) {
          tracks.forEach((track, bit) => {
            track.value = corner & (1 << bit) ? track.max : "0";
            track.dispatchEvent(new Event("input"));
          });
          if (tracks.length > 0) await new Promise((done) => element.addEventListener("redrawn", done));
          const picture = element.querySelector(".live-picture");
          const shown = [picture?.shadowRoot?.innerHTML, element.querySelector(".live-caption")?.textContent];
          const fault = element.querySelector(".live-message")?.textContent || shown.join(" ").match(/NaN|\binf\b/)?.[0];
          if (fault) faults.push(`${tracks.map((track) => track.ariaValueText)}: ${fault}`);
        }
      }
      return faults;
    });
    expect(faults).toEqual([]);
  });
}

test("one module of at most 500 KB gzipped serves the whole book, and names no local folder", () => {
  const files = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  const modules = files.filter((file) => file.endsWith(".wasm"));
  expect(modules).toHaveLength(1);
  const module = readFileSync(path.join(SITE, modules[0]));
  expect(gzipSync(module).length).toBeLessThanOrEqual(500_000);
  expect(module.toString("latin1")).not.toMatch(/\/(home|root|Users|tmp)\//);
});
