// The state that the server has last sent. Screens are drawn from it, and only the server changes it.

/** @import { Conversation, RaceState, State } from "protocol" */

/** @type {Omit<State, "now" | "inbox"> & {inbox: Conversation[]}} */
export const state = {
  player: {
    name: "",
    guest: true,
    quiet: false,
    private: false,
    steps: false,
    newcomer: true,
    pupil: false,
    hidden: false,
  },
  clubs: [],
  chat: true,
  race: null,
  contests: [],
  inbox: [],
};

/** What the latest welcome has said about the server. */
export const site = {
  /** The id of the level to suggest to a newcomer. */
  easiest: /** @type {string | null} */ (null),
  /** The id of the pack that teaches the game. */
  lessons: /** @type {string | null} */ (null),
  /** Whether the player was part of the way through the lessons. */
  isLearning: false,
  /** How many of the player's mistakes were due for practice. */
  due: 0,
  /** The message of the day, in English and in Chinese. */
  motd: /** @type {[string, string]} */ (["", ""]),
};

/** In milliseconds. How far the server's clock is ahead of this device's, which may be wrong. */
let lead = 0;

/** @type {Set<() => void>} */
export const observers = new Set();

/** Has whatever is on the page drawn again. @type {() => void} */
export function changed() {
  for (const observer of observers) observer();
}

/** Notes the server's time, as a message that has just arrived gives it. @type {(now: number) => void} */
export function setClock(now) {
  lead = now - Date.now();
}

/** @type {(sent: State) => void} */
export function setState({ player, clubs, chat, race, contests, inbox }) {
  Object.assign(state, { player, clubs, chat, race, contests, inbox: inbox ?? state.inbox });
}

/** Returns the seconds until `time` by the server's clock. @type {(time: number) => number} */
export function secondsUntil(time) {
  return (time - Date.now() - lead) / 1000;
}

/** Returns the race that the player is in, as opposed to one that they have finished or left. @type {() => RaceState | null} */
export function enteredRace() {
  return state.race?.ended ? null : state.race;
}
