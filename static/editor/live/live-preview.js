import { addGestures } from "../../canvas/gestures.js";
import { drawLevel, drawStart, sketchOf } from "../../canvas/level.js";
import { Viewport } from "../../canvas/viewport.js";
import { ApiError, messageOf, post } from "../../lib/api.js";
import { installed } from "../../lib/installed.js";
import { lane } from "../../lib/lane.js";
import { seedAfter } from "../../lib/seeds.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { button, fill, h, prose, select } from "../../lib/ui/dom.js";
import { iconButton } from "../../lib/ui/icons.js";
import { drawMachines, drawRooms, HIGHLIGHT } from "../../preview/map/overlays.js";
import { share } from "../../preview/share/sharing.js";
import { TrialReadout } from "./trial-readout.js";

/** @typedef {import("../../lib/types.js").Level} Level */
/** @typedef {import("../../lib/types.js").Recipe} Recipe */
/** @typedef {{encounter: string, room: string, link?: string}} Trial An encounter to try in a room of the draft. */

const ROOMS_SHOWN = 4;
const CLOSE_UP_MARGIN = 12;
const STAND_IN = "bare-preview";

/** One level of the preview, whole or close on the forced encounter. */
class Pane {
  /** @type {Level | null} */
  level = null;
  /** @type {import("../../lib/types.js").Rect | undefined} What is looked at closely. */
  focus;
  outlined = false;
  withRooms = false;
  withMachines = false;
  caption = h("figcaption");
  viewport = new Viewport("Live preview", (painter) => this.#paint(painter), {
    margin: 2,
    mostFit: 22,
    sketch: () => this.#sketch(),
  });
  element = h("figure", {}, this.viewport.canvas, this.caption);

  constructor() {
    addGestures(this.viewport, {});
    this.viewport.canvas.addEventListener("dblclick", () => this.viewport.fit());
  }

  /**
   * @param {Level} level
   * @param {string} [forced] the ref of the encounter to look at
   */
  show(level, forced) {
    const placement = level.placements.find(({ prefab }) => prefab === forced);
    this.level = level;
    const room = level.rooms.find(({ id }) => id === placement?.id);
    this.focus = room?.rect ?? placement?.rect;
    const [x, y, width, height] = this.focus ?? [0, 0, level.width, level.height];
    const margin = this.focus ? 4 : 0;
    this.viewport.setSubject([x - margin, y - margin, width + 2 * margin, height + 2 * margin]);
    this.viewport.canvas.dataset.digest = level.digest;
    const [corner, roomId] = room?.id.split("/") ?? [];
    const quadrant = level.quadrants?.find((each) => each.corner === corner)?.id;
    const turned = placement && `${placement.turns * 90}°${placement.mirrored ? ", mirrored" : ""}`;
    fill(this.caption, placement && (quadrant ? `${turned} · ${quadrant} / ${roomId}` : `Seed ${level.seed}`));
  }

  #sketch() {
    const { level } = this;
    if (!level || this.withRooms || this.withMachines) return undefined;
    return sketchOf(level, [this.focus, this.outlined && level.placements[0].rect]);
  }

  /** @param {import("../../canvas/painter.js").Painter} painter */
  #paint(painter) {
    if (!this.level) return;
    drawLevel(painter, this.level);
    drawStart(painter, this.level.start);
    if (this.focus) painter.outline(this.focus, HIGHLIGHT, { dashed: true });
    else if (this.outlined) painter.outline(this.level.placements[0].rect, "#ffffff40", { dashed: true });
    if (this.withRooms) drawRooms(painter, this.level);
    if (this.withMachines) drawMachines(painter, { ...this.level, machines: [] });
  }
}

/** What the generator makes of the draft, with the draft forced in. */
export class LivePreview {
  #seed = "1";
  /** The id of the one that is being previewed. */
  recipe = "";
  /** @type {Recipe[]} Those that may use the file. */
  recipes = [];
  /** @type {Recipe[]} */
  #all = [];
  /** @type {Recipe["stages"]} */
  #stages = [];
  #stage = 1;
  /** @type {string | null} The generator of a bare recipe, for a whole level that none of the library's draws. */
  #standIn = null;
  /** @type {Recipe["alone"]} */
  #alone = {};
  /** @type {number | null} */
  #chosenStage = null;
  #builtFor = "";
  /** @type {Trial | null} */
  #trial = null;
  /** @type {{request: object, level: Level} | null} */
  #shown = null;
  #controls = h("div", { class: "row" });
  #complaint = h("p", { class: "veil", role: "status" });

