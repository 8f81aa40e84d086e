import { filePath, get, getPages } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { attempt, toast } from "../../lib/ui/dialogs.js";
import { button, emptyState, fill, h } from "../../lib/ui/dom.js";
import { explained, readMore } from "../../lib/ui/help.js";
import { restoreRevision } from "../../library/restoring.js";
import { difference } from "./difference.js";
import { readFile } from "./disk.js";

/** @typedef {{id: number, parent: number | null, etag: string | null, origin: string, other_ref: string | null, at: string, file: string, import: string | null}} Revision */

/** @param {Revision} revision */
function whatHappened({ origin, etag, other_ref, import: importId }) {
  if (importId) return "Imported";
  if (origin === "renamed") return `Renamed ${etag ? "from" : "to"} ${other_ref}`;
  if (origin === "outside") return etag ? "Changed outside" : "Deleted outside";
  return { found: "First seen", saved: "Saved here", restored: "Restored", deleted: "Deleted" }[origin] ?? origin;
}

/** Shows every version of the file, each against the one before it. */
export class HistoryView {
  #list = h("ol", { class: "revisions rail", "aria-label": "Revisions" });
  #detail = h("div", { class: "revision", tabindex: 0 });
  element = h("section", { class: "history" }, this.#list, this.#detail);
  /** @type {Revision | undefined} */
  #chosen;
  #pages = 1;

  /** @param {import("./disk.js").Disk} disk */
  constructor(disk) {
    this.disk = disk;
    const fail = (/** @type {unknown} */ error) =>
      fill(this.#detail, emptyState("No history", h("p", {}, explained(error)), readMore("manual/workbench#history")));
    this.refresh = lane(
      () => getPages(`${filePath(disk.draft.ref)}/history`, this.#pages),
      (page) => this.#showList(page),
      fail,
      this.#list,
    );
    this.compare = lane(
      () => this.#compared(),
      (content) => fill(this.#detail, content),
      fail,
      this.#detail,
    );
  }

  /** @param {{items: Revision[], hasMore: boolean}} page */
  #showList({ items, hasMore }) {
    this.#chosen = items.find(({ id }) => id === this.#chosen?.id) ?? items[0];
    const rows = items.map((revision) => {
      const onclick = () => {
        this.#chosen = revision;
        this.#showList({ items, hasMore });
      };
      const ofAnother = revision.file !== items[0].file && " · a deleted file of this id";
      const words = [whatHappened(revision), h("small", {}, new Date(revision.at).toLocaleString(), ofAnother)];
      return h(
        "li",
        {},
        button(words, onclick, { class: "entry", "aria-current": revision === this.#chosen && "true" }),
      );
    });
    const older = () => {
      this.#pages++;
      this.refresh();
    };
    fill(this.#list, rows, hasMore && h("li", {}, button("Older…", older)));
    this.compare();
  }

  async #compared() {
    const revision = this.#chosen;
    const { draft } = this.disk;
    if (!revision) return [emptyState("No versions yet", readMore("manual/workbench#history"))];
    const text = async (/** @type {number | null} */ id) => (id === null ? null : (await get(`revisions/${id}`)).text);
    const [before, after] = await Promise.all([text(revision.parent), text(revision.id)]);
    const present = (this.disk.rival ?? draft.saved).etag;
    const restore = () => restoreRevision(draft.ref, revision.id, present, restored);
    const restored = async () => {
      const unsaved = draft.dirty ? " Your unsaved changes are kept as a draft." : "";
      this.#chosen = undefined;
      this.disk.adopt(await readFile(draft.ref), "Replaced by a restored version");
      this.refresh();
      toast(`Restored. The version that it replaced is in the history.${unsaved}`);
    };
    const action =
      revision.etag === present
        ? h("span", { class: "badge" }, "on disk now")
        : revision.etag && button("Restore", () => attempt(restore), { class: "primary" });
    return [
      h("header", { class: "row" }, h("h2", {}, whatHappened(revision)), action),
      await difference(draft.ref, before, after, ["Before", "This version"]),
    ];
  }
}
