// Each kind of control, by mouse, keyboard and touch.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../support/test.js";
import { centre, drawn, open, type } from "./support.js";

/** @import { Locator, Page } from "@playwright/test" */
/** @typedef {{ x: number, y: number }} Place */

const POINTS = "12-bayesian-regression-add-points";
const OUTLIERS = "17-least-squares-classification-drag-outliers";
const VIEW = "08-least-squares-geometry-projection";
const STEPS = "18-perceptron-step-through";

/** @type {(figure: Locator, name: string) => Promise<number>} */
const valueOf = async (figure, name) =>
  Number(await figure.getByRole("spinbutton", { name: new RegExp(`^${name}(,|$)`) }).inputValue());

/** @type {(page: Page, from: Place, by: Place) => Promise<void>} */
async function dragMouse(page, from, by) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + by.x, from.y + by.y, { steps: 3 });
  await page.mouse.up();
}

/** @type {(page: Page, from: Place, by: Place) => Promise<void>} */
async function dragFinger(page, from, by) {
  const browser = await page.context().newCDPSession(page);
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    const touchPoints = [{ x: from.x + part * by.x, y: from.y + part * by.y }];
    await browser.send("Input.dispatchTouchEvent", { type: part ? "touchMove" : "touchStart", touchPoints });
  }
  // A pause before lifting, or the page would coast.
  await page.waitForTimeout(200);
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("a typed value gives the number that the lesson quotes, on screen and to a screen reader", async ({ page }) => {
  const figure = await open(page, "16-discriminants-projection");
  await type(figure, "direction of w (degrees)", "-48");
  await expect(figure.locator("figcaption")).toContainText(/^Figure 16\.5\..* 5 of the 160/, { useInnerText: true });
  await expect(figure.getByRole("status")).toContainText(" 5 of the 160");
  await expect(figure.getByRole("slider")).toHaveAttribute("aria-valuetext", "-48");
});

test("a picture's description follows its title", async ({ page }) => {
  const figure = await open(page, "02-linear-algebra-unit-circle");
  await type(figure, "A₂₂", "0.25");
  await expect(figure.getByRole("img")).toHaveAccessibleName(/after: rank 1, area 0\.00$/);
});

test("a typed value is kept whole and in range, and an empty field changes nothing", async ({ page }) => {
  const figure = await open(page, "01-learning-from-data-playground");
  for (const [typed, kept] of [["2.6", "3"], ["1e9", "12"], ["", "12"], ["-4", "0"]]) {
    await expect(await type(figure, "degree", typed)).toHaveValue(kept);
    await expect(figure.locator(".live-caption")).toContainText(`Degree ${kept},`);
  }
});

test("a log slider's middle is the geometric mean of its ends", async ({ page }) => {
  const figure = await open(page, "19-logistic-regression-prior");
  const track = figure.getByRole("slider");
  await track.press("End");
  await track.click();
  expect(await valueOf(figure, "λ")).toBe(0.1);
  await track.press("ArrowRight");
  expect(await valueOf(figure, "λ")).toBe(0.11);
  expect(page.url()).toContain("19-logistic");
});

test("a stepper steps, plays from the start to the end, and pauses", async ({ page }) => {
  await page.clock.install();
  const figure = await open(page, STEPS);
  await page.clock.pauseAt(Date.now() + 3_600_000);
  /** @param {string} name */
  const press = (name) => figure.getByRole("button", { name }).press("Enter");
  /** @param {number} count */
  const expectUpdates = (count) => expect(figure.getByRole("img")).toHaveAccessibleName(new RegExp(`made: ${count}$`));
  await press("Back");
  await expectUpdates(5);
  await press("Step");
  await press("Step");
  await expectUpdates(7);
  await press("Play");
  await expectUpdates(0);
  await page.clock.runFor(1700);
  await press("Pause");
  await page.clock.runFor(9000);
  await expectUpdates(2);
  await press("Play");
  await page.clock.runFor(9000);
  await expectUpdates(7);
  await expect(figure.getByRole("button", { name: "Play" })).toBeVisible();
});

