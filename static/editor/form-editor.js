import { h } from "../lib/ui/dom.js";
import { idleKeys } from "./conditions.js";
import { Form } from "./form/form.js";

/** Edits a file that is all form, such as a table, a recipe, or the library's tiles and things. */
export class FormEditor {
  label = "Form";
  side = null;
  focus = {};
  needsInspectionAtOnce = false;

  /**
   * @param {Draft} draft
   * @param {import("./form/form.js").Context} context
   */
  constructor(draft, context) {
    this.draft = draft;
    const { schema } = context;
    this.form = new Form(draft, context, () => ({ path: [], schema, except: idleKeys(schema, draft.data) }));
    this.element = h("section", { class: "sheet" }, this.form.element);
  }

  get isUsable() {
    return Boolean(this.draft.data);
  }

  refresh() {
    this.form.refresh(true);
  }

  /** @param {import("./drawing/board.js").Inspection} inspection */
  show({ problems }) {
    this.form.mark(problems);
  }

  /** @param {Problem} problem */
  reveal({ key }) {
    return this.form.reveal(key);
  }
}
