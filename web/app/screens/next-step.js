// The one line beside a game that is under way.

/** @import { Child } from "../dom.js" */
/** @import { Board } from "../position.js" */
/** @import { Shown } from "../predict.js" */
/** @import { Game, Message, Resumable, Scene } from "../types.js" */
import { exitOf } from "../art.js";
import { pieceName } from "../board.js";
import { button, h } from "../dom.js";
import { hand } from "../game.js";
import { confirm } from "../notices.js";
import { numbered, readMoves } from "../position.js";
import { go, path, start } from "../router.js";
import { state } from "../state.js";
import { directions, moves, t } from "../words.js";
import { progress } from "./race.js";

/** @type {(board: Board) => string} */
function goal(board) {
  const exit = exitOf(board);
  const name = exit?.piece.glyph ? pieceName(exit.piece) : t("the starred piece", "带星的棋子");
  const aim = exit
    ? t(`Slide the pieces until ${name} reaches the exit.`, `滑动棋子，把${name}移到出口。`)
    : t("Slide each starred piece onto its outline.", "把带星的棋子移到对应的虚线框里。");
  const hasGates = board.floor.some((tiles) => tiles.includes("-"));
  return hasGates
    ? `${aim} ${t("No other piece crosses the stripes.", "其他棋子不能经过条纹格。")}`
    : aim;
}

/** @type {() => Promise<void>} */
async function showSolution() {
  const text = t(
    "Your games on this board are then not ranked for a day.",
    "看过答案后，一天之内这一关不计入排行。",
  );
  if (await confirm(t("The whole way?", "要看答案吗？"), text, t("Show it", "看答案")))
    go("/solution");
}

/** @type {(hint: Message, board: Board) => Child[]} */
function hinted({ solution, remaining, at_most }, board) {
  const [{ number, steps }] = readMoves(solution);
  const piece = numbered(board, number);
  const left = moves(remaining ?? at_most);
  const move = piece && `${pieceName(piece)}: ${directions(steps)}`;
  const rest =
    remaining === null
      ? t(`At most ${left} to go.`, `最多还需 ${left}。`)
      : t(`${left} to go.`, `还需 ${left}。`);
  return [
    h("span", { class: "unseen" }, move),
    t("Follow the arrow. ", "照箭头走。"),
    rest,
    " ",
    button(t("Show the whole way", "看完整答案"), showSolution, "link"),
  ];
}

/** @type {(scene: Scene, game: Game) => Child} */
function stakes(scene, { ghost }) {
  if (ghost)
    return [
      t(`${ghost.name} by this time: `, `${ghost.name} 此时：`),
      moves(ghost.moves),
      " ",
      progress(ghost.progress),
    ];
  switch (scene.kind) {
    case "puzzle":
      return t(
        `One attempt, and every move counts. You are rated ${scene.rating}, and it is ${scene.difficulty}.`,
        `只有一次机会，撤销的步数也算。你的等级分 ${scene.rating}，本题难度 ${scene.difficulty}。`,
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
    case "contest":
      return [
        h(
          "a",
          { href: path("contest", scene.contest) },
          t(`Contest ${scene.contest}`, `竞赛 ${scene.contest}`),
        ),
        scene.early
          ? t(
              ": this game began too early. Restart for one that counts.",
              "：本局开始得太早，重来才计分。",
            )
          : t(": fewer moves give more points.", "：步数越少，得分越高。"),
      ];
    default:
      return null;
  }
}

/** @type {(game: Game) => Child} */
function suggestion(game) {
  const { contest, easiest, isNewcomer } = state;
  if (contest) {
    const id = contest.contest;
    return h(
      "a",
      { href: path("contest", id) },
      t(`There is a contest: ${id}`, `有一场竞赛：${id}`),
    );
  }
  const isHard = (game.optimal.moves ?? Infinity) > 20;
  return (
    isNewcomer &&
    isHard &&
    easiest &&
    h(
      "a",
      { href: path("play", easiest) },
      t("New here? Try an easy one", "第一次玩？先来一关简单的"),
    )
  );
}

/** The way back from a restart. @type {(earlier: Resumable) => Child} */
function wayBack({ id, moves: count }) {
  const label = t(`Back to your ${moves(count)}`, `回到走了 ${moves(count)}的那一局`);
  return button(label, () => start(`resume game ${id}`), "link");
}

/** @type {(game: Game, now: Shown) => Child} */
export function nextStep(game, { board, moves }) {
  const { note } = hand;
  const back = moves === 0 && hand.earlier && wayBack(hand.earlier);
  if (note?.reply === "hint") return h("p", {}, hinted(note, board));
  if (game.scene) return h("p", {}, stakes(game.scene, game), " ", back);
  if (moves === 0) return h("p", {}, note?.tip ?? goal(board), " ", back || suggestion(game));
  return h(
    "p",
    { class: "faint" },
    game.assisted
      ? t("The solver has helped, so this game is not ranked.", "本局用过提示，不计入排行。")
      : goal(board),
  );
}
