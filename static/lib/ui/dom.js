// Everything on a page is made here, from text nodes. No string is ever parsed as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [props] `onclick` and the like, `style`, `value`, `checked`, or attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  fill(element, ...children);
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "value" || name === "checked") Object.assign(element, { [name]: value });
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Replaces an element's children. If a control among them had the focus, its successor gets it.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  // Unchanged text is left alone, which spares the browser a layout and a paint.
  const isPlain = element.childNodes.length === present.length && present.length < 2 && !element.firstElementChild;
  if (isPlain && (present.length === 0 || present[0] === element.textContent)) return;
  const refocus = element.isConnected && focusWithin(element);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  if (refocus) refocus();
}

/**
 * Makes a function that refocuses the focused control, or its replacement of the same tag and name. Text fields do that
 * themselves, as they have a caret too.
 * @param {Element} element
 */
function focusWithin(element) {
  const CONTROLS = "select, button, a, summary, [type=checkbox], [type=range]";
  const focused = document.activeElement;
  if (!focused?.matches(CONTROLS) || focused === element || !element.contains(focused)) return null;
  /** @param {Element} control */
  const nameOf = (control) =>
    `${control.localName} ${control.ariaLabel ?? (control.closest("label") ?? control).firstChild?.textContent}`;
  const name = nameOf(focused);
  const namesakes = () => [...element.querySelectorAll(CONTROLS)].filter((each) => nameOf(each) === name);
  const place = namesakes().indexOf(focused);
  return () => /** @type {HTMLElement | undefined} */ (namesakes()[place])?.focus({ preventScroll: true });
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * Splits a message into text and `<code>` elements at its backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @type {(...words: (Child | Child[])[]) => HTMLElement} */
export const hint = (...words) => h("p", { class: "hint" }, ...words);

/** @type {(submit: () => unknown, props: Record<string, any>, ...children: (Child | Child[])[]) => HTMLFormElement} */
export function form(submit, props, ...children) {
  const element = h("form", props, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * Makes a button. If `work` returns a promise, double clicks and clicks before it settles are ignored.
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} work
 * @param {Record<string, any>} [props]
 */
export function button(label, work, props = {}) {
  let [isSlow, isBusy] = [false, false];
  /** @param {MouseEvent} event */
  const onclick = async (event) => {
    if (isBusy || (isSlow && event.detail > 1)) return;
    const result = work(event);
    isSlow = isBusy = result instanceof Promise;
    try {
      await result;
    } finally {
      isBusy = false;
    }
  };
  return h("button", { type: "button", onclick, ...props }, label);
}

/**
 * @param {(string | string[])[]} choices values, or pairs of a value and its label
 * @param {string} value
 * @param {(value: string) => unknown} onchange
 * @param {Record<string, any>} [props]
 */
export function select(choices, value, onchange, props = {}) {
  const options = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const element = h(
    "select",
    { ...props, value, onchange: () => onchange(element.value) },
    options.map(([each, label]) => h("option", { value: each }, label)),
  );
  return element;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onchange
 */
export function checkbox(label, checked, onchange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onchange(input.checked) });
  return h("label", { class: "check" }, input, label);
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function emptyState(title, ...children) {
  return h("div", { class: "empty" }, h("h2", {}, title), ...children);
}

/**
 * Whether a key press belongs to a field or a dialog, and so is no shortcut.
 * @param {Event} event
 */
export function isTyping(event) {
  const fields = "textarea, select, dialog, input:not([type=checkbox], [type=range], [type=color])";
  // The focus can stay in a dialog that has closed, until the next frame.
  return event.target instanceof Element && Boolean(event.target.closest(fields)?.checkVisibility());
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
