// Builds elements. Strings only ever become text nodes, so nothing that a player wrote is markup.

/** @typedef {Node | string | number | null | undefined | false | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Props */

export const ART = new URL("../art.svg", import.meta.url).pathname;

/** @type {(children: Child[]) => (Node | string)[]} */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (child instanceof Node) return [child];
    return child || child === 0 ? [String(child)] : [];
  });
}

/** @type {<E extends Element>(element: E, props: Props, children: Child[]) => E} */
function build(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, props?: Props, ...children: Child[])
 *   => HTMLElementTagNameMap[T]}
 */
export function h(tag, props = {}, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * @type {<T extends keyof SVGElementTagNameMap>(tag: T, props?: Props, ...children: Child[])
 *   => SVGElementTagNameMap[T]}
 */
export function svg(tag, props = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Replaces the children, unless the new ones look the same. That keeps the focus, and a press that
 * is under way. A button whose action differs must therefore also differ in its text or attributes.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export function fill(element, ...children) {
  const fresh = /** @type {Element} */ (element.cloneNode());
  fresh.append(...nodes(children));
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/**
 * Makes `lines` the children of `log`, and scrolls to any that are new. Those that are there already
 * stay, so that a screen reader reads only the new ones.
 * @type {(log: Element, lines: Element[]) => void}
 */
export function fillLog(log, lines) {
  while (log.firstChild && !log.firstChild.isEqualNode(lines[0] ?? null)) log.firstChild.remove();
  const kept = [...log.children];
  const differing = kept.findIndex((line, index) => !line.isEqualNode(lines[index] ?? null));
  for (const line of differing < 0 ? [] : kept.slice(differing)) line.remove();
  const added = lines.slice(log.children.length);
  log.append(...added);
  if (added.length) log.scrollTop = log.scrollHeight;
}

/** @type {(name: string) => SVGElement} */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", "aria-hidden": "true" },
    svg("use", { href: `${ART}#${name}` }),
  );
}

/**
 * Returns a handler that does nothing while what `action` last returned is pending, so that a double tap
 * acts once.
 * @type {(action: () => unknown) => () => Promise<void>}
 */
function oneAtATime(action) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    const pending = action();
    if (!(pending instanceof Promise)) return;
    isBusy = true;
    await pending.finally(() => {
      isBusy = false;
    });
  };
}

/** @type {(label: Child, action: () => unknown, kind?: string) => HTMLButtonElement} */
export function button(label, action, kind = "") {
  return h(
    "button",
    { type: "button", class: `button ${kind}`, onclick: oneAtATime(action) },
    label,
  );
}

/** @type {(label: Child, href: string, kind?: string) => HTMLAnchorElement} */
export function linkButton(label, href, kind = "") {
  return h("a", { class: `button ${kind}`, href }, label);
}

/** @type {(name: string, label: string, action: () => unknown) => HTMLButtonElement} */
export function tool(name, label, action) {
  const onclick = oneAtATime(action);
  return h("button", { type: "button", class: "tool", onclick }, icon(name), h("span", {}, label));
}

/** @type {(...children: Child[]) => HTMLElement} */
export function row(...children) {
  return h("div", { class: "row" }, children);
}

/** A line of small print that breaks only between its parts. @type {(...parts: (string | false)[]) => HTMLElement} */
export function facts(...parts) {
  const spans = parts
    .filter(Boolean)
    .map((part, index) => [index > 0 && " · ", h("span", {}, part)]);
  return h("small", { class: "facts" }, spans);
}

/** A figure with its label under it. @type {(value: Child, label: string, kind?: string) => HTMLElement} */
export function count(value, label, kind = "") {
  return h("p", { class: `count ${kind}` }, h("b", {}, value), " ", h("span", {}, label));
}

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), children);
}

/** @type {(label: string, props?: Props) => HTMLElement} */
export function field(label, props = {}) {
  const input = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    ...props,
  });
  return h("label", { class: "field" }, h("span", {}, label), input);
}

/**
 * `submit` gets the fields' values, and gives the reason if it refuses them. The form is
 * disabled until it has answered.
 * @type {(fields: Child, label: string,
 *   submit: (values: string[]) => Promise<string | undefined | void>) => HTMLFormElement}
 */
export function form(fields, label, submit) {
  const problem = h("p", { class: "problem", role: "alert" });
  const submitter = h("button", { class: "button" }, label);
  const element = h("form", { class: "row" }, fields, submitter, problem);
  const inputs = [...element.querySelectorAll("input")];
  /** A field is only made read-only, so that a phone's keyboard stays open. @type {(isWaiting: boolean) => void} */
  const wait = (isWaiting) => {
    submitter.disabled = isWaiting;
    for (const input of inputs) input.readOnly = isWaiting;
  };
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (submitter.disabled) return;
    const hadFocus = document.activeElement === submitter;
    wait(true);
    try {
      problem.textContent = (await submit(inputs.map((input) => input.value.trim()))) ?? "";
    } finally {
      wait(false);
    }
    if (hadFocus && document.activeElement === document.body) submitter.focus();
    if (!problem.textContent) element.reset();
  });
  return element;
}
