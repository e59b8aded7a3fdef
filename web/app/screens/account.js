// The player's name, key, saves and settings.

/** @import { Child } from "../dom.js" */
/** @import { Screen } from "../types.js" */
import { confirm, dialog } from "../dialog.js";
import { button, card, field, fill, form, h, linkButton, row } from "../dom.js";
import { askWithNewCookie, leaveNothing, revokeCookie } from "../identity.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { enteredRace, state } from "../state.js";
import { ask, keepLoading } from "../wire.js";
import { t } from "../words.js";
import { clubLinks } from "./clubs.js";
import { claim, nameForm } from "./naming.js";
import { saves } from "./saves.js";

/** @type {() => HTMLElement} */
function notYou() {
  return button(t("Not you? Log out", "不是你？退出登录"), logOut, "link");
}

/**
 * Asks before a step that would affect whoever last used this device.
 * @type {(question: string, text: string, yes: string) => Promise<boolean>}
 */
function confirmAsOwner(question, text, yes) {
  return dialog(question, [h("p", {}, text), h("p", {}, notYou())], yes);
}

/** @type {(values: string[]) => Promise<string>} */
async function rename([name]) {
  const old = state.player.name;
  const text = t(
    `${old} becomes ${name}, in every table too, and ${old}'s key stops working.`,
    `${old} 将改名为 ${name}（所有排行榜上也一样），${old} 的旧密钥会失效。`,
  );
  const isMeant = await confirmAsOwner(
    t(`Rename ${old}?`, `要给 ${old} 改名吗？`),
    text,
    t("Rename", "改名"),
  );
  return isMeant ? claim(`name ${name}`) : "";
}

/** @type {(values: string[]) => Promise<string>} */
async function logIn([name, key]) {
  const played = await ask("games");
  if (played.reply !== "games") return reason(played);
  const wins = played.solved === 1 ? "1 win" : `${played.solved} wins`;
  const text = t(
    `${state.player.name} has ${wins} on this device. Logging in gives that guest's games to ${name}.`,
    `${state.player.name} 在这台设备上赢了 ${played.solved} 局。登录后，这位游客的对局都会归到 ${name} 名下。`,
  );
  const question = t("Are these wins yours?", "这些胜局是你的吗？");
  if (played.solved && !(await confirmAsOwner(question, text, t("Yes, log in", "是，登录"))))
    return "";
  const reply = await askWithNewCookie(`login ${name} ${key}`);
  if (reply.ok) location.assign("/");
  return reason(reply);
}

/** @type {() => Promise<void>} */
async function logOut() {
  const text = state.player.guest
    ? t(
        `${state.player.name} is a guest, and has no key. Their games cannot be reached again.`,
        `${state.player.name} 是游客，没有密钥，退出后无法再找回对局。`,
      )
    : t(
        `${state.player.name} will need their key to come back.`,
        `${state.player.name} 再登录时需要密钥。`,
      );
  if (!(await confirm(t("Log out?", "要退出登录吗？"), text, t("Log out", "退出登录")))) return;
  if (await revokeCookie()) return leaveNothing("/me");
  const failure = t(
    `The server cannot be reached just now, so ${state.player.name} is still logged in here. Try again before you hand over the device.`,
    `暂时连不上服务器，${state.player.name} 仍处于登录状态。把设备交给别人之前，请再试一次。`,
  );
  await dialog(t("Not logged out", "没有退出登录"), h("p", { role: "alert" }, failure));
}

/** @type {() => Promise<void>} */
async function forget() {
  const text = t(
    "Your name, results, games and saves are deleted for good.",
    "你的名字、成绩、对局和存档将被永久删除。",
  );
  if (
    !(await confirmAsOwner(
      t(`Forget ${state.player.name}?`, `要注销 ${state.player.name} 吗？`),
      text,
      t("Delete everything", "全部删除"),
    ))
  )
    return;
  // Sent together, as any line between them would be a no.
  const [question, answer] = await Promise.all([ask("forget me"), ask("yes")]);
  if (answer.reply !== "forgotten") return toast(reason(question) || reason(answer));
  // The cookie is revoked already. This only replaces it.
  await revokeCookie();
  leaveNothing("/");
}

