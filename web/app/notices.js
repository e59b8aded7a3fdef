// What is said over any screen.

/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

const MOST_TOASTS = 2;
/** In milliseconds. How long a toast stays, if it only tells and if it offers something to do. */
const STAY = { telling: 6000, offering: 12000 };
const spoken = h("div", { class: "unseen", role: "status" });
const toasts = h("div", { class: "toasts", role: "status" });
document.body.append(spoken, toasts);

/** For screen readers alone. @type {(text: string) => void} */
export function announce(text) {
  spoken.replaceChildren(h("p", {}, text));
}

/** Shows `text` for a while, or until it is tapped. @type {(text: string, action?: Child) => void} */
export function toast(text, action) {
  const element = h(
    "div",
    { class: "toast", onclick: () => element.remove() },
    h("p", {}, text),
    action,
  );
  toasts.append(element);
  if (toasts.children.length > MOST_TOASTS) toasts.firstChild?.remove();
  setTimeout(() => element.remove(), action ? STAY.offering : STAY.telling);
}
