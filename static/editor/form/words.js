// What a form calls the parts of a file, and the server's problems in those words.

/** @typedef {import("../../lib/types.js").KeyPath} KeyPath */
/** @typedef {import("../../lib/types.js").Problem} Problem */

/** @type {Record<string, string>} What one item of each collection is called. */
const ITEMS = {
  tiles: "tile",
  things: "thing",
  legend: "legend entry",
  entries: "entry",
  require: "requirement",
  fixtures: "fixture",
  parts: "part",
  into: "glyph",
  props: "prop",
  mix: "category",
  roles: "role",
  entrance: "tile",
  handoff: "handoff",
  features: "feature",
  triggers: "trigger",
  inside: "company",
  vary: "rule",
  changes: "change",
  rooms: "room",
  links: "link",
  budgets: "budget",
  locks: "lock",
  settings: "step",
  goals: "goal",
  schemes: "scheme",
  motives: "motive",
};

/** @type {[RegExp, string][]} What speaks of TOML's own notation. */
const NOTATION = [
  [/must (have at least 1 character|be a name of .*)\. It is ''\./, "is empty."],
  [/ in quotes| in \[ \]|, or two of them as \[first, last\]/, ""],
  [/, or a range as \[lowest, highest\]/, ", and a range must not fall"],
  [/ It is \[.*\]\.$/, ""],
  [/^Correct `.*`\.$/, ""],
  [/^Add `\w+ = \.\.\.`\.$/, "Fill it in."],
];

/** @param {string | number | undefined} key of a collection */
export const itemName = (key) => (Object.hasOwn(ITEMS, String(key)) ? ITEMS[String(key)] : "item");

/** @param {string | number} key */
export const labelOf = (key) =>
  String(key)
    .replaceAll("_", " ")
    .replace(/^./, (letter) => letter.toUpperCase());

/**
 * Such as `“Glyphs” of rule 2`.
 * @param {KeyPath} path
 */
function placeOf(path) {
  const parts = [];
  for (let index = 0; index < path.length; index++) {
    const [key, item] = [path[index], path[index + 1]];
    if (typeof item === "number" && !Object.hasOwn(ITEMS, key)) parts.push(`“${labelOf(key)}”`, `item ${item + 1}`);
    else if (typeof item === "number") parts.push(`${itemName(key)} ${item + 1}`);
    else if (item !== undefined && Object.hasOwn(ITEMS, key)) parts.push(`the ${itemName(key)} '${item}'`);
    else {
      parts.push(`“${labelOf(key)}”`);
      continue;
    }
    index++;
  }
  return parts.reverse().join(" of ");
}

/**
 * @param {Problem} problem
 * @returns {Problem}
 */
export function inFormWords(problem) {
  /** @param {string} text */
  const reworded = (text) => {
    let words = NOTATION.reduce((each, [notation, plain]) => each.replace(notation, plain), text);
    for (let length = problem.key.length; length > 0; length--) {
      const path = problem.key.slice(0, length);
      words = words.replaceAll(`\`${path.join(".")}\``, () => placeOf(path));
    }
    return words.replace(/^[a-z]/, (letter) => letter.toUpperCase());
  };
  return { ...problem, message: reworded(problem.message), fix: reworded(problem.fix) };
}
