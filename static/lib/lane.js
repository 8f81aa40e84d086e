const STALE_MS = 80;

/**
 * Keeps one request in flight at a time. Any that are asked for meanwhile collapse into one more after it.
 * Answers therefore arrive in order, and the last one is always for the newest state.
 *
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} show
 * @param {(error: unknown) => void} fail
 * @param {HTMLElement} [subject] is `aria-busy` until the newest answer is shown
 * @returns {() => Promise<void>} settles when the newest answer has been shown
 */
export function lane(ask, show, fail, subject) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;
  const run = async () => {
    let shownAt = performance.now();
    subject?.setAttribute("aria-busy", "true");
    while (wanted) {
      wanted = false;
      await Promise.resolve()
        .then(ask)
        .then((answer) => {
          // An outdated answer is shown now and then, so that the picture keeps up during a long drag.
          if (wanted && performance.now() - shownAt < STALE_MS) return;
          shownAt = performance.now();
          show(answer);
        })
        .catch(fail);
    }
    subject?.setAttribute("aria-busy", "false");
    running = null;
  };
  return () => {
    wanted = true;
    running ??= run();
    return running;
  };
}
