// Times the redraw of every live figure in Chromium, and prints a table: `npm run bench`.

import { chromium } from "@playwright/test";
import config from "../../playwright.config.js";
import serve from "../support/server.js";
import { LIVE_CELLS, open } from "./support.js";

const MOVES = 100;
const TARGETS = { median: 16, p95: 50 };

/** Moves the controls in turn, spreading each over its whole range, from the figure's first redraw.
 * Each input comes at the start of a frame, as a pointer's does, and is timed until that frame is painted.
 * @param {HTMLElement} figure
 * @param {number} moves */
async function time(figure, moves) {
  /** @type {(input: HTMLInputElement, value: number, event: string) => void} */
  const put = (input, value, event) => {
    input.valueAsNumber = value;
    input.dispatchEvent(new Event(event, { bubbles: true }));
  };
  /** @type {(control: HTMLElement, fraction: number) => void} */
  const move = (control, fraction) => {
    const inputs = [...control.querySelectorAll("input")];
    const [first] = inputs;
    if (!first) return control.click();
    if (first.type === "range") return put(first, fraction * Number(first.max), "input");
    if (first.type === "radio") return inputs.find((radio) => !radio.checked)?.click();
    // Points are added to the middle, if they can be, and typed to somewhere else.
    control.querySelector("button")?.click();
    put(first, 12 * fraction - 6, "change");
    put(inputs[1], 12 * ((7 * fraction) % 1) - 8, "change");
  };

  const controls = /** @type {HTMLElement[]} */ ([...figure.querySelectorAll("[data-control]")]);
  const times = [];
  for (let count = 0; count < moves; count++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const redrawn = new Promise((done) => figure.addEventListener("redrawn", done, { once: true }));
    // Multiples of the golden ratio fill a range evenly.
    move(controls[count % controls.length], (count * 0.618_034) % 1);
    await redrawn;
    await new Promise((painted) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = painted;
      channel.port2.postMessage(null);
    });
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}

const stop = await serve();
const browser = await chromium.launch(config.use?.launchOptions);
const wanted = LIVE_CELLS.filter(({ name }) => name.includes(process.argv[2] ?? ""));
console.log("| figure | median (ms) | 95th percentile (ms) | slowest (ms) |\n|---|--:|--:|--:|");
for (const { name } of wanted) {
  // A new context has no compiled code from the last.
  const page = await browser.newPage({ baseURL: process.env.BOOK_URL, viewport: config.use?.viewport });
  const times = await (await open(page, name)).evaluate(time, MOVES);
  const [median, p95, slowest] = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * MOVES) - 1]);
  const verdict = median > TARGETS.median || p95 > TARGETS.p95 ? " (over target)" : "";
  console.log(`| ${name}${verdict} | ${[median, p95, slowest].map((ms) => ms.toFixed(1)).join(" | ")} |`);
  await page.close();
}
await browser.close();
stop();
