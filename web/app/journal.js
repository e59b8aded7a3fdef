// The lines that the player has given in each game, kept in local storage. They outlast a reload,
// and are sent again if the server has never had them, or has lost them in a crash.

/** @import { Shown } from "./predict.js" */
import { arrangement } from "./position.js";
import { store, stored } from "./storage.js";

/**
 * One line. It applies to the game at `revision`, whose position then has the signature `from`.
 * @typedef {{revision: number, from: string, line: string, isAnswered: boolean}} Entry
 */
/**
 * @typedef {object} Journal
 * @property {string} game The game's id.
 * @property {string} owner The player's name, or nothing for a guest.
 * @property {string} opening The line that starts such a game, or nothing if its board was dealt.
 * @property {Entry[]} entries
 */

const KEY = "klotski-journal-1";

/** The server stores a game every ten seconds, so only a long outage needs this many answered lines. */
const MOST_ANSWERED = 1000;
/** The most earlier games whose lines can wait for the server. */
const MOST_WAITING = 10;

/** @type {(shown: Shown) => string} */
export function signature({ board, steps }) {
  return `${arrangement(board)} ${steps}`;
}

/** @type {(journal: Journal) => Entry[]} */
export function unansweredIn({ entries }) {
  return entries.filter(({ isAnswered }) => !isAnswered);
}

/** Returns the journals of all this browser's tabs, with the latest last. @type {() => Journal[]} */
export function readJournals() {
  const journals = stored(KEY);
  return Array.isArray(journals) ? journals : [];
}

/** Stores `journal` as the latest. Another game's stays only while it has unanswered lines. @type {(journal: Journal) => void} */
export function writeJournal(journal) {
  journal.entries.splice(0, journal.entries.length - unansweredIn(journal).length - MOST_ANSWERED);
  const others = readJournals().filter(
    (other) => other.game !== journal.game && unansweredIn(other).length,
  );
  store(KEY, [...others.slice(-MOST_WAITING), journal]);
}

/** @type {(game: string) => void} */
export function dropJournal(game) {
  store(
    KEY,
    readJournals().filter((journal) => journal.game !== game),
  );
}

/**
 * Returns `entries` as they stand against the server's game. Those that it has are answered, and the
 * later ones are to be sent again, unless the game has taken another turn elsewhere.
 * @type {(entries: Entry[], server: Shown) => Entry[]}
 */
export function reconciled(entries, server) {
  const had = entries.filter(({ revision }) => revision < server.revision);
  const missing = entries.slice(had.length);
  const fits = missing[0]?.revision === server.revision && missing[0].from === signature(server);
  return [
    ...had.map((entry) => ({ ...entry, isAnswered: true })),
    ...(fits ? missing.map((entry) => ({ ...entry, isAnswered: false })) : []),
  ];
}
