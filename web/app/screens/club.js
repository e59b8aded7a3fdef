// One club: its members, its contests and its chat.

/** @import { LoginCard, Member } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { ReplyOf, Screen } from "../types.js" */
/** @import { ClubScreen } from "./club-owner.js" */
import { button, card, fill, h, linkButton, row } from "../dom.js";
import { reason } from "../refusals.js";
import { path, start } from "../router.js";
import { changed, site, state } from "../state.js";
import { ask, codeOf, keepLoading } from "../wire.js";
import { t } from "../words.js";
import { chat } from "./chat.js";
import { contestItems, openContest } from "./club-contests.js";
import { addPupils, chooseMember, guardedButton, invite, settings } from "./club-owner.js";
import { cardSheet } from "./login-cards.js";
import { memberItems, tally } from "./roster.js";

/** In milliseconds. How often the roster is loaded for the owner, and for each of what may be hundreds of members. */
const REFRESH = { owner: 4000, member: 60000 };

/** @type {(screen: ClubScreen, roster: ReplyOf<"club">) => Child[]} */
function actions(screen, roster) {
  const { club } = roster;
  const table = linkButton(t("Table", "排行"), `/top?club=${club.id}`);
  const race = button(t("Race", "竞速"), () => start("club race"));
  if (club.yours) {
    return [
      button(t("Add pupils", "添加学生"), () => addPupils(screen, club)),
      button(t("Invite", "邀请"), () => invite(screen, club)),
      button(t("Open a contest", "举办竞赛"), () => openContest(club.id)),
      race,
      table,
      button(t("Settings", "设置"), () => settings(screen, roster)),
    ];
  }
  const warning = t("You will need its code to come back.", "再加入时需要邀请码。");
  return [
    site.lessons &&
      linkButton(
        t("Lessons", "课程"),
        path("levels", site.lessons),
        roster.contest ? "" : "primary",
      ),
    table,
    race,
    !state.player.pupil &&
      guardedButton(screen, club, t("Leave the club", "退出社团"), warning, "club leave"),
  ];
}

/** @type {Map<string, LoginCard[]>} The cards that the owner has not yet put away, by club. They outlast a visit to another screen. */
const unprinted = new Map();

addEventListener("beforeunload", (event) => unprinted.size > 0 && event.preventDefault());

/** @type {(id: string) => Screen} */
export function club(id) {
  const [heading, status, choices] = [
    h("h1", {}, t("Club", "社团")),
    h("p", { role: "status" }),
    row(),
  ];
  const [counts, members, contests] = [h("div"), h("ul"), h("ul", { class: "list" })];
  const [contestCard, talk] = [card(t("Contests", "竞赛"), contests), chat(id)];
  const olderList = h("ul", { class: "list" });
  const older = h("details", {}, h("summary", {}, t("Earlier contests", "以往的竞赛")), olderList);
  const content = h(
    "div",
    { class: "group" },
    heading,
    status,
    choices,
    contestCard,
    counts,
    members,
    older,
    talk.element,
  );
  const element = h("div", { class: "page wide" }, content);
  /** @type {ReplyOf<"club"> | undefined} */
  let roster;
  let refusal = "";
  /** What of the state the roster was last loaded for. */
  let loadedFor = "";
  /** @type {() => string} */
  const relevantState = () =>
    JSON.stringify([state.clubs.find((club) => club.id === id), state.contests]);

  /** @type {() => Promise<void>} */
  const load = async () => {
    loadedFor = relevantState();
    const reply = await ask(`club ${id}`);
    if (reply.reply === "club") roster = reply;
    else if (codeOf(reply) === "no_such_club") roster = undefined;
    refusal = reason(reply);
    changed();
  };
  /** @type {() => void} */
  const hideCards = () => {
    unprinted.delete(id);
    element.replaceChildren(content);
  };
  /** @type {ClubScreen} */
  const screen = {
    reload: load,
    showCards(cards) {
      unprinted.set(id, cards);
      const name = state.clubs.find((club) => club.id === id)?.name ?? "";
      element.replaceChildren(cardSheet(name, cards, hideCards));
    },
  };
  /** The buttons are built again only when what they act on has changed. */
  let drawnFor = "";
  /** @type {() => void} */
  const update = () => {
    if (loadedFor !== relevantState()) load();
    const isAlone = roster?.club.yours && roster.rows.length === 1;
    const advice = t(
      "Nobody else is here yet. Add pupils, or invite friends.",
      "还没有其他成员。可以添加学生，或邀请朋友。",
    );
    const who =
      state.player.pupil && t(`You are ${state.player.name}.`, `你是 ${state.player.name}。`);
    fill(status, refusal || (isAlone && advice) || who);
    status.hidden = !status.textContent;
    contestCard.hidden = !roster?.contests.length;
    talk.element.hidden = !(roster && state.chat);
    if (!roster) {
      drawnFor = "";
      older.hidden = true;
      for (const part of [counts, members]) fill(part);
      const way = state.player.guest
        ? linkButton(t("Scan your card, or log in", "请扫登录卡或登录"), "/me")
        : linkButton(t("Your clubs", "我的社团"), "/club");
      return fill(choices, refusal && way);
    }
    const shown = roster;
    const facts = JSON.stringify([
      shown.club,
      shown.contest,
      shown.rows.filter(({ progress }) => !progress?.seen_at).length,
    ]);
    if (drawnFor !== facts) choices.replaceChildren(...row(actions(screen, shown)).childNodes);
    drawnFor = facts;
    fill(heading, shown.club.name);
    // Only the contests that are current stand above the roster.
    const [items, live] = [contestItems(shown), state.contests.map((contest) => contest.id)];
    const current = Math.max(1, shown.contests.filter((contest) => live.includes(contest)).length);
    fill(contests, items.slice(0, current));
    fill(olderList, items.slice(current));
    older.hidden = items.length <= current;
    fill(counts, shown.club.yours && !isAlone && tally(shown));
    members.className = shown.club.yours ? "members" : "chips";
    /** @type {(member: Member) => void} */
    const choose = (member) => void chooseMember(screen, shown.club, member);
    fill(members, memberItems(shown, choose));
  };
  const waiting = unprinted.get(id);
  if (waiting) screen.showCards(waiting);
  const isOwner = state.clubs.some((club) => club.id === id && club.yours);
  const stop = keepLoading(load, isOwner ? REFRESH.owner : REFRESH.member);
  /** @type {() => void} */
  const leave = () => {
    stop();
    talk.leave();
  };
  return { element, update, leave };
}
