// A race: its lobby, its countdown, the rivals beside the board, and its result.

/** @import { Racer, RaceState } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { Screen } from "../types.js" */
import { button, h, linkButton, row } from "../dom.js";
import { hand, shown } from "../game.js";
import { toast } from "../notices.js";
import { shownOf } from "../predict.js";
import { explain, reason } from "../refusals.js";
import { path, rename, start } from "../router.js";
import { copyableLink } from "../sharing.js";
import { changed, enteredRace, secondsUntil, state } from "../state.js";
import { ask, codeOf, keepLoading } from "../wire.js";
import { duration, moves, ordinal, signed, t } from "../words.js";
import { chooseName } from "./naming.js";
import { lay, tabletop } from "./tabletop.js";

/** Beside a board that is being played on a phone, there is room for the leaders and the player. */
const LEADERS = 3;
const TITLE = t("Race", "比赛");

/** @type {(quarters: number) => HTMLElement} */
export function progress(quarters) {
  return h("progress", { max: 4, value: quarters, "aria-label": t("Progress", "进度") });
}

/** @type {(racer: Racer) => string} */
function nameOf({ name }) {
  return name === "solver" ? t("The solver", "求解器") : name;
}

/** @type {(race: RaceState) => HTMLElement} */
function lobby({ id, rows, moves: length, awaited }) {
  const host = rows.find((racer) => racer.host);
  const hasRival = rows.some(({ you, away }) => !you && !away);
  const begin = hasRival ? t("Start the race", "开始比赛") : t("Race the solver", "和求解器比");
  const about = awaited
    ? t(
        `The rematch starts by itself, and is waiting for ${awaited} more.`,
        `还差 ${awaited} 人，到齐后再赛自动开始。`,
      )
    : t(
        "The first to the exit wins. Send this link to your rivals:",
        "先到出口者胜。把这个链接发给对手：",
      );
  const chips = rows.map(({ name, away }) =>
    h("li", { class: away && "away" }, name, away && t(" (away)", "（暂时离开）")),
  );
  return h(
    "section",
    { class: "card" },
    h("h2", {}, t(`A new board of ${moves(length)}`, `一局 ${moves(length)}的新题`)),
    h("p", {}, about),
    copyableLink(path("race", id)),

    row(
      host?.you
        ? button(begin, () => start("go"), awaited && !hasRival ? "" : "primary")
        : h("p", {}, t(`${host?.name} will start it.`, `等待 ${host?.name} 开始。`)),
      button(t("Leave", "退出"), () => start("leave")),
      state.player.guest && button(t("Choose a name", "起个名字"), chooseName, "link"),
    ),
    h("ul", { class: "chips", "aria-label": t("Racers", "选手") }, chips),
  );
}

/** @type {(racer: Racer, isOver: boolean) => Child} */
function standing({ millis, gave_up, absent, away, progress: quarters }, isOver) {
  if (millis !== null) return duration(millis);
  if (gave_up) return t("gave up", "已放弃");
  if (isOver) return absent ? t("absent", "缺席") : t("unfinished", "未完成");
  return away ? t("away", "暂时离开") : progress(quarters);
}

/** @type {(race: RaceState) => HTMLElement} */
function table({ rows, phase, ended }) {
  const place = (/** @type {Racer} */ { rank }) => rank ?? rows.length + 1;
  const sorted = [...rows].sort((a, b) => place(a) - place(b) || b.progress - a.progress);
  const listed = sorted.filter(({ you }, index) => ended || you || index < LEADERS);
  const lines = listed.map((racer) => {
    const { you, rank, rating, rating_change } = racer;
    const count = (you && !ended && shown()?.moves) || racer.moves;
    const change =
      rating_change !== null && h("small", {}, ` ${rating} (${signed(rating_change)})`);
    return h(
      "tr",
      { class: you && "you" },
      h("td", {}, rank ?? ""),
      h(
        "th",
        { scope: "row" },
        nameOf(racer),
        racer.program && t(" (program)", " (机器人)"),
        change,
      ),
      h("td", {}, moves(count)),
      h("td", {}, standing(racer, phase === "over")),
    );
  });
  const props = {
    class: "racers",
    role: "group",
    tabindex: Boolean(ended) && 0,
    "aria-label": t("Racers", "选手"),
  };
  return h("div", props, h("table", {}, h("tbody", {}, lines)));
}

