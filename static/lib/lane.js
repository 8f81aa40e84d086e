const STALE_MS = 80;

/**
 * One request in flight; those asked for meanwhile collapse into one more, made when it is done.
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
          // An answer that is already out of date is shown only so that a long drag is seen to be followed.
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
