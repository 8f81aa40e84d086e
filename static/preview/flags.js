// The flags among the options of an address.

const PREFIX = "flags=";

/**
 * A bare word, or a list of them, is read as the server reads it.
 * @param {string[]} settings
 * @returns {string[]}
 */
export function flagsIn(settings) {
  const text = settings.findLast((each) => each.startsWith(PREFIX))?.slice(PREFIX.length) ?? "[]";
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return text.match(/[\w-]+/g) ?? [];
  }
}

/**
 * The settings, with just these flags.
 * @param {string[]} settings
 * @param {string[]} flags
 */
export function withFlags(settings, flags) {
  const others = settings.filter((each) => !each.startsWith(PREFIX));
  return flags.length ? [...others, PREFIX + JSON.stringify([...new Set(flags)])] : others;
}
