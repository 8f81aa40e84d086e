import { fill, h, isTyping } from "../../lib/ui/dom.js";
import { icon, iconButton } from "../../lib/ui/icons.js";

const STEP_MS = 420;

/** Plays, pauses and steps through a trace or a play. Step 0 is before anything has happened. */
export class Timeline {
  step = 0;
  total = 0;
  #timer = 0;

  /** @param {(step: number, gliding: boolean) => void} moved is told `gliding` while the timeline plays or is dragged */
  constructor(moved, { noun = "step", stepMs = STEP_MS } = {}) {
    this.stepMs = stepMs;
    this.moved = moved;
    this.playButton = iconButton("play", "Play", () => this.toggle(), "Space");
    const oninput = () => this.go(this.slider.valueAsNumber, true);
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: 0,
      "aria-label": noun[0].toUpperCase() + noun.slice(1),
      oninput,
    });
    this.counter = h("output");
    this.element = h(
      "div",
      { class: "timeline" },
      iconButton("first", `First ${noun}`, () => this.go(0), "Home"),
      iconButton("previous", `Previous ${noun}`, () => this.go(this.step - 1), "←"),
      this.playButton,
      iconButton("next", `Next ${noun}`, () => this.go(this.step + 1), "→"),
      iconButton("last", `Last ${noun}`, () => this.go(this.total), "End"),
      this.slider,
      this.counter,
    );
  }

  /**
   * @param {number} step
   * @param {number} total
   */
  show(step, total) {
    Object.assign(this, { step, total });
    Object.assign(this.slider, { max: total, value: step });
    this.counter.textContent = `${step} / ${total}`;
  }

  /** @param {number} step */
  go(step, gliding = false) {
    this.pause();
    this.moved(Math.max(0, Math.min(this.total, step)), gliding);
  }

  toggle() {
    if (this.#timer) return this.pause();
    this.moved(this.step < this.total ? this.step + 1 : Math.min(1, this.total), false);
    this.#timer = setInterval(
      () => (this.step < this.total ? this.moved(this.step + 1, true) : this.pause()),
      this.stepMs,
    );
    this.#relabel("pause", "Pause");
  }

  pause() {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#relabel("play", "Play");
  }

  /**
   * Acts on a key press that no control has a use for. One that the timeline has no use for either goes to `otherwise`.
   * @param {KeyboardEvent} event
   * @param {(key: string) => unknown} otherwise
   */
  press(event, otherwise) {
    const { key, target } = event;
    const ownsKey = key === " " ? "button, summary, [type=checkbox]" : "[type=range]";
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof Element && target.matches(ownsKey)) return;
    const step = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.total }[key];
    if (step !== undefined) this.go(step);
    else if (key === " ") this.toggle();
    else return otherwise(key);
    event.preventDefault();
  }

  /**
   * @param {"play" | "pause"} name
   * @param {string} label
   */
  #relabel(name, label) {
    fill(this.playButton, icon(name));
    this.playButton.title = `${label} (Space)`;
    this.playButton.setAttribute("aria-label", label);
  }
}
