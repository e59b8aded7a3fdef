// A game to step through: the review with its chart, another player's best, or the solver's.

/** @import { Child } from "../dom.js" */
/** @import { Board, Move } from "../position.js" */
/** @import { Review } from "protocol" */
/** @import { Reply, Screen } from "../types.js" */
import { BoardView, pieceName, stepOf } from "../board.js";
import { button, count, fill, h, icon, linkButton, row, svg, tool } from "../dom.js";
import { costText, isWanted } from "../help.js";
import { announce } from "../notices.js";
import { numbered, played, read, readMoves, unplayed } from "../position.js";
import { reason } from "../refusals.js";
import { go, levelAddress, path, rename, start } from "../router.js";
import { changed, state } from "../state.js";
import { ask } from "../wire.js";
import { directions, moves, t, title } from "../words.js";

/** In milliseconds. */
const PACE = 650;
/** In milliseconds. A longer pause in a game that runs at its own speed is cut short. */
const LONGEST_PAUSE = 10000;
/** In moves. A player thinks of a layout that is no longer than this as a whole, and not in stages. */
const LONGEST_STAGE = 12;
const CHART = { width: 300, height: 80 };

/** @typedef {{start: Board, way: Move[], times?: number[] | null, review?: Review, retry?: (move?: number) => void, footer?: Child}} Recording */

/** @type {(review: Review, seek: (move: number) => void) => {element: SVGElement, mark: (move: number) => void}} */
function chart({ distances, stages }, seek) {
  const [last, highest] = [Math.max(1, distances.length - 1), Math.max(1, ...distances)];
  /** @type {(move: number) => string} */
  const point = (move) =>
    `${(move / last) * CHART.width} ${CHART.height * (1 - distances[move] / highest)}`;
  const line = `M${distances.map((_, move) => point(move)).join("L")}`;
  const wasted = distances.map((far, move) =>
    move && far >= distances[move - 1] ? `M${point(move - 1)}L${point(move)}` : "",
  );
  const dot = svg("circle", { r: 5 });
  const element = svg(
    "svg",
    {
      class: "chart",
      viewBox: `-6 -6 ${CHART.width + 12} ${CHART.height + 12}`,
      role: "img",
      "aria-label": t("Moves to the goal, after each move", "每一步之后离终点的步数"),
    },
    svg("path", { class: "area", d: `${line}V${CHART.height}H0Z` }),
    svg("path", {
      class: "stages",
      d: stages
        .slice(1)
        .map(({ move }) => `M${((move - 1) / last) * CHART.width} 0V${CHART.height}`)
        .join(""),
    }),
    svg("path", { class: "line", d: line }),
    svg("path", { class: "wasted", d: wasted.join("") }),
    dot,
  );
  /** @type {(event: PointerEvent) => void} */
  const scrub = (event) => {
    const { x } = new DOMPoint(event.clientX, 0).matrixTransform(element.getScreenCTM()?.inverse());
    if (event.buttons) seek(Math.round((x / CHART.width) * last));
  };
  element.addEventListener("pointerdown", scrub);
  element.addEventListener("pointermove", scrub);
  return { element, mark: (move) => dot.setAttribute("transform", `translate(${point(move)})`) };
}

/** @type {(review: Review) => string} */
function summary({ optimal_moves, moves: all, stages, distances }) {
  const most = Math.max(...stages.map(({ wasted }) => wasted));
  const worst = stages.findIndex(({ wasted }) => wasted === most) + 1;
  const share = t(
    `${optimal_moves} of your ${moves(all)} led closer.`,
    `${all} 步中有 ${optimal_moves} 步是最优的。`,
  );
  return most > 0 && distances[0] > LONGEST_STAGE
    ? share +
        t(
          ` Stage ${worst} went worst, and wasted ${most}.`,
          `第 ${worst} 阶段最不顺，多走了 ${most} 步。`,
        )
    : share;
}

/**
 * What to say with `made` moves on the board.
 * @type {(review: Review, made: number, seek: (move: number) => void) => Child}
 */
function commentary(review, made, seek) {
  const { distances, detours } = review;
  const detour = detours.find(({ move }) => move === made + 1);
  const starts = detours.map(({ move }) => move - 1).sort((a, b) => a - b);
  const next = starts.find((before) => before > made);
  const onward =
    next !== undefined && button(t("Next detour", "下一处绕路"), () => seek(next), "link");
  if (detour) {
    const cost = moves(detour.cost);
    const fault =
      detour.kind === "circle"
        ? t(
            `From here you went in a circle, which cost ${cost}.`,
            `从这里起兜了个圈子，多走了 ${cost}。`,
          )
        : t(`A wrong turn here cost ${cost}.`, `这里走错了方向，多走了 ${cost}。`);
    return [fault, detour.better && t(" The arrow is better.", "箭头是更好的走法。"), " ", onward];
  }
  const text = made
    ? t(`${moves(distances[made])} from the goal.`, `离终点还有 ${moves(distances[made])}。`)
    : summary(review);
  return [text, " ", onward];
}

