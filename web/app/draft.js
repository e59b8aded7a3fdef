// A layout that is being drawn: what each tool does to it, and how it is written out.

/** @import { Board, Cell, Piece } from "./position.js" */
import { SYMBOLS, cellsOf, key, minus, placed, plus } from "./position.js";
import { store, stored } from "./storage.js";

export const MAX_SIDE = 32;
const MAX_PIECES = 128;
/** The key of the draft in local storage. Its last part is the version of what is stored. */
const STORED = "draft-1";
const SQUARE = [0, 1, 2, 3].map((index) => ({ row: index >> 1, col: index & 1 }));
/** @type {Board} What the editor begins with. */
export const FIRST = {
  width: 4,
  height: 5,
  floor: Array(5).fill("...."),
  pieces: [
    { number: 0, at: { row: 0, col: 1 }, shape: SQUARE, goal: { row: 3, col: 1 }, axis: null },
  ],
};
/**
 * In a link, each of these is written as its index. A symbol that is not an ASCII letter is written as 9
 * and three digits. That leaves only letters and digits, which no chat app takes for punctuation.
 */
const SIGNS = [".", "/", "#", "-", " goal: ", " horizontal: ", " vertical: "];
/** The file names that the server does not read as a level, or reserves for its commands. */
const RESERVED_NAMES = "pack readme license licence copying all daily race steps moves page".split(
  " ",
);
/** A level's id has at most 40 characters. */
const LONGEST_STEM = 40;

/** @typedef {"piece" | "goal" | "axis" | "wall" | "gate" | "erase"} Tool */

/** @type {() => Board} */
export function storedDraft() {
  return /** @type {Board | null} */ (stored(STORED)) ?? FIRST;
}

/** @type {(board: Board) => void} */
export function storeDraft(board) {
  store(STORED, board);
}

/** Returns a cell on which two pieces must both end, which no written layout can say. @type {(board: Board) => Cell | undefined} */
export function sharedGoalCell({ pieces }) {
  const cells = pieces.flatMap((piece) => (piece.goal ? cellsOf(piece, piece.goal) : []));
  const seen = new Set();
  return cells.find((cell) => seen.size === seen.add(key(cell)).size);
}

/** @type {(board: Board, cell: Cell) => Piece | undefined} */
export function pieceAt(board, cell) {
  return board.pieces.find((piece) => cellsOf(piece).some((own) => key(own) === key(cell)));
}

/** @type {(board: Board, old: Piece, fresh?: Piece) => Board} */
function replaced(board, old, fresh) {
  return {
    ...board,
    pieces: board.pieces.flatMap((piece) => (piece === old ? (fresh ?? []) : piece)),
  };
}

/** @type {(board: Board, cell: Cell, tile: string) => Board} */
function paved(board, { row, col }, tile) {
  const floor = board.floor.map((line, index) =>
    index === row ? line.slice(0, col) + tile + line.slice(col + 1) : line,
  );
  return { ...board, floor };
}

/** @type {(board: Board, cells: Cell[]) => boolean} */
function holds({ width, height }, cells) {
  return cells.every(({ row, col }) => row >= 0 && col >= 0 && row < height && col < width);
}

/** @type {(board: Board, cell: Cell) => boolean} */
function isFree(board, cell) {
  return board.floor[cell.row][cell.col] === "." && !pieceAt(board, cell);
}

/** Where a stroke begins. @type {(board: Board, tool: Tool, cell: Cell) => Board} */
export function pressed(board, tool, cell) {
  const piece = pieceAt(board, cell);
  if (tool === "erase") return piece ? replaced(board, piece) : paved(board, cell, ".");
  if (tool === "wall" || tool === "gate")
    return piece ? board : paved(board, cell, tool === "wall" ? "#" : "-");
  if (tool === "goal" && piece) return replaced(board, piece, { ...piece, goal: null });
  if (tool === "axis" && piece) {
    const axes = /** @type {const} */ ([null, "horizontal", "vertical", null]);
    return replaced(board, piece, { ...piece, axis: axes[axes.indexOf(piece.axis) + 1] });
  }
  if (tool !== "piece" || !isFree(board, cell) || board.pieces.length >= MAX_PIECES) return board;
  const number = Math.max(0, ...board.pieces.map((other) => other.number)) + 1;
  return {
    ...board,
    pieces: [...board.pieces, { number, ...placed([cell]), goal: null, axis: null }],
  };
}

