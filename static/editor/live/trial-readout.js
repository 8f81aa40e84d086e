import { messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { fill, h, prose } from "../../lib/ui/dom.js";

/** How often the draft of a machine or a quest can be built, and what most often stops it. */
export class TrialReadout {
  element = h("p", { class: "trial", role: "status" });

  /**
   * @param {import("../saving/draft.js").Draft} draft
   * @param {() => {recipe: string, depth: number}} setting
   */
  constructor(draft, setting) {
    this.refresh = lane(
      () => post("drafts/trial", { ref: draft.ref, draft: draft.content, ...setting() }),
      ({ tried, built, failures: [commonest] }) =>
        fill(
          this.element,
          h("b", {}, `Built in ${built} of ${tried} levels (${Math.round((100 * built) / tried)}%).`),
          commonest && ` Commonest failure, in ${commonest.count}: ${commonest.reason}.`,
        ),
      // The file's own errors are listed below, in the form's words.
      (error) => fill(this.element, !messageOf(error).startsWith(draft.ref) && h("small", {}, prose(messageOf(error)))),
      this.element,
    );
  }
}
