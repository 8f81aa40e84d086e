import { editorUrl, searchOf } from "../../lib/api.js";
import { placeName } from "../../lib/places.js";
import { button, fill, h, hint, prose } from "../../lib/ui/dom.js";
import { JobWatcher } from "../job.js";
import { levelsText, many, number } from "../words.js";

/** @import { Change, Job } from "../types.js" */

const MOST_LISTED = 200;
/** @type {[boolean | undefined, string][]} The heading for each `same_layout`. Older stored reports have none. */
const GROUPS = [
  [false, "Another layout"],
  [true, "The same layout with other numbers"],
  [undefined, "Changed"],
];

/** Shows what an edit changes, with pictures. The survey page and the editor both show this. */
export class ImpactReport {
  #headline = h("h2", { class: "headline", role: "status" });
  #details = h("div", { class: "changes" });
  watcher = new JobWatcher((job) => this.#show(job));
  #question = h("p", { class: "hint question" });
  element = h("div", { class: "impact" }, this.#headline, this.#question, this.watcher.element, this.#details);

  /** @param {Job | null} job */
  #show(job) {
    const found = job?.result ?? job?.so_far;
    const hasSeveral = Number(job?.depths.length) > 1 || job?.covers_branches;
    const levels = found?.changed_levels && hasSeveral ? `, in ${many(found.changed_levels, "level")}` : "";
    const counts = job && found && `${number(found.changed_seeds)} of ${many(job.progress.done, "seed")}${levels}`;
    fill(this.#headline, counts && `This edit changes ${counts}${job?.result ? "" : " so far"}`);
    fill(
      this.#question,
      job && `${levelsText(job)}: library ${job.old?.slice(0, 8)} against ${job.library.slice(0, 8)}.`,
    );
    if (!job?.result) return fill(this.#details);

    /** @type {{changed: Change[], files: Record<string, string[]>, old: {skipped: string[]}, new: {skipped: string[]}}} */
    const { changed, files, old, new: later } = job.result;
    const edits = Object.entries(files).filter(([, refs]) => refs.length);
    const broken = later.skipped.filter((file) => !old.skipped.includes(file));
    const picture = h("figure");
    /** @type {HTMLElement[]} */
    const seeds = [];
    /** @param {Change} change */
    const seedButton = (change) => {
      const choose = () => {
        for (const each of seeds) each.ariaPressed = String(each === element);
        fill(picture, pictureOf(job.id, change));
      };
      const place = change.branch ? `${change.branch} ${change.depth}` : change.depth;
      const element = button(hasSeveral ? `${change.seed} · ${place}` : change.seed, choose, {
        title: `Seed ${change.seed}, ${placeName(change)}`,
      });
      seeds.push(element);
      return element;
    };
    const groups = GROUPS.flatMap(([sameLayout, title]) => {
      const found = changed.filter((change) => change.same_layout === sameLayout);
      if (!found.length) return [];
      const more = found.length > MOST_LISTED && h("small", {}, `and ${number(found.length - MOST_LISTED)} more`);
      return [
        h("p", { class: "group" }, `${title}: ${many(found.length, "level")}`),
        h("div", { class: "seeds flow" }, found.slice(0, MOST_LISTED).map(seedButton), more),
      ];
    });
    const listed = edits.flatMap(([how, refs]) => [
      ` ${how}:`,
      ...refs.slice(0, 6).map((ref) => h("a", { class: "file-link", href: editorUrl(ref) }, ref)),
      refs[6] && " …",
    ]);
    fill(
      this.#details,
      hint(edits.length ? ["Files", ...listed] : "The two libraries hold the same data."),
      broken.length > 0 && h("p", { class: "complaint" }, `Now left out for errors: ${broken.join(", ")}.`),
      changed.length > 0 && [...groups, picture],
    );
    seeds[0]?.click();
  }
}

/**
 * @param {string} jobId
 * @param {Change} change
 */
function pictureOf(jobId, change) {
  const { seed, depth, branch, lost = [], gained = [], moved = [], differs = [], same_layout, error } = change;
  const src = `api/v1/jobs/${jobId}/picture?${searchOf({ seed, depth, branch })}`;
  const words = [
    `Seed ${seed}, ${placeName(change)}.`,
    lost.length && `Loses ${lost.join(", ")}.`,
    gained.length && `Gains ${gained.join(", ")}.`,
    ...moved.map((move) => `${move}.`),
    same_layout && "Only the props of its things or tiles differ.",
    !same_layout &&
      differs.length &&
      !differs.includes("digest") &&
      `It looks the same, and differs in: ${differs.join(", ")}.`,
    !same_layout &&
      differs.includes("digest") &&
      !lost.length &&
      !gained.length &&
      "It has the same files, with other tiles or things.",
    error,
  ];
  const image = h("img", { src, alt: `Seed ${seed}, ${placeName(change)}, before and after` });
  return [
    h("a", { href: src, target: "_blank", title: "Open at full size" }, image),
    h("figcaption", { class: "hint" }, prose(words.filter(Boolean).join(" "))),
  ];
}
