import { isTable } from "../../../lib/json.js";
import { whenChanged } from "../../../lib/question.js";
import { button, checkbox, counted, fill, h, hint } from "../../../lib/ui/dom.js";
import { helpLink } from "../../../lib/ui/help.js";
import { Form } from "../../form/form.js";
import { helpOf } from "../../form/schema.js";
import { deletePicked } from "../actions.js";
import * as commands from "../commands.js";
import { edgesOf, nodesOf, startOf, zonesOf } from "../reading.js";
import { field, IdField, menuField, zoneField } from "./fields.js";
import { RoomPicker } from "./room-picker.js";

/** @import { Session } from "../session.js" */

/** These keys have fields of their own here. The schema's form shows all the others. */
const OWN_KEYS = {
  nodes: ["id", "rooms", "shape", "zone", "start", "exit", "position"],
  edges: ["from", "to", "hidden", "lock", "zone"],
};
const WAYS = /** @type {const} */ ([
  ["open", "Open"],
  ["hidden", "Secret"],
  ["lock", "Locked"],
]);

/** Edits the picked node or edge. Of several nodes it edits the zone and the rooms. */
export class PickedPanel {
  #title = h("h2", { class: "caps" });
  #help = h("span", { class: "tab-help" });
  #fields = h("div", { class: "form" });
  #roomsTitle = h("h2", { class: "caps" }, "Rooms");

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.id = new IdField(session, "nodes", commands.withNodeRenamed);
    this.idForm = h("div", { class: "form" }, this.id.element);
    this.form = new Form(session.draft, session.context, () => this.#part());
    this.picker = new RoomPicker(
      session,
      (rooms) => this.#setNodes({ rooms }),
      (shape) => this.#setNodes({ shape }),
    );
    const heading = h("div", { class: "row" }, this.#title, this.#help);
    const parts = [heading, this.idForm, this.#fields, this.form.element, this.#roomsTitle, this.picker.element];
    this.element = h("div", { class: "panel" }, parts);
  }

  refresh() {
    const { data, picked, pickedNodes, context } = this.session;
    const nodes = pickedNodes.map((index) => nodesOf(data)[index]);
    this.idForm.hidden = picked.length !== 1 || !nodes.length;
    this.picker.element.hidden = this.#roomsTitle.hidden = !nodes.length;
    this.id.show(pickedNodes[0] ?? -1);
    this.form.refresh();
    const shown = picked.map((item) => item.split(".")).map(([section, index]) => data[section][index]);
    const ids = [nodesOf(data), zonesOf(data)].map((items) => items.map(({ id }) => id));
    this.#drawFields(picked, shown, ids, startOf(data), Object.keys(context.vocabulary.things));
    const [names, shape] = ["rooms", "shape"].map((key) => shared(nodes, key));
    const isMixed = nodes.some((node) => node.rooms || node.shape);
    const otherwise = isMixed ? "They differ. A choice here is for all of them." : "It takes any room.";
    if (nodes.length) this.picker.show({ owner: String(picked), names, shape, hasShape: true, otherwise });
  }

  #part() {
    const { picked, context } = this.session;
    if (picked.length !== 1) return null;
    const [section, index] = /** @type {["nodes" | "edges", string]} */ (picked[0].split("."));
    const schema = context.schema.$defs[section === "nodes" ? "Node" : "Edge"];
    return { path: [section, Number(index)], schema, except: OWN_KEYS[section] };
  }

  /** @param {Data} changes */
  #setNodes(changes) {
    this.session.run((data) => commands.withKeys(data, "nodes", this.session.pickedNodes, changes));
  }

