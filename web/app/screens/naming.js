// Taking a name, which can be done from any screen without leaving it.

import { closeDialog, dialog } from "../dialog.js";
import { field, form, h } from "../dom.js";
import { askWithNewCookie } from "../identity.js";
import { reason } from "../refusals.js";
import { copyable } from "../sharing.js";
import { t } from "../words.js";

/**
 * Gives a command that makes a key, and shows that once. Returns the reason for a refusal.
 * @type {(line: string, whenDone?: () => void) => Promise<string>}
 */
export async function claim(line, whenDone) {
  const reply = await askWithNewCookie(line);
  if (reply.reply !== "named") return reason(reply);
  whenDone?.();
  const advice = t(
    "This browser remembers you. To log in anywhere else you need your name and this key, which is shown only now. Keep it.",
    "这个浏览器会记住你。在别处登录需要你的名字和这个密钥。密钥只显示这一次，请保存好。",
  );
  dialog(t(`You are ${reply.name}`, `你好，${reply.name}`), [
    h("p", {}, advice),
    copyable(t("Key", "密钥"), reply.key),
  ]);
  return "";
}

/** @type {(whenDone?: () => void) => HTMLElement[]} */
export function nameForm(whenDone) {
  const about = t(
    "A guest's results expire. With a name they stay, and there is no password or email.",
    "游客的成绩会过期。起名后永久保留，不需要密码或邮箱。",
  );
  const name = field(t("Name", "名字"), { maxlength: 40 });
  return [
    h("p", {}, about),
    form(name, t("Take it", "确定"), ([typed]) => claim(`name ${typed}`, whenDone)),
  ];
}

/** Asks for a name over the current screen. @type {() => Promise<boolean>} */
export function chooseName() {
  return dialog(t("Choose a name", "起个名字"), nameForm(closeDialog));
}
