//! The character sets that a player's terminal may use.

use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK};
use serde::{Deserialize, Serialize};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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

    /// Decodes `bytes`. Returns `None` if they are not whole characters.
    pub fn decode(self, bytes: Vec<u8>) -> Option<String> {
        let Some(encoding) = self.double_byte() else { return String::from_utf8(bytes).ok() };
        encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned)
    }

    /// Returns the length in bytes of the last character in `line`.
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

    /// Returns the cells that `c` takes. A double-byte terminal gives one to each byte, so its quotation
    /// marks, dashes and accented letters are as wide as Chinese.
    pub fn char_width(self, c: char) -> usize {
        // Chat is measured once for everyone who hears it, so the usual cases skip the tables.
        match c {
            ' '..='~' => 1,
            '\u{4e00}'..='\u{9fff}' => 2,
            _ => match c.width().unwrap_or(0) {
                1 => self.encode_char(c).map_or(1, |bytes| bytes.len()),
                width => width,
            },
        }
    }

    pub fn width(self, text: &str) -> usize {
        match self.double_byte() {
            Some(_) => text.chars().map(|c| self.char_width(c)).sum(),
            None => text.width(),
        }
    }

    fn encode_char(self, c: char) -> Option<Vec<u8>> {
        let mut utf8 = [0; 4];
        let (bytes, _, is_lacking) = self.double_byte()?.encode(c.encode_utf8(&mut utf8));
        // The web's Big5 adds Hong Kong's characters, in codes that Windows leaves empty.
        let is_added = self == Self::Big5
            && !matches!(*bytes, [0xa1..=0xa2 | 0xa4..=0xc5 | 0xc9..=0xf9, _] | [0xa3, ..=0xbf | 0xe1] | [0xc6, ..=0x7e]);
        (!is_lacking && !is_added).then(|| bytes.into_owned())
    }

    /// Encodes `text`. A character that the set lacks becomes `?`s of the same width, so that boards and
    /// tables stay in line. JSON has every non-ASCII character escaped instead.
    pub fn encode(self, text: String, is_json: bool) -> Vec<u8> {
        if self == Self::Utf8 {
            return text.into_bytes();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            if c.is_ascii() {
                bytes.push(c as u8);
            } else if is_json {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    bytes.extend(format!("\\u{unit:04x}").bytes());
                }
            } else if let Some(encoded) =
                self.encode_char(c).or_else(|| self.encode_char(text::traditional(c)))
            {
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
    fn big5_is_the_one_that_windows_has() {
        let sent = |text: &str| Charset::Big5.encode(text.to_owned(), false);
        assert_eq!(sent("帮样无"), sent("幫樣無"));
        assert_eq!(sent("帮"), [0xc0, 0xb0]);
        assert_eq!(sent("①"), b"?");
    }

    #[test]
    fn on_a_double_byte_terminal_each_byte_is_a_cell() {
        for charset in [Charset::Gbk, Charset::Big5] {
            assert_eq!(charset.width("“a”—"), 7);
            for c in (' '..'\u{3400}').filter(|&c| text::is_visible(c)) {
                assert_eq!(charset.char_width(c), charset.encode(c.into(), false).len(), "{c}");
            }
        }
        assert_eq!(Charset::Utf8.width("“a”—"), 4);
    }

    #[test]
    fn big5_can_write_every_sentence_and_layout_name() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let folders = "accounts chat coach commands modes play render scores session net/screen net/output.rs net/refusal.rs";
        let sources = folders.split(' ').map(|folder| root.join("src").join(folder));
        let (mut paths, mut text) = (Vec::from_iter(sources), String::new());
        paths.extend(["config/layouts", "config/packs"].map(|folder| root.join(folder)));
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if !path.ends_with("tests.rs") {
                text += &std::fs::read_to_string(path).unwrap();
            }
        }
        let lacking: String = text
            .chars()
            .filter(|&c| !c.is_ascii() && Charset::Big5.encode(c.into(), false).is_ascii())
            .collect();
        assert_eq!(lacking, "");
    }
}
