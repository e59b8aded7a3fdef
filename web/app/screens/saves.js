// A named player's saves.

/** @import { SaveRow } from "protocol" */
import { confirm } from "../dialog.js";
import { button, card, facts, field, fill, form, h, row } from "../dom.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { start } from "../router.js";
import { ask } from "../wire.js";
import { moves, t, title } from "../words.js";

/** @type {(save: SaveRow) => string} */
function described({ level, moves: count, date }) {
  return `${title(level)} · ${moves(count)} · ${date}`;
}

/** @type {() => HTMLElement} */
export function saves() {
  const list = h("ul", { class: "list" });
  const name = field(t("Call it", "存档名"), { value: "1" });
  /** @type {() => Promise<void>} */
  const load = async () => {
    const reply = await ask("saves");
    if (reply.reply !== "saves") return;
    const { rows } = reply;
    let free = 1;
    while (rows.some(({ slot }) => slot === String(free))) free += 1;
    name.querySelector("input")?.setAttribute("value", String(free));
    fill(list, rows.map(entry));
  };
  /** @type {(save: SaveRow) => Promise<void>} */
  const remove = async (save) => {
    const question = t(`Delete the save ${save.slot}?`, `要删除存档 ${save.slot} 吗？`);
    if (!(await confirm(question, described(save), t("Delete", "删除")))) return;
    const refusal = reason(await ask(`saves delete ${save.slot}`));
    if (refusal) toast(refusal);
    await load();
  };
  /** @type {(save: SaveRow) => HTMLElement} */
  const entry = (save) =>
    h(
      "li",
      {},
      h("span", {}, h("b", {}, save.slot), facts(title(save.level), moves(save.moves), save.date)),
      row(
        button(t("Delete", "删除"), () => remove(save), "link"),
        button(t("Load", "读取"), () => start(`load ${save.slot}`)),
      ),
    );
  const saver = form(name, t("Save this game", "保存当前对局"), async ([typed]) => {
    const existing = await ask("saves");
    if (existing.reply !== "saves") return reason(existing);
    const slot = typed.normalize("NFKC").toLowerCase();
    const old = existing.rows.find((save) => save.slot === slot);
    const question = t(`Save over ${slot}?`, `要覆盖存档 ${slot} 吗？`);
    if (old && !(await confirm(question, described(old), t("Save over it", "覆盖")))) return "";
    const reply = await ask(`save ${typed}`);
    await load();
    return reason(reply);
  });
  load();
  const about = t(
    "Every game is kept by itself. A save is a position to come back to.",
    "每一局都会自动保留；存档可以让你回到某个局面。",
  );
  return card(t("Saves", "存档"), h("p", {}, about), list, saver);
}
