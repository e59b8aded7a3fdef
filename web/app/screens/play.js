// The game in hand: the board, its counts, and one next step.

/** @import { Child } from "../dom.js" */
/** @import { Game, Screen } from "../types.js" */
import { BoardView, stepOf } from "../board.js";
import { fill, h, tool } from "../dom.js";
import { give, hand, isDealt, open, shown, slide } from "../game.js";
import { confirm, toast } from "../notices.js";
import { isSolved, readMoves } from "../position.js";
import { shownOf } from "../predict.js";
import { addressOf, path, start } from "../router.js";
import { changed, hasLeftRace, state } from "../state.js";
import { OFFLINE, ask, link, listen } from "../wire.js";
import { clock, reason, t, title } from "../words.js";
import { ending } from "./ending.js";
import { nextStep } from "./next-step.js";
import { raceCover, racePanel } from "./race.js";

const view = new BoardView(slide);
const heading = h("div", { class: "heading" });
const cover = h("div", { class: "cover" });
const note = h("div", { class: "note", "aria-live": "polite" });
const rivals = h("div", { class: "rivals" });
const tools = h("div", { class: "tools" });
const stage = h("div", { class: "stage" }, view.element, cover);
const element = h(
  "div",
  { class: "table" },
  heading,
  stage,
  h("div", { class: "aside" }, rivals, note, tools),
);
/** While an address is being turned into a game, it must not be rewritten. */
let arrivals = 0;
/** @type {object | undefined} The hint that the board shows. */
let pointed;

/** @type {(value: Child, label: string, kind?: string) => HTMLElement} */
export function count(value, label, kind = "") {
  return h("p", { class: `count ${kind}` }, h("b", {}, value), " ", h("span", {}, label));
}

/**
 * What the game's moves are held against.
 * @type {(game: Game) => HTMLElement}
 */
export function mark({ optimal, best_known }) {
  return best_known?.moves
    ? count(best_known.moves, t("best known", "已知最少"))
    : count(optimal.moves ?? "?", t("optimal", "最优"));
}

/** @type {(line: string) => Promise<void>} */
async function command(line) {
  const reply = link.isUp || link.ended ? await ask(line) : OFFLINE;
  if (!reply.ok) toast(reason(reply));
}

/** @type {() => Promise<void>} */
async function hint() {
  const text = t(
    "With a hint, this game is not ranked. After a few, neither is a restart today.",
    "看了提示，本局不计入排行；多次提示后，今天重来也不计入。",
  );
  const label = t("Show a hint", "看提示");
  if (!hand.game?.ranked || (await confirm(t("A hint?", "要提示吗？"), text, label)))
    command("hint");
}

/** A dealt board stays the same game, and any other is left for a new one. @type {() => void} */
function restart() {
  if (hand.game && isDealt(hand.game)) give("restart");
  else command("restart");
}

/** @type {() => Promise<void>} */
async function giveUp() {
  const text =
    hand.game?.kind === "sprint"
      ? t("Your score stands.", "已得的成绩有效。")
      : t("That counts as a loss.", "这算作输。");
  if (await confirm(t("Give up?", "要放弃吗？"), text, t("Give up", "放弃"))) start("leave");
}

const TOOLS = {
  z: tool("undo", t("Undo", "撤销"), () => give("undo")),
  y: tool("redo", t("Redo", "重做"), () => give("redo")),
  r: tool("restart", t("Restart", "重来"), restart),
  h: tool("hint", t("Hint", "提示"), hint),
};
const leave = tool("flag", t("Give up", "放弃"), giveUp);
for (const [key, control] of Object.entries(TOOLS)) {
  control.title = `${control.textContent} (${key.toUpperCase()})`;
  tools.append(control);
}
tools.append(leave);

/** @type {(event: KeyboardEvent) => void} */
function press(event) {
  const isElsewhere =
    event.target instanceof Element && event.target.closest("textarea, dialog, nav");
  if (!element.isConnected || isElsewhere) return;
  const step = stepOf(event);
  const isBrowsers =
    event.altKey || ((event.ctrlKey || event.metaKey) && !"zy".includes(event.key));
  const [, control] = Object.entries(TOOLS).find(([key]) => key === event.key) ?? [];
  if (step) view.push(step);
  else if (control && !isBrowsers && !control.hidden && !tools.hidden) control.click();
  else return;
  event.preventDefault();
}

