import { post } from "../../lib/api.js";
import { attempt, dialog } from "../../lib/ui/dialogs.js";
import { button, counted, fill, h } from "../../lib/ui/dom.js";
import { difference } from "./difference.js";
import { parsed, upToDate } from "./disk.js";
import { forgetDraft, isDraftOf, onDraftsChange, openDraftIds, stashedDrafts } from "./stash.js";

/** @import { Stashed } from "./stash.js" */

/**
 * Says where a draft comes from, and when it was kept.
 * @param {Stashed} draft
 * @param {boolean} isOpen
 */
export function draftOrigin({ why, at }, isOpen) {
  const origin = why ?? (isOpen ? "Open in another tab" : "Left unsaved");
  return at ? `${origin} · ${new Date(at).toLocaleString()}` : origin;
}

/**
 * Says whether a draft says no more than a text of its file does.
 * @param {Stashed} draft
 * @param {{text: string, data: unknown}} other
 */
function isSameAs({ now, saved }, { text, data }) {
  return now.typed ? now.text === text : now.text === saved.text && JSON.stringify(now.data) === JSON.stringify(data);
}

/** Lists the file's other drafts: those of other tabs, and those that were set aside. */
export class KeptDrafts {
  element = h("div", { class: "banner", role: "status" });
  #count = 0;

  /** @param {import("./disk.js").Disk} disk */
  constructor(disk) {
    this.disk = disk;
    onDraftsChange(() => this.refresh());
  }

  refresh() {
    const count = this.#others().length;
    if (count === this.#count) return;
    this.#count = count;
    const words = h("span", {}, `${counted(count, "other draft")} of this file ${count === 1 ? "is" : "are"} kept.`);
    fill(this.element, count > 0 && [words, button("Show drafts", () => attempt(() => this.#show()))]);
  }

  /** A draft that has been saved by now, from whichever tab, is no draft any more. */
  forgetSaved() {
    const file = this.disk.rival ?? this.disk.draft.saved;
    for (const each of file.etag ? this.#others() : []) if (isSameAs(each, file)) forgetDraft(each.id);
  }

  #others() {
    const { ref, saved, stash } = this.disk.draft;
    // A deleted file's draft is never resumed by a new one of its id, but it is offered there.
    const isOffered = (/** @type {Stashed} */ each) => each.ref === ref || isDraftOf(each, ref, saved.file);
    return stashedDrafts().filter((each) => each.id !== stash?.id && isOffered(each));
  }

  /** @param {Stashed} kept */
  async #textOf(kept) {
    const { text, data, typed } = kept.now;
    const written = typed ? text : (await post("drafts/convert", { ref: kept.ref, text, data })).text;
    return (await upToDate([written], kept, this.disk.rival ?? this.disk.draft.saved)).texts[0];
  }

  async #show() {
    const { draft } = this.disk;
    const [open, present] = await Promise.all([openDraftIds(), draft.textOf()]);
    const sections = this.#others().map(async (kept) => {
      const text = await this.#textOf(kept);
      const use = async () => {
        const version = { ...(await parsed(draft.ref, text)), typed: true, canvas: kept.now.canvas };
        draft.setAside("Replaced by another draft");
        draft.replace(version);
        if (draft.stashed && !open.has(kept.id)) forgetDraft(kept.id);
        element.close();
      };
      const forget = () => {
        forgetDraft(kept.id);
        section.remove();
        if (!this.#others().length) element.close();
      };
      /** @type {HTMLElement} */
      const section = h(
        "section",
        { class: "kept-draft" },
        h(
          "div",
          { class: "row" },
          h("b", { class: "spacer" }, draftOrigin(kept, open.has(kept.id))),
          !open.has(kept.id) && button("Forget it", forget, { class: "danger" }),
          button("Use this draft", () => attempt(use), { class: "primary" }),
        ),
        await difference(draft.ref, present, text, ["On screen", "This draft"]),
      );
      return section;
    });
    const element = dialog("Kept drafts", await Promise.all(sections), [], {
      wide: true,
      help: "manual/workbench#drafts",
    });
  }
}
