// The phrases that screens share. The server has chosen the page's language.

/** @import { Game, GameRow, Message } from "./types.js" */

export const lang = document.documentElement.lang.startsWith("zh") ? "zh" : "en";

/** @type {(english: string, chinese: string) => string} */
export function t(english, chinese) {
  return lang === "zh" ? chinese : english;
}

/** @type {(count: number) => string} */
export function moves(count) {
  return t(count === 1 ? "1 move" : `${count} moves`, `${count} 步`);
}

/** @type {(seconds: number) => string} */
export function clock(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const [days, hours] = [Math.floor(whole / 86400), Math.floor(whole / 3600)];
  if (days > 1) return t(`${days} days`, `${days} 天`);
  const [minutes, rest] = [Math.floor(whole / 60) % 60, String(whole % 60).padStart(2, "0")];
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** A time that has passed is rounded down, as in the tables. @type {(millis: number) => string} */
export function duration(millis) {
  return clock(Math.floor(millis / 1000));
}

/** @type {(steps: string) => string} */
export function directions(steps) {
  const names = t("up down left right", "上 下 左 右").split(" ");
  return [...steps].map((step) => names["udlr".indexOf(step)]).join(t(", ", "、"));
}

/** @type {(named: {name?: string | null, name_zh?: string | null}) => string | undefined} */
export function nameOf({ name, name_zh }) {
  return (lang === "zh" ? (name_zh ?? name) : (name ?? name_zh)) ?? undefined;
}

/** @type {(game: Game | GameRow) => string} */
export function title(game) {
  if (game.day) {
    const isEasy = game.layout !== "daily";
    const daily = isEasy ? t("Easy daily", "每日简单题") : t("Daily", "每日一题");
    return game.kind === "daily" ? daily : `${daily} ${game.day}`;
  }
  const kinds = /** @type {Record<string, string>} */ ({
    race: t("Race", "比赛"),
    puzzle: t("Rated puzzle", "计分题"),
    sprint: t("Sprint", "冲刺"),
    challenge: t("Challenge", "挑战"),
    practice: t("Practice", "练习"),
  });
  return nameOf(game) ?? kinds[game.kind] ?? game.layout;
}

/** Where the server's advice is to type something. */
const REFUSALS = /** @type {Record<string, string>} */ ({
  needs_name: t("That needs a name. Choose one under “You”.", "需要先起名，请到“我”页面设置。"),
  racing: t("You are in a race. Finish it or leave it first.", "你正在比赛中，请先完成或退出。"),
  in_contest: t("Finish your attempt first, or give it up.", "请先完成或放弃当前这一局。"),
  name_taken: t(
    "That name, or one that looks like it, is taken.",
    "这个名字或与它相像的名字已经有人用了。",
  ),
  no_such_race: t("That race has ended, or none is open.", "比赛已结束，或者现在没有比赛。"),
  usage: t(
    "That is empty, too long, or has signs that do not fit.",
    "内容为空、太长，或含有不合适的符号。",
  ),
});

/**
 * Why `reply` was refused, without the sentences that quote a command.
 * @type {(reply: Message) => string}
 */
export function reason({ error }) {
  if (!error) return "";
  const sentences = error.message.split(/(?<=[.?!]\s|[。？！])/);
  const plain = sentences.filter((sentence) => !sentence.includes('"')).join("");
  return REFUSALS[error.code] ?? (plain.trim() || error.message);
}
