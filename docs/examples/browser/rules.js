// The rules of the game. The level is never altered: what happens on it goes into `changes`, which a save keeps.

/** @import { Level, Stair, Thing } from "./undercroft/undercroft.mjs" */
/** @typedef {ReturnType<typeof newHero>} Hero */
/**
 * `gone` has uids, `found` those of traps and the ids of clues, `opened` the ids of locks, and `seen` a 0 or a 1 for each cell.
 * @typedef {{fingerprint: string, gone: string[], found: string[], opened: string[], seen: number[], leftAt?: number[],
 *   glyphs: Record<string, string>, foes: Record<string, {at: number[], health: number}>}} Changes
 */

export const HEALTH = 60;
const DAMAGE = 5;
const SIGHT = 9;

export const newHero = () => ({
  at: [0, 0],
  health: HEALTH,
  money: 0,
  pack: /** @type {Pick<Thing, "id" | "props">[]} */ ([]),
  end: /** @type {"won" | "dead" | null} */ (null),
});

/** @type {(a: number[], b: number[]) => boolean} */
const isSame = (a, b) => a[0] === b[0] && a[1] === b[1];
/** @type {(thing: Pick<Thing, "props">, prop: string, otherwise?: number) => number} */
const numberOf = ({ props }, prop, otherwise = 0) => (typeof props[prop] === "number" ? props[prop] : otherwise);
/** @type {(at: number[], reach: number) => number[][]} */
const square = ([x, y], reach) => cellsOf([x - reach, y - reach], [2 * reach + 1, 2 * reach + 1]);
/** @type {(at: number[], size?: number[] | null) => number[][]} */
export const cellsOf = ([x, y], size) => {
  const [width, height] = size ?? [1, 1];
  return Array.from({ length: width * height }, (_, n) => [x + (n % width), y + Math.floor(n / width)]);
};
/** A branch's key may be of any kind. @param {Thing} thing */
const canBeTaken = ({ kind, uid }) => ["item", "key", "pip"].includes(kind) || uid.startsWith("branch/");
/** Whether it is the run's last level, and has no way down. @param {Level} level */
const isBottom = ({ branch, below, exits }) => !branch && !below && !exits.length;

/** The hero's stay on one level. */
export class Stay {
  /** @type {string[]} */
  log = [];
  /** @type {Set<string>} */
  inSight = new Set();

  /** @param {Level} level @param {Hero} hero @param {Changes} [changes] those of an earlier stay */
  constructor(level, hero, changes) {
    const { fingerprint, width, height } = level;
    const seen = Array(width * height).fill(0);
    this.level = level;
    this.hero = hero;
    /** @type {Changes} */
    this.changes = changes ?? { fingerprint, gone: [], found: [], opened: [], seen, glyphs: {}, foes: {} };
    for (const foe of level.things.filter(({ kind }) => kind === "hostile"))
      this.changes.foes[foe.uid] ??= { at: foe.at, health: numberOf(foe, "health", 2 + 2 * numberOf(foe, "threat")) };
  }

  things = () => this.level.things.filter(({ uid }) => !this.changes.gone.includes(uid));
  foes = () => this.things().filter(({ kind }) => kind === "hostile");
  locks = () => this.level.locks.filter(({ id }) => !this.changes.opened.includes(id));
  /** @param {string} line */
  say = (line) => void this.log.push(line);
  /** @param {Thing} thing */
  cellsOf = (thing) => cellsOf(this.changes.foes[thing.uid]?.at ?? thing.at, thing.size);
  /** @type {(things: Thing[], at: number[]) => Thing[]} */
  on = (things, at) => things.filter((thing) => this.cellsOf(thing).some((cell) => isSame(cell, at)));
  /** @param {number[]} at */
  tileAt = (at) => this.level.tiles[this.changes.glyphs[`${at}`] ?? this.level.rows[at[1]]?.[at[0]]];
  /** @param {number[]} at */
  isSecret = (at) => this.tileAt(at)?.hidden && !this.changes.glyphs[`${at}`];
  /** @param {number[]} at */
  isLocked = (at) => this.locks().some(({ cells }) => cells.some((cell) => isSame(cell, at)));
  /** @param {number[]} at */
  isOpen = (at) => this.tileAt(at)?.passable && !this.isSecret(at) && !this.isLocked(at);
  /** @param {string} prop */
  best = (prop) => Math.max(0, ...this.hero.pack.map((item) => numberOf(item, prop)));
  damage = () => DAMAGE + this.best("damage");