  /** @param {import("../saving/draft.js").Draft} draft */
  constructor(draft) {
    this.draft = draft;
    this.folder = draft.ref.split("/")[0];
    /** @type {Partial<import("../../lib/installed.js").Kind>} */
    this.kind = installed.kinds[this.folder] ?? {};
    this.panes = Array.from({ length: this.kind.is_local ? ROOMS_SHOWN : 1 }, () => new Pane());
    this.panes[0].outlined = this.folder === "quadrants";
    this.panes[0].withRooms = this.folder === "recipes";
    const isBuilt = Boolean(this.kind.is_built);
    for (const pane of this.panes) pane.withMachines = isBuilt;
    this.readout = isBuilt ? new TrialReadout(draft, () => ({ recipe: this.recipe, depth: this.#stage })) : null;
    this.view = h(
      "div",
      { class: `panes of-${this.panes.length}` },
      this.panes.map((pane) => pane.element),
      this.#complaint,
    );
    this.element = h(
      "section",
      { class: "live", "aria-label": "Live preview" },
      this.#controls,
      this.view,
      this.readout?.element,
    );
    this.refresh = lane(
      () => this.#ask(),
      (answer) => {
        this.#show(answer);
        this.readout?.refresh();
      },
      (error) => this.#fail(messageOf(error), error instanceof ApiError && error.code),
      this.element,
    );
    draft.onChange(
      () => this.#all.length > 0 && draft.data && this.#needs !== this.#builtFor && this.setRecipes(this.#all),
    );
  }

  /** @param {Recipe[]} all */
  setRecipes(all) {
    this.#all = all;
    this.#builtFor = this.#needs;
    const { data, ref } = this.draft;
    const use = [data?.use ?? installed.usual_use].flat();
    const able = all.filter(
      ({ id, folders, takes, only }) =>
        `recipes/${id}` === ref ||
        (folders.includes(this.folder) &&
          (only[this.folder]?.includes(ref.split("/")[1]) ?? true) &&
          (this.folder !== "encounters" || takes.some((name) => use.includes(name)))),
    );
    this.#standIn = able.length ? null : (this.kind.stand_in ?? null);
    const recipes = able.length || this.#standIn ? able : all;
    // A recipe that makes no level yet may be waiting for this very file.
    const isWhole = this.kind.has_rooms;
    const sized = recipes.filter(
      ({ size, broken, works }) =>
        !broken && (works || isWhole) && (this.folder !== "quadrants" || size === (data?.size ?? size)),
    );
    // A run that hands depths over would show the draft on some of them only.
    const plain =
      installed.generators.flatMap((name) => sized.filter(({ id }) => id === name))[0] ??
      sized.find(({ handed }) => !handed?.length);
    const recipe = recipes.find(({ id }) => id === this.recipe) ?? plain ?? sized[0] ?? recipes[0];
    this.recipes = recipes;
    this.recipe = this.folder === "recipes" ? ref.split("/")[1] : (recipe?.id ?? "");
    // What is forced in is seen at one depth of contents, which need not be a depth of the run.
    const wholeLevels = Array.from({ length: recipe?.depths ?? 1 }, (_, index) => index + 1);
    this.#stages =
      this.kind.is_local && recipe?.stages.length
        ? recipe.stages
        : wholeLevels.map((depth) => ({ label: `Depth ${depth}`, depth, options: {} }));
    this.#stage = Math.min(this.#chosenStage ?? this.#firstStage(recipe), this.#stages.length);
    this.#alone = recipe?.alone ?? {};
    /** @param {() => void} change */
    const changing = (change) => {
      change();
      this.setRecipes(all);
    };
    const depths = this.#stages.map(({ label }, index) => /** @type {[string, string]} */ ([`${index + 1}`, label]));
    const nextSeeds = () => {
      this.#seed = seedAfter(this.#seed, this.panes.length * (this.readout ? 2 : 1));
      this.refresh();
    };
    const shareIt = () => attempt(() => this.#shown && share(this.#shown.request, this.#shown.level, null));
    fill(
      this.#controls,
      h("h2", {}, "Live preview"),
      h("span", { class: "spacer" }),
      recipes.length > 1 &&
        this.folder !== "recipes" &&
        select(
          recipes.map(({ id }) => id),
          this.recipe,
          (id) =>
            changing(() => {
              this.recipe = id;
            }),
          { "aria-label": "Recipe" },
        ),
      select(
        depths,
        `${this.#stage}`,
        (depth) =>
          changing(() => {
            this.#chosenStage = Number(depth);
          }),
        { "aria-label": "Preview depth" },
      ),
      iconButton("dice", "Roll again", nextSeeds),
      button("Share", shareIt),
    );
    this.refresh();
  }

  /** All in the draft that bears on which recipe and depth suit it. */
  get #needs() {
    return JSON.stringify([this.draft.data?.use, this.draft.data?.depth]);
  }

  /**
   * The file's own first depth, or the first that tells something in this recipe if the file may be there.
   * @param {Recipe | undefined} recipe
   */
  #firstStage(recipe) {
    const [first = 1, last = this.draft.data?.depth ? first : Infinity] = [this.draft.data?.depth ?? []].flat();
    const least = this.kind.is_local ? Math.min(recipe?.first_stage ?? 1, last) : 1;
    let stage = Number.isInteger(first) ? Math.max(first, least, 1) : 1;
    // Another recipe makes a depth that is handed off, and may have no use for the file.
    while (this.kind.is_candidate && recipe?.handed.includes(stage) && stage < this.#stages.length) stage++;
    return stage;
  }

  /** @param {Trial | null} trial */
  setTrial(trial) {
    if (JSON.stringify(trial) === JSON.stringify(this.#trial)) return;
    this.#trial = trial;
    this.panes[0].viewport.fit();
    this.refresh();
  }

  async #ask() {
    const { ref, content } = this.draft;
    if (!this.recipe && !this.#standIn)
      throw new Error("There is no recipe to generate with. Add one in the library, under Recipes.");
    const { depth, options } = this.#stages[this.#stage - 1];
    /** @type {Record<string, any>} */
    const request = { recipe: this.recipe, depth, drafts: { [ref]: content } };
    if (this.#standIn) {
      request.recipe = STAND_IN;
      request.drafts[`recipes/${STAND_IN}`] = { format: 1, generator: this.#standIn };
    }
    const trial = this.#trial;
    const forced = trial ? `encounters/${trial.encounter}` : this.kind.is_local ? ref : undefined;
    if (this.kind.is_candidate) request.force = { prefab: ref };
    if (forced) {
      // Alone, so that nothing else can crowd it out or be mistaken for it.
      request.force = { prefab: forced, ...(trial && { quadrant: ref, room: trial.room, link: trial.link }) };
      request.options = { ...this.#alone, ...options };
    }
    // A machine is not built in every level, so more are asked for than are shown.
    const count = this.panes.length * (this.readout ? 2 : 1);
    const seeds = Array.from({ length: count }, (_, index) => seedAfter(this.#seed, index));
    /** @type {import("../../lib/types.js").Outcome[]} */
    const outcomes = (
      await post("levels", { ...request, seeds, margin: forced?.startsWith("encounters/") ? CLOSE_UP_MARGIN : null })
    ).items;
    return { request, outcomes, forced };
  }

  /** @param {{request: object, outcomes: import("../../lib/types.js").Outcome[], forced?: string}} answer */
  #show({ request, outcomes, forced }) {
    const levels = outcomes.flatMap((outcome) => ("error" in outcome ? [] : [outcome]));
    if (!levels.length)
      return this.#fail("error" in outcomes[0] ? outcomes[0].error : "", "code" in outcomes[0] && outcomes[0].code);
    this.#shown = { request: { ...request, seed: levels[0].seed }, level: levels[0] };
    this.panes.forEach((pane, index) => {
      pane.element.hidden = !levels[index];
      if (levels[index]) pane.show(levels[index], forced);
    });
    fill(this.#complaint);
  }

  /**
   * The last good picture stays, dimmed.
   * @param {string} message
   * @param {unknown} [code]
   */
  #fail(message, code) {
    this.#shown = null;
    const own = String(code).startsWith("broken-") && message.startsWith(`${this.draft.ref}.toml`);
    fill(
      this.#complaint,
      h(
        "span",
        {},
        own
          ? "The preview goes on as soon as the errors below are mended."
          : prose(message.replace(/^Seed .*?, depth \d+: /, "")),
      ),
    );
  }
}
