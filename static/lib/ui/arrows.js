/**
 * Lets two arrow keys move the focus round a row or a column of buttons.
 * @param {HTMLElement} container
 * @param {[string, string]} keys those for the button before, and the one after
 * @param {(button: HTMLButtonElement) => void} [reached]
 */
export function stepWithArrows(container, keys, reached) {
  container.addEventListener("keydown", (event) => {
    if (!keys.includes(event.key) || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const buttons = [...container.querySelectorAll("button")];
    const place = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + (event.key === keys[0] ? -1 : 1);
    const next = buttons[(place + buttons.length) % buttons.length];
    next.focus();
    reached?.(next);
  });
}
