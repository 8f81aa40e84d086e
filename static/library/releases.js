import { get, messageOf, post } from "../lib/api.js";
import { dialog, toast } from "../lib/ui/dialogs.js";
import { fill, h, prose } from "../lib/ui/dom.js";

/**
 * @typedef {object} Release
 * @property {string} name
 * @property {string | null} library its hash, or null if its record is damaged
 * @property {string | null} made
 * @property {Problem[]} problems
 */

const ABOUT =
  "A release keeps the saved library as it is, in `releases/`. Name one for each build that players get, " +
  "and their saves keep their levels when the library changes.";

/** Opens a dialog that lists the releases, newest first, and names a new one. */
export async function showReleases() {
  const [{ items }, { library: today }] = await Promise.all([get("releases"), get("state")]);
  const name = h("input", { required: true, autofocus: true, maxlength: 64, placeholder: "1.0", spellcheck: "false" });
  const list = h("ul", { class: "deleted releases" });
  const status = h("p", { class: "hint", role: "status" }, items.length ? "Checking their levels…" : "None yet.");
  const show = (/** @type {Release[]} */ releases) =>
    fill(
      list,
      releases.map((each) => releaseRow(each, today)),
    );
  const run = async () => {
    const made = await post("releases", { name: name.value });
    toast(`The release '${made.name}' is the library ${made.library.slice(0, 8)}. Add \`releases/\` to git.`);
  };
  show(items);
  const content = [h("p", {}, prose(ABOUT)), h("label", {}, "Name of a new release", name), list, status];
  dialog("Releases", content, [{ label: "Name the release", run }], {
    wide: true,
    dismiss: "Close",
    help: "manual/games#saves-and-patches",
  });
  if (!items.length) return;
  try {
    /** @type {Release[]} */
    const checked = (await get("releases?sample=true")).items;
    show(checked);
    fill(status, checked.every(({ problems }) => !problems.length) && "Each still gives the levels that it recorded.");
  } catch (error) {
    fill(status, prose(`Their levels could not be checked. ${messageOf(error)}`));
  }
}

/**
 * @param {Release} release
 * @param {string} today the hash of the saved library
 */
function releaseRow({ name, library, made, problems }, today) {
  const isDamaged = problems.some(({ severity }) => severity === "error");
  const details = [
    library && `library ${library.slice(0, 8)}`,
    made && new Date(made).toLocaleString(),
    library === today && "as it is today",
  ];
  return h(
    "li",
    {},
    h("b", {}, name, h("small", {}, details.filter(Boolean).join(" · "))),
    problems.map(({ severity }) => h("span", { class: `badge ${severity}` }, isDamaged ? "damaged" : "levels changed")),
    library &&
      !isDamaged && [
        h("a", { href: `preview?${new URLSearchParams({ library })}` }, "Preview"),
        h("a", { href: `survey?${new URLSearchParams({ view: "impact", against: name })}` }, "Changes since"),
      ],
    problems.map(({ message, fix }) => h("p", { class: "hint" }, prose(`${message} ${fix}`))),
  );
}