  /** How many steps a cell is from the hero, with nothing in the way. @param {number[]} at */
  distance(at) {
    const [across, down] = at.map((along, axis) => Math.abs(along - this.hero.at[axis]));
    return this.level.moves === 8 ? Math.max(across, down) : across + down;
  }

  /** @param {number[][]} cells */
  isBeside = (cells) => cells.some((cell) => this.distance(cell) <= 1);

  /** Stairs are listed, or are a thing with `leads`. @param {number[]} at @returns {Omit<Stair, "at"> | undefined} */
  stairsAt(at) {
    const { stairs, depth, branch, options, below, below_branch, below_visit } = this.level;
    const hatch = this.on(this.things(), at).find(({ props }) => props.leads);
    const listed = stairs.findLast((each) => isSame(each.at, hatch?.at ?? at));
    if (listed || !hatch) return listed;
    const way = { direction: /** @type {const} */ ("down"), key: null };
    if (hatch.props.leads === "loop") return { ...way, to: depth, branch, visit: (options.visit ?? 0) + 1 };
    return { ...way, to: below, branch: below_branch, visit: below_visit };
  }

  /** A hero who comes up stands on stairs that lead back. @param {{depth: number, branch: string | null}} [below] */
  arrive(below) {
    const { stairs, start } = this.level;
    const back = [this.changes.leftAt ?? start, ...stairs.map(({ at }) => at)].find((at) => {
      const way = this.stairsAt(at);
      return below && way?.to === below.depth && way.branch === below.branch;
    });
    this.hero.at = back ?? start;
    this.reach();
    this.look();
  }

  /** @param {number[]} step */
  move([across, down]) {
    if (across && down && this.level.moves === 4) return;
    const to = [this.hero.at[0] + across, this.hero.at[1] + down];
    const [foe] = this.on(this.foes(), to);
    if (foe) this.strike(foe);
    else if (this.isSecret(to)) this.uncover(to);
    else if (this.isLocked(to)) return this.say("It is locked.");
    else if (this.isOpen(to)) this.hero.at = to;
    else if (this.tileAt(to)?.diggable) this.changes.glyphs[`${to}`] = this.level.roles.floor;
    else return;
    this.endTurn();
  }

  search() {
    for (const at of square(this.hero.at, 2)) {
      if (this.isSecret(at)) this.uncover(at);
      for (const { uid, kind } of this.on(this.things(), at))
        if (kind === "trap" && !this.changes.found.includes(uid)) this.changes.found.push(uid);
    }
    this.endTurn();
  }

  heal() {
    const cure = this.hero.pack.find((item) => numberOf(item, "heals") > 0);
    if (!cure) return this.say("You have nothing to heal with.");
    this.hero.pack.splice(this.hero.pack.indexOf(cure), 1);
    this.hero.health = Math.min(HEALTH, this.hero.health + numberOf(cure, "heals"));
    this.say(`You use the ${cure.id}.`);
    this.endTurn();
  }

  /** @param {number[]} at */
  uncover(at) {
    this.changes.glyphs[`${at}`] = this.level.rows[at[1]][at[0]];
    this.say("You find a hidden door.");
  }

  /** @param {Thing} foe */
  strike(foe) {
    const state = this.changes.foes[foe.uid];
    state.health -= Math.max(1, this.damage() - numberOf(foe, "armor"));
    if (state.health <= 0) this.changes.gone.push(foe.uid);
    this.say(`You ${state.health > 0 ? "hit" : "defeat"} the ${foe.id}.`);
  }

  /** @param {Thing} thing @param {number} damage */
  hurtBy(thing, damage) {
    const lost = Math.max(1, Math.round(damage) - this.best("armor"));
    this.hero.health = Math.max(0, this.hero.health - lost);
    this.say(`The ${thing.id} hits you for ${lost}.`);
    if (!this.hero.health) this.hero.end ??= "dead";
  }

  endTurn() {
    for (const trap of this.on(this.things(), this.hero.at)) {
      if (trap.kind !== "trap" || trap.props.armed === false) continue;
      this.changes.gone.push(trap.uid);
      this.hurtBy(trap, 2 * numberOf(trap, "threat"));
    }
    this.reach();
    this.look();
    for (const foe of this.foes()) if (!this.hero.end) this.act(foe);
  }

