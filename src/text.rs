//! Sanitises text from players and files, and normalises what Chinese input methods type.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// Text that is safe on a terminal and in a log: one line, no controls, nothing invisible.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Plain(Box<str>);

impl Plain {
    /// Keeps what is printable in `raw`, cut with `...` after `limit` characters.
    pub fn new(raw: &str, limit: usize) -> Self {
        let printable = printable(raw);
        let mut chars = printable.trim().chars();
        let mut kept: String = chars.by_ref().take(limit).collect();
        if chars.next().is_some() {
            kept.push_str("...");
        }
        Self(kept.into())
    }

    /// Makes a short excerpt of someone's input, to quote in an error.
    pub fn quote(raw: &str) -> Self {
        Self::new(raw, 24)
    }

    pub fn unless_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<String> for Plain {
    fn from(stored: String) -> Self {
        Self(printable(&stored).into())
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Real scripts stack few combining marks on a letter, and a tall stack draws over other lines.
const MAX_STACKED: usize = 2;

/// Removes escapes, controls and invisible characters, and turns all white space into plain spaces.
pub fn printable(raw: &str) -> String {
    let mut kept = String::with_capacity(raw.len());
    let mut stacked = 0;
    for c in raw.chars() {
        if c.is_whitespace() {
            kept.push(' ');
        } else if is_visible(c) {
            stacked = 0;
            kept.push(c);
        } else if is_combining_mark(c) && stacked < MAX_STACKED {
            stacked += 1;
            kept.push(c);
        }
    }
    kept
}

/// Returns whether `c` takes room on a terminal. Controls, joiners and direction overrides do not.
pub fn is_visible(c: char) -> bool {
    const BLANK_LOOKALIKES: [char; 3] = ['\u{115f}', '\u{2800}', '\u{3164}'];
    c.width().is_some_and(|width| width > 0)
        && !BLANK_LOOKALIKES.contains(&c)
        && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{fff9}'..='\u{fffb}')
}

/// Returns whether `text` has only letters, digits and `punctuation`, as a name or an id must.
/// Combining marks are allowed, because many scripts write vowels and tones with them.
#[cfg(feature = "server")]
pub fn is_word(text: &str, punctuation: &str) -> bool {
    /// Enough for Burmese, where a vowel has two parts and a tone follows.
    const MAX_COMBINING: usize = 4;

    // How many more combining marks the last character can carry.
    let mut room = 0;
    text.chars().all(|c| {
        if c.is_alphanumeric() && is_visible(c) {
            room = MAX_COMBINING;
            true
        } else if is_allowed_combining(c) && room > 0 {
            room -= 1;
            true
        } else {
            room = 0;
            punctuation.contains(c)
        }
    })
}

/// Returns whether `c` is a combining mark that is allowed in names, and visible on any letter.
#[cfg(feature = "server")]
pub fn is_allowed_combining(c: char) -> bool {
    use unicode_security::GeneralSecurityProfile;

    /// This dot cannot be seen on an i or a j.
    const DOT_ABOVE: char = '\u{307}';
    is_combining_mark(c) && c.identifier_allowed() && c != DOT_ABOVE
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Converts a full-width character or Chinese punctuation to ASCII, and leaves others unchanged.
pub fn narrow(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        '\u{3000}' | '\u{a0}' => ' ',
        '。' => '.',
        '、' => ',',
        _ => c,
    }
}

/// Converts `text` to lower case, with full-width characters in ASCII.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.chars().map(narrow).flat_map(char::to_lowercase).collect())
    }
}

/// Returns each simplified character that the server writes and Big5 lacks, with its traditional
/// form. The list grows with the server's sentences, so nothing stored may depend on it.
fn scripts() -> impl Iterator<Item = (char, char)> {
    let pairs = include_str!("text/traditional.txt").split_whitespace();
    pairs.filter_map(|pair| pair.chars().next().zip(pair.chars().nth(1)))
}

#[cfg(feature = "server")]
pub fn traditional(c: char) -> char {
    static FORMS: LazyLock<HashMap<char, char>> = LazyLock::new(|| scripts().collect());
    FORMS.get(&c).copied().unwrap_or(c)
}

pub fn simplified(c: char) -> char {
    static FORMS: LazyLock<HashMap<char, char>> =
        LazyLock::new(|| scripts().map(|(simple, full)| (full, simple)).collect());
    FORMS.get(&c).copied().unwrap_or(c)
}

/// Normalises `text` for matching against commands: folded, and in simplified characters.
#[cfg(feature = "server")]
pub fn keyword(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { fold(text) } else { fold(text).chars().map(simplified).collect() }
}

/// Returns the candidate that `typed` most likely meant, if any is close.
#[cfg(feature = "server")]
pub fn nearest<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 40;
    let length = typed.chars().count();
    if length > LONGEST_WORD {
        return None;
    }
    let tolerance = if length <= 4 { 1 } else { 2 };
    candidates
        .map(|word| {
            let is_prefix = typed.len() >= 3 && word.starts_with(typed);
            (if is_prefix { 1 } else { strsim::osa_distance(typed, word) }, word)
        })
        .filter(|&(distance, _)| distance <= tolerance && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_holds_nothing_a_terminal_obeys() {
        let raw = "a\x1b\x07\0\u{9b}\u{202e}\u{200b}\u{2066}b\r\nc曹";
        assert_eq!(Plain::new(raw, 20).as_str(), "ab  c曹");
        assert_eq!(Plain::new("abcdef", 3).as_str(), "abc...");
        assert_eq!(printable(&format!("e{}", "\u{301}".repeat(50))).chars().count(), 3);
    }

    #[test]
    fn input_method_forms_fold_to_ascii() {
        assert_eq!(fold("６　Ｄ，９、ｌ。"), "6 d,9,l.");
    }
}
