// Draws a layout, and has the server check it as it grows.

/** @import { Tool } from "../draft.js" */
/** @import { Board, Cell } from "../position.js" */
/** @import { Reply, Screen } from "../types.js" */
import { drawBoard, pointOn, put, viewBox } from "../art.js";
import { pieceName, stepOf } from "../board.js";
import { dialog, hasDialog } from "../dialog.js";
import { button, field, fill, h, row, svg, tool } from "../dom.js";
import {
  FIRST,
  MAX_SIDE,
  asFile,
  asLine,
  draftAddress,
  dragged,
  fileName,
  pieceAt,
  pressed,
  resized,
  sharedGoalCell,
  storeDraft,
  storedDraft,
} from "../draft.js";
import { announce } from "../notices.js";
import { outline } from "../outline.js";
import { after, key, read } from "../position.js";
import { reason } from "../refusals.js";
import { go } from "../router.js";
import { copyableLink } from "../sharing.js";
import { OFFLINE } from "../wire.js";
import { cellName, moves, t } from "../words.js";

/** In milliseconds, from the last change to the check. */
const PAUSE = 300;
/** @type {[Tool, string, string][]} */
const TOOLS = [
  [
    "piece",
    t("Piece", "棋子"),
    t("Drag over empty cells to draw a piece.", "在空格上拖动，画出一个棋子。"),
  ],
  ["goal", t("Goal", "终点"), t("Drag a piece to where it must end.", "把棋子拖到它的终点。")],
  [
    "axis",
    t("Axis", "方向"),
    t("Tap a piece to bind it to an axis.", "点一下棋子，限定它只能横走或竖走。"),
  ],
  ["wall", t("Wall", "墙"), t("Drag to build walls.", "拖动来砌墙。")],
  ["gate", t("Gate", "门"), t("Only goal pieces cross a gate.", "只有目标棋子能通过门。")],
  ["erase", t("Erase", "擦除"), t("Drag over what should go.", "拖动来擦除。")],
];

/** @type {(text: string) => Promise<Reply>} */
async function check(text) {
  try {
    return await (await fetch("/api/check", { method: "POST", body: text })).json();
  } catch {
    return OFFLINE;
  }
}

/**
 * Returns what to say of `board`, whether it can be played, and the cell of any fault.
 * @type {(board: Board) => Promise<{text: string, isPlayable?: boolean, cell?: Cell}>}
 */
async function judgement(board) {
  const shared = sharedGoalCell(board);
  if (shared) {
    const where = cellName(shared);
    return {
      text: t(`Two pieces have their goals on ${where}.`, `两枚棋子的终点都在${where}。`),
      cell: shared,
    };
  }
  if (!board.pieces.some(({ goal }) => goal))
    return { text: t("Give a piece a goal.", "请给一个棋子设定终点。") };
  const reply = await check(asLine(board));
  if (reply.reply === "refused") {
    const cell = "cell" in reply.error && reply.error.cell;
    return { text: reason(reply), cell: cell ? { row: cell[0], col: cell[1] } : undefined };
  }
  const [optimum, best] = [reply.game?.optimal.moves, reply.game?.best_known?.moves];
  const unproved = best
    ? t(`It takes at most ${moves(best)}.`, `至多要 ${moves(best)}。`)
    : t("Playable. Its optimum is not known.", "可以玩，最优解未知。");
  return {
    text: optimum ? t(`Optimum: ${moves(optimum)}`, `最优解：${moves(optimum)}`) : unproved,
    isPlayable: true,
  };
}

/** @type {(board: Board) => Promise<void>} */
async function download(board) {
  const name = field(t("The level's name", "关卡名称"), { maxlength: 40, required: false });
  const advice = h(
    "p",
    {},
    t(
      "A server offers the level once its admin puts the file in config/layouts/.",
      "管理员把文件放进 config/layouts/，服务器就会提供这一关。",
    ),
  );
  if (!(await dialog(t("Download", "下载"), [name, advice], t("Download", "下载")))) return;
  const typed = name.querySelector("input")?.value.trim() ?? "";
  const href = URL.createObjectURL(new Blob([asFile(board, typed)], { type: "application/toml" }));
  h("a", { href, download: fileName(typed) }).click();
}

