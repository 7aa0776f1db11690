// Joins a figure's controls to its cell, and shows what the cell draws over the stored picture.

import { angle, choice, seed, slider, stepper } from "./controls.js";
import { addPart, find, onPress, patch } from "./dom.js";
import { drawing } from "./engine.js";
import { points } from "./points.js";

/** @import { Control, Maker } from "./controls.js" */
/** @import { Picture } from "./engine.js" */

/** @type {Record<string, Maker>} */
const MAKERS = { angle, choice, points, seed, slider, stepper };
/** A screen reader hears the result only once the controls have rested this long. */
const SETTLE_MS = 700;
const FIGURE_NUMBER = /^\s*Figure\s+[0-9.]+:?\s*/;

/** @param {HTMLElement} figure */
export async function enliven(figure) {
  /** @type {Map<string, Control>} */
  const controls = new Map();
  const draw = await drawing(
    Number(figure.dataset.cell),
    (name, written) => controls.get(name)?.setting(written) ?? written,
  );
  const panel = find(figure, "fieldset", HTMLFieldSetElement);
  const view = new View(figure);

  const redraw = async () => {
    const { picture, error } = await draw();
    if (picture) view.show(picture);
    else view.refuse(String(error));
    // After a refusal too, so that points keep following the pointer to a better place.
    const { latest } = view;
    if (latest) controls.forEach((control) => control.drawn?.(latest));
    figure.dispatchEvent(new Event("redrawn"));
  };
  // One event can move several controls, and they share one redraw.
  let isDue = false;
  const changed = () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      redraw();
    });
  };

  for (const element of panel.querySelectorAll("[data-control]")) {
    const row = /** @type {HTMLElement} */ (element);
    const make = MAKERS[String(row.dataset.control)];
    controls.set(String(row.dataset.name), make(row, changed, view.canvas));
  }
  onPress(panel, "reset", () => {
    controls.forEach((control) => control.reset());
    changed();
  });
  // The book turns the page on a left or right arrow.
  figure.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });
  await redraw();
  panel.disabled = false;
}

class View {
  /** @type {Picture | undefined} */
  latest;
  /** @type {string | undefined} The caption at the written settings, as the cell gives it. */
  #written;
  #varies = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settling;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    const overlay = addPart(find(figure, ".live-stage", HTMLElement), "overlay");
    this.canvas = addPart(overlay, "canvas");
    this.image = addPart(this.canvas, "picture");
    this.image.role = "img";
    // A shadow keeps the picture's ids apart from those of other figures.
    this.shadow = this.image.attachShadow({ mode: "open" });
    this.message = addPart(overlay, "message");
    this.status = addPart(overlay, "status");
    this.status.role = "status";

    const caption = find(figure, "figcaption", HTMLElement);
    const content = [...caption.childNodes];
    this.stored = addPart(caption, "stored");
    this.stored.append(...content);
    this.caption = addPart(caption, "caption");
  }

  /** @param {Picture} picture */
  show(picture) {
    const fresh = document.createElement("template");
    fresh.innerHTML = picture.svg;
    const svg = find(fresh.content, "svg", SVGSVGElement);
    // The title would follow the pointer as a tooltip.
    svg.querySelector("title")?.remove();
    svg.ariaHidden = "true";
    svg.style.cssText = "display: block; width: 100%; height: 100%";
    const { width, height } = svg.viewBox.baseVal;
    patch(this.shadow, fresh.content);
    this.canvas.style.cssText = `--width: ${width}; --height: ${height}`;
    this.image.ariaLabel = [picture.alt, ...picture.titles].join(" ");

    const caption = picture.caption.replace(FIGURE_NUMBER, "");
    this.#written ??= caption;
    if (picture.caption !== this.latest?.caption) this.#writeCaption(caption);
    // A caption that never changes is not worth hearing again.
    this.#varies ||= caption !== this.#written;
    if (this.latest) this.#announce(this.#varies ? [...picture.titles, caption] : picture.titles);
    this.latest = picture;
    this.message.textContent = "";
    this.figure.dataset.state = "live";
  }

  /** @param {string} error */
  refuse(error) {
    this.message.textContent = `Cannot draw this setting: ${error}`;
    this.#announce([this.message.textContent]);
    this.figure.dataset.state = "refused";
  }

  /** The stored caption has typeset maths, so it stays for as long as it is true. A new one keeps its links.
   * @param {string} text */
  #writeCaption(text) {
    this.figure.classList.toggle("live-recaptioned", text !== this.#written);
    const [number, ...links] = this.stored.querySelectorAll("a");
    this.caption.replaceChildren(number.cloneNode(true), " ");
    let rest = text;
    for (const link of links) {
      const at = rest.indexOf(link.text);
      if (at < 0) continue;
      this.caption.append(rest.slice(0, at), link.cloneNode(true));
      rest = rest.slice(at + link.text.length);
    }
    this.caption.append(rest);
  }

  /** @param {string[]} lines */
  #announce(lines) {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => (this.status.textContent = lines.join(". ")), SETTLE_MS);
  }
}
