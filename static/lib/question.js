import { lane } from "./lane.js";

/**
 * One thing that a page asks the server about, such as its level. It knows whether its answer is still the one wanted.
 * @template Request, Value
 */
export class Question {
  /** @type {{request: Request, value?: Value, error?: unknown} | null} The newest answer, which may be out of date. */
  last = null;
  #key = "";
  /** @type {{request: Request} | null} */
  #asked = null;
  #run;

  /**
   * @param {(request: Request) => Promise<Value>} fetch
   * @param {(answer: {request: Request, value?: Value, error?: unknown}) => void} answered
   * @param {HTMLElement} [subject] is `aria-busy` while an answer is on its way
   */
  constructor(fetch, answered, subject) {
    this.#run = lane(
      async () => {
        const asked = /** @type {{request: Request}} */ (this.#asked);
        if (asked === this.last) return asked;
        const outcome = await fetch(asked.request).then(
          (value) => ({ value }),
          (error) => ({ error }),
        );
        return Object.assign(asked, outcome);
      },
      (answer) => {
        this.last = answer;
        answered(answer);
      },
      reportError,
      subject,
    );
  }

  /**
   * Asks, unless just this was asked last.
   * @param {Request} request
   * @param {unknown} [edition] anything else that the answer depends on, such as the state of the library
   */
  ask(request, edition) {
    const key = JSON.stringify([request, edition]);
    if (key === this.#key) return;
    [this.#key, this.#asked] = [key, { request }];
    this.#run();
  }

  /**
   * Takes an answer that was fetched ahead of the question. Call it only while there is a `current` one.
   * @param {Request} request
   * @param {unknown} edition
   * @param {Value} value
   */
  settle(request, edition, value) {
    this.#key = JSON.stringify([request, edition]);
    this.last = { request, value };
    this.#asked = this.last;
  }

  /** The answer to what was asked last, or null while that is on its way. */
  get current() {
    return this.last === this.#asked ? this.last : null;
  }
}

/**
 * Wraps a function that draws part of a page, so that it runs only when its arguments differ from the last call's.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => void} draw
 * @returns {(...given: Arguments) => void}
 */
export function whenChanged(draw) {
  let drawnFor = "";
  return (...given) => {
    const key = JSON.stringify(given);
    if (key === drawnFor) return;
    drawnFor = key;
    draw(...given);
  };
}
