// Another player's board, live.

/** @import { Message, Screen } from "../types.js" */
import { BoardView } from "../board.js";
import { fill, h, linkButton, row } from "../dom.js";
import { read } from "../position.js";
import { path } from "../router.js";
import { ask, listen } from "../wire.js";
import { reason, t, title } from "../words.js";
import { count, mark } from "./play.js";

/** @type {((message: Message) => void) | undefined} */
let follower;
listen((message) => follower?.(message));

/** @type {(name: string, why: string) => string} */
function ending(name, why) {
  if (why === "left") return t(`${name} has left.`, `${name} 已离开。`);
  if (why === "hidden") return t(`${name}'s board is hidden now.`, `${name} 的棋盘已隐藏。`);
  return t(
    `${name}'s server is out of reach. Reload to try again.`,
    `暂时连不上 ${name} 所在的服务器，可刷新重试。`,
  );
}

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
    linkButton(name, path("people", name)),
  );
  const stage = h("div", { class: "stage" }, view.element);
  const element = h(
    "div",
    { class: "table" },
    heading,
    stage,
    h("div", { class: "aside" }, note, choices),
  );

  /** @type {() => Promise<void>} */
  const begin = async () => {
    const reply = await ask(`watch ${name}`);
    if (!reply.ok) fill(note, reason(reply));
  };
  follower = ({ event, reply, game, reason: why }) => {
    if (event === "welcome") begin();
    if (event === "watch_ended") fill(note, ending(name, why));
    if (!game || (event !== "watch" && reply !== "watching")) return;
    view.show(read(game));
    fill(counts, count(game.moves, t("moves", "步数"), "main"), mark(game));
    fill(note, title(game), game.solved && t(": solved!", "：过关！"));
  };
  begin();
  /** @type {() => void} */
  const leave = () => {
    follower = undefined;
    ask("unwatch");
  };
  return { element, leave };
}
