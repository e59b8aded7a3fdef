// How a game has ended, against the optimum, and what comes next.

/** @import { RatingChange, WinResult } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { OwnGame, Title } from "../types.js" */
import { dialog } from "../dialog.js";
import { button, h, icon, linkButton, row } from "../dom.js";
import { draftAddress, storedDraft } from "../draft.js";
import { hand, isDealt } from "../game.js";
import { duelResult, markRead, unreadIn } from "../inbox.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { addressOf, path, start } from "../router.js";
import { copyable } from "../sharing.js";
import { state } from "../state.js";
import { ask, link } from "../wire.js";
import { duration, moves, ordinal, signed, stopwatch, t } from "../words.js";
import { onwardFrom } from "./coaching.js";
import { chooseName } from "./naming.js";

const UNRANKED = /** @type {Record<string, string>} */ ({
  assisted: t("The solver helped, so it is not ranked.", "用过提示，不计入排行。"),
  practice: t("Practice is not ranked.", "练习不计入排行。"),
  daily_over: t("That daily is over, so it is not ranked.", "这道每日一题已经结束，不计入排行。"),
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

/** Offers the player's result on one of the dailies, with the link to it. @type {(daily: Pick<Title, "layout" | "day">) => Promise<void>} */
export async function shareDaily({ layout, day }) {
  const isEasy = layout !== "daily";
  const reply = await ask(`share ${isEasy ? "easy" : ""} ${day ?? "today"}`);
  if (reply.reply !== "shared") return toast(reason(reply));
  const label = t("Share your result", "分享战绩");
  await dialog(
    label,
    copyable(label, `${reply.text}\n${location.origin}/daily${isEasy ? "/easy" : ""}`),
  );
}

/** Returns a guest's way to a name, after the `text` that says why. @type {(text: string, label: string) => Child} */
function guestAdvice(text, label) {
  return state.player.guest && [" ", text, button(label, chooseName, "link")];
}

/** @type {() => Child} */
function unlisted() {
  return guestAdvice(
    t("The table leaves guests out. ", "游客不上榜。"),
    t("Choose a name", "起个名字"),
  );
}

/** @type {(rating: RatingChange) => Child} */
function ratingChange({ before, after }) {
  const change = `${after} (${signed(after - before)})`;
  return [t(`Your rating is now ${change}.`, `你的等级分：${change}。`), unlisted()];
}

/** Returns how the challenge that `game` is a side of stands. @type {(game: OwnGame) => string} */
function duel(game) {
  for (const conversation of state.inbox) {
    for (const entry of conversation.entries) {
      const { notice } = entry;
      if (
        notice.event !== "challenge_over" ||
        !notice.rows.some(({ game_id }) => game_id === game.id)
      )
        continue;
      if (unreadIn(conversation).every((unread) => unread === entry)) markRead(conversation);
      return duelResult(notice);
    }
  }
  const { rival, result } = hand;
  return result?.recorded && rival
    ? t(
        `${rival} has a week to do better. The result will be in your inbox.`,
        `${rival} 有一周时间应战，结果会发到你的收件箱。`,
      )
    : t("The result will be in your inbox.", "结果会发到你的收件箱。");
}

/** @type {(game: OwnGame, result: WinResult) => Child} */
function standing(game, { rating, contest, rank, unranked, record, recorded }) {
  if (rating) return ratingChange(rating);
  if (contest?.counted && contest.rank) {
    const [points, place] = [contest.points, ordinal(contest.rank)];
    const text = t(
      `Contest: ${points} points, in ${place} place.`,
      `竞赛：${points} 分，${place}。`,
    );
    return h("a", { href: path("contest", contest.id) }, text);
  }
  if (unranked) return UNRANKED[unranked];
  const place = ordinal(rank ?? 1);
  const text = record
    ? t("You hold the record!", "纪录由你保持！")
    : t(`Your best is ${place} in the table.`, `你的最好成绩排${place}。`);
  return [
    h("a", { href: tableOf(game) }, text),
    contest && !contest.counted && t(" It is outside the contest's time.", "本局不在竞赛时间内。"),
    !recorded && t(" It is waiting to be stored.", "成绩正在等待保存。"),
    guestAdvice("", t("Put your name to it", "起个名字留住成绩")),
  ];
}

/** Returns how the game's time stands against the player's best and the record. @type {(game: OwnGame, result: WinResult) => Child} */
function speed(game, { time, program }) {
  if (program) {
    const text = t(
      "This counts as a program's game, and is listed after people's.",
      "本局按机器人计，排在人类成绩之后。",
    );
    return h("p", { class: "faint" }, text);
  }
  if (!time) return null;
  const { millis, best, record, holder } = time;
  const label =
    record !== null && millis < record
      ? t(`A record time: ${stopwatch(millis)}`, `最快纪录：${stopwatch(millis)}`)
      : t(`Time ${stopwatch(millis)}`, `用时 ${stopwatch(millis)}`);
  const own =
    best !== null &&
    (millis < best
      ? t(`your best was ${stopwatch(best)}`, `你之前最快 ${stopwatch(best)}`)
      : t(`your best ${stopwatch(best)}`, `你的最快 ${stopwatch(best)}`));
  const fastest =
    record !== null &&
    (millis < record
      ? t(`${holder} had ${stopwatch(record)}`, `原纪录 ${stopwatch(record)}（${holder}）`)
      : t(`record ${stopwatch(record)} by ${holder}`, `纪录 ${stopwatch(record)}（${holder}）`));
  const link = h("a", { href: `${tableOf(game)}?by=time` }, label);
  return h(
    "p",
    { class: "faint" },
    link,
    [own, fastest].map((part) => part && ` · ${part}`),
  );
}

/** @type {(game: OwnGame) => string} */
function tableOf({ layout, day }) {
  return path("top", day ? `${layout}/${day}` : layout);
}

/** @type {(game: OwnGame) => Child} */
function onward(game) {
  const { kind, ranked } = game;
  /** @type {(label: string, line: string) => Child} */
  const offer = (label, line) => button(label, () => start(line), "primary");
  const { levels, levels_solved, contest } = hand.result ?? {};
  if (game.exercise) return onwardFrom(game.exercise, "primary");
  if (kind === "puzzle") return offer(t("Next puzzle", "下一题"), "puzzle");
  if (kind === "sprint") return offer(t("Sprint again", "再冲一次"), "sprint");
  if (kind === "challenge" && hand.rival)
    return offer(t("New challenge", "再次挑战"), `challenge ${hand.rival}`);
  if (kind === "daily" && ranked)
    return button(t("Share", "分享"), () => shareDaily(game), "primary");
  if (addressOf(game) === draftAddress(storedDraft()))
    return linkButton(t("Back to the editor", "回到编辑器"), "/editor", "primary");
  if (kind !== "listed") return linkButton(t("Levels", "关卡"), "/levels", "primary");
  if (!levels || levels !== levels_solved) return offer(t("Next level", "下一关"), "next");
  return contest?.counted
    ? linkButton(t("Standings", "看名次"), path("contest", contest.id), "primary")
    : linkButton(t("More levels", "更多关卡"), "/levels", "primary");
}

/** @type {(game: OwnGame) => Child[]} */
function won(game) {
  const { result } = hand;
  const optimal = game.optimal.moves;
  const time =
    result && !result.time && result.millis >= 1000 ? ` · ${duration(result.millis)}` : "";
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
          "You have beaten the solver! Yours is now the best known.",
          "你胜过了求解器！你的成绩是新的标杆。",
        ),
      ),
    game.kind === "challenge"
      ? h("p", {}, duel(game))
      : result && h("p", {}, standing(game, result)),
    result && speed(game, result),
    !(link.isUp || hand.game?.solved) &&
      h("p", {}, t("It is recorded once the connection is back.", "恢复连接后就会记录。")),
  ];
}

