// The levels and packs as thumbnails, with the player's progress.

/** @import { LayoutRow, PackRow } from "protocol" */
/** @import { Screen } from "../types.js" */
import { thumbnail } from "../art.js";
import { button, fill, h, linkButton, row } from "../dom.js";
import { read } from "../position.js";
import { reason } from "../refusals.js";
import { path, start } from "../router.js";
import { ask } from "../wire.js";
import { moves, nameOf, t } from "../words.js";
import { stars } from "./ending.js";

/** In milliseconds, from the last key to the search. */
const TYPING = 250;
/** The word for which `layouts` lists the levels that have been added lately. */
const NEW = "new";

/** @type {(level: LayoutRow) => HTMLElement} */
export function tile(level) {
  const { id, best, solved, playing, optimal, best_known, picture } = level;
  const known = optimal.moves ?? best_known?.moves;
  const bound = optimal.moves === null ? "≤ " : "";
  const length = known ? bound + moves(known) : "?";
  const detail =
    best === null
      ? solved
        ? t("Solved", "已过关")
        : length
      : [stars(best, optimal.moves), ` ${best}/${known ? bound + known : "?"}`];
  const content = [
    picture && thumbnail(read(picture)),
    h("b", {}, nameOf(level)),
    h(
      "small",
      {},
      playing ? t(`In progress: ${moves(playing)}`, `进行中：${moves(playing)}`) : detail,
    ),
  ];
  return h(
    "li",
    {},
    h("a", { class: playing ? "tile playing" : "tile", href: path("play", id) }, content),
  );
}

/** @type {(packs: PackRow[], newLevels: number, chosen: string) => HTMLElement[]} */
function tabs(packs, newLevels, chosen) {
  const main = h(
    "a",
    { href: "/levels", "aria-current": !chosen && "page" },
    t("Huarong Dao", "华容道"),
  );
  const others = packs.map((pack) => {
    const props = { href: path("levels", pack.id), "aria-current": pack.id === chosen && "page" };
    return h(
      "a",
      props,
      nameOf(pack) ?? pack.id,
      " ",
      h("small", {}, `${pack.solved}/${pack.layouts}`),
    );
  });
  if (newLevels === 0 || packs.some((pack) => pack.id === NEW)) return [main, ...others];
  const recent = h(
    "a",
    { href: path("levels", NEW), "aria-current": chosen === NEW && "page" },
    t("New", "新关卡"),
    " ",
    h("small", {}, `${newLevels}`),
  );
  return [main, recent, ...others];
}

/** @type {(pack: string) => Screen} */
export function levels(pack) {
  const search = h("input", {
    type: "search",
    placeholder: t("Search", "搜索"),
    "aria-label": t("Search the levels", "搜索关卡"),
  });
  const [packs, list] = [h("div", { class: "tabs" }), h("ul", { class: "tiles" })];
  const [about, more] = [h("p", { class: "faint", role: "status" }), row()];
  let [asked, timer] = [0, 0];

  /** @type {(page: number) => Promise<void>} */
  const load = async (page) => {
    const ticket = ++asked;
    const reply = await ask(`layouts pictures ${pack} ${search.value} page ${page}`);
    if (ticket !== asked) return;
    if (page === 1) list.replaceChildren();
    if (reply.reply !== "layouts") return fill(about, reason(reply));
    const { rows } = reply;
    list.append(...rows.map(tile));
    more.replaceChildren(
      page < (reply.pages ?? 1) ? button(t("Show more", "显示更多"), () => load(page + 1)) : "",
    );
    const { author, licence } = (pack && reply.packs[0]) || {};
    const solved = t(
      `${reply.solved} of ${reply.layouts} solved`,
      `已过 ${reply.solved} 关，共 ${reply.layouts} 关`,
    );
    const summary = [solved, author, licence].filter(Boolean).join(" · ");
    fill(about, rows.length ? summary : t("Nothing fits.", "没有符合的关卡。"));
  };
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => load(1), TYPING);
  });
  Promise.all([ask("layouts packs"), ask(`layouts pictures ${NEW}`)]).then(([all, recent]) => {
    const newLevels = recent.reply === "layouts" ? (recent.layouts ?? 0) : 0;
    if (all.reply === "layouts") fill(packs, tabs(all.packs, newLevels, pack));
  });
  load(1).then(() => scrollTo(0, history.state?.scroll ?? 0));

  const extras = row(
    linkButton(t("Draw your own", "自己画一关"), "/editor", "link"),
    button(t("Random board", "随机一局"), () => start("random"), "link"),
    linkButton(t("Your games", "我的对局"), "/games", "link"),
    button(t("Your mistakes", "错题"), () => start("drill"), "link"),
  );
  return {
    element: h(
      "div",
      { class: "page wide" },
      h("div", { class: "title" }, h("h1", {}, t("Levels", "关卡")), search),
      extras,
      packs,
      about,
      list,
      more,
    ),
  };
}
