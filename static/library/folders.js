/** @typedef {import("../lib/types.js").Vocabulary} Vocabulary */
/** @typedef {import("../lib/types.js").Recipe} Recipe */
/** @typedef {Template & {title: string, drawn: boolean}} Folder Its `noun` is also the name of its schema. */
/**
 * @typedef {object} Template A kind of new file.
 * @property {string} noun
 * @property {string} about
 * @property {(vocabulary: Vocabulary, recipes: Recipe[], generator: string) => object} blank a new file's data
 */

const USUAL_SIZE = 24;

/** @param {Recipe[]} recipes */
const sizeOf = (recipes) => recipes.find((recipe) => recipe.size)?.size ?? USUAL_SIZE;

/** @type {Record<string, Folder>} */
export const FOLDERS = {
  quadrants: {
    title: "Quadrants",
    noun: "quadrant",
    about: "A quadrant is a quarter of a map. Four of them, turned around the centre, make a level.",
    drawn: true,
    blank: (vocabulary, recipes) => {
      const size = sizeOf(recipes);
      const centre = `${(vocabulary.tiles.floor?.glyph ?? ".").repeat(Math.min(3, size - 1)).padStart(size)}\n`;
      return { size, grid: centre.repeat(Math.min(3, size - 1)) };
    },
  },
  encounters: {
    title: "Encounters",
    noun: "encounter",
    about: "An encounter is a small scene that is dug into one of a quadrant's placeholder rooms.",
    drawn: true,
    blank: ({ categories }) => ({
      category: categories.includes("reward") ? "reward" : (categories[0] ?? "reward"),
      grid: "",
    }),
  },
  rooms: {
    title: "Rooms",
    noun: "room",
    about: "A room is a drawn shape that dungeons join among the ones that they make up.",
    drawn: true,
    blank: () => ({ grid: "" }),
  },
  machines: {
    title: "Machines",
    noun: "machine",
    about: "A machine is a vault, a trap or a lair that a dungeon builds from constraints, not from a drawing.",
    drawn: false,
    blank: () => ({ site: "room" }),
  },
  quests: {
    title: "Quests",
    noun: "quest",
    about: "A quest is an objective in an overworld, behind a gate that opens once its giver has been met.",
    drawn: false,
    blank: ({ things }) => {
      /** @type {(kind: string) => string} */
      const first = (kind) =>
        Object.keys(things).find((id) => things[id].kind === kind) ?? Object.keys(things)[0] ?? kind;
      return { gate: "bridge", giver: { thing: first("neutral") }, objective: { thing: first("item") } };
    },
  },
  tables: {
    title: "Tables",
    noun: "table",
    about: "A table is a weighted list of things, such as loot or guards, for legends to draw from.",
    drawn: false,
    blank: () => ({ entries: [] }),
  },
  events: {
    title: "Events",
    noun: "event",
    about: "An event is a map-wide change, such as a cave-in, that a few levels of a run get.",
    drawn: false,
    blank: () => ({}),
  },
  recipes: {
    title: "Recipes",
    noun: "recipe",
    about: "A recipe is one kind of map: its size, its depths, and the encounters that it asks for.",
    drawn: false,
    blank: (_, recipes, generator) => ({
      generator,
      depths: generator === "overworld" ? 1 : 10,
      ...(generator === "garrison" && { size: sizeOf(recipes), usage: 50 }),
    }),
  },
};

/** @type {Template} An encounter that only overworlds use. */
export const SITE = {
  noun: "site",
  about: "A site is a town, a camp or a landmark in an overworld. What is not drawn stays open country.",
  blank: (_, recipes) => ({
    category: recipes.find(({ generator }) => generator === "overworld")?.categories[0] ?? "landmark",
    use: ["overworld"],
    grid: "",
  }),
};
