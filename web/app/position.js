// Where the pieces are, and where one could slide. This only predicts: the server judges each move.

/** @import { Picture } from "./types.js" */

/** @typedef {{row: number, col: number}} Cell */
/** @typedef {Picture["pieces"][number]["axis"]} Axis */
/**
 * `shape` is counted from `at`, the top left of the box round the piece.
 * @typedef {{number: number, at: Cell, shape: Cell[], goal: Cell | null, axis: Axis,
 *   glyph?: string | null, name?: string | null, name_zh?: string | null}} Piece
 * @typedef {{width: number, height: number, floor: string[], pieces: Piece[]}} Board
 * @typedef {{number: number, steps: string}} Move
 */

export const STEPS = "udlr";
const LATIN_EXTENDED = Array.from({ length: 128 }, (_, index) =>
  String.fromCharCode(0x100 + index),
);
/** The symbols of the pieces, in order of number. */
export const SYMBOLS = [
  ..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
  ...LATIN_EXTENDED,
];

/** @type {(a: Cell, b: Cell) => Cell} */
export function plus(a, b) {
  return { row: a.row + b.row, col: a.col + b.col };
}

/** @type {(a: Cell, b: Cell) => Cell} */
export function minus(a, b) {
  return { row: a.row - b.row, col: a.col - b.col };
}

/** @type {(cell: Cell) => string} */
export function key({ row, col }) {
  return `${row},${col}`;
}

/** @type {(cell: Cell, steps: string) => Cell} */
export function after(cell, steps) {
  /** @type {(step: string) => number} */
  const count = (step) => steps.split(step).length - 1;
  return plus(cell, { row: count("d") - count("u"), col: count("r") - count("l") });
}

/** Each cell on the way, the first too. @type {(cell: Cell, steps: string) => Cell[]} */
export function stopsOf(cell, steps) {
  return [...` ${steps}`].map((_, count) => after(cell, steps.slice(0, count)));
}

/** @type {<T>(rows: Iterable<T>[], isWanted: (value: T) => boolean) => Cell[]} */
export function cellsWhere(rows, isWanted) {
  return rows.flatMap((line, row) =>
    [...line].flatMap((value, col) => (isWanted(value) ? [{ row, col }] : [])),
  );
}

/** @type {(cells: Cell[]) => {at: Cell, shape: Cell[]}} */
export function placed(cells) {
  const [rows, cols] = [cells.map(({ row }) => row), cells.map(({ col }) => col)];
  const at = { row: Math.min(...rows), col: Math.min(...cols) };
  return { at, shape: cells.map((cell) => minus(cell, at)) };
}

/** @type {(piece: Piece) => {rows: number, cols: number, isBox: boolean}} */
export function extent({ shape }) {
  const rows = Math.max(...shape.map(({ row }) => row)) + 1;
  const cols = Math.max(...shape.map(({ col }) => col)) + 1;
  return { rows, cols, isBox: rows * cols === shape.length };
}

/** @type {(piece: Piece, at?: Cell) => Cell[]} */
export function cellsOf(piece, at = piece.at) {
  return piece.shape.map((cell) => plus(cell, at));
}

/** @type {(picture: Picture) => Board} */
export function read({ grid, floor, goal, pieces }) {
  return {
    width: grid[0].length,
    height: grid.length,
    floor,
    pieces: pieces.map((piece, index) => {
      const symbols = [String(piece.number), SYMBOLS[index]];
      const target = cellsWhere(goal, (symbol) => symbols.includes(symbol));
      const own = placed(cellsWhere(grid, (number) => number === piece.number));
      return { ...piece, ...own, goal: target.length ? placed(target).at : null };
    }),
  };
}

/** @type {(board: Board, number: number) => Piece | undefined} */
export function numbered(board, number) {
  return board.pieces.find((piece) => piece.number === number);
}

/**
 * Tells whether `piece`, were it at some cell, could take a step from there.
 * @type {(board: Board, piece: Piece) => (from: Cell, step: string) => boolean}
 */
export function mobility(board, piece) {
  const others = board.pieces.filter((other) => other.number !== piece.number);
  const taken = new Set(others.flatMap((other) => cellsOf(other)).map(key));
  const ways = { horizontal: "lr", vertical: "ud", free: STEPS }[piece.axis ?? "free"];
  return (from, step) =>
    ways.includes(step) &&
    cellsOf(piece, after(from, step)).every((cell) => {
      const tile = board.floor[cell.row]?.[cell.col];
      return (tile === "." || (tile === "-" && piece.goal)) && !taken.has(key(cell));
    });
}

/** @type {(board: Board, piece: Piece) => string[]} */
export function openings(board, piece) {
  const canStep = mobility(board, piece);
  return [...STEPS].filter((step) => canStep(piece.at, step));
}

/**
 * The fewest steps that take `piece` to `to`.
 * @type {(board: Board, piece: Piece, to: Cell) => string | undefined}
 */
export function route(board, piece, to) {
  const canStep = mobility(board, piece);
  const found = new Map([[key(piece.at), ""]]);
  for (const steps of found.values()) {
    const from = after(piece.at, steps);
    if (key(from) === key(to)) return steps;
    for (const step of STEPS) {
      const next = key(after(from, step));
      if (!found.has(next) && canStep(from, step)) found.set(next, steps + step);
    }
  }
  return undefined;
}

/** @type {(board: Board, number: number, at: Cell) => Board} */
export function withPieceAt(board, number, at) {
  const pieces = board.pieces.map((piece) => (piece.number === number ? { ...piece, at } : piece));
  return { ...board, pieces };
}

/** @type {(board: Board, move: Move) => Board} */
export function played(board, { number, steps }) {
  const piece = numbered(board, number);
  return piece ? withPieceAt(board, number, after(piece.at, steps)) : board;
}

/** @type {(board: Board, move: Move) => Board} */
export function unplayed(board, { number, steps }) {
  return played(board, {
    number,
    steps: [...steps].map((step) => "durl"[STEPS.indexOf(step)]).join(""),
  });
}

/** @type {(board: Board) => boolean} */
export function isSolved(board) {
  return board.pieces.every(({ at, goal }) => !goal || key(at) === key(goal));
}

/**
 * Equal for boards that differ only in where their pieces are.
 * @type {(board: Board) => string}
 */
export function layoutKey({ floor, pieces }) {
  return JSON.stringify([floor, pieces.map((piece) => ({ ...piece, at: null }))]);
}

/** @type {(board: Board) => string} */
export function arrangement({ pieces }) {
  return pieces.map(({ at }) => key(at)).join(" ");
}

/** @type {(notation: string) => Move[]} */
export function readMoves(notation) {
  const words = [...notation.matchAll(/(\d+)([udlr]+)/g)];
  return words.map(([, number, steps]) => ({ number: Number(number), steps }));
}
