import { isTable } from "../../../lib/json.js";
import { whenChanged } from "../../../lib/question.js";
import { checkbox, fill, h, select } from "../../../lib/ui/dom.js";
import { Form } from "../../form/form.js";
import { withGrowKeys, withGrowth } from "../commands.js";
import { zonesOf } from "../reading.js";
import { field, zoneField } from "./fields.js";
import { RoomPicker } from "./room-picker.js";

/** @import { Session } from "../session.js" */

const ROOM_KEYS = [
  ["rooms", "all that is grown"],
  ["start_rooms", "a grown start"],
  ["exit_rooms", "a grown exit"],
  ["end_rooms", "a branch's end"],
];

/** Edits `[grow]`. */
export class GrowPanel {
  #switch = h("div");
  #zone = h("div", { class: "form" });
  #roomKey = select(ROOM_KEYS, "rooms", () => this.refresh(), { "aria-label": "Rooms for" });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const { draft, context } = session;
    const except = [...ROOM_KEYS.map(([key]) => key), "shape", "zone"];
    const part = { path: ["grow"], schema: context.schema.$defs.Grow, except };
    this.form = new Form(draft, context, () => (isTable(draft.data?.grow) ? part : null));
    this.picker = new RoomPicker(
      session,
      (names) => session.run((data) => withGrowKeys(data, { [this.#roomKey.value]: names })),
      (shape) => session.run((data) => withGrowKeys(data, { shape })),
    );
    const which = h("div", { class: "form" }, field("Rooms for", this.#roomKey));
    this.details = h("div", { class: "zone" }, this.form.element, this.#zone, which, this.picker.element);
    this.element = h("div", { class: "panel" }, this.#switch, this.details);
  }

  refresh() {
    const { data } = this.session;
    const grow = isTable(data.grow) ? data.grow : null;
    this.details.hidden = !grow;
    this.form.refresh();
    this.#draw(
      Boolean(grow),
      grow?.zone,
      zonesOf(data).map(({ id }) => id),
    );
    const owner = this.#roomKey.value;
    const hasShape = owner === "rooms";
    const otherwise = hasShape ? "It takes any room." : "It takes the same as all that is grown.";
    this.picker.show({ owner, names: grow?.[owner], shape: hasShape && grow?.shape, hasShape, otherwise });
  }

  #draw = whenChanged((/** @type {boolean} */ isGrown, /** @type {unknown} */ zone, /** @type {unknown} */ _zones) => {
    const { session } = this;
    const toggle = (/** @type {boolean} */ on) => session.run((data) => withGrowth(data, on));
    fill(this.#switch, checkbox("Each seed adds rooms", isGrown, toggle));
    fill(
      this.#zone,
      zoneField(session, zone, (data, id) => withGrowKeys(data, { zone: id }), "inherited"),
    );
  });
}
