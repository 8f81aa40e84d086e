import { addGestures } from "../canvas/gestures.js";
import { Viewport } from "../canvas/viewport.js";
import { checkbox, fill, h, select } from "../lib/ui/dom.js";
import { Timeline } from "../preview/panels/timeline.js";
import { MindPanel } from "./mind-panel.js";
import { Moment } from "./moment.js";
import { agentAt, drawMoment } from "./scene.js";
import { endingOf } from "./words.js";

/** @import { Play } from "./types.js" */

const TURN_MS = 70;

/** Shows a play in parts, which its owner lays out: the map, the timeline and an agent's mind. */
export class Replay {
  /** @type {Moment | null} */
  moment = null;
  chosen = "hero";
  /** @type {{awaited: unknown, stops: Point[], click: (cell: Point, agent?: string) => void} | null} The form takes the map's clicks while it awaits one. */
  form = null;
  ending = h("p", { class: "ending", role: "status" });
  figures = h("output", { class: "play-figures" });
  #picker = h("span", { class: "row" });

  /** @param {(changes: {turn?: number, agent?: string}, gliding?: boolean) => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.timeline = new Timeline((turn, gliding) => changed({ turn }, gliding), { noun: "turn", stepMs: TURN_MS });
    this.mind = new MindPanel((turn) => this.timeline.go(turn));
    this.agent = h("div", { class: "agent" }, this.#picker, this.mind.element);
    this.viewport = new Viewport("The play", (painter) => {
      const throughGems = this.gems.matches(":not([hidden]):has(:checked)");
      if (this.moment)
        drawMoment(painter, this.moment, { chosen: this.chosen, throughGems, pending: this.form?.stops });
    });
    this.gems = checkbox("Through the gems", false, () => this.viewport.redraw());
    addGestures(this.viewport, { click: (event) => this.#click(this.viewport.cellOf(event)) });
  }

  /**
   * @param {Play} play
   * @param {number | undefined} asked the turn to show, or undefined for the last
   * @param {string | null} agent
   */
  show(play, asked, agent) {
    const turn = Math.max(0, Math.min(Math.floor(asked ?? play.turns), play.turns));
    const isNew = play !== this.moment?.play;
    const moment = !isNew && this.moment?.turn === turn ? this.moment : new Moment(play, turn);
    this.moment = moment;
    this.chosen = agent && moment.actors.has(agent) ? agent : "hero";
    if (isNew) this.#introduce(play);
    Object.assign(this.#picker.firstElementChild ?? {}, { value: this.chosen });
    const figures = { Turn: turn, Health: moment.actors.get("hero")?.health, Alert: play.alerts[turn].toFixed(1) };
    fill(
      this.figures,
      Object.entries(figures).map(([name, figure]) => h("span", {}, `${name} `, h("b", {}, figure), " ")),
    );
    this.timeline.show(turn, play.turns);
    this.mind.show(moment, this.chosen);
    this.viewport.redraw();
  }

  /** @param {Play} play */
  #introduce(play) {
    const { level, actors } = play;
    const choices = actors.map(({ uid, id, at }) => [uid, uid === "hero" ? "The hero" : `${id} from ${at}`]);
    fill(
      this.#picker,
      select(choices, this.chosen, (agent) => this.changed({ agent }), { "aria-label": "Agent" }),
    );
    fill(this.ending, endingOf(play));
    this.gems.hidden = !play.stone;
    this.viewport.setSubject([0, 0, level.width, level.height]);
    this.viewport.canvas.dataset.digest = level.digest;
  }

  /** @param {Point} cell */
  #click(cell) {
    const { moment, form } = this;
    if (!moment || moment.board.index(cell) < 0) return;
    const agent = agentAt(moment, cell)?.uid;
    if (form?.awaited) form.click(cell, agent === this.chosen ? undefined : agent);
    else if (agent) this.changed({ agent });
  }
}
