// The inbox, the public chat, and who is here.

/** @import { Conversation, VisitorRow } from "protocol" */
/** @import { Screen } from "../types.js" */
import { lastOf } from "../arrays.js";
import { card, facts, fill, h, linkButton, row } from "../dom.js";
import { entryText } from "../inbox.js";

import { path } from "../router.js";
import { site, state } from "../state.js";
import { ask, keepLoading } from "../wire.js";
import { moment, moves, t, title } from "../words.js";
import { chat, person } from "./chat.js";
import { clubLinks } from "./clubs.js";
import { conversation } from "./conversation.js";

const MOST_LISTED = 100;
/** In milliseconds. How often the list of players is loaded. */
const REFRESH = 10000;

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

/** @type {(row: VisitorRow) => HTMLElement} */
function visitor({ name, level, moves: count }) {
  return h(
    "li",
    {},
    h("span", {}, person(name), facts(title(level), moves(count))),
    name !== state.player.name && linkButton(t("Watch", "观战"), path("watch", name)),
  );
}

/** @type {() => Screen} */
function everyone() {
  const [inbox, publicChat, clubs] = [h("div"), chat(), row()];
  const [list, total] = [h("ul", { class: "list" }), h("p", { class: "faint" })];
  const stop = keepLoading(async () => {
    // The inbox is sent again unasked only for a message, and a name in it may have changed.
    ask("inbox");
    const reply = await ask("who");
    if (reply.reply !== "who") return;
    fill(list, reply.rows.slice(0, MOST_LISTED).map(visitor));
    fill(total, t(`Connected: ${reply.players}`, `在线 ${reply.players} 人`));
  }, REFRESH);
  /** @type {() => void} */
  const update = () => {
    publicChat.element.hidden = !state.chat || state.player.hidden;
    fill(
      clubs,
      clubLinks(),
      !state.player.pupil && linkButton(t("Make or join a club", "新建或加入社团"), "/club"),
    );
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
    clubs,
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
