// Who this browser is: its cookie, and leaving nothing of one player's for the next.

/** @import { Reply } from "./types.js" */
import { readJournals, unansweredIn } from "./journal.js";
import { observers, state } from "./state.js";
import { clearStorage, store, stored } from "./storage.js";
import { OFFLINE, ask, codeOf, hangUp, listeners, reconnect } from "./wire.js";

/** The value under this key changes at each logout, which tells the browser's other pages. */
const KEY = "klotski-player-1";
const atLoad = stored(KEY);

/** In milliseconds. */
const PATIENCE = 10000;

/** Returns whether the server has done what `path` asks. @type {(path: string) => Promise<boolean>} */
async function post(path) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), PATIENCE);
  const response = await fetch(path, { method: "POST", signal: abort.signal }).catch(
    () => undefined,
  );
  return Boolean(response?.ok);
}

/**
 * Gives `name`, `login` or `key` under a new cookie, so that nobody who had the old one gets the name too.
 * @type {(line: string) => Promise<Reply>}
 */
export async function askWithNewCookie(line) {
  if (!(await post("/cookie"))) return OFFLINE;
  reconnect();
  return ask(line);
}

/** Empties the page, and loads `address` once the page is in view. @type {(address: string) => void} */
function startOver(address) {
  observers.clear();
  hangUp();
  state.inbox = [];
  for (const element of document.querySelectorAll(".backdrop, .unread")) element.remove();
  for (const element of document.querySelectorAll("main, [role=status]")) element.replaceChildren();
  document.title = "华容道 Klotski";
  // A page that is out of view would take the game away from the one that is in use.
  if (document.hidden)
    document.addEventListener("visibilitychange", () => location.replace(address));
  else location.replace(address);
}

/** Removes all that this browser has of the player's, in every tab. @type {(address: string) => void} */
export function leaveNothing(address) {
  clearStorage();
  store(KEY, Math.random());
  startOver(address);
}

/** Revokes the cookie, and returns whether the server has done so. @type {() => Promise<boolean>} */
export async function revokeCookie() {
  // Once this is answered, the server has every move.
  const hasUnsent = readJournals().some((journal) => unansweredIn(journal).length);
  if (hasUnsent && codeOf(await ask("board")) === "offline") return false;
  return post("/logout");
}

/** @type {() => void} */
function checkPlayer() {
  if (stored(KEY) !== atLoad) startOver("/");
}

addEventListener("storage", checkPlayer);
// A page that comes back from the browser's history has missed the event.
addEventListener("pageshow", checkPlayer);

/** Who the page has last been showing. */
let known = state.player;

listeners.event.add(() => {
  known = state.player;
});
listeners.arrival.add(({ welcome }) => {
  const isAnother = known.name !== "" && known.name !== state.player.name;
  // A guest who has done nothing gets a new name on each connection, and has nothing to leave behind.
  if (isAnother && (welcome.returned || !known.guest)) startOver(location.pathname);
  known = state.player;
});
