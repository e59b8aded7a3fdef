// The lines that the player has given in the current game, kept in local storage. They outlast a reload,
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

/** @type {(shown: Shown) => string} */
export function signature({ board, steps }) {
  return `${arrangement(board)} ${steps}`;
}

/** @type {() => Journal | undefined} */
export function readJournal() {
  const journal = /** @type {Journal | null} */ (stored(KEY));
  return Array.isArray(journal?.entries) ? journal : undefined;
}

/** @type {(journal: Journal) => void} */
export function writeJournal(journal) {
  const answered = journal.entries.filter(({ isAnswered }) => isAnswered).length;
  journal.entries.splice(0, answered - MOST_ANSWERED);
  store(KEY, journal);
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
