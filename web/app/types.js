// The objects of JSON mode, as far as they are used here. docs/protocol.md describes them.

/**
 * @typedef {object} Picture
 * @property {(number | null)[][]} grid
 * @property {string[]} floor
 * @property {string[]} goal
 * @property {{number: number, glyph?: string | null, name?: string | null,
 *   name_zh?: string | null, axis: Axis}[]} pieces
 */

/** @typedef {"horizontal" | "vertical" | null} Axis */
/** @typedef {{moves: number | null, steps: number | null}} Optimal */

/**
 * @typedef {{kind: "race", rows: Racer[]}
 *   | {kind: "puzzle", rating: number, difficulty: number}
 *   | {kind: "sprint", solved: number, seconds: number}
 *   | {kind: "challenge", name: string}
 *   | {kind: "contest", contest: string, seconds: number, early: boolean}} Scene
 */

/** @typedef {{id: string, layout: string, state: string, moves: number, same: boolean}} Resumable */

/**
 * @typedef {Picture & {layout: string, name?: string, name_zh?: string, day?: string, kind: string,
 *   moves: number, steps: number, solved: boolean, assisted: boolean, ranked: boolean,
 *   optimal: Optimal, best_known?: Optimal, scene?: Scene, resumable?: Resumable,
 *   id?: string, revision?: number, history?: string, redo?: string,
 *   ghost?: {name: string, moves: number, progress: number}}} Game
 */

/**
 * @typedef {object} Result
 * @property {string | null} unranked
 * @property {boolean} recorded
 * @property {number | null} rank
 * @property {boolean} record
 * @property {Optimal} [beaten]
 * @property {number} millis
 * @property {{before: number, after: number} | null} rating
 * @property {number | null} levels_solved
 * @property {number | null} levels
 * @property {{id: string, counted: boolean, rank: number | null, points: number | null}} [contest]
 */

/**
 * @typedef {{name: string, moves: number, progress: number, rank: number | null,
 *   millis: number | null, rating: number | null}} Racer
 * @typedef {{id: string, racers: string[], moves: number}} Lineup
 * @typedef {{contest: string, state: string, starts_in: number,
 *   seconds: number}} Contest
 * @typedef {{id: string, name: string, name_zh: string | null, optimal: Optimal,
 *   best_known?: Optimal, best: number | null, solved: boolean, playing?: number,
 *   picture: Picture}} Level
 * @typedef {{id: string, layout: string, name: string | null, name_zh: string | null,
 *   day: string | null, kind: string, state: "playing" | "solved" | "left", moves: number,
 *   optimal: number | null, assisted: boolean, date: string}} GameRow
 * @typedef {{id: string, name: string | null, name_zh: string | null, author: string | null,
 *   licence: string | null, layouts: number, solved: number}} Pack
 * @typedef {{move: number, cost: number, better: string | null}} Detour
 * @typedef {{moves: number, optimal_moves: number, distances: number[], detours: Detour[]}} Review
 */

/**
 * A reply or an event. Its kind decides which other fields it has.
 * @typedef {{ok?: boolean, reply?: string, event?: string, game?: Game,
 *   error?: {code: string, message: string}} & Record<string, any>} Message
 */

/** @typedef {{element: HTMLElement, update?: () => void, leave?: () => void}} Screen */

export {};