/** @type {(board: Board) => Promise<Board | undefined>} */
async function typeIn(board) {
  const label = t("As text", "文本");
  const area = h("textarea", { rows: 6, "aria-label": label }, asLine(board));
  const advice = h(
    "p",
    {},
    t("Paste a layout in any form that the server reads.", "可以粘贴服务器能读取的任何格式。"),
  );
  const problem = h("p", { class: "problem", role: "alert" });
  let game;
  while (!game) {
    if (!(await dialog(label, [advice, area, problem], t("Use it", "使用")))) return undefined;
    const reply = await check(area.value);
    [game, problem.textContent] = [reply.game, reason(reply)];
  }
  const fresh = read(game);
  // A file cannot hold a gate under a piece.
  const floor = fresh.floor.map((line, row) =>
    line.replace(/-/g, (gate, col) => (pieceAt(fresh, { row, col }) ? "." : gate)),
  );
  return {
    ...fresh,
    floor,
    pieces: fresh.pieces.map(({ number, at, shape, goal, axis }) => ({
      number,
      at,
      shape,
      goal,
      axis,
    })),
  };
}

/** @type {() => Screen} */
export function editor() {
  let board = storedDraft();
  /** @type {Board[][]} The boards that undo and redo lead to, each with the nearest last. */
  const [earlier, later] = [[], []];
  /** @type {Tool} */
  let chosen = "piece";
  /** Whether the stroke that is under way has yet to change the board. */
  let isNewStroke = false;
  /** @type {Cell | undefined} Where the stroke that is under way began. */
  let from;
  let [cursor, timer] = [{ row: 0, col: 0 }, 0];

  const label = t(
    "Drawing. Arrows move, Space uses the tool, and Shift with an arrow drags it.",
    "画板。方向键移动，空格使用工具，按住 Shift 加方向键拖动。",
  );
  const surface = svg("svg", {
    class: "board drawing",
    role: "application",
    tabindex: 0,
    "aria-label": label,
  });
  const marker = svg("path", { class: "cursor", d: outline([{ row: 0, col: 0 }], 2, 12) });
  const [verdict, advice] = [
    h("p", { class: "verdict", role: "status" }),
    h("p", { class: "faint" }),
  ];
  const sides = [t("Width", "宽"), t("Height", "高")].map((name) =>
    field(name, { type: "number", min: 1, max: MAX_SIDE }),
  );
  const [width, height] = sides.flatMap((side) => side.querySelector("input") ?? []);

  const uses = [
    button(t("Play", "试玩"), () => go(draftAddress(board)), "primary"),
    button(t("Share", "分享"), () => dialog(t("Share", "分享"), copyableLink(draftAddress(board)))),
    button(t("Download", "下载"), () => download(board)),
  ];

  /** @type {() => Promise<void>} */
  const judge = async () => {
    const asked = board;
    const { text, isPlayable, cell } = await judgement(asked);
    if (asked !== board) return;
    fill(verdict, text);
    if (cell) surface.append(svg("path", { class: "fault", d: outline([cell], 5, 12) }));
    for (const use of uses) use.disabled = !isPlayable;
  };
  /** @type {(fresh: Board) => void} */
  const show = (fresh) => {
    board = fresh;
    storeDraft(board);
    cursor = within(cursor);
    [width.valueAsNumber, height.valueAsNumber] = [board.width, board.height];
    surface.setAttribute("viewBox", viewBox(board));
    surface.replaceChildren(...drawBoard(board, false), put(marker, cursor));
    fill(verdict, t("Checking…", "正在检查……"));
    for (const use of uses) use.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(judge, PAUSE);
  };
  /** @type {(fresh: Board | undefined) => void} */
  const change = (fresh) => {
    if (!fresh || fresh === board) return;
    earlier.push(board);
    later.length = 0;
    show(fresh);
  };
  /** A whole stroke is undone at once. @type {(fresh: Board) => void} */
  const strike = (fresh) => {
    if (fresh === board) return;
    if (isNewStroke) change(fresh);
    else show(fresh);
    isNewStroke = false;
  };
  /** Takes the nearest board of `source`, for an undo or a redo. @type {(source: Board[], opposite: Board[]) => void} */
  const retrace = (source, opposite) => {
    const nearest = source.pop();
    if (!nearest) return;
    endStroke();
    opposite.push(board);
    show(nearest);
  };
  /** @type {(event: KeyboardEvent) => void} */
  const shortcut = (event) => {
    const letter = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || hasDialog() || (letter !== "z" && letter !== "y"))
      return;
    event.preventDefault();
    if (letter === "y" || event.shiftKey) retrace(later, earlier);
    else retrace(earlier, later);
  };
  /** @type {(point: Cell) => Cell} */
  const within = ({ row, col }) => ({
    row: Math.max(0, Math.min(board.height - 1, Math.floor(row))),
    col: Math.max(0, Math.min(board.width - 1, Math.floor(col))),
  });
  /** Cell by cell, as a quick pointer skips some. @type {(to: Cell) => void} */
  const travel = (to) => {
    let fresh = board;
    while (key(cursor) !== key(to)) {
      const across = to.col > cursor.col ? "r" : "l";
      cursor = after(cursor, to.col !== cursor.col ? across : to.row > cursor.row ? "d" : "u");
      if (from) fresh = dragged(fresh, chosen, from, cursor);
    }
    put(marker, cursor);
    strike(fresh);
  };
  /** @type {() => void} */
  const beginStroke = () => {
    [from, isNewStroke] = [cursor, true];
    put(marker, cursor);
    strike(pressed(board, chosen, cursor));
  };
  /** @type {() => void} */
  const endStroke = () => {
    from = undefined;
  };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    cursor = within(pointOn(surface, event));
    beginStroke();
  });
  surface.addEventListener(
    "pointermove",
    (event) => from && event.buttons && travel(within(pointOn(surface, event))),
  );
  surface.addEventListener("lostpointercapture", endStroke);
  surface.addEventListener("keydown", (event) => {
    const step = stepOf(event);
    if (!step && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!step || (event.shiftKey && !from)) beginStroke();
    if (step && !event.shiftKey) endStroke();
    if (step) travel(within(after(cursor, step)));
    const piece = pieceAt(board, cursor);
    const tile = t("empty wall gate", "空格 墙 门").split(" ")[
      ".#-".indexOf(board.floor[cursor.row][cursor.col])
    ];
    announce(`${cellName(cursor)}: ${piece ? pieceName(piece) : tile}`);
  });
  for (const input of [width, height]) {
    input.addEventListener(
      "change",
      () =>
        input.reportValidity() && change(resized(board, width.valueAsNumber, height.valueAsNumber)),
    );
  }

  const palette = TOOLS.map(([name, label, help]) => {
    const control = tool(name, label, () => {
      chosen = name;
      endStroke();
      for (const other of palette) other.setAttribute("aria-pressed", String(other === control));
      fill(advice, help);
    });
    return control;
  });
  const extras = row(
    sides,
    button(t("Undo", "撤销"), () => retrace(earlier, later)),
    button(t("Clear", "清空"), () => change(resized(FIRST, board.width, board.height))),
    button(t("Text", "文本"), async () => change(await typeIn(board))),
  );
  const aside = h(
    "div",
    { class: "aside" },
    h("div", { class: "tools" }, palette),
    advice,
    extras,
    row(uses),
  );
  const heading = h("div", { class: "heading" }, h("h1", {}, t("Editor", "编辑器")), verdict);
  palette[0].click();
  show(board);
  const element = h(
    "div",
    { class: "table editor" },
    heading,
    h("div", { class: "stage" }, surface),
    aside,
  );
  document.addEventListener("keydown", shortcut);
  /** @type {() => void} */
  const leave = () => {
    clearTimeout(timer);
    document.removeEventListener("keydown", shortcut);
  };
  return { element, leave };
}
