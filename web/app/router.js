// Addresses, and the screen that each one shows.

/** @import { Game } from "protocol" */
/** @import { Screen, Title } from "./types.js" */
import { open } from "./game.js";
import { toast } from "./notices.js";
import { layoutKey, read } from "./position.js";
import { reason } from "./refusals.js";
import { enteredRace, secondsUntil, state } from "./state.js";

/** @type {Map<string, (rest: string, isChosen: boolean) => Screen>} By the first part of the path. */
export const routes = new Map();
/** The screens that the bar shows under another's name. */
const SECTIONS = /** @type {Record<string, string>} */ ({
  play: "/",
  board: "/",
  daily: "/",
  race: "/",
  contest: "/compete",
  editor: "/levels",
  watch: "/people",
  club: "/people",
  join: "/people",

  games: "/me",
});
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Screen | undefined} */
let screen;
/** @type {{kit: string, address: string} | undefined} The drawn board that was last opened, and its link. */
let drawn;

/** @type {(...parts: string[]) => string} */
export function path(...parts) {
  return `/${parts.join("/").split("/").map(encodeURIComponent).join("/")}`;
}

/** Returns the address at which a level or a daily is played. @type {(title: Pick<Title, "layout" | "day">) => string} */
export function levelAddress({ layout, day }) {
  if (!day) return path("play", layout);
  const daily = layout === "daily" ? "/daily" : "/daily/easy";
  return `${daily}/${day}`;
}

/** @type {(game: Game) => string} */
function kitOf(game) {
  return `${game.layout} ${layoutKey(read(game))}`;
}

/** Makes `address` that of `game`, whose board was drawn and so has no other. @type {(game: Game, address: string) => void} */
export function noteDrawnBoard(game, address) {
  drawn = { kit: kitOf(game), address };
}

/** A board that is dealt once has no address of its own. @type {(game: Game) => string} */
export function addressOf(game) {
  const { kind, layout } = game;
  if (game.exercise) return "/";
  const isToday = game.scene?.kind === "daily" && secondsUntil(game.scene.turns_at) > 0;
  if (isToday) return layout === "daily" ? "/daily" : "/daily/easy";
  if (kind === "practice" && drawn?.kit === kitOf(game)) return drawn.address;
  const isNamed =
    kind === "listed" || kind === "daily" || (kind === "practice" && layout !== "imported");
  return isNamed ? levelAddress(game) : "/";
}

/** Returns `address` without its escapes, or as it is if they are broken. @type {(address: string) => string} */
function decoded(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** One that `isChosen` has been clicked on, and not come back to. @type {(isChosen?: boolean) => void} */
export function showAddress(isChosen = false) {
  const [, first, ...rest] = decoded(location.pathname).split("/");
  const old = screen;
  old?.leave?.();
  screen = routes.get(first)?.(rest.join("/"), isChosen);
  if (screen && screen.element !== old?.element) {
    main.replaceChildren(screen.element);
    scrollTo(0, 0);
    if (old) main.focus({ preventScroll: true });
  }
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.getAttribute("href") === (SECTIONS[first] ?? `/${first}`);
    if (isCurrent) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  updateScreen();
}

/** @type {() => void} */
export function updateScreen() {
  screen?.update?.();
  document.body.classList.toggle("fitted", Boolean(screen?.element.matches(".table")));
  const heading = main.querySelector("h1")?.textContent;
  const unread = state.inbox.reduce((sum, { unread }) => sum + unread, 0);
  if (heading) document.title = `${unread ? `(${unread}) ` : ""}${heading} · 华容道 Klotski`;
}

/** @type {(address: string, isChosen?: boolean) => void} */
export function go(address, isChosen = true) {
  history.replaceState({ scroll: scrollY }, "");
  if (address !== location.pathname + location.hash) history.pushState(null, "", address);
  showAddress(isChosen);
}

/** Puts `address` in the browser's bar, in place of another for the same screen. @type {(address: string) => void} */
export function rename(address) {
  if (address !== location.pathname + location.hash) history.replaceState(null, "", address);
}

/**
 * Gives a command that starts a game or a race, and goes to it. It gives the reason for a refusal.
 * @type {(line: string) => Promise<string>}
 */
export async function tryStart(line) {
  const reply = await open(line);
  const race = "race" in reply && enteredRace();
  if (race) go(path("race", race.id), false);
  else if (reply.ok && reply.game) go(addressOf(reply.game), false);
  return reason(reply);
}

/** @type {(line: string) => Promise<void>} */
export async function start(line) {
  const refusal = await tryStart(line);
  if (refusal) toast(refusal);
}

addEventListener("popstate", () => screen && showAddress());
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !screen || !isPlain || event.defaultPrevented) return;
  const isOwn = link.origin === location.origin && routes.has(link.pathname.split("/")[1]);
  if (!isOwn || link.search || link.download) return;
  event.preventDefault();
  go(link.pathname + link.hash);
});
