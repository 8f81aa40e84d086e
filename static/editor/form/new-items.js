// A new item of a list or a table starts valid, as far as the library has something for it to name.

import { markGlyph } from "../../lib/json.js";
import { namesOf, resolve, suggestions } from "./schema.js";
import { itemName } from "./words.js";

/** @typedef {import("./schema.js").Schema} Schema */
/**
 * @typedef {object} Place Where an item is added.
 * @property {Schema} root the schema of the file
 * @property {string} id the id of the file
 * @property {Data} data the whole file
 * @property {Vocabulary} vocabulary
 * @property {KeyPath} path the path of the list or table
 * @property {any[]} others the items that it has
 */

const GLYPHS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!$%&*?@^~"];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @type {(choices: string[], taken: unknown[]) => string | undefined} */
const firstFree = (choices, taken) => choices.find((choice) => !taken.includes(choice));

/** @type {(stem: string, taken: unknown[]) => string} Gives a name such as `goal-2`. */
const freeName = (stem, taken) =>
  firstFree(
    [0, ...taken].map((_, index) => `${stem}-${index + 1}`),
    taken,
  ) ?? stem;

/** @type {(items: any, key: string) => any[]} A malformed file may hold anything in place of the items. */
const valuesOf = (items, key) => Object.values(items ?? {}).flatMap((item) => item?.[key] ?? []);

/** @type {(place: Place) => string[]} */
const openGlyphs = ({ vocabulary: { tiles } }) =>
  [tiles.floor, ...Object.values(tiles)].flatMap((tile) => (tile?.passable ? [tile.glyph] : []));

/** @type {(place: Place) => string | undefined} */
function freeGlyph({ data, vocabulary: { tiles, legend } }) {
  const meant = [...valuesOf(tiles, "glyph"), ...valuesOf(data.tiles, "glyph"), ...Object.keys(legend)];
  const own = [...Object.keys(data.legend ?? {}), data.grid, ...valuesOf(data.vary, "glyphs")].join("");
  return firstFree(GLYPHS, [...meant, ...own]);
}

/** @type {(place: Place) => string | undefined} Goes round the hues by the golden angle, which keeps them far apart. */
function freeColor({ data }) {
  const taken = [...valuesOf(data.tiles, "color"), ...valuesOf(data.things, "color")];
  const colors = [0, ...taken].map((_, turn) => {
    const channels = [0, 1, 2].map((third) => 150 + 80 * Math.cos(turn * GOLDEN_ANGLE + (third * 2 * Math.PI) / 3));
    return `#${channels.map((channel) => Math.round(channel).toString(16)).join("")}`;
  });
  return firstFree(colors, taken);
}

/** @type {(place: Place) => string[]} Gives what a trigger can join: a floor's drawn marks, or a machine's features. */
function marks({ data }) {
  const drawn = Object.entries(data.legend ?? {}).filter(([glyph]) => String(data.grid).includes(glyph));
  return [...valuesOf(Object.fromEntries(drawn), "marks"), ...valuesOf(data.features, "id")];
}

/** @type {(place: Place) => Data} Gives a mark of one cell as the key, and another, of passable cells, as the lock. */
function lockMarks(place) {
  const { data, vocabulary } = place;
  const cells = [...String(data.grid)].map((glyph) => data.legend?.[glyph]).filter((entry) => entry?.marks);
  const marked = (/** @type {string} */ mark) => cells.filter((entry) => [entry.marks].flat().includes(mark));
  const isOpen = (/** @type {Data} */ entry) => vocabulary.tiles[entry.tile ?? "floor"]?.passable;
  const key = marks(place).find((mark) => marked(mark).length === 1);
  return { key, cells: marks(place).findLast((mark) => mark !== key && marked(mark).every(isOpen)) };
}

/** @type {(place: Place) => Data} Puts a thing on a mark, or on a cell of plain floor if there is no mark. */
function somewhere(place) {
  const [on] = marks(place);
  const rows = String(place.data.grid).split("\n");
  const [floor] = openGlyphs(place);
  const y = rows.findIndex((row) => row.includes(floor));
  return on ? { on } : { at: y < 0 ? undefined : [rows[y].indexOf(floor), y] };
}

/** @type {(place: Place) => Data} Gives a thing of one cell, since a big one may have no room. */
const someThing = ({ vocabulary: { things } }) => ({
  thing: Object.keys(things).find((name) => String(things[name].size) === "1,1"),
});

/** @type {(place: Place) => Data} Gives weights that make a rule's glyph plain floor. */
const intoFloor = (place) => ({ into: { [markGlyph(openGlyphs(place)[0] ?? ".")]: 1 } });

/** @type {(place: Place) => Data} Gives the first depth that is free, and another recipe that is deep enough, or else a floor. */
function handoff({ id, others, vocabulary }) {
  const spans = others.map((other) => [other?.depth].flat());
  let depth = 1;
  while (spans.some((span) => span[0] <= depth && depth <= span.at(-1))) depth++;
  const recipe = vocabulary.files.recipes.find((name) => name !== id && vocabulary.depths[name] >= depth);
  return recipe ? { depth, recipe } : { depth, floor: vocabulary.files.floors[0] };
}

/** @type {(place: Place) => Data} Gives a recipe without branches, which makes no circle, and an id that no run has. */
function branch({ id, others, vocabulary: { branches } }) {
  const recipe = Object.keys(branches).find((name) => name !== id && !branches[name].length);
  return { id: freeName("branch", [...valuesOf(others, "id"), ...Object.values(branches).flat()]), recipe, depths: 1 };
}

