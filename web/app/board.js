// The board on the screen, played by pointer, keyboard or screen reader.

/** @import { Target } from "protocol" */
/** @import { Board, Cell, Move, Piece } from "./position.js" */
import { lastOf } from "./arrays.js";
import { centre, drawFrames, drawPiece, drawTray, exitOf, pointOn, put, viewBox } from "./art.js";
import { fill, svg } from "./dom.js";
import { Drag } from "./drag.js";
import { announce } from "./notices.js";
import { CELL, outline } from "./outline.js";
import {
  after,
  stopsOf,
  arrangement,
  cellsOf,
  extent,
  isSolved,
  key,
  layoutKey,
  numbered,
  openings,
  route,
} from "./position.js";
import { cellName, directions, nameOf, t } from "./words.js";

/** In milliseconds. A tap this soon after a button was pressed is the second of two, and was not meant for the board. */
const DOUBLE_TAP = 400;
let pressedAt = -Infinity;
document.addEventListener(
  "click",
  ({ target }) => {
    if (target instanceof Element && target.closest("a, .button")) pressedAt = performance.now();
  },
  true,
);

const KEYS = /** @type {Record<string, string>} */ ({
  ArrowUp: "u",
  ArrowDown: "d",
  ArrowLeft: "l",
  ArrowRight: "r",
});
const TURNS = /** @type {Record<string, number>} */ ({ r: 0, d: 90, l: 180, u: 270 });
/** In pixels. On a board of small cells, a press this near the middle of one takes its piece. */
const FINGER = 20;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(event: KeyboardEvent) => string | undefined} */
export function stepOf(event) {
  return event.altKey || event.ctrlKey || event.metaKey ? undefined : KEYS[event.key];
}

/** @type {(piece: Piece) => string} */
export function pieceName(piece) {
  const name = piece.name === "soldier" ? undefined : nameOf(piece);
  return name ?? `${nameOf(piece) ?? t("piece", "棋子")} ${piece.number}`;
}

/** @type {(board: Board, piece: Piece) => string} */
function describe(board, piece) {
  const { rows, cols, isBox } = extent(piece);
  const ways = directions(openings(board, piece).join(""));
  const parts = [
    // A name that is written on the piece must work for voice control too.
    piece.name && piece.name !== "soldier"
      ? t(`${piece.name_zh} ${piece.name}`, `${piece.name_zh}`)
      : pieceName(piece),
    t(`${cols} wide, ${rows} tall`, `宽 ${cols} 高 ${rows}`),
    isBox ? cellName(piece.at) : cellsOf(piece).map(cellName).slice(0, 8).join("; "),
    piece.goal && t(`must reach ${cellName(piece.goal)}`, `要移到${cellName(piece.goal)}`),
    ways ? t(`can go ${ways}`, `可以向${ways}`) : t("cannot move", "不能移动"),
  ];
  return parts.filter(Boolean).join(t(", ", "，"));
}

/** `reach` is in cells. @type {(board: Board, point: Cell, reach: number) => Piece | undefined} */
function nearest({ pieces }, point, reach) {
  /** @type {(cell: Cell) => number} */
  const away = ({ row, col }) =>
    Math.max(Math.abs(row + 0.5 - point.row), Math.abs(col + 0.5 - point.col));
  const distances = pieces.map((piece) => Math.min(...cellsOf(piece).map(away)));
  const least = Math.min(...distances);
  return least <= reach ? pieces[distances.indexOf(least)] : undefined;
}

export class BoardView {
  /** @type {Board | undefined} */
  #board;
  /** @type {Map<number, SVGGElement>} */
  #nodes = new Map();
  /** @type {{drag: Drag, pointer: number} | undefined} */
  #held;
  /** The piece that the arrow keys move. */
  #picked = -1;
  #marks = svg("g");
  #targets = svg("g", { "aria-hidden": "true" });
  isLocked = false;

