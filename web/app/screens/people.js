// The inbox, the public chat, and who is here.

/** @import { ChatLine, Conversation, VisitorRow } from "protocol" */
/** @import { Screen, ServerEvent } from "../types.js" */
import { lastOf } from "../arrays.js";
import { card, facts, fill, fillLog, h, linkButton } from "../dom.js";
import { entryText } from "../inbox.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { site, state } from "../state.js";
import { ask, keepLoading, listeners } from "../wire.js";
import { moment, moves, t, title } from "../words.js";
import { conversation, messageForm, messageLog } from "./conversation.js";

const MOST_LISTED = 100;
/** In milliseconds. How often the list of players is loaded, and the least time between loads of the chat. */
const REFRESH = { players: 10000, chat: 500 };

/** @type {(name: string) => HTMLElement} */
function person(name) {
  return name === state.player.name
    ? h("b", {}, name)
    : h("a", { href: path("people", name) }, name);
}

/** @type {(conversation: Conversation) => HTMLElement} */
function summary({ name, unread, entries }) {
  const last = lastOf(entries);
  const link = h(
    "a",
    { class: "conversation", href: path("people", name) },
    h("b", {}, name),
    h("small", {}, last && moment(last.at)),
    h("small", {}, last?.sent && t("You: ", "你："), h("bdi", {}, last && entryText(last))),
    unread > 0 &&
      h("span", { class: "unread" }, unread, h("span", { class: "unseen" }, t(" new", " 条未读"))),
  );
  return h("li", {}, link);
}

/** @type {(line: ChatLine) => HTMLElement} */
function chatLine({ name, text, at }) {
  return h("p", {}, h("time", {}, moment(at)), " ", person(name), " ", h("bdi", {}, text));
}

/** @type {(row: VisitorRow) => HTMLElement} */
function visitor({ name, level, moves: count }) {
  return h(
    "li",
    {},
    h("span", {}, person(name), facts(title(level), moves(count))),
    name !== state.player.name && linkButton(t("Watch", "观战"), path("watch", name)),
  );
}

/** The server remembers the last lines, and they are loaded whole at each new one. @type {() => {element: HTMLElement, leave: () => void}} */
function chat() {
  const label = t("Chat with everyone", "公共聊天");
  const log = messageLog(label);
  let timer = 0;
  /** @type {() => Promise<void>} */
  const load = async () => {
    const reply = await ask("news chat");
    if (reply.reply === "chat") fillLog(log, reply.rows.map(chatLine));
  };
  /** @type {(event: ServerEvent) => void} */
  const hear = ({ event }) => {
    if (event !== "chat" || timer) return;
    timer = setTimeout(() => {
      timer = 0;
      load();
    }, REFRESH.chat);
  };
  const sender = messageForm(async (text) => {
    const reply = await ask(`say ${text}`);
    if (reply.ok) await load();
    return reason(reply);
  });
  const stop = keepLoading(load);
  listeners.event.add(hear);
  const hidden =
    state.player.quiet &&
    h(
      "p",
      { class: "faint" },
      t("You have hidden the chat, under “You”.", "你已在“我”页面隐藏了聊天。"),
    );
  /** @type {() => void} */
  const leave = () => {
    stop();
    clearTimeout(timer);
    listeners.event.delete(hear);
  };
  return { element: card(label, hidden || [log, sender]), leave };
}

/** @type {() => Screen} */
function everyone() {
  const [inbox, publicChat] = [h("div"), chat()];
  const [list, total] = [h("ul", { class: "list" }), h("p", { class: "faint" })];
  const stop = keepLoading(async () => {
    // The inbox is sent again unasked only for a message, and a name in it may have changed.
    ask("inbox");
    const reply = await ask("who");
    if (reply.reply !== "who") return;
    fill(list, reply.rows.slice(0, MOST_LISTED).map(visitor));
    fill(total, t(`Connected: ${reply.players}`, `在线 ${reply.players} 人`));
  }, REFRESH.players);
  /** @type {() => void} */
  const update = () => {
    const empty = t(
      "Nothing in the last week. Tap a name to write to that player.",
      "最近一周没有消息。点一个名字就可以发私信。",
    );
    fill(
      inbox,
      state.inbox.length
        ? h("ul", { class: "list" }, state.inbox.map(summary))
        : h("p", { class: "faint" }, empty),
    );
  };
  const greeting = t(...site.motd);
  const cards = h(
    "div",
    { class: "cards" },
    card(t("Inbox", "收件箱"), inbox),
    publicChat.element,
    card(t("Here now", "在线玩家"), total, list),
  );
  const element = h(
    "div",
    { class: "page wide" },
    h("h1", {}, t("People", "玩家")),
    greeting !== "" && h("p", { class: "faint" }, greeting),
    cards,
  );
  /** @type {() => void} */
  const leave = () => {
    stop();
    publicChat.leave();
  };
  return { element, update, leave };
}

/** @type {(name: string) => Screen} */
export function people(name) {
  return name ? conversation(name) : everyone();
}
