// The current game: what the server has confirmed, and the lines that are on their way to it.

/** @import { Resumable, WinResult } from "protocol" */
/** @import { Entry, Journal } from "./journal.js" */
/** @import { Move } from "./position.js" */
/** @import { Shown } from "./predict.js" */
/** @import { EventOf, OwnGame, Reply, ReplyOf } from "./types.js" */
/** @import { Request } from "./wire.js" */
import { lastOf } from "./arrays.js";
import {
  dropJournal,
  readJournals,
  reconciled,
  signature,
  unansweredIn,
  writeJournal,
} from "./journal.js";
import { toast } from "./notices.js";
import { predict, shownOf } from "./predict.js";
import { reason } from "./refusals.js";
import { changed, site, state } from "./state.js";
import { ask, codeOf, connect, gameIn, link, listeners, prepareWith, send } from "./wire.js";

/** @type {Reply["reply"][]} These replies are about a game other than the current one. */
const BORROWED = ["review", "review_at"];
/** @type {Reply["reply"][]} These leave the pieces where they are. */
const STILL = [
  "board",
  "set",
  "hint",
  "cost",
  "stage",
  "solution",
  "replay",
  "history",
  "unwatched",
  "refused",
];

export const hand = {
  game: /** @type {OwnGame | undefined} */ (undefined),
  /** Of the win, if it was made on this page. */
  result: /** @type {WinResult | undefined} */ (undefined),
  /** The hint for this position, or how an attempt has ended without a win. */
  note: /** @type {ReplyOf<"hint" | "gave_up"> | undefined} */ (undefined),
  /** The result of the sprint that ended on this board. */
  sprint: /** @type {Partial<EventOf<"sprint_over">> | undefined} */ (undefined),
  /** The other player, if this is a side of a challenge. */
  rival: /** @type {string | undefined} */ (undefined),
  /** When a sprint's time runs out, by this device's clock. */
  ends: 0,
  /** The unfinished game on the same layout that this one has taken the place of. */
  earlier: /** @type {Resumable | undefined} */ (undefined),
  /** Whether this is an attempt that is over, and that a new connection no longer has as its game. */
  isGone: false,
};

/** @type {Shown | undefined} The game as the server last described it. */
let confirmed;
/** @type {Shown | undefined} The same, after the lines that have not been answered. */
let predicted;
/** @type {Journal | undefined} */
let journal;

/** @type {() => Shown | undefined} */
export function shown() {
  return predicted;
}

/** @type {() => Entry[]} */
function unanswered() {
  return journal ? unansweredIn(journal) : [];
}

/** A stand-in guest's lines must not replace those of the player whom the server cannot place. @type {() => void} */
function keepJournal() {
  if (journal && !link.isInDoubt) writeJournal(journal);
}

/** Gives a move, an undo, a redo or a dealt board's restart. It shows at once. @type {(line: string) => void} */
export function give(line) {
  const next = predicted && predict(predicted, line);
  if (!predicted || !next || !journal) return;
  const entry = {
    revision: predicted.revision,
    from: signature(predicted),
    line,
    isAnswered: false,
  };
  journal.entries.push(entry);
  journal.owner = state.player.guest ? "" : state.player.name;
  keepJournal();
  predicted = next;
  hand.note = undefined;
  if (link.ended) connect();
  transmit(entry);
  changed();
}

/** @type {(move: Move) => void} */
export function slide({ number, steps }) {
  give(`${number}${steps}`);
}

/** @type {(entry: Entry) => void} */
function transmit(entry) {
  send(`@${journal?.game}.${entry.revision} ${entry.line}`, (reply) => {
    if (codeOf(reply) === "offline" || !journal?.entries.includes(entry)) return;
    if (reply.ok) {
      entry.isAnswered = true;
      confirmed &&= predict(confirmed, entry.line);
    } else {
      journal.entries = journal.entries.filter(({ isAnswered }) => isAnswered);
      predicted = confirmed;
      if (codeOf(reply) !== "stale") toast(reason(reply));
    }
    keepJournal();
  });
}

/** Whether its board was dealt for one attempt. @type {(game: {kind: string}) => boolean} */
export function isDealt({ kind }) {
  return ["race", "puzzle", "sprint", "challenge"].includes(kind);
}

/** Returns the line that starts a game like this one, if any does. @type {(game: OwnGame) => string} */
function openingOf(game) {
  if (game.day) return `daily ${game.layout === "daily" ? "" : "easy"} ${game.day}`;
  return isDealt(game) || game.exercise ? "" : `play ${game.layout}`;
}

/** Returns the game in progress that a fresh `game` has been started over. @type {(game?: OwnGame) => string | undefined} */
function inProgressUnder(game) {
  const { id, same, layout, state } = game?.resumable ?? {};
  return same && layout === game?.layout && state === "playing" && game?.revision === 0
    ? id
    : undefined;
}

/**
 * Gives a line that starts a game. If the player has a game in progress on that layout, they go on with
 * it instead, unless it began too early for a contest.
 * @type {(line: string, request?: Request) => Promise<Reply>}
 */
export async function open(line, request = ask) {
  const reply = await request(line);
  return (reply.reply === "started" && (await resumeInProgress(gameIn(reply), request))) || reply;
}

/** Returns the reply that has replaced the `fresh` game, if one has. @type {(fresh: OwnGame | undefined, request: Request) => Promise<Reply | undefined>} */
async function resumeInProgress(fresh, request) {
  const id = inProgressUnder(fresh);
  const resumed = id ? await request(`resume game ${id}`) : undefined;
  if (!resumed?.ok) return undefined;
  const scene = resumed.game?.scene;
  return scene?.kind === "contest" && scene.early ? request("restart") : resumed;
}

