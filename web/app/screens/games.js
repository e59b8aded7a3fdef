// The player's games, newest first, to resume or review.

/** @import { GameRow } from "protocol" */
/** @import { Screen } from "../types.js" */
import { button, facts, fill, h, linkButton, row } from "../dom.js";
import { reason } from "../refusals.js";
import { path, start } from "../router.js";
import { ask } from "../wire.js";
import { moves, t, title } from "../words.js";

const STATES = {
  playing: t("In progress", "进行中"),
  solved: t("Solved", "已解出"),
  left: t("Left", "已搁置"),
};

/** @type {(game: GameRow) => HTMLElement} */
function entry(game) {
  const { id, state, optimal, assisted, date } = game;
  const isSolved = state === "solved";
  const details = facts(
    STATES[state],
    moves(game.moves),
    optimal !== null && t(`optimal ${optimal}`, `最优 ${optimal}`),
    assisted && t("with help", "用过提示"),
    date,
  );

  return h(
    "li",
    {},
    h("span", {}, h("b", {}, title(game)), details),
    row(
      linkButton(t("Review", "复盘"), path("review", id), isSolved ? "" : "link"),
      !isSolved && button(t("Resume", "继续"), () => start(`resume game ${id}`)),
    ),
  );
}

/** @type {() => Screen} */
export function games() {
  const [list, more] = [h("ul", { class: "list" }), row()];
  const about = h("p", { class: "faint", role: "status" });
  /** @type {(page: number) => Promise<void>} */
  const load = async (page) => {
    const reply = await ask(`games ${page}`);
    if (reply.reply !== "games") return fill(about, reason(reply));
    list.append(...reply.rows.map(entry));
    more.replaceChildren(
      page < reply.pages ? button(t("Show more", "显示更多"), () => load(page + 1)) : "",
    );
    const tally = t(
      `${reply.solved} of ${reply.games} solved.`,
      `共 ${reply.games} 局，解出 ${reply.solved} 局。`,
    );
    fill(
      about,
      reply.games
        ? tally
        : t("Each game that you play is kept here.", "你下过的每一局都会保留在这里。"),
    );
  };
  load(1);
  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", {}, t("Your games", "我的对局")),
      about,
      list,
      more,
    ),
  };
}
