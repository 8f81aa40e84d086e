import { Viewport } from "../../canvas/viewport.js";
import { isDialogOpen, isMenuOpen } from "../../lib/ui/dialogs.js";
import { button, fill, h, prose } from "../../lib/ui/dom.js";
import { iconButton } from "../../lib/ui/icons.js";
import { inFormWords } from "../form/words.js";
import { ACTIONS, keyName } from "./actions.js";
import { boxAround, DOT, middlesOf, NODE_SIZE } from "./geometry.js";
import { GrownGraph } from "./grown-graph.js";
import { pressKey } from "./keyboard.js";
import { fateOf } from "./lights.js";
import { listenToPointer } from "./pointer.js";
import { blamedBy, rangeText } from "./reading.js";
import { elementIdOf, Scene } from "./scene.js";

/** @import { Session } from "./session.js" */

const LEAST_DOTTED_ZOOM = 9;
const LEAST_LETTERED_ZOOM = 6;
const GROWN = ["path", "branches", "loops", "locks"];
const GUIDES = {
  empty: "Double-click to add a node.",
  grown: "This seed grew this graph. Double-click to add a node of your own.",
  nothing: "Double-click to add a node. Drag a dot on a node's rim to join it.",
  nodes: "Drag a dot on its rim to another node, or to bare ground for a new one.",
  edges: "L locks it, H makes it a secret, and N puts a node into it.",
  joining: "Click the node to join it to, or pick one with the arrows and press Enter. Esc cancels.",
};

/** Shows the graph with its toolbar. The viewport is only the camera, and the scene lies over its empty canvas. */
export class GraphView {
  #scene = new Scene();
  #grown = new GrownGraph();
  #guide = h("span", { class: "hint" });
  #status = h("output", { class: "status clipped" });
  /** @type {string | undefined} This item was last brought into view. */
  #followed;

