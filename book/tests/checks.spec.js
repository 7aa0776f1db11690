// Each check finds the fault that it is there for, in a page spoilt on purpose.

import { gzipSync } from "node:zlib";
import * as check from "./support/checks.js";
import { expect, test } from "./support/test.js";

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} html
 */
async function spoil(page, html) {
  await page.goto("index.html");
  await page.locator("main").evaluate((main, html) => main.insertAdjacentHTML("beforeend", html), html);
}

/** @type {["badMaths" | "overflowing" | "cutFormulas" | "barriers", string, string][]} */
const FAULTS = [
  ["badMaths", String.raw`<p>\alpha</p>`, "alpha"],
  ["badMaths", "<p>$x + y$</p>", "x + y"],
  ["badMaths", '<span class="katex">x</span>', "no MathML"],
  ["overflowing", '<p style="width: 400px">wide</p>', "wide"],
  ["overflowing", `<p style="white-space: nowrap">${"long ".repeat(20)}</p>`, "long"],
  ["cutFormulas", `<span class="formula"><math><mn>${"9".repeat(90)}</mn></math></span>`, "999"],
  ["barriers", '<p style="color: #ccc">faint</p>', "color-contrast"],
  ["barriers", '<img src="favicon.svg">', "image-alt"],
];

for (const [name, html, finding] of FAULTS) {
  test(`${name} finds ${finding}`, async ({ page }) => {
    await page.setViewportSize(check.PHONE);
    await spoil(page, html);
    expect(await check[name](page)).toContainEqual(expect.stringContaining(finding));
  });
}

test("a first view counts what a page fetches after it has loaded", async ({ page, context }) => {
  const before = await check.bytesToOpen(page, "index.html");
  const index = await (await context.request.get("searchindex.js")).body();
  await page.addInitScript(() => addEventListener("load", () => fetch("searchindex.js")));
  const after = await check.bytesToOpen(page, "index.html");
  expect((after - before) / gzipSync(index).length).toBeCloseTo(1, 1);
});

test("errors, missing files and requests outside the book are all noticed", async ({ page, problems }) => {
  await spoil(page, '<img src="missing.png"><img src="/above-the-book.png">');
  await page.addScriptTag({ content: 'console.error("logged"); throw new Error("thrown")' });
  for (const expected of [/^404: .*missing/, /^outside the book/, /^console: logged/, /^uncaught: thrown/]) {
    await expect.poll(() => problems).toContainEqual(expect.stringMatching(expected));
  }
  await page.close();
  problems.length = 0;
});
