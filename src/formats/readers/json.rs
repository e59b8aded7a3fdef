//! The JSON formats, which are told apart by their keys.

use serde_json::{Map, Value};

use super::{Claim, Input};
use crate::formats::json::{is_json, parse};
use crate::formats::{Document, ReadError, console, layout_file, save};

fn has_key(input: &Input<'_>, keys: &[&str]) -> Result<bool, ReadError> {
    let object: Value = parse(input.text)?;
    Ok(keys.iter().any(|key| object.get(key).is_some()))
}

/// Reads a saved game. An object that is not valid JSON is taken for a save that was copied badly.
pub fn save(input: &Input<'_>) -> Option<Claim> {
    let is_own = is_json(input.text) && has_key(input, &["version", "layout"]).unwrap_or(true);
    (is_own && !has_key(input, &["Chessmen", "blocks", "grid"]).unwrap_or(false))
        .then(|| Claim::Certain(save::read(input.text)))
}

pub fn console(input: &Input<'_>) -> Option<Claim> {
    let is_own = is_json(input.text) && has_key(input, &["Chessmen", "Array"]).unwrap_or(false);
    let read = || parse::<console::Board>(input.text)?.layout(input.text).map(Document::from);
    is_own.then(|| Claim::Certain(read()))
}

/// Reads a JSON object with the keys of a layout file. Its pictures may be arrays of rows.
pub fn layout_file(input: &Input<'_>) -> Option<Result<Document, ReadError>> {
    let object: Map<String, Value> = parse(input.text).ok()?;
    let line = |(key, value): (&String, &Value)| match value {
        Value::Array(_) => format!("{key:?} = {}\n", Value::from(value.to_string())),
        _ => format!("{key:?} = {value}\n"),
    };
    let toml: String = object.iter().filter(|(_, value)| !value.is_null()).map(line).collect();
    object
        .contains_key("grid")
        .then(|| layout_file::read(&toml, input.convention).map_err(|error| error.fault.into()))
}
