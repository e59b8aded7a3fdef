// The player's own game: the board, its counts, and one next step.

/** @import { Game } from "protocol" */
/** @import { Screen } from "../types.js" */
import { h } from "../dom.js";
import { lineOfCode } from "../draft.js";
import { hand, isDealt, open, shown } from "../game.js";
import { toast } from "../notices.js";
import { isSolved } from "../position.js";
import { explain, reason } from "../refusals.js";
import { addressOf, noteDrawnBoard, path, rename } from "../router.js";
import { changed, enteredRace, secondsUntil } from "../state.js";
import { ask, codeOf, link } from "../wire.js";
import { t, title } from "../words.js";
import { ending } from "./ending.js";
import { contestOf, nextStep } from "./next-step.js";
import { race } from "./race.js";
import { lay, tabletop } from "./tabletop.js";

/** In milliseconds. A ghost moves by the clock, and only a reply says where it is. */
const GHOST_REFRESH = 2000;
const DAMAGED_LINK = t(
  "This link has no whole board in it. Ask for it again.",
  "这个链接里的棋盘不完整，请让对方重新发送。",
);
/** While an address is being turned into a game, it must not be rewritten. */
let arrivals = 0;

/** @type {(game: Game) => number | undefined} */
function secondsLeft(game) {
  if (game.scene?.kind === "sprint") return (hand.ends - Date.now()) / 1000;
  if (game.scene?.kind === "daily" && game.scene.attempt) {
    const { turns_at, closes_at } = game.scene;
    return secondsUntil(secondsUntil(turns_at) > 0 ? turns_at : closes_at);
  }
  const contest = contestOf(game);
  return contest && secondsUntil(contest.ends_at);
}

/** @type {(game: Game) => string} */
function titleOf(game) {
  if (!game.exercise) return title(game);
  return game.exercise.drill ? t("Your mistakes", "错题") : t("Try again", "重试");
}

/** @type {() => void} */
function update() {
  const [{ game }, now] = [hand, shown()];
  if (!game || !now) return;
  const isAttempt = isDealt(game) && Boolean(game.scene);
  // A win shows before the server has it, unless another board is about to follow.
  const isWon = game.solved || (isSolved(now.board) && !(isAttempt && link.isUp));
  const hasEnded = isWon || (isDealt(game) && !isAttempt);
  const isUnaided = game.scene?.kind === "daily" || Boolean(contestOf(game));
  const hasTable = game.kind === "listed" || game.kind === "daily";
  lay({
    title: hasTable ? h("a", { href: path("top", game.layout) }, title(game)) : titleOf(game),
    play: { game, now },
    secondsLeft: hasEnded ? undefined : secondsLeft(game),
    note: hasEnded ? ending({ ...game, solved: isWon, moves: now.moves }) : nextStep(game, now),
    tools: hasEnded ? undefined : isAttempt ? "attempt" : isUnaided ? "unaided" : "free",
    isBusy: arrivals > 0,
  });
  if (!arrivals) rename(addressOf(game));
}

/**
 * Gives `line` unless its game is in hand, and takes up any game in progress on that layout.
 * @type {(line?: string, isChosen?: boolean) => Screen}
 */
function arrive(line, isChosen) {
  const [{ game }, entered, address] = [hand, enteredRace(), location.pathname + location.hash];
  const isInHand = game && addressOf(game) === address && !(isChosen && game.solved);
  if (entered) {
    if (line && !isInHand) toast(explain({ code: "racing", message: "" }));
    return race(entered.id);
  }
  if (line && !isInHand) {
    arrivals += 1;
    open(line).then((reply) => {
      const isDrawn = line.startsWith("import");
      if (!reply.ok)
        toast(isDrawn && codeOf(reply) === "bad_layout" ? DAMAGED_LINK : reason(reply));
      else if (reply.game && isDrawn) noteDrawnBoard(reply.game, address);
      arrivals -= 1;
      changed();
    });
  }
  return { element: tabletop, update };
}

/** A link that the editor made before it had `/board/` carries its board after the `#`. @type {() => Screen} */
export function inHand() {
  const written = new URLSearchParams(location.hash.slice(1)).get("board");
  return arrive(written ? `import ${written}` : undefined);
}

/** @type {(code: string, isChosen: boolean) => Screen} */
export function board(code, isChosen) {
  return arrive(code && `import ${lineOfCode(code)}`, isChosen);
}

/** @type {(id: string, isChosen: boolean) => Screen} */
export function level(id, isChosen) {
  return arrive(id && `play ${id}`, isChosen);
}

/** @type {(which: string) => Screen} */
export function daily(which) {
  return arrive(`daily ${which.replace("/", " ")}`);
}

setInterval(() => hand.game?.ghost && hand.game.scene && link.isUp && ask("board"), GHOST_REFRESH);
