// A contest as one of its players sees it: the boards, the time left and a live table.

/** @import { ReplyOf, Screen } from "../types.js" */
import { button, fill, h, linkButton, row } from "../dom.js";
import { reason } from "../refusals.js";
import { path, start } from "../router.js";
import { changed, secondsUntil, state } from "../state.js";
import { ask, codeOf, keepLoading } from "../wire.js";
import { clock, duration, t } from "../words.js";
import { tile } from "./levels.js";
import { chooseName } from "./naming.js";

/** In milliseconds. Sending the table to everyone at each win would grow with the square of the players. */
const REFRESH = 4000;

/** Returns how the contest `id` stands. @type {(id: string) => string} */
export function contestStatus(id) {
  const live = state.contests.find((contest) => contest.id === id);
  if (!live) return t("It is over.", "已结束。");
  const time = clock(secondsUntil(live.open ? live.ends_at : live.starts_at));
  return live.open
    ? t(`${time} left.`, `剩余 ${time}。`)
    : t(`It starts in ${time}.`, `${time} 后开始。`);
}

/** @type {(rows: ReplyOf<"contest">["table"]["rows"]) => HTMLElement} */
function standings(rows) {
  const headings = t("Rank,Name,Points,Solved,Time", "名次,名字,积分,解出,用时").split(",");
  const lines = rows.map(({ rank, name, you, program, points, solves, millis }) =>
    h(
      "tr",
      { class: you && "you" },
      h("td", {}, rank),
      h("th", { scope: "row" }, name, program && t(" (program)", " (机器人)")),
      h("td", {}, points.toFixed(1)),
      h("td", {}, solves),
      h("td", { class: "extra" }, duration(millis)),
    ),
  );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading, index) =>
        h("th", { scope: "col", class: index === 4 && "extra" }, heading),
      ),
    ),
  );
  return h("table", { class: "ranking" }, head, h("tbody", {}, lines));
}

/** @type {(id: string) => Screen} */
export function contest(id) {
  const [heading, status] = [h("h1", {}, t("Contest", "竞赛")), h("p", { class: "lead" })];
  const [choices, boards, table] = [row(), h("ul", { class: "tiles" }), h("div")];
  /** @type {ReplyOf<"contest"> | undefined} */
  let known;
  let refusal = "";
  /** What of the state the contest was last loaded for. */
  let loadedFor = "";
  /** @type {() => string} */
  const relevantState = () => JSON.stringify([state.contests, state.player.name]);

  /** @type {() => Promise<void>} */
  const load = async () => {
    loadedFor = relevantState();
    const reply = await ask(`contest ${id}`);
    if (reply.reply === "contest") known = reply;
    else if (codeOf(reply) === "no_such_contest") known = undefined;
    refusal = reason(reply);
    fill(boards, known?.rows.map(tile));
    fill(table, known && known.table.rows.length > 0 && standings(known.table.rows));
    changed();
  };
  /** @type {() => void} */
  const update = () => {
    if (loadedFor !== relevantState()) load();
    fill(status, known ? contestStatus(known.contest) : refusal);
    // A club's contest exists only for its members, so a pupil who has not logged in finds none.
    const login = linkButton(
      t("In a club? Scan your card, or log in", "是社团成员？请扫登录卡或登录"),
      "/me",
    );
    if (!known) return fill(choices, refusal && state.player.guest && login);
    const name = known.contest;
    const live = state.contests.find((contest) => contest.id === name);
    const isUnfinished = live?.open && known.rows.some(({ best }) => best === null);
    fill(heading, t(`Contest ${name}`, `竞赛 ${name}`));
    fill(
      choices,
      isUnfinished && button(t("Play", "开始"), () => start(`play contest ${name}`), "primary"),
      live && state.player.guest && button(t("Choose a name", "起个名字"), chooseName),
      linkButton(t("The whole table", "完整排行"), path("top/contest", name), "link"),
    );
  };
  const rules = t(
    "Each board gives 100 × optimum ÷ your moves. Try as often as you like; a tie goes to whoever got there first.",
    "每题得分为 100 × 最优步数 ÷ 你的步数。次数不限，同分时先到者在前。",
  );
  const parts = [heading, status, choices, boards, table, h("p", { class: "faint" }, rules)];
  return { element: h("div", { class: "page" }, parts), update, leave: keepLoading(load, REFRESH) };
}
