// The board that the player moves on, with its tools. Their own game and a race are both drawn on it.

/** @import { Game } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { Shown } from "../predict.js" */
import { BoardView, stepOf } from "../board.js";
import { confirm, hasDialog } from "../dialog.js";
import { count, fill, h, tool } from "../dom.js";
import { give, hand, isDealt, slide } from "../game.js";
import { command, isWanted } from "../help.js";
import { isSolved, readMoves } from "../position.js";
import { changed, state } from "../state.js";
import { clock, t } from "../words.js";
import { plan } from "./coaching.js";

/**
 * What the tabletop shows. With a `cover`, that takes the place of all but the title.
 * @typedef {object} Setting
 * @property {Child} title
 * @property {Child} [cover]
 * @property {{game: Game, now: Shown}} [play]
 * @property {number} [secondsLeft]
 * @property {Child} [rivals]
 * @property {Child} [note]
 * @property {"free" | "unaided" | "attempt"} [tools] Which tools there are. With none, the game is over.
 * @property {boolean} [isBusy] Whether another game is about to take this one's place.
 */

const view = new BoardView(slide);
const heading = h("div", { class: "heading" });
const cover = h("div", { class: "cover" });
const note = h("div", { class: "note", "aria-live": "polite" });
const rivals = h("div", { class: "rivals" });
const tools = h("div", { class: "tools" });
const stage = h("div", { class: "stage" }, view.element, cover);
export const tabletop = h(
  "div",
  { class: "table" },
  heading,
  stage,
  h("div", { class: "aside" }, rivals, note, tools),
);
/** @type {object | undefined} The hint that the board shows. */
let pointed;

/** Returns the figure that the game's moves are held against. @type {(game: Game) => HTMLElement} */
export function par({ optimal, best_known }) {
  return best_known?.moves
    ? count(best_known.moves, t("best known", "已知最少"))
    : count(optimal.moves ?? "?", t("optimal", "最优"));
}

/** @type {(moves: number) => HTMLElement} */
export function moveCount(moves) {
  return count(moves, t(moves === 1 ? "move" : "moves", "步数"), "main");
}

/** @type {() => Promise<void>} */
async function hint() {
  if (hand.note?.reply === "hint") {
    // The same hint is still on offer, and its arrow may have been put away by a tap.
    pointed = undefined;
    return changed();
  }
  const id = hand.game?.id;
  if (
    (await isWanted("hint", t("A hint?", "要提示吗？"), t("Show a hint", "看提示"))) &&
    id === hand.game?.id
  )
    await command("hint");
}

/** A dealt board stays the same game, and any other is left for a new one. @type {() => unknown} */
function restart() {
  return hand.game && isDealt(hand.game) ? give("restart") : command("restart");
}

/** @type {() => Promise<void>} */
async function giveUp() {
  const text =
    hand.game?.kind === "sprint"
      ? t("Your score stands.", "已得的成绩有效。")
      : t("That counts as a loss.", "这算作输。");
  if (await confirm(t("Give up?", "要放弃吗？"), text, t("Give up", "放弃")))
    await command("leave");
}

const TOOLS = {
  z: tool("undo", t("Undo", "撤销"), () => give("undo")),
  y: tool("redo", t("Redo", "重做"), () => give("redo")),
  r: tool("restart", t("Restart", "重来"), restart),
  p: tool("goal", t("Plan", "思路"), plan),
  h: tool("hint", t("Hint", "提示"), hint),
};
const leave = tool("flag", t("Give up", "放弃"), giveUp);
for (const [key, control] of Object.entries(TOOLS)) {
  control.title = `${control.textContent} (${key.toUpperCase()})`;
  tools.append(control);
}
tools.append(leave);

document.addEventListener("keydown", (event) => {
  const isElsewhere =
    event.target instanceof Element && event.target.closest("textarea, nav, .racers");
  if (!tabletop.isConnected || isElsewhere || hasDialog()) return;
  const step = stepOf(event);
  const isBrowsers =
    event.altKey || ((event.ctrlKey || event.metaKey) && !"zy".includes(event.key));
  const [, control] = Object.entries(TOOLS).find(([key]) => key === event.key) ?? [];
  if (step) view.push(step);
  else if (control && !isBrowsers && !control.hidden && !tools.hidden) control.click();
  else return;
  event.preventDefault();
});

/** @type {(game: Game, now: Shown, secondsLeft?: number) => HTMLElement} */
function counts(game, { moves, steps }, secondsLeft) {
  const last =
    secondsLeft === undefined
      ? state.player.steps && count(steps, t(steps === 1 ? "step" : "steps", "格数"))
      : count(clock(secondsLeft), t("left", "剩余"), "clock");
  return h("div", { class: "counts" }, moveCount(moves), par(game), last);
}

/** @type {(setting: Setting) => void} */
export function lay(setting) {
  const { play, isBusy = false } = setting;
  const focused = tabletop.contains(document.activeElement) && document.activeElement;
  view.isLocked = !play || !setting.tools || isSolved(play.now.board) || isBusy;
  stage.setAttribute("aria-busy", String(isBusy));
  if (play) view.show(play.now.board);
  const hinted = setting.tools && hand.note?.reply === "hint" ? hand.note : undefined;
  if (pointed !== hinted) view.point(hinted && readMoves(hinted.solution)[0]);
  pointed = hinted;
  const planned = setting.tools && play?.game.stage;
  const helped = hinted?.purpose?.kind === "makes_room" ? hinted.purpose.piece : undefined;
  view.aim(planned && planned.state !== "reached" ? planned.targets : [], helped);

  fill(
    heading,
    h("h1", {}, setting.title),
    play && counts(play.game, play.now, setting.secondsLeft),
  );
  fillKeepingScroll(rivals, setting.rivals);
  fill(cover, setting.cover);
  fill(note, setting.note);
  tabletop.classList.toggle("waiting", Boolean(setting.cover));
  tools.hidden = !setting.tools;
  TOOLS.z.disabled = TOOLS.r.disabled = !play?.now.path.length;
  TOOLS.y.disabled = !play?.now.undone.length;
  TOOLS.p.hidden = TOOLS.h.hidden = setting.tools !== "free";
  leave.hidden = setting.tools !== "attempt";
  if (focused && (!focused.isConnected || (!setting.tools && focused.closest(".board, .tools")))) {
    const next = tabletop.querySelector(".primary") ?? tabletop.parentElement;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}

/** Fills `element`, leaving its list of racers scrolled to where it was, or at first to the player. @type {(element: Element, content: Child) => void} */
function fillKeepingScroll(element, content) {
  const scrolled = element.querySelector(".racers")?.scrollTop;
  fill(element, content);
  const list = element.querySelector(".racers");
  const own = list?.querySelector(".you")?.getBoundingClientRect();
  if (!list || !own) return;
  list.scrollTop = scrolled || list.scrollTop + own.bottom - list.getBoundingClientRect().bottom;
}
