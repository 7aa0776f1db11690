// Finding one's way: references, folds, the crate's documentation, the keyboard, and no JavaScript.

import * as check from "./support/checks.js";
import { expect, test } from "./support/test.js";

const CHAPTER = "08-least-squares-geometry.html";

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("references land on their equation, figure and exercises", async ({ page }) => {
      for (const [name, target] of [
        ["(7.3)", '[id="equation-7.3"]'],
        ["Figure 8.1", '[id="figure-8.1"]'],
        ["3 exercises", "#exercises"],
      ]) {
        await page.goto(CHAPTER);
        await page.locator("main").getByRole("link", { name, exact: true }).first().click();
        await page.waitForURL(/#/);
        await expect(page.locator(target)).toBeInViewport({ ratio: 0.9 });
      }
    });

    test("a chapter shows its maths, figures and colours, and unfolds a solution", async ({ page }) => {
      await page.goto(CHAPTER);
      await expect(page.locator(".equation math").first()).toBeAttached();
      await expect(page.locator("figure img").first()).toHaveJSProperty("naturalWidth", 680);
      await expect(page.locator("pre .keyword").first()).toHaveCSS("color", "rgb(138, 47, 158)");
      const solution = page.locator("details", { hasText: "Solution" }).first();
      await expect(solution.locator("summary + *")).toBeHidden();
      await solution.locator("summary").click();
      await expect(solution.locator("summary + *")).toBeVisible();
    });

    test("a chapter offers its notebook and leads to the next", async ({ page }) => {
      await page.goto(CHAPTER);
      const download = page.waitForEvent("download");
      await page.getByRole("link", { name: ".ipynb" }).click();
      expect(await (await download).failure()).toBeNull();
      await page.getByRole("link", { name: "Next chapter" }).click();
      await expect(page).toHaveTitle("9. Gradient descent - Foundations of Machine Learning");
    });

    test("an item in a cell leads to its documentation, and that leads back", async ({ page }) => {
      await page.goto("21-pca.html");
      await page.locator("pre a", { hasText: "Pca::new" }).first().click();
      await expect(page.locator('[id="method.new"]')).toBeInViewport();
      await page.locator("a.to-book").click();
      await expect(page.locator("main h1")).toHaveText("Foundations of Machine Learning");
    });
  });
}

test("each kind of page in the crate's documentation loads, with its maths typeset", async ({ page }) => {
  for (const name of [
    "reduction/index",
    "probability/struct.Gaussian",
    "trait.PosteriorModel",
    "decision/fn.risks",
  ]) {
    await page.goto(`generated/api/foml/${name}.html`);
    expect.soft(await check.badMaths(page), name).toEqual([]);
    expect.soft(await page.locator("math").count(), name).toBeGreaterThan(0);
  }
  await page.getByRole("link", { name: "Source" }).first().click();
  await expect(page.locator("pre")).toContainText("pub fn risks");
});

test("the open contents are accessible in the dark", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("00-start-here.html");
  await expect(page.getByRole("link", { name: "Notation" }).first()).toBeVisible();
  expect(await check.barriers(page)).toEqual([]);
});

test.describe("on a phone with a keyboard", () => {
  test.use({ viewport: check.PHONE });

  test("the contents open and close", async ({ page }) => {
    await page.goto("index.html");
    const toggle = page.getByRole("button", { name: "Table of Contents" });
    const entry = page.locator("#mdbook-sidebar").getByRole("link", { name: "Notation" });
    await toggle.press("Enter");
    await expect(entry).toBeInViewport();
    await toggle.click();
    await expect(entry).toBeHidden();
  });

  test("the arrow keys scroll a wide listing, and do not turn the page", async ({ page }) => {
    await page.goto(CHAPTER);
    const listing = page.locator("pre > code", { hasText: "Plot::new" }).first();
    await listing.press("ArrowRight");
    await expect.poll(() => listing.evaluate((code) => code.scrollLeft)).toBeGreaterThan(0);
    await expect(page).toHaveURL(CHAPTER);
  });
});

test("a page from plain mdbook, which has no title, gets the course's", async ({ page }) => {
  await page.route("**/schedule.html", async (route) => {
    const html = await (await route.fetch()).text();
    const body = html.replaceAll(/( - )?Foundations of Machine Learning/g, "");
    await route.fulfill({ body, contentType: "text/html" });
  });
  await page.goto("schedule.html");
  await expect(page).toHaveTitle("Schedule - Foundations of Machine Learning");
});
