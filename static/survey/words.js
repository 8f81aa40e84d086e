/** @type {Record<string, import("./types.js").Section>} */
export const SECTIONS = {
  kind: "kinds",
  thing: "things",
  category: "categories",
  encounter: "encounters",
  quadrant: "quadrants",
  room: "drawn_rooms",
  machine: "machines",
  quest: "quests",
  event: "events",
  rooms: "rooms",
  clock: "clock",
  metric: "metrics",
};

/** @type {Record<string, string>} */
export const MEANINGS = {
  "rooms.total": "Placeholder rooms.",
  "rooms.wanted": "Rooms that the recipe's usage asks to fill.",
  "rooms.filled": "Rooms that got an encounter.",
  "rooms.short": "Rooms that were wanted and for which nothing fitted.",
  "rooms.usage": "The percent of rooms that were filled.",
  "clock.dash_turns": "Turns to the nearest exit.",
  "clock.dash_alert": "Alert on reaching the nearest exit.",
  "clock.things_alert": "The alert that all the level's things would add.",
  "clock.required_turns": "Turns to visit each required encounter and leave.",
  "clock.required_alert": "Alert after visiting each required encounter.",
  "clock.clear_turns": "Turns to walk up to every thing and leave.",
  "clock.clear_alert": "Alert after using every thing.",
  "metric.openness": "The percent of cells that are passable.",
  "metric.loops": "Islands that can be walked round, pillars aside.",
  "metric.dead_ends": "Branches that must be walked back out of, niches aside.",
  "metric.path_length": "Steps to the farthest exit, with no hidden tile.",
  "metric.hidden_share": "The percent of reachable cells that lie behind a hidden tile.",
  "metric.reward": "The sum of the things' `reward` props. An item without one counts 1.",
  "metric.threat": "The sum of the things' `threat` props. A hostile or a trap without one counts 1.",
  "metric.bleed": "Pairs of encounters within 12 steps of each other.",
};

/**
 * @param {import("./types.js").Survey} survey
 * @param {string} name such as `kind.item`
 * @returns {import("./types.js").Figure | undefined}
 */
export function figureOf(survey, name) {
  const [family, ...member] = name.split(".");
  const section = Object.hasOwn(SECTIONS, family) ? survey[SECTIONS[family]] : {};
  return Object.hasOwn(section, member.join(".")) ? section[member.join(".")] : undefined;
}

/**
 * @param {number} value
 * @param {number} [digits] exactly this many; else up to two
 */
export function number(value, digits) {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits ?? 2 });
}

/**
 * Never rounded to 0 or 100, which would hide the one level that matters.
 * @param {number} share
 */
export function percent(share, digits = 1) {
  const least = 10 ** -digits;
  if (share > 0 && share * 100 < least) return `<${least}%`;
  if (share < 1 && share * 100 > 100 - least) return `>${100 - least}%`;
  return `${(share * 100).toFixed(digits)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function many(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A bin, which holds its lower edge and not its upper one.
 * @param {number} from
 * @param {number} width
 * @param {boolean} whole whether the figure is a count
 */
export function binText(from, width, whole) {
  if (whole) return width === 1 ? number(from) : `${number(from)}–${number(from + width - 1)}`;
  return `${number(from)} to under ${number(from + width)}`;
}

/** @param {string} name */
export function isCount(name) {
  return !/^(rooms\.usage|clock\..*_alert|metric\.(openness|hidden_share|reward|threat))$/.test(name);
}

/** @param {string} at */
export const timeText = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });

/**
 * Which levels a job covers.
 * @param {import("./types.js").Heading} job
 */
export function levelsText({ recipe, seeds, depths, options }) {
  const span = depths.length > 1 ? `depths ${depths[0]} to ${depths.at(-1)}` : `depth ${depths[0]}`;
  const settings = Object.entries(options).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return [recipe, `${seeds.includes("..") ? "seeds" : "seed"} ${seeds}`, span, ...settings].join(", ");
}

/** @type {Record<string, string>} */
const FOLDERS = {
  encounter: "encounters",
  quadrant: "quadrants",
  room: "rooms",
  machine: "machines",
  quest: "quests",
  event: "events",
};

/**
 * The file that a figure counts, or in which its subject is declared.
 * @param {string} name
 */
export function refOf(name) {
  const [family, ...member] = name.split(".");
  if (family === "thing" || family === "kind") return "library";
  return Object.hasOwn(FOLDERS, family) ? `${FOLDERS[family]}/${member.join(".")}` : undefined;
}
