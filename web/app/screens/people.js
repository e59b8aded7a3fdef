// Chat, who is here, and what can be done with one of them.

/** @import { Message, Screen } from "../types.js" */
import { button, card, field, fill, form, h, linkButton, row } from "../dom.js";
import { toast } from "../notices.js";
import { path, start } from "../router.js";
import { changed, remember, state } from "../state.js";
import { ask, link } from "../wire.js";
import { moves, reason, t } from "../words.js";

const LONGEST_LINE = 200;
const MOST_LISTED = 100;
/** In milliseconds. */
const REFRESH = 10000;

/** @type {(line: Message) => HTMLElement} */
function utterance({ event, name, text, to }) {
  if (event === "announcement") return h("p", {}, h("b", {}, text));
  const speaker =
    name === state.name ? h("b", {}, name) : h("a", { href: path("people", name) }, name);
  const aside =
    event === "tell" &&
    h("small", {}, to ? t(` to ${to}`, ` 私信 ${to}`) : t(" to you", " 私信你"));
  return h("p", {}, speaker, aside, " ", h("bdi", {}, text));
}

/**
 * With everyone, or with `other` alone.
 * @type {(other?: string) => {element: HTMLElement, update: () => void}}
 */
function conversation(other) {
  const title = other ? t("Messages", "私信") : t("Chat", "聊天");
  const log = h("div", { class: "log", role: "log", tabindex: 0, "aria-label": title });
  /** @type {Set<Message>} */
  const shown = new Set();
  const input = field(t("Message", "内容"), {
    maxlength: LONGEST_LINE,
    autocapitalize: "sentences",
  });
  const sender = form(input, t("Send", "发送"), async ([text]) => {
    const reply = await ask(other ? `tell ${other} ${text}` : `say ${text}`);
    if (reply.ok) remember({ event: other ? "tell" : "chat", name: state.name, text, to: other });
    if (reply.here === false)
      toast(t("They are away, and will get it when they are back.", "对方不在线，上线后会收到。"));
    changed();
    return reason(reply);
  });
  /** @type {() => void} */
  const update = () => {
    const fits = state.talk.filter(
      ({ event, name, to }) => !other || (event === "tell" && [name, to].includes(other)),
    );
    for (const line of fits.filter((line) => !shown.has(line))) {
      shown.add(line);
      log.append(utterance(line));
      log.scrollTop = log.scrollHeight;
    }
  };
  return { element: card(title, log, sender), update };
}

/** What was said before this page was opened. @type {() => Promise<void>} */
async function catchUp() {
  const lines = /** @type {Message[]} */ ((await ask("news")).news ?? []);
  const isKnown = (/** @type {Message} */ line) =>
    state.talk.some(({ name, text }) => name === line.name && text === line.text);
  for (const line of lines) if (line.text && !isKnown(line)) remember(line);
  changed();
}

/** @type {(visitor: Message) => HTMLElement} */
function visitor({ name, layout, moves: count }) {
  const isOther = name !== state.name;
  return h(
    "li",
    {},
    h(
      "span",
      {},
      isOther ? h("a", { href: path("people", name) }, name) : h("b", {}, name),
      h("small", {}, ` ${layout} · ${moves(count)}`),
    ),
    isOther && linkButton(t("Watch", "观战"), path("watch", name)),
  );
}

/** @type {() => Screen} */
function everyone() {
  document.querySelector("nav .unread")?.classList.remove("unread");
  const { element: chat, update } = conversation();
  const [list, total] = [h("ul", { class: "list" }), h("p", { class: "faint" })];
  /** @type {() => Promise<void>} */
  const load = async () => {
    const { rows, players } = await ask("who");
    if (!rows) return;
    fill(list, rows.slice(0, MOST_LISTED).map(visitor));
    fill(total, t(`Connected: ${players}`, `在线 ${players} 人`));
  };
  const timer = setInterval(() => link.isUp && !document.hidden && load(), REFRESH);
  load();
  const greeting = t(...state.motd);
  const motd = greeting !== "" && h("p", { class: "faint" }, greeting);
  const cards = h("div", { class: "cards" }, chat, card(t("Here now", "在线玩家"), total, list));
  const element = h("div", { class: "page wide" }, h("h1", {}, t("People", "玩家")), motd, cards);
  return { element, update, leave: () => clearInterval(timer) };
}

/** @type {(name: string) => Screen} */
function someone(name) {
  const { element: messages, update } = conversation(name);
  /** @type {(line: string, done: string) => Promise<void>} */
  const order = async (line, done) => toast(reason(await ask(line)) || done);
  const report = form(
    field(t("What happened", "发生了什么"), { maxlength: LONGEST_LINE }),
    t("Report", "举报"),
    async ([text]) => {
      const reply = await ask(`report ${name} ${text}`);
      if (reply.ok)
        toast(
          t("The admin will see it, with the recent chat.", "管理员会看到举报和最近的聊天记录。"),
        );
      return reason(reply);
    },
  );
  const trouble = h(
    "details",
    {},
    h("summary", {}, t("Is this player a nuisance?", "这位玩家在捣乱？")),
    row(
      button(t("Ignore", "屏蔽"), () =>
        order(`ignore ${name}`, t(`You no longer hear ${name}.`, `已屏蔽 ${name}。`)),
      ),
      button(t("Stop ignoring", "取消屏蔽"), () =>
        order(`unignore ${name}`, t(`You hear ${name} again.`, `已取消屏蔽 ${name}。`)),
      ),
    ),
    report,
  );
  const choices = row(
    button(t("Challenge", "挑战"), () => start(`challenge ${name}`), "primary"),
    linkButton(t("Watch", "观战"), path("watch", name)),
    linkButton(t("Results", "战绩"), path("player", name)),
  );
  return {
    element: h("div", { class: "page" }, h("h1", {}, name), choices, messages, trouble),
    update,
  };
}

/** @type {(name: string) => Screen} */
export function people(name) {
  catchUp();
  return name ? someone(name) : everyone();
}
