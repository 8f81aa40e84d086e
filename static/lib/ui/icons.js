import { h } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  download: "M8 2v8M4.5 6.5L8 10l3.5-3.5M2.5 13.5h11",
  brush: "M3 13l.8-3.2L11 2.6 13.4 5 6.2 12.2zM9.5 4.1l2.4 2.4",
  eraser: "M6 13L2.5 9.5 9 3l4.5 4.5L8 13zM5.5 6.5L10 11M8 13h6",
  line: "M3 13L13 3",
  rectangle: "M2.5 4h11v8h-11z",
  ellipse: "M2 8a6 4.5 0 1 0 12 0A6 4.5 0 1 0 2 8",
  fill: "M7 2.5l5 5-4.5 4.5-5-5zM3 7.5h9M13.5 10.5q1.8 3 0 3t0-3",
  picker: "M2.5 13.5l.5-2.5 6-6 2 2-6 6zM8 4l4 4M9.5 4.5l2-2 2 2-2 2",
  select: "M2.5 5V2.5H5M7 2.5h2M11 2.5h2.5V5M13.5 7v2M13.5 11v2.5H11M9 13.5H7M5 13.5H2.5V11M2.5 9V7",
  room: "M2.5 2.5h11v11h-11zM8 5.5v5M5.5 8h5",
  link: "M2 4h5v8H2zM7 8h7M11.5 5.5L14 8l-2.5 2.5",
  rotate: "M13 8a5 5 0 1 1-1.7-3.8M12 1.5v3.2H8.8",
  flipAcross: "M8 2v12M6 4.5v7H2zM10 4.5v7h4z",
  flipDown: "M2 8h12M4.5 6h7V2zM4.5 10h7v4z",
  resize: "M2.5 8v5.5H8M13.5 8V2.5H8M3 13L13 3",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h4",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  first: "M12 3.5L7.5 8l4.5 4.5M4 3.5v9",
  last: "M4 3.5L8.5 8 4 12.5M12 3.5v9",
  dice: "M2.5 2.5h11v11h-11zM5.5 5.5h.1M10.5 5.5h.1M8 8h.1M5.5 10.5h.1M10.5 10.5h.1",
  close: "M4 4l8 8M12 4l-8 8",
  up: "M3.5 10L8 5.5l4.5 4.5",
  down: "M3.5 6L8 10.5l4.5-4.5",
  more: "M3 8h.3M7.85 8h.3M12.7 8h.3",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  bin: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9M6.8 7v4M9.2 7v4",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  key: "M2.5 10.5a3 3 0 1 0 6 0 3 3 0 1 0-6 0M7.7 8.3l5.5-5.5M11 5l2 2",
  secret: "M1.8 8Q8 1 14.2 8 8 15 1.8 8M3.5 13l9-10",
  tidy: "M5.5 2h5v3.5h-5zM1.5 10.5h5V14h-5zM9.5 10.5h5V14h-5zM8 5.5V8M4 10.5V8h8v2.5",
  door: "M4 13.5v-11h8v11M2 13.5h12M9.5 8.3h.1",
  book: "M8 4Q5.5 2.3 1.8 3v9.5Q5.5 11.8 8 13.5q2.5-1.7 6.2-1V3Q10.5 2.3 8 4v9.5",
  help: "M5.5 6a2.5 2.5 0 1 1 3.7 2.2Q8 8.8 8 10M8 12.7v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(label: string, width: number, height: number) => Record<string, string>} The attributes of a whole chart. */
export const chartFrame = (label, width, height) => ({
  viewBox: `0 0 ${width} ${height}`,
  role: "group",
  "aria-label": label,
});

/** @param {IconName} name */
export const iconPath = (name) => svg("path", { d: PATHS[name] });

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, iconPath(name));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [shortcut]
 */
export function iconButton(name, label, onclick, shortcut) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return h("button", { type: "button", class: "icon", title, "aria-label": label, onclick }, icon(name));
}

/**
 * Gives a mark of a chart its label, and makes it a button, for the pointer and the keyboard, if it can be pressed.
 * @param {SVGElement} mark
 * @param {string} label
 * @param {() => void} [press]
 */
export function pressable(mark, label, press) {
  mark.prepend(svg("title", {}, label));
  if (!press) return mark;
  for (const [name, value] of Object.entries({ role: "button", tabindex: "0", "aria-label": label })) {
    mark.setAttribute(name, value);
  }
  mark.addEventListener("click", press);
  mark.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  });
  return mark;
}