/** With these, a game cannot be resumed just now, but may be later. */
const PASSING = ["offline", "storage", "busy", "in_contest", "racing"];

/**
 * Makes the game of `waiting` the server's current one, and returns it. If that can never be done, the
 * journal is dropped.
 * @type {(waiting: Journal, request: Request) => Promise<OwnGame | undefined>}
 */
async function reopen(waiting, request) {
  let reply = await request(`resume game ${waiting.game}`);
  const wasNeverStored = codeOf(reply) === "no_such_game" && waiting.entries[0].revision === 0;
  if (wasNeverStored) reply = await request(waiting.opening);
  if (PASSING.includes(codeOf(reply) ?? "")) return undefined;
  dropJournal(waiting.game);
  const game = reply.ok ? gameIn(reply) : undefined;
  if (!game) return undefined;
  waiting.game = game.id;
  writeJournal(waiting);
  return game;
}

// On each connection, the server is given the lines that wait in any tab's journal. The latest journal's
// game becomes the current one, and its lines are sent once the page has the welcome.
prepareWith(async (welcome, request) => {
  let game = gameIn(welcome);
  if (link.isInDoubt || !game) return game;
  // This tab's own journal may be the only copy, or older than another tab's.
  if (journal && unanswered().length) writeJournal(journal);
  const all = readJournals().map((one) =>
    one.game === journal?.game && unanswered().length ? journal : one,
  );
  if (journal && !all.some((one) => one.game === journal?.game)) all.push(journal);
  const owner = welcome.guest ? "" : welcome.name;
  const waiting = all.filter(
    (one) => unansweredIn(one).length && one.opening && one.owner === owner,
  );
  for (const one of waiting) {
    /** @type {OwnGame | undefined} */
    const opened = one.game === game.id ? game : await reopen(one, request);
    game = opened ?? game;
    if (!opened || one === lastOf(waiting)) continue;
    one.entries = reconciled(one.entries, shownOf(opened));
    for (const { revision, line } of unansweredIn(one)) {
      if (codeOf(await request(`@${one.game}.${revision} ${line}`)) === "offline") return game;
    }
    dropJournal(one.game);
  }
  const current = all.find((one) => one.game === game?.id && one.entries.length);
  journal = current ?? journal;
  const resumed = current ? undefined : await resumeInProgress(game, request);
  return resumed ? gameIn(resumed) : game;
});

/** Takes the server's word for the current game. @type {(game: OwnGame, isWelcome: boolean) => void} */
function confirm(game, isWelcome) {
  const fresh = shownOf(game);
  const isSameGame = game.id === hand.game?.id;
  // The server gives a game's moves only when the game is taken up.
  const known =
    isSameGame && confirmed?.revision === fresh.revision && !isWelcome ? confirmed : fresh;
  confirmed = { ...known, board: fresh.board, moves: fresh.moves, steps: fresh.steps };
  if (game.resumable?.same || !isSameGame)
    hand.earlier = game.resumable?.same ? game.resumable : undefined;
  const isTakenUp = isWelcome || journal?.game !== game.id;
  if (!journal || journal.game !== game.id) {
    // Lines that were sent for a game which has just been left are refused, and must not be sent again.
    if (journal && !isWelcome) dropJournal(journal.game);
    const waiting = readJournals().find((one) => one.game === game.id && unansweredIn(one).length);
    journal = waiting ?? { game: game.id, owner: "", opening: openingOf(game), entries: [] };
  }
  if (isTakenUp) {
    journal.entries = reconciled(journal.entries, confirmed);
    for (const entry of unanswered()) transmit(entry);
    keepJournal();
  }
  predicted = unanswered().reduce((now, { line }) => predict(now, line) ?? now, confirmed);
}

/** @type {(game: OwnGame, isWelcome?: boolean) => void} */
function take(game, isWelcome = false) {
  const isAnother = game.id !== hand.game?.id;
  confirm(game, isWelcome);
  if (isAnother) hand.note = hand.result = hand.sprint = hand.rival = undefined;
  if (game.scene?.kind === "sprint") hand.ends = Date.now() + game.scene.seconds * 1000;
  if (game.scene?.kind === "challenge") hand.rival = game.scene.name;
  [hand.game, hand.isGone] = [game, false];
}

listeners.arrival.add(({ game }) => {
  const last = hand.game;
  if (!game) return;
  if (game.scene || !last || !isDealt(last) || last.kind === "race") return take(game, true);
  // The attempt is over, and the server has gone back to another game. Its end stays on the screen.
  if (last.scene?.kind === "sprint") hand.sprint = { solved: last.scene.solved };
  [hand.game, hand.isGone, predicted, journal] = [
    { ...last, scene: null },
    true,
    confirmed,
    undefined,
  ];
});

listeners.reply.add((reply) => {
  const game = gameIn(reply);
  const isStill = STILL.includes(reply.reply);
  if (!game || BORROWED.includes(reply.reply) || (isStill && hand.isGone)) return;
  take(game);
  if (reply.reply === "hint" || reply.reply === "gave_up") hand.note = reply;
  else if (!isStill) hand.note = undefined;
  if (game.exercise?.drill) site.due = 0;
  if (reply.reply === "won" && game.layout.startsWith(`${site.lessons}/`))
    site.isLearning = reply.result.levels_solved !== reply.result.levels;
  if (reply.reply === "won" && !reply.next) hand.result = reply.result;
  // The server has put the player's own game back, and the race's board is part of its state.
  if (reply.reply === "won" && game.kind === "race") ask("board");
});

listeners.event.add((event) => {
  const game = gameIn(event);
  if (game) take(game);
  if (event.event !== "sprint_over" || hand.game?.kind !== "sprint") return;
  hand.sprint = event;
  ask("board");
});
