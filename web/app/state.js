// What the server has said about this player, kept for the screens.

/** @import { Contest, Game, Lineup, Message, Racer } from "./types.js" */
import { ask, listen } from "./wire.js";
import { lang } from "./words.js";

/**
 * Once the player has finished or it is over, `game` is the board as they left it.
 * @typedef {Lineup & {phase: "open" | "countdown" | "running" | "done" | "over", count: number,
 *   ends: number, rows: Racer[], game?: Game}} Race
 */

const REMEMBERED_LINES = 200;
/** The boards of these replies and events are not the one in hand. */
export const BORROWED = ["watch", "watching", "review", "review_at"];

export const state = {
  name: "",
  isGuest: true,
  isQuiet: false,
  isPrivate: false,
  /** Until they have moved a piece or come back. */
  isNewcomer: true,
  /** Until a board is dealt on this connection, it has no attempt to review or repeat. */
  isNewSession: true,
  easiest: /** @type {string | null} */ (null),
  /** The message of the day, in English and in Chinese. */
  motd: /** @type {[string, string]} */ (["", ""]),
  contest: /** @type {Contest | undefined} */ (undefined),
  race: /** @type {Race | undefined} */ (undefined),
  /** Chat, messages and announcements, oldest first. */
  talk: /** @type {Message[]} */ ([]),
};

/** @type {Set<() => void>} */
export const observers = new Set();

/** @type {() => void} */
export function changed() {
  for (const observer of observers) observer();
}

/** @type {(line: Message) => void} */
export function remember(line) {
  state.talk = [...state.talk.slice(-REMEMBERED_LINES), line];
}

/** @type {(seconds: number) => number} */
export function deadline(seconds) {
  return Date.now() + seconds * 1000;
}

/** Whether a race is on the screen only for its result. @type {() => boolean} */
export function hasLeftRace() {
  return state.race?.phase === "done" || state.race?.phase === "over";
}

/** @type {(lineup: Lineup) => Race} */
function entered({ id, racers, moves }) {
  return { id, racers, moves, phase: "open", count: 0, ends: 0, rows: [] };
}

/** @type {(welcome: Message) => void} */
function arrive(welcome) {
  const { name, guest, quiet, easiest, contest, race, seconds } = welcome;
  Object.assign(state, { name, isGuest: guest, isQuiet: quiet, isPrivate: welcome.private });
  state.motd = [welcome.motd.join(" "), welcome.motd_zh.join(" ")];
  Object.assign(state, { easiest, contest: contest ?? undefined });
  state.isNewcomer &&= !welcome.returned;
  if (welcome.lang !== lang) ask(`lang ${lang}`);
  if (race && seconds === null) state.race = entered(race);
  else if (race) state.race = { ...entered(race), phase: "running", ends: deadline(seconds) };
  else if (!hasLeftRace()) state.race = undefined;
  state.isNewSession = true;
}

/** @type {(race: Race, message: Message) => void} */
function followRace(race, message) {
  const { event, reply, game, rows, seconds } = message;
  if (game?.kind === "race" && !BORROWED.includes(event ?? reply ?? "")) race.game = game;
  if (game?.scene?.kind === "race") race.rows = game.scene.rows;
  if (event === "race_lineup") race.racers = message.racers;
  if (event === "countdown") Object.assign(race, { phase: "countdown", count: seconds });
  if (event === "race_start") Object.assign(race, { phase: "running", ends: deadline(seconds) });
  if (event === "race_progress") race.rows = rows;
  if (event === "race_finish") {
    race.rows = [
      ...race.rows.filter(({ name }) => name !== message.name),
      /** @type {Racer} */ (message),
    ];
  }
  if (reply === "won" && race.phase === "running") race.phase = "done";
  if (event === "race_over" && rows.length) Object.assign(race, { phase: "over", rows });
  if (reply === "left_race" || (event === "race_over" && !rows.length)) state.race = undefined;
}

listen((message) => {
  const { event, reply } = message;
  if (event === "welcome") arrive(message);
  else if (message.race) state.race = entered(message.race);
  if (message.game?.scene || event === "race_start") state.isNewSession = false;
  // One that the player has moved on from goes on for the others.
  if (state.race && (message.race_id ?? state.race.id) === state.race.id)
    followRace(state.race, message);
  if (reply === "named" || event === "renamed")
    Object.assign(state, { name: message.name, isGuest: false });
  if (event === "contest_open" || event === "contest_announced")
    state.contest = /** @type {Contest} */ (message);
  else if (event?.startsWith("contest_") && state.contest?.contest === message.contest)
    state.contest = undefined;
});
