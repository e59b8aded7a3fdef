// The WebSocket: a line out, its reply back, and a new connection whenever the old one is lost.

/** @import { EventOf, OwnGame, Refusal, Reply, ServerEvent } from "./types.js" */
import { changed, setClock, setState } from "./state.js";

/** @typedef {(line: string) => Promise<Reply>} Request */
/** @typedef {(welcome: EventOf<"welcome">, request: Request) => Promise<OwnGame | undefined>} Preparation */
/**
 * A connection that is ready for lines.
 * @typedef {object} Arrival
 * @property {EventOf<"welcome">} welcome
 * @property {OwnGame | undefined} game The server's current game, once the connection was prepared.
 * @property {boolean} isRenewal Whether the page has only reconnected to use a new cookie.
 */

/** In milliseconds. A slow command sends word every two seconds, so longer silence is a dead link. */
const SILENCE = 8000;
/** The same for a page that has just woken, whose link is more likely dead than slow. */
const SILENCE_ON_WAKING = 3000;
const RETRY = { first: 250, longest: 5000 };
/** After these, reconnecting unasked would fight with another tab or with the admin. */
const FINAL = ["taken_over", "kicked", "banned", "idle", "bye"];
/** @type {Reply} */
export const OFFLINE = { ok: false, reply: "refused", error: { code: "offline", message: "" } };

/** @type {WebSocket | undefined} */
let socket;
/** @type {((reply: Reply) => void)[]} */
const awaited = [];
/** @type {(() => void)[]} */
let waiting = [];
/** @type {Preparation} */
let prepare = async (welcome) => gameIn(welcome);
/** @type {ServerEvent[] | undefined} The events that have come while a connection is being prepared. */
let held;
let isRenewal = false;
let timer = 0;
let hasBeenKnown = false;
let pause = RETRY.first;

/** Each hears its kind of message, in the order in which they were added. */
export const listeners = {
  arrival: /** @type {Set<(arrival: Arrival) => void>} */ (new Set()),
  reply: /** @type {Set<(reply: Reply) => void>} */ (new Set()),
  event: /** @type {Set<(event: ServerEvent) => void>} */ (new Set()),
};

export const link = {
  isUp: false,
  /** When it was last up, or else when the page was loaded. */
  downSince: Date.now(),
  /** The event that closed it for good. */
  ended: /** @type {Pick<ServerEvent, "event" | "message"> | undefined} */ (undefined),
  /** Whether the player is a guest only because the server could not say who they are. */
  isInDoubt: false,
  /** Why the server lets no connection in: `banned`, `crowded` or `full`. */
  refusal: /** @type {string | null} */ (null),
};

/** Returns the player's own game that a message leaves them in. @type {(message: Reply | ServerEvent) => OwnGame | undefined} */
export function gameIn(message) {
  const game = ("next" in message && message.next) || ("game" in message && message.game);
  return game && message.own ? { ...game, ...message.own } : undefined;
}

/** Returns the code of a refusal, or undefined for any other reply. @type {(reply: Reply) => Refusal["code"] | undefined} */
export function codeOf(reply) {
  return reply.reply === "refused" ? reply.error.code : undefined;
}

/**
 * `preparation` has each new connection to itself, before any listener hears of it. It returns the game
 * that the server then has.
 * @type {(preparation: Preparation) => void}
 */
export function prepareWith(preparation) {
  prepare = preparation;
}

/** @type {() => void} */
export function connect() {
  if (socket) return;
  link.ended = undefined;
  let hasOpened = false;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.onopen = () => {
    [hasOpened, link.refusal] = [true, null];
  };
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = () => {
    lose();
    if (!hasOpened) askWhyRefused();
  };
  expectWord();
}

/** A browser does not say why a WebSocket was refused, so the same is asked over HTTP. @type {() => Promise<void>} */
async function askWhyRefused() {
  const response = await fetch("/ws").catch(() => undefined);
  if (!link.isUp) link.refusal = response?.headers.get("klotski-refusal") ?? null;
  changed();
}

/** @type {(silence?: number) => void} */
function expectWord(silence = SILENCE) {
  clearTimeout(timer);
  if (awaited.length || !link.isUp) timer = setTimeout(lose, silence);
}

