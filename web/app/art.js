// Draws the tray and the pieces.

/** @import { Child } from "./dom.js" */
/** @import { Board, Cell, Piece } from "./position.js" */
import { ART, svg } from "./dom.js";
import { CELL, outline } from "./outline.js";
import { cellsOf, cellsWhere, extent } from "./position.js";
import { lang, t } from "./words.js";

const RIM = 26;
const GENERALS = /** @type {Record<string, string>} */ ({
  曹: "cao",
  关: "guan",
  张: "zhang",
  赵: "zhao",
  黄: "huang",
  马: "ma",
});
/** How many colours the style sheet has for goal pieces. */
const GOAL_COLOURS = 6;
const PAINTS = ["zhao", "guan", "huang", "ma", "zhang", "teal"];

/** @type {(board: Board) => string} */
export function viewBox({ width, height }) {
  return `${-RIM} ${-RIM} ${width * CELL + 2 * RIM} ${height * CELL + 2 * RIM + 6}`;
}

/**
 * The middle of a piece, or of its most central cell if that would be outside it.
 * @type {(piece: Piece) => {x: number, y: number}}
 */
export function centre(piece) {
  const { rows, cols, isBox } = extent(piece);
  const middle = { row: (rows - 1) / 2, col: (cols - 1) / 2 };
  /** @type {(cell: Cell) => number} */
  const distance = ({ row, col }) => Math.hypot(row - middle.row, col - middle.col);
  const { row, col } = isBox
    ? middle
    : [...piece.shape].sort((a, b) => distance(a) - distance(b))[0];
  return { x: (col + 0.5) * CELL, y: (row + 0.5) * CELL };
}

/** @type {(name: string, x: number, y: number, size: number, kind?: string) => SVGElement} */
function emblem(name, x, y, size, kind) {
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  return svg("use", { href: `${ART}#${name}`, class: kind, ...box });
}

/** @type {(text: Child, x: number, y: number, size: number, kind: string) => SVGElement} */
function lettering(text, x, y, size, kind) {
  return svg("text", { x, y, "font-size": size, class: kind }, text);
}

/** Returns the class that colours a goal piece and its place alike. @type {(board: Board, piece: Piece) => string} */
function goalColour(board, piece) {
  return `goal${goalPieces(board).indexOf(piece) % GOAL_COLOURS}`;
}

/** @type {(board: Board) => Piece[]} */
export function goalPieces({ pieces }) {
  return pieces.filter(({ goal }) => goal);
}

/**
 * The sign that a goal piece and its place share: a star, or a letter where there are several.
 * @type {(board: Board, piece: Piece, x: number, y: number, size: number) => SVGElement}
 */
function sign(board, piece, x, y, size) {
  const goals = goalPieces(board);
  const index = goals.indexOf(piece);
  const label = index < 26 ? String.fromCharCode(65 + index) : index + 1;
  return goals.length > 1 ? lettering(label, x, y, size, "tag") : emblem("star", x, y, size);
}

/** @type {(piece: Piece, general: string) => Child[]} */
function portrait(piece, general) {
  const { rows, cols } = extent(piece);
  const { x, y } = centre(piece);
  const scale = Math.min(rows, cols) > 1 ? 1.5 : 1;
  const [dx, dy] = cols > rows ? [40, 0] : [0, scale > 1 ? 24 : 36];
  const nameY = y + dy * (scale > 1 ? 2.2 : 1.1) - (lang === "en" ? 8 : 0);
  return [
    emblem(general, x - dx, y - dy, 76 * scale),
    lettering(piece.name_zh, x + dx, nameY, scale > 1 ? 34 : 30, "name"),
    lang === "en" &&
      lettering(
        piece.name,
        x + dx,
        nameY + 25,
        scale > 1 ? 14 : Math.min(11, 108 / (piece.name?.length ?? 1)),
        "romanised",
      ),
  ];
}

