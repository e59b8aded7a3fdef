// Who this browser is: its cookie, and leaving nothing of one player's for the next.

/** @import { Message } from "./types.js" */
import { readJournals, unansweredIn } from "./journal.js";
import { observers, state } from "./state.js";
import { clearStorage, store, stored } from "./storage.js";
import { OFFLINE, ask, hangUp, listen, reconnect } from "./wire.js";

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
 * @type {(line: string) => Promise<Message>}
 */
export async function askWithNewCookie(line) {
  if (!(await post("/cookie"))) return OFFLINE;
  reconnect();
  return ask(line);
}

/** Empties the page, and loads `address` once the page is in view. @type {(address: string) => void} */
function startOver(address) {
  hangUp();
  observers.clear();
  state.talk = [];
  for (const element of [...document.querySelectorAll("main, dialog, .toasts, [role=status]")])
    element.replaceChildren();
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
  if (hasUnsent && (await ask("board")).error?.code === "offline") return false;
  return post("/logout");
}

/** @type {() => void} */
function checkPlayer() {
  if (stored(KEY) !== atLoad) startOver("/");
}

addEventListener("storage", checkPlayer);
// A page that comes back from the browser's history has missed the event.
addEventListener("pageshow", checkPlayer);

let known = { name: "", isGuest: true };

listen(({ event, reply, name, guest, returned }) => {
  if (reply === "named" || event === "renamed") known = { name, isGuest: false };
  if (event !== "welcome") return;
  const isAnother = known.name !== "" && known.name !== name;
  // A guest who has done nothing gets a new name on each connection, and has only messages to lose.
  if (isAnother && (returned || !known.isGuest)) startOver(location.pathname);
  else if (isAnother) state.talk = state.talk.filter(({ event }) => event !== "tell");
  known = { name, isGuest: guest };
});
