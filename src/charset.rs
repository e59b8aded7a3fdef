//! The character sets that a player's terminal may use.

use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK};
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Charset {
    #[default]
    Utf8,
    Gbk,
    Big5,
    Ascii,
}

impl Charset {
    fn double_byte(self) -> Option<&'static Encoding> {
        match self {
            Self::Gbk => Some(GBK),
            Self::Big5 => Some(BIG5),
            Self::Utf8 | Self::Ascii => None,
        }
    }

    /// `None` if `bytes` are not whole characters.
    pub fn decode(self, bytes: Vec<u8>) -> Option<String> {
        let Some(encoding) = self.double_byte() else { return String::from_utf8(bytes).ok() };
        encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned)
    }

    /// The length of the last character in `line`.
    pub fn last_length(self, line: &[u8]) -> usize {
        if self.double_byte().is_none() {
            return 1 + line
                .iter()
                .rev()
                .take(3)
                .take_while(|byte| (0x80..0xc0).contains(*byte))
                .count();
        }
        // A second byte can look like ASCII, but any run of high bytes begins with a first byte.
        let high = line.iter().rev().skip(1).take(1024).take_while(|byte| !byte.is_ascii()).count();
        1 + high % 2
    }

    /// What the set lacks keeps its width, so that boards and tables stay in line; JSON escapes it.
    pub fn encode(self, text: String, is_json: bool) -> Vec<u8> {
        if self == Self::Utf8 {
            return text.into_bytes();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            let encoded = |c: char| {
                let mut utf8 = [0; 4];
                let (encoded, _, is_lacking) = self.double_byte()?.encode(c.encode_utf8(&mut utf8));
                (!is_lacking).then(|| encoded.into_owned())
            };
            if c.is_ascii() {
                bytes.push(c as u8);
            } else if is_json {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    bytes.extend(format!("\\u{unit:04x}").bytes());
                }
            } else if let Some(encoded) = encoded(c).or_else(|| encoded(text::traditional(c))) {
                bytes.extend(encoded);
            } else {
                bytes.extend(std::iter::repeat_n(b'?', c.width().unwrap_or(0)));
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn big5_can_write_every_sentence_and_layout_name() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let folders = [
            "src/view",
            "src/view/screen",
            "src/view/text",
            "src/session",
            "src/session/commands",
            "config/layouts",
        ]
        .map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
        let text: String = folders
            .into_iter()
            .flatten()
            .filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok())
            .collect();
        let lacking: String = text
            .chars()
            .filter(|&c| !c.is_ascii() && Charset::Big5.encode(c.into(), false).is_ascii())
            .collect();
        assert_eq!(lacking, "");
    }
}
