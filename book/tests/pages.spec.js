// Every page, as a reader first meets it.

import * as check from "./support/checks.js";
import { CHAPTERS } from "./support/site.js";
import { expect, test } from "./support/test.js";

const FIRST_VIEW_BYTES = 400_000;

for (const chapter of CHAPTERS) {
  test(`${chapter} is small, typeset and accessible on a light desktop`, async ({ page }) => {
    const bytes = await check.bytesToOpen(page, chapter);
    test.info().annotations.push({ type: "first view, bytes", description: String(bytes) });
    expect.soft(bytes).toBeLessThan(FIRST_VIEW_BYTES);
    await expect(page.locator("main h1")).toBeVisible();
    await check.unfold(page);
    expect.soft(await check.badMaths(page)).toEqual([]);
    expect.soft(await check.cutFormulas(page)).toEqual([]);
    expect.soft(await check.barriers(page)).toEqual([]);
  });

  test.describe(() => {
    test.use({ viewport: check.PHONE, colorScheme: "dark" });

    test(`${chapter} fits and is accessible on a dark phone`, async ({ page }) => {
      await page.goto(chapter);
      await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
      await check.unfold(page);
      await page.evaluate(() => document.fonts.ready);
      expect.soft(await check.overflowing(page)).toEqual([]);
      expect.soft(await check.barriers(page)).toEqual([]);
    });
  });
}

test("the whole book prints light and unfolded, with no controls and nothing cut off", async ({ page }) => {
  // A4, less the margins of print.css.
  await page.setViewportSize({ width: 650, height: 960 });
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await page.goto("print.html");
  await page.evaluate(() => document.fonts.ready);
  const seen = await page.evaluate(() => {
    /** @param {string} selector */
    const shown = (selector) => [...document.querySelectorAll(selector)].map((e) => e.checkVisibility());
    return {
      chapters: shown("main h1").filter(Boolean).length,
      solutionsShown: [...new Set(shown("details > summary + *"))],
      controlsShown: [...new Set(shown("button, input, select, nav"))],
      paper: getComputedStyle(document.documentElement).backgroundColor,
    };
  });
  expect.soft(seen).toEqual({
    chapters: CHAPTERS.length,
    solutionsShown: [true],
    controlsShown: [false],
    paper: "rgb(255, 255, 255)",
  });
  expect.soft(await check.cutFormulas(page)).toEqual([]);
  expect.soft(await check.overflowing(page)).toEqual([]);
});