/** A stroke that began at `from` goes on to `cell`. @type {(board: Board, tool: Tool, from: Cell, cell: Cell) => Board} */
export function dragged(board, tool, from, cell) {
  const piece = pieceAt(board, from);
  if (tool === "erase" || tool === "wall" || tool === "gate") return pressed(board, tool, cell);
  if (tool === "goal" && piece) {
    const goal = plus(piece.at, minus(cell, from));
    return holds(board, cellsOf(piece, goal)) ? replaced(board, piece, { ...piece, goal }) : board;
  }
  if (tool !== "piece" || !piece || !isFree(board, cell)) return board;
  const touches = cellsOf(piece).some(
    ({ row, col }) => Math.abs(row - cell.row) + Math.abs(col - cell.col) === 1,
  );
  const grown = { ...piece, ...placed([...cellsOf(piece), cell]), goal: null };
  return touches ? replaced(board, piece, grown) : board;
}

/** What no longer fits is dropped. @type {(board: Board, width: number, height: number) => Board} */
export function resized(board, width, height) {
  const floor = Array.from({ length: height }, (_, row) =>
    (board.floor[row] ?? "").padEnd(width, ".").slice(0, width),
  );
  const empty = { width, height, floor, pieces: [] };
  const kept = board.pieces.filter((piece) => holds(empty, cellsOf(piece)));
  const pieces = kept.map((piece) =>
    piece.goal && holds(empty, cellsOf(piece, piece.goal)) ? piece : { ...piece, goal: null },
  );
  return { ...empty, pieces };
}

/** @type {(board: Board) => {grid: string[], goal: string[], axes: [string, string][]}} */
function written(board) {
  const [grid, goal] = [board.floor, board.floor.map((line) => ".".repeat(line.length))].map(
    (lines) => lines.map((line) => [...line]),
  );
  board.pieces.forEach((piece, index) => {
    for (const { row, col } of cellsOf(piece)) grid[row][col] = SYMBOLS[index];
    for (const { row, col } of piece.goal ? cellsOf(piece, piece.goal) : [])
      goal[row][col] = SYMBOLS[index];
  });
  /** @type {(axis: string) => [string, string]} */
  const bound = (axis) => [
    axis,
    board.pieces.map((piece, index) => (piece.axis === axis ? SYMBOLS[index] : "")).join(""),
  ];
  const axes = ["horizontal", "vertical"].map(bound).filter(([, symbols]) => symbols);
  return { grid: grid.map((line) => line.join("")), goal: goal.map((line) => line.join("")), axes };
}

/** As `import` takes it. @type {(board: Board) => string} */
export function asLine(board) {
  const { grid, goal, axes } = written(board);
  return [
    grid.join("/"),
    `goal: ${goal.join("/")}`,
    ...axes.map(([axis, symbols]) => `${axis}: ${symbols}`),
  ].join(" ");
}

/** Returns the address at which `board` is played. @type {(board: Board) => string} */
export function draftAddress(board) {
  const code = asLine(board).replace(/ \w+: |[^A-Za-z]/g, (sign) =>
    SIGNS.includes(sign) ? String(SIGNS.indexOf(sign)) : String(9000 + SYMBOLS.indexOf(sign)),
  );
  return `/board/${code}`;
}

/** Reads the last part of a {@link draftAddress}, and returns it as `import` takes it. @type {(code: string) => string} */
export function lineOfCode(code) {
  // A link may have picked up the full stop or bracket that followed it.
  return code
    .replace(/[^A-Za-z\d]+$/, "")
    .replace(
      /9(\d{3})|\d/g,
      (digits, symbol) => (symbol ? SYMBOLS[Number(symbol)] : SIGNS[Number(digits)]) ?? "?",
    );
}

/** Returns a file name that the server loads, for a level called `name`. @type {(name: string) => string} */
export function fileName(name) {
  const words = name
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["my", "level"];
  const stem = [...words.join("-")].slice(0, LONGEST_STEM).join("").replace(/-$/, "");
  return `${stem}${RESERVED_NAMES.includes(stem) ? "-level" : ""}.toml`;
}

/** @type {(board: Board, name: string) => string} */
export function asFile(board, name) {
  const { grid, goal, axes } = written(board);
  const keys = [...(name ? [["name", name]] : []), ...axes].map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}`,
  );
  return [
    "version = 1",
    ...keys,
    'grid = """',
    ...grid,
    '"""',
    'goal = """',
    ...goal,
    '"""',
    "",
  ].join("\n");
}
