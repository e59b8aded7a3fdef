// The current game: what the server has confirmed, and the lines that are on their way to it.

/** @import { Entry, Journal } from "./journal.js" */
/** @import { Move } from "./position.js" */
/** @import { Shown } from "./predict.js" */
/** @import { Game, Message, Resumable, Result } from "./types.js" */
/** @import { Request } from "./wire.js" */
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
import { BORROWED, changed, deadline, state } from "./state.js";
import { ask, connect, link, listen, prepareWith, send } from "./wire.js";
import { reason } from "./words.js";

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
  /** The unfinished game on the same layout that this one has taken the place of. */
  earlier: /** @type {Resumable | undefined} */ (undefined),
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
  if (journal && !link.doubt) writeJournal(journal);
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
  journal.owner = state.isGuest ? "" : state.name;
  keepJournal();
  predicted = next;
  hand.note = undefined;
  state.isNewcomer = false;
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
    if (reply.error?.code === "offline" || !journal?.entries.includes(entry)) return;
    if (reply.ok) {
      entry.isAnswered = true;
      confirmed &&= predict(confirmed, entry.line);
    } else {
      journal.entries = journal.entries.filter(({ isAnswered }) => isAnswered);
      predicted = confirmed;
      if (reply.error?.code !== "stale") toast(reason(reply));
    }
    keepJournal();
  });
}

/** Whether its board was dealt for one attempt. @type {(game: {kind: string}) => boolean} */
export function isDealt({ kind }) {
  return ["race", "puzzle", "sprint", "challenge"].includes(kind);
}

/** Returns the line that starts a game like this one, if any does. @type {(game: Game) => string} */
function openingOf(game) {
  if (game.day) return `daily ${game.layout === "daily" ? "" : "easy"} ${game.day}`;
  return isDealt(game) ? "" : `play ${game.layout}`;
}

/** Returns the game in progress that a fresh `game` has been started over. @type {(game?: Game) => string | undefined} */
function inProgressUnder(game) {
  const { id, same, layout, state } = game?.resumable ?? {};
  return same && layout === game?.layout && state === "playing" && game?.revision === 0
    ? id
    : undefined;
}

/**
 * Gives a line that starts a game. If the player has a game in progress on that layout, they go on with
 * it instead, unless it began too early for a contest.
 * @type {(line: string, request?: Request) => Promise<Message>}
 */
export async function open(line, request = ask) {
  const reply = await request(line);
  return reply.reply === "started" ? resumeInProgress(reply, request) : reply;
}

/** @type {(fresh: Message, request: Request) => Promise<Message>} */
async function resumeInProgress(fresh, request) {
  const id = inProgressUnder(fresh.game);
  const resumed = id ? await request(`resume game ${id}`) : undefined;
  if (!resumed?.ok) return fresh;
  const scene = resumed.game?.scene;
  return scene?.kind === "contest" && scene.early ? request("restart") : resumed;
}

/** With these, a game cannot be resumed just now, but may be later. */
const PASSING = ["offline", "storage", "busy", "in_contest", "racing"];

/**
 * Makes the game of `waiting` the server's current one, and returns it. If that can never be done, the
 * journal is dropped.
 * @type {(waiting: Journal, request: Request) => Promise<Game | undefined>}
 */
async function reopen(waiting, request) {
  let reply = await request(`resume game ${waiting.game}`);
  const wasNeverStored = reply.error?.code === "no_such_game" && waiting.entries[0].revision === 0;
  if (wasNeverStored) reply = await request(waiting.opening);
  if (PASSING.includes(reply.error?.code ?? "")) return undefined;
  dropJournal(waiting.game);
  if (!reply.ok || !reply.game?.id) return undefined;
  waiting.game = reply.game.id;
  writeJournal(waiting);
  return reply.game;
}

// On each connection, the server is given the lines that wait in any tab's journal. The latest journal's
// game becomes the current one, and its lines are sent once the page has the welcome.
prepareWith(async (welcome, request) => {
  let { game } = welcome;
  if (link.doubt || !game) return game;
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
    /** @type {Game | undefined} */
    const opened = one.game === game.id ? game : await reopen(one, request);
    game = opened ?? game;
    if (!opened || one === waiting.at(-1)) continue;
    one.entries = reconciled(one.entries, shownOf(opened));
    for (const { revision, line } of unansweredIn(one)) {
      if ((await request(`@${one.game}.${revision} ${line}`)).error?.code === "offline")
        return game;
    }
    dropJournal(one.game);
  }
  const current = all.find((one) => one.game === game?.id && one.entries.length);
  journal = current ?? journal;
  return current ? game : (await resumeInProgress({ game }, request)).game;
});

/** Takes the server's word for the current game. @type {(game: Game, isWelcome: boolean) => void} */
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
    journal = waiting ?? { game: game.id ?? "", owner: "", opening: openingOf(game), entries: [] };
  }
  if (isTakenUp) {
    journal.entries = reconciled(journal.entries, confirmed);
    for (const entry of unanswered()) transmit(entry);
    keepJournal();
  }
  predicted = unanswered().reduce((now, { line }) => predict(now, line) ?? now, confirmed);
}

/** On a puzzle, a sprint or a challenge, or at its end. @type {() => boolean} */
function isOnTrial() {
  return Boolean(hand.game && hand.game.kind !== "race" && isDealt(hand.game));
}

/** An attempt that is over is no longer the server's game, but its end stays on the screen. @type {(game: Game) => void} */
function keepEnding({ scene, ...game }) {
  if (scene?.kind === "sprint") hand.note = { event: "sprint_over", solved: scene.solved };
  [hand.game, predicted, journal] = [game, confirmed, undefined];
}

listen((message) => {
  const kind = message.event ?? message.reply ?? "";
  const game = message.next ?? message.game;
  if (!game || BORROWED.includes(kind)) return;
  // The server has another game in hand, which a mere look at the board must not bring up.
  if (STILL.includes(kind) && state.isNewSession && isOnTrial()) return;
  if (kind === "welcome" && !game.scene && hand.game && isOnTrial()) return keepEnding(hand.game);
  confirm(game, kind === "welcome");
  if (kind === "hint" || !(STILL.includes(kind) || kind === "welcome")) hand.note = message;
  if (kind === "won" || !game.solved || game.id !== hand.game?.id) hand.result = message.result;
  if (game.scene?.seconds != null) hand.ends = deadline(game.scene.seconds);
  hand.game = game;
});