/** @type {() => Promise<void>} */
async function replaceKey() {
  const text = t(
    "The old key stops working, and your other devices are logged out.",
    "旧密钥将失效，其他设备会退出登录。",
  );
  const refusal =
    (await confirmAsOwner(
      t(`A new key for ${state.player.name}?`, `要给 ${state.player.name} 换密钥吗？`),
      text,
      t("New key", "换密钥"),
    )) && (await claim("key"));
  if (refusal) toast(refusal);
}

/** @type {(label: string, word: "quiet" | "private" | "steps") => HTMLElement} */
function setting(label, word) {
  const box = h("input", { type: "checkbox", checked: state.player[word] });
  box.addEventListener("change", async () => {
    const reply = await ask(`${word} ${box.checked ? "on" : "off"}`);
    if (!reply.ok) toast(reason(reply));
    box.checked = state.player[word];
  });
  return h("label", { class: "check" }, box, label);
}

/** @type {() => Child[]} */
function guestCards() {
  const login = [
    field(t("Your name", "你的名字"), { autocomplete: "username" }),
    field(t("Key", "密钥"), { type: "password", autocomplete: "current-password" }),
  ];
  return [
    card(t("Choose a name", "起个名字"), nameForm()),
    card(t("Log in", "登录"), form(login, t("Log in", "登录"), logIn)),
  ];
}

/** @type {() => Child[]} */
function namedCards() {
  const about = t(
    "Your teacher looks after your name and your card. Log out before someone else uses this device.",
    "你的名字和登录卡由老师管理。把设备交给别人之前，请先退出登录。",
  );
  if (state.player.pupil)
    return [
      card(
        t("Your name", "你的名字"),
        h("p", {}, about),
        row(button(t("Log out", "退出登录"), logOut, "primary")),
      ),
      saves(),
    ];
  return [
    saves(),
    card(
      t("Your name", "你的名字"),
      form(field(t("New name", "新名字"), { maxlength: 40 }), t("Rename", "改名"), rename),
      row(
        button(t("New key", "换密钥"), replaceKey),
        button(t("Log out", "退出登录"), logOut),
        button(t("Forget me", "注销"), forget),
      ),
    ),
  ];
}

/** Returns the ways back to whatever the player has come here from. @type {() => Child[]} */
function waysBack() {
  const race = enteredRace();
  const contests = state.contests.map(({ id }) =>
    linkButton(t(`Go to contest ${id}`, `去竞赛 ${id}`), path("contest", id), "primary"),
  );
  return [
    race && linkButton(t("Back to the race", "回到比赛"), path("race", race.id), "primary"),
    contests,
  ];
}

/** @type {() => Screen} */
export function account() {
  const [heading, links, cards] = [h("h1"), row(), h("div", { class: "cards" })];
  const insight = h("p", { class: "faint" });
  const leave = keepLoading(async () => {
    const reply = await ask("stats");
    fill(insight, reply.reply === "stats" && reply.stats.insight?.message);
  });
  /** @type {boolean | undefined} Whether the cards are a guest's. They hold typed text, so they are built only when that changes. */
  let areGuests;
  /** @type {() => void} */
  const update = () => {
    const { name, guest } = state.player;
    fill(heading, name);
    fill(
      links,
      waysBack(),
      clubLinks(),
      linkButton(t("Your games", "我的对局"), "/games"),
      linkButton(t("Your results", "我的战绩"), path("player", name)),
      guest && button(t("Log out", "退出登录"), logOut),
    );
    if (areGuests === guest) return;
    areGuests = guest;
    const settings = card(
      t("Settings", "设置"),
      setting(t("Hide chat and calls to races", "不显示聊天和比赛邀请"), "quiet"),
      setting(t("Let nobody watch my board", "不允许别人观战"), "private"),
      setting(t("Count steps too: one for each cell", "同时显示格数：每移一格算一格"), "steps"),
    );
    fill(cards, guest ? guestCards() : namedCards(), settings);
  };
  return {
    element: h("div", { class: "page wide" }, heading, links, insight, cards),
    update,
    leave,
  };
}
