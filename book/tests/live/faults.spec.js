// An instructor's own live cells, which may refuse a setting, panic, or not compile.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { COURSE } from "../support/site.js";
import { expect, test } from "../support/test.js";
import { drawn, LIVE_CELLS, open, type } from "./support.js";

const FRAGILE = `fn fragile(spread: f64, index: usize) -> Result<Figure> {
    let normal = Normal::new([0.0, 1.0][index], spread)?;
    Plot::new("x", "p").curve(-3.0, 3.0, |x| normal.density(x))
        .figure("A bell.", format!("<b>Spread</b> {spread}"))
}
fragile(slider("spread", 1.0, -1.0..=2.0), slider("index", 0, 0..=2))?`;

test.describe.configure({ mode: "serial", timeout: 1_800_000 });
/** @type {string} */
let course;

test.beforeAll(() => {
  course = mkdtempSync(path.join(tmpdir(), "cours d'été "));
  const parts = ["Cargo.lock", "src", "data", "benches", "book/book.toml", "book/live", "book/theme", "book/src/katex"];
  for (const part of parts) cpSync(path.join(COURSE, part), path.join(course, part), { recursive: true });
  const manifest = readFileSync(path.join(COURSE, "Cargo.toml"), "utf8");
  writeFileSync(path.join(course, "Cargo.toml"), manifest.replace(/^members = .*/m, ""));
  // Cargo fits the lock file to the smaller workspace now, so that no build changes it.
  expect(spawnSync("cargo", ["tree", "--depth=0"], { cwd: course })).toMatchObject({ status: 0 });
  mkdirSync(path.join(course, "notebooks"));
  writeFileSync(path.join(course, "course.toml"), 'title = "Mine"\nlessons = ["01-mine"]');
  writeFileSync(path.join(course, "book/src/SUMMARY.md"), "- [Lessons]()");
});
test.afterAll(() => rmSync(course, { recursive: true }));

/** Builds the book of a course whose one live cell is `source`.
 * @param {string} source */
function build(source) {
  const data = { "text/html": LIVE_CELLS[0].html.replace(/Figure [0-9.]+/g, "") };
  const outputs = [{ output_type: "display_data", metadata: {}, data }];
  const cells = [
    { cell_type: "markdown", id: "title", metadata: {}, source: "# 1. Mine" },
    { cell_type: "code", id: "bell", metadata: { tags: ["live"] }, execution_count: 1, source, outputs },
  ];
  const notebook = { nbformat: 4, nbformat_minor: 5, metadata: {}, cells };
  writeFileSync(path.join(course, "notebooks/01-mine.ipynb"), JSON.stringify(notebook));
  const foml = ["run", "--quiet", "--manifest-path", path.join(COURSE, "kit/Cargo.toml"), "--"];
  return spawnSync("cargo", [...foml, "book", "build", "--require-live"], { cwd: course, encoding: "utf8" });
}

test("a refusal and a panic show their messages in place, and the figure recovers", async ({ page, baseURL }) => {
  expect(build(FRAGILE)).toMatchObject({ status: 0 });
  expect(build(FRAGILE).stderr).not.toContain("Compiling the live figures");
  await page.route(`${baseURL}**`, (route) => {
    const file = new URL(route.request().url()).href.slice(String(baseURL).length);
    return route.fulfill({ path: path.join(course, "book/site", file) });
  });
  const figure = await open(page, "01-mine-bell", "01-mine.html");
  const [message, written] = [figure.locator(".live-message"), await drawn(figure)];

  await type(figure, "spread", "-0.5");
  await expect(message).toContainText(/variance must be .* above 0, but it is -0\.5/);
  await expect(figure.getByRole("status")).toContainText("variance must be");
  await type(figure, "spread", "2");
  await expect(message).toBeHidden();
  await expect(figure.locator(".live-caption")).toHaveText("Figure 1.1. <b>Spread</b> 2");

  for (let panics = 0; panics < 2; panics++) {
    await type(figure, "index", "2");
    await expect(message).toContainText("index out of bounds: the len is 2 but the index is 2");
    await figure.getByRole("button", { name: "Reset" }).click();
    await expect(message).toBeHidden();
    expect(await drawn(figure)).toBe(written);
  }
});

test("a cell that does not compile is named, with its line", () => {
  const { status, stderr } = build(FRAGILE.replace("-3.0, 3.0", "-3.0, from_another_cell"));
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/01-mine\.ipynb, cell 2 \(bell\).*\n.*`from_another_cell`.*\n.*line 3:/);
});
