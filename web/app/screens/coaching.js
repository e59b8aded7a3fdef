// What the coach says beside the board: a hint, the stage that the player is in, or the verdict on an exercise.

/** @import { Exercise, Purpose, Stage, Target } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { Board } from "../position.js" */
/** @import { ReplyOf } from "../types.js" */
import { pieceName } from "../board.js";
import { button, h } from "../dom.js";
import { give, hand, shown } from "../game.js";
import { command, isWanted } from "../help.js";
import { numbered, readMoves } from "../position.js";
import { start } from "../router.js";
import { directions, moves, t } from "../words.js";

/** The colours of a stage's first and second targets, and of the pieces that go there. */
const COLOURS = [t("yellow", "黄"), t("blue", "蓝")];

/** Asks for the next stage. @type {() => Promise<void>} */
export async function plan() {
  const id = hand.game?.id;
  if (
    (await isWanted(
      "plan",
      t("The next stage?", "要看下一阶段吗？"),
      t("Show the stage", "看思路"),
    )) &&
    id === hand.game?.id
  )
    await command("plan");
}

/** Pieces are not numbered on this board, so only a general has a name. @type {(board: Board, number: number) => string | undefined} */
function nameOn(board, number) {
  const piece = numbered(board, number);
  return piece?.name && piece.name !== "soldier" ? pieceName(piece) : undefined;
}

/** @type {(purpose: Purpose | null, board: Board) => string} */
function purposeText(purpose, board) {
  const name = purpose && nameOn(board, purpose.piece);
  switch (purpose?.kind) {
    case "makes_room":
      return name
        ? t(`It makes room for ${name}. `, `这是给${name}腾地方。`)
        : t("It makes room for the piece with the dashed edge. ", "这是给虚线框住的棋子腾地方。");
    case "arrives":
      return t("It puts that piece in place. ", "这一步让它到位。");
    case "advances":
      return t("It takes that piece toward its place. ", "这一步让它更靠近目标。");
    default:
      return "";
  }
}

/** @type {(hint: ReplyOf<"hint">, board: Board) => Child[]} */
export function hinted({ solution, remaining, at_most, stage_moves, purpose }, board) {
  const [{ number, steps }] = readMoves(solution);
  const piece = numbered(board, number);
  const left = moves(stage_moves ?? remaining ?? at_most ?? 0);
  const toGoal =
    remaining === null
      ? t(`At most ${left} to go.`, `最多还需 ${left}。`)
      : t(`${left} to go.`, `还需 ${left}。`);
  return [
    h("span", { class: "unseen" }, piece && `${pieceName(piece)}: ${directions(steps)}`),
    t("Follow the arrow. ", "照箭头走。"),
    purposeText(purpose, board),
    stage_moves
      ? t(`${left} to go in this stage.`, `本阶段还需 ${left}。`)
      : [toGoal, " ", h("a", { href: "/solution" }, t("Show the whole way", "看完整答案"))],
  ];
}

/** @type {(stage: Stage, board: Board) => Child[]} */
export function stageNote({ number, of, moves: fewest, made, state, targets }, board) {
  if (state === "reached") {
    const done = t(
      `You have reached stage ${number} of ${of}, in ${moves(made)}. `,
      `第 ${number} 阶段（共 ${of} 个）完成，用了 ${moves(made)}。`,
    );
    return [done, button(t("Next stage", "下一阶段"), plan, "link")];
  }
  if (state === "strayed") {
    /** @type {() => void} */
    const goBack = () => {
      // This may be pressed twice, or after later moves, so it undoes only what is still on the board.
      const began = (hand.game?.moves ?? 0) - (hand.game?.stage?.made ?? 0);
      for (let left = (shown()?.moves ?? 0) - began; left > 0; left--) give("undo");
    };
    return [
      t("You have wandered far off. ", "你走远了。"),
      button(t("Go back", "回到阶段起点"), goBack, "link"),
      " ",
      button(t("New stage from here", "从这里另定阶段"), plan, "link"),
    ];
  }
  /** @type {(target: Target, index: number) => string} */
  const task = ({ piece }, index) => {
    const colour = COLOURS[index];
    const name = nameOn(board, piece) ?? t(`the ${colour}-edged piece`, `${colour}边的棋子`);
    return t(`${name} into the ${colour} frame`, `${name}移进${colour}框`);
  };
  const tasks = targets.map(task).join(t(", and ", "，"));
  return [
    t(
      `Stage ${number} of ${of}: bring ${tasks}. It takes ${moves(fewest)}.`,
      `第 ${number} 阶段（共 ${of} 个）：把${tasks}。最少要 ${moves(fewest)}。`,
    ),
    made > 0 && t(` You have made ${made}.`, `已走 ${made} 步。`),
  ];
}

/** Returns the button that leaves an exercise for the next, or for a new level. @type {(exercise: Exercise, kind: string) => HTMLElement} */
export function onwardFrom({ later }, kind) {
  const label = later
    ? t(`Next mistake (${later} left)`, `下一处失误（还有 ${later} 处）`)
    : t("Next level", "下一关");
  return button(label, () => start("next"), kind);
}

/** @type {(exercise: Exercise) => Child[]} */
export function exerciseNote(exercise) {
  const skip = button(t("Skip", "跳过"), () => start("skip"), "link");
  switch (exercise.verdict) {
    case "found":
      return [t("Yes, you have found it! ", "对了，就是这一步！"), onwardFrom(exercise, "link")];
    case "missed":
      return [
        t("That brings the goal no closer. ", "这一步没有离终点更近。"),
        button(t("Try again", "再试一次"), () => start("retry"), "link"),
        " ",
        skip,
      ];
    case "unfinished":
      return [
        t("That is the right piece, but it must end somewhere else.", "棋子选对了，但还没到位。"),
      ];
    default:
      return [
        exercise.drill
          ? t(
              "You once went wrong here, or in its mirror image. ",
              "你曾在这个局面（或它的镜像）走错。",
            )
          : t(
              `This is your game before move ${exercise.after + 1}. `,
              `这是你第 ${exercise.after + 1} 步之前的局面。`,
            ),
        t("Find the best move. ", "请找出最佳走法。"),
        skip,
      ];
  }
}
