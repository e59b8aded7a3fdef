//! The values that the database holds.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;

use crate::clock::{Day, Timestamp};
use crate::puzzle::{Counts, Family, Fingerprint, Metric};

/// Random, so that servers sharing a database need not agree on a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub i64);

impl PlayerId {
    pub fn random() -> Self {
        Self(rand::random_range(1..i64::MAX))
    }
}

/// One table of the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardId {
    Layout(Fingerprint),
    Daily(Day),
}

impl BoardId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("daily:") {
            Some(day) => day.parse().ok().map(Day).map(Self::Daily),
            None => text.parse().ok().map(Self::Layout),
        }
    }
}

impl fmt::Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Layout(fingerprint) => write!(f, "{fingerprint}"),
            Self::Daily(day) => write!(f, "daily:{}", day.0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlayerRow {
    pub id: PlayerId,
    pub name: String,
    pub name_key: String,
    pub key_hash: Option<String>,
}

/// A finished game, without its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Best {
    pub counts: Counts,
    pub millis: i64,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct ResultRow {
    pub player: PlayerId,
    pub board: BoardId,
    pub metric: Metric,
    pub best: Best,
}

impl ResultRow {
    pub(super) fn parse(joined: &str) -> Option<Self> {
        let mut columns = joined.split(' ');
        let player = PlayerId(columns.next()?.parse().ok()?);
        let board = BoardId::parse(columns.next()?)?;
        let word = columns.next()?;
        let metric = Metric::BOTH.into_iter().find(|metric| metric.word() == word)?;
        let mut number = || columns.next()?.parse::<i64>().ok();
        let counts: Counts =
            Counts { moves: number()?.try_into().ok()?, steps: number()?.try_into().ok()? };
        Some(Self {
            player,
            board,
            metric,
            best: Best { counts, millis: number()?, at: Timestamp(number()?) },
        })
    }
}

/// Solver help that a player has had on one family of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spoiler {
    pub family: Family,
    pub hints: u32,
    pub expires: Timestamp,
}

/// Tells one game from another through saving and loading. A restart begins a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId(pub i64);

/// A save, without the game itself.
#[derive(Clone, Debug)]
pub struct SavedGame {
    pub slot: String,
    pub game_id: GameId,
    /// The layout's id at the time.
    pub layout: String,
    pub board: Option<BoardId>,
    pub has_hints: bool,
    pub is_assisted: bool,
    pub moves: u32,
    pub millis: i64,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub skill: f64,
    pub uncertainty: f64,
    pub races: u32,
    pub wins: u32,
    pub at: Timestamp,
}

/// Ratings are stored as whole numbers of this many parts.
pub(super) const RATING_SCALE: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    Ban,
    Mute,
}

impl Penalty {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Player(PlayerId),
    Range(IpNet),
}

impl Target {
    pub fn covers(self, player: Option<PlayerId>, address: IpAddr) -> bool {
        match self {
            Self::Player(id) => player == Some(id),
            Self::Range(range) => range.contains(&address),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(id) => write!(f, "{}", id.0),
            Self::Range(range) => write!(f, "{range}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sanction {
    pub penalty: Penalty,
    pub target: Target,
    /// The name or range as the admin knows it.
    pub label: String,
}

impl Sanction {
    pub(super) fn parse((penalty, target, label): (String, String, String)) -> Option<Self> {
        Some(Self {
            penalty: [Penalty::Ban, Penalty::Mute]
                .into_iter()
                .find(|known| known.word() == penalty)?,
            target: target
                .parse()
                .map(PlayerId)
                .map(Target::Player)
                .or_else(|_| target.parse().map(Target::Range))
                .ok()?,
            label,
        })
    }
}
