// How a game has ended, against the optimum, and what comes next.

/** @import { Child } from "../dom.js" */
/** @import { Game, Result } from "../types.js" */
import { button, h, icon, linkButton, row } from "../dom.js";
import { hand, isDealt } from "../game.js";
import { copyable, dialog, toast } from "../notices.js";
import { path, start } from "../router.js";
import { state } from "../state.js";
import { ask, link } from "../wire.js";
import { duration, moves, reason, t } from "../words.js";

const UNRANKED = /** @type {Record<string, string>} */ ({
  assisted: t("The solver helped, so it is not ranked.", "用过提示，不计入排行。"),
  practice: t("Practice is not ranked.", "练习不计入排行。"),
  daily_over: t(
    "That daily ended at midnight UTC, so it is not ranked.",
    "这道每日一题已在 UTC 零点结束，不计入排行。",
  ),
  too_fast: t(
    "Not ranked: your network has had too many wins this hour.",
    "未计入排行：你所在网络这一小时的胜局太多了。",
  ),
  storage: t("The server could not store this win.", "服务器没能保存这一局。"),
});

/** @type {(count: number, optimal: number | null) => HTMLElement} */
export function stars(count, optimal) {
  const share = optimal === null ? 0 : optimal / count;
  const earned = share >= 1 ? 3 : share >= 2 / 3 ? 2 : 1;
  const label = t(`${earned} of 3 stars`, `${earned} 星，满分 3 星`);
  const shapes = [1, 2, 3].map((star) => icon(star <= earned ? "star" : "no-star"));
  return h("span", { class: "stars", role: "img", "aria-label": label }, shapes);
}

/** @type {() => Promise<void>} */
export async function shareDaily() {
  const reply = await ask("share");
  const label = t("Share your result", "分享战绩");
  if (reply.ok) dialog(label, copyable(label, `${reply.text}\n${location.origin}/daily`));
  else toast(reason(reply));
}

/** @type {(rating: {before: number, after: number}) => string} */
function ratingChange({ before, after }) {
  const change = `${after} (${after < before ? "−" : "+"}${Math.abs(after - before)})`;
  return t(`Your rating is ${change}.`, `你的等级分：${change}。`);
}

/** @type {(game: Game, result: Result) => Child} */
function standing(game, { rating, contest, rank, unranked, record, recorded }) {
  if (rating) return ratingChange(rating);
  if (contest?.counted && contest.rank) {
    const { points, rank, id } = contest;
    return h(
      "a",
      { href: path("contest", id) },
      t(`Contest: ${points} points, rank ${rank}.`, `竞赛：${points} 分，第 ${rank} 名。`),
    );
  }
  if (unranked === "challenge")
    return t("The result comes once you have both played.", "双方都下完后会通知结果。");
  if (unranked) return UNRANKED[unranked];
  const place = record
    ? t("A new record!", "新纪录！")
    : t(`Your best has rank ${rank}.`, `你的最好成绩排第 ${rank} 名。`);
  return [
    h("a", { href: path("top", game.layout) }, place),
    contest && !contest.counted && t(" It is outside the contest's time.", "本局不在竞赛时间内。"),
    !recorded && t(" It is waiting to be stored.", "成绩正在等待保存。"),
    state.isGuest && [" ", h("a", { href: "/me" }, t("Put your name to it", "起个名字留住成绩"))],
  ];
}

/** @type {(game: Game) => Child} */
function onward({ kind, ranked }) {
  /** @type {(label: string, line: string) => Child} */
  const offer = (label, line) => button(label, () => start(line), "primary");
  const { levels, levels_solved, contest } = hand.result ?? {};
  if (kind === "puzzle") return offer(t("Next puzzle", "下一题"), "puzzle");
  if (kind === "sprint") return offer(t("Sprint again", "再冲一次"), "sprint");
  if (kind === "challenge" && !state.isNewSession)
    return offer(t("Rematch", "再来一局"), "rematch");
  if (kind === "daily" && ranked) return button(t("Share", "分享"), shareDaily, "primary");
  if (kind !== "listed") return linkButton(t("Levels", "关卡"), "/levels", "primary");
  if (!levels || levels !== levels_solved) return offer(t("Next level", "下一关"), "next");
  return contest?.counted
    ? linkButton(t("Standings", "看名次"), path("contest", contest.id), "primary")
    : linkButton(t("More levels", "更多关卡"), "/levels", "primary");
}

/** @type {(game: Game) => Child[]} */
function won(game) {
  const { result } = hand;
  const optimal = game.optimal.moves;
  const time = result ? ` · ${duration(result.millis)}` : "";
  const over = game.moves - (optimal ?? game.moves);
  const verdict = over
    ? t(`${over} over the optimum`, `比最优多 ${over} 步`)
    : t("the optimum", "正是最优解");
  return [
    h(
      "h2",
      {},
      optimal === game.moves ? t("Perfect!", "完美！") : t("Solved!", "过关！"),
      stars(game.moves, optimal),
    ),
    h("p", {}, moves(game.moves), optimal !== null && t(", ", "，") + verdict, time),
    result?.beaten &&
      h(
        "p",
        {},
        t(
          "You have beaten the solver! Yours is the new mark.",
          "你胜过了求解器！你的成绩是新的标杆。",
        ),
      ),
    result && h("p", {}, standing(game, result)),
    !(link.isUp || hand.game?.solved) &&
      h("p", {}, t("It is recorded once the connection is back.", "恢复连接后就会记录。")),
  ];
}

/** @type {() => Child[]} */
function lost() {
  const { event, solved, best, rating } = hand.note ?? {};
  if (event !== "sprint_over")
    return [
      h("h2", {}, t("This attempt is over", "本局已结束")),
      rating && h("p", {}, ratingChange(rating)),
    ];
  const table = h(
    "a",
    { href: "/top/sprint" },
    t(`Your best is ${best}.`, `你的最好成绩是 ${best} 题。`),
  );
  return [
    h("h2", {}, t(`Sprint over: ${solved} solved`, `冲刺结束：解出 ${solved} 题`)),
    best && h("p", {}, table),
  ];
}

/** @type {(game: Game) => HTMLElement} */
export function ending(game) {
  const isGone = isDealt(game) && state.isNewSession;
  const choices = isGone
    ? row(onward(game))
    : row(
        onward(game),
        game.moves > 0 &&
          !hand.result?.contest?.counted &&
          linkButton(t("Review", "复盘"), "/review"),
        game.solved
          ? button(t("Again", "再试"), () => start("restart"))
          : linkButton(t("Solution", "看答案"), "/solution"),
      );
  return h("div", { class: "ending" }, game.solved ? won(game) : lost(), choices);
}
