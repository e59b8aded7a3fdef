//! Players' names, as shown and as compared.

use std::fmt;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use unicode_security::{MixedScript, skeleton};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::key::ALPHABET;
use crate::store::PlayerId;
use crate::text;

/// In terminal columns, where a Chinese character takes two.
pub const MAX_NAME_WIDTH: usize = 20;
const RESERVED: [&str; 7] =
    ["admin", "administrator", "server", "solver", "管理员", "服务器", "求解器"];
const GUEST_PREFIXES: [&str; 2] = ["guest", "游客"];

/// A name as it is shown: letters, digits, `_`, `-` and `.`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Arc<str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameError {
    TooLong,
    Characters,
    /// Such as Latin with Cyrillic, which is how look-alikes are made.
    MixedAlphabets,
    Reserved,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self, NameError> {
        // The limit comes after normalising, which can lengthen text.
        let name: String = typed.trim().nfkc().take(2 * MAX_NAME_WIDTH).collect();
        let is_allowed = |c: char| text::is_word_character(c, "-_.");
        let alphabetic: String = name.chars().filter(|c| c.width() != Some(2)).collect();
        if !name.chars().all(is_allowed) || !name.chars().any(char::is_alphanumeric) {
            return Err(NameError::Characters);
        }
        if name.width() > MAX_NAME_WIDTH {
            return Err(NameError::TooLong);
        }
        if !alphabetic.is_single_script() {
            return Err(NameError::MixedAlphabets);
        }
        let key = NameKey::of(&name);
        let is_reserved = RESERVED.iter().any(|word| NameKey::of(word) == key)
            || GUEST_PREFIXES.iter().any(|word| key.0.starts_with(&*NameKey::of(word).0));
        if is_reserved { Err(NameError::Reserved) } else { Ok(Self(name.into())) }
    }

    pub fn guest(id: PlayerId) -> Self {
        let suffix = (0..7)
            .map(|place| char::from(ALPHABET[(id.0 >> (5 * place)) as usize % ALPHABET.len()]));
        Self("guest-".chars().chain(suffix).collect::<String>().into())
    }

    /// A name from the database, kept even if the rules have since changed.
    pub(super) fn stored(name: &str) -> Self {
        if name.bytes().all(|byte| byte.is_ascii_graphic()) {
            Self(name.into())
        } else {
            Self(text::printable(name).into())
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> NameKey {
        NameKey::of(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A name as it is compared: the same whatever the case, width or look-alike letters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameKey(pub(super) Arc<str>);

impl NameKey {
    pub fn of(typed: &str) -> Self {
        // Letters resemble different others in each case, so look in both.
        let upper: String =
            typed.trim().nfkc().take(4 * MAX_NAME_WIDTH).flat_map(char::to_uppercase).collect();
        let lower: String = skeleton(&upper).flat_map(char::to_lowercase).collect();
        Self(skeleton(&lower).flat_map(char::to_lowercase).collect::<String>().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_share_a_key() {
        for twin in ["ALICE", "Ａｌｉｃｅ", "AIice", "a1ice", "\u{410}lice"] {
            assert_eq!(NameKey::of(twin), NameKey::of("alice"), "{twin}");
        }
        assert_eq!(NameKey::of("В0В"), NameKey::of("bob"));
        assert_ne!(NameKey::of("曹操"), NameKey::of("曹丕"));
    }

    #[test]
    fn names_are_checked_after_normalising() {
        assert_eq!(Name::new("小明ａｂｃ").unwrap().as_str(), "小明abc");
        assert_eq!(Name::new("㍿㍿㍿"), Err(NameError::TooLong));
        assert_eq!(Name::new("a\u{202e}b"), Err(NameError::Characters));
        assert_eq!(Name::new("a\u{3164}"), Err(NameError::Characters));
        assert_eq!(Name::new("\u{3bd}era"), Err(NameError::MixedAlphabets));
        for reserved in ["Admin", "adm1n", "ＳＥＲＶＥＲ", "Guest_7", "guest-abcdefg"] {
            assert_eq!(Name::new(reserved), Err(NameError::Reserved), "{reserved}");
        }
    }
}
