import { messageOf } from "../api.js";
import { stepWithArrows } from "./arrows.js";
import { button, fill, form, h } from "./dom.js";
import { explained, helpLink } from "./help.js";

/** @typedef {{label: string, run: () => unknown, kind?: "primary" | "danger"}} Action */

const TOAST_MS = 6000;

/** Whether a dialog is open. A closed one stays in the page until the next frame, and does not count. */
export const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

export const isMenuOpen = () => document.querySelector(".menu:popover-open") !== null;

/**
 * A modal dialog. Enter runs the last action; one that throws shows why and leaves the dialog open.
 * @param {string} title
 * @param {Child | Child[]} content
 * @param {Action[]} actions
 * @param {{help: Topic, wide?: boolean, dismiss?: string, status?: Child[]}} options `status` stays in view, above the buttons
 */
export function dialog(title, content, actions, options) {
  const { help, wide = false, dismiss = actions.length ? "Cancel" : "Close", status = [] } = options;
  const complaint = h("p", { class: "complaint", role: "alert" });
  let busy = false;
  /** @param {boolean} isBusy */
  const setBusy = (isBusy) => {
    busy = isBusy;
    // A button that is `disabled` would lose the focus.
    for (const each of buttons) each.ariaDisabled = String(isBusy);
  };
  /** @param {Action | undefined} action */
  const run = async (action) => {
    if (busy) return;
    setBusy(true);
    fill(complaint);
    try {
      await action?.run();
      element.close();
    } catch (error) {
      fill(complaint, explained(error));
    }
    setBusy(false);
  };
  const submit = () => run(actions.at(-1));
  const buttons = actions.map((action, index) =>
    index === actions.length - 1
      ? h("button", { class: action.kind ?? "primary" }, action.label)
      : button(action.label, () => run(action), { class: action.kind }),
  );
  const cancel = button(dismiss, () => element.close());
  const element = h(
    "dialog",
    { class: wide && "wide", "aria-label": title, onclose: () => element.remove() },
    form(submit, {}, h("h2", {}, title), content, h("footer", {}, status, complaint, cancel, buttons)),
    // It comes last, so that the focus starts in the form.
    helpLink(help, title),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * @param {string} message
 * @param {{action?: Action, failed?: boolean, error?: unknown}} [options] the toast links to what the `error` means
 */
export function toast(message, { action, failed = false, error } = {}) {
  document.querySelector(".toast")?.remove();
  const act = () => {
    element.remove();
    attempt(() => action?.run());
  };
  const element = h(
    "div",
    { class: failed ? "toast failed" : "toast", role: failed ? "alert" : "status" },
    h("span", {}, explained(error, message)),
    action && button(action.label, act),
  );
  document.body.append(element);
  setTimeout(() => element.remove(), failed || action ? 2 * TOAST_MS : TOAST_MS);
}

/** @param {unknown} error */
export const toastError = (error) => toast(messageOf(error), { failed: true, error });

/**
 * Runs something that the user asked for, and says why if it fails.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    toastError(error);
  }
}

/**
 * Opens a menu under the button that was pressed.
 * @param {Event} event
 * @param {Action[]} actions
 */
export function menu(event, actions) {
  const anchor = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
  const element = h("div", { class: "menu", popover: "auto", role: "menu" });
  for (const action of actions) {
    const choose = () => {
      element.remove();
      attempt(action.run);
    };
    element.append(button(action.label, choose, { role: "menuitem", class: action.kind }));
  }
  stepWithArrows(element, ["ArrowUp", "ArrowDown"]);
  element.addEventListener("toggle", () => element.matches(":popover-open") || element.remove());
  document.body.append(element);
  element.showPopover();
  element.style.left = `${Math.max(4, anchor.right - element.offsetWidth)}px`;
  element.style.top = `${Math.min(anchor.bottom + 4, innerHeight - element.offsetHeight - 4)}px`;
  element.querySelector("button")?.focus();
}

/** @param {string[][]} shortcuts pairs of keys and what they do */
export function shortcutSheet(shortcuts) {
  const rows = shortcuts.map(([keys, what]) => h("div", {}, h("span", {}, what), h("kbd", {}, keys)));
  dialog("Shortcuts", h("div", { class: "shortcuts" }, rows), [], { wide: true, help: "manual/workbench#pages" });
}