  #drawFields = whenChanged((/** @type {unknown[]} */ ..._shown) => {
    const { picked, pickedNodes, pickedEdges } = this.session;
    const counts = [counted(pickedNodes.length, "node"), counted(pickedEdges.length, "edge")];
    const section = pickedNodes.length ? "nodes" : "edges";
    fill(this.#help, picked.length > 0 && helpLink(helpOf(this.session.context.schema, section), section));
    if (picked.length === 1) {
      fill(this.#title, pickedNodes.length ? "Node" : "Edge");
      fill(this.#fields, pickedNodes.length ? this.#nodeFields(pickedNodes[0]) : this.#edgeFields(pickedEdges[0]));
    } else if (picked.length) {
      fill(this.#title, counts.filter((text) => !text.startsWith("0")).join(" and "));
      const removal = button("Delete them", () => deletePicked(this.session), { class: "danger" });
      fill(this.#fields, pickedNodes.length > 0 && this.#zoneOfNodes(), h("div", {}, removal));
    } else {
      fill(this.#title, "Nothing is picked");
      fill(this.#fields, hint("A node is a room, and an edge is a passage. Pick one on the graph or in the preview."));
    }
  });

  #zoneOfNodes() {
    const { session } = this;
    const nodes = session.pickedNodes.map((index) => nodesOf(session.data)[index]);
    const isMixed = shared(nodes, "zone") === undefined && nodes.some(({ zone }) => zone);
    const assign = (/** @type {Data} */ data, /** @type {unknown} */ zone) =>
      commands.withKeys(data, "nodes", session.pickedNodes, { zone });
    return zoneField(session, isMixed ? "(several)" : shared(nodes, "zone"), assign, "none");
  }

  /** @param {number} index */
  #nodeFields(index) {
    const { session } = this;
    const isStart = index === startOf(session.data);
    const start = checkbox("Start", isStart, () => session.run((data) => commands.withStart(data, index)));
    Object.assign(start.control ?? {}, { disabled: isStart });
    start.title = isStart ? "To move the start, tick this on another node." : "";
    const isExit = Boolean(nodesOf(session.data)[index].exit);
    const exit = checkbox("Exit", isExit, (on) => this.#setNodes({ exit: on || undefined }));
    return [field("Role", start, exit), this.#zoneOfNodes()];
  }

  /** @param {number} index */
  #edgeFields(index) {
    const { session } = this;
    const edge = edgesOf(session.data)[index];
    const ids = nodesOf(session.data).map(({ id }) => id);
    const moveEnd = (/** @type {string} */ key) => (/** @type {unknown} */ id) =>
      session.reshape((data) => commands.withKeys(data, "edges", [index], { [key]: id }));
    const swap = () => session.run((data) => commands.withEdgeReversed(data, index));
    const current = edge.lock ? "lock" : edge.hidden ? "hidden" : "open";
    const ways = WAYS.map(([way, label]) =>
      button(label, () => session.run((data) => commands.withWay(data, index, way, session.keys)), {
        "aria-pressed": String(way === current),
      }),
    );
    const assign = (/** @type {Data} */ data, /** @type {unknown} */ zone) =>
      commands.withKeys(data, "edges", [index], { zone });
    return [
      h("div", { class: "ways", role: "group", "aria-label": "The way is" }, ways),
      ...(isTable(edge.lock) ? this.#lockFields(index, edge.lock, ids) : []),
      menuField("From", ids, edge.from, moveEnd("from")),
      menuField("To", ids, edge.to, moveEnd("to"), { beside: button("Swap", swap, { class: "adder" }) }),
      zoneField(session, edge.zone, assign, "its rooms'"),
    ];
  }

  /**
   * @param {number} index
   * @param {Data} lock
   * @param {unknown[]} ids
   */
  #lockFields(index, lock, ids) {
    const { session } = this;
    const set = (/** @type {Data} */ changes) => session.run((data) => commands.withLockKeys(data, index, changes));
    const things = [...session.keys, ...Object.keys(session.context.vocabulary.things)];
    const shortcut = checkbox("Has a way round", Boolean(lock.shortcut), (on) => set({ shortcut: on || undefined }));
    return [
      menuField("Key", things, lock.key, (key) => set({ key })),
      menuField("Key lies in", ids, lock.at, (at) => set({ at })),
      field("", shortcut),
    ];
  }
}

/** @type {(nodes: Data[], key: string) => unknown} Gives the value of a key, if all the nodes have the same. */
const shared = (nodes, key) =>
  nodes.every((node) => JSON.stringify(node[key]) === JSON.stringify(nodes[0][key])) ? nodes[0]?.[key] : undefined;