/** @type {(game: Game, moves: number, steps: number) => Child[]} */
function counts(game, moves, steps) {
  const { race } = state;
  const ends = race
    ? race.phase === "running" && race.ends
    : game.scene && "seconds" in game.scene && hand.ends;
  return [
    count(moves, t(moves === 1 ? "move" : "moves", "步数"), "main"),
    mark(game),
    ends
      ? count(clock((ends - Date.now()) / 1000), t("left", "剩余"))
      : count(steps, t(steps === 1 ? "step" : "steps", "格数")),
  ];
}

/** @type {() => void} */
function update() {
  const { race } = state;
  const raced = hasLeftRace() && race?.game;
  const game = raced || hand.game;
  const now = raced ? shownOf(raced) : shown();
  const focused = element.contains(document.activeElement) && document.activeElement;
  if (!game || !now) return;
  const isAttempt = race ? race.phase === "running" : isDealt(game) && Boolean(game.scene);
  const isWaiting = race?.phase === "open" || race?.phase === "countdown";
  // A win shows before the server has it, unless another board is about to follow.
  const isWon = game.solved || (isSolved(now.board) && !(isAttempt && link.isUp));
  const hasEnded = isWon || (isDealt(game) && !isAttempt);
  view.isLocked = isWaiting || hasEnded || isSolved(now.board) || arrivals > 0;
  stage.setAttribute("aria-busy", String(arrivals > 0));
  view.show(now.board);
  if (pointed !== hand.note)
    view.point(hand.note?.reply === "hint" ? readMoves(hand.note.solution)[0] : undefined);
  pointed = hand.note;

  const name = isWaiting ? t("Race", "比赛") : title(game);
  const table =
    !race && (game.kind === "listed" || game.kind === "daily") && path("top", game.layout);
  fill(
    heading,
    h("h1", {}, table ? h("a", { href: table }, name) : name),
    !isWaiting && h("div", { class: "counts" }, counts(game, now.moves, now.steps)),
  );
  fill(cover, race && isWaiting && raceCover(race));
  fill(rivals, race && !isWaiting && racePanel(race));
  fill(
    note,
    !race &&
      (hasEnded ? ending({ ...game, solved: isWon, moves: now.moves }) : nextStep(game, now)),
  );
  element.classList.toggle("waiting", isWaiting);
  element.classList.toggle("racing", Boolean(race));
  tools.hidden = isWaiting || hasEnded;
  TOOLS.z.disabled = TOOLS.r.disabled = now.path.length === 0;
  TOOLS.y.disabled = now.undone.length === 0;
  TOOLS.h.hidden = isAttempt || game.kind === "daily" || Boolean(game.scene);
  leave.hidden = !isAttempt;
  if (
    focused &&
    (!focused.isConnected || (hasEnded && !focused.closest(".note, .rivals, .heading")))
  ) {
    const next = element.querySelector(".primary") ?? element.parentElement;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
  // A board from a link has no other address.
  const address = addressOf(game) + (game.layout === "imported" ? location.hash : "");
  if (!arrivals && address !== location.pathname + location.hash)
    history.replaceState(null, "", address);
}

/**
 * Gives `line` unless its game is in hand, and takes up any game in progress on that layout.
 * @type {(line?: string, isChosen?: boolean) => Screen}
 */
function arrive(line, isChosen) {
  const { game } = hand;
  const isInHand =
    game && addressOf(game) === location.pathname && !location.hash && !(isChosen && game.solved);
  if (hasLeftRace() && line) state.race = undefined;
  if (line && !isInHand && state.race) toast(reason({ error: { code: "racing", message: "" } }));
  else if (line && !isInHand) {
    arrivals += 1;
    open(line).then((reply) => {
      if (!reply.ok) toast(reason(reply));
      arrivals -= 1;
      changed();
    });
  }
  return { element, update };
}

/** @type {() => Screen} */
export function inHand() {
  const written = new URLSearchParams(location.hash.slice(1)).get("board");
  return arrive(written ? `import ${written}` : undefined);
}

/** @type {(id: string, isChosen: boolean) => Screen} */
export function level(id, isChosen) {
  return arrive(`play ${id}`, isChosen);
}

/** @type {(which: string) => Screen} */
export function daily(which) {
  return arrive(`daily ${which.replace("/", " ")}`);
}

/** @type {(racer: string) => Screen} */
export function race(racer) {
  return arrive(state.race && !hasLeftRace() ? undefined : `join ${racer}`);
}

document.addEventListener("keydown", press);
listen((message) => {
  if (message.event !== "sprint_over") return;
  ask("board").then(() => {
    hand.note = message;
    changed();
  });
});
// A ghost moves by the clock, and only a reply says where it is.
setInterval(() => hand.game?.ghost && hand.game.scene && link.isUp && ask("board"), 2000);