/** @type {(message: Reply | ServerEvent) => void} */
function receive(message) {
  const settle = "event" in message ? undefined : awaited.shift();
  expectWord();
  if (!("event" in message)) {
    settle?.(message);
    if (!held) for (const listener of listeners.reply) listener(message);
  } else {
    if (FINAL.includes(message.event)) link.ended = message;
    if (message.event === "welcome" || message.event === "state") setClock(message.state.now);
    if (message.event === "welcome") arrive(message);
    else if (held) held.push(message);
    else tell(message);
  }
  if (!held) changed();
}

/** @type {(event: ServerEvent) => void} */
function tell(event) {
  if (event.event === "state") setState(event.state);
  for (const listener of listeners.event) listener(event);
}

/** @type {(welcome: EventOf<"welcome">) => Promise<void>} */
async function arrive(welcome) {
  link.isInDoubt = welcome.returned === null;
  // A player who has a game on the screen is better off waiting than as somebody else.
  if (link.isInDoubt && hasBeenKnown) return lose();
  hasBeenKnown = !link.isInDoubt;
  const [own, events] = [socket, /** @type {ServerEvent[]} */ ([])];
  held = events;
  /** @type {Request} */
  const request = (line) =>
    new Promise((resolve) => (socket === own ? write(line, resolve) : resolve(OFFLINE)));
  const game = await prepare(welcome, request);
  if (socket !== own) return;
  [held, link.isUp, pause] = [undefined, true, RETRY.first];
  expectWord();
  setState(welcome.state);
  for (const listener of listeners.arrival) listener({ welcome, game, isRenewal });
  events.forEach(tell);
  isRenewal = false;
  for (const go of waiting.splice(0)) go();
  changed();
}

/** Connects again at once, as the same player, because the cookie has been renewed. @type {() => void} */
export function reconnect() {
  isRenewal = true;
  lose();
  connect();
}

/** Closes the socket for good. @type {() => void} */
export function hangUp() {
  for (const set of Object.values(listeners)) set.clear();
  link.ended = { event: "bye", message: "" };
  lose();
}

/** Closes the socket, and opens another shortly. @type {() => void} */
export function lose() {
  clearTimeout(timer);
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = held = undefined;
  if (link.isUp) link.downSince = Date.now();
  link.isUp = false;
  for (const settle of awaited.splice(0)) settle(OFFLINE);
  // A hidden tab waits its turn, or it would take the player away from the one in use.
  timer = setTimeout(
    () => document.hidden || link.ended || connect(),
    pause * (0.5 + Math.random()),
  );
  pause = Math.min(pause * 2, RETRY.longest);
  changed();
}

/**
 * `settle` is called before any listener hears the reply.
 * @type {(line: string, settle: (reply: Reply) => void) => void}
 */
export function send(line, settle) {
  if (link.isUp) write(line, settle);
  else settle(OFFLINE);
}

/** @type {(line: string, settle: (reply: Reply) => void) => void} */
function write(line, settle) {
  socket?.send(line);
  if (awaited.push(settle) === 1) expectWord();
}

/**
 * Waits a little for the connection, and is refused as `offline` without one.
 * @type {Request}
 */
export function ask(line) {
  return new Promise((resolve) => {
    if (link.isUp) return send(line, resolve);
    /** @type {() => void} */
    const go = () => send(line, resolve);
    waiting.push(go);
    setTimeout(() => {
      if (waiting.includes(go)) resolve(OFFLINE);
      waiting = waiting.filter((other) => other !== go);
    }, SILENCE);
    connect();
  });
}

/**
 * Calls `load` now, on each new connection, and every `interval` milliseconds while the page is in view.
 * Returns the function that stops that.
 * @type {(load: () => unknown, interval?: number) => () => void}
 */
export function keepLoading(load, interval) {
  const ticker = interval && setInterval(() => link.isUp && !document.hidden && load(), interval);
  /** @type {() => void} */
  const reload = () => void load();
  // A screen that an arrival has opened must not hear that same arrival.
  const adding = setTimeout(() => listeners.arrival.add(reload));
  load();
  return () => {
    clearTimeout(adding);
    clearInterval(ticker);
    listeners.arrival.delete(reload);
  };
}

/** A phone that wakes may hold a socket that is long dead. @type {() => void} */
function wake() {
  if (document.hidden) return;
  if (link.isUp) {
    send("board", () => {});
    expectWord(SILENCE_ON_WAKING);
  } else if (!link.ended || link.ended.event === "idle") connect();
}

document.addEventListener("visibilitychange", wake);
document.addEventListener("resume", wake);
addEventListener("online", wake);
addEventListener("pageshow", wake);
// An open socket would keep the player online while the page waits in the history.
addEventListener("pagehide", lose);
