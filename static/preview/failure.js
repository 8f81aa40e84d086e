import { ApiError, editorUrl, messageOf } from "../lib/api.js";
import { emptyState, h, prose } from "../lib/ui/dom.js";
import { readMore } from "../lib/ui/help.js";

/**
 * Says why there is no level, and links to the files at fault.
 * @param {unknown} error
 */
export function failure(error) {
  const code = error instanceof ApiError ? error.code : "";
  const refs = error instanceof ApiError ? error.problems.map(({ file }) => file.replace(/\.toml$/, "")) : [];
  const links = [...new Set(refs)]
    .slice(0, 4)
    .map((ref) => h("a", { class: "button", href: editorUrl(ref) }, `Open ${ref}`));
  if (code === "no-floor") links.unshift(h("a", { class: "button primary", href: "./?new=floors" }, "Draw a floor"));
  if (code === "no-quadrant")
    links.unshift(h("a", { class: "button primary", href: "./?new=quadrants" }, "Draw a quadrant"));
  if (code === "unknown-recipe") links.unshift(h("a", { class: "button", href: "./?new=recipes" }, "New recipe"));
  if (code.startsWith("bad-")) links.unshift(h("a", { class: "button", href: "preview" }, "Start afresh"));
  return emptyState(
    "No level",
    h("p", { role: "alert" }, prose(messageOf(error))),
    h("div", { class: "row" }, links),
    readMore(`manual/problems#${code}`),
  );
}