  /**
   * @param {Session} session
   * @param {{inspect: () => void, showGrowth: () => void}} inspector
   */
  constructor(session, { inspect, showGrowth }) {
    this.session = session;
    this.viewport = new Viewport("The graph's grid", () => this.#followCamera(), { mostFit: DOT * 1.1 });
    this.viewport.canvas.ariaHidden = "true";
    const listbox = { role: "listbox", "aria-multiselectable": "true", "aria-label": "The graph", tabindex: 0 };
    this.surface = h("div", { class: "graph", ...listbox }, this.#scene.element, this.#grown.element);
    this.buttons = ACTIONS.map((action) => {
      const run = () => {
        this.takeKeys();
        action.run(session, this.viewport.centre);
      };
      return iconButton(action.icon, action.label, run, keyName(action.key));
    });
    const pointAt = (/** @type {string | null} */ item) => () => session.point(item);
    this.growth = button("", showGrowth, {
      class: "growth",
      ...{ onpointerenter: pointAt("grow"), onfocus: pointAt("grow") },
      ...{ onpointerleave: pointAt(null), onblur: pointAt(null) },
    });
    const toolbar = h(
      "div",
      { class: "toolbar flow", role: "toolbar", "aria-label": "Graph" },
      this.buttons,
      h("span", { class: "spacer" }),
      iconButton("minus", "Zoom out", () => this.viewport.zoomBy(0.8), "−"),
      iconButton("plus", "Zoom in", () => this.viewport.zoomBy(1.25), "+"),
      iconButton("fit", "Fit to window", () => this.viewport.fit(), "F"),
    );
    this.element = h(
      "div",
      { class: "easel stack" },
      toolbar,
      h("div", { class: "map" }, this.viewport.canvas, this.surface, this.growth),
      h("footer", { class: "row" }, this.#guide, this.#status),
    );
    listenToPointer(session, this.viewport, this.surface);
    addEventListener("keydown", (event) => {
      const isMine = [this.surface, document.body].some((each) => each === event.target);
      if (!isMine || !this.element.checkVisibility() || isDialogOpen() || isMenuOpen()) return;
      if (!pressKey(session, event, this.viewport, inspect)) return;
      event.preventDefault();
      if (document.activeElement === document.body) this.takeKeys();
      this.#bringIntoView();
    });
    session.onChange(() => this.#refresh());
  }

  takeKeys() {
    this.surface.focus({ preventScroll: true });
  }

  #refresh() {
    const { session, surface } = this;
    const { data, positions, picked } = session;
    const focused = picked.at(-1);
    this.#scene.show(session);
    this.#grown.show(session);
    const shown = [...positions, ...this.#grown.positions];
    this.viewport.setSubject(boxAround(shown, 1.5));
    if (focused) surface.setAttribute("aria-activedescendant", elementIdOf(focused));
    else surface.removeAttribute("aria-activedescendant");
    surface.classList.toggle("joining", session.joining !== null || Boolean(session.gesture.line));
    ACTIONS.forEach(({ applies, isOn }, index) => {
      this.buttons[index].disabled = !applies(session);
      if (isOn) this.buttons[index].ariaPressed = String(isOn(session));
    });
    const grown = GROWN.filter((key) => data.grow?.[key]).map((key) => `${key} ${rangeText(data.grow[key])}`);
    this.growth.hidden = !data.grow;
    this.growth.classList.toggle("alone", !shown.length);
    this.growth.classList.toggle("lit", session.pointed === "grow");
    fill(this.growth, `Each seed grows: ${grown.join(", ") || "nothing yet"}`);
    this.#describe();
    // An item that is picked with the pointer is in view already, and must not slide from under it.
    if (focused !== this.#followed && focused !== session.pointed) this.#bringIntoView();
    this.#followed = focused;
  }

  #describe() {
    const { session } = this;
    const { picked, pointed, troubles, joining, positions } = session;
    const item = pointed ?? (picked.length === 1 ? picked[0] : null);
    const trouble = joining === null && item && troubles.find((problem) => blamedBy(problem) === item);
    const idle = positions.length ? GUIDES.nothing : this.#grown.element.hidden ? GUIDES.empty : GUIDES.grown;
    const usual = picked.length === 1 ? (session.pickedNodes.length ? GUIDES.nodes : GUIDES.edges) : idle;
    this.#guide.className = trouble ? "complaint" : "hint";
    fill(this.#guide, trouble ? prose(inFormWords(trouble).message) : joining === null ? usual : GUIDES.joining);
    // While the draft has errors, the level on screen is that of an earlier one.
    const isLevelCurrent = !troubles.some(({ severity }) => severity === "error");
    fill(this.#status, item && isLevelCurrent && fateOf(session, item));
  }

  /** Moves the view as little as will show the item that has the focus. */
  #bringIntoView() {
    const { session, viewport, surface } = this;
    const middle = middlesOf(session.data, session.positions).get(session.picked.at(-1) ?? "");
    if (!middle || viewport.fitted) return;
    const [x, y] = [surface.clientWidth, surface.clientHeight].map((pixels, axis) => {
      const reach = Math.max(0, pixels / viewport.zoom / 2 - NODE_SIZE[axis] / 2 - 1);
      return Math.max(middle[axis] - reach, Math.min(middle[axis] + reach, viewport.centre[axis]));
    });
    viewport.lookAt([x, y]);
  }

  #followCamera() {
    const { zoom, centre, canvas } = this.viewport;
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width / zoom, box.height / zoom];
    const [left, top] = [centre[0] - width / 2, centre[1] - height / 2];
    for (const each of [this.#scene, this.#grown]) each.lookAt([left, top, width, height]);
    this.surface.classList.toggle("far", zoom < LEAST_LETTERED_ZOOM);
    Object.assign(canvas.style, {
      backgroundSize: zoom < LEAST_DOTTED_ZOOM ? "0" : `${zoom}px ${zoom}px`,
      backgroundPosition: [left, top].map((dots) => `${-(dots + 0.5) * zoom}px`).join(" "),
    });
  }
}
