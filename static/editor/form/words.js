// This module names the parts of a file as a form does, and puts the server's problems into those words.

/** @type {Map<unknown, string>} These collections are not called by the regular plural of their item. */
const IRREGULAR = new Map([
  ["legend", "legend entry"],
  ["require", "requirement"],
  ["into", "glyph"],
  ["mix", "category"],
  ["entrance", "tile"],
  ["handoff", "handoff"],
  ["inside", "company"],
  ["vary", "rule"],
  ["settings", "step"],
]);
/** @type {[RegExp, string][]} */
const PLURALS = [
  [/(?<=[^aeiou])ies$/, "y"],
  [/(?<=ss|sh|tch|nch|x)es$/, ""],
  [/(?<![su])s$/, ""],
];
/** The user names the entries of these tables. */
const TABLES = ["tiles", "things", "legend", "into", "props", "mix", "roles", "entrance", "settings"];

/** @type {[RegExp, string][]} These replace the phrases about TOML's own notation. */
const NOTATION = [
  [/must (have at least 1 character|be a name of .*)\. It is ''\./, "is empty."],
  [/ in quotes| in \[ \]|, or two of them as \[first, last\]/, ""],
  [/, or a range as \[lowest, highest\]/, ", and a range must not fall"],
  [/ It is \[.*\]\.$/, ""],
  [/^Correct `.*`\.$/, ""],
  [/^Add `\w+ = \.\.\.`\.$/, "Fill it in."],
];

/**
 * Gives the word for one item of a collection, such as "entry" for `entries`. Failing that, it is "item".
 * @param {string | number | undefined} key
 */
export function itemName(key) {
  const plural = PLURALS.find(([ending]) => ending.test(String(key)));
  return (
    IRREGULAR.get(key) ??
    (plural
      ? String(key)
          .replace(...plural)
          .replaceAll("_", " ")
      : "item")
  );
}

/** @param {string | number} key */
export const labelOf = (key) =>
  String(key)
    .replaceAll("_", " ")
    .replace(/^./, (letter) => letter.toUpperCase());

/**
 * Names a place in a file, such as `“Glyphs” of rule 2`.
 * @param {KeyPath} path
 */
function placeOf(path) {
  const parts = [];
  for (let index = 0; index < path.length; index++) {
    const [key, item] = [path[index], path[index + 1]];
    if (typeof item === "number" && itemName(key) === "item") parts.push(`“${labelOf(key)}”`, `item ${item + 1}`);
    else if (typeof item === "number") parts.push(`${itemName(key)} ${item + 1}`);
    else if (item !== undefined && TABLES.includes(`${key}`)) parts.push(`the ${itemName(key)} '${item}'`);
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
