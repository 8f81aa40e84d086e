import { stepWithArrows } from "../../../lib/ui/arrows.js";
import { h } from "../../../lib/ui/dom.js";
import { Tabs } from "../../../lib/ui/tabs.js";
import { Form } from "../../form/form.js";
import { helpOf } from "../../form/schema.js";
import { sideChosen } from "../../state.js";
import { blamedBy } from "../reading.js";
import { GrowPanel } from "./grow-panel.js";
import { PickedPanel } from "./picked-panel.js";
import { ZonesPanel } from "./zones-panel.js";

/** @import { Session } from "../session.js" */

const ELSEWHERE = ["nodes", "edges", "zones", "grow"];

/** Holds the panels that edit what is picked, the zones, `[grow]` and the file's other keys. */
export class Inspector {
  /** @type {unknown[]} The panels on screen were made from these. */
  #sources = [];
  /** @type {Problem[]} */
  #marked = [];

  /**
   * @param {Session} session
   * @param {() => void} leave gives the graph the focus
   */
  constructor(session, leave) {
    this.session = session;
    this.leave = leave;
    const { draft, context, address } = session;
    this.panels = { picked: new PickedPanel(session), zones: new ZonesPanel(session), grow: new GrowPanel(session) };
    const { picked, zones, grow } = this.panels;
    const file = new Form(draft, context, () => ({ path: [], schema: context.schema, except: ELSEWHERE }));
    this.forms = { picked: picked.form, zones: zones.form, grow: grow.form, file };
    this.tabs = new Tabs(
      {
        picked: ["Picked", picked.element, "manual/flows#the-graph-editor"],
        zones: ["Zones", zones.element, helpOf(context.schema, "zones")],
        grow: ["Grow", grow.element, helpOf(context.schema, "grow")],
        file: ["Properties", h("div", { class: "panel" }, file.element), context.schema["x-help"]],
      },
      (id) => {
        if (id === "zones" && address.state.side !== id) zones.chooseThatOfPicked();
        this.showTab(id);
      },
    );
    stepWithArrows(this.tabs.bar, ["ArrowLeft", "ArrowRight"], (tab) => tab.click());
    const onkeydown = (/** @type {KeyboardEvent} */ { key, target }) =>
      (key === "Escape" || (key === "Enter" && target === picked.id.input)) && leave();
    const props = { class: "graph-inspector rail", "aria-label": "Inspector", onkeydown };
    this.element = h("aside", props, this.tabs.barWithHelp, this.tabs.elements);
    address.watch(["side", "zone"], () => this.#refresh());
    session.onChange(() => this.#refresh());
  }

  /** @param {string} id */
  showTab(id) {
    this.session.address.replace((state) => sideChosen(state, id === "picked" ? null : id));
  }

  /** Moves the focus to the first field of what is picked. */
  takeFocus() {
    this.showTab("picked");
    const controls = this.panels.picked.element.querySelectorAll("input, select, button");
    const first = /** @type {HTMLElement | undefined} */ ([...controls].find((each) => each.checkVisibility()));
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }

  /** Makes every field again, since the names that they offer have changed. */
  rebuild() {
    for (const form of Object.values(this.forms)) form.refresh(true);
    this.#sources = [];
    this.#refresh();
  }

  /**
   * Picks what a problem blames, or shows its field. It says whether it could.
   * @param {Problem} problem
   */
  reveal(problem) {
    const [item, [section, index]] = [blamedBy(problem), problem.key];
    if (section === "nodes" || section === "edges") {
      this.session.pick(item ? [item] : []);
      this.showTab("picked");
      if (!item || !this.forms.picked.reveal(problem.key)) this.leave();
      return true;
    }
    const tab = section === "zones" || section === "grow" ? section : "file";
    if (tab === "zones" && typeof index === "number") this.panels.zones.choose(index);
    this.showTab(tab);
    return this.forms[tab].reveal(problem.key) || tab !== "file";
  }

  #refresh() {
    const { data, rooms, address, problems } = this.session;
    const sources = [data, rooms, address.state];
    if (sources.some((source, index) => source !== this.#sources[index])) {
      this.#sources = sources;
      this.tabs.show(address.state.side);
      for (const panel of Object.values(this.panels)) panel.refresh();
    }
    if (problems !== this.#marked) for (const form of Object.values(this.forms)) form.mark(problems);
    this.#marked = problems;
  }
}
