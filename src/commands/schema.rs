//! Tests that the published JSON Schema matches the types.

#![expect(dead_code, clippy::large_enum_variant, reason = "only the shapes are used")]

use crate::modes::schema::{ModeEvents, ModeReplies};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::render::json::{EventObject, ReplyObject};

pub use crate::coach::{ExerciseJson as Exercise, StageJson as Stage};

/// One line from a klotski server in JSON mode. Later releases may add fields, kinds and codes.
#[derive(JsonSchema)]
#[schemars(untagged, title = "klotski JSON mode")]
enum Line {
    Reply(Box<Reply>),
    Event(Box<Event>),
}

#[derive(JsonSchema)]
#[schemars(transparent)]
struct Reply(ReplyObject<Replies>);

#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct Event(EventObject<Events>);

#[derive(JsonSchema)]
#[schemars(untagged)]
enum Replies {
    Common(crate::render::json::CommonJson),
    Help(super::help::HelpJson),
    Play(crate::play::PlayJson),
    Coach(crate::coach::CoachJson),
    Scores(crate::scores::ScoresJson),
    Chat(crate::chat::ChatJson),
    Club(crate::clubs::ClubJson),
    Account(crate::accounts::AccountJson),
    Mode(ModeReplies),
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum Events {
    Connection(super::event::EventJson<'static>),
    Notice(crate::chat::notice::NoticeJson),
    Mode(ModeEvents),
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/protocol.schema.json");
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let schema =
        serde_json::to_string_pretty(&generator.into_root_schema_for::<Line>()).unwrap() + "\n";
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(path, &schema).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap();
    assert!(published == schema, "the types have changed; run this test with INSTA_UPDATE=always");
}
