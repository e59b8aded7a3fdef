// Tells the player of what happens while they are at something else.

/** @import { Message, Racer } from "./types.js" */
import { button, fill, h, linkButton } from "./dom.js";
import { toast } from "./notices.js";
import { go, path, start } from "./router.js";
import { remember, state } from "./state.js";
import { connect, link, listen, lose, send } from "./wire.js";
import { moves, t } from "./words.js";

/** In milliseconds. A connection that is back sooner is not worth a word. */
const BLINK = 1500;
const banner = h("div", { class: "banner", role: "status" });
document.querySelector("header")?.append(banner);

/** @type {(event: Message) => string} */
export function duelResult({ winner, rows }) {
  /** @type {(row: {name: string, moves: number | null}) => string} */
  const side = (row) =>
    `${row.name}: ${row.moves === null ? t("gave up", "放弃") : moves(row.moves)}`;
  const verdict = winner
    ? t(`${winner} wins the challenge.`, `${winner} 赢得挑战。`)
    : t("The challenge is a draw.", "挑战打成平局。");
  return `${verdict} ${rows.map(side).join(" · ")}`;
}

/** @type {(message: Message) => void} */
function hear(message) {
  const { event, name, text, contest, winner } = message;
  const isAtChat = location.pathname.startsWith("/people");
  const toContest = contest && linkButton(t("Open", "查看"), path("contest", contest));
  if (event === "chat" || event === "tell" || event === "announcement") remember(message);
  if (event === "chat" && !isAtChat)
    document.querySelector('nav a[href="/people"]')?.classList.add("unread");
  if (event === "tell" && !isAtChat)
    toast(`${name}: ${text}`, linkButton(t("Reply", "回复"), path("people", name)));
  // The server counts a message as read once it has had a line after it.
  if ((event === "tell" || event === "challenge_over") && !document.hidden) send("board", () => {});
  if (event === "announcement") toast(text);
  if (event === "best_known")
    toast(
      t(`${name} has beaten the solver.`, `${name} 胜过了求解器。`),
      linkButton(t("Open", "查看"), path("play", message.layout)),
    );
  if (event === "renamed")
    toast(t(`The admin has renamed you ${name}.`, `管理员把你的名字改成了 ${name}。`));
  if (event === "challenge")
    toast(
      t(`${name} challenges you.`, `${name} 向你发起挑战。`),
      linkButton(t("Open", "查看"), "/compete"),
    );
  if (event === "challenge_over") toast(duelResult(message));
  if (event === "race_opened" && (!state.race || message.rematch)) {
    const join = button(t("Join", "加入"), () => start(`join ${name}`));
    toast(
      t(
        `${name} has opened a race of ${moves(message.moves)}.`,
        `${name} 发起了 ${moves(message.moves)}的比赛。`,
      ),
      join,
    );
  }
  if (event === "race_over" && message.rows.length && message.race_id !== state.race?.id) {
    const finishers = /** @type {Racer[]} */ (message.rows).filter(({ rank }) => rank).slice(0, 3);
    toast(
      [
        t("The race is over.", "比赛结束。"),
        ...finishers.map(({ rank, name }) => `${rank}. ${name}`),
      ].join(" "),
    );
  }
  if (event === "sprint_over" && location.pathname !== "/")
    toast(t(`Sprint over: ${message.solved} solved`, `冲刺结束：解出 ${message.solved} 题`));
  if (event === "countdown" && !location.pathname.startsWith("/race")) go("/");
  if (event === "contest_announced")
    toast(t(`Contest ${contest} is coming.`, `竞赛 ${contest} 即将开始。`), toContest);
  if (event === "contest_open")
    toast(t(`Contest ${contest} is open.`, `竞赛 ${contest} 正在进行。`), toContest);
  if (event === "contest_called_off")
    toast(t(`Contest ${contest} is called off.`, `竞赛 ${contest} 已取消。`));
  if (event === "contest_over" && winner)
    toast(t(`${winner} wins contest ${contest}.`, `${winner} 赢得竞赛 ${contest}。`), toContest);
}

/** @type {() => void} */
function showLink() {
  const { ended, isUp, doubt } = link;
  if (isUp && doubt) fill(banner, h("p", {}, doubt.message), button(t("Try again", "重试"), lose));
  else if (isUp || ended?.event === "idle") fill(banner);
  else if (ended?.event === "taken_over") {
    fill(
      banner,
      h("p", {}, t("You are playing in another window.", "你正在另一个窗口里玩。")),
      button(t("Play here", "在这里玩"), connect),
    );
  } else if (ended)
    fill(banner, h("p", {}, ended.message), button(t("Reconnect", "重新连接"), connect));
  else
    fill(
      banner,
      h("p", {}, t("Reconnecting… Your moves are kept.", "正在重新连接……你的走法不会丢失。")),
    );
}

listen((message) => {
  if (message.event === "welcome") {
    // Those of contests come with every connection, and the board has a line for them.
    for (const missed of message.news) if (!missed.contest) hear(missed);
    showLink();
  } else if (message.event === "lost") setTimeout(showLink, link.ended ? 0 : BLINK);
  else if (message.event) hear(message);
});
