//! Players' names, as shown and as compared.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::{MixedScript, skeleton};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::ids::PlayerId;
use super::key::ALPHABET;
use crate::text;

/// The widest that a name may be, in terminal columns. A Chinese character takes two.
pub const MAX_NAME_WIDTH: usize = 20;
const MAX_CHARS: usize = 2 * MAX_NAME_WIDTH;
/// Names that nobody may take. The Chinese ones are listed in both simplified and traditional script.
const RESERVED: [&str; 10] = [
    "admin",
    "administrator",
    "server",
    "solver",
    "管理员",
    "管理員",
    "服务器",
    "服務器",
    "伺服器",
    "求解器",
];
const GUEST_PREFIXES: [&str; 3] = ["guest", "游客", "遊客"];
const PUNCTUATION: &str = "-_.";

/// A name as it is shown: letters, digits, `_`, `-` and `.`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name(Arc<str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameError {
    TooLong,
    Characters,
    /// The name mixes alphabets, such as Latin and Cyrillic, which is how look-alikes are made.
    MixedAlphabets,
    Reserved,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self, NameError> {
        // Normalising can lengthen text, so it comes first. Characters are limited as well as width,
        // because combining marks take no columns.
        let name: String = typed.trim().nfkc().take(MAX_CHARS + 1).collect();

        let alphabetic: String = name.chars().filter(|c| c.width() != Some(2)).collect();
        if !text::is_word(&name, PUNCTUATION) || !name.chars().any(char::is_alphanumeric) {
            return Err(NameError::Characters);
        }
        if name.width() > MAX_NAME_WIDTH || name.chars().count() > MAX_CHARS {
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

    /// Returns the name with `number` after it, cut short as far as that needs.
    pub fn numbered(&self, number: u32) -> Self {
        let (mut stem, suffix) = (self.0.to_string(), format!("-{number}"));
        while stem.width() + suffix.len() > MAX_NAME_WIDTH {
            stem.pop();
        }
        Self((stem + &suffix).into())
    }

    pub fn guest(id: PlayerId) -> Self {
        let suffix = (0..7)
            .map(|place| char::from(ALPHABET[(id.0 >> (5 * place)) as usize % ALPHABET.len()]));
        Self("guest-".chars().chain(suffix).collect::<String>().into())
    }

    /// Returns whether `typed` begins like a guest's name.
    pub fn is_a_guests(typed: &str) -> bool {
        text::fold(typed).starts_with(GUEST_PREFIXES[0])
    }

    /// Wraps a name from the database, which is kept even if the rules have since changed.
    pub fn stored(name: &str) -> Self {
        if name.bytes().all(|byte| byte.is_ascii_graphic()) || text::is_word(name, PUNCTUATION) {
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

impl From<String> for Name {
    fn from(stored: String) -> Self {
        Self::stored(&stored)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().to_owned()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A name as it is compared: the same whatever the case, width or look-alike letters. It depends
/// on Unicode's tables, so a stored one may be out of date.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameKey(Box<str>);

impl NameKey {
    pub fn of(typed: &str) -> Self {
        /// The key of each ASCII character. Those do not combine, so a word's key is its characters' in a row.
        static ASCII_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
            (0..=127_u8).map(|byte| reduce(&char::from(byte).to_string())).collect()
        });

        let typed = typed.trim();
        if !typed.is_ascii() {
            return Self(reduce(typed).into());
        }
        let keys =
            typed.bytes().take(LONGEST_KEYED).map(|byte| ASCII_KEYS[usize::from(byte)].as_str());
        Self(keys.collect::<String>().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// How many characters of a text count towards its key. This is far more than any name has.
const LONGEST_KEYED: usize = 4 * MAX_NAME_WIDTH;

/// Reduces `text` to a form that it shares with its look-alikes.
fn reduce(text: &str) -> String {
    // A letter has different look-alikes in upper and lower case, so reduce it in both.
    let upper: String = text.nfkc().take(LONGEST_KEYED).flat_map(char::to_uppercase).collect();
    let lower: String = skeleton(&upper).flat_map(char::to_lowercase).collect();
    skeleton(&lower).flat_map(char::to_lowercase).collect()
}

/// Returns the names that `typed` may stand for, likeliest first. Big5 terminals show a simplified name
/// in traditional form.
pub fn spellings(typed: &str) -> Vec<String> {
    let mut spellings = vec![typed.to_owned(), typed.chars().map(text::simplified).collect()];
    spellings.dedup();
    spellings
}

/// Who a session plays as.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub id: PlayerId,
    pub name: Name,
    pub is_named: bool,
}

impl Account {
    pub fn guest() -> Self {
        let id = PlayerId::random();
        Self { id, name: Name::guest(id), is_named: false }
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
    fn an_ascii_name_has_the_key_that_it_would_get_the_long_way() {
        let printable = || (b'!'..=b'~').map(char::from);
        let pairs =
            printable().flat_map(|first| printable().map(move |second| format!("{first}{second}")));
        for name in pairs.chain(["m I".repeat(99)]) {
            assert_eq!(NameKey::of(&name).as_str(), reduce(&name));
        }
    }

    #[test]
    fn letters_may_carry_marks_that_can_be_seen() {
        for name in ["सुनील", "कृष्ण", "தமிழ்", "น้อง", "မြို့", "ẹ́kọ́"]
        {
            let name = Name::new(name).unwrap_or_else(|error| panic!("{name}: {error:?}"));
            assert_eq!(Name::stored(name.as_str()), name);
        }
        let tall = format!("q{}", "\u{301}".repeat(5));
        for name in ["\u{941}a", "a-\u{301}", "admi\u{307}n", "a\u{fe0f}", "a\u{34f}b", &tall] {
            assert_eq!(Name::new(name), Err(NameError::Characters), "{name:?}");
        }
    }

    #[test]
    fn names_are_checked_after_normalising() {
        assert_eq!(Name::new("小明ａｂｃ").unwrap().as_str(), "小明abc");
        assert_eq!(Name::new("㍿㍿㍿"), Err(NameError::TooLong));
        assert_eq!(Name::new("a\u{202e}b"), Err(NameError::Characters));
        assert_eq!(Name::new("a\u{3164}"), Err(NameError::Characters));
        assert_eq!(Name::new("\u{3bd}era"), Err(NameError::MixedAlphabets));
        for reserved in
            ["Admin", "adm1n", "ＳＥＲＶＥＲ", "Guest_7", "guest-abcdefg", "管理員", "遊客甲"]
        {
            assert_eq!(Name::new(reserved), Err(NameError::Reserved), "{reserved}");
        }
    }
}
