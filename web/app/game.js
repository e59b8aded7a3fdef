// The game in hand: what the server has confirmed, and the moves that are on their way to it.

/** @import { Board, Move } from "./position.js" */
/** @import { Game, Message, Result } from "./types.js" */
import { toast } from "./notices.js";
import { arrangement, isSolved, layoutKey, played, read } from "./position.js";
import { BORROWED, changed, deadline, state } from "./state.js";
import { connect, link, listen, send } from "./wire.js";
import { reason } from "./words.js";

/** @typedef {{board: Board, moves: number, steps: number}} Shown */
/** @typedef {{move: Move, from: string, to: Shown}} Played */

/** These leave the pieces where they are. */
const STILL = ["board", "set", "hint", "solution", "replay", "history", "unwatched", "refused"];

export const hand = {
  game: /** @type {Game | undefined} */ (undefined),
  /** Of the win, if it was made on this page. */
  result: /** @type {Result | undefined} */ (undefined),
  /** What came with the board, such as its tip, or with the last hint or the end of an attempt. */
  note: /** @type {Message | undefined} */ (undefined),
  /** When the scene's time runs out. */
  ends: 0,
  /** It is not known for a game that has been brought back. */
  mayRedo: false,
};

/** @type {Played[]} Sent and not answered, or not yet sent. */
let pending = [];
/** @type {Played[]} Answered. A server that crashed may have lost the last of them. */
let answered = [];
/** @type {Shown | undefined} */
let confirmed;

/** @type {() => Shown | undefined} */
export function shown() {
  return pending.at(-1)?.to ?? confirmed;
}

/** @type {(shown: Shown) => string} */
function signature({ board, steps }) {
  return `${layoutKey(board)} ${arrangement(board)} ${steps}`;
}

/** @type {(move: Move) => void} */
export function slide(move) {
  const before = shown();
  if (!before || isSolved(before.board)) return;
  const goesOn = (pending.at(-1) ?? answered.at(-1))?.move.number === move.number;
  const counts = {
    moves: before.moves + (goesOn ? 0 : 1),
    steps: before.steps + move.steps.length,
  };
  const entry = {
    move,
    from: signature(before),
    to: { board: played(before.board, move), ...counts },
  };
  pending.push(entry);
  hand.note = undefined;
  hand.mayRedo = false;
  state.isNewcomer = false;
  if (link.ended) connect();
  transmit(entry);
  changed();
}

/** @type {(entry: Played) => void} */
function transmit(entry) {
  send(`${entry.move.number}${entry.move.steps}`, (reply) => {
    if (reply.error?.code === "offline" || !pending.includes(entry)) return;
    // The counts that it began from are known now, where they had been a guess.
    if (reply.ok && confirmed) answered.push({ ...entry, from: signature(confirmed) });
    pending = reply.ok ? pending.filter((other) => other !== entry) : [];
    if (!reply.ok) toast(reason(reply));
  });
}

/** Plays again whatever the server has not got. @type {(now: Shown) => void} */
function catchUp(now) {
  const trail = [...answered, ...pending];
  const first = trail.map(({ from }) => from).lastIndexOf(signature(now));
  const isUpToDate = confirmed && signature(confirmed) === signature(now);
  answered = first < 0 ? trail.filter(() => isUpToDate) : trail.slice(0, first);
  pending = isUpToDate ? pending : first < 0 ? [] : trail.slice(first);
  for (const entry of pending) transmit(entry);
}

/** @type {(game: Game) => Shown} */
function view(game) {
  return { board: read(game), moves: game.moves, steps: game.steps };
}

/** Whether its board was dealt for one attempt. @type {(game: Game) => boolean} */
export function isDealt({ kind }) {
  return ["race", "puzzle", "sprint", "challenge"].includes(kind);
}

/** On a puzzle, a sprint or a challenge, or at its end. @type {() => boolean} */
function isOnTrial() {
  return Boolean(hand.game && hand.game.kind !== "race" && isDealt(hand.game));
}

/** An attempt that is over is not kept, but its end stays on the screen. @type {(game: Game) => void} */
function keepEnding({ scene, ...game }) {
  if (scene?.kind === "sprint") hand.note = { event: "sprint_over", solved: scene.solved };
  [hand.game, pending] = [game, []];
}

listen((message) => {
  const kind = message.event ?? message.reply ?? "";
  const game = message.next ?? message.game;
  if (!game || BORROWED.includes(kind)) return;
  // The server has another game in hand, which a mere look at the board must not bring up.
  if (STILL.includes(kind) && state.isNewSession && isOnTrial()) return;
  const now = view(game);
  if (kind === "welcome") {
    if (!game.scene && hand.game && isOnTrial()) return keepEnding(hand.game);
    catchUp(now);
  } else if (!STILL.includes(kind)) {
    [pending, answered] = [message.event || kind === "won" ? [] : pending, []];
    hand.note = message;
  } else if (kind === "hint") hand.note = message;
  if (["undone", "resumed", "loaded"].includes(kind) || (kind === "welcome" && message.returned))
    hand.mayRedo = true;
  else if (!STILL.includes(kind) && kind !== "redone") hand.mayRedo = false;
  if (kind === "won" || !game.solved || game.layout !== hand.game?.layout)
    hand.result = message.result;
  if (game.scene?.seconds != null) hand.ends = deadline(game.scene.seconds);
  [hand.game, confirmed] = [game, now];
});
