// A race: its lobby, its countdown, and the rivals beside the board.

/** @import { Child } from "../dom.js" */
/** @import { Race } from "../state.js" */
/** @import { Racer } from "../types.js" */
import { button, h, linkButton, row } from "../dom.js";
import { copyable } from "../notices.js";
import { path, start } from "../router.js";
import { state } from "../state.js";
import { duration, moves, t } from "../words.js";

/** Beside a board on a phone, there is room for the leaders and the player. */
const LEADERS = 3;

/** @type {(quarters: number) => HTMLElement} */
export function progress(quarters) {
  return h("progress", { max: 4, value: quarters, "aria-label": t("Progress", "进度") });
}

/** @type {(race: Race) => Child} */
export function raceCover({ phase, count, racers, moves: length }) {
  if (phase === "countdown") return h("p", { class: "countdown", role: "timer" }, count);
  const [host] = racers;
  const begin =
    racers.length > 1 ? t("Start the race", "开始比赛") : t("Race the solver", "和求解器比");
  return h(
    "section",
    { class: "card" },
    h("h2", {}, t(`A new board of ${moves(length)}`, `一局 ${moves(length)}的新题`)),
    h(
      "p",
      {},
      t(
        "The first to the exit wins. Send this link to your rivals:",
        "先到出口者胜。把这个链接发给对手：",
      ),
    ),
    copyable(t("Link", "链接"), location.origin + path("race", state.name)),
    h(
      "ul",
      { class: "chips", "aria-label": t("Racers", "选手") },
      racers.map((name) => h("li", {}, name)),
    ),
    row(
      host === state.name
        ? button(begin, () => start("go"), "primary")
        : h("p", {}, t(`${host} will start it.`, `等待 ${host} 开始。`)),
      button(t("Leave", "退出"), () => start("leave")),
    ),
  );
}

/** @type {(racer: Racer) => HTMLElement} */
function line({ name, moves: count, progress: quarters, rank, millis, rating }) {
  return h(
    "tr",
    { class: name === state.name && "you" },
    h("td", {}, rank ?? ""),
    h(
      "th",
      { scope: "row" },
      name === "solver" ? t("The solver", "求解器") : name,
      rating !== null && h("small", {}, ` ${rating}`),
    ),
    h("td", {}, moves(count)),
    h("td", {}, millis === null ? progress(quarters) : duration(millis)),
  );
}

/** @type {(race: Race) => Child[]} */
export function racePanel({ phase, rows, racers, game }) {
  const waiting = racers.map((name) => ({
    name,
    moves: 0,
    progress: 0,
    rank: null,
    millis: null,
    rating: null,
  }));
  const all = [
    ...rows,
    ...waiting.filter(({ name }) => rows.every((other) => other.name !== name)),
  ];
  all.sort((a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || b.progress - a.progress);
  const listed = all.filter(({ name }, index) => index < LEADERS || name === state.name);
  const place = all.find(({ name }) => name === state.name)?.rank;
  const verdict =
    place === 1
      ? t("You win!", "你赢了！")
      : place
        ? t(`You take place ${place}`, `你得了第 ${place} 名`)
        : t("The race is over", "比赛结束");
  return [
    phase !== "running" && h("div", { role: "status" }, h("h2", {}, verdict)),
    h(
      "table",
      { class: "racers", "aria-label": t("Racers", "选手") },
      h("tbody", {}, listed.map(line)),
    ),
    phase !== "running" &&
      row(
        button(
          t("Rematch", "再来一局"),
          () => start(state.isNewSession ? "race" : "rematch"),
          "primary",
        ),
        phase === "over" &&
          !state.isNewSession &&
          Boolean(game?.moves) &&
          linkButton(t("Review", "复盘"), "/review"),
        button(t("Done", "返回"), () => start("board")),
      ),
  ];
}
