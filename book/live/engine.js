// Runs the WebAssembly module that holds every live cell. `module.rs` is the other side of this.

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {number} low
 * @property {number} high
 * @property {number} start Where `low` is in the picture, in its own pixels.
 * @property {number} end
 * @property {boolean} log
 *
 * @typedef {object} Picture
 * @property {string} svg
 * @property {string} alt
 * @property {string} caption
 * @property {string[]} titles
 * @property {Axis[]} axes Those of the last panel.
 *
 * @typedef {(name: string, written: number[]) => number[]} Settings
 * @typedef {{ memory: WebAssembly.Memory, draw: (cell: number) => void }} Exports
 */

const decoder = new TextDecoder();
const response = await fetch(new URL("figures.wasm", import.meta.url));
if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
// Streaming would need the host to know the file's type, which not all do.
const module = await WebAssembly.compile(await response.arrayBuffer());

/** One running copy of the module. Each figure has its own, so a panic in one spares the rest. */
async function start() {
  /** @type {Settings} */
  let settings;
  /** @type {number[]} */
  let setting;
  /** @type {Record<string, string[]>} */
  let texts;
  /** @type {number[][]} */
  let axes;

  /** @type {(at: number, length: number) => string} */
  const text = (at, length) => decoder.decode(new Uint8Array(memory.buffer, at >>> 0, length));
  /** @type {(at: number, length: number) => Float64Array} */
  const numbers = (at, length) => new Float64Array(memory.buffer, at >>> 0, length);
  /** @type {Record<string, (a: number, b: number, c: number, d: number) => number | void>} */
  const page = {
    count(name, nameLength, written, length) {
      setting = settings(text(name, nameLength), [...numbers(written, length)]);
      return setting.length;
    },
    fill: (at, length) => numbers(at, length).set(setting),
    text(key, keyLength, value, length) {
      (texts[text(key, keyLength)] ??= []).push(text(value, length));
    },
    axis: (at, length) => void axes.push([...numbers(at, length)]),
  };
  const instance = await WebAssembly.instantiate(module, { page });
  const { memory, draw } = /** @type {Exports} */ (instance.exports);

  /** @type {(cell: number, given: Settings) => { picture?: Picture, error?: string, trapped?: boolean }} */
  return (cell, given) => {
    [settings, texts, axes] = [given, {}, []];
    try {
      draw(cell);
    } catch (trap) {
      return { error: texts.error?.[0] ?? String(trap), trapped: true };
    }
    if (texts.error) return { error: texts.error[0] };
    const picture = {
      svg: texts.svg[0],
      alt: texts.alt[0],
      caption: texts.caption[0],
      titles: (texts.title ?? []).filter(Boolean),
      axes: axes.map(([low, high, start, end, log], along) => {
        return { label: texts.label[along], low, high, start, end, log: log === 1 };
      }),
    };
    return { picture };
  };
}

/** Gives a function that draws `cell` with the settings as they then stand, or says why it cannot.
 * @param {number} cell
 * @param {Settings} settings */
export async function drawing(cell, settings) {
  let running = start();
  await running;
  /** @returns {Promise<{ picture?: Picture, error?: string }>} */
  const draw = async () => {
    const current = running;
    const run = await current;
    // An earlier call, waiting for the same copy, has made it panic.
    if (current !== running) return draw();
    const outcome = run(cell, settings);
    if (outcome.trapped) running = start();
    return outcome;
  };
  return draw;
}
