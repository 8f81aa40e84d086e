import { isTable, markGlyph, unmarkGlyph } from "../../lib/json.js";
import { button, fill, h, prose } from "../../lib/ui/dom.js";
import { helpLink } from "../../lib/ui/help.js";
import { iconButton } from "../../lib/ui/icons.js";
import { retyped, usesGlyph } from "../drawing/rules.js";
import { at, child, clearing } from "./binding.js";
import { Folds } from "./folds.js";
import { valueInput } from "./inputs.js";
import { firstStep, newEntry, newItem } from "./new-items.js";
import { renamedOnly } from "./saved-names.js";
import { helpOf, namesOf, resolve, rivalsOf, suggestions } from "./schema.js";
import { textInput } from "./text-input.js";
import { inFormWords, itemName, labelOf } from "./words.js";

/** @import { Binding } from "./binding.js" */
/** @import { Schema } from "./schema.js" */
/**
 * @typedef {object} Context
 * @property {Schema} schema
 * @property {Vocabulary} vocabulary
 * @property {import("./saved-names.js").RenamerAt} [renamerAt]
 */
/** @typedef {{path: KeyPath, schema: Schema, only?: string[], order?: string[], except?: string[]}} Part It says which part of the file to show. */

/** @type {Record<string, string>} */
const ADDERS = { add: "Add things", remove: "Remove things", swap: "Swap things", retile: "Change tiles" };

/** A form edits part of a draft, and is built from the file's JSON Schema. */
export class Form {
  element = h("div", { class: "form" });
  /** @type {{element: HTMLElement, binding: Binding}[]} */
  #fields = [];
  /** @type {Problem[]} */
  #problems = [];
  /** @type {(() => void)[]} Each offers or withholds a list's new item, which may depend on the rest of the file. */
  #offers = [];
  #built = "";
  #isEditing = false;
  #folds = new Folds();

  /**
   * @param {import("../saving/draft.js").Draft} draft
   * @param {Context} context
   * @param {() => Part | null} part
   */
  constructor(draft, context, part) {
    this.context = context;
    this.part = part;
    this.id = draft.ref.split("/")[1];
    /** @type {Binding} */
    this.root = {
      path: () => [],
      get: () => draft.data,
      set: (data, group) => {
        // Whoever holds the form may refresh it on hearing of the edit, and that must not rebuild it either.
        this.#isEditing = true;
        draft.edit(data, { group, by: this });
        this.#isEditing = false;
        // A keystroke leaves the form as it is, so that the caret stays.
        if (group !== undefined) this.#built = this.#showing();
        this.refresh();
      },
    };
    draft.onChange((by) => by === this || this.refresh());
  }

