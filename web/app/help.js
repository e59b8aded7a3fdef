// What help would cost. The server says so before it gives any, and the player is asked.

/** @import { ReplyOf } from "./types.js" */
import { confirm } from "./dialog.js";
import { toast } from "./notices.js";
import { reason } from "./refusals.js";
import { OFFLINE, ask, link } from "./wire.js";
import { t } from "./words.js";

/** Returns the sentence that states a cost, or nothing if the player has nothing to lose. @type {(quote: ReplyOf<"cost">) => string} */
export function costText({ cost, loss }) {
  if (!loss) return "";
  return cost.unranks === "layout"
    ? t(
        "After this, none of your games on this level is ranked for 24 hours.",
        "看过之后，你在这一关的对局 24 小时内都不计入排行。",
      )
    : t(
        "With this help, this game is not ranked. You can restart for one that is.",
        "看过之后，本局不计入排行；重来的一局仍可计入。",
      );
}

/** Gives `line` without waiting for a lost connection, and shows any refusal. @type {import("./wire.js").Request} */
export async function command(line) {
  const reply = link.isUp || link.ended ? await ask(line) : OFFLINE;
  if (!reply.ok) toast(reason(reply));
  return reply;
}

/**
 * Returns whether `line` is to be given. If it would cost a ranking, the player is asked the `question`.
 * @type {(line: string, question: string, yes: string) => Promise<boolean>}
 */
export async function isWanted(line, question, yes) {
  const quote = await command(`cost ${line}`);
  return quote.reply === "cost" && (!quote.loss || confirm(question, costText(quote), yes));
}
