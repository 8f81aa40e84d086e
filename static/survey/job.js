import { ApiError, get, messageOf, post, request } from "../lib/api.js";
import { button, fill, h, prose } from "../lib/ui/dom.js";
import { explained, problemLink } from "../lib/ui/help.js";
import { many, number } from "./words.js";

/** @import { Job } from "./types.js" */

const POLL_MS = 250;

/** @type {Record<string, string>} */
const TUNE_STAGES = {
  before: "playing it as it is",
  depth: "settling depth",
  smoothing: "smoothing the numbers",
  check: "checking on other seeds",
};

/** Says how much of a job is done: in seeds, or for a tune in percent. */
export function progressText(/** @type {Job} */ { kind, progress: { done, total }, so_far }) {
  if (kind !== "tune") return done < total ? `${number(done)} of ${many(total, "seed")}` : many(total, "seed");
  if (!so_far) return done < total ? `${done}%` : "Tuned";
  return `${done}%, ${TUNE_STAGES[so_far.stage]}${so_far.stage === "depth" ? ` ${so_far.depth}` : ""}`;
}

/** Follows one job at a time, with a bar and a way to stop it. */
export class JobWatcher {
  /** @type {Job | null} */
  job = null;
  /** @type {string | null} This is the id of the job that is followed. */
  id = null;
  /** @type {Promise<string | null>} */
  #starting = Promise.resolve(null);
  #asked = 0;
  #bar = h("progress", { "aria-label": "Progress" });
  #words = h("small");
  #stop = button("Cancel", () => this.cancel());
  #outdated = h(
    "p",
    { class: "hint", role: "status", hidden: true },
    "Another version of Undercroft made these levels. The figures stand, but a seed may now open a different level.",
  );
  #complaint = h("p", { class: "complaint", role: "alert" });
  /** This says why the last request was refused. It stays while an earlier job goes on. */
  #refusal = h("p", { class: "complaint", role: "alert" });
  element = h(
    "div",
    { class: "job", hidden: true },
    h("div", { class: "flow" }, this.#bar, this.#words, this.#stop),
    this.#outdated,
    this.#complaint,
    this.#refusal,
  );

  /** @param {(job: Job | null) => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * Starts a job in the place of the one that is followed. One that is refused changes nothing, unless it `clears`.
   * @param {object} body
   * @param {{refused?: (error: ApiError) => void, clears?: boolean}} [options]
   * @returns {Promise<string | null>} its id, or null if it was refused or another was asked for before it was sent
   */
  start(body, { refused = () => {}, clears = false } = {}) {
    const turn = ++this.#asked;
    this.#starting = this.#starting.then(async () => {
      if (turn !== this.#asked) return null;
      try {
        const { id } = await post("jobs", { ...body, replaces: this.#isRunning ? this.id : null });
        this.follow(id);
        return id;
      } catch (error) {
        if (clears) await this.cancel().then(() => this.follow(null));
        fill(this.#refusal, explained(error));
        this.#showWhatThereIs();
        if (error instanceof ApiError) refused(error);
        return null;
      }
    });
    return this.#starting;
  }

  get #isRunning() {
    return Boolean(this.id) && (this.job?.state ?? "running") === "running";
  }

  /** @param {string | null} id */
  async follow(id) {
    if (id === this.id) return;
    this.id = id;
    fill(this.#refusal);
    this.#show(null);
    while (id && id === this.id) {
      try {
        const job = await get(`jobs/${encodeURIComponent(id)}`);
        if (id !== this.id) return;
        this.#show(job);
        if (job.state !== "running") return;
      } catch (error) {
        if (id !== this.id) return;
        // A server that does not answer may come back. A job that it does not know will not.
        if (!(error instanceof ApiError) || error.status) return this.#show(null, messageOf(error));
        fill(this.#complaint, explained(error));
        this.#showWhatThereIs();
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** Takes the job off the page if it has been deleted. */
  async verify() {
    const { id } = this;
    const failure = id && (await get(`jobs/${encodeURIComponent(id)}`).catch((error) => error));
    if (failure instanceof ApiError && failure.status === 404 && id === this.id) this.#show(null, failure.message);
  }

  async cancel() {
    if (!this.id || !this.#isRunning) return;
    await request("POST", `jobs/${encodeURIComponent(this.id)}/cancel`).catch(() => {});
  }

  /**
   * @param {Job | null} job
   * @param {string} [complaint]
   */
  #show(job, complaint = job?.error?.detail) {
    this.job = job;
    const running = job?.state === "running";
    const { done = 0, total = 1 } = job?.progress ?? {};
    if (done) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
    const work = job && progressText(job);
    const ending = job?.state === "cancelled" ? `Cancelled after ${work}` : `${work} in ${job?.seconds.toFixed(1)} s`;
    fill(this.#words, job && (running ? work : ending));
    fill(this.#complaint, complaint && prose(complaint), job?.error && problemLink(job.error.code));
    this.#showWhatThereIs();
    this.element.dataset.state = job?.state ?? "";
    this.changed(job);
  }

  #showWhatThereIs() {
    this.#outdated.hidden = !this.job?.outdated;
    this.#bar.hidden = this.#stop.hidden = this.job?.state !== "running";
    this.element.hidden = !(this.job || this.#complaint.hasChildNodes() || this.#refusal.hasChildNodes());
  }
}

/**
 * @param {Job} job
 * @param {string[]} formats
 */
export function downloadLinks({ id, recipe, result }, formats) {
  return formats.map((format) =>
    h(
      "a",
      {
        class: "button",
        href: `api/v1/jobs/${id}/result?format=${format}`,
        download: `${recipe}-${result.kind}.${format}`,
      },
      `Save ${format.toUpperCase()}`,
    ),
  );
}
