// Modal dialogs. They are built by hand, as Safari has the dialog element only from version 15.4.

/** @import { Child } from "./dom.js" */
import { lastOf } from "./arrays.js";
import { button, h, row } from "./dom.js";
import { t } from "./words.js";

/** @type {{element: HTMLElement, close: (isYes: boolean) => void}[]} The open dialogs, with the topmost last. */
const open = [];

/** @type {() => boolean} */
export function hasDialog() {
  return open.length > 0;
}

/** Closes the topmost dialog, as if it were cancelled. @type {() => void} */
export function closeDialog() {
  lastOf(open)?.close(false);
}

/** @type {(element: HTMLElement) => HTMLElement[]} */
function controlsOf(element) {
  return [...element.querySelectorAll("a, button:enabled, input, textarea")].filter(
    (control) => control instanceof HTMLElement,
  );
}

/**
 * Shows `content`, and returns whether the player has chosen `yes`. Without `yes` it can only be closed.
 * @type {(label: string, content: Child, yes?: string) => Promise<boolean>}
 */
export function dialog(label, content, yes) {
  return new Promise((resolve) => {
    const opener = document.activeElement;
    /** @type {(isYes: boolean) => void} */
    const close = (isYes) => {
      open.splice(open.indexOf(own), 1);
      backdrop.remove();
      if (opener instanceof HTMLElement || opener instanceof SVGElement) opener.focus();
      resolve(isYes);
    };
    const choices = row(
      yes && button(yes, () => close(true), "primary"),
      button(yes ? t("Cancel", "取消") : t("Close", "关闭"), () => close(false)),
    );
    const props = {
      class: "dialog",
      role: "dialog",
      "aria-modal": "true",
      "aria-label": label,
      tabindex: -1,
    };
    const element = h("div", props, h("h2", {}, label), content, choices);
    const [backdrop, own] = [h("div", { class: "backdrop" }, element), { element, close }];
    open.push(own);
    document.body.append(backdrop);
    (element.querySelector("input") ?? element).focus();
  });
}

/** @type {(label: string, text: string, yes: string) => Promise<boolean>} */
export function confirm(label, text, yes) {
  return dialog(label, h("p", {}, text), yes);
}

// Escape cancels, and Tab goes round within the dialog.
document.addEventListener("keydown", (event) => {
  const top = lastOf(open);
  if (top && event.key === "Escape") top.close(false);
  if (!top || event.key !== "Tab") return;
  event.preventDefault();
  const controls = controlsOf(top.element);
  const index = controls.findIndex((control) => control.matches(":focus"));
  const next = event.shiftKey ? Math.max(index, 0) - 1 : index + 1;
  controls[(next + controls.length) % controls.length].focus();
});