  /** Rebuilds it if what it shows has changed, keeping the focus. */
  refresh(force = false) {
    if (this.#isEditing) return;
    const part = this.part();
    if (!force && this.#built === this.#showing()) {
      for (const offer of this.#offers) offer();
      return;
    }
    this.#built = this.#showing();
    const focused = this.#inputs.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    this.#fields = [];
    this.#offers = [];
    fill(this.element, part && this.root.get() && this.#object(part.schema, at(this.root, part.path), part));
    this.#folds.open(this.#inputs[focused]);
    this.#inputs[focused]?.focus({ preventScroll: true });
    this.mark(this.#problems);
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    this.#problems = problems;
    for (const { element } of this.#fields) element.classList.remove("error", "warning");
    for (const old of this.element.querySelectorAll(".field-problem")) old.remove();
    for (const problem of problems) {
      const field = this.#fieldAt(problem.key);
      field?.classList.add(problem.severity);
      if (problem.severity !== "error") continue;
      this.#folds.open(field);
      const { message, fix } = inFormWords(problem);
      field?.append(h("small", { class: "field-problem complaint" }, prose(`${message} ${fix}`)));
    }
  }

  /**
   * Says whether it has that field.
   * @param {KeyPath} path
   */
  reveal(path) {
    const field = this.#fieldAt(path);
    this.#folds.open(field);
    field?.scrollIntoView({ block: "center" });
    field?.querySelector("input")?.focus();
    return Boolean(field);
  }

  get #inputs() {
    return /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll("input, textarea, select")]);
  }

  #showing() {
    const part = this.part();
    const value = part && at(this.root, part.path).get();
    return JSON.stringify([
      part?.path,
      Boolean(value),
      part && this.#keys(part.schema, part).map((key) => value?.[key]),
    ]);
  }

  /**
   * Finds the innermost field around a path.
   * @param {KeyPath} path
   */
  #fieldAt(path) {
    const around = this.#fields.filter(({ binding }) =>
      binding.path().every((key, index) => unmarkGlyph(`${key}`) === `${path[index]}`),
    );
    return around.sort((a, b) => b.binding.path().length - a.binding.path().length)[0]?.element;
  }

  /**
   * @param {Schema} schema
   * @param {Partial<Part>} part
   */
  #keys(schema, { only, order = schema["x-leading"] ?? [], except = [] }) {
    const keys = [...new Set([...order, ...Object.keys(schema.properties)])];
    return (only ?? keys).filter(
      (key) => key in schema.properties && !("const" in schema.properties[key]) && !except.includes(key),
    );
  }

  /**
   * @param {Schema} schema
   * @param {Binding} binding
   * @param {Partial<Part>} [part] given for the form's own object, whose fields get their descriptions
   * @param {boolean} [keepsEmpty]
   * @returns {HTMLElement[]}
   */
  #object(schema, binding, part, keepsEmpty = true) {
    const keys = this.#keys(schema, part ?? {});
    // Descriptions would be repeated for each item of a list, so there they are tooltips.
    const isDescribed = Boolean(part) || binding.path().length === 1;
    /** @type {Map<string, () => void>} Each makes one key's input again, and leaves the caret in another alone. */
    const redraws = new Map();
    const known = keys.map((key) => {
      const property = resolve(schema.properties[key], this.context.schema);
      const parent = clearing(binding, key, rivalsOf(schema, key), (rival) => redraws.get(rival)?.());
      const field = child(parent, () => key, keepsEmpty);
      const required = schema.required?.includes(key) ?? false;
      const nests = property.type === "object" || property.items?.$ref || property.items?.oneOf;
      const draw = () => this.#value(property, field, labelOf(key), required);
      let input = draw();
      redraws.set(key, () => {
        const old = input;
        input = draw();
        old.replaceWith(input);
      });
      renamedOnly(input, this.context.renamerAt?.(field));
      const hasHelp = schema === this.context.schema && (nests || property["x-help"]);
      const help = hasHelp && helpLink(helpOf(this.context.schema, key), labelOf(key));
      const element = h(
        "div",
        {
          class: `field ${nests ? "nest" : property.type} key-${key}`,
          title: isDescribed ? undefined : property.description,
        },
        property.type !== "boolean" && h("span", { class: "label" }, labelOf(key), help),
        input,
        isDescribed && property.description && h("small", {}, prose(property.description)),
      );
      this.#fields.push({ element, binding: field });
      return element;
    });
    const strays = part?.only
      ? []
      : Object.keys(isTable(binding.get()) ? binding.get() : {}).filter((key) => !(key in schema.properties));
    const removals = strays.map((key) =>
      button(`Remove the unknown key '${key}'`, () => child(binding, () => key).set(undefined), { class: "danger" }),
    );
    const common = part?.only ? keys : (part?.order ?? schema["x-leading"] ?? keys);
    const isRare = (/** @type {string} */ key) =>
      !common.includes(key) && !schema.required?.includes(key) && binding.get()?.[key] === undefined;
    const rare = new Map(keys.flatMap((key, index) => (isRare(key) ? [[labelOf(key), known[index]]] : [])));
    return [...removals, ...known, ...this.#folds.fold(binding.path(), rare, Boolean(part))];
  }

  /**
   * @param {Schema} schema
   * @param {Binding} binding
   * @param {string} label
   * @param {boolean} required
   * @returns {HTMLElement}
   */
  #value(schema, binding, label, required) {
    if (schema.oneOf) {
      const kind = binding.get()?.[schema.discriminator.propertyName];
      const $ref = schema.discriminator.mapping[kind];
      const fields = $ref ? this.#object(resolve({ $ref }, this.context.schema), binding) : [];
      return h("div", { class: "fields" }, h("b", { class: "kind" }, String(kind)), fields);
    }
    if (schema.properties) return h("div", { class: "fields" }, this.#object(schema, binding, undefined, required));
    if (schema.type === "object") return this.#table(schema, binding, required);
    if (schema.items?.$ref || schema.items?.oneOf) return this.#list(schema, binding, required);
    return valueInput(schema, binding, {
      label,
      required,
      offers: namesOf(schema, this.context.vocabulary) ?? suggestions(binding.path(), this.context.vocabulary, false),
    });
  }

  /**
   * @param {Schema} schema
   * @param {Binding} binding
   * @param {boolean} required
   */
  #list(schema, binding, required) {
    const root = this.context.schema;
    const itemSchema = resolve(schema.items, root);
    const items = () => (Array.isArray(binding.get()) ? binding.get() : []);
    const rows = items().map((/** @type {unknown} */ _, /** @type {number} */ index) => {
      const item = child(binding, () => index, required);
      const movers = [index - 1, index + 1].map((other) => this.#mover(binding, index, other, items().length));
      return this.#row(
        item,
        this.#value(itemSchema, item, "", true),
        items().length > 1 && h("span", { class: "movers" }, movers),
      );
    });
    const kinds = Object.entries(
      itemSchema.discriminator?.mapping ?? { [itemName(binding.path().at(-1))]: schema.items.$ref },
    );
    const adders = kinds.map(([name, $ref]) =>
      this.#adder(name, binding, (place) => [items().length, [...items(), newItem({ $ref }, place)]]),
    );
    const hint = h("small");
    const offer = () => {
      const step = this.root.get() && firstStep(itemSchema, this.#placeOf(binding));
      for (const adder of adders) adder.disabled = Boolean(step);
      fill(hint, step);
    };
    this.#offers.push(offer);
    offer();
    return h("div", { class: "collection" }, rows, h("div", { class: "row" }, adders, hint));
  }

  /**
   * @param {Schema} schema
   * @param {Binding} binding
   * @param {boolean} required
   */
  #table(schema, binding, required) {
    const root = this.context.schema;
    const valueSchema = resolve(isTable(schema.additionalProperties) ? schema.additionalProperties : {}, root);
    const table = () => (isTable(binding.get()) ? binding.get() : {});
    const name = itemName(binding.path().at(-1));
    const ordered = binding.path().at(-1) === "into";
    const offers = suggestions(binding.path(), this.context.vocabulary, true);
    const isGlyph = ordered || binding.path().at(-1) === "legend";
    const rows = Object.keys(table()).map((first) => {
      let key = first;
      /** The cells and rules of this entry have this glyph, while the entry's own is being retyped. */
      let drawn = String(binding.path()) === "legend" && usesGlyph(this.root.get(), first) ? first : null;
      const item = child(binding, () => key, required);
      /** @type {(text: string, group: unknown) => void} */
      const rename = (text, group) => {
        const from = key;
        // A name that is taken must not swallow its owner, so it is kept under a free one, which is then shown.
        let to = ordered ? markGlyph(text) : text;
        const isDrawnElsewhere = () => drawn && to !== drawn && (to === " " || usesGlyph(this.root.get(), to));
        const isTaken = () => (to !== from && Object.hasOwn(table(), to)) || isDrawnElsewhere();
        for (let number = 2; isTaken(); number++) to = `${text}-${number}`;
        keyInput.classList.toggle("taken", unmarkGlyph(to) !== text);
        key = to;
        if (drawn && to.length === 1) {
          this.root.set(retyped(this.root.get(), drawn, to), group);
          drawn = to;
        }
        binding.set(
          Object.fromEntries(Object.entries(table()).map(([each, value]) => [each === from ? to : each, value])),
          group,
        );
      };
      const props = {
        "aria-label": `${labelOf(name)} ${isGlyph ? "glyph" : "name"}`,
        class: isGlyph ? "key glyph" : "key",
        placeholder: !isGlyph && "Name",
        maxlength: isGlyph && 1,
      };
      const keyInput = textInput(unmarkGlyph(key), rename, props, offers);
      keyInput.addEventListener("focusout", ({ target }) => {
        Object.assign(target ?? {}, { value: unmarkGlyph(key) });
        keyInput.classList.remove("taken");
      });
      const renamer = this.context.renamerAt?.(item);
      renamedOnly(keyInput, renamer);
      return this.#row(
        item,
        keyInput,
        this.#value(valueSchema, item, `${labelOf(name)} value`, true),
        renamer && button("Rename…", renamer, { class: "renamer", "aria-label": `Rename ${unmarkGlyph(key)}` }),
      );
    });
    const adder = this.#adder(name, binding, (place) => {
      const [key, value] = newEntry(valueSchema, place, Object.keys(table()));
      return [key, { ...table(), [key]: table()[key] ?? value }];
    });
    const className = valueSchema.properties ? "collection" : "collection pairs";
    return h("div", { class: className }, rows, h("div", { class: "row" }, adder));
  }

  /**
   * Trades the item at `index` with the one at `other`. The focus goes with it, so that it can be moved on.
   * @param {Binding} list
   * @param {number} index
   * @param {number} other
   * @param {number} count
   */
  #mover(list, index, other, count) {
    const way = other < index ? "up" : "down";
    const move = () => {
      const [path, items] = [list.path(), list.get()];
      this.#folds.closeWithin(path);
      list.set(items.with(index, items[other]).with(other, items[index]));
      const movers = [...(this.#fieldAt([...path, other])?.querySelectorAll(":scope > .movers > :enabled") ?? [])];
      /** @type {HTMLElement | undefined} */ (movers.at(way === "up" ? 0 : -1))?.focus();
    };
    return Object.assign(iconButton(way, `Move ${way}`, move), { disabled: other < 0 || other >= count });
  }

  /**
   * @param {Binding} item
   * @param {...import("../../lib/ui/dom.js").Child} content
   */
  #row(item, ...content) {
    const element = h(
      "div",
      { class: "item" },
      content,
      iconButton("close", "Remove", () => item.set(undefined)),
    );
    this.#fields.push({ element, binding: item });
    return element;
  }

  /**
   * @param {string} name
   * @param {Binding} binding
   * @param {(place: import("./new-items.js").Place) => [string | number, unknown]} grow gives the new item's key,
   *   and the collection with that item
   */
  #adder(name, binding, grow) {
    const add = () => {
      const place = this.#placeOf(binding);
      const [key, grown] = grow(place);
      binding.set(grown);
      // What is typed next replaces the value that the item starts with.
      const input = this.#fieldAt([...place.path, unmarkGlyph(`${key}`)])?.querySelector("input");
      input?.focus();
      input?.select();
    };
    return button(ADDERS[name] ?? `Add ${name}`, add, { class: "adder" });
  }

  /** @param {Binding} binding that of a list or a table */
  #placeOf(binding) {
    const { schema: root, vocabulary } = this.context;
    const [path, others] = [binding.path(), Object.values(binding.get() ?? {})];
    return { root, id: this.id, data: this.root.get(), vocabulary, path, others };
  }
}
