// The WebSocket: a line out, its reply back, and a new connection whenever the old one is lost.

/** @import { Game, Message } from "./types.js" */
import { t } from "./words.js";

/** @typedef {(line: string) => Promise<Message>} Request */
/** @typedef {(welcome: Message, request: Request) => Promise<Game | undefined>} Preparation */

/** In milliseconds. A slow command sends word every two seconds, so longer silence is a dead link. */
const SILENCE = 8000;
const RETRY = { first: 250, longest: 5000 };
/** After these, reconnecting unasked would fight with another tab or with the admin. */
const FINAL = ["taken_over", "kicked", "banned", "idle", "bye"];
export const OFFLINE = {
  ok: false,
  error: {
    code: "offline",
    message: t("The server cannot be reached just now.", "暂时连不上服务器。"),
  },
};

/** @type {WebSocket | undefined} */
let socket;
/** @type {((reply: Message) => void)[]} */
let awaited = [];
/** @type {(() => void)[]} */
let waiting = [];
/** @type {((message: Message) => void)[]} */
const listeners = [];
/** @type {Preparation} */
let prepare = async ({ game }) => game;
/** @type {Message[] | undefined} The events that have come while a connection is being prepared. */
let held;
let isRenewal = false;
let timer = 0;
let hasBeenKnown = false;
let pause = RETRY.first;

export const link = {
  isUp: false,
  /** The event that closed it for good. */
  ended: /** @type {Message | undefined} */ (undefined),
  /** The welcome as a guest, if the server could not say who the player is. */
  doubt: /** @type {Message | undefined} */ (undefined),
};

/**
 * `listener` hears every event and reply, and the event `lost`.
 * @type {(listener: (message: Message) => void) => void}
 */
export function listen(listener) {
  listeners.push(listener);
}

/**
 * `preparation` has each new connection to itself, before any listener hears the welcome. It returns the
 * game that the server then has.
 * @type {(preparation: Preparation) => void}
 */
export function prepareWith(preparation) {
  prepare = preparation;
}

/** @type {(message: Message) => void} */
function tell(message) {
  for (const listener of listeners) listener(message);
}

/** @type {() => void} */
export function connect() {
  if (socket) return;
  link.ended = undefined;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = lose;
  expectWord();
}

/** @type {() => void} */
function expectWord() {
  clearTimeout(timer);
  if (awaited.length || !link.isUp) timer = setTimeout(lose, SILENCE);
}

/** @type {(message: Message) => void} */
function receive(message) {
  const settle = message.event ? undefined : awaited.shift();
  // From here on, a game carries its own id and revision.
  Object.assign(message.next ?? message.game ?? {}, message.own);
  if (FINAL.includes(message.event ?? "")) link.ended = message;
  expectWord();
  settle?.(message);
  if (message.event === "welcome") arrive(message);
  else if (!held) tell(message);
  else if (message.event) held.push(message);
}

/** @type {(welcome: Message) => Promise<void>} */
async function arrive(welcome) {
  link.doubt = welcome.returned === null ? welcome : undefined;
  // A player who has a game on the screen is better off waiting than as somebody else.
  if (link.doubt && hasBeenKnown) return lose();
  hasBeenKnown = !link.doubt;
  const [own, events] = [socket, /** @type {Message[]} */ ([])];
  held = events;
  /** @type {Request} */
  const request = (line) =>
    new Promise((resolve) => (socket === own ? write(line, resolve) : resolve(OFFLINE)));
  const game = await prepare(welcome, request);
  if (socket !== own) return;
  [held, link.isUp, pause] = [undefined, true, RETRY.first];
  expectWord();
  for (const message of [{ ...welcome, game, isRenewal }, ...events]) tell(message);
  isRenewal = false;
  for (const go of waiting.splice(0)) go();
}

/** Connects again at once, as the same player, because the cookie has been renewed. @type {() => void} */
export function reconnect() {
  isRenewal = true;
  lose();
  connect();
}

/** Closes the socket for good. @type {() => void} */
export function hangUp() {
  listeners.length = 0;
  link.ended = { event: "bye" };
  lose();
}

/** Closes the socket, and opens another shortly. @type {() => void} */
export function lose() {
  clearTimeout(timer);
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = held = undefined;
  link.isUp = false;
  for (const settle of awaited) settle(OFFLINE);
  awaited = [];
  // A hidden tab waits its turn, or it would take the player away from the one in use.
  timer = setTimeout(
    () => document.hidden || link.ended || connect(),
    pause * (0.5 + Math.random()),
  );
  pause = Math.min(pause * 2, RETRY.longest);
  tell({ event: "lost" });
}

/**
 * `settle` is called before any listener hears the reply.
 * @type {(line: string, settle: (reply: Message) => void) => void}
 */
export function send(line, settle) {
  if (link.isUp) write(line, settle);
  else settle(OFFLINE);
}

/** @type {(line: string, settle: (reply: Message) => void) => void} */
function write(line, settle) {
  socket?.send(line);
  if (awaited.push(settle) === 1) expectWord();
}

/**
 * Waits a little for the connection, and is refused as `offline` without one.
 * @type {(line: string) => Promise<Message>}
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

/** A phone that wakes may hold a socket that is long dead. @type {() => void} */
function wake() {
  if (document.hidden) return;
  if (link.isUp) send("board", () => {});
  else if (!link.ended || link.ended.event === "idle") connect();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("pageshow", wake);
// An open socket would keep the seat while the page waits in the history.
addEventListener("pagehide", lose);