  /** Takes items, reads clues, opens locks, fires triggers and meets goals, on the hero's cell or beside it. */
  reach() {
    const { level, changes, hero } = this;
    for (const thing of this.things()) {
      const isWanted = thing.kind !== "hostile" && (canBeTaken(thing) || thing.props.goal);
      if (!isWanted || !this.isBeside(this.cellsOf(thing)) || this.isLocked(thing.at)) continue;
      this.take(thing);
    }
    this.readClues();
    for (const { id, key, uid } of this.locks()) {
      const isHeldByFoe = uid && uid in changes.foes;
      if (isHeldByFoe ? !changes.gone.includes(uid) : !this.isBeside([key])) continue;
      changes.opened.push(id);
      this.say("A lock opens.");
    }
    for (const { source, target, into } of level.triggers ?? []) {
      const glyph = Object.keys(level.tiles).find((each) => level.tiles[each].id === into);
      if (glyph && this.isBeside(source.cells)) for (const at of target.cells) changes.glyphs[`${at}`] = glyph;
    }
    const goals = this.goals();
    const isWon = goals.length ? goals.every(({ uid }) => changes.gone.includes(uid)) : isBottom(level) && level.above;
    if (isWon) hero.end ??= "won";
  }

  /** A thing with a `price` is bought by stepping onto it. @param {Thing} thing */
  take(thing) {
    const [{ hero }, price, money] = [this, numberOf(thing, "price"), numberOf(thing, "money")];
    if (price && (price > hero.money || !this.on([thing], hero.at).length))
      return this.say(`The ${thing.id} costs ${price}.`);
    this.changes.gone.push(thing.uid);
    hero.money += money - price;
    if (!money) hero.pack.push({ id: thing.id, props: thing.props });
    this.say(`You ${price ? "buy" : "take"} the ${thing.id}.`);
  }

  /** A plot's clue is read once: from beside its thing, or when the foe who carries it has fallen. */
  readClues() {
    const { level, changes } = this;
    for (const { id, uid, text } of level.clues ?? []) {
      const thing = level.things.find((each) => each.uid === uid);
      const isAtHand = uid in changes.foes ? changes.gone.includes(uid) : thing && this.isBeside([thing.at]);
      if (!isAtHand || changes.found.includes(id)) continue;
      changes.found.push(id);
      this.say(text);
    }
  }

  /** The things with `goal`, or else the greatest threat at the bottom of the run. */
  goals() {
    const { things } = this.level;
    const marked = things.filter(({ props }) => props.goal);
    if (marked.length || !isBottom(this.level)) return marked;
    const foes = things.filter(({ kind }) => kind === "hostile");
    return foes.sort((a, b) => numberOf(b, "threat") - numberOf(a, "threat")).slice(0, 1);
  }

  leaveRun() {
    if (this.goals().length) this.say("Your goal is still on this level.");
    else this.hero.end = "won";
  }

  /** A foe in sight strikes, or comes a step nearer unless it is big. @param {Thing} foe */
  act(foe) {
    const [cells, state] = [this.cellsOf(foe), this.changes.foes[foe.uid]];
    if (this.isBeside(cells)) return this.hurtBy(foe, numberOf(foe, "damage", 1 + numberOf(foe, "threat") / 2));
    if (cells.length > 1 || !this.inSight.has(`${state.at}`)) return;
    const steps = square(state.at, 1).filter(
      ([x, y]) => this.level.moves === 8 || x === state.at[0] || y === state.at[1],
    );
    const free = steps.filter((at) => this.isOpen(at) && !this.on(this.foes(), at).length);
    state.at = free.find((at) => this.distance(at) < this.distance(state.at)) ?? state.at;
  }

  /** Casts a ray to each cell in range. It ends on the first cell that blocks sight. */
  look() {
    const [x, y] = this.hero.at;
    this.inSight.clear();
    for (const [across, down] of square([0, 0], SIGHT).filter((by) => Math.hypot(...by) < SIGHT + 0.5)) {
      const length = Math.max(Math.abs(across), Math.abs(down), 1);
      for (let n = 0; n <= length; n++) {
        const at = [x + Math.round((across * n) / length), y + Math.round((down * n) / length)];
        if (!this.tileAt(at)) break;
        this.inSight.add(`${at}`);
        this.changes.seen[at[1] * this.level.width + at[0]] = 1;
        if (n && (!this.tileAt(at).transparent || this.isSecret(at))) break;
      }
    }
  }
}
