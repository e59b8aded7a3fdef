// What help would cost. The server says so before it gives any, and the player is asked.

/** @import { ReplyOf } from "./types.js" */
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