/** @type {(game: OwnGame) => Child[]} */
function lost(game) {
  const { note, sprint } = hand;
  if (game.kind !== "sprint") {
    const rating = note?.reply === "gave_up" && note.rating;
    return [
      h("h2", {}, t("This attempt is over", "本局已结束")),
      rating && h("p", {}, ratingChange(rating)),
      game.kind === "challenge" && h("p", {}, duel(game)),
    ];
  }
  const { solved, best } = sprint ?? {};
  const table = h(
    "a",
    { href: "/top/sprint" },
    t(`Your best is ${best}.`, `你的最好成绩是 ${best} 题。`),
  );
  const score = solved !== undefined && t(`: ${solved} solved`, `：解出 ${solved} 题`);
  return [h("h2", {}, t("Sprint over", "冲刺结束"), score), best && h("p", {}, table, unlisted())];
}

/** @type {(game: OwnGame) => HTMLElement} */
export function ending(game) {
  const hasReview = game.moves > 0 && !hand.result?.contest?.counted;
  const again = game.solved
    ? button(game.kind === "daily" ? t("Practise", "练习") : t("Again", "再试"), () =>
        start("restart"),
      )
    : linkButton(t("Solution", "看答案"), "/solution");
  const choices = row(
    onward(game),
    hasReview &&
      linkButton(t("Review", "复盘"), isDealt(game) ? path("review", game.id) : "/review"),
    !hand.isGone && again,
  );
  return h("div", { class: "ending" }, game.solved ? won(game) : lost(game), choices);
}
