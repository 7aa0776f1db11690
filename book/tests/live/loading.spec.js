// When the module is fetched, and what a reader has without it.

import { expect, test } from "../support/test.js";
import { open, type } from "./support.js";

const [CHAPTER, NAME] = ["12-bayesian-regression.html", "12-bayesian-regression-add-points"];
const FIGURE = `figure[data-live="${NAME}"]`;

for (const width of [1366, 375]) {
  test(`the module waits for a figure to come into view, and then moves nothing, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    /** @type {(() => Promise<void>)[]} */
    const held = [];
    await page.route("**/*.wasm", (route) => void held.push(() => route.continue()));
    /** @type {string[]} */
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    await page.goto(CHAPTER);
    for (let frame = 0; frame < 5; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(requested.filter((url) => /\/live\/.*(figure\.js|wasm)$/.test(url))).toEqual([]);

    const figure = page.locator(FIGURE);
    await figure.scrollIntoViewIfNeeded();
    await expect.poll(() => held.length).toBe(1);
    await figure.locator("img").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
    await page.evaluate(() => document.fonts.ready);
    /** @param {string} picture */
    const sizes = async (picture) => {
      const boxes = [figure, figure.locator("fieldset"), figure.locator(picture)].map((part) => part.boundingBox());
      return (await Promise.all(boxes)).map((box) => [box?.width, box?.height].map(Number).map(Math.round));
    };
    const before = await sizes("img");
    await held[0]();
    await expect(figure).toHaveAttribute("data-state", "live");
    expect(await sizes(".live-picture")).toEqual(before);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  });
}

test("a module that does not load leaves the stored picture, and says so", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ body: "a portal's page" }));
  await page.goto(CHAPTER);
  const figure = page.locator(FIGURE);
  await figure.scrollIntoViewIfNeeded();
  await expect(figure).toContainText("The controls did not load");
  await expect(figure.locator("img")).toBeVisible();
  await expect(figure.getByRole("slider").first()).toBeDisabled();
});

test("the stored picture and caption print, whatever the reader has set", async ({ page }) => {
  const figure = await open(page, "01-learning-from-data-playground");
  await type(figure, "degree", "2");
  await expect(figure.locator("img")).toBeHidden();
  await page.emulateMedia({ media: "print" });
  await expect(figure.locator("img")).toBeVisible();
  await expect(figure.locator(".live-picture")).toBeHidden();
  await expect(figure).toHaveText(/^\s*Figure 1\.7\. Degree 9,[^0-9]*100[^0-9]*$/, { useInnerText: true });
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("there is the stored picture, and no controls", async ({ page }) => {
    await page.goto(CHAPTER);
    await page.locator(FIGURE).scrollIntoViewIfNeeded();
    await expect(page.locator(`${FIGURE} img`)).toBeVisible();
    await expect(page.locator(`${FIGURE} fieldset`)).toBeHidden();
  });
});
