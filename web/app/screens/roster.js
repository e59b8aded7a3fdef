// A club's members, and for its owner how each is getting on.

/** @import { Member, MemberProgress } from "protocol" */
/** @import { ReplyOf } from "../types.js" */
import { button, count, facts, h } from "../dom.js";
import { path } from "../router.js";
import { moment, moves, t, title } from "../words.js";

/** @typedef {ReplyOf<"club">} Roster */

/** @type {(progress: MemberProgress) => string} */
function stateText({ state, seconds }) {
  const minutes = Math.floor((seconds ?? 0) / 60);
  return {
    stuck: t(`No nearer for ${minutes} min`, `${minutes} 分钟没有进展`),
    idle: t(`No move for ${minutes} min`, `${minutes} 分钟没动`),
    working: t("Working", "在做"),
    finished: t("Finished", "完成"),
    away: t("Away", "不在"),
  }[state];
}

/** Returns how many members are in each state. @type {(roster: Roster) => HTMLElement} */
export function tally({ rows }) {
  /** @type {(...states: string[]) => number} */
  const of = (...states) =>
    rows.filter(({ owner, progress }) => !owner && states.includes(progress?.state ?? "")).length;
  return h(
    "div",
    { class: "counts" },
    count(of("stuck", "idle"), t("stuck", "卡住")),
    count(of("working"), t("working", "在做")),
    count(of("finished"), t("finished", "完成")),
    count(of("away"), t("away", "不在")),
  );
}

/** Returns the owner's tile for one member. `choose` opens what can be done with them. @type {(roster: Roster, member: Member, progress: MemberProgress, choose: (member: Member) => void) => HTMLElement} */
function tile({ lessons, boards }, member, progress, choose) {
  const { level, seen_at, solved } = progress;
  const lastHere = seen_at
    ? t(`last here ${moment(seen_at)}`, `上次 ${moment(seen_at)}`)
    : t("never here", "从未来过");
  const details = facts(
    level ? `${title(level)}, ${moves(progress.moves ?? 0)}` : lastHere,
    boards !== null && t(`contest ${solved}/${boards}`, `竞赛 ${solved}/${boards}`),
    lessons > 0 &&
      t(`lessons ${progress.lessons}/${lessons}`, `课程 ${progress.lessons}/${lessons}`),
  );
  const label = [h("b", {}, member.name), h("span", {}, stateText(progress)), details];
  return h(
    "li",
    {},
    button(label, () => choose(member), `member ${progress.state}`),
  );
}

/** @type {(roster: Roster, choose: (member: Member) => void) => HTMLElement[]} */
export function memberItems(roster, choose) {
  return roster.rows.flatMap((member) => {
    const { name, owner, here, progress } = member;
    if (progress) return owner ? [] : [tile(roster, member, progress, choose)];
    const link = h("a", { href: path("people", name) }, name, owner && t(" (owner)", " (社长)"));
    return [h("li", { class: !here && "away" }, link)];
  });
}
