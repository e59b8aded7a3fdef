// A contest as one of its players sees it: the boards, the time left and a live table.

/** @import { Level, Message, Screen } from "../types.js" */
import { button, fill, h, linkButton, row } from "../dom.js";
import { path, start } from "../router.js";
import { state } from "../state.js";
import { ask, link } from "../wire.js";
import { clock, duration, reason, t } from "../words.js";
import { tile } from "./levels.js";

/** In milliseconds. */
const REFRESH = 4000;

/** `age` is in seconds. @type {(contest: Message, age: number) => string} */
export function contestState({ state, starts_in, seconds }, age) {
  if (state === "coming")
    return t(`It starts in ${clock(starts_in - age)}.`, `${clock(starts_in - age)} 后开始。`);
  return state === "open"
    ? t(`${clock(seconds - age)} left.`, `剩余 ${clock(seconds - age)}。`)
    : t("It is over.", "已结束。");
}

/** @type {(rows: Message[]) => HTMLElement} */
function standings(rows) {
  const headings = t("Rank,Name,Points,Solved,Time", "名次,名字,积分,解出,用时").split(",");
  const lines = rows.map(({ rank, name, you, points, solves, millis }) =>
    h(
      "tr",
      { class: you && "you" },
      h("td", {}, rank),
      h("th", { scope: "row" }, name),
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
  /** @type {Message | undefined} */
  let known;
  let heard = 0;

  /** @type {() => Promise<void>} */
  const load = async () => {
    const reply = await ask(`contest ${id}`);
    if (!reply.ok) return known ? undefined : fill(status, reason(reply));
    [known, heard] = [reply, Date.now()];
    const name = reply.contest;
    const isUnfinished =
      reply.state === "open" &&
      reply.rows.some((/** @type {Level} */ level) => level.best === null);
    fill(heading, t(`Contest ${name}`, `竞赛 ${name}`));
    fill(
      choices,
      isUnfinished && button(t("Play", "开始"), () => start(`play contest ${name}`), "primary"),
      state.isGuest && reply.state !== "over" && linkButton(t("Choose a name", "起个名字"), "/me"),
      linkButton(t("The whole table", "完整排行"), path("top/contest", name), "link"),
    );
    fill(boards, reply.rows.map(tile));
    fill(table, reply.table.rows.length > 0 && standings(reply.table.rows));
    update();
  };
  /** @type {() => void} */
  const update = () => known && fill(status, contestState(known, (Date.now() - heard) / 1000));
  const timer = setInterval(() => link.isUp && !document.hidden && load(), REFRESH);
  load();
  const rules = t(
    "Each board gives 100 × optimum ÷ your moves. Try as often as you like; a tie goes to whoever got there first.",
    "每题得分为 100 × 最优步数 ÷ 你的步数。次数不限，同分时先到者在前。",
  );
  const element = h(
    "div",
    { class: "page" },
    heading,
    status,
    choices,
    boards,
    table,
    h("p", { class: "faint" }, rules),
  );
  return { element, update, leave: () => clearInterval(timer) };
}
