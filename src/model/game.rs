//! A game as it is stored. Every mode's games have this one form, and so do saves.

use std::fmt::{self, Write as _};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::key::{self, ALPHABET};
use super::{LevelId, LevelKey, LevelKind};
use crate::clock::Timestamp;
use crate::modes::Dealer;
use crate::puzzle::Counts;

/// Identifies one of a player's games. Players type it, so it is shown as eight letters and digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GameId(pub i64);

impl GameId {
    /// The id of the row that has the current game while its address may add no other.
    pub const SPARE: Self = Self(0);
    const DIGITS: usize = 8;
    const BITS_A_DIGIT: usize = 5;

    pub fn random() -> Self {
        Self::derived_from(rand::random())
    }

    /// Makes an id from another random number, for a game that is found again by that number.
    pub fn derived_from(number: i64) -> Self {
        Self(number & ((1 << (Self::DIGITS * Self::BITS_A_DIGIT)) - 1))
    }

    /// Reads an id as a player typed it, forgiving what a login key forgives.
    pub fn parse(typed: &str) -> Option<Self> {
        let digits = Some(key::normalised(typed)).filter(|digits| digits.len() == Self::DIGITS)?;
        let append = |number: i64, digit: u8| {
            let value = ALPHABET.iter().position(|&known| known == digit)?;
            Some(number << Self::BITS_A_DIGIT | value as i64)
        };
        digits.bytes().try_fold(0, append).map(Self)
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..Self::DIGITS).rev().try_for_each(|place| {
            let value = (self.0 >> (place * Self::BITS_A_DIGIT)) as usize % ALPHABET.len();
            f.write_char(ALPHABET[value].into())
        })
    }
}

/// One state of one game. A client puts it before a line, so that sending the line twice does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    pub game: GameId,
    /// How many lines have changed the game's moves.
    pub number: u32,
}

impl Revision {
    /// Reads `ID.NUMBER`.
    pub fn parse(typed: &str) -> Option<Self> {
        let (game, number) = typed.split_once('.')?;
        Some(Self { game: GameId::parse(game)?, number: number.parse().ok()? })
    }
}

/// The way in which a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Listed,
    Daily,
    Practice,
    Dealt(Dealer),
}

impl GameKind {
    /// Returns the word for this kind, in the database and in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Daily => "daily",
            Self::Practice => "practice",
            Self::Dealt(dealer) => dealer.rules().id,
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        let free = [Self::Listed, Self::Daily, Self::Practice];
        free.into_iter().chain(Dealer::ALL.map(Self::Dealt)).find(|kind| kind.word() == word)
    }

    pub fn is_dealt(self) -> bool {
        matches!(self, Self::Dealt(_))
    }
}