/** @type {(piece: Piece) => Child[]} */
function axisMarks(piece) {
  const { rows, cols, isBox } = extent(piece);
  const { x, y } = centre(piece);
  const [length, breadth] = piece.axis === "horizontal" ? [cols, rows] : [rows, cols];
  const reach = (isBox ? length : 1) * 50;
  const transform = `translate(${x} ${y}) rotate(${piece.axis === "horizontal" ? 0 : 90})`;
  const roof = { x: 44 - reach, y: -27, width: 2 * reach - 88, height: 54, rx: 14 };
  const windows = `M${reach - 44}-29q14 29 0 58l-18-5v-48zM${44 - reach}-27q-10 27 0 54l14-4v-46z`;
  const arrows = `M${reach - 28}-9l9 9-9 9M${28 - reach}-9l-9 9 9 9`;
  const isCar = isBox && breadth === 1 && length > 1;
  const body = isCar && [
    svg("rect", { class: "roof", ...roof }),
    svg("path", { class: "glass", d: windows }),
  ];
  return [svg("g", { transform }, body, svg("path", { class: "axis", d: arrows }))];
}

/**
 * At the board's corner. `isSmall` leaves out what a thumbnail cannot show.
 * @type {(board: Board, piece: Piece, isSmall?: boolean) => SVGGElement}
 */
export function drawPiece(board, piece, isSmall = false) {
  const { x, y } = centre(piece);
  const { shape, glyph } = piece;
  // Among several goal pieces, a letter matters more than a face.
  const isLettered = piece.goal && goalPieces(board).length > 1;
  const canShowFace = extent(piece).isBox && shape.length > 1 && !piece.axis && !isLettered;
  const general = canShowFace && GENERALS[glyph ?? ""];
  const plain = piece.axis
    ? PAINTS[piece.number % PAINTS.length]
    : `wood${Math.min(shape.length, 4)}`;
  const paint = piece.goal ? `aimed ${goalColour(board, piece)}` : general || plain;
  const d = outline(shape, 4, 14);
  const body = svg(
    "g",
    { class: `body ${paint}` },
    svg("path", { class: "side", d, transform: "translate(0 4)" }),
    svg("path", { class: "top", d }),
    !isSmall && svg("path", { class: "grain", d }),
    svg("path", { class: "panel", d: outline(shape, 11, 9) }),
    piece.axis && axisMarks(piece),
  );
  if (general && !isSmall) body.append(svg("g", {}, portrait(piece, general)));
  else if (piece.goal) body.append(svg("g", { class: "badge" }, sign(board, piece, x, y, 48)));
  else if (glyph && !isSmall && !piece.axis) {
    body.append(
      svg("circle", { class: "ring", cx: x, cy: y, r: 29 }),
      lettering(glyph, x, y, 38, "carved"),
    );
  }
  return svg("g", { class: "piece" }, body);
}

/**
 * The edge at which the one goal piece leaves, if it ends at one.
 * @type {(board: Board) => {piece: Piece, goal: Cell, step: string} | undefined}
 */
export function exitOf(board) {
  const [piece, second] = goalPieces(board);
  if (!piece?.goal || second) return undefined;
  const { rows, cols, isBox } = extent(piece);
  const goal = piece.goal;
  const isDown = goal.row + rows === board.height && piece.axis !== "horizontal";
  const isRight = goal.col + cols === board.width && piece.axis !== "vertical";
  return isBox && (isDown || isRight) ? { piece, goal, step: isDown ? "d" : "r" } : undefined;
}

/** @type {(board: Board, isSmall: boolean) => Child} */
function drawExit(board, isSmall) {
  const exit = exitOf(board);
  if (!exit) return null;
  const { rows, cols } = extent(exit.piece);
  const isDown = exit.step === "d";
  const half = ((isDown ? cols : rows) * CELL) / 2;
  const transform = isDown
    ? `translate(${exit.goal.col * CELL + half} ${board.height * CELL})`
    : `translate(${board.width * CELL} ${exit.goal.row * CELL + half}) rotate(-90)`;
  const hasWord = half > 50 && !isSmall;
  const arrows = (hasWord ? [-58, 58] : [0]).map((x) => `M${x - 9} 11l9 9 9-9`).join("");
  return svg(
    "g",
    { transform },
    svg("rect", {
      class: "floor",
      x: -half,
      y: -2,
      width: 2 * half,
      height: RIM + (isDown ? 8 : 2),
    }),
    svg("path", { class: "axis", d: arrows }),
    hasWord && lettering(t("EXIT", "出 口"), 0, 17, 17, "exit"),
  );
}

