// Loads levels, takes keys, and saves after each turn. The bundle is in ./undercroft/.
// The address may pick the run, as in ?recipe=monastery&seed=42&flags=ally. Each address has its own save.
import { newHero, Stay } from "./rules.js";
import { load } from "./undercroft/undercroft.mjs";
import { draw, showError, useArt } from "./view.js";

/** @typedef {{depth: number, branch: string | null, visit: number}} Place */
/**
 * A save holds no level. It holds what makes each one again, and what the player has changed there.
 * @typedef {{recipe: string, seed?: string, options: {flags: string[]}, library?: string, place: Place,
 *   hero: import("./rules.js").Hero, levels: Record<string, import("./rules.js").Changes>}} Save
 */

const SLOT = `undercroft-game:${location.pathname}${location.search}`;
/** @type {Record<string, number[]>} */
const STEPS = {
  ...{ ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] },
  ...{ Numpad8: [0, -1], Numpad6: [1, 0], Numpad2: [0, 1], Numpad4: [-1, 0] },
  ...{ Numpad9: [1, -1], Numpad3: [1, 1], Numpad1: [-1, 1], Numpad7: [-1, -1] },
};

const library = await load().catch((error) => {
  showError(error.message);
  throw error;
});
/** @type {{save: Save, stay: Stay} | undefined} */
let game;
let isBusy = false;

/** @param {Save} save @param {Place} place */
async function enter(save, place) {
  const { depth, branch, visit } = place;
  const name = `${branch ?? ""}/${depth}/${visit}`;
  // `library` gets the level from the release that the game began in. `fingerprint` makes any other level an error.
  const release = { library: save.library, fingerprint: save.levels[name]?.fingerprint };
  const options = { ...save.options, visit };
  const level = await library.generate(save.recipe, { seed: save.seed, depth, branch, options, ...release });
  const stay = new Stay(level, save.hero, save.levels[name]);
  Object.assign(save, { seed: level.seed, library: level.library, place });
  save.levels[name] = stay.changes;
  game = { save, stay };
  return stay;
}

async function newGame() {
  const query = new URLSearchParams(location.search);
  const recipe = query.get("recipe") ?? library.firstRecipe ?? library.recipes[0];
  const run = {
    recipe,
    seed: query.get("seed") ?? undefined,
    options: { flags: query.get("flags")?.split(",") ?? [] },
  };
  const place = { depth: 1, branch: null, visit: 0 };
  (await enter({ ...run, place, hero: newHero(), levels: {} }, place)).arrive();
}

async function resume() {
  const saved = localStorage.getItem(SLOT);
  if (!saved) return newGame();
  try {
    const save = JSON.parse(saved);
    (await enter(save, save.place)).look();
  } catch (error) {
    throw new Error(`The saved game cannot be loaded. N starts a new one. ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Save} save @param {Stay} stay */
async function takeStairs(save, stay) {
  const stairs = stay.stairsAt(save.hero.at);
  if (!stairs) return stay.say("There are no stairs here.");
  const { direction, to, branch, visit = 0, key } = stairs;
  if (key && !save.hero.pack.some(({ id }) => id === key)) return stay.say(`These stairs need the ${key}.`);
  if (to === null) return direction === "down" ? stay.leaveRun() : stay.say("There is no way back.");
  const from = save.place;
  stay.changes.leftAt = save.hero.at;
  (await enter(save, { depth: to, branch, visit })).arrive(direction === "up" ? from : undefined);
}

/** Runs one action, and then draws and saves. Keys are ignored meanwhile. @param {() => unknown} action */
async function play(action) {
  isBusy = true;
  try {
    await action();
    if (!game) return;
    draw(game.stay);
    localStorage.setItem(SLOT, JSON.stringify(game.save));
  } catch (error) {
    showError(/** @type {Error} */ (error).message);
  } finally {
    isBusy = false;
  }
}

await play(async () => {
  await useArt(await library.art());
  await resume();
});

addEventListener("keydown", (event) => {
  if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, step] = [event.key.toLowerCase(), STEPS[event.code]];
  if (key === "n" && (game?.save.hero.end || confirm("Give up this game?"))) play(newGame);
  if (!game || game.save.hero.end) return;
  const { save, stay } = game;
  if (step) play(() => stay.move(step));
  else if (key === "enter") play(() => takeStairs(save, stay));
  else if (key === " ") play(() => stay.search());
  else if (key === "h") play(() => stay.heal());
  else return;
  event.preventDefault();
});