impl From<LevelKind> for GameKind {
    fn from(kind: LevelKind) -> Self {
        match kind {
            LevelKind::Listed => Self::Listed,
            LevelKind::Daily(_) => Self::Daily,
            LevelKind::Archive(_) | LevelKind::Practice => Self::Practice,
            LevelKind::Dealt(dealer) => Self::Dealt(dealer),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum GameState {
    /// The game is in progress, even if the player has turned to another layout.
    Playing,
    Solved,
    /// The game is unfinished, and was restarted, given up, or followed by another on its layout.
    Left,
}

impl GameState {
    pub const ALL: [Self; 3] = [Self::Playing, Self::Solved, Self::Left];

    pub fn word(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Solved => "solved",
            Self::Left => "left",
        }
    }
}

/// What a list shows of a game.
#[derive(Clone, Debug)]
pub struct GameSummary {
    pub id: GameId,
    pub kind: GameKind,
    /// The id that the level had when the game was played.
    pub layout: LevelId,
    pub board: LevelKey,
    pub state: GameState,
    /// The counts that the game is scored by.
    pub counts: Counts,
    /// The fewest moves that solve the layout, if that was known when the game was played.
    pub optimum: Option<u32>,
    pub is_assisted: bool,
    /// How often the player asked the solver.
    pub hints: u32,
    /// When the game last changed. This puts a player's games in order.
    pub played: Timestamp,
}

impl GameSummary {
    /// Returns whether the game is on this `board`. Practice on a copy of a level is not on the level,
    /// but a daily remains the same board once its day is over.
    pub fn is_on(&self, board: LevelKey, kind: GameKind) -> bool {
        self.board == board && (self.kind == kind || matches!(board, LevelKey::Daily(_)))
    }
}

/// A whole game, which needs no layout file to be played again.
#[derive(Clone, Debug)]
pub struct StoredGame {
    pub summary: GameSummary,
    /// The game that this one continues through saving and loading, or else its own id. Help with one
    /// unfinished game makes all with the same origin assisted.
    pub origin: GameId,
    pub revision: u32,
    pub allows_hints: bool,
    /// The time on the game's clock.
    pub millis: i64,
    /// The time of the first step, or the Unix epoch if that is not known.
    pub begun: Timestamp,
    /// When the board was first shown, or the Unix epoch if that is not known.
    pub shown: Timestamp,
    /// The start position, in the format of [`crate::formats::save`].
    pub start: Arc<str>,
    /// The steps played, in stored notation. `redo` has those that can be played again.
    pub history: String,
    pub redo: String,
    /// The [`MoveTimes`] as text, if they are known.
    pub times: Option<String>,
    /// The [`Guide`](super::Guide) as JSON, if the game has one.
    pub guide: Option<String>,
}

impl StoredGame {
    /// Returns the game as it is kept in the spare row. That counts no moves, so no list shows it.
    pub fn into_spare(mut self) -> Self {
        (self.summary.id, self.summary.counts) = (GameId::SPARE, Counts::default());
        self
    }

    /// Returns the length of the text in the game's row.
    pub fn text_bytes(&self) -> usize {
        let [times, guide] =
            [&self.times, &self.guide].map(|text| text.as_ref().map_or(0, String::len));
        self.start.len() + self.history.len() + self.redo.len() + times + guide
    }
}

/// When each move of a game arrived, in milliseconds on the game's clock.
///
/// As text, the gaps between arrivals are separated by commas. `+N` after a gap stands for N more moves
/// that came in the same line, as in `0,850,1200+3`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveTimes(Vec<u32>);

impl MoveTimes {
    /// Follows a game that now has this many `moves`. Any new ones arrived at `time`.
    pub fn follow(&mut self, moves: u32, time: Duration) {
        self.0.resize(moves as usize, time.as_millis().try_into().unwrap_or(u32::MAX));
    }

    /// Reads the times of a game of this many `moves`. Returns `None` if the text does not fit it.
    pub fn parse(text: &str, moves: u32) -> Option<Self> {
        let (mut times, mut time) = (Vec::new(), 0_u32);
        for arrival in text.split_terminator(',') {
            let (gap, more) = arrival.split_once('+').unwrap_or((arrival, "0"));
            time = time.checked_add(gap.parse().ok()?)?;
            let length = (times.len() + 1).checked_add(more.parse().ok()?)?;
            times.resize(Some(length).filter(|&length| length <= moves as usize)?, time);
        }
        (times.len() == moves as usize).then_some(Self(times))
    }

    pub fn since_first(&self) -> Vec<u32> {
        self.0.iter().map(|time| time.saturating_sub(self.0[0])).collect()
    }

    pub fn as_millis(&self) -> &[u32] {
        &self.0
    }

    pub fn to_text(&self) -> String {
        let (mut text, mut digits, mut last) =
            (String::with_capacity(4 * self.0.len()), itoa::Buffer::new(), 0);
        for together in self.0.chunk_by(|a, b| a == b) {
            text.push_str(digits.format(together[0].saturating_sub(last)));
            if together.len() > 1 {
                text.push('+');
                text.push_str(digits.format(together.len() - 1));
            }
            text.push(',');
            last = together[0];
        }
        text.pop();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_as_people_type_it() {
        let id = GameId(0x01_2345_6789);
        assert_eq!(id.to_string(), "04hmasw9");
        for typed in ["04hmasw9", "O4HM-ASW9", "０４ｈｍａｓｗ９"] {
            assert_eq!(GameId::parse(typed), Some(id), "{typed}");
        }
        assert_eq!(["4hmasw9", "04hmasw99", "04hmaswu", "曹操hm"].map(GameId::parse), [None; 4]);
    }

    #[test]
    fn times_follow_moves_and_undos_and_are_read_back() {
        let mut times = MoveTimes::default();
        for (moves, millis) in [(1, 0), (3, 850), (2, 900), (6, 2050)] {
            times.follow(moves, Duration::from_millis(millis));
        }
        assert_eq!(times.to_text(), "0,850,1200+3");
        assert_eq!(MoveTimes::parse("0,850,1200+3", 6), Some(times));
        assert_eq!([5, 7].map(|moves| MoveTimes::parse("0,850,1200+3", moves)), [None, None]);
    }
}
