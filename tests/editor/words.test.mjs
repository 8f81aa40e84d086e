import assert from "node:assert/strict";
import { test } from "node:test";
import { inFormWords, itemName } from "../../static/editor/form/words.js";

test("the item of a regular plural is named by rule", () => {
  const keys = ["gifts", "entries", "keys", "boxes", "branches", "caches", "bosses", "side_doors", "changes"];
  const items = ["gift", "entry", "key", "box", "branch", "cache", "boss", "side door", "change"];
  assert.deepEqual(keys.map(itemName), items);
});

test("any other key has a word of its own, or holds items", () => {
  const keys = ["vary", "settings", "thickness", "radius", "constructor", 3];
  assert.deepEqual(keys.map(itemName), ["rule", "step", "item", "item", "item", "item"]);
});

test("a problem names an item of a new key, an entry of a table and a key of a section", () => {
  const worded = (...key) => inFormWords({ key, message: `\`${key.join(".")}\` is wrong.`, fix: "" }).message;
  assert.equal(worded("gifts", 1, "count"), "“Count” of gift 2 is wrong.");
  assert.equal(worded("tiles", "moss", "glyph"), "“Glyph” of the tile 'moss' is wrong.");
  assert.equal(worded("pips", "metal"), "“Metal” of “Pips” is wrong.");
});
