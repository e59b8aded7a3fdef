// Pupils' login cards: the sheet that a teacher prints, and the screen that a scanned card opens.

/** @import { LoginCard } from "protocol" */
/** @import { Screen } from "../types.js" */
import { cardLink, scanned } from "../card-link.js";
import { button, fill, h, linkButton, row, svg } from "../dom.js";
import { askWithNewCookie, leaveNothing } from "../identity.js";
import { reason } from "../refusals.js";
import { copyable, isLocal } from "../sharing.js";
import { state } from "../state.js";
import { ask } from "../wire.js";
import { t } from "../words.js";

/** The most QR codes that the server makes in one request. */
const BATCH = 50;

/** Draws a QR code into each of the `frames`, as far as the server can be reached. @type {(frames: HTMLElement[], links: string[]) => Promise<void>} */
async function drawCodes(frames, links) {
  for (let first = 0; first < links.length; first += BATCH) {
    const body = links.slice(first, first + BATCH).join("\n");
    /** @type {[number, string][]} */
    const codes = await (await fetch("/qr", { method: "POST", body })).json();
    codes.forEach(([side, d], index) => {
      const box = { viewBox: `-3 -3 ${side + 6} ${side + 6}`, "aria-hidden": "true" };
      fill(frames[first + index], svg("svg", box, svg("path", { d })));
    });
  }
}

/** Returns the sheet of `cards`, which alone is printed. `close` puts it away. @type {(club: string, cards: LoginCard[], close: () => void) => HTMLElement} */
export function cardSheet(club, cards, close) {
  const frames = cards.map(() => h("div"));
  const printer = button(t("Print", "打印"), () => print(), "primary");
  const problem = h("p", { class: "problem", role: "alert" });
  /** @type {() => Promise<void>} */
  const draw = async () => {
    printer.disabled = true;
    const links = cards.map(({ name, key }) => cardLink(name, key));
    await drawCodes(frames, links).then(
      () => fill(problem),
      () =>
        fill(
          problem,
          t("Some QR codes are missing. ", "有些二维码没有生成。"),
          button(t("Try again", "重试"), draw, "link"),
        ),
    );
    printer.disabled = false;
  };
  draw();
  const items = cards.map(({ name, key }, index) =>
    h(
      "li",
      {},
      frames[index],
      h(
        "p",
        {},
        h("b", {}, name),
        h("code", {}, key),
        h("small", {}, club),
        h(
          "small",
          {},
          t(
            `Scan this, or type the name and key at ${location.host}/me`,
            `扫码登录，或在 ${location.host}/me 输入名字和密钥`,
          ),
        ),
      ),
    ),
  );
  const renamed = cards.flatMap(({ name, asked }) => (asked ? [`${asked} → ${name}`] : []));
  const notes = [
    t(
      "The keys are shown only now, so print or copy them before you leave.",
      "密钥只显示这一次，离开前请先打印或复制。",
    ),
    renamed.length > 0 &&
      t(
        `These names were taken, and have a number: ${renamed.join(", ")}.`,
        `这些名字已被占用，加了编号：${renamed.join("，")}。`,
      ),
    isLocal() &&
      t(
        "These codes work only on this computer. Open the page by the server's network address, and make new cards.",
        "这些二维码只在本机有效。请改用服务器的局域网地址打开本页，再重新生成。",
      ),
  ];
  const lines = cards.map(({ name, key }) => `login ${name} ${key}`).join("\n");
  return h(
    "div",
    { class: "group" },
    h("h1", {}, t("Login cards", "登录卡")),
    notes.map((note) => note && h("p", {}, note)),
    row(printer, button(t("Done", "完成"), close)),
    problem,
    h("ul", { class: "login-cards" }, items),
    h(
      "details",
      {},
      h("summary", {}, t("As lines for a terminal", "终端用的登录命令")),
      copyable(t("Logins", "登录命令"), lines),
    ),
  );
}

/** Logs in with the card that has been scanned. It asks first if that could cost someone else anything. @type {() => Screen} */
export function scannedCard() {
  const [login, heading] = [scanned.login, h("h1", {}, t("Log in", "登录"))];
  const [element, name] = [h("div", { class: "page" }, heading), login.split(" ")[0]];
  scanned.login = "";
  /** @type {(text: string, ...choices: HTMLElement[]) => void} */
  const say = (text, ...choices) =>
    element.replaceChildren(heading, h("p", { role: "alert" }, text), row(choices));
  const byHand = linkButton(t("Type your key instead", "手动输入密钥"), "/me");
  /** @type {(leavesGuest?: boolean) => Promise<void>} */
  const logIn = async (leavesGuest = false) => {
    say(t(`Logging in as ${name}…`, `正在以 ${name} 登录……`));
    const left = leavesGuest ? await ask("logout") : undefined;
    const reply = left?.ok === false ? left : await askWithNewCookie(`login ${login}`);
    if (reply.ok) leaveNothing("/club");
    else
      say(
        reason(reply),
        button(t("Try again", "重试"), () => logIn(leavesGuest)),
        byHand,
      );
  };
  /** @type {() => Promise<void>} */
  const begin = async () => {
    const { name: current, guest, pupil } = state.player;
    const played = guest ? await ask("games") : undefined;
    if (played?.reply === "games" && played.solved > 0) {
      say(
        t(
          `A guest has won games on this device. Was that you, ${name}?`,
          `有游客在这台设备上赢过几局。${name}，是你下的吗？`,
        ),
        button(t("No, just log in", "不是，直接登录"), () => logIn(true), "primary"),
        button(t("Yes, keep them", "是，保留这些对局"), () => logIn()),
      );
    } else if (!guest && !pupil && current !== name) {
      say(
        t(
          `This logs ${current} out, who will need their key to come back.`,
          `这会让 ${current} 退出登录，再登录时需要密钥。`,
        ),
        button(t(`Log in as ${name}`, `以 ${name} 登录`), () => logIn(), "primary"),
        linkButton(t("Cancel", "取消"), "/"),
      );
    } else await logIn();
  };
  if (login) begin();
  else
    say(
      t("Scan your card again. The link is not kept.", "请再扫一次登录卡，链接不会被保存。"),
      byHand,
    );
  return { element };
}
