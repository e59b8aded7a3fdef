//! Keeps the published schema equal to the types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::{EventObject, ReplyObject};

/// One line from a klotski server in JSON mode. Later releases may add fields, kinds and codes.
#[derive(JsonSchema)]
#[schemars(untagged, title = "klotski JSON mode")]
#[expect(dead_code, reason = "only its shape is used")]
enum Line {
    Reply(Box<ReplyObject>),
    Event(Box<EventObject>),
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
