// Every way to play against others, or against the clock.

/** @import { Child } from "../dom.js" */
/** @import { ReplyOf, Screen } from "../types.js" */
import { button, card, field, fill, form, h, linkButton, row } from "../dom.js";
import { acceptButton, challengeText, duelResult, waitingChallenges } from "../inbox.js";
import { go, path, start, tryStart } from "../router.js";
import { changed, secondsUntil, state } from "../state.js";
import { ask, keepLoading } from "../wire.js";
import { clock, t } from "../words.js";
import { contestStatus } from "./contest.js";
import { shareDaily } from "./ending.js";
import { chooseName } from "./naming.js";

const RESULTS_SHOWN = 3;

/** @type {(id: string) => HTMLElement} */
function tableLink(id) {
  return linkButton(t("Table", "排行"), `/top/${id}`, "link");
}

/** @type {(layout: "daily" | "daily-easy", label: string, isSolved?: boolean) => HTMLElement} */
function dailyRow(layout, label, isSolved) {
  const isEasy = layout === "daily-easy";
  return row(
    linkButton(
      isSolved ? `${label} ✓` : label,
      isEasy ? "/daily/easy" : "/daily",
      isEasy && !isSolved ? "primary" : "",
    ),
    isSolved && button(t("Share", "分享"), () => shareDaily({ layout })),
    tableLink(layout),
  );
}

/** @type {(news?: ReplyOf<"news">) => Child[]} */
function dailies(news) {
  const streak = news?.daily_streak ?? 0;
  const left = clock(secondsUntil(news?.daily_turns_at ?? 0));
  return [
    h(
      "p",
      {},
      t(
        "Everyone has the same two boards today, and one attempt at each.",
        "今天所有人下同样的两局，每局只有一次机会。",
      ),
      news && t(` ${left} left.`, `剩余 ${left}。`),
      streak > 0 && t(` Your streak: ${streak}.`, `你已连续 ${streak} 天过关。`),
    ),
    dailyRow("daily-easy", t("Easy", "简单"), news?.easy_daily_solved),
    dailyRow("daily", t("Full", "标准"), news?.daily_solved),
  ];
}

/** @type {() => HTMLElement} */
function earlierDays() {
  const day = field(t("Day", "日期"), { type: "date" });
  const chooser = form(day, t("Play", "开始"), async ([chosen]) => go(`/daily/${chosen}`));
  return h("details", {}, h("summary", {}, t("An earlier day", "往日的题目")), chooser);
}

/** @type {() => Child} */
function guestNote() {
  const text = t("The table leaves guests out. ", "游客不上榜。");
  return (
    state.player.guest &&
    h("p", { class: "faint" }, text, button(t("Choose a name", "起个名字"), chooseName, "link"))
  );
}

/** @type {() => HTMLElement[]} */
function modeCards() {
  const { race } = state;
  const raceLabel = race?.ended
    ? t("Your last race", "上一场比赛")
    : t("Back to your race", "回到比赛");
  return [
    card(
      t("Race", "比赛"),
      h(
        "p",
        {},
        t("One new board for all, and the first out wins.", "大家同下一局新题，先到出口者胜。"),
      ),
      row(
        button(t("Open a race", "发起比赛"), () => start("race"), "primary"),
        button(t("Join one", "加入"), () => start("join")),
        tableLink("race"),
        race && linkButton(raceLabel, path("race", race.id), "link"),
      ),
    ),
    card(
      t("Rated puzzles", "计分题"),
      h(
        "p",
        {},
        t(
          "Boards to suit your rating, with one attempt at each.",
          "按你的等级分出题，每题只有一次机会。",
        ),
      ),
      row(
        button(t("Deal one", "来一题"), () => start("puzzle"), "primary"),
        tableLink("puzzle"),
      ),
      guestNote(),
    ),
    card(
      t("Sprint", "冲刺"),
      h("p", {}, t("As many boards as you can, against the clock.", "限时之内，看你能解出几题。")),
      row(
        button(t("Start the clock", "开始计时"), () => start("sprint"), "primary"),
        tableLink("sprint"),
      ),
      guestNote(),
    ),
  ];
}

/** Returns the cards of what is waiting for the player. @type {() => Child[]} */
function waitingCards() {
  const offers = waitingChallenges().map((offer) =>
    h("li", {}, h("span", {}, challengeText(offer)), acceptButton(offer)),
  );
  const contests = state.contests.map(({ id }) =>
    card(
      t(`Contest ${id}`, `竞赛 ${id}`),
      h("p", {}, contestStatus(id)),
      row(linkButton(t("Open", "进入"), path("contest", id), "primary")),
    ),
  );
  return [
    offers.length > 0 && card(t("Waiting for you", "等你应战"), h("ul", { class: "list" }, offers)),
    contests,
  ];
}

/** @type {() => Child[]} */
function recentDuels() {
  const entries = state.inbox.flatMap(({ entries }) => entries).sort((a, b) => b.at - a.at);
  const results = entries.flatMap(({ notice }) =>
    notice.event === "challenge_over" ? [notice] : [],
  );
  return results
    .slice(0, RESULTS_SHOWN)
    .map((result) => h("p", { class: "faint" }, duelResult(result)));
}

/** @type {() => Screen} */
export function compete() {
  /** @type {ReplyOf<"news"> | undefined} */
  let news;
  /** @type {string | undefined} The id of the contest that has ended last, if none is open or coming. */
  let lastContest;
  const [waiting, today, others, duels, past] = [1, 2, 3, 4, 5].map(() =>
    h("div", { class: "group" }),
  );
  const challenger = form(field(t("Their name", "对方的名字")), t("Challenge", "挑战"), ([name]) =>
    tryStart(`challenge ${name}`),
  );
  const needsName = row(button(t("Choose a name first", "先起个名字"), chooseName));
  const about = t(
    "Play a new board, and a friend has a week to do better.",
    "你先下一局新题，对方有一周时间来超过你。",
  );
  const cards = h(
    "div",
    { class: "cards" },
    waiting,
    card(t("The daily", "每日一题"), today, earlierDays()),
    others,
    card(t("Challenges", "挑战"), h("p", {}, about), challenger, needsName, duels),
    past,
  );
  /** @type {() => void} */
  const update = () => {
    fill(waiting, waitingCards());
    fill(today, dailies(news));
    fill(others, modeCards());
    fill(duels, recentDuels());
    const link = lastContest && linkButton(t("Result", "看结果"), path("contest", lastContest));
    fill(
      past,
      link &&
        card(
          t(`Contest ${lastContest}`, `竞赛 ${lastContest}`),
          h("p", {}, t("It is over.", "已结束。")),
          row(link),
        ),
    );
    [challenger.hidden, needsName.hidden] = [state.player.guest, !state.player.guest];
  };
  const leave = keepLoading(async () => {
    const [progress, contest] = await Promise.all([ask("news"), ask("contest")]);
    if (progress.reply === "news") news = progress;
    if (contest.reply === "contest" && contest.state === "over") lastContest = contest.contest;
    changed();
  });
  return {
    element: h("div", { class: "page wide" }, h("h1", {}, t("Compete", "竞技")), cards),
    update,
    leave,
  };
}
