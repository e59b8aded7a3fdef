// The public chat, or a club's.

/** @import { ChatLine } from "protocol" */
/** @import { ServerEvent } from "../types.js" */
import { askIn } from "../club-commands.js";
import { card, fillLog, h } from "../dom.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { state } from "../state.js";
import { ask, keepLoading, listeners } from "../wire.js";
import { moment, t } from "../words.js";
import { messageForm, messageLog } from "./conversation.js";

/** In milliseconds. The least time between loads of the chat. */
const REFRESH = 500;

/** @type {(name: string) => HTMLElement} */
export function person(name) {
  return name === state.player.name
    ? h("b", {}, name)
    : h("a", { href: path("people", name) }, name);
}

/** @type {(line: ChatLine) => HTMLElement} */
function chatLine({ name, text, at }) {
  return h("p", {}, h("time", {}, moment(at)), " ", person(name), " ", h("bdi", {}, text));
}

/**
 * Returns the chat of the club with this id, or else the public one. The server remembers the last lines, and they are
 * loaded whole at each new one.
 * @type {(club?: string) => {element: HTMLElement, leave: () => void}}
 */
export function chat(club) {
  const label = club ? t("Club chat", "社团聊天") : t("Chat with everyone", "公共聊天");
  const log = messageLog(label);
  let timer = 0;
  /** @type {() => Promise<void>} */
  const load = async () => {
    const reply = await ask("news chat");
    const name = state.clubs.find(({ id }) => id === club)?.name;
    if (reply.reply === "chat")
      fillLog(log, reply.rows.filter((line) => (line.club ?? undefined) === name).map(chatLine));
  };
  /** @type {(event: ServerEvent) => void} */
  const hear = ({ event }) => {
    if (event !== "chat" || timer) return;
    timer = setTimeout(() => {
      timer = 0;
      load();
    }, REFRESH);
  };
  const sender = messageForm(async (text) => {
    const reply = await (club ? askIn(club, `club say ${text}`) : ask(`say ${text}`));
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