/** @type {Record<string, (place: Place) => Data>} What each sort of item needs beyond what its schema says, by title. */
const STARTS = {
  Add: (place) => ({ ...someThing(place), count: 1 }),
  Branch: branch,
  Budget: () => ({ most: 100 }),
  Company: someThing,
  Feature: someThing,
  Fixture: someThing,
  FloorLock: lockMarks,
  Goal: ({ data }) => ({ schemes: valuesOf(data.schemes, "id").slice(0, 1) }),
  Handoff: handoff,
  LooseThing: (place) => ({ ...someThing(place), ...somewhere(place) }),
  Requirement: ({ vocabulary: { files } }) => {
    const noun = ["encounter", "room", "machine"].find((each) => files[`${each}s`].length > 0) ?? "encounter";
    return { [noun]: files[`${noun}s`][0] };
  },
  Retile: ({ vocabulary: { tiles } }) => {
    const open = Object.keys(tiles).filter((name) => tiles[name].passable);
    return { tiles: open[0], into: open[1] ?? open[0] };
  },
  Role: (place) => ({ ...someThing(place), motives: valuesOf(place.data.motives, "id").slice(0, 1) }),
  Scheme: ({ data }) => ({ roles: [firstFree(valuesOf(data.roles, "id"), [data.villain]) ?? ""] }),
  SheetSpec: ({ data: { tileset } }) => ({ image: tileset?.image, size: tileset?.size }),
  Shuffle: (place) => {
    const undrawn = openGlyphs(place).filter((glyph) => !String(place.data.grid).includes(glyph));
    return { blocks: [...new Set([...undrawn, ...openGlyphs(place)])].slice(0, 2) };
  },
  Split: (place) => ({ glyphs: freeGlyph(place), parts: [intoFloor(place)] }),
  SplitPart: (place) => ({ count: 1, ...intoFloor(place) }),
  Subst: (place) => ({ glyphs: freeGlyph(place), ...intoFloor(place) }),
  Swap: someThing,
  Target: ({ others, vocabulary: { heroes } }) => ({
    persona: firstFree(heroes, valuesOf(others, "persona")) ?? heroes[0],
    value: [100, 50],
  }),
  ThingSpec: (place) => ({ color: freeColor(place) }),
  TileSpec: (place) => ({ glyph: freeGlyph(place), color: freeColor(place) }),
  Trigger: (place) => ({ on: "reach", source: marks(place)[0], effect: "wake", target: marks(place).at(-1) }),
};

/** @type {Record<string, (place: Place) => string>} What to do first if a start finds nothing to name, by title. */
const FIRST_STEPS = {
  Branch: () => "First add another recipe to make its levels.",
  FloorLock: () => "First draw two glyphs whose legend entries have marks: the door, and one cell for its key.",
  Handoff: () => "First add another recipe that is deep enough, or draw a floor.",
  LooseThing: () => "First draw some floor for it to stand on.",
  Requirement: () => "First draw an encounter.",
  SheetSpec: () => "First name the tileset's own picture and its size.",
  Trigger: ({ root }) =>
    root.properties.features ? "First add a feature." : "First draw a glyph whose legend entry has a mark.",
};

/**
 * Says what must be made before an item can start valid, or gives null if it can now.
 * @param {Schema} unresolved the schema of the item
 * @param {Place} place
 */
export function firstStep(unresolved, place) {
  const { title } = resolve(unresolved, place.root);
  const isLacking = title in FIRST_STEPS && Object.values(STARTS[title](place)).includes(undefined);
  return isLacking ? FIRST_STEPS[title](place) : null;
}

/**
 * @param {Schema} unresolved the schema of the item, or of one of its keys
 * @param {Place} place
 * @param {string} [key] that key
 * @returns {any}
 */
export function newItem(unresolved, place, key = "") {
  const schema = resolve(unresolved, place.root);
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (schema.properties) {
    /** @type {string[]} */
    const required = schema.required ?? [];
    const own = Object.entries(STARTS[schema.title]?.(place) ?? {});
    return Object.fromEntries([
      ...required.map((name) => [name, newItem(schema.properties[name], place, name)]),
      ...own.filter(([name, value]) => value !== undefined && name in schema.properties),
    ]);
  }
  if (schema.type === "array") return Array.from({ length: schema.minItems ?? 0 }, () => newItem(schema.items, place));
  if (schema.type === "object") return {};
  if (["number", "integer"].includes(schema.type ?? schema.anyOf?.[0].type)) return 1;
  const { vocabulary, path, others } = place;
  const [offers, taken] = [namesOf(schema, vocabulary) ?? suggestions([key], vocabulary, false), valuesOf(others, key)];
  const isFreeText = ["id", "text", "title", "prop"].includes(key);
  return firstFree(offers, taken) ?? (isFreeText ? freeName(itemName(path.at(-1)), taken) : (offers[0] ?? ""));
}

/**
 * Gives the key and the value of a table's new entry.
 * @param {Schema} valueSchema
 * @param {Place} place
 * @param {string[]} taken the keys that the table has
 * @returns {[string, any]}
 */
export function newEntry(valueSchema, place, taken) {
  const { vocabulary, path } = place;
  const table = path.at(-1);
  const offers = table === "settings" ? [place.data.steps ?? []].flat() : suggestions(path, vocabulary, true);
  const value = newItem(valueSchema, place);
  if (table === "legend") return [freeGlyph(place) ?? "", value];
  if (table === "into") return [firstFree(openGlyphs(place).map(markGlyph), taken) ?? "", value];
  // A role starts with the tile of its own name, and a prop with a name that means nothing yet.
  const role = table === "roles" && offers.find((name) => !taken.includes(name) && name in vocabulary.tiles);
  if (role) return [role, role];
  return [(table !== "props" && firstFree(offers, taken)) || freeName(itemName(table), taken), value];
}
