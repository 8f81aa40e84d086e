import { post, searchOf } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { toast } from "../../lib/ui/dialogs.js";
import { fill, h } from "../../lib/ui/dom.js";
import { withFlags } from "../../preview/flags.js";
import { cellOf, plotChart } from "../../preview/run/plot-chart.js";
import { agentDefeated } from "../state.js";
import { Controls, choicesFor, complaintOf } from "./controls.js";

/** @typedef {{levels: Level[], plots: import("../../lib/types.js").Plot[]}} Run */
/** @typedef {{recipe: string, seed: string, options: {flags: string[]}}} Asked */

/** The live preview of a plot is the network that one run grows from the draft, with its clues by depth. */
export class LivePlot {
  #chart = h("div");
  #complaint = h("p", { class: "veil", role: "status" });

  /**
   * @param {Draft} draft
   * @param {import("../address.js").EditorAddress} address
   */
  constructor(draft, address) {
    this.draft = draft;
    this.address = address;
    this.controls = new Controls("Live preview", address);
    const parts = [this.controls.element, h("div", { class: "panel" }, this.#chart, this.#complaint)];
    this.element = h("section", { class: "live live-plot", "aria-label": "Live preview" }, parts);
    this.refresh = lane(
      () => this.#ask(),
      ({ run, asked }) => this.#show(run, asked),
      (error) => fill(this.#complaint, complaintOf(error, draft.ref)),
      this.element,
    );
    address.watch(["recipe", "seed", "defeated"], () => this.refresh());
  }

  async #ask() {
    const { state } = this.address;
    const choices = await choicesFor(this.draft, state);
    this.controls.show({ ...choices, depths: [] });
    const [{ recipe }, { seed, defeated }] = [choices, state];
    const { ref, content } = this.draft;
    const asked = { recipe, seed, options: { flags: defeated.map((agent) => `defeated-${agent}`) } };
    return { asked, run: await post("run", { ...asked, drafts: { [ref]: content }, force: { prefab: ref } }) };
  }

  /**
   * @param {Run} run
   * @param {Asked} asked
   */
  #show({ levels, plots: [plot] }, asked) {
    const chart = plotChart(plot, levels.length, {
      open: (depth, uid) => this.#open(asked, depth, cellOf(levels, depth, uid)?.join() ?? ""),
      defeat: (agent, isDefeated) => this.address.step((state) => agentDefeated(state, agent, isDefeated)),
    });
    const lines = plot.clues.map(({ depth, text, truthful }) =>
      h("li", {}, h("b", {}, `${depth}${truthful ? "" : ", false"}: `), text),
    );
    fill(this.#chart, chart, h("ol", { class: "story", "aria-label": "Clues" }, lines));
    fill(this.#complaint);
  }

  /**
   * The preview shows saved files, so it opens the cell only while the draft is what is saved.
   * @param {Asked} asked
   * @param {number} depth
   * @param {string} cell
   */
  #open({ recipe, seed, options }, depth, cell) {
    if (this.draft.dirty) return toast("Save the plot to open its levels.");
    const plot = this.draft.ref.split("/")[1];
    const query = searchOf({ recipe, seed, depth, plot, cell, panel: "here", set: withFlags([], options.flags) });
    open(new URL(`preview?${query}`, document.baseURI), "_blank");
  }
}
