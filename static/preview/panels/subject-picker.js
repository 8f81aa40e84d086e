import { installed } from "../../lib/installed.js";
import { whenChanged } from "../../lib/question.js";
import { fill, h, select } from "../../lib/ui/dom.js";

/** Picks the file that "Why not?" asks about: an encounter by its id, or another file by its ref. */
export class SubjectPicker {
  element = h("label", { class: "picker" });

  /** @param {(subject: string | null) => void} chosen */
  constructor(chosen) {
    this.chosen = chosen;
  }

  /**
   * @param {Record<string, string[]>} files the library's ids, by folder
   * @param {string[]} folders the folders whose files the recipe places
   * @param {string | null} subject is listed even if this recipe could never place it
   */
  show(files, folders, subject) {
    const built = Object.keys(installed.kinds).filter(
      (folder) => folder !== "encounters" && installed.kinds[folder].is_explained && folders.includes(folder),
    );
    const choices = [...files.encounters, ...built.flatMap((folder) => files[folder].map((id) => `${folder}/${id}`))];
    const nouns = ["Encounter", ...built.map((folder) => installed.kinds[folder].noun)];
    this.#offer(nouns, subject && !choices.includes(subject) ? [subject, ...choices] : choices);
    Object.assign(this.element.control ?? {}, { value: subject ?? "" });
  }

  #offer = whenChanged((/** @type {string[]} */ nouns, /** @type {string[]} */ choices) => {
    const list = select([["", "Pick one…"], ...choices], "", (value) => this.chosen(value || null));
    fill(this.element, new Intl.ListFormat("en-GB", { type: "disjunction" }).format(nouns), list);
  });
}
