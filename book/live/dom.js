/** The element inside `parent` that the build is known to have put there.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`a live figure has no ${selector}`);
  return element;
}

/** Makes `action` the work of the button with that name, if `parent` has one.
 * @param {ParentNode} parent
 * @param {string} name
 * @param {() => void} action */
export function onPress(parent, name, action) {
  const button = parent.querySelector(`[data-action=${name}]`);
  button?.addEventListener("click", () => button.ariaDisabled === "true" || action());
  return button;
}

/** Adds a `div` to `parent`.
 * @param {Element} parent
 * @param {string} name Its class, after `live-`. */
export function addPart(parent, name) {
  const part = document.createElement("div");
  part.className = `live-${name}`;
  return parent.appendChild(part);
}

/** Gives `shown` the children of `fresh`, but keeps those that are equal: laying out text is slow.
 * @param {ParentNode} shown
 * @param {ParentNode} fresh */
export function patch(shown, fresh) {
  const [olds, news] = [[...shown.children], [...fresh.children]];
  news.forEach((element, at) => {
    const old = olds[at];
    if (!old) shown.append(element);
    else if (old.localName === "svg" && old.cloneNode().isEqualNode(element.cloneNode())) patch(old, element);
    else if (!old.isEqualNode(element)) old.replaceWith(element);
  });
  olds.slice(news.length).forEach((old) => old.remove());
}

/** Follows one mouse, pen or finger from a press on `area` until it lifts or the page scrolls.
 * @param {HTMLElement} area
 * @param {(press: PointerEvent) => ((move: PointerEvent) => void) | undefined} begin */
export function onDrag(area, begin) {
  area.addEventListener("pointerdown", (press) => {
    const follow = press.isPrimary && press.button === 0 ? begin(press) : undefined;
    if (!follow) return;
    const drag = new AbortController();
    const until = { signal: drag.signal };
    area.setPointerCapture(press.pointerId);
    area.addEventListener("pointermove", (move) => move.isPrimary && follow(move), until);
    area.addEventListener("lostpointercapture", () => drag.abort(), until);
  });
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
