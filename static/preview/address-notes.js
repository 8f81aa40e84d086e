import { button, h } from "../lib/ui/dom.js";
import { OF_THE_LEVEL } from "./level-keys.js";

const KNOWN_KEYS = [
  ..."recipe seed depth set library event plot step view panel overlays cell encounter camera".split(" "),
  ..."persona carry orders turn agent".split(" "),
];

/**
 * What the address holds and no control shows: a pinned library, and keys that mean nothing.
 * @param {import("../lib/address.js").Address} address
 * @param {string} today the hash of the folder
 */
export function addressNotes(address, today) {
  const pinned = address.query.get("library");
  const unknown = [...new Set(address.query.keys())].filter((key) => !KNOWN_KEYS.includes(key));
  const age =
    pinned && today.startsWith(pinned) ? "That is today's, but edits will not show." : "Later edits do not show.";
  const unpin = () => address.set({ library: null, step: null, cell: null });
  const drop = () => address.set(Object.fromEntries(unknown.map((key) => [key, null])), "replace");
  return [
    Boolean(pinned) &&
      h(
        "div",
        { class: "banner pinned", role: "status" },
        h("span", {}, "Pinned to library ", h("code", {}, pinned?.slice(0, 8)), `. ${age}`),
        button("Use today's library", unpin),
      ),
    address.query.has("plot") &&
      h(
        "div",
        { class: "banner", role: "status" },
        h("span", {}, `The plot ${address.query.get("plot")} is forced into this run.`),
        button("Let the run draw one", () => address.set({ plot: null, ...OF_THE_LEVEL })),
      ),
    unknown.length > 0 &&
      h(
        "div",
        { class: "banner", role: "status" },
        h("span", {}, `The preview ignores ${unknown.map((key) => `“${key}”`).join(", ")} in its address.`),
        button("Take it out", drop),
      ),
  ];
}
