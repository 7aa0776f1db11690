import { expect, test } from "./support/test.js";

/** What a student might type, and the lesson that teaches it. */
const CONCEPTS = {
  overfitting: "01",
  eigenvector: "02",
  "positive definite": "02",
  "Lagrange multiplier": "03",
  "chain rule": "03",
  "Bayes' theorem": "04",
  "maximum likelihood": "05",
  MLE: "05",
  "conjugate prior": "06",
  "normal equations": "07",
  "hat matrix": "08",
  "learning rate": "09",
  SGD: "09",
  lasso: "10",
  regularization: "10",
  "cross-validation": "10",
  "bias variance tradeoff": "11",
  "marginal likelihood": "12",
  "reject option": "13",
  LDA: "14",
  "ROC curve": "14",
  "naive Bayes": "15",
  "one-hot": "17",
  Fisher: "16",
  perceptron: "18",
  "cross entropy": "19",
  IRLS: "19",
  backpropagation: "20",
  "neural network": "20",
  PCA: "21",
  ZCA: "22",
};

/**
 * The addresses that a search offers, best first.
 * @param {import("@playwright/test").Page} page
 * @param {string} words
 */
async function search(page, words) {
  await page.getByRole("searchbox").fill(words);
  await page.keyboard.press("End");
  await expect(page.locator("#mdbook-searchresults-header")).toContainText(`'${words}'`);
  const results = page.locator("#mdbook-searchresults a");
  return results.evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""));
}

test.beforeEach(async ({ page }) => {
  await page.goto("index.html");
  await page.getByRole("button", { name: "Toggle Searchbar" }).click();
});

test("a concept's lesson is among the first three results", async ({ page }) => {
  for (const [concept, lesson] of Object.entries(CONCEPTS)) {
    const best = (await search(page, concept)).slice(0, 3);
    expect.soft(best, concept).toContainEqual(expect.stringMatching(`^${lesson}-`));
  }
});

test("a result leads to its section", async ({ page }) => {
  await search(page, "hat matrix");
  await page.locator("#mdbook-searchresults a").first().click();
  await expect(page.getByRole("heading", { name: "The hat matrix" })).toBeInViewport();
});

test("TeX, SVG and code are not found", async ({ page }) => {
  for (const debris of ["mathbf", "boldsymbol", "operatorname", "katex", "viewBox", "base64", "nrows"]) {
    expect.soft(await search(page, debris), debris).toEqual([]);
  }
});
