import { ApiError, get, messageOf, post, request } from "../lib/api.js";
import { button, fill, h, prose } from "../lib/dom.js";
import { many, number } from "./words.js";

/** @typedef {import("./types.js").Job} Job */

const POLL_MS = 250;

/** Follows one job at a time, with a bar and a way to stop it. */
export class JobWatcher {
  /** @type {Job | null} */
  job = null;
  /** @type {string | null} The job that is followed. */
  id = null;
  #starting = false;
  #bar = h("progress", { "aria-label": "Progress" });
  #words = h("small");
  #stop = button("Cancel", () => this.cancel());
  #complaint = h("p", { class: "complaint", role: "alert" });
  element = h(
    "div",
    { class: "job", hidden: true },
    h("div", { class: "row" }, this.#bar, this.#words, this.#stop),
    this.#complaint,
  );

  /** @param {(job: Job | null) => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * A job that is refused leaves the last result where it is.
   * @param {object} body
   * @param {(error: ApiError) => void} [refused]
   * @returns {Promise<string | null>} its id
   */
  async start(body, refused = () => {}) {
    if (this.#starting) return null;
    this.#starting = true;
    try {
      await this.cancel();
      const { id } = await post("jobs", body);
      this.follow(id);
      return id;
    } catch (error) {
      this.#complain(messageOf(error));
      if (error instanceof ApiError) refused(error);
      return null;
    } finally {
      this.#starting = false;
    }
  }

  /** @param {string | null} id */
  async follow(id) {
    if (id === this.id) return;
    this.id = id;
    this.#show(null);
    while (id && id === this.id) {
      try {
        const job = await get(`jobs/${encodeURIComponent(id)}`);
        if (id !== this.id) return;
        this.#show(job);
        if (job.state !== "running") return;
      } catch (error) {
        if (id !== this.id) return;
        this.#complain(messageOf(error));
        // A server that does not answer may come back. A job that it does not know will not.
        if (!(error instanceof ApiError) || error.status) return this.#show(null, messageOf(error));
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async cancel() {
    if (!this.id || (this.job && this.job.state !== "running")) return;
    await request("POST", `jobs/${encodeURIComponent(this.id)}/cancel`).catch(() => {});
  }

  /**
   * @param {Job | null} job
   * @param {string} [complaint]
   */
  #show(job, complaint = job?.error?.detail) {
    this.job = job;
    const running = job?.state === "running";
    this.element.hidden = !job;
    this.#bar.hidden = this.#stop.hidden = !running;
    const { done = 0, total = 1 } = job?.progress ?? {};
    if (done) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
    const seeds = done < total ? `${number(done)} of ${many(total, "seed")}` : many(total, "seed");
    const ending = job?.state === "cancelled" ? `Cancelled after ${seeds}` : `${seeds} in ${job?.seconds.toFixed(1)} s`;
    fill(this.#words, job && (running ? seeds : ending));
    fill(this.#complaint);
    if (complaint) this.#complain(complaint);
    this.element.dataset.state = job?.state ?? "";
    this.changed(job);
  }

  /** @param {string} message */
  #complain(message) {
    if (!this.job) this.#bar.hidden = this.#stop.hidden = true;
    this.element.hidden = false;
    fill(this.#complaint, prose(message));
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
