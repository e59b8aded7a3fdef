// Text and links for the player to pass on.

import { button, fill, h, row } from "./dom.js";
import { t } from "./words.js";

/**
 * Copies the text of `area`, and returns whether that worked. A page without TLS has no clipboard API,
 * and a browser inside a chat app may refuse it.
 * @type {(area: HTMLTextAreaElement) => Promise<boolean>}
 */
async function copy(area) {
  area.focus();
  area.setSelectionRange(0, area.value.length);
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(area.value);
    return true;
  } catch {
    return false;
  }
}

/** Shows `text`, with buttons to copy or send it. @type {(label: string, text: string) => HTMLElement} */
export function copyable(label, text) {
  const rows = Math.min(5, text.split("\n").length + 1);
  const area = h("textarea", { readonly: true, rows, "aria-label": label }, text);
  const problem = h("p", { class: "problem", role: "alert" });
  const copier = button(t("Copy", "复制"), async () => {
    if (await copy(area)) fill(copier, t("Copied", "已复制"));
    else fill(problem, t("Select the text and copy it by hand.", "请选中文字后手动复制。"));
  });
  const sender =
    "share" in navigator &&
    button(t("Send", "发送"), () => navigator.share({ text }).catch(() => {}));
  return h("div", { class: "copyable" }, area, row(copier, sender), problem);
}

/** Returns whether the page was opened by an address that no other computer can use. @type {() => boolean} */
export function isLocal() {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
}

/** Shows the link to `address` on this site, as {@link copyable} does. @type {(address: string) => HTMLElement} */
export function copyableLink(address) {
  const element = copyable(t("Link", "链接"), location.origin + address);

  const warning = t("It works only on this computer.", "此链接只在本机有效。");
  if (isLocal()) element.querySelector(".row")?.append(h("small", {}, warning));
  return element;
}
