import { installed } from "../../lib/installed.js";
import { button, fill, h, select } from "../../lib/ui/dom.js";
import { JobWatcher } from "../job.js";
import { densityPlot, heatMap } from "../pictures.js";
import { familyOf, figureOf } from "../words.js";

/** @typedef {import("../types.js").Survey} Survey */

/** The two pictures of a survey. Each heat map is a job of its own, over the same levels. */
export class PicturesView {
  /** @type {Survey | null} */
  #survey = null;
  #heat = h("div");
  #density = h("div", { class: "sections" });
  #subject = h("div", { class: "row" });

  /**
   * @param {import("../../lib/address.js").Address} address
   * @param {import("../types.js").Pick} pick
   * @param {() => void} measure runs the survey again with metrics
   */
  constructor(address, pick, measure) {
    this.address = address;
    this.pick = pick;
    this.measure = measure;
    this.watcher = new JobWatcher((job) => {
      const [[name, heat] = []] = Object.entries(job?.result?.heat ?? {});
      fill(this.#heat, name && heatMap(name, heat, pick));
    });
    const heat = h("div", { class: "sections" }, this.#subject, this.watcher.element, this.#heat);
    this.element = h("div", { class: "pictures" }, heat, this.#density);
  }

  /** @param {Survey} survey */
  show(survey) {
    this.#survey = survey;
    const local = Object.values(installed.kinds).flatMap(({ is_local, noun }) => (is_local ? [noun] : []));
    const names = ["kind", "thing", "category", ...local].flatMap((family) =>
      Object.keys(familyOf(survey, family)).map((id) => `${family}.${id}`),
    );
    const chosen = this.address.query.get("heat") ?? "";
    const picker = select([["", "Pick a thing…"], ...names], chosen, (name) => this.#map(name), {
      "aria-label": "Heat map of",
    });
    fill(this.#subject, h("h2", {}, "Where it lands"), picker);
    this.#plot();
  }

  /** @param {string} name */
  async #map(name) {
    if (!this.#survey) return;
    const { recipe, seeds, seeds_done, depths, options, library } = this.#survey;
    const first = BigInt(seeds.split("..")[0]);
    const levels = { seeds: `${first}..${first + BigInt(seeds_done - 1)}`, depth: `${depths[0]}..${depths.at(-1)}` };
    if (!name) await this.watcher.cancel();
    const id = name ? await this.watcher.start({ recipe, options, library, ...levels, heat: [name] }) : null;
    if (id || !name) this.address.set({ heat: name || null, heatmap: id }, "replace");
  }

  #plot() {
    const { address } = this;
    const survey = this.#survey;
    const title = h("h2", {}, "Two metrics");
    if (!survey?.density.length) {
      const hint = h("p", { class: "hint" }, "This survey did not measure openness, loops, threat and the like.");
      return fill(this.#density, title, hint, h("div", {}, button("Survey again with metrics", this.measure)));
    }
    const own = Object.keys(installed.figures).filter((name) => figureOf(survey, name));
    const metrics = Object.keys(survey.metrics);
    // A generator's own figures are plotted against each other, and the metrics likewise.
    const asked = ["x", "y"].map((axis) => address.query.get(axis) ?? "");
    const isOwn = own.includes(asked[0]) || (own.length > 0 && !metrics.includes(asked[0]));
    const [offered, usual] = isOwn ? [own, [own[0], own[own.length - 1]]] : [metrics, ["threat", "reward"]];
    const names = asked.map((name, index) => (offered.includes(name) ? name : usual[index]));
    const pickers = ["x", "y"].map((axis, index) => {
      /** @param {string} metric */
      const choose = (metric) => {
        address.set({ [axis]: metric }, "replace");
        this.#plot();
      };
      const label = { "aria-label": index ? "Up" : "Across" };
      return select(index ? offered : [...own, ...metrics], names[index], choose, label);
    });
    const plot = densityPlot(
      survey.density,
      names.map((name) => (isOwn ? name : `metric.${name}`)),
      this.pick,
    );
    fill(this.#density, h("div", { class: "row" }, title, pickers), plot);
  }
}
