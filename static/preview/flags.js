// Reads and writes the options of an address, each of which is a `KEY=VALUE` setting.

/** A game passes this and an agent's id as a flag, once the player has stopped that agent. */
export const DEFEATED = "defeated-";

/** @param {string} setting */
export const pathOf = (setting) => setting.split("=")[0].trim();

/**
 * The value of one option, or undefined if it is not set or is TOML that only the server can read.
 * @param {string[]} settings
 * @param {string} path
 * @returns {any}
 */
export function optionIn(settings, path) {
  const text = settings.findLast((each) => pathOf(each) === path)?.replace(/^[^=]*=/, "");
  try {
    return text && JSON.parse(text);
  } catch {
    // The server takes a bare word, or a list of them, for flags.
    return path === "flags" ? (text?.match(/[\w-]+/g) ?? undefined) : undefined;
  }
}

/**
 * The settings with one option replaced. An option at its usual value is left out.
 * @param {string[]} settings
 * @param {string} path
 * @param {unknown} value
 * @param {unknown} [usual]
 */
export function withOption(settings, path, value, usual) {
  const [others, text] = [settings.filter((each) => pathOf(each) !== path), JSON.stringify(value)];
  return text === JSON.stringify(usual) ? others : [...others, `${path}=${text}`];
}

/** @type {(settings: string[]) => string[]} */
export const flagsIn = (settings) => [optionIn(settings, "flags") ?? []].flat().map(String);

/** @type {(settings: string[], flags: string[]) => string[]} */
export const withFlags = (settings, flags) => withOption(settings, "flags", [...new Set(flags)], []);

/** @type {(settings: string[], more: string[]) => string[]} */
export const withMoreFlags = (settings, more) =>
  more.length ? withFlags(settings, [...flagsIn(settings), ...more]) : settings;

/** @type {(settings: string[], isDropped: (flag: string) => boolean) => string[]} */
export function withoutFlags(settings, isDropped) {
  const kept = flagsIn(settings).filter((flag) => !isDropped(flag));
  return kept.length === flagsIn(settings).length ? settings : withFlags(settings, kept);
}
