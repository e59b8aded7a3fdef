// Addresses, and the screen that each one shows.

/** @import { Game, Screen } from "./types.js" */
import { open } from "./game.js";
import { toast } from "./notices.js";
import { hasLeftRace, state } from "./state.js";
import { reason } from "./words.js";

/** @type {Record<string, (rest: string, isChosen: boolean) => Screen>} By the first part of the path. */
export const routes = {};
/** The screens that the bar shows under another's name. */
const SECTIONS = /** @type {Record<string, string>} */ ({
  play: "/",
  daily: "/",
  race: "/",
  contest: "/compete",
  editor: "/levels",
  watch: "/people",
  games: "/me",
});
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Screen | undefined} */
let screen;

/** @type {(...parts: string[]) => string} */
export function path(...parts) {
  return `/${parts.join("/").split("/").map(encodeURIComponent).join("/")}`;
}

/** A board that is dealt once has no address of its own. @type {(game: Game) => string} */
export function addressOf({ kind, layout, day }) {
  if (state.race) return hasLeftRace() ? "/" : path("race", state.race.racers[0] ?? state.name);
  const daily = layout === "daily" ? "/daily" : "/daily/easy";
  if (day) return kind === "daily" ? daily : `${daily}/${day}`;
  return kind === "listed" || (kind === "practice" && layout !== "imported")
    ? path("play", layout)
    : "/";
}

/** One that `isChosen` has been clicked on, and not come back to. @type {(isChosen?: boolean) => void} */
export function showAddress(isChosen = false) {
  const [, first, ...rest] = decodeURIComponent(location.pathname).split("/");
  const old = screen;
  old?.leave?.();
  screen = routes[first](rest.join("/"), isChosen);
  if (screen.element !== old?.element) {
    main.replaceChildren(screen.element);
    scrollTo(0, 0);
    if (old) main.focus({ preventScroll: true });
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent =
      link.getAttribute("href") === (SECTIONS[first] ?? `/${first}`) ? "page" : null;
  }
  updateScreen();
}

/** @type {() => void} */
export function updateScreen() {
  screen?.update?.();
  const heading = main.querySelector("h1")?.textContent;
  if (heading) document.title = `${heading} · 华容道 Klotski`;
}

/** @type {(address: string, isChosen?: boolean) => void} */
export function go(address, isChosen = true) {
  history.replaceState({ scroll: scrollY }, "");
  if (address !== location.pathname + location.hash) history.pushState(null, "", address);
  showAddress(isChosen);
}

/**
 * Gives a command that starts a game or a race, and goes to it. It gives the reason for a refusal.
 * @type {(line: string) => Promise<string>}
 */
export async function tryStart(line) {
  const reply = await open(line);
  if (!reply.ok) return reason(reply);
  if (!reply.race && state.race?.phase !== "open" && reply.game?.kind !== "race")
    state.race = undefined;
  go(reply.game ? addressOf(reply.game) : path("race", reply.race.racers[0]), false);
  return "";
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
  if (
    !link ||
    !isPlain ||
    !screen ||
    link.origin !== location.origin ||
    link.search ||
    link.download
  )
    return;
  if (!Object.hasOwn(routes, link.pathname.split("/")[1])) return;
  event.preventDefault();
  go(link.pathname + link.hash);
});