  /** @param {(move: Move) => void} [onMove] Without it, the board is only looked at. */
  constructor(onMove) {
    this.onMove = onMove;
    const label = onMove
      ? t(
          "Board. Tab picks a piece, and the arrow keys slide it.",
          "棋盘。按 Tab 选择棋子，用方向键移动。",
        )
      : t("Board", "棋盘");
    const role = onMove ? "application" : "group";
    this.element = svg("svg", { class: "board", role, "aria-label": label });
    if (onMove) this.element.addEventListener("pointerdown", (event) => this.#grab(event));
    this.element.addEventListener("pointermove", (event) => this.#follow(event));
    this.element.addEventListener("pointerup", (event) => this.#release(event));
    this.element.addEventListener("pointercancel", () => this.#drop());
  }

  /** @param {Board} board @returns {void} */
  show(board) {
    const old = this.#board;
    const isSameKit = old && layoutKey(old) === layoutKey(board);
    if (isSameKit && arrangement(old) === arrangement(board)) return;
    const dragged = this.#held?.drag.piece.number;
    this.#board = board;
    this.#drop();
    if (!isSameKit) this.#rebuild(board);
    this.#marks.replaceChildren();
    const exit = isSolved(board) ? exitOf(board) : undefined;
    this.element.classList.toggle("won", Boolean(exit));
    for (const piece of board.pieces) {
      const node = this.#nodes.get(piece.number);
      if (!node) continue;
      if (isSameKit && piece.number !== dragged) this.#glide(node, old, piece);
      put(node, piece.at).setAttribute("aria-label", describe(board, piece));
      node.dataset.leaving = exit?.piece === piece ? exit.step : "";
    }
  }

  /** Draws the way that a move goes. @param {Move | undefined} move @returns {void} */
  point(move) {
    const piece = move && this.#board && numbered(this.#board, move.number);
    this.#marks.replaceChildren();
    if (!piece) return;
    const { x, y } = centre(piece);
    const stops = stopsOf(piece.at, move.steps);
    const points = stops.map(({ row, col }) => `${col * CELL + x} ${row * CELL + y}`);
    const turn = TURNS[move.steps.slice(-1)];
    const head = `translate(${lastOf(points)}) rotate(${turn})`;
    const arrow = ["halo", "line"].map((kind) => [
      svg("path", { class: kind, d: `M${points.join("L")}` }),
      svg("path", { class: kind, d: "M-16-18L2 0-16 18", transform: head }),
    ]);
    const ring = svg("path", { class: "chosen", d: outline(cellsOf(piece), 3, 14) });
    this.#marks.append(svg("g", { class: "hint" }, ring, arrow));
  }

  /**
   * Frames the cells of each target, and edges its piece in the same colour.
   * @param {Target[]} targets
   * @param {number} [helped] The number of the piece that a hinted move makes room for.
   * @returns {void}
   */
  aim(targets, helped) {
    const frames = targets.map(({ cells }, index) => {
      const d = outline(
        cells.map(([row, col]) => ({ row, col })),
        12,
        10,
      );
      return svg(
        "g",
        { class: `aim aim${index}` },
        svg("path", { class: "halo", d }),
        svg("path", { d }),
      );
    });
    fill(this.#targets, frames);
    for (const [number, node] of this.#nodes) {
      const index = targets.findIndex(({ piece }) => piece === number);
      node.classList.toggle("aim0", index === 0);
      node.classList.toggle("aim1", index === 1);
      node.classList.toggle("helped", number === helped);
    }
  }

  /** The picked piece goes. With none picked, the only one that can. @param {string} step @returns {void} */
  push(step) {
    const board = this.#board;
    if (!board || this.isLocked || this.#held) return;
    const able = board.pieces.filter((piece) => openings(board, piece).includes(step));
    const picked = numbered(board, this.#picked);
    const piece = picked ?? able[0];
    if (!piece) return;
    this.#nodes.get(piece.number)?.focus();
    if (!able.includes(piece)) this.#refuse(piece);
    else if (picked || able.length === 1) this.#move(piece, step);
  }

  /** @param {Board} board @returns {void} */
  #rebuild(board) {
    this.#picked = -1;
    this.#nodes = new Map(board.pieces.map((piece) => [piece.number, drawPiece(board, piece)]));
    for (const [number, node] of this.#nodes) {
      node.dataset.number = String(number);
      node.setAttribute("role", this.onMove ? "button" : "img");
      if (!this.onMove) continue;
      node.tabIndex = 0;
      node.addEventListener("focus", () => {
        this.#picked = number;
      });

      node.addEventListener(
        "keydown",
        (event) => [" ", "Enter"].includes(event.key) && this.#tap(number),
      );
      // A screen reader may click with no pointer. A pointer's own click goes to the board.
      node.addEventListener("click", (event) => event.detail === 0 && this.#tap(number));
    }
    this.element.setAttribute("viewBox", viewBox(board));
    this.element.replaceChildren(
      drawTray(board),
      ...this.#nodes.values(),
      drawFrames(board),
      this.#targets,
      this.#marks,
    );
  }

  /** Round any corner, where a transition would cut it. @param {SVGElement} node @param {Board} old @param {Piece} piece @returns {void} */
  #glide(node, old, piece) {
    const before = numbered(old, piece.number);
    if (!before || key(before.at) === key(piece.at) || stillness.matches) return;
    const steps = route(old, before, piece.at) ?? "";
    if (new Set(steps).size < 2) return;
    const stops = stopsOf(before.at, steps);
    const transform = stops.map(({ row, col }) => `translate(${col * CELL}px, ${row * CELL}px)`);
    node.animate(
      { transform },
      { duration: Math.min(100 * steps.length, 500), easing: "ease-out" },
    );
  }

  /** @param {PointerEvent} event @returns {void} */
  #grab(event) {
    const isOnWay = event.target instanceof Element && event.target.closest(".way");
    if (!this.#board || this.isLocked || this.#held || event.button !== 0 || isOnWay) return;
    const grip = pointOn(this.element, event);
    const pixels = (this.element.getScreenCTM()?.a ?? 1) * CELL;
    const piece = nearest(this.#board, grip, Math.max(0.5, FINGER / pixels));
    if (!piece) return;
    const { number } = piece;
    const drag = new Drag(this.#board, piece, grip, event.timeStamp);
    this.#held = { drag, pointer: event.pointerId };
    this.#picked = number;
    this.element.setPointerCapture(event.pointerId);
    const node = this.#nodes.get(number);
    node?.classList.add("held");
    for (const animation of node?.getAnimations() ?? []) animation.cancel();
  }

  /** @param {PointerEvent} event @returns {void} */
  #follow(event) {
    if (this.#held?.pointer !== event.pointerId) return;
    const { drag } = this.#held;
    const node = this.#nodes.get(drag.piece.number);
    if (node) put(node, drag.follow(pointOn(this.element, event)));
  }

  /** @param {PointerEvent} event @returns {void} */
  #release(event) {
    if (this.#held?.pointer !== event.pointerId) return;
    const { drag } = this.#held;
    const steps = drag.release(pointOn(this.element, event), event.timeStamp);
    if (steps && !this.isLocked) this.#move(drag.piece, steps);
    this.#drop();
    if (!drag.hasLeft && performance.now() - pressedAt > DOUBLE_TAP) this.#tap(drag.piece.number);
  }

  /** Lets a held piece settle wherever the board has it. @returns {void} */
  #drop() {
    const number = this.#held?.drag.piece.number ?? -1;
    const [node, piece] = [this.#nodes.get(number), this.#board && numbered(this.#board, number)];
    this.#held = undefined;
    node?.classList.remove("held");
    if (node && piece) put(node, piece.at);
  }

  /** Moves a piece that has one way to go, and offers the ways of one that has more. @param {number} number @returns {void} */
  #tap(number) {
    const piece = this.#board && numbered(this.#board, number);
    if (!this.#board || !piece || this.isLocked) return;
    const ways = openings(this.#board, piece);
    if (ways.length === 0) this.#refuse(piece);
    else if (ways.length === 1) this.#move(piece, ways[0]);
    else {
      this.#marks.replaceChildren(...ways.map((step) => this.#offer(piece, step)));
      announce(
        t(`Choose a way: ${directions(ways.join(""))}`, `请选择方向：${directions(ways.join(""))}`),
      );
    }
  }

  /** @param {Piece} piece @param {string} step @returns {SVGElement} */
  #offer(piece, step) {
    const own = new Set(cellsOf(piece).map(key));
    const ahead = cellsOf(piece, after(piece.at, step)).filter((cell) => !own.has(key(cell)));
    const { row, col } = ahead[0];
    const transform = `translate(${(col + 0.5) * CELL} ${(row + 0.5) * CELL}) rotate(${TURNS[step]})`;
    return svg(
      "g",
      {
        class: "way",
        role: "button",
        "aria-label": directions(step),
        onclick: () => this.#move(piece, step),
      },
      svg("path", { class: "area", d: outline(ahead, 6, 14) }),
      svg("path", { class: "axis", d: "M-8-18L10 0-8 18", transform }),
    );
  }

  /** @param {Piece} piece @param {string} steps @returns {void} */
  #move(piece, steps) {
    if (this.isLocked) return;
    announce(`${pieceName(piece)} ${directions(steps)}: ${cellName(after(piece.at, steps))}`);
    this.onMove?.({ number: piece.number, steps });
  }

  /** @param {Piece} piece @returns {void} */
  #refuse(piece) {
    announce(t(`${pieceName(piece)} is blocked`, `${pieceName(piece)} 被挡住了`));
    const transform = [0, -3, 3, 0].map((shift) => `translateX(${shift}px)`);
    const body = this.#nodes.get(piece.number)?.firstElementChild;
    if (!stillness.matches) body?.animate({ transform }, 160);
  }
}
