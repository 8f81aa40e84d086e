import { post } from "../../lib/api.js";
import { fill, h } from "../../lib/ui/dom.js";
import { explained } from "../../lib/ui/help.js";
import { isOwnError } from "./controls.js";

/** Says how often the draft of a machine or a quest can be built, and what most often stops it. */
export class TrialReadout {
  element = h("p", { class: "trial", role: "status" });

  /** @param {string} ref */
  constructor(ref) {
    this.ref = ref;
  }

  /**
   * @param {unknown} draft
   * @param {import("./controls.js").Choices} choices
   * @param {AbortSignal} signal
   */
  async refresh(draft, { recipe, depth }, signal) {
    const { ref, element } = this;
    if (!recipe) return fill(element);
    try {
      const { tried, built, failures } = await post("drafts/trial", { ref, draft, recipe, depth }, null, signal);
      fill(
        element,
        h("b", {}, `Built in ${built} of ${tried} levels (${Math.round((100 * built) / tried)}%).`),
        failures[0] && ` Commonest failure, in ${failures[0].count}: ${failures[0].reason}.`,
      );
    } catch (error) {
      if (!signal.aborted) fill(element, !isOwnError(error, ref) && h("small", {}, explained(error)));
    }
  }
}
