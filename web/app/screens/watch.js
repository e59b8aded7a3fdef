// Another player's board, live.

/** @import { Game } from "protocol" */
/** @import { Screen, ServerEvent } from "../types.js" */
import { BoardView } from "../board.js";
import { fill, h, linkButton, row } from "../dom.js";
import { read } from "../position.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { ask, keepLoading, link, listeners, send } from "../wire.js";
import { t, title } from "../words.js";
import { moveCount, par } from "./tabletop.js";

/** In milliseconds. How often to look again for a board that cannot be watched. */
const RETRY = 3000;

/** @type {(name: string) => Screen} */
export function watch(name) {
  const view = new BoardView();
  const [counts, note] = [h("div", { class: "counts" }), h("p", { class: "note", role: "status" })];
  const heading = h(
    "div",
    { class: "heading" },
    h("h1", {}, t(`Watching ${name}`, `观战：${name}`)),
    counts,
  );
  const choices = row(
    linkButton(t("My game", "我的对局"), "/", "primary"),
    linkButton(t("Message", "私信"), path("people", name)),
  );
  const stage = h("div", { class: "stage" }, view.element);
  const element = h(
    "div",
    { class: "table" },
    heading,
    stage,
    h("div", { class: "aside" }, note, choices),
  );
  let isLive = false;

  /** @type {(game: Game) => void} */
  const show = (game) => {
    isLive = true;
    stage.classList.remove("stale");
    view.show(read(game));
    fill(counts, moveCount(game.moves), par(game));
    fill(note, title(game), game.solved && t(": solved!", "：过关！"));
  };
  /** @type {(why: string) => void} */
  const pause = (why) => {
    isLive = false;
    stage.classList.add("stale");
    fill(note, why);
  };
  /** @type {() => Promise<void>} */
  const begin = async () => {
    const reply = await ask(`watch ${name}`);
    if (reply.ok && reply.game) show(reply.game);
    else pause(reason(reply));
  };
  /** @type {(event: ServerEvent) => void} */
  const hear = (event) => {
    if (event.event === "watch") show(event.game);
    if (event.event !== "watch_ended") return;
    pause(
      event.reason === "hidden"
        ? t(`${name}'s board is hidden for now.`, `${name} 的棋盘暂时隐藏了。`)
        : t(
            `${name} has left. Their board comes back if they do.`,
            `${name} 已离开，回来后会自动继续。`,
          ),
    );
  };
  listeners.event.add(hear);
  const stop = keepLoading(begin);
  const retrying = setInterval(() => !isLive && link.isUp && !document.hidden && begin(), RETRY);
  /** @type {() => void} */
  const leave = () => {
    stop();
    clearInterval(retrying);
    listeners.event.delete(hear);
    send("unwatch", () => {});
  };
  return { element, leave };
}
