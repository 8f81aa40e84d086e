// JavaScript moves keys such as "1" to the front of an object, but the order of a rule's `into` is part of
// its meaning. So there, digit keys carry a mark for as long as they are in the browser.

const MARK = "\u200b";

/** @param {string} glyph */
export const markGlyph = (glyph) => (/^\d$/.test(glyph) ? MARK + glyph : glyph);

/** @param {string} key */
export const unmarkGlyph = (key) => (/^\u200b\d$/.test(key) ? key.slice(1) : key);

/** @param {string} text */
export function parseJson(text) {
  if (!text.includes('"into":')) return JSON.parse(text);
  // Inside a string a quote is escaped, so this can only match a key.
  const marked = text.replace(/([{,])"(\d)":/g, `$1"${MARK}$2":`);
  return JSON.parse(marked, (key, value) => {
    if (key === "into" || !isTable(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [unmarkGlyph(name), item]));
  });
}

/** @param {unknown} value */
export function writeJson(value) {
  return JSON.stringify(value).replace(/([{,])"\u200b(\d)":/g, '$1"$2":');
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
