// Commands for one of the player's clubs.

/** @import { Reply } from "./types.js" */
import { state } from "./state.js";
import { ask } from "./wire.js";

/**
 * Gives `line` with the club `id` as the one that it acts on. If that club cannot be chosen, the line is not sent.
 * @type {(id: string, line: string) => Promise<Reply>}
 */
export async function askIn(id, line) {
  const chosen = state.clubs[0]?.id === id ? undefined : await ask(`club ${id}`);
  return chosen?.ok === false ? chosen : ask(line);
}
