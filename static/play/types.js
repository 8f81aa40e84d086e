// The shapes of a watched play. docs/playtest.md describes them.

/** @typedef {import("../walk/landmarks.js").WalkEvent} PlayEvent */
/** @typedef {{turn: number, actor: string, action: string, at: Point, goal: string, events?: PlayEvent[]}} Entry */
/**
 * @typedef {object} Actor
 * @property {string} uid
 * @property {string} id
 * @property {string} side
 * @property {Point} at
 * @property {string} state
 * @property {number} health
 * @property {number} most_health
 * @property {number} damage
 * @property {string | null} persona
 */
/**
 * @typedef {object} RankedAction
 * @property {string} action
 * @property {string | null} target
 * @property {string} need
 * @property {number} relief
 * @property {number} push
 * @property {number} effort
 * @property {number} walk
 * @property {number} score
 * @property {boolean} chosen
 */
/** @typedef {{turn: number, needs: Record<string, number>, actions: RankedAction[]}} Thought */
/**
 * @typedef {object} Order
 * @property {number} turn
 * @property {string} actor
 * @property {string} action
 * @property {number} [depth]
 * @property {number} [power]
 * @property {Point} [at]
 * @property {Point[]} [stops]
 * @property {string} [target]
 * @property {boolean} [once]
 * @property {number} [size]
 * @property {number} [cloak]
 */
/** @typedef {Order & {status: string, force: number | null, ended: number | null, why: string | null}} Standing */
/**
 * @typedef {object} Play
 * @property {Level} level
 * @property {string} persona
 * @property {string} [persona_name]
 * @property {{id: string, name: string | null, met: boolean}[]} [goal]
 * @property {string[]} [villains_stopped]
 * @property {"exit" | "won" | "retreated" | "dead" | "stuck" | "timeout"} outcome
 * @property {string | null} [entered] the branch into which the hero left
 * @property {number} turns
 * @property {number} seen
 * @property {{tiles: Record<string, number>, pips: Record<string, number>, total?: {reward: number}}} [haul] in a dug level
 * @property {{id: string, name?: string | null} | null} killer
 * @property {Actor[]} actors as they began
 * @property {Entry[]} log
 * @property {number[]} alerts by turn
 * @property {Point[][]} discoveries by turn
 * @property {Record<string, {resistance: number, thoughts: Thought[]}>} minds
 * @property {Standing[]} orders
 * @property {{at: Point, budget: number, spent: number, seen: number} | null} stone
 */

export {};
