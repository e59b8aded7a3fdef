//! A level's id, kind and title, and the key under which its results are stored.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::daily::{Daily, Grade};
use super::dealt::BoardRules;
use crate::calendar::Day;
use crate::modes::Dealer;
use crate::puzzle::Fingerprint;
use crate::text::{self, Plain};

const MAX_ID_CHARS: usize = 40;
/// Words that `top` and `play` give another meaning.
const RESERVED: [&str; 6] = ["all", "daily", "race", "steps", "moves", "page"];

/// What players type to choose a layout, a pack or a course: lower-case letters, digits, `-`, `_` and
/// `.`. The id of a level in a pack begins with the pack's id and a `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LevelId(Arc<str>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IdError {
    #[error("'{0}' is a word of the top and play commands, so it cannot be an id; rename the file")]
    Reserved(&'static str),
    #[error(
        "the file's name is the layout's id, so it must be 1 to {MAX_ID_CHARS} letters, digits, - or _; rename the file"
    )]
    Malformed,
}

impl LevelId {
    pub fn from_file_stem(stem: &str) -> Result<Self, IdError> {
        let id = Self::spelled(stem)?;
        let reserved = RESERVED.into_iter().find(|&word| word == id.as_str());
        reserved.map_or(Ok(id), |word| Err(IdError::Reserved(word)))
    }

    /// Returns the id of `stem` within this pack or course, where no word is reserved.
    pub fn join(&self, stem: &str) -> Result<Self, IdError> {
        Ok(Self::known(&format!("{self}/{}", Self::spelled(stem)?)))
    }

    /// Splits the id into its pack, if it has one, and the rest.
    pub fn split(&self) -> (Option<&str>, &str) {
        self.0.split_once('/').map_or((None, &self.0), |(pack, stem)| (Some(pack), stem))
    }

    /// Splits an id of the form `FILE-NUMBER` into a collection's id and the board's number in it.
    pub fn collection(&self) -> Option<(&str, usize)> {
        let (file, number) = self.0.rsplit_once('-')?;
        Some((file, number.parse().ok()?))
    }

    fn spelled(stem: &str) -> Result<Self, IdError> {
        let composed: String = stem.nfc().collect();
        let words: Vec<_> = text::fold(&composed)
            .split([' ', '(', ')', '\''])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        let id = words.join("-");

        if text::is_word(&id, "-_.") && (1..=MAX_ID_CHARS).contains(&id.chars().count()) {
            Ok(Self(id.into()))
        } else {
            Err(IdError::Malformed)
        }
    }

    /// Wraps an id that the server has made or stored itself, without checking it.
    pub fn known(id: &str) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for LevelId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for LevelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LevelKind {
    /// A level read from a layout file.
    Listed,
    Daily(Daily),
    /// A daily as practice, because its day or the player's one attempt is over.
    Archive(Daily),
    /// A board that is random, imported or from a shared code.
    Practice,
    /// A board dealt by a mode.
    #[serde(untagged)]
    Dealt(Dealer),
}

impl LevelKind {
    pub fn is_dealt(self) -> bool {
        matches!(self, Self::Dealt(_))
    }

    /// Returns the rules of the mode that dealt the board, if one did.
    pub fn rules(self) -> Option<&'static BoardRules> {
        if let Self::Dealt(dealer) = self { Some(dealer.rules()) } else { None }
    }

    pub fn daily(self) -> Option<Daily> {
        if let Self::Daily(daily) | Self::Archive(daily) = self { Some(daily) } else { None }
    }

    pub fn is_practice(self) -> bool {
        matches!(self, Self::Archive(_) | Self::Practice)
    }

    /// Returns whether a move still counts after it has been taken back.
    pub fn counts_every_move(self) -> bool {
        matches!(self, Self::Daily(_)) || self.rules().is_some_and(|rules| rules.counts_every_move)
    }
}

/// A level's id, kind and names: enough to mention it without having its layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Title {
    pub id: LevelId,
    pub kind: LevelKind,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
}

/// The key under which a level's results are stored. Unlike a [`LevelId`], it survives renaming the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum LevelKey {
    Layout(Fingerprint),
    Daily(Daily),
}

impl fmt::Display for LevelKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layout(fingerprint) => write!(f, "{fingerprint}"),
            Self::Daily(Daily { day, grade }) => write!(f, "{}:{}", grade.id(), day.0),
        }
    }
}

impl FromStr for LevelKey {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let day_of =
            |grade: Grade| Some((grade, text.strip_prefix(grade.id())?.strip_prefix(':')?));
        match Grade::BOTH.into_iter().find_map(day_of) {
            Some((grade, day)) => Ok(Self::Daily(grade.on(Day(day.parse()?)))),
            None => text.parse().map(Self::Layout),
        }
    }
}

impl TryFrom<String> for LevelKey {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<LevelKey> for String {
    fn from(key: LevelKey) -> Self {
        key.to_string()
    }
}
