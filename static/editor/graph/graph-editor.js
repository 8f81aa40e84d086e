import { get } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { toastError } from "../../lib/ui/dialogs.js";
import { h } from "../../lib/ui/dom.js";
import { GraphView } from "./graph-view.js";
import { Inspector } from "./inspector/inspector.js";
import { lightUp } from "./lights.js";
import { isGraph } from "./reading.js";
import { Session } from "./session.js";

/** Edits a flow, with the inspector on one side of its graph and the live preview on the other. */
export class GraphEditor {
  label = "Graph";
  side = null;
  focus = {};
  needsInspectionAtOnce = false;

  /**
   * @param {Draft} draft
   * @param {import("../form/form.js").Context} context
   * @param {import("../address.js").EditorAddress} address
   * @param {import("../live/live-preview.js").Pane} pane the picture of the level
   */
  constructor(draft, context, address, pane) {
    const session = new Session(draft, context, address);
    this.session = session;
    this.inspector = new Inspector(session, () => this.view.takeKeys());
    /** @type {GraphView} */
    this.view = new GraphView(session, {
      inspect: () => this.inspector.takeFocus(),
      showGrowth: () => this.inspector.showTab("grow"),
    });
    this.element = h("section", { class: "graph-editor" }, this.inspector.element, this.view.element);
    lightUp(session, pane);
    this.listRooms = lane(
      () => get("prefabs?folder=rooms&limit=5000"),
      ({ items }) => session.set({ rooms: items }),
      (error) => toastError(error),
      this.element,
    );
    addEventListener("artchange", () => session.set({ rooms: [...session.rooms] }));
  }

  get isUsable() {
    return isGraph(this.session.draft.data);
  }

  /** Shows everything anew, after the library around the draft has changed. */
  refresh() {
    this.session.set({});
    this.inspector.rebuild();
  }

  /** @param {import("../drawing/board.js").Inspection} inspection */
  show({ problems }) {
    this.session.set({ problems });
  }

  /**
   * Points at a problem, and says whether it could.
   * @param {Problem} problem
   */
  reveal(problem) {
    return this.inspector.reveal(problem);
  }
}
