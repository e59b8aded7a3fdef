// What a club's owner can do to it and to its members.

/** @import { Club, LoginCard, Member } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { ReplyOf } from "../types.js" */
import { askIn } from "../club-commands.js";
import { closeDialog, confirm, dialog } from "../dialog.js";
import { button, form, h, linkButton, row } from "../dom.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { copyableLink } from "../sharing.js";
import { t } from "../words.js";
import { download } from "./club-contests.js";

/**
 * The screen that these act on.
 * @typedef {object} ClubScreen
 * @property {() => unknown} reload
 * @property {(cards: LoginCard[]) => void} showCards
 */

/** Gives `line`, and shows what comes of it. Returns the reason for a refusal. @type {(screen: ClubScreen, club: Club, line: string) => Promise<string>} */
async function carryOut(screen, club, line) {
  const reply = await askIn(club.id, line);
  if (reply.reply === "pupils") screen.showCards(reply.rows);
  screen.reload();
  return reason(reply);
}

/** Returns a button that gives `line` once its `warning` has been accepted. @type {(screen: ClubScreen, club: Club, label: string, warning: string, line: string) => HTMLElement} */
export function guardedButton(screen, club, label, warning, line) {
  return button(label, async () => {
    closeDialog();
    const refusal =
      (await confirm(label, warning, t("Yes", "确定"))) && (await carryOut(screen, club, line));
    if (refusal) toast(refusal);
  });
}

/** @type {(screen: ClubScreen, club: Club) => Promise<boolean>} */
export function addPupils(screen, club) {
  const names = h("textarea", {
    rows: 8,
    required: true,
    class: "names",
    "aria-label": t("Names", "名单"),
  });
  const about = t(
    "Paste the names, one on each line. Each pupil gets an account that nobody outside the club can see, and a card to log in with.",
    "请粘贴名单，每行一个名字。每位学生会得到一个社团以外看不到的账号，和一张登录卡。",
  );
  const adder = form(names, t("Make the cards", "生成登录卡"), async () => {
    const text = names.value.trim();
    // A semicolon ends each line, so that its spaces split no name. One line with commas holds many.
    const list = /^[^\n]*[,，、][^\n]*$/.test(text)
      ? text
      : text && `${text.replace(/\s*\n\s*/g, ";")};`;
    // With no names, the server would take the page's next commands for them.
    const refusal = list ? await carryOut(screen, club, `club add ${list}`) : about;
    if (!refusal) closeDialog();
    return refusal;
  });
  return dialog(t("Add pupils", "添加学生"), [h("p", {}, about), adder]);
}

/** @type {(screen: ClubScreen, club: Club) => Promise<boolean>} */
export function invite(screen, club) {
  const about = t(
    `Anyone with a name can join by this link, or by the code ${club.code}.`,
    `有名字的玩家可以通过这个链接加入，也可以输入邀请码 ${club.code}。`,
  );
  const warning = t(
    "The old code and link stop working. Members stay.",
    "旧的邀请码和链接会失效，现有成员不受影响。",
  );
  return dialog(t("Invite", "邀请"), [
    h("p", {}, about),
    copyableLink(path("join", club.code ?? "")),
    row(guardedButton(screen, club, t("Replace the code", "更换邀请码"), warning, "club code")),
  ]);
}

/** @type {(screen: ClubScreen, club: Club, member: Member) => Promise<boolean>} */
export function chooseMember(screen, club, { name, pupil, here }) {
  /** @type {(label: string, warning: string, word: string) => HTMLElement} */
  const guarded = (label, warning, word) =>
    guardedButton(screen, club, label, warning, `club ${word} ${name}`);
  const links = row(
    linkButton(t("Latest game", "最近的对局"), path("club", club.id, "game", name), "primary"),
    here && linkButton(t("Watch", "观战"), path("watch", name)),
    linkButton(t("Results", "战绩"), path("player", name)),
    linkButton(t("Message", "私信"), path("people", name)),
  );
  links.addEventListener("click", closeDialog);
  const removal = pupil
    ? t(
        `${name} leaves the club. The account stays hidden, and you can no longer replace its key. Their rows leave your spreadsheets. To undo this, they join by the code.`,
        `${name} 将离开社团。账号保持隐藏，你不能再为其更换密钥，成绩表里也不再有这位学生。凭邀请码重新加入即可恢复。`,
      )
    : t(
        `${name} leaves the club, and can come back unless you replace its code.`,
        `${name} 将离开社团；不更换邀请码的话，对方还能再加入。`,
      );
  return dialog(name, [
    links,
    row(
      pupil
        ? guarded(
            t("New card", "新登录卡"),
            t(
              `The old card stops working, and ${name} is logged out.`,
              `旧登录卡会失效，${name} 会退出登录。`,
            ),
            "key",
          )
        : guarded(
            t("Hand the club over", "转让社团"),
            t(
              `${name} becomes the owner, with the pupils' keys. You cannot take it back.`,
              `${name} 将成为社长并管理学生的密钥，你无法收回。`,
            ),
            "owner",
          ),
      guarded(t("Remove", "移除"), removal, "remove"),
    ),
  ]);
}

/** @type {(screen: ClubScreen, roster: ReplyOf<"club">) => Promise<boolean>} */
export function settings(screen, { club, rows }) {
  /** @type {(label: string, word: "chat" | "public") => Child} */
  const setting = (label, word) => {
    const box = h("input", { type: "checkbox", checked: club[word] });
    box.addEventListener("change", async () => {
      const isOn = box.checked;
      const refusal = await carryOut(screen, club, `club ${word} ${isOn ? "on" : "off"}`);
      if (!refusal) return;
      box.checked = !isOn;
      toast(refusal);
    });
    return h("label", { class: "check" }, box, label);
  };
  const absent = rows
    .filter(({ pupil, progress }) => pupil && !progress?.seen_at)
    .map(({ name }) => name);
  const reprint = t(
    `${absent.length} pupils have never logged in. They get new cards, and their old ones stop working.`,
    `有 ${absent.length} 位学生从未登录。将为他们生成新登录卡，旧卡会失效。`,
  );
  const closing = t(
    "The club is closed for good, and its contests are deleted. Its pupils keep their accounts, and stay hidden.",
    "社团将永久解散，其竞赛会被删除。学生的账号会保留，并继续隐藏。",
  );
  return dialog(t("Settings", "设置"), [
    setting(t("Members may chat, except during a contest", "允许成员聊天（竞赛期间除外）"), "chat"),
    setting(t("Pupils can be seen and reached by everyone", "学生对所有人可见、可联系"), "public"),
    row(
      button(t("Spreadsheet of all levels", "所有关卡的成绩表"), () => download(club.id, "")),
      absent.length > 0 &&
        guardedButton(
          screen,
          club,
          t("Print unused cards again", "重印未用过的登录卡"),
          reprint,
          `club key ${absent.join(";")}`,
        ),
      guardedButton(screen, club, t("Close the club", "解散社团"), closing, "club close"),
    ),
  ]);
}
