import { ApiError, messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { seedAfter } from "../../lib/seeds.js";
import { fill, h, prose, select } from "../../lib/ui/dom.js";
import { iconButton } from "../../lib/ui/icons.js";
import { Replay } from "../../play/replay.js";

/** @typedef {import("../../lib/types.js").Recipe} Recipe */
/** @typedef {import("../../play/types.js").Play} Play */

/** A persona's live preview: a level as it plays it, or as it lives in it. */
export class LivePlay {
  recipe = "";
  /** @type {Recipe[]} */
  recipes = [];
  #seed = "1";
  #depth = 1;
  /** @type {{turn?: number, agent?: string}} */
  #look = {};
  /** @type {Play | null} */
  #play = null;
  #controls = h("div", { class: "row" });
  #complaint = h("p", { class: "veil", role: "status" });
  #absence = h("p", { class: "hint" });

  /**
   * @param {import("../saving/draft.js").Draft} draft
   * @param {import("../../lib/types.js").Vocabulary} vocabulary
   */
  constructor(draft, vocabulary) {
    this.draft = draft;
    this.vocabulary = vocabulary;
    this.id = draft.ref.split("/")[1];
    const replay = new Replay((changes) => {
      this.#look = { ...this.#look, ...changes };
      this.#show();
    });
    this.replay = replay;
    this.element = h(
      "section",
      { class: "live live-play", "aria-label": "Live play" },
      this.#controls,
      h("div", { class: "panes" }, h("figure", {}, replay.viewport.canvas), this.#complaint),
      replay.timeline.element,
      h("div", { class: "panel" }, replay.ending, this.#absence, replay.agent),
    );
    this.refresh = lane(
      () => this.#ask(),
      (play) => {
        this.#play = play;
        fill(this.#complaint);
        this.#show();
      },
      (error) => {
        const isOwn = error instanceof ApiError && error.code === "broken-persona";
        const words = isOwn ? "The play goes on as soon as the errors below are mended." : prose(messageOf(error));
        fill(this.#complaint, h("span", {}, words));
      },
      this.element,
    );
  }

  get #isHero() {
    return this.draft.data?.role !== "inhabitant";
  }

  /** @param {Recipe[]} recipes */
  setRecipes(recipes) {
    const recipe =
      recipes.find(({ id }) => id === this.recipe) ?? recipes.find(({ is_first }) => is_first) ?? recipes[0];
    const depths = recipe?.depths ?? 1;
    // A run's first depth is often a peaceful one.
    this.#depth = Math.min(this.recipe ? this.#depth : 2, depths);
    this.recipe = recipe?.id ?? "";
    this.recipes = recipes;
    /** @param {() => void} change */
    const changing = (change) => {
      change();
      this.#look = {};
      this.setRecipes(recipes);
    };
    /** @type {[string, string][]} */
    const choices = Array.from({ length: depths }, (_, index) => [`${index + 1}`, `Depth ${index + 1}`]);
    const ids = recipes.map(({ id }) => id);
    /** @param {string} depth */
    const setDepth = (depth) => {
      this.#depth = Number(depth);
    };
    const nextSeed = () => {
      this.#seed = seedAfter(this.#seed, 1);
    };
    fill(
      this.#controls,
      h("h2", {}, "Live play"),
      h("span", { class: "spacer" }),
      select(ids, this.recipe, (id) => changing(() => Object.assign(this, { recipe: id })), { "aria-label": "Recipe" }),
      select(choices, `${this.#depth}`, (depth) => changing(() => setDepth(depth)), { "aria-label": "Preview depth" }),
      iconButton("dice", "Roll again", () => changing(nextSeed)),
    );
    this.refresh();
  }

  /** @returns {Promise<Play>} */
  #ask() {
    if (!this.recipe) throw new Error("There is no recipe to generate with. Add one in the library, under Recipes.");
    const others = this.vocabulary.heroes.filter((name) => name !== this.id);
    const persona = this.#isHero ? this.id : (others.find((name) => name === "explorer") ?? others[0] ?? "explorer");
    const drafts = { [this.draft.ref]: this.draft.content };
    return post("play", { recipe: this.recipe, seed: this.#seed, depth: this.#depth, drafts, persona, watch: true });
  }

  #show() {
    const play = this.#play;
    if (!play) return;
    const own = this.#isHero ? "hero" : play.actors.find(({ persona }) => persona === this.id)?.uid;
    fill(
      this.#absence,
      !own && prose(`Nobody on this level has this persona. Give a thing \`persona = "${this.id}"\`.`),
    );
    this.replay.show(play, this.#look.turn, this.#look.agent ?? own ?? null);
  }
}