test("points are dragged, added and removed with a mouse, and their rings lie on the drawn marks", async ({ page }) => {
  const figure = await open(page, POINTS);
  const rings = figure.locator(".live-ring");
  const frame = /** @type {DOMRect} */ (await figure.locator(".live-rings").boundingBox());
  // The panel runs from −1 to 1 across and from −2 to 2 upwards.
  await dragMouse(page, await centre(rings.first()), { x: -frame.width / 4, y: frame.height / 4 });
  expect([await valueOf(figure, "x"), await valueOf(figure, "t")]).toEqual([0, -0.4]);
  await expect(rings).toHaveCount(2);

  await page.mouse.click(frame.x + 0.1 * frame.width, frame.y + 0.625 * frame.height);
  await expect(figure.locator(".live-caption")).toContainText("N = 3");
  expect(await valueOf(figure, "x")).toBeCloseTo(-0.8, 1);
  expect(await valueOf(figure, "t")).toBeCloseTo(-0.5, 1);
  const mark = await figure.locator("path[marker-mid*='Circle-22262c']").first().evaluate((element) => {
    const path = /** @type {SVGPathElement} */ (element);
    const [x, y] = String(path.getAttribute("d")).split(" ").slice(4).map(Number);
    return new DOMPoint(x, y).matrixTransform(path.getScreenCTM() ?? undefined).toJSON();
  });
  const ring = await centre(rings.last());
  expect(Math.hypot(ring.x - mark.x, ring.y - mark.y)).toBeLessThan(1);

  for (const left of [2, 1, 0]) {
    await figure.getByRole("button", { name: "Remove" }).click();
    await expect(rings).toHaveCount(left);
  }
  await expect(figure.locator(".live-caption")).toContainText("N = 0");
});

test("points are added, moved, typed and removed from the keyboard", async ({ page }) => {
  const figure = await open(page, POINTS);
  await figure.getByRole("button", { name: "Add" }).press("Enter");
  const ring = figure.getByRole("application", { name: "the data, point 3" });
  await ring.press("ArrowRight");
  await expect(ring).toHaveAccessibleName("the data, point 3: x 0.05, t 0");
  await figure.getByRole("spinbutton", { name: "t", exact: true }).fill("7");
  await page.keyboard.press("Enter");
  await expect(ring).toHaveAccessibleName("the data, point 3: x 0.05, t 2");
  await ring.press("Delete");
  await expect(figure.getByRole("application", { name: "point 2" })).toBeFocused();
});

test("points that move together keep their shape at the frame's edge", async ({ page }) => {
  const figure = await open(page, OUTLIERS);
  const rings = figure.locator(".live-ring");
  await figure.getByRole("checkbox").check();
  await dragMouse(page, await centre(rings.first()), { x: 300, y: 0 });
  await expect(rings.last()).toHaveAccessibleName(/x₁ 6, x₂ -7\.7$/);
  await expect(rings.first()).toHaveAccessibleName(/x₁ 4\.2, x₂ -7\.5$/);
});

test("dragging turns a 3-D view", async ({ page }) => {
  const figure = await open(page, VIEW);
  await dragMouse(page, await centre(figure.getByRole("img")), { x: 85, y: 85 });
  expect([await valueOf(figure, "azimuth"), await valueOf(figure, "elevation")]).toEqual([28, 40]);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`axe finds nothing wrong with any kind of control in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    for (const name of [POINTS, OUTLIERS, STEPS, "07-basis-regression-count-and-width"]) {
      await open(page, name);
      const { violations } = await new AxeBuilder({ page }).include("figure[data-live]").analyze();
      expect(violations).toEqual([]);
    }
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  test("a finger drags a point or a thumb without scrolling, and a tap adds a point", async ({ page }) => {
    const figure = await open(page, POINTS);
    const top = await page.evaluate(() => scrollY);
    await dragFinger(page, await centre(figure.locator(".live-ring").first()), { x: 0, y: 40 });
    expect(await valueOf(figure, "t")).toBeLessThan(-0.3);
    await dragFinger(page, await centre(figure.getByRole("slider").first()), { x: 150, y: 0 });
    expect(await valueOf(figure, "prior precision α")).toBe(100);
    expect(await page.evaluate(() => scrollY)).toBe(top);
    await figure.locator(".live-rings").tap({ position: { x: 15, y: 15 } });
    await expect(figure.locator(".live-ring")).toHaveCount(3);
  });

  for (const name of [POINTS, VIEW]) {
    test(`a swipe up ${name} scrolls the page and leaves the figure as it was`, async ({ page }) => {
      const figure = await open(page, name);
      const [top, picture] = [await page.evaluate(() => scrollY), await drawn(figure)];
      const { x, y } = await centre(figure.getByRole("img"));
      await dragFinger(page, { x: x + 50, y: y + 30 }, { x: 0, y: -120 });
      await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(top + 50);
      expect(await drawn(figure)).toBe(picture);
    });
  }

  test("a swipe across a 3-D view turns it", async ({ page }) => {
    const figure = await open(page, VIEW);
    await dragFinger(page, await centre(figure.getByRole("img")), { x: 100, y: 0 });
    expect(await valueOf(figure, "azimuth")).toBeLessThan(0);
  });
});
