// The server renders the manual. This adds its keys, its copy buttons, and the links on its headings and pictures.

import { button, byId, h, isTyping } from "../lib/ui/dom.js";

const SAID_MS = 1500;
const query = /** @type {HTMLInputElement} */ (byId("Query"));
const outline = document.querySelector("details#Outline");

/** @param {HTMLElement} block */
function copyButton(block) {
  const copy = async () => {
    // A page that is served over plain HTTP from another machine has no clipboard, so there the code is selected.
    if (navigator.clipboard) await navigator.clipboard.writeText(block.textContent ?? "");
    else getSelection()?.selectAllChildren(block);
    element.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => element.replaceChildren("Copy"), SAID_MS);
  };
  const element = button("Copy", copy, { "aria-live": "polite" });
  return element;
}

for (const block of document.querySelectorAll("pre")) {
  const frame = h("div", { class: "code" });
  block.before(frame);
  frame.append(block, copyButton(block));
}

for (const picture of document.querySelectorAll("article p > img")) {
  const link = h("a", { href: picture.getAttribute("src"), title: "Open it at full size" });
  picture.before(link);
  link.append(picture);
}

const headings = [...document.querySelectorAll("article :is(h2, h3, h4)")];
for (const heading of headings) {
  heading.replaceChildren(h("a", { href: `${location.pathname}#${heading.id}` }, ...heading.childNodes));
}

/** Marks in the outline the section that is being read. */
function markSection() {
  const reached = headings.findLast((heading) => heading.getBoundingClientRect().top < innerHeight / 4);
  for (const link of outline?.querySelectorAll("a") ?? []) {
    link.ariaCurrent = decodeURIComponent(link.hash) === `#${reached?.id}` ? "location" : null;
  }
}
addEventListener("scroll", markSection, { passive: true });
markSection();

const hasRoomBeside = matchMedia("(min-width: 1200px)");
const placeOutline = () => outline?.toggleAttribute("open", hasRoomBeside.matches);
hasRoomBeside.addEventListener("change", placeOutline);
placeOutline();

const pages = byId("Pages");
const current = pages.querySelector("[aria-current]");
if (current instanceof HTMLElement) pages.scrollTop = current.offsetTop - pages.clientHeight / 2;

const showPages = byId("ShowPages");
showPages.addEventListener("click", () => {
  showPages.ariaExpanded = String(showPages.ariaExpanded !== "true");
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  query.focus();
  query.select();
});
