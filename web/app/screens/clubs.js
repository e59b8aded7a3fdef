// The player's clubs, and making or joining one.

/** @import { Screen } from "../types.js" */
import { button, card, field, fill, form, h, linkButton, row } from "../dom.js";
import { reason } from "../refusals.js";
import { go, path, rename } from "../router.js";
import { state } from "../state.js";
import { ask } from "../wire.js";
import { t } from "../words.js";
import { club } from "./club.js";
import { scannedCard } from "./login-cards.js";
import { chooseName } from "./naming.js";
import { memberGame } from "./playback.js";

/** Gives a command that makes or joins a club, and goes there. Returns the reason for a refusal. @type {(line: string) => Promise<string>} */
async function enter(line) {
  const reply = await ask(line);
  if (reply.reply === "club") go(path("club", reply.club.id));
  return reason(reply);
}

/** @type {() => HTMLElement} */
function nameFirst() {
  return row(
    button(t("Choose a name first", "先起个名字"), chooseName, "primary"),
    linkButton(t("Log in", "登录"), "/me"),
  );
}

/** Returns a link to each of the player's clubs. @type {() => HTMLElement[]} */
export function clubLinks() {
  return state.clubs.map(({ id, name }) => linkButton(name, path("club", id)));
}

/** @type {() => Screen} */
function overview() {
  const [own, needsName] = [row(), nameFirst()];
  const about = t(
    "A club has tables and contests of its own. It suits friends, or a class whose pupils are hidden from everyone else.",
    "社团有自己的排行和竞赛，适合朋友，也适合班级：学生对社团以外的人是隐藏的。",
  );
  const forms = h(
    "div",
    { class: "cards" },
    card(
      t("Join a club", "加入社团"),
      form(field(t("Code", "邀请码")), t("Join", "加入"), ([code]) => enter(`club join ${code}`)),
    ),
    card(
      t("Make a club", "新建社团"),
      form(
        field(t("Its name", "社团名称"), { maxlength: 30, autocapitalize: "words" }),
        t("Make it", "新建"),
        ([name]) => enter(`club new ${name}`),
      ),
    ),
  );
  /** @type {() => void} */
  const update = () => {
    fill(own, clubLinks());
    [forms.hidden, needsName.hidden] = [state.player.guest, !state.player.guest];
  };
  return {
    element: h(
      "div",
      { class: "page wide" },
      h("h1", {}, t("Clubs", "社团")),
      h("p", {}, about),
      own,
      needsName,
      forms,
    ),
    update,
  };
}

/** `rest` is empty, a club's id, or that id followed by `/game/NAME` and perhaps a level. @type {(rest: string) => Screen} */
export function clubs(rest) {
  const [id, kind, name, ...level] = rest.split("/");
  if (kind === "game" && name) return memberGame(id, name, level.join("/"));
  if (id) return club(id);
  // A pupil has one club, and can make no other.
  if (!state.player.pupil) return overview();
  rename(path("club", state.clubs[0].id));
  return club(state.clubs[0].id);
}

/** Offers to join the club that has `code`. Following a link joins nothing by itself. With no code, this is where a login card leads. @type {(code: string) => Screen} */
export function join(code) {
  if (!code) return scannedCard();
  const [needsName, joiner] = [
    nameFirst(),
    form([], t("Join the club", "加入社团"), () => enter(`club join ${code}`)),
  ];
  const about = h("p");
  /** @type {() => void} */
  const update = () => {
    const { name, guest } = state.player;
    fill(
      about,
      t(
        "You are invited to a club. Its owner can see its members' games.",
        "你收到了社团邀请。社长可以查看成员的对局。",
      ),
      !guest && t(` You will join as ${name}.`, `你将以 ${name} 的身份加入。`),
    );
    [joiner.hidden, needsName.hidden] = [guest, !guest];
  };
  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", {}, t("Join a club", "加入社团")),
      about,
      needsName,
      joiner,
    ),
    update,
  };
}
