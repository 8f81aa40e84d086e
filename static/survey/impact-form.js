import { get } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { fill, form, h, select } from "../lib/ui/dom.js";
import { timeText } from "./words.js";

/** @typedef {{hash: string, at: string | null, differs: string[]}} Snapshot */
/** @typedef {import("../library/releases.js").Release} Release */

const MOST_NAMED = 2;

/** @param {Snapshot} snapshot */
function labelOf({ hash, at, differs }) {
  const more = differs.length > MOST_NAMED ? ` and ${differs.length - MOST_NAMED} more` : "";
  const how = differs.length ? `differs in ${differs.slice(0, MOST_NAMED).join(", ")}${more}` : "as it is today";
  return [hash.slice(0, 8), at ? timeText(at) : "a draft, or undated", how].join(" · ");
}

/** This form chooses what to compare today's library with: a release, a stored snapshot, or a git revision. */
export class ImpactForm {
  #input = h("input", { required: true, spellcheck: "false", "aria-label": "Library hash or git revision" });
  #choices = h("span");
  /** @type {string[]} */
  #offered = [];
  /** @type {string | null | undefined} */
  #asked;

  /** @param {(against: string, old: object) => unknown} compare */
  constructor(compare) {
    const submit = async () => {
      const against = this.#input.value.trim();
      // A word may name a release or a tag, and hex digits a snapshot or a commit. What is stored here wins.
      const isStored = await get(`recipes?${new URLSearchParams({ library: against })}`).then(
        () => true,
        (error) => error.code === "damaged-release",
      );
      compare(against, isStored || /^[0-9a-f]{32}$/.test(against) ? { library: against } : { revision: against });
    };
    this.#input.addEventListener("input", () => this.#mirror());
    const go = h("button", { class: "primary" }, "Compare");
    this.element = form(submit, { class: "row impact-form" }, "Changes since", this.#choices, this.#input, go);
    this.refresh = lane(
      () => Promise.all([get("snapshots").catch(() => ({ items: [], in_git: true })), get("releases")]),
      ([listed, releases]) => this.#offer(listed, releases.items),
      () => this.#offer({ items: [], in_git: true }, []),
    );
  }

  /** @param {string | null} against what the address holds */
  show(against) {
    if (against !== this.#asked) this.#input.value = against ?? this.#offered[0] ?? "";
    this.#asked = against;
    this.#mirror();
  }

  /**
   * @param {{items: Snapshot[], in_git: boolean}} listed
   * @param {Release[]} releases
   */
  #offer({ items, in_git }, releases) {
    const [earlier, same] = [true, false].map((wanted) => items.filter(({ differs }) => differs.length > 0 === wanted));
    /** @type {(snapshots: Snapshot[]) => string[][]} */
    const named = (snapshots) => snapshots.map((each) => [each.hash.slice(0, 8), labelOf(each)]);
    const head = in_git ? [["HEAD", "HEAD · the last git commit"]] : [];
    const released = releases.map(({ name, problems }) => [name, `Release ${name}${problems[0] ? " · damaged" : ""}`]);
    const choices = [...released, ...named(earlier), ...head, ...named(same)];
    const isUntouched = !this.#asked && this.#input.value === (this.#offered[0] ?? "");
    this.#offered = choices.map(([value]) => value);
    const choose = (/** @type {string} */ value) => {
      this.#input.value = value;
      if (!value) this.#input.focus();
    };
    fill(this.#choices, select([...choices, ["", "Another hash or revision…"]], "", choose, { "aria-label": "Since" }));
    if (isUntouched) this.#input.value = this.#offered[0] ?? "";
    this.#mirror();
  }

  #mirror() {
    const { value } = this.#input;
    Object.assign(this.#choices.firstChild ?? {}, { value: this.#offered.includes(value) ? value : "" });
  }
}
