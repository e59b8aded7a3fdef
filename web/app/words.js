// The phrases that screens share. The server has chosen the page's language.

/** @import { Title } from "./types.js" */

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

/** Formats a time for the ranking by time. @type {(millis: number) => string} */
export function stopwatch(millis) {
  return `${duration(millis)}.${String(millis % 1000).padStart(3, "0")}`;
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

/** @type {(game: Title) => string} */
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

/** Returns a place in a race, such as "3rd". @type {(rank: number) => string} */
export function ordinal(rank) {
  const endings = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd" });
  const ending = endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th";
  return t(`${rank}${ending}`, `第 ${rank} 名`);
}

/** @type {(change: number) => string} */
export function signed(change) {
  return `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
}

/** @type {(cell: {row: number, col: number}) => string} */
export function cellName({ row, col }) {
  return t(`row ${row + 1}, column ${col + 1}`, `第 ${row + 1} 行第 ${col + 1} 列`);
}

/** Returns when something was said, in the device's time zone. @type {(time: number) => string} */
export function moment(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const locale = navigator.language.startsWith(lang) ? navigator.language : lang;
  return date.toLocaleString(locale, {
    ...(isToday ? {} : { month: "short", day: "numeric" }),
    hour: "numeric",
    minute: "2-digit",
  });
}
