// What is in the player's inbox, and how each kind of entry reads.

/** @import { Conversation, InboxEntry } from "protocol" */
/** @import { EventOf } from "./types.js" */
import { lastOf } from "./arrays.js";
import { button } from "./dom.js";
import { start } from "./router.js";
import { state } from "./state.js";
import { link, send } from "./wire.js";
import { duration, moves, t, title } from "./words.js";

/** The newest entry that the server has been told is read. It is told once, even if it cannot store that. */
let marked = "";

/** Returns the challenges that wait for the player, oldest first. @type {() => EventOf<"challenge">[]} */
export function waitingChallenges() {
  const entries = state.inbox.flatMap(({ entries }) => entries).sort((a, b) => a.at - b.at);
  return entries.flatMap(({ notice }) => (notice.event === "challenge" ? [notice] : []));
}

/** Returns the entries that showing a conversation marks as read. @type {(conversation: Conversation) => InboxEntry[]} */
export function unreadIn({ entries }) {
  return entries.filter(({ unread, notice }) => unread && notice.event !== "challenge");
}

/** Tells the server that a conversation is on the screen, if it has anything unread. @type {(conversation: Conversation) => void} */
export function markRead(conversation) {
  const newest = lastOf(unreadIn(conversation));
  const key = `${conversation.name} ${newest?.at} ${link.downSince}`;
  if (!newest || key === marked || document.hidden || !link.isUp) return;
  marked = key;
  send(`inbox ${conversation.name}`, () => {});
}

/** @type {(challenge: EventOf<"challenge">) => string} */
export function challengeText({ name, to_beat, moves: optimum }) {
  return t(
    `${name} challenges you to beat ${moves(to_beat)}. The optimum is ${optimum}.`,
    `${name} 向你挑战，成绩是 ${moves(to_beat)}，最优 ${optimum} 步。`,
  );
}

/** @type {(challenge: EventOf<"challenge">) => HTMLElement} */
export function acceptButton({ name, id }) {
  const element = button(t("Accept", "应战"), () => start(`accept ${name} ${id}`), "primary");
  element.dataset.challenge = id;
  return element;
}

/** Returns who has won a challenge, and what each side did. @type {(result: EventOf<"challenge_over">) => string} */
export function duelResult({ winner, rows }) {
  /** @type {(row: typeof rows[0]) => string} */
  const side = ({ name, moves: count, millis }) =>
    count === null || millis === null
      ? t(`${name} gave up.`, `${name} 放弃了。`)
      : t(
          `${name}: ${moves(count)} in ${duration(millis)}.`,
          `${name}：${moves(count)}，用时 ${duration(millis)}。`,
        );
  let verdict = t("The challenge is a draw.", "挑战打成平局。");
  if (winner === state.player.name) verdict = t("You win the challenge.", "你赢得了挑战。");
  else if (winner) verdict = t(`${winner} wins the challenge.`, `${winner} 赢得了挑战。`);
  return [verdict, ...rows.filter(({ played }) => played).map(side)].join(t(" ", ""));
}

/** @type {(entry: InboxEntry) => string} */
export function entryText({ notice, level }) {
  if (notice.event === "tell") return notice.text;
  if (notice.event === "challenge") return challengeText(notice);
  if (notice.event === "challenge_over") return duelResult(notice);
  if (notice.event !== "record" || !level) return notice.message;
  const count =
    notice.metric === "moves"
      ? moves(notice.moves)
      : t(`${notice.steps} steps`, `${notice.steps} 格`);
  return t(
    `${notice.name} took your record on ${title(level)}, in ${count}.`,
    `${notice.name} 以 ${count}打破了你在“${title(level)}”的纪录。`,
  );
}
