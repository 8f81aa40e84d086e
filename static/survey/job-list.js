import { getPages, request } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { attempt, dialog } from "../lib/ui/dialogs.js";
import { button, fill, h, hint } from "../lib/ui/dom.js";
import { explained } from "../lib/ui/help.js";
import { progressText } from "./job.js";
import { table } from "./table.js";
import { levelsText, timeText } from "./words.js";

/** @import { Job } from "./types.js" */

const POLL_MS = 1000;
/** @type {Record<string, string>} */
const KINDS = { survey: "Survey", find: "Search", impact: "Impact", tune: "Tune", "saved-survey": "Saved survey" };

/** @param {Job} job */
export const titleOf = ({ kind, heat, name }) =>
  name ?? (heat?.length ? `Heat map of ${heat.join(", ")}` : KINDS[kind]);

/** Lists everyone's jobs: those that run, with a way to stop them, and those that are kept. */
export class JobList {
  /** @type {Job[]} */
  jobs = [];
  element = h("div", { class: "sections job-list" });
  #pages = 1;
  #shown = "";
  /** @type {Map<string, HTMLElement>} */
  #states = new Map();

  /**
   * @param {(job: Job) => void} open
   * @param {() => void} changed
   */
  constructor(open, changed) {
    this.open = open;
    this.refresh = lane(
      () => getPages("jobs", this.#pages),
      ({ items, hasMore }) => {
        // The server lists running jobs first, but a row must not move from under the pointer when it ends.
        this.jobs = items.toSorted((a, b) => (a.id < b.id ? 1 : -1));
        if (this.#show(hasMore)) changed();
      },
      (error) => {
        this.#shown = "";
        fill(this.element, h("p", { class: "complaint" }, explained(error)));
      },
    );
    this.refresh();
    setInterval(() => document.hidden || this.refresh(), POLL_MS);
  }

  /**
   * Shows the jobs, and returns whether the list has changed. Progress alone rebuilds nothing, or a button would vanish under its click.
   * @param {boolean} hasMore
   */
  #show(hasMore) {
    const showing = JSON.stringify(this.jobs.map(({ id, state }) => [id, state]));
    const isNew = showing !== this.#shown;
    this.#shown = showing;
    if (isNew) this.#build(hasMore);
    for (const job of this.jobs) {
      this.#states.get(job.id)?.replaceChildren(job.state === "done" ? "done" : `${job.state}, ${progressText(job)}`);
    }
    return isNew;
  }

  /** @param {boolean} hasMore */
  #build(hasMore) {
    this.#states = new Map(this.jobs.map(({ id }) => [id, h("span")]));
    /** @type {import("./table.js").Column<Job>[]} */
    const columns = [
      {
        title: "Job",
        words: true,
        show: (job) => [
          button(titleOf(job), () => this.open(job), { class: "link" }),
          job.where && h("code", {}, job.where),
        ],
      },
      { title: "Levels", words: true, show: levelsText },
      { title: "Library", words: true, show: ({ library }) => h("code", {}, library.slice(0, 8)) },
      { title: "Started", words: true, show: ({ at }) => timeText(at) },
      { title: "State", words: true, show: ({ id }) => this.#states.get(id) },
      { title: "", show: (job) => this.#action(job) },
    ];
    const older = () => {
      this.#pages++;
      return this.refresh();
    };
    fill(
      this.element,
      this.jobs.length ? table(columns, this.jobs) : hint("No job has run yet."),
      hasMore && h("div", {}, button("Older jobs", older)),
    );
  }

  /** @param {Job} job */
  #action(job) {
    /** @type {(method: string, suffix: string) => Promise<void>} */
    const send = (method, suffix) => request(method, `jobs/${job.id}${suffix}`).then(this.refresh);
    if (job.state === "running") return button("Cancel", () => attempt(() => send("POST", "/cancel")));
    const words = h("p", {}, `${titleOf(job)}: ${levelsText(job)}. Links to it will stop working.`);
    const remove = { label: "Delete", run: () => send("DELETE", ""), kind: /** @type {const} */ ("danger") };
    return button("Delete…", () => dialog("Delete this job?", words, [remove], { help: "manual/surveys#rest" }), {
      class: "link",
    });
  }
}
