// Points on the figure's last panel: a ring to drag on each, and fields that do the same by hand.

import { addPart, clamp, find, onDrag, onPress } from "./dom.js";

/** @import { Axis } from "./engine.js" */

const MOST_POINTS = 100;
/** An arrow key moves a point this fraction of the way across its panel. */
const NUDGE = 0.025;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/** How far along `axis` a value lies, from 0 to 1.
 * @type {(axis: Axis, value: number) => number} */
const fractionAt = ({ low, high, log }, value) =>
  log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);

/** The value at a fraction of `axis`, with no more digits than a pointer can tell apart.
 * @type {(axis: Axis, fraction: number) => number} */
function valueAt({ low, high, log }, fraction) {
  if (log) return Number((low * (high / low) ** fraction).toPrecision(3));
  const decimals = clamp(Math.ceil(Math.log10(200 / (high - low))), 0, 100);
  return Number((low + fraction * (high - low)).toFixed(decimals));
}

/** @type {import("./controls.js").Maker} */
export function points(row, changed, canvas) {
  const which = find(row, "select", HTMLSelectElement);
  const fields = [...row.querySelectorAll("input")].filter((input) => input.type === "number");
  const together = /** @type {HTMLInputElement | null} */ (row.querySelector("[type=checkbox]"));
  const rings = addPart(canvas, "rings");
  /** @type {number[][] | undefined} Unknown until the cell offers those written in it. */
  let all;
  /** @type {Axis[]} */
  let axes = [];
  let chosen = 0;

  const list = () => all ?? [];
  /** @type {(point: number[]) => number[]} */
  const placeOf = (point) => axes.map((axis, along) => fractionAt(axis, point[along]));
  /** @type {(event: MouseEvent) => number[]} */
  const placeUnder = (event) => {
    const { left, bottom, width, height } = rings.getBoundingClientRect();
    return [(event.clientX - left) / width, (bottom - event.clientY) / height];
  };

  /** Gives a function that puts the chosen point, or all, so far from where they are now. */
  const grip = () => {
    const held = together?.checked ? [...list()] : list().slice(chosen, chosen + 1);
    const [from, scales] = [held.map(placeOf), axes];
    /** @param {number[]} shift */
    return (shift) => {
      scales.forEach((axis, along) => {
        if (shift[along] === 0) return;
        const places = from.map((place) => place[along]);
        const by = clamp(shift[along], -Math.min(...places), 1 - Math.max(...places));
        held.forEach((point, n) => (point[along] = valueAt(axis, places[n] + by)));
      });
      changed();
    };
  };
  /** @param {number[]} place */
  const add = (place) => {
    if (list().length >= MOST_POINTS || axes.length === 0) return;
    chosen = list().push(axes.map((axis, along) => valueAt(axis, place[along]))) - 1;
    changed();
  };
  const remove = () => {
    list().splice(chosen, 1);
    changed();
  };
  /** @param {number} index */
  const choose = (index) => {
    chosen = index;
    show();
  };

  function show() {
    const count = list().length;
    chosen = clamp(chosen, 0, Math.max(count - 1, 0));
    const hadFocus = rings.contains(document.activeElement);
    while (which.length < count) which.add(new Option(`no. ${which.length + 1}`));
    while (rings.children.length < count) addPart(rings, "ring").role = "application";
    which.length = count;
    [...rings.children].slice(count).forEach((ring) => ring.remove());
    which.selectedIndex = chosen;

    list().forEach((point, n) => {
      const ring = /** @type {HTMLElement} */ (rings.children[n]);
      const [x, y] = placeOf(point).map((place) => `${100 * clamp(place, 0, 1)}%`);
      Object.assign(ring.style, { left: x, bottom: y });
      ring.tabIndex = n === chosen ? 0 : -1;
      const values = axes.map((axis, along) => `${axis.label} ${point[along]}`).join(", ");
      ring.ariaLabel = `${row.dataset.name}, point ${n + 1}: ${values}`;
      ring.ariaRoleDescription = "point that the arrow keys move";
    });
    fields.forEach((field, along) => {
      field.value = String(list()[chosen]?.[along] ?? "");
      field.disabled = count === 0;
    });
    adder?.setAttribute("aria-disabled", String(count >= MOST_POINTS));
    remover?.setAttribute("aria-disabled", String(count === 0));
    if (hadFocus) /** @type {HTMLElement | null} */ (rings.children[chosen] ?? adder)?.focus();
  }

  // Rings overlap on a small screen, so a press on any of them takes the nearest.
  let pressedRing = false;
  onDrag(rings, (press) => {
    pressedRing = press.target !== rings;
    if (!pressedRing) return undefined;
    const distances = [...rings.children].map((ring) => {
      const { x, y, width, height } = ring.getBoundingClientRect();
      return Math.hypot(x + width / 2 - press.clientX, y + height / 2 - press.clientY);
    });
    press.preventDefault();
    choose(distances.indexOf(Math.min(...distances)));
    /** @type {HTMLElement} */ (rings.children[chosen]).focus({ preventScroll: true });
    const [start, put] = [placeUnder(press), grip()];
    return (move) => put(placeUnder(move).map((place, along) => place - start[along]));
  });
  rings.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (direction) grip()(direction.map((part) => part * NUDGE));
    else if (remover && ["Delete", "Backspace"].includes(event.key)) remove();
    else return;
    event.preventDefault();
  });

  which.addEventListener("change", () => choose(which.selectedIndex));
  fields.forEach((field, along) => {
    /** @param {number} by */
    const shift = (by) => grip()(axes.map((_, other) => (other === along ? by : 0)));
    field.addEventListener("change", () => {
      if (field.value === "") return show();
      const [axis, point] = [axes[along], list()[chosen]];
      const typed = clamp(field.valueAsNumber, axis.low, axis.high);
      if (together?.checked) return shift(fractionAt(axis, typed) - fractionAt(axis, point[along]));
      point[along] = typed;
      changed();
    });
    field.addEventListener("keydown", (event) => {
      const by = ARROWS[event.key]?.[1];
      if (!by) return;
      event.preventDefault();
      shift(by * NUDGE);
    });
  });

  const adder = onPress(row, "add", () => add([0.5, 0.5]));
  const remover = onPress(row, "remove", remove);
  if (adder) {
    rings.classList.add("live-adds");
    // A click, unlike a press, does not come from a finger that scrolls the page.
    rings.addEventListener("click", (click) => pressedRing || add(placeUnder(click)));
  }

  return {
    setting(written) {
      all ??= written.flatMap((x, at) => (at % 2 === 0 ? [[x, written[at + 1]]] : []));
      return all.flat();
    },
    reset() {
      [all, chosen] = [undefined, 0];
      if (together) together.checked = false;
    },
    drawn(picture) {
      axes = picture.axes;
      const [x, y] = axes;
      if (!x) return;
      const edges = { left: x.start, top: y.end, width: x.end - x.start, height: y.start - y.end };
      for (const [edge, pixels] of Object.entries(edges)) {
        rings.style.setProperty(edge, `calc(${pixels} * var(--pixel))`);
      }
      row.querySelectorAll("label > span").forEach((name, along) => {
        name.textContent = axes[along].label;
      });
      show();
    },
  };
}