/** @type {() => boolean} */
function isFastestWanted() {
  return new URLSearchParams(location.search).get("by") === "time";
}

/** @type {(heading: string, film: Recording, element: HTMLElement) => void} */
function project(heading, { start: first, way, times, review, retry, footer }, element) {
  const boards = [first];
  for (const move of way) boards.push(played(boards[boards.length - 1], move));
  const view = new BoardView();
  const [counts, note] = [h("div", { class: "counts" }), h("p", { class: "note" })];
  const slider = h("input", {
    type: "range",
    min: 0,
    max: way.length,
    value: 0,
    "aria-label": t("Move", "第几步"),
  });
  let [made, timer] = [0, 0];
  const asPlayed = h("input", { type: "checkbox", checked: isFastestWanted() });
  const hasTimes = times && times[times.length - 1] > 0;
  const speed =
    hasTimes &&
    h("label", { class: "check" }, asPlayed, t("At the speed it was played", "按原速播放"));

  /** Returns how long to wait before the next move. @type {() => number} */
  const pause = () =>
    hasTimes && asPlayed.checked && made > 0
      ? Math.min(times[made] - times[made - 1], LONGEST_PAUSE)
      : PACE;

  /** @type {() => void} */
  const advance = () => {
    show(made + 1);
    if (timer) timer = setTimeout(advance, pause());
  };

  /** @type {(move: number) => void} */
  const show = (move) => {
    made = Math.max(0, Math.min(way.length, move));
    slider.valueAsNumber = made;
    view.show(boards[made]);
    view.point(readMoves(review?.detours.find(({ move }) => move === made + 1)?.better ?? "")[0]);
    graph?.mark(made);
    fill(
      counts,
      count(
        t(`${made} of ${way.length}`, `${made} / ${way.length}`),
        t("moves played", "已走步数"),
        "main",
      ),
    );
    if (review) fill(note, commentary(review, made, seek));
    const piece = made > 0 && numbered(first, way[made - 1].number);
    if (piece) announce(`${made}. ${pieceName(piece)} ${directions(way[made - 1].steps)}`);
    if (made === way.length || !element.isConnected) run(false);
  };
  /** @type {(isPlaying: boolean) => void} */
  const run = (isPlaying) => {
    clearTimeout(timer);
    if (isPlaying && made === way.length) show(0);
    timer = isPlaying ? setTimeout(advance, pause()) : 0;
    fill(
      toggle,
      icon(isPlaying ? "pause" : "play"),
      isPlaying ? t("Pause", "暂停") : t("Play", "播放"),
    );
  };
  /** @type {(move: number) => void} */
  const seek = (move) => {
    run(false);
    show(move);
  };

  /** Returns the number of moves before the first detour from `move` on. @type {(move: number) => number | undefined} */
  const mistakeFrom = (move) =>
    review?.detours
      .map((detour) => detour.move - 1)
      .sort((a, b) => a - b)
      .find((before) => before >= move);

  const graph = review && chart(review, seek);
  const toggle = tool("play", t("Play", "播放"), () => run(!timer));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  /** @type {(event: KeyboardEvent) => void} */
  const press = (event) => {
    if (!element.isConnected) document.removeEventListener("keydown", press);
    else if (event.target !== slider && stepOf(event))
      seek(made + ("rd".includes(stepOf(event) ?? "") ? 1 : -1));
  };
  document.addEventListener("keydown", press);
  const tools = h(
    "div",
    { class: "tools" },
    tool("back", t("Back", "上一步"), () => seek(made - 1)),
    toggle,
    tool("forward", t("Forward", "下一步"), () => seek(made + 1)),
    retry && tool("restart", t("Retry", "重试"), () => retry(mistakeFrom(made))),
    tool("close", t("Close", "关闭"), () => go("/")),
  );
  element.className = "table";
  element.replaceChildren(
    h("div", { class: "heading" }, h("h1", {}, heading), counts),
    h("div", { class: "stage" }, view.element),
    h("div", { class: "aside" }, graph?.element, slider, review && note, speed, footer, tools),
  );
  show(0);
}

