/* global BackgroundModule */
/* exported LivePost */
// The post's program and the site's renderer, at work together. `src/live/exports.rs` and
// `src/cell/host/browser.rs` say what their functions take and give.

/** The value of each control that the reader has moved, by its label. @typedef {Map<string, number>} Moved */
/** @typedef {{total: number, matching: number, differing: {slot: string, name: string}[]}} Comparison */
/** The slots that differ from the published ones, or else what went wrong. @typedef {{html: string} | {failure: string}} Rendered */

class LivePost {
  #program;
  #renderer;
  /** The name of its function for this post. */
  #render;
  /** The name and the bytes of each file that spares a cached cell its run. @type {Map<string, Bytes[]>} */
  #cached = new Map();

  /** A page on file:// may load a script, but not fetch. Each of these leaves its data on its tag. */
  static async load(/** @type {DOMStringMap} */ { program: programUrl = "", renderer: rendererUrl = "", markdown }) {
    /** @type {(src: string) => Promise<Packed[]>} */
    const dataOf = (src) =>
      new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src });
        script.onload = () => resolve(Reflect.get(script, "packed"));
        script.onerror = () => reject(new Error("its program did not load. Try reloading the page"));
        document.head.append(script);
      });
    const [[layout, program, ...inputs], [renderer]] = await Promise.all([programUrl, rendererUrl].map(dataOf));
    return new LivePost(layout, program, inputs, renderer, markdown !== undefined);
  }

  /**
   * @param {Packed} layout
   * @param {Packed} program
   * @param {Packed[]} inputs the name and the bytes of each
   * @param {Packed} renderer
   * @param {boolean} showsMarkdown
   */
  constructor(layout, program, inputs, renderer, showsMarkdown) {
    this.#render = showsMarkdown ? "render_markdown" : "render";
    this.#program = new BackgroundModule({ module: program, last: inputs, isReused: false });
    this.#renderer = new BackgroundModule({ module: renderer, last: [layout], isReused: true });
  }

  /** Runs every cell at the defaults, and holds the outputs to the published ones. @returns {Promise<Comparison>} */
  async compare() {
    // A failure here shows in the next call too.
    this.#renderer.call("warm_up", []).catch(() => {});
    return this.#ask("compare", await this.#run(new Map(), []));
  }

  /** @type {(moved: Moved) => Promise<Rendered>} */
  async render(moved) {
    return this.#ask(this.#render, await this.#run(moved, [...this.#cached.values()].flat()));
  }

  /** @param {Error} [reason] */
  stop(reason) {
    this.#program.stop(reason);
    this.#renderer.stop(reason);
  }

  /** Gives the events and the printed text. @type {(moved: Moved, files: Bytes[]) => Promise<Bytes[]>} */
  async #run(moved, files) {
    const labels = new TextEncoder().encode([...moved.keys()].map((label) => `${label}\0`).join(""));
    const values = new Uint8Array(Float64Array.from(moved.values()).buffer);
    const [events, printed, ...cached] = await this.#program.call("run", [labels, values, ...files]);
    for (let at = 0; at < cached.length; at += 2) this.#cached.set(new TextDecoder().decode(cached[at]), cached.slice(at, at + 2));
    return [events, printed];
  }

  /**
   * @param {string} name
   * @param {Bytes[]} run
   */
  async #ask(name, run) {
    const [json] = await this.#renderer.call(name, run);
    return JSON.parse(new TextDecoder().decode(json));
  }
}
