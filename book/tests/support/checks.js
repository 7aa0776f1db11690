// What a page must be free of. Each check returns its findings, and checks.spec.js makes each find one.

import { AxeBuilder } from "@axe-core/playwright";

/** @import { Page } from "@playwright/test" */

export const PHONE = { width: 375, height: 667 };

/**
 * Opens a page, and counts the compressed bytes of all that the browser fetches until it rests.
 * @param {Page} page
 * @param {string} address
 */
export async function bytesToOpen(page, address) {
  /** @type {Promise<{ responseBodySize: number, responseHeadersSize: number }>[]} */
  const sizes = [];
  /** @param {import("@playwright/test").Request} request */
  const count = (request) => sizes.push(request.sizes());
  page.on("request", count);
  await page.goto(address);
  await page.evaluate(() => document.fonts.ready);
  await page.waitForLoadState("networkidle");
  page.off("request", count);
  const fetched = await Promise.all(sizes);
  return fetched.reduce((sum, size) => sum + size.responseBodySize + size.responseHeadersSize, 0);
}

/** @param {Page} page */
export function unfold(page) {
  return page.locator("main details").evaluateAll((all) => {
    all.forEach((details) => details.setAttribute("open", ""));
  });
}

/**
 * TeX in the prose, and formulas that a screen reader would miss.
 * @param {Page} page
 */
export function badMaths(page) {
  return page.locator("main").evaluate((main) => {
    const prose = /** @type {Element} */ (main.cloneNode(true));
    const formulas = [...prose.querySelectorAll(".katex:not(.unbroken > *)")];
    const unspoken = formulas.filter((formula) => !formula.querySelector("math > *"));
    prose.querySelectorAll("pre, code, script").forEach((code) => code.remove());
    const raw = prose.textContent.match(/\\[a-zA-Z]{2,}|\$[^\s\d][^$]{0,40}\$|\$\$|[_^]\{/g) ?? [];
    return [...raw, ...unspoken.map((formula) => `no MathML: ${formula.textContent}`)];
  });
}

/**
 * What sticks out of the page, unless it is inside something that scrolls.
 * @param {Page} page
 */
export function overflowing(page) {
  return page.locator("main").evaluate((main) => {
    const { clientWidth, scrollWidth } = document.documentElement;
    /** @type {(element: Element) => string[]} */
    const search = (element) => {
      const box = element.getBoundingClientRect();
      const { overflowX } = getComputedStyle(element);
      const spills = overflowX === "visible" && box.left + element.scrollWidth > clientWidth + 1;
      if (overflowX === "hidden" || element.matches(".katex-mathml")) return [];
      const inner = overflowX === "visible" ? [...element.children].flatMap(search) : [];
      const sticksOut = spills || box.left < -1 || box.right > clientWidth + 1;
      return sticksOut && inner.length === 0 ? [element.outerHTML.slice(0, 200)] : inner;
    };
    return [...search(main), ...(scrollWidth > clientWidth ? ["the page scrolls sideways"] : [])];
  });
}

/**
 * Displayed formulas of which only a part shows without scrolling.
 * @param {Page} page
 */
export function cutFormulas(page) {
  return page.locator(".formula").evaluateAll((all) => {
    const cut = all.filter((formula) => formula.scrollWidth > formula.clientWidth + 2);
    return cut.map((formula) => formula.querySelector("math")?.textContent);
  });
}

/**
 * What axe-core calls serious or critical. This removes the visible maths, so it comes last.
 * @param {Page} page
 */
export async function barriers(page) {
  // KaTeX's thousands of glyphs take the colour of the text and are hidden from screen readers,
  // but axe would spend most of its time on them.
  await page.evaluate(() => document.querySelectorAll(".katex-html").forEach((glyphs) => glyphs.remove()));
  const axe = new AxeBuilder({ page }).setLegacyMode().exclude(".katex");
  const { violations } = await axe.options({ resultTypes: ["violations"] }).analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}
