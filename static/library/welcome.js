// What an empty library's page offers: to draw from nothing, or to start from a library that comes with Undercroft.
import { undoImport } from "../import/undo.js";
import { post } from "../lib/api.js";
import { attempt, toast } from "../lib/ui/dialogs.js";
import { button, counted, h } from "../lib/ui/dom.js";

/** @typedef {{name: string, title: string, about: string, files: number, picture: string}} ReadyMade */

/** @param {ReadyMade} library */
function choice({ name, title, about, files, picture }) {
  const start = button(`Start from ${title.toLowerCase()}`, async () => {
    start.disabled = true;
    await attempt(async () => {
      const filled = await post(`ready-made/${name}`, {});
      const action = { label: "Undo", run: () => undoImport(filled.import) };
      toast(`${title} is now this library, and yours to change.`, { action });
    });
    start.disabled = false;
  });
  return h(
    "li",
    { class: "stack" },
    h("img", { src: picture, alt: "" }),
    h("h3", {}, title, " ", h("small", {}, counted(files, "file"))),
    h("p", {}, about),
    start,
  );
}

/** @param {ReadyMade[]} libraries */
export function welcome(libraries) {
  return h(
    "section",
    { class: "welcome stack" },
    h("h2", {}, "This library is empty"),
    h(
      "p",
      {},
      "Draw your own rooms below, as ",
      h("a", { href: "manual/tutorial", target: "manual" }, "the tutorial"),
      " shows, or start from a copy of one of these.",
    ),
    h("ul", {}, libraries.map(choice)),
  );
}