/** @type {(race: RaceState) => string} */
function verdict({ rows }) {
  const own = rows.find(({ you }) => you);
  if (own?.program) return t("You finished as a program", "你的成绩按机器人计");
  if (own?.rank === 1) return t("You win!", "你赢了！");
  if (own?.rank) return t(`You finished ${ordinal(own.rank)}`, `你得了${ordinal(own.rank)}`);
  if (own?.absent) return t("You missed it, and lose no rating", "你错过了比赛，不扣等级分");
  return own?.gave_up ? t("You gave up", "你已放弃") : t("Time ran out", "时间到了");
}

/** @type {(race: RaceState, ended: NonNullable<RaceState["ended"]>) => Child[]} */
function result(race, { id, game }) {
  const { phase, rematch_by, recorded } = race;
  const rematch = rematch_by ? t("Join the rematch", "应战") : t("Rematch", "再来一局");
  return [
    h("div", { role: "status" }, h("h2", {}, verdict(race))),
    table(race),
    phase === "over" &&
      !recorded &&
      h("small", {}, t("The result is waiting to be stored.", "成绩正在等待保存。")),
    rematch_by && h("small", {}, t(`${rematch_by} wants a rematch.`, `${rematch_by} 想再赛一场。`)),
    row(
      button(rematch, () => start("rematch"), "primary"),
      phase === "over" && game.moves > 0 && linkButton(t("Review", "复盘"), path("review", id)),
      linkButton(t("Done", "返回"), "/"),
    ),
  ];
}

/** @type {(race: RaceState) => void} */
function draw(race) {
  const { phase, ended, starts_at, ends_at } = race;
  const secondsLeft = phase === "running" && ends_at ? secondsUntil(ends_at) : undefined;
  const [{ game }, now] = [hand, shown()];
  if (ended) {
    const play = { game: ended.game, now: shownOf({ ...ended.game, id: ended.id, revision: 0 }) };
    lay({ title: TITLE, play, secondsLeft, rivals: result(race, ended) });
  } else if (phase === "open") {
    lay({ title: TITLE, cover: lobby(race) });
  } else if (phase === "countdown" || game?.kind !== "race" || !now) {
    const left = Math.max(1, Math.ceil(secondsUntil(starts_at ?? 0)));
    lay({ title: TITLE, cover: h("p", { class: "countdown", role: "timer" }, left) });
  } else {
    lay({ title: TITLE, play: { game, now }, secondsLeft, rivals: table(race), tools: "attempt" });
  }
}

/** @type {(text: string) => void} */
function drawNotice(text) {
  const choices = row(
    button(t("Open a race", "发起比赛"), () => start("race"), "primary"),
    linkButton(t("My game", "我的对局"), "/"),
  );
  lay({
    title: TITLE,
    cover: h("section", { class: "card" }, h("p", { role: "status" }, text), choices),
  });
}

/** `wanted` is the id of a race, or the name of one of its racers. @type {(wanted: string) => Screen} */
export function race(wanted) {
  let id = wanted;
  let [isJoining, refusal] = [false, ""];
  /** @type {() => Promise<void>} */
  const join = async () => {
    if (enteredRace() || state.race?.id === id || isJoining) return;
    isJoining = true;
    const reply = await ask(`join ${id}`);
    [isJoining, refusal] = [false, codeOf(reply) === "no_such_race" ? "" : reason(reply)];
    changed();
  };
  /** @type {() => void} */
  const update = () => {
    id = enteredRace()?.id ?? id;
    if (state.race?.id === id) {
      rename(path("race", id));
      draw(state.race);
    } else if (isJoining)
      lay({ title: TITLE, cover: h("p", { class: "faint" }, t("Joining…", "正在加入……")) });
    else
      drawNotice(refusal || t("This race is over, or was called off.", "这场比赛已结束或已取消。"));
  };
  const entered = enteredRace();
  const isAnother = entered && entered.id !== id && !entered.rows.some(({ name }) => name === id);
  if (isAnother) toast(explain({ code: "racing", message: "" }));
  return { element: tabletop, update, leave: keepLoading(join) };
}
