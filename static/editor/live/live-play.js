import { post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { fill, h, prose } from "../../lib/ui/dom.js";
import { Replay } from "../../play/replay.js";
import { lookedAt } from "../state.js";
import { Controls, choicesFor, complaintOf } from "./controls.js";

/** @import { Play } from "../../play/types.js" */

/** The live preview of a persona is a play in which it is the hero or an inhabitant. */
export class LivePlay {
  /** @type {Play | null} */
  #play = null;
  #complaint = h("p", { class: "veil", role: "status" });
  #absence = h("p", { class: "hint" });

  /**
   * @param {Draft} draft
   * @param {import("../address.js").EditorAddress} address
   * @param {Vocabulary} vocabulary
   */
  constructor(draft, address, vocabulary) {
    this.address = address;
    this.controls = new Controls("Live play", address);
    this.draft = draft;
    this.vocabulary = vocabulary;
    this.id = draft.ref.split("/")[1];
    const replay = new Replay((changes) => address.replace((state) => lookedAt(state, changes)));
    this.replay = replay;
    this.element = h(
      "section",
      { class: "live live-play", "aria-label": "Live play" },
      this.controls.element,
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
      (error) => fill(this.#complaint, complaintOf(error, draft.ref)),
      this.element,
    );
    address.watch(["recipe", "depth", "seed"], () => this.refresh());
    address.watch(["turn", "agent"], () => this.#show());
  }

  get #isHero() {
    return this.draft.data?.role !== "inhabitant";
  }

  /** @returns {Promise<Play>} */
  async #ask() {
    const { state } = this.address;
    const choices = await choicesFor(this.draft, state);
    this.controls.show(choices);
    const { recipe, depth } = choices;
    const others = this.vocabulary.heroes.filter((name) => name !== this.id);
    const persona = this.#isHero ? this.id : (others.find((name) => name === "explorer") ?? others[0] ?? "explorer");
    const drafts = { [this.draft.ref]: this.draft.content };
    return post("play", { recipe, seed: state.seed, depth, drafts, persona, watch: true });
  }

  #show() {
    const play = this.#play;
    if (!play) return;
    const own = this.#isHero ? "hero" : play.actors.find(({ persona }) => persona === this.id)?.uid;
    fill(
      this.#absence,
      !own && prose(`Nobody on this level has this persona. Give a thing \`persona = "${this.id}"\`.`),
    );
    const { turn, agent } = this.address.state;
    this.replay.show(play, turn ?? undefined, agent ?? own ?? null);
  }
}
