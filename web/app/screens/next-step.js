// The one line beside a game that is under way.

/** @import { ContestState, Game, Resumable } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { Board } from "../position.js" */
/** @import { Shown } from "../predict.js" */
import { exitOf, goalPieces } from "../art.js";
import { pieceName } from "../board.js";
import { button, h } from "../dom.js";
import { hand } from "../game.js";
import { path, start } from "../router.js";
import { secondsUntil, site, state } from "../state.js";
import { duration, moves, t } from "../words.js";
import { exerciseNote, hinted, stageNote } from "./coaching.js";
import { progress } from "./race.js";

/** A newcomer is offered an easier level beside any whose optimum is longer than this. */
const EASY_MOVES = 20;

/** Returns the open contest that `game` is played for. @type {(game: Game) => ContestState | undefined} */
export function contestOf({ scene }) {
  return state.contests.find(
    ({ id, open }) => open && scene?.kind === "contest" && scene.contest === id,
  );
}

/** @type {(board: Board) => string} */
function goal(board) {
  const exit = exitOf(board);
  const name = exit?.piece.glyph ? pieceName(exit.piece) : t("the starred piece", "带星的棋子");
  const framed =
    goalPieces(board).length > 1
      ? t(
          "Slide each lettered piece into the frame with its letter.",
          "把带字母的棋子移进字母相同的框里。",
        )
      : t("Slide the starred piece into the starred frame.", "把带星的棋子移进带星的框里。");
  const aim = exit
    ? t(`Slide the pieces until ${name} reaches the exit.`, `滑动棋子，把${name}移到出口。`)
    : framed;
  const hasGates = board.floor.some((tiles) => tiles.includes("-"));
  return hasGates
    ? `${aim} ${t("No other piece crosses the stripes.", "其他棋子不能经过条纹格。")}`
    : aim;
}

/** @type {(id: string, text: string) => HTMLElement} */
function contestLink(id, text) {
  return h("a", { href: path("contest", id) }, text);
}

/** Returns what `game` is played for, if anything. @type {(game: Game) => Child} */
function stakes(game) {
  const { scene, ghost } = game;
  if (ghost) {
    const run = [moves(ghost.final_moves), duration(ghost.final_millis)];
    return [
      h("b", {}, t(`To beat: ${run[0]} in ${run[1]}.`, `要超过：${run[0]}，用时 ${run[1]}。`)),
      h("br"),
      t(
        `At this point ${ghost.name} had made ${moves(ghost.moves)}. `,
        `${ghost.name} 此时走了 ${ghost.moves} 步。`,
      ),
      progress(ghost.progress),
    ];
  }
  switch (scene?.kind) {
    case "puzzle":
      return t(
        `One attempt, and every move counts. This puzzle is rated ${scene.difficulty}, and your rating is ${scene.rating}.`,
        `只有一次机会，撤销的步数也算。本题难度 ${scene.difficulty}，你的等级分 ${scene.rating}。`,
      );
    case "sprint":
      return t(
        `Solved so far: ${scene.solved}. Only speed counts.`,
        `已解出 ${scene.solved} 题。只比速度，不比步数。`,
      );
    case "challenge":
      return t(
        `${scene.name} gets this board after you. Every move counts.`,
        `${scene.name} 随后会下同一局。撤销的步数也算。`,
      );
    case "daily":
      if (!scene.attempt)
        return t(
          "This is practice. Only a first attempt on the day is ranked.",
          "这是练习。只有当天的第一次尝试才计入排行。",
        );
      if (secondsUntil(scene.closes_at) <= 0)
        return t("This daily is over, so it is not ranked.", "这道每日一题已经结束，不计入排行。");
      return secondsUntil(scene.turns_at) > 0
        ? t(
            "One attempt, and every move counts, even if you undo it. You can come back to it all day.",
            "只有一次机会，撤销的步数也算。今天之内可以随时回来接着下。",
          )
        : t("The day has turned, but you can still finish.", "已是新的一天，但这一局还可以下完。");
    case "contest": {
      const link = contestLink(
        scene.contest,
        t(`Contest ${scene.contest}`, `竞赛 ${scene.contest}`),
      );
      if (!contestOf(game))
        return [
          link,
          t(" is over, so this game gives no contest points.", " 已结束，本局不再计入竞赛。"),
        ];
      return [
        link,
        scene.early
          ? t(
              ": this game began too early. Restart for one that counts.",
              "：本局开始得太早，重来才计分。",
            )
          : t(": fewer moves give more points.", "：步数越少，得分越高。"),
      ];
    }
    default:
      return null;
  }
}

/** @type {(game: Game) => Child} */
function suggestion(game) {
  const [contest] = state.contests;
  if (contest)
    return contestLink(
      contest.id,
      t(`There is a contest: ${contest.id}`, `有一场竞赛：${contest.id}`),
    );
  if (site.due && !game.moves && !game.tip)
    return button(
      t(`Practise your mistakes (${site.due})`, `复习错题（${site.due} 道）`),
      () => start("drill"),
      "link",
    );
  const { easiest, lessons } = site;
  const isHard = (game.optimal.moves ?? Infinity) > EASY_MOVES;
  if (site.isLearning && lessons && isHard && !game.tip)
    return h("a", { href: path("play", lessons) }, t("Go on with the lessons", "接着学教程"));
  if (!(state.player.newcomer && isHard && easiest) || game.tip) return null;
  return [
    t("New here? ", "第一次玩？"),
    lessons && [
      h("a", { href: path("play", lessons) }, t("Take the lessons", "跟着教程学")),
      " · ",
    ],
    h("a", { href: path("play", easiest) }, t("Try an easy one", "先来一关简单的")),
  ];
}

/** The way back from a restart. @type {(earlier: Resumable) => Child} */
function wayBack({ id, moves: count }) {
  const label = t(`Back to your ${moves(count)}`, `回到走了 ${moves(count)}的那一局`);
  const element = button(label, () => start(`resume game ${id}`), "link");
  element.dataset.game = id;
  return element;
}

/** @type {(game: Game, now: Shown) => Child} */
export function nextStep(game, { board, moves }) {
  const { note, earlier } = hand;
  const back = moves === 0 && earlier && wayBack(earlier);
  if (note?.reply === "hint") return h("p", {}, hinted(note, board));
  if (game.stage) return h("p", {}, stageNote(game.stage, board));
  if (game.exercise) return h("p", {}, exerciseNote(game.exercise));
  if (game.scene) {
    const aim = game.scene.kind === "daily" && moves === 0 && `${goal(board)} `;
    return h("p", {}, aim, stakes(game), " ", back);
  }
  const unranked =
    game.assisted &&
    t(" With the solver's help, this game is not ranked.", "用过提示，本局不计入排行。");
  return h("p", {}, game.tip ?? goal(board), unranked, " ", back || suggestion(game));
}
