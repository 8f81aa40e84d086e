// Sends a game's calls to the worker, and hands back the answers.
import { loadArt } from "./art.mjs";
import { isNode, nodeModule } from "./host.mjs";

/** @typedef {{text?: string, failure?: string}} Reply */
/** @typedef {(code: string, message: string) => Error} MakeError */

/**
 * Starts the engine, and gives the `Library` of undercroft.d.mts.
 * @param {MakeError} makeError
 */
export async function open(makeError) {
  const engine = await Engine.start(makeError);
  /** @type {{hash: string, recipes: string[], firstRecipe: string | null, releases: string[]}} */
  const about = await engine.call("about");
  return {
    ...about,
    /** @type {(recipe: string, request?: object) => Promise<any>} */
    generate: (recipe, request) => engine.call("make", { ...request, recipe }),
    /** @type {(recipe: string, request?: object) => Promise<any>} */
    run: (recipe, request) => engine.call("make", { ...request, recipe, run: true }),
    art: () =>
      loadArt().catch((error) => {
        throw makeError("engine-failed", `The art could not be loaded: ${error}`);
      }),
    close: () => engine.close(),
  };
}

export class Engine {
  /** @type {{resolve: (text: string) => void, reject: (error: Error) => void}[]} The worker answers in order. */
  #waiting = [];
  /** @type {Error | null} */
  #ended = null;
  /** @type {Worker & {ref?: () => void, unref?: () => void}} */
  #worker;
  #makeError;

  /** @param {MakeError} makeError */
  static async start(makeError) {
    const url = new URL("./worker.mjs", import.meta.url);
    if (!isNode) return new Engine(new Worker(url, { type: "module" }), makeError);
    // A worker would inherit flags that are meant for the main script, such as --input-type.
    return new Engine(new (await nodeModule("worker_threads")).Worker(url, { execArgv: [] }), makeError);
  }

  /**
   * @param {any} worker a worker of the browser or of Node
   * @param {MakeError} makeError
   */
  constructor(worker, makeError) {
    this.#makeError = makeError;
    this.#worker = worker;
    /** @param {{message?: string}} error */
    const fail = ({ message }) => this.#receive({ failure: message ?? "worker.mjs could not be loaded" });
    if (isNode) worker.on("message", (/** @type {Reply} */ reply) => this.#receive(reply)).on("error", fail);
    else
      Object.assign(worker, {
        onmessage: (/** @type {MessageEvent} */ { data }) => this.#receive(data),
        onerror: fail,
      });
  }

  /**
   * @param {"about" | "make" | "routes"} method of `undercroft.game.web.Engine`
   * @param {unknown} [argument]
   */
  async call(method, argument = null) {
    if (this.#ended) throw this.#ended;
    const text = JSON.stringify(argument, (_, value) => (typeof value === "bigint" ? String(value) : value));
    const replied = new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
    this.#worker.ref?.();
    this.#worker.postMessage({ method, text });
    const answer = JSON.parse(await replied);
    if (answer.error) throw this.#makeError(answer.code, answer.error);
    return answer;
  }

  close() {
    return this.#end(this.#makeError("closed", "The library is closed."));
  }

  /** @param {Reply} reply */
  #receive({ text, failure }) {
    if (text === undefined) this.#end(this.#makeError("engine-failed", `The engine could not run: ${failure}`));
    else this.#waiting.shift()?.resolve(text);
    // An idle worker must not keep Node from ending.
    if (!this.#waiting.length && !this.#ended) this.#worker.unref?.();
  }

  /** @param {Error} error */
  async #end(error) {
    this.#ended ??= error;
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ended);
    await this.#worker.terminate();
  }
}
