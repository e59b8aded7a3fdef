// Tells the player of what happens while they are at something else. Nothing here is remembered: what
// lasts is in the state.

/** @import { Child } from "./dom.js" */
/** @import { ServerEvent } from "./types.js" */
import { button, linkButton } from "./dom.js";
import { hand, isDealt } from "./game.js";
import { challengeText, duelResult } from "./inbox.js";
import { toast } from "./notices.js";
import { addressOf, path, start } from "./router.js";
import { enteredRace, state } from "./state.js";
import { listeners } from "./wire.js";
import { moves, t } from "./words.js";

/** @type {ServerEvent["event"][]} These do not interrupt a race or an attempt. The badge shows those that last. */
const CAN_WAIT = ["tell", "challenge", "challenge_over", "best_known", "race_opened"];
/** How many characters of a private message a toast shows. */
const PREVIEW = 40;

/** @type {(text: string) => string} */
function preview(text) {
  return [...text].length > PREVIEW ? `${[...text].slice(0, PREVIEW).join("")}…` : text;
}

/** Returns a link to `address`, or false if the player is there already. @type {(address: string, label?: string) => Child} */
function linkTo(address, label = t("Open", "查看")) {
  return location.pathname !== address && linkButton(label, address);
}

/** Returns `text` with its `link`, unless the screen shows the same already. @type {(text: string, link: Child) => [string, Child] | undefined} */
function unlessShown(text, link) {
  return link ? [text, link] : undefined;
}

/** Returns what to say of an event, and a button if there is something to do. @type {(event: ServerEvent) => [string, Child?] | undefined} */
function wording(event) {
  const isAtBoard = hand.game && location.pathname === addressOf(hand.game);
  switch (event.event) {
    case "tell":
      return unlessShown(
        `${event.name}: ${preview(event.text)}`,
        linkTo(path("people", event.name), t("Reply", "回复")),
      );
    case "challenge":
      return unlessShown(challengeText(event), linkTo("/compete"));
    case "challenge_over": {
      const isShown = isAtBoard && event.rows.some(({ game_id }) => game_id === hand.game?.id);
      return isShown ? undefined : [duelResult(event)];
    }
    case "announcement":
      return [
        t(`From the admin: ${event.text}`, `管理员公告：${event.text}`),
        button(t("OK", "知道了"), () => {}),
      ];
    case "club":
      return [
        {
          removed: t(`You are no longer in ${event.club}.`, `你已被移出 ${event.club}。`),
          closed: t(`${event.club} has been closed.`, `${event.club} 已解散。`),
          handed_over: t(`You now own ${event.club}.`, `你现在是 ${event.club} 的社长。`),
        }[event.change],
      ];
    case "best_known":
      return [
        t(`${event.name} has beaten the solver.`, `${event.name} 胜过了求解器。`),
        linkTo(path("play", event.layout)),
      ];
    case "renamed":
      return [
        t(`The admin has renamed you ${event.name}.`, `管理员把你的名字改成了 ${event.name}。`),
      ];
    case "race_opened": {
      const isAtResult =
        event.rematch && state.race && location.pathname === path("race", state.race.id);
      const text = event.rematch
        ? t(`${event.name} wants a rematch.`, `${event.name} 想再赛一场。`)
        : t(
            `${event.name} has opened a race of ${moves(event.moves)}.`,
            `${event.name} 发起了 ${moves(event.moves)}的比赛。`,
          );
      const join = button(t("Join", "加入"), () => start(`join ${event.race_id}`));
      return enteredRace() || isAtResult ? undefined : [text, join];
    }
    case "race_over": {
      const text = t("The race is over.", "比赛结束。");
      if (!event.rows.length)
        return [t("The race was never started, and is off.", "比赛一直没有开始，已取消。")];
      if (event.race_id === state.race?.id)
        return unlessShown(text, linkTo(path("race", event.race_id), t("Result", "看结果")));
      const finishers = event.rows.filter(({ rank }) => rank).slice(0, 3);
      return [[text, ...finishers.map(({ rank, name }) => `${rank}. ${name}`)].join(" ")];
    }
    case "sprint_over":
      return isAtBoard
        ? undefined
        : [t(`Sprint over: ${event.solved} solved`, `冲刺结束：解出 ${event.solved} 题`)];
    case "contest_announced":
      return unlessShown(
        t(`Contest ${event.contest} is coming.`, `竞赛 ${event.contest} 即将开始。`),
        linkTo(path("contest", event.contest)),
      );
    case "contest_open":
      return unlessShown(
        t(`Contest ${event.contest} is open.`, `竞赛 ${event.contest} 正在进行。`),
        linkTo(path("contest", event.contest)),
      );
    case "contest_extended":
      return [t(`Contest ${event.contest} is extended.`, `竞赛 ${event.contest} 已延长。`)];
    case "contest_called_off":
      return [t(`Contest ${event.contest} is called off.`, `竞赛 ${event.contest} 已取消。`)];
    case "contest_over": {
      const { winner, contest } = event;
      const soFar = winner ? t(` So far ${winner} leads.`, `目前 ${winner} 领先。`) : "";
      if (event.provisional)
        return [
          t(
            `Contest ${contest} is over, but results are still to come.`,
            `竞赛 ${contest} 已结束，但还有成绩没有送达。`,
          ) + soFar,
        ];
      const text = winner
        ? t(`${winner} wins contest ${contest}.`, `${winner} 赢得竞赛 ${contest}。`)
        : t(`Contest ${contest} is over.`, `竞赛 ${contest} 已结束。`);
      return unlessShown(text, linkTo(path("contest", contest)));
    }
    default:
      return undefined;
  }
}

listeners.event.add((event) => {
  const isCompeting = enteredRace()?.starts_at || (hand.game?.scene && isDealt(hand.game));
  const said = !(isCompeting && CAN_WAIT.includes(event.event)) && wording(event);
  if (said) toast(...said);
});
