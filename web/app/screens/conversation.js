// One other player: what has passed between the two, and what can be done with them.

/** @import { Conversation, InboxEntry } from "protocol" */
/** @import { ReplyOf, Screen } from "../types.js" */
import { button, card, field, fill, fillLog, form, h, linkButton, row } from "../dom.js";
import { acceptButton, entryText, markRead } from "../inbox.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { path, rename, start } from "../router.js";
import { changed, state } from "../state.js";
import { ask, keepLoading } from "../wire.js";
import { moment, t } from "../words.js";

const LONGEST_LINE = 200;

/** @type {(label: string) => HTMLElement} */
export function messageLog(label) {
  return h("div", { class: "log", role: "log", tabindex: 0, "aria-label": label });
}

/** `send` returns the reason for a refusal. @type {(send: (text: string) => Promise<string>) => HTMLElement} */
export function messageForm(send) {
  const input = field(t("Message", "内容"), {
    maxlength: LONGEST_LINE,
    autocapitalize: "sentences",
  });
  return form(input, t("Send", "发送"), ([text]) => send(text));
}

/** @type {(entry: InboxEntry) => HTMLElement} */
function bubble(entry) {
  const { sent, at, notice } = entry;
  return h(
    "p",
    { class: sent ? "bubble sent" : "bubble" },
    sent && h("span", { class: "unseen" }, t("You: ", "你：")),
    h("bdi", {}, entryText(entry)),
    " ",
    notice.event === "challenge" && [acceptButton(notice), " "],
    h("time", {}, moment(at)),
  );
}

/** @type {(nameOf: () => string) => HTMLElement} */
function reportForm(nameOf) {
  const input = field(t("What happened", "发生了什么"), { maxlength: LONGEST_LINE });
  return form(input, t("Report", "举报"), async ([text]) => {
    const reply = await ask(`report ${nameOf()} ${text}`);
    if (reply.ok)
      toast(
        t("The admin will see it, with the recent chat.", "管理员会看到举报和最近的聊天记录。"),
      );
    return reason(reply);
  });
}

/** `typed` may differ from the player's name in case or width. @type {(typed: string) => Screen} */
export function conversation(typed) {
  /** @type {ReplyOf<"conversation"> | undefined} Who the other player is. The messages come from the state. */
  let other;
  let [refusal, isLeft] = ["", false];
  /** @type {() => string} */
  const nameOf = () => known()?.name ?? other?.name ?? typed;
  /** @type {() => Conversation | undefined} */
  const known = () => state.inbox.find(({ id }) => id === other?.id);
  /** Returns whether the other player has been found, under whatever name they have now. @type {() => Promise<boolean>} */
  const load = async () => {
    if (other) await ask("inbox");
    const reply = await ask(`inbox ${nameOf()}`);
    const isFound = reply.reply === "conversation" && reply.id === (other ?? reply).id;
    if (isFound) other = reply;
    refusal = isFound
      ? ""
      : reason(reply) ||
        t("This player has gone, or has another name now.", "这位玩家已离开或已改名。");
    changed();
    return isFound;
  };
  /** @type {(word: string) => Promise<void>} */
  const setIgnoring = async (word) => {
    if (!(await load())) return toast(refusal);
    const reply = await ask(`${word} ${nameOf()}`);
    if (!reply.ok) toast(reason(reply));
    await load();
  };
  const [heading, status, choices, ignoring] = [
    h("h1"),
    h("p", { class: "faint", role: "status" }),
    row(),
    row(),
  ];
  const log = messageLog(t("Messages", "私信"));
  const sender = messageForm(async (text) => {
    // A name can pass to somebody else, who must not get this.
    return (await load()) ? reason(await ask(`tell ${nameOf()} ${text}`)) : refusal;
  });
  const messages = card(t("Messages", "私信"), log, sender);
  const trouble = h(
    "details",
    {},
    h("summary", {}, t("Is this player a nuisance?", "这位玩家在捣乱？")),
    ignoring,
    reportForm(nameOf),
  );

  /** @type {() => string} */
  const about = () => {
    if (!other) return refusal;
    if (other.name === state.player.name) return t("This is you.", "这就是你自己。");
    if (other.ignored) return t("You are ignoring this player.", "你已屏蔽这位玩家。");
    return other.here
      ? ""
      : t("They are away. A message waits for up to a week.", "对方不在线，留言最多保留一周。");
  };
  /** @type {() => void} */
  const update = () => {
    const name = nameOf();
    const isOther = Boolean(other) && name !== state.player.name;
    const conversation = known();
    if (other && !isLeft) rename(path("people", name));
    messages.hidden = trouble.hidden = !isOther;
    sender.hidden = !state.chat;
    status.hidden = !about();
    fill(heading, name);
    fill(status, about());
    fill(
      choices,
      isOther &&
        !other?.guest &&
        button(t("Challenge", "挑战"), () => start(`challenge ${nameOf()}`), "primary"),
      isOther && linkButton(t("Watch", "观战"), path("watch", name)),
      other && linkButton(t("Results", "战绩"), path("player", name)),
      other?.ignored && button(t("Stop ignoring", "取消屏蔽"), () => setIgnoring("unignore")),
    );
    fill(ignoring, !other?.ignored && button(t("Ignore", "屏蔽"), () => setIgnoring("ignore")));
    if (!isOther) return;
    fillLog(log, conversation?.entries.map(bubble) ?? []);
    if (conversation) markRead(conversation);
  };
  const stop = keepLoading(load);
  /** @type {() => void} */
  const leave = () => {
    isLeft = true;
    stop();
  };
  return {
    element: h("div", { class: "page" }, heading, status, choices, messages, trouble),
    update,
    leave,
  };
}
