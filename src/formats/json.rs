//! Recognises and parses JSON, locating any syntax error in the text.

use serde::de::DeserializeOwned;

use super::{Fault, ReadError};
use crate::text::Plain;

/// Returns whether `text` begins like a JSON object. `{` can also be a piece, so what follows it
/// decides.
pub fn is_json(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|c| "\"'}“".contains(c)))
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| fault(text, &error))
}

pub fn fault(text: &str, error: &serde_json::Error) -> ReadError {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    Fault::Syntax(Plain::new(&error.to_string(), 200)).at(offset..offset)
}
