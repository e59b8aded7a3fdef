// What a move, an undo or a redo will do to a game, so that the page need not wait for the server.

/** @import { Board, Move } from "./position.js" */
/** @import { OwnGame } from "./types.js" */
import { lastOf } from "./arrays.js";
import { after, isSolved, key, played, read, readMoves, stopsOf, unplayed } from "./position.js";

/**
 * A game at one revision.
 * @typedef {object} Shown
 * @property {number} revision
 * @property {Board} board
 * @property {number} moves
 * @property {number} steps
 * @property {Move[]} path The moves that can be undone.
 * @property {Move[]} undone The moves that can be redone, with the next one last.
 * @property {boolean} countsEveryMove Whether moves still count after they are taken back.
 * @property {number} [moving] The piece whose next step would add no move, where every move counts.
 */

/** @type {(game: OwnGame) => Shown} */
export function shownOf(game) {
  const path = readMoves(game.history ?? "");
  return {
    revision: game.revision,
    board: read(game),
    moves: game.moves,
    steps: game.steps,
    path,
    undone: readMoves(game.redo ?? "").reverse(),
    countsEveryMove: ["puzzle", "challenge", "daily"].includes(game.kind),
    moving: lastOf(path)?.number,
  };
}

/** @type {(path: Move[]) => number} */
function stepsIn(path) {
  return path.reduce((sum, { steps }) => sum + steps.length, 0);
}

/**
 * Returns `path` with `move` at its end. A piece that comes back to a cell of its current move erases
 * the loop, as it does on the server.
 * @type {(path: Move[], move: Move) => Move[]}
 */
function extended(path, { number, steps }) {
  const goesOn = lastOf(path)?.number === number;
  const origin = { row: 0, col: 0 };
  let kept = "";
  for (const step of (goesOn ? path[path.length - 1].steps : "") + steps) {
    const visit = stopsOf(origin, kept)
      .map(key)
      .indexOf(key(after(origin, kept + step)));
    kept = visit < 0 ? kept + step : kept.slice(0, visit);
  }
  return [...(goesOn ? path.slice(0, -1) : path), ...(kept ? [{ number, steps: kept }] : [])];
}

/**
 * Returns the game after `line`, which is one move, `undo`, `redo` or `restart`. Returns undefined if
 * the line would change nothing.
 * @type {(before: Shown, line: string) => Shown | undefined}
 */
export function predict(before, line) {
  const { board, path, undone } = before;
  const [last, forward] = [lastOf(path), line === "redo" ? lastOf(undone) : readMoves(line)[0]];
  /** @type {Pick<Shown, "board" | "path" | "undone">} */
  let next;
  if (isSolved(board)) return undefined;
  if (forward) {
    const left = line === "redo" ? undone.slice(0, -1) : [];
    next = { board: played(board, forward), path: extended(path, forward), undone: left };
  } else if (last && line === "undo") {
    next = { board: unplayed(board, last), path: path.slice(0, -1), undone: [...undone, last] };
  } else if (last && line === "restart") {
    next = { board: path.reduceRight(unplayed, board), path: [], undone: [] };
  } else return undefined;
  const isNewMove = Boolean(forward) && (line === "redo" || forward?.number !== before.moving);
  const added = before.countsEveryMove
    ? { moves: Number(isNewMove), steps: forward?.steps.length ?? 0 }
    : { moves: next.path.length - path.length, steps: stepsIn(next.path) - stepsIn(path) };
  return {
    ...before,
    ...next,
    revision: before.revision + 1,
    moves: before.moves + added.moves,
    steps: before.steps + added.steps,
    moving: forward?.number,
  };
}
