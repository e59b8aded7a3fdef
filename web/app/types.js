// Names for the objects of JSON mode. The module "protocol" is generated from
// docs/protocol.schema.json when the types are checked, and nothing here reaches the browser.

/** @import * as Protocol from "protocol" */

/** @typedef {Protocol.Event} ServerEvent */
/** @typedef {Protocol.Error | {code: "offline", message: string}} Refusal */
/**
 * A reply, or the page's own refusal of a line that could not be sent.
 * @typedef {Protocol.Reply
 *   | {ok: false, reply: "refused", error: Refusal, game?: undefined, own?: undefined}} Reply
 */
/** @template {Reply["reply"]} Kind @typedef {Extract<Reply, {reply: Kind}>} ReplyOf */
/** @template {ServerEvent["event"]} Kind @typedef {Extract<ServerEvent, {event: Kind}>} EventOf */

/** @typedef {Protocol.Game & Protocol.OwnGame} OwnGame One of the player's games, with its identity. */
/** @typedef {Pick<Protocol.Game, "grid" | "floor" | "goal" | "pieces">} Picture */
/** @typedef {Pick<Protocol.Game, "layout" | "kind" | "name" | "name_zh" | "day">} Title */

/** @typedef {{element: HTMLElement, update?: () => void, leave?: () => void}} Screen */

export {};
