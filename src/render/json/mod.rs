//! The parts of JSON mode that every feature uses.
//!
//! Programs rely on every field, so fields may be added but never changed. The comments on JSON types are
//! the descriptions in `docs/protocol.schema.json`.

mod codes;
mod error;
mod game;
mod picture;
mod ranking;

pub use codes::ErrorCode;
use error::ErrorJson;
pub use error::{ErrorCause, ErrorParts};
pub use game::{GameJson, KindJson, OwnGameJson, TitleJson};
pub use picture::Picture;
pub use ranking::{PointsRow, Ranked, RankingJson};

use serde::Serialize;
use serde_json::value::RawValue;

use super::Render;
use super::page::Page;
use super::voice::Voice;

/// A value that has been serialised.
pub type Json = Box<RawValue>;

/// The reply to a line. Each line gets exactly one.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Reply"))]
pub struct ReplyObject<T> {
    ok: bool,
    #[serde(flatten)]
    fields: T,
    /// The text that text mode shows beside the board, unless that is a table or an export. The wording
    /// may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// The game. Present in any reply about the board, including a refused move.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<GameJson>,
    /// The identity of `game`, or of `next` if the reply has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    own: Option<OwnGameJson>,
}

/// Something that the server says unasked.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Event"))]
pub struct EventObject<T> {
    #[serde(flatten)]
    pub fields: T,
    /// The line by which a guest can come back. Present when the server is disconnecting them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// The text that text mode shows for this event. The wording may change.
    pub message: String,
    /// The identity of the event's `game`, if that is the player's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnGameJson>,
}

/// The replies that any feature may give.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum CommonJson {
    Refused {
        error: ErrorJson,
    },
    /// The reply to a change of language, output mode or other preference.
    Set,
}

/// Returns the object for a successful reply: `fields`, plus the text and the game of `shown`.
pub fn reply(shown: &dyn Render, voice: Voice, fields: impl Serialize) -> Json {
    let message = Some(message(shown, voice)).filter(|message| !message.is_empty());
    raw(&ReplyObject { ok: true, fields, message, game: game(shown, voice), own: own(shown) })
}

/// Returns the object for a table or an export. There is no message, which would only repeat `fields`.
pub fn data(fields: impl Serialize) -> Json {
    raw(&ReplyObject { ok: true, fields, message: None, game: None, own: None })
}

/// Returns the object for a refusal.
pub fn refusal(shown: &dyn Render, voice: Voice, code: ErrorCode, parts: ErrorParts) -> Json {
    let fields =
        CommonJson::Refused { error: ErrorJson { code, message: message(shown, voice), parts } };
    raw(&ReplyObject {
        ok: false,
        fields,
        message: None,
        game: game(shown, voice),
        own: own(shown),
    })
}

/// Returns the object for an event.
pub fn event(shown: &dyn Render, voice: Voice, fields: impl Serialize) -> Json {
    raw(&EventObject { fields, login: None, message: message(shown, voice), own: own(shown) })
}

pub fn raw(value: &impl Serialize) -> Json {
    serde_json::value::to_raw_value(value).expect("structs of strings and numbers always serialise")
}

/// Returns what text mode says for `shown`, without wrapping.
pub fn message(shown: &dyn Render, voice: Voice) -> String {
    let mut out = String::new();
    let mut page =
        Page { width: usize::MAX, ..Page::new(&mut out, voice.without_color().within(0)) };
    super::words(&mut page, shown);
    out.trim().replace("\r\n", "\n")
}

fn game(shown: &dyn Render, voice: Voice) -> Option<GameJson> {
    shown.game().map(|game| GameJson::new(game, voice))
}

pub fn own(shown: &dyn Render) -> Option<OwnGameJson> {
    shown.latest_game().and_then(OwnGameJson::new)
}
