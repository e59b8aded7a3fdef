//! Turns a file, however it was saved, into text with plain line ends.

use std::str::FromStr;

use serde::Deserialize;

use super::Fault;
pub use super::error::{MAX_BYTES, MAX_COLLECTION_BYTES};
use crate::text::Plain;

/// The encoding that a file is declared to have. A byte order mark in the file overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Encoding(&'static encoding_rs::Encoding);

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "'{0}' is no known encoding; use a label such as utf-8, gbk, big5, shift_jis or windows-1252"
)]
pub struct UnknownEncoding(Plain);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| UnknownEncoding(Plain::quote(label)))
    }
}

impl TryFrom<String> for Encoding {
    type Error = UnknownEncoding;

    fn try_from(label: String) -> Result<Self, UnknownEncoding> {
        label.parse()
    }
}

/// Decodes a file that holds one board, or settings.
#[cfg(feature = "server")]
pub fn decode(bytes: &[u8], encoding: Encoding) -> Result<String, Fault> {
    if bytes.len() > MAX_BYTES { Err(Fault::TooBig) } else { text_of(bytes, encoding) }
}

/// Decodes a file that may hold many boards.
pub fn decode_collection(bytes: &[u8], encoding: Encoding) -> Result<String, Fault> {
    if bytes.len() > MAX_COLLECTION_BYTES {
        Err(Fault::CollectionTooBig)
    } else {
        text_of(bytes, encoding)
    }
}

fn text_of(bytes: &[u8], Encoding(declared): Encoding) -> Result<String, Fault> {
    let (text, encoding, is_malformed) = declared.decode(bytes);
    let is_misfit = |c: char| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER);
    if let Some(offset) = text.find(is_misfit) {
        let line = text[..offset].matches('\n').count() + 1;
        return Err(match declared == encoding_rs::UTF_8 {
            true => Fault::NotUtf8(line),
            false => Fault::NotInEncoding { encoding: encoding.name(), line },
        });
    }
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Replaces with spaces what copying from a web page or a chat adds: code fences, no-break spaces,
/// and comments above JSON. Every byte keeps its offset.
pub fn unwrapped(text: &str) -> String {
    let is_json = text.lines().any(super::json::is_json);
    let is_keyed = is_json || super::layout_file::is_toml(text);
    let unwrap = |line: &str| {
        let start = line.trim_start();
        if start.starts_with("```")
            || (is_json && (start.starts_with("//") || start.starts_with("# ")))
        {
            " ".repeat(line.len())
        } else if is_keyed && line.contains(['=', ':']) {
            line.replace('\u{a0}', "  ")
        } else {
            line.to_owned()
        }
    };
    text.split('\n').map(unwrap).collect::<Vec<String>>().join("\n")
}
