//! A player's choices about display, chat and privacy, which are stored with their name.

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use super::level::LevelKey;
use crate::charset::Charset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

impl Lang {
    /// Chooses between an English value and a Chinese one.
    pub fn pick<T>(self, [english, chinese]: [T; 2]) -> T {
        match self {
            Self::En => english,
            Self::Zh => chinese,
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Zh => "zh",
        }
    }
}

/// A player's settings. They are stored as JSON in which every key is optional, versioned with the schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub lang: Lang,
    /// Whether `lang` is still the server's default, in which case typing Chinese may change it.
    pub is_lang_unchosen: bool,
    pub has_color: bool,
    pub charset: Charset,
    pub is_quiet: bool,
    pub is_private: bool,
    /// Whether steps are counted beside moves, which only confuses a beginner.
    pub shows_steps: bool,
}

/// The players whom a player ignores and the levels that they have skipped, stored like [`Preferences`].
/// Each list is bounded, and has its newest entry last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lists {
    pub ignored: Vec<PlayerId>,
    pub skipped: Vec<LevelKey>,
}

impl Lists {
    /// Roughly how many bytes one more entry takes in the database.
    pub const ENTRY_BYTES: usize = 35;
    const LONGEST: usize = 100;

    pub fn ignore(&mut self, player: PlayerId) {
        Self::push(&mut self.ignored, player);
    }

    pub fn skip(&mut self, level: LevelKey) {
        Self::push(&mut self.skipped, level);
    }

    pub fn add(&mut self, other: &Self) {
        for &player in &other.ignored {
            self.ignore(player);
        }
        for &level in &other.skipped {
            self.skip(level);
        }
    }

    fn push<T: PartialEq>(list: &mut Vec<T>, entry: T) {
        list.retain(|other| *other != entry);
        list.push(entry);
        list.drain(..list.len().saturating_sub(Self::LONGEST));
    }
}