/**
 * Marks the floor where `piece` must end. Each cell has a mark of its own, so that none shows in the
 * gaps between the pieces on it.
 * @type {(board: Board, piece: Piece) => SVGElement | null}
 */
function drawTarget(board, piece) {
  if (!piece.goal) return null;
  const marks = cellsOf(piece, piece.goal).map((cell) => [
    svg("path", { d: outline([cell], 14, 12) }),
    sign(board, piece, (cell.col + 0.5) * CELL, (cell.row + 0.5) * CELL, 34),
  ]);
  return svg("g", { class: `target ${goalColour(board, piece)}` }, marks);
}

/**
 * All that lies under the pieces.
 * @type {(board: Board, isSmall?: boolean) => SVGGElement}
 */
export function drawTray(board, isSmall = false) {
  const all = cellsWhere(board.floor, () => true);
  const [walls, gates] = ["#", "-"].map((wanted) =>
    cellsWhere(board.floor, (tile) => tile === wanted),
  );
  const [rim, wall] = [outline(all, -RIM, 30), outline(walls, 0, 2)];
  const dots = all.map(({ row, col }) => `M${(col + 0.5) * CELL} ${(row + 0.5) * CELL}h0`).join("");
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("path", { class: "rim-side", d: rim, transform: "translate(0 6)" }),
    svg("path", { class: "rim", d: rim }),
    !isSmall && svg("path", { class: "grain", d: rim }),
    svg("path", { class: "floor", d: outline(all, -4, 12) }),
    svg("path", { class: "dots", d: dots }),
    svg("path", { class: "gate", d: outline(gates, 2, 6) }),

    svg("path", { class: "wall", d: wall }),
    drawExit(board, isSmall),
    board.pieces.map((piece) => drawTarget(board, piece)),
  );
}

/**
 * Frames each goal piece's place above the pieces, with its sign on the corner. A board with an exit
 * needs none.
 * @type {(board: Board) => SVGGElement}
 */
export function drawFrames(board) {
  const framed = exitOf(board) ? [] : goalPieces(board);
  /** @type {(piece: Piece) => SVGElement} */
  const frame = (piece) => {
    const cells = cellsOf(piece, piece.goal ?? piece.at);
    const [first] = cells.sort((a, b) => a.row - b.row || a.col - b.col);
    const [x, y] = [first.col * CELL + 15, first.row * CELL + 15];
    const d = outline(cells, 5, 14);
    return svg(
      "g",
      { class: `frame ${goalColour(board, piece)}` },
      svg("path", { class: "halo", d }),
      svg("path", { d }),
      svg(
        "g",
        { class: "seal" },
        svg("circle", { cx: x, cy: y, r: 19 }),
        sign(board, piece, x, y, 26),
      ),
    );
  };
  return svg("g", { "aria-hidden": "true" }, framed.map(frame));
}

/** @type {(node: SVGElement, at: Cell) => SVGElement} */
export function put(node, { row, col }) {
  node.style.transform = `translate(${col * CELL}px, ${row * CELL}px)`;
  return node;
}

/** @type {(board: Board, isSmall: boolean) => SVGElement[]} */
export function drawBoard(board, isSmall) {
  const pieces = board.pieces.map((piece) => put(drawPiece(board, piece, isSmall), piece.at));
  return [drawTray(board, isSmall), ...pieces, drawFrames(board)];
}

/** @type {(board: Board) => SVGElement} */
export function thumbnail(board) {
  const props = { class: "board thumbnail", viewBox: viewBox(board), "aria-hidden": "true" };
  return svg("svg", props, drawBoard(board, true));
}

/** @type {(surface: SVGSVGElement, event: PointerEvent) => Cell} */
export function pointOn(surface, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
    surface.getScreenCTM()?.inverse(),
  );
  return { row: y / CELL, col: x / CELL };
}
