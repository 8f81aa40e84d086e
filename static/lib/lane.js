/**
 * One request in flight; those asked for meanwhile collapse into one more, made when it is done.
 * Answers therefore arrive in order, and the last one is always for the newest state.
 *
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} show
 * @param {(error: unknown) => void} fail
 * @param {HTMLElement} [subject] is `aria-busy` until the newest answer is shown
 * @returns {() => Promise<void>}
 */
export function lane(ask, show, fail, subject) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    subject?.setAttribute("aria-busy", "true");
    while (wanted) {
      wanted = false;
      try {
        show(await ask());
      } catch (error) {
        fail(error);
      }
    }
    subject?.setAttribute("aria-busy", "false");
    running = false;
  };
}
