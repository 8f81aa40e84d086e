import { editorUrl, post, searchOf } from "../lib/api.js";
import { askForId } from "../library/actions.js";

/**
 * Saves the level on screen as a new floor, and opens that. The editor is told where it came from, to offer it there.
 * @param {import("./state/requests.js").LevelRequest} asked the request that made the level
 * @param {Level} level
 */
export function editAsFloor(asked, { made_by, recipe, seed, branch, depth, library, fingerprint }) {
  const name = `${branch ?? made_by}-${seed}-${depth}`
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "-")
    .slice(0, 64);
  const note = "It becomes a new file of floors/, with the same tiles, things, start, exits, locks and triggers.";
  askForId(
    "Edit as a floor",
    "Create",
    name,
    note,
    async (id) => {
      const { ref } = await post("freeze", { ...asked, library, fingerprint, id });
      location.assign(editorUrl(ref, { origin: searchOf({ recipe, seed, depth, branch, set: asked.set }) }));
    },
    { help: "manual/floors#fixing-one-level" },
  );
}
