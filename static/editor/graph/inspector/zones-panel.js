import { editorUrl } from "../../../lib/api.js";
import { whenChanged } from "../../../lib/question.js";
import { button, counted, fill, h } from "../../../lib/ui/dom.js";
import { Form } from "../../form/form.js";
import { labelOf } from "../../form/words.js";
import { zoneChosen } from "../../state.js";
import { withoutZone, withZone, withZoneRenamed, withZoneRole } from "../commands.js";
import { itemOf, nodesOf, zoneColor, zonesOf } from "../reading.js";
import { IdField, menuField } from "./fields.js";

/** @import { Session } from "../session.js" */

/** @type {Record<string, (tile: Data) => boolean>} A zone may have a tile of its own for each of these roles. */
const ROLES = {
  floor: ({ passable, hidden }) => passable && !hidden,
  wall: ({ passable, hidden }) => !passable && !hidden,
  door: ({ passable, hidden }) => passable && !hidden,
  hidden_door: ({ passable, hidden }) => passable && hidden,
  locked_door: ({ passable, hidden }) => passable && !hidden,
};

/** Lists the zones, and edits the chosen one. */
export class ZonesPanel {
  #chips = h("div", { class: "chips flow" });
  #fields = h("div", { class: "form" });
  #actions = h("div", { class: "row" });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { draft, context } = session;
    this.id = new IdField(session, "zones", withZoneRenamed);
    const part = () => ({ path: ["zones", this.#index], schema: context.schema.$defs.Zone, except: ["id", "roles"] });
    this.form = new Form(draft, context, () => (this.#index < 0 ? null : part()));
    const idForm = h("div", { class: "form" }, this.id.element);
    const whyMissing = h(
      "p",
      { class: "hint" },
      "Missing a tile? A floor or a door must be Passable, and a wall must not. Only a hidden door is Hidden. Set that in ",
      h("a", { href: editorUrl("library") }, "Tiles and things"),
      ".",
    );
    this.details = h("div", { class: "zone" }, idForm, this.#fields, whyMissing, this.form.element, this.#actions);
    const about = h("p", { class: "hint" }, "A zone is a wing of the level, with its own tiles and population.");
    this.element = h("div", { class: "panel" }, about, this.#chips, this.details);
  }

  /** It is -1 if there are no zones. */
  get #index() {
    const { address, data } = this.session;
    return Math.min(address.state.zone ?? 0, zonesOf(data).length - 1);
  }

  /** @param {number} index */
  choose(index) {
    this.session.address.replace((state) => zoneChosen(state, index));
  }

  /** Chooses the zone of the node or edge that was picked last, if it has one. */
  chooseThatOfPicked() {
    const { data, picked } = this.session;
    const [section, place] = picked.at(-1)?.split(".") ?? [];
    const index = zonesOf(data).findIndex(({ id }) => id === data[section]?.[place].zone);
    if (index >= 0) this.choose(index);
  }

  refresh() {
    const { data, context } = this.session;
    this.details.hidden = this.#index < 0;
    this.id.show(this.#index);
    this.form.refresh();
    const zones = zonesOf(data).map(({ id, roles }) => [id, roles]);
    this.#draw(
      this.#index,
      zones,
      nodesOf(data).map(({ zone }) => zone),
      context.vocabulary.tiles,
    );
  }

  #draw = whenChanged((/** @type {number} */ index, /** @type {unknown[]} */ ..._shown) => {
    const { session } = this;
    const { data } = session;
    const chips = zonesOf(data).map(({ id }, each) =>
      h(
        "button",
        {
          type: "button",
          "aria-label": `Zone ${id}`,
          "aria-pressed": String(each === index),
          onclick: () => this.choose(each),
        },
        h("i", { style: { background: zoneColor(data, id) } }),
        String(id),
      ),
    );
    const add = () => {
      session.run(withZone);
      this.choose(zonesOf(session.data).length - 1);
      this.id.input.focus();
      this.id.input.select();
    };
    fill(this.#chips, chips, button("Add zone", add, { class: "adder" }));
    const zone = zonesOf(data)[index];
    if (!zone) return;
    const tiles = Object.entries(session.context.vocabulary.tiles).filter(([id]) => id !== "earth" && id !== "exit");
    const menus = Object.entries(ROLES).map(([role, suits]) => {
      const names = tiles.filter(([, tile]) => suits(tile)).map(([id]) => id);
      const choose = (/** @type {string | undefined} */ tile) =>
        session.run((now) => withZoneRole(now, index, role, tile));
      return menuField(labelOf(role), names, zone.roles?.[role], choose, { none: "the recipe's" });
    });
    fill(this.#fields, menus);
    const members = nodesOf(data).flatMap((node, each) => (node.zone === zone.id ? [itemOf("nodes", each)] : []));
    fill(
      this.#actions,
      button(`Pick its ${counted(members.length, "node")}`, () => session.pick(members), { disabled: !members.length }),
      button("Delete zone", () => session.run((now) => withoutZone(now, index)), { class: "danger" }),
    );
  });
}
