import { ApiError, messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { seedAfter } from "../../lib/seeds.js";
import { toast } from "../../lib/ui/dialogs.js";
import { fill, h, prose, select } from "../../lib/ui/dom.js";
import { iconButton } from "../../lib/ui/icons.js";
import { withFlags } from "../../preview/flags.js";
import { cellOf, plotChart } from "../../preview/run/plot-chart.js";

/** @typedef {import("../../lib/types.js").Recipe} Recipe */
/** @typedef {{levels: import("../../lib/types.js").Level[], plots: import("../../lib/types.js").Plot[]}} Run */

/** A plot's live preview: the network that one run grows from the draft, and its clues in the order of the depths. */
export class LivePlot {
  recipe = "";
  /** @type {Recipe[]} */
  recipes = [];
  #seed = "1";
  /** @type {string[]} */
  #flags = [];
  #controls = h("div", { class: "row" });
  #chart = h("div");
  #complaint = h("p", { class: "veil", role: "status" });

  /** @param {import("../saving/draft.js").Draft} draft */
  constructor(draft) {
    this.draft = draft;
    const panel = h("div", { class: "panel" }, this.#chart, this.#complaint);
    this.element = h("section", { class: "live live-plot", "aria-label": "Live preview" }, this.#controls, panel);
    this.refresh = lane(
      () => {
        if (!this.recipe) throw new Error("No recipe has underground depths for a plot. Add one, under Recipes.");
        const { ref, content } = draft;
        const asked = { recipe: this.recipe, seed: this.#seed, options: { flags: this.#flags } };
        return post("run", { ...asked, drafts: { [ref]: content }, force: { prefab: ref } });
      },
      (run) => this.#show(run),
      (error) => {
        const isOwn = error instanceof ApiError && error.code === "broken-prefab";
        const words = isOwn ? "The preview goes on as soon as the errors below are mended." : prose(messageOf(error));
        fill(this.#complaint, h("span", {}, words));
      },
      this.element,
    );
  }

  /** @param {Recipe[]} all */
  setRecipes(all) {
    const able = all.filter(({ run_folders, depths }) => run_folders.includes("plots") && depths > 2);
    const asking = able.find(({ sliders }) => sliders.some(({ path }) => path === "plots"));
    this.recipes = able;
    this.recipe = (able.find(({ id }) => id === this.recipe) ?? asking ?? able[0])?.id ?? "";
    /** @type {(recipe: string, seed: string) => void} */
    const show = (recipe, seed) => {
      [this.recipe, this.#seed, this.#flags] = [recipe, seed, []];
      this.refresh();
    };
    const ids = able.map(({ id }) => id);
    fill(
      this.#controls,
      h("h2", {}, "Live preview"),
      h("span", { class: "spacer" }),
      select(ids, this.recipe, (id) => show(id, this.#seed), { "aria-label": "Recipe" }),
      iconButton("dice", "Roll again", () => show(this.recipe, seedAfter(this.#seed, 1))),
    );
    this.refresh();
  }

  /** @param {Run} run */
  #show({ levels, plots: [plot] }) {
    const chart = plotChart(plot, levels.length, {
      open: (depth, uid) => this.#open(levels, depth, uid),
      defeat: (agent, isDefeated) => {
        const others = this.#flags.filter((flag) => flag !== `defeated-${agent}`);
        this.#flags = isDefeated ? [...others, `defeated-${agent}`] : others;
        this.refresh();
      },
    });
    const lines = plot.clues.map(({ depth, text, truthful }) =>
      h("li", {}, h("b", {}, `${depth}${truthful ? "" : ", false"}: `), text),
    );
    fill(this.#chart, chart, h("ol", { class: "story", "aria-label": "Clues" }, lines));
    fill(this.#complaint);
  }

  /**
   * The preview shows saved files, so it opens the cell only while the draft is what is saved.
   * @param {Run["levels"]} levels
   * @param {number} depth
   * @param {string} uid
   */
  #open(levels, depth, uid) {
    if (this.draft.dirty) return toast("Save the plot to open its levels.");
    const cell = cellOf(levels, depth, uid) ?? "";
    const plot = this.draft.ref.split("/")[1];
    const query = new URLSearchParams({
      recipe: this.recipe,
      seed: this.#seed,
      depth: `${depth}`,
      plot,
      cell,
      panel: "here",
    });
    for (const setting of withFlags([], this.#flags)) query.append("set", setting);
    open(new URL(`preview?${query}`, document.baseURI), "_blank");
  }
}
