// Sliders, steppers, choices and seeds. Each takes its element, and what to call when it changes.

import { clamp, find, onDrag, onPress } from "./dom.js";

/**
 * @typedef {object} Control
 * @property {(written: number[]) => number[]} setting
 * @property {() => void} reset
 * @property {(picture: import("./engine.js").Picture) => void} [drawn]
 *
 * @typedef {(element: HTMLElement, changed: () => void, canvas: HTMLElement) => Control} Maker
 */

/** Playing takes about this long in all, or less when there are few steps. */
const PLAY_MS = 8000;
const SLOWEST_STEP_MS = 800;
/** The turn made by a drag right across the picture. */
const DEGREES_ACROSS = 240;
/** A finger that has moved fewer pixels than this has not yet chosen its direction. */
const STILL_FINGER = 8;

/** A thumb that moves between stops, and a field that takes any value between the ends.
 * @param {HTMLElement} row
 * @param {() => void} changed */
export function slider(row, changed) {
  const track = find(row, "[type=range]", HTMLInputElement);
  const field = find(row, "[type=number]", HTMLInputElement);
  const stops = String(track.dataset.stops).split(" ");
  const [low, high, written] = [field.min, field.max, field.defaultValue].map(Number);
  let value = written;

  /** @param {number} wanted */
  const show = (wanted) => {
    value = clamp(field.step === "1" ? Math.round(wanted) : wanted, low, high);
    const position = stops.findIndex((stop) => Number(stop) >= value);
    track.valueAsNumber = position;
    field.value = Number(stops[position]) === value ? stops[position] : String(value);
    track.ariaValueText = field.value;
  };
  /** @param {number} wanted */
  const set = (wanted) => {
    show(wanted);
    changed();
  };
  /** @param {number} by */
  const step = (by) => set(Number(stops[clamp(track.valueAsNumber + by, 0, stops.length - 1)]));

  track.addEventListener("input", () => step(0));
  field.addEventListener("change", () => set(field.value === "" ? value : field.valueAsNumber));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    step(event.key === "ArrowUp" ? 1 : -1);
  });
  return { setting: () => [value], reset: () => show(written), set, low, high };
}

/** @type {Maker} */
export function stepper(row, changed) {
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let playing;
  const steps = slider(row, () => {
    showEnds();
    changed();
  });
  const now = () => steps.setting()[0];
  const showEnds = () => {
    back?.setAttribute("aria-disabled", String(now() === steps.low));
    forward?.setAttribute("aria-disabled", String(now() === steps.high));
  };
  const pause = () => {
    clearInterval(playing);
    playing = undefined;
    play?.replaceChildren("Play");
  };
  /** @param {number} by */
  const move = (by) => {
    pause();
    steps.set(now() + by);
  };
  const advance = () => {
    steps.set(now() + 1);
    if (now() === steps.high) pause();
  };

  const back = onPress(row, "back", () => move(-1));
  const forward = onPress(row, "step", () => move(1));
  const play = onPress(row, "play", () => {
    if (playing) return pause();
    if (now() === steps.high) steps.set(steps.low);
    play?.replaceChildren("Pause");
    playing = setInterval(advance, clamp(PLAY_MS / steps.high, 30, SLOWEST_STEP_MS));
  });
  row.addEventListener("input", pause);
  showEnds();
  return {
    setting: steps.setting,
    reset() {
      pause();
      steps.reset();
      showEnds();
    },
  };
}

/** A slider that also follows a drag on the picture: across for azimuth, down for elevation.
 * @type {Maker} */
export function angle(row, changed, canvas) {
  const degrees = slider(row, changed);
  canvas.classList.add("live-turns");
  onDrag(canvas, (press) => {
    const [from] = degrees.setting();
    const perPixel = DEGREES_ACROSS / canvas.clientWidth;
    let isTurning = press.pointerType !== "touch";
    return (move) => {
      const [across, down] = [move.clientX - press.clientX, move.clientY - press.clientY];
      // A finger that sets off up or down is about to scroll the page.
      isTurning ||= Math.abs(across) > Math.max(Math.abs(down), STILL_FINGER);
      if (!isTurning) return;
      if (row.dataset.name === "elevation") {
        return degrees.set(Math.round(from + down * perPixel));
      }
      const turned = Math.round(from - across * perPixel);
      degrees.set(turned - 360 * Math.round(turned / 360));
    };
  });
  return degrees;
}

let radioGroups = 0;

/** @type {Maker} */
export function choice(row, changed) {
  const radios = [...row.querySelectorAll("input")];
  const group = `live-choice-${radioGroups++}`;
  for (const radio of radios) radio.name = group;
  row.addEventListener("change", changed);
  return {
    setting: () => [radios.findIndex((radio) => radio.checked)],
    reset: () => radios.forEach((radio) => (radio.checked = radio.defaultChecked)),
  };
}

/** Seeds count up, so that two readers who press the button as often see the same data.
 * @type {Maker} */
export function seed(button, changed) {
  let presses = 0;
  button.addEventListener("click", () => {
    presses += 1;
    changed();
  });
  return {
    setting: () => [Number(button.getAttribute("value")) + presses],
    reset: () => void (presses = 0),
  };
}
