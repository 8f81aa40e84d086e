// The library's rooms, as the nodes and the picker show them.

import { pictureUrl } from "../../canvas/art.js";

/** @import { FileSummary } from "../../library/cards.js" */

/** @type {(rooms: FileSummary[], names: string[]) => FileSummary[]} Gives the rooms with one of these ids or tags. */
export const roomsNamed = (rooms, names) =>
  rooms.filter(({ id, tags }) => names.includes(id) || tags.some((tag) => names.includes(tag)));

/** @type {(room: FileSummary) => string | undefined} A room whose drawing cannot be read has no picture. */
export function pictureOf({ ref, etag, size }) {
  return size && pictureUrl(ref, 8, etag.slice(1, 9));
}
