import { installed } from "../../lib/installed.js";
import { fill, h, select } from "../../lib/ui/dom.js";

/** Which file "Why not?" asks about: an encounter by its id, or another file by its ref. */
export class SubjectPicker {
  element = h("label", { class: "picker" });
  /** @type {string[]} */
  #choices = [];
  #nouns = "";
  #shown = "";

  /** @param {(subject: string | null) => void} chosen */
  constructor(chosen) {
    this.chosen = chosen;
  }

  /**
   * @param {Record<string, string[]>} files the library's ids, by folder
   * @param {string[]} folders those that the recipe places
   */
  offer(files, folders) {
    const built = Object.keys(installed.kinds).filter(
      (folder) => folder !== "encounters" && installed.kinds[folder].is_explained && folders.includes(folder),
    );
    this.#choices = [...files.encounters, ...built.flatMap((folder) => files[folder].map((id) => `${folder}/${id}`))];
    const nouns = ["Encounter", ...built.map((folder) => installed.kinds[folder].noun)];
    this.#nouns = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(nouns);
  }

  /** @param {string | null} subject It is listed even if this recipe could never place it. */
  show(subject) {
    const choices = subject && !this.#choices.includes(subject) ? [subject, ...this.#choices] : this.#choices;
    const showing = JSON.stringify([this.#nouns, choices]);
    const choose = (/** @type {string} */ value) => this.chosen(value || null);
    if (showing !== this.#shown) fill(this.element, this.#nouns, select([["", "Pick one…"], ...choices], "", choose));
    this.#shown = showing;
    Object.assign(this.element.control ?? {}, { value: subject ?? "" });
  }
}
