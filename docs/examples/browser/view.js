// Draws what the hero sees and remembers. Whatever has no sprite is drawn as its glyph.
import { cellsOf, HEALTH } from "./rules.js";

/** @import { Art } from "./undercroft/undercroft.mjs" */
/** @import { Stay } from "./rules.js" */

const CELL = 32;
const ENDS = { won: "You have won! N starts a new game.", dead: "You have died. N starts a new game." };
const screen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
const picture = new Image();
/** @type {Art | null} */
let art = null;

/** @type {(selector: string, text: string) => void} */
const write = (selector, text) => document.querySelector(selector)?.replaceChildren(text);
/** @param {string} message */
export const showError = (message) => write("[role=alert]", message);

/** @param {Art | null} found */
export async function useArt(found) {
  art = found;
  if (art) await Object.assign(picture, { src: art.picture }).decode();
}

/** @param {number[]} at @param {string} color */
function fill([x, y], color) {
  screen.fillStyle = color;
  screen.fillRect(x * CELL, y * CELL, CELL, CELL);
}

/** @param {number[]} area @param {number[] | null | undefined} corner @param {string} glyph @param {string} color */
function stamp([x, y, width = 1, height = 1], corner, glyph, color) {
  if (art && corner)
    screen.drawImage(
      picture,
      corner[0],
      corner[1],
      art.size,
      art.size,
      x * CELL,
      y * CELL,
      width * CELL,
      height * CELL,
    );
  else Object.assign(screen, { fillStyle: color }).fillText(glyph, (x + width / 2) * CELL, (y + height / 2) * CELL + 2);
}

/** The level's rows as they look now. A hidden door looks like a wall beside it. @param {Stay} stay */
function rowsOf({ level, changes, isSecret }) {
  /** @param {string} glyph */
  const isWall = (glyph) => glyph && glyph !== level.roles.earth && !level.tiles[glyph].passable;
  /** @type {(x: number, y: number) => string} */
  const wallBy = (x, y) => [level.rows[y][x - 1], level.rows[y - 1]?.[x]].find(isWall) ?? level.roles.wall;
  return level.rows.map((row, y) =>
    row.replace(/./g, (glyph, x) => (isSecret([x, y]) ? wallBy(x, y) : (changes.glyphs[`${x},${y}`] ?? glyph))),
  );
}

/** @param {Stay} stay */
export function draw(stay) {
  const { level, hero, changes, inSight } = stay;
  const view = [screen.canvas.width / CELL, screen.canvas.height / CELL];
  const corner = hero.at.map((along, axis) => along - Math.floor(view[axis] / 2));
  /** @param {number[]} at */
  const isSeen = (at) => stay.tileAt(at) && changes.seen[at[1] * level.width + at[0]];
  const rows = rowsOf(stay);
  const spriteAt = art?.tiles({ ...level, rows });
  screen.reset();
  screen.translate(-corner[0] * CELL, -corner[1] * CELL);
  Object.assign(screen, { font: "bold 26px monospace", textAlign: "center", textBaseline: "middle" });
  screen.imageSmoothingEnabled = false;

  for (const [x, y] of cellsOf(corner, view).filter(isSeen)) {
    fill([x, y], level.tiles[rows[y][x]].color);
    stamp([x, y], spriteAt?.(x, y), rows[y][x], "#fff4");
    if (stay.isLocked([x, y]) && !stay.isSecret([x, y])) fill([x, y], "#e3c34166");
  }
  for (const thing of [...stay.things().filter(({ kind }) => kind !== "hostile"), ...stay.foes()]) {
    const cells = stay.cellsOf(thing);
    if (thing.kind === "marker" || (thing.kind === "trap" && !changes.found.includes(thing.uid))) continue;
    if (cells.some((at) => (thing.kind === "hostile" ? inSight.has(`${at}`) : isSeen(at))))
      stamp([...cells[0], ...(thing.size ?? [])], art?.thing(thing.id), thing.glyph, thing.color);
  }
  for (const at of cellsOf(corner, view)) if (!inSight.has(`${at}`)) fill(at, isSeen(at) ? "#0009" : "#000");
  fill(hero.at, "#0008");
  stamp(hero.at, null, "@", hero.end === "dead" ? "#ff7b72" : "#fff");

  const names = hero.pack.map(({ id }) => id);
  const pack = [...new Set(names)].map((id) => `${id} ×${names.filter((each) => each === id).length}`);
  write("[role=status]", `Depth ${level.depth}${level.branch ? ` of ${level.branch}` : ""}, at ${hero.at}`);
  write("#hero", `Seed ${level.seed} · Damage ${stay.damage()} · Armor ${stay.best("armor")} · Health ${hero.health}`);
  write("[role=log]", [...stay.log, ...(hero.end ? [ENDS[hero.end]] : [])].slice(-3).join("\n"));
  write("#pack", [...(hero.money ? [`${hero.money} in money`] : []), ...pack].join(", "));
  document.querySelector("meter")?.setAttribute("value", `${hero.health / HEALTH}`);
  showError("");
}
