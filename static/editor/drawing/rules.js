// The glyphs that `vary` rules name. A draft's rules may be half written.
import { isTable, markGlyph, unmarkGlyph } from "../../lib/json.js";

/** @typedef {import("../../lib/types.js").Data} Data */

/** @type {(data: Data | null) => Data[]} */
export const rulesOf = (data) => (Array.isArray(data?.vary) ? data.vary.filter(isTable) : []);

/** @type {(rule: Data) => string[]} */
export const glyphsRead = (rule) => [...[rule.glyphs ?? rule.blocks ?? []].flat().join("")];

/** @type {(rule: Data) => string[]} */
export const glyphsWritten = (rule) =>
  [rule, rule.parts ?? []]
    .flat()
    .flatMap((each) => Object.keys(each?.into ?? {}).map(unmarkGlyph))
    .concat(rule.blocks ? glyphsRead(rule) : []);

/**
 * A rule, or a part of one, with one glyph changed for another.
 * @param {Data} rule
 * @param {string} from
 * @param {string} to
 * @returns {Data}
 */
export function withGlyph(rule, from, to) {
  const swap = (/** @type {string} */ text) => String(text).replaceAll(from, () => to);
  const into = Object.entries(rule.into ?? {}).map(([glyph, weight]) => [markGlyph(swap(unmarkGlyph(glyph))), weight]);
  return {
    ...rule,
    ...(rule.glyphs && { glyphs: swap(rule.glyphs) }),
    ...(Array.isArray(rule.blocks) && { blocks: rule.blocks.map(swap) }),
    ...(rule.into && { into: Object.fromEntries(into) }),
    ...(Array.isArray(rule.parts) && { parts: rule.parts.map((part) => withGlyph(part, from, to)) }),
  };
}
