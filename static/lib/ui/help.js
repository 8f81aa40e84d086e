// Links to the manual. Each opens a new tab, so that no unsaved work or open dialog is lost.

import { ApiError, messageOf } from "../api.js";
import { h, prose } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {`manual/${string}`} Topic The address of a place in the manual. */

/**
 * A bundle's page is served without the manual, so there it gives nothing.
 * @type {(topic: Topic, props: Record<string, string>, content: Node | string) => HTMLElement | false}
 */
const link = (topic, props, content) =>
  "hasManual" in document.body.dataset && h("a", { href: topic, target: "_blank", ...props }, content);

/**
 * Makes the small link that stands beside a heading, a row of tabs or a problem.
 * @param {Topic} topic
 * @param {string} subject
 */
export function helpLink(topic, subject) {
  return link(topic, { class: "help", title: `Help: ${subject}` }, icon("book"));
}

/**
 * Makes the link that an empty page ends with.
 * @param {Topic} topic
 */
export const readMore = (topic) => link(topic, { class: "read-more" }, "Read about this in the manual");

/** @param {string} code that of a problem or an error */
export const problemLink = (code) => helpLink(`manual/problems#${encodeURIComponent(code)}`, code);

/**
 * Gives an error's message, and a link to what its code means if it has one.
 * @param {unknown} error
 * @param {string} [message] other words for it
 */
export function explained(error, message = messageOf(error)) {
  return [...prose(message), error instanceof ApiError && problemLink(error.code)];
}