/**
 * Gives `line`, and plays the recording that `film` makes of its reply. If the line would cost a ranking,
 * the player is asked first, as a link must not spoil a board. `instead` is what else they could do.
 * @type {(heading: string, line: string, film: (reply: Reply) => Recording | undefined, instead?: Child) => Screen}
 */
function playback(heading, line, film, instead) {
  const element = h("div", { class: "page" }, h("h1", {}, heading));
  const back = instead || linkButton(t("Back to the board", "回到棋盘"), "/");
  /** @type {(text: string, choice?: Child) => void} */
  const say = (text, choice) =>
    fill(element, h("h1", {}, heading), h("p", { role: "alert" }, text), row(choice, back));
  /** @type {() => Promise<void>} */
  const load = async () => {
    const reply = await ask(line);
    const recording = film(reply);
    if (recording) project(heading, recording, element);
    else say(reason(reply));
    changed();
  };
  ask(`cost ${line}`).then((quote) => {
    if (quote.reply !== "cost") say(reason(quote));
    else if (quote.loss) say(costText(quote), button(t("Show it", "观看"), load, "primary"));
    else if (element.isConnected) load();
  });
  return { element };
}

/** `id` is empty for the current game. @type {(id: string) => Screen} */
export function review(id) {
  const line = id ? `review game ${id}` : "review";
  /** Sets up the position after `move`, or else the first mistake. @type {(move?: number) => Promise<void>} */
  const retry = async (move) => {
    // A new connection would not know which game has been reviewed.
    await ask(line);
    const retrying = `retry ${move ?? ""}`;
    if (await isWanted(retrying, t("Try it again?", "要重试吗？"), t("Retry", "重试")))
      await start(retrying);
  };
  return playback(t("Review", "复盘"), line, (reply) => {
    if (reply.reply !== "review" || !reply.game) return undefined;
    // Back from a retry must lead to this game's review, and not to that of the retry.
    if (!id && reply.own && reply.game.solved && location.pathname === "/review")
      rename(path("review", reply.own.id));
    const way = readMoves(reply.history);
    return {
      start: way.reduceRight(unplayed, read(reply.game)),
      way,
      review: reply.review,
      retry: reply.review.detours.some(({ better }) => better) ? retry : undefined,
    };
  });
}

/** Reviews the latest game of a member of the club `id`, on `level` if that is given. @type {(id: string, name: string, level: string) => Screen} */
export function memberGame(id, name, level) {
  /** @type {(reply: Reply) => Recording | undefined} */
  const film = (reply) => {
    if (reply.reply !== "review" || !reply.game) return undefined;
    const way = readMoves(reply.history);
    const footer = row(h("b", {}, title(reply.game)), back);
    return {
      start: way.reduceRight(unplayed, read(reply.game)),
      way,
      review: reply.review,
      footer,
    };
  };
  const back = linkButton(t("Back to the club", "回到社团"), path("club", id));
  // The server answers in order, so this chooses the club before the game is asked for.
  if (state.clubs[0]?.id !== id) ask(`club ${id}`);
  return playback(t(`${name}'s game`, `${name} 的对局`), `club game ${name} ${level}`, film, back);
}

/** @type {() => Screen} */
export function solution() {
  return playback(t("The solver's way", "求解器的走法"), "solve", (reply) =>
    reply.reply === "solution" && reply.game
      ? { start: read(reply.game), way: readMoves(reply.solution) }
      : undefined,
  );
}

/** `rest` is a player's name and a level's id, which for a daily is followed by its date. @type {(rest: string) => Screen} */
export function replay(rest) {
  const [name, ...parts] = rest.split("/");
  const [layout, day] = /^daily(-easy)?$/.test(parts[0]) ? parts : [parts.join("/")];
  /** @type {(reply: Reply) => Recording | undefined} */
  const film = (reply) => {
    if (reply.reply !== "replay") return undefined;
    const label = t(`Play ${title(reply.level)}`, `玩“${title(reply.level)}”`);
    const footer = row(linkButton(label, levelAddress(reply.level)));
    return { start: read(reply.start), way: readMoves(reply.solution), times: reply.times, footer };
  };
  const instead =
    layout && linkButton(t("Play it yourself", "自己来玩"), levelAddress({ layout, day }));
  return playback(
    isFastestWanted()
      ? t(`${name}'s fastest game`, `${name} 最快的对局`)
      : t(`${name}'s best game`, `${name} 的最佳对局`),
    `replay ${name} ${layout} ${day ?? ""} ${isFastestWanted() ? "time" : ""}`,
    film,
    instead,
  );
}
