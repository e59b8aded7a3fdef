// What the bar says on every screen: how the connection stands, and how much is unread.

/** @import { Child } from "./dom.js" */
import { button, fill, h } from "./dom.js";
import { waitingChallenges } from "./inbox.js";
import { observers, state } from "./state.js";
import { connect, link, lose } from "./wire.js";
import { t } from "./words.js";

/** In milliseconds. A connection that is back sooner is not worth a word. */
const BLINK = 1500;
const REFUSALS = /** @type {Record<string, string>} */ ({
  banned: t("The admin has banned your network from this server.", "你所在的网络已被管理员封禁。"),
  crowded: t(
    "Your network has as many connections as this server allows. This page keeps trying, and the admin can raise the limit.",
    "你所在网络的连接数已达到上限。本页会继续尝试，管理员也可以提高上限。",
  ),
  full: t("The server is full. This page keeps trying.", "服务器已满，本页会继续尝试。"),
});
const banner = h("div", { class: "banner", role: "status" });
document.querySelector("header")?.append(banner);

/** Returns what to say of the connection, and a button if there is something to do. @type {() => [string, Child?] | undefined} */
function linkStatus() {
  const { ended, isUp, isInDoubt, refusal, downSince } = link;
  const doubt = t(
    "The server cannot use its database just now, so you are a guest for now.",
    "服务器暂时无法使用数据库，你暂时是游客。",
  );
  if (isUp) return isInDoubt ? [doubt, button(t("Try again", "重试"), lose)] : undefined;
  if (ended?.event === "idle") return undefined;
  if (ended?.event === "taken_over") {
    const text = t("You are playing in another window.", "你正在另一个窗口里玩。");
    return [text, button(t("Play here", "在这里玩"), connect)];
  }
  if (ended) return [ended.message, button(t("Reconnect", "重新连接"), connect)];
  if (refusal) return [REFUSALS[refusal]];
  if (Date.now() - downSince < BLINK) return undefined;
  return state.player.name
    ? [t("Reconnecting… Your moves are kept.", "正在重新连接……你的走法不会丢失。")]
    : [t("Connecting…", "正在连接……")];
}

/** Shows `unread` on the bar's link to `address`, unless it is 0. @type {(address: string, unread: number) => void} */
function showBadge(address, unread) {
  const anchor = document.querySelector(`nav a[href="${address}"]`);
  const old = anchor?.querySelector(".unread");
  const badge =
    unread > 0 &&
    h("span", { class: "unread" }, unread, h("span", { class: "unseen" }, t(" new", " 条未读")));
  if (badge && old?.isEqualNode(badge)) return;
  old?.remove();
  if (badge) anchor?.append(badge);
}

observers.add(() => {
  const status = linkStatus();
  fill(banner, status && [h("p", {}, status[0]), status[1]]);
  showBadge(
    "/people",
    state.inbox.reduce((sum, { unread }) => sum + unread, 0),
  );
  showBadge("/compete", waitingChallenges().length);
});
