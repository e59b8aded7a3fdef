//! A contest as it is stored: its boards, its start and end, and its results.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::clock::Timestamp;
use crate::model::{Best, ClubId, LevelId, LevelKey, PlayerId};
use crate::solver::Group;
use crate::text::Plain;

/// The random key by which a contest is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContestSerial(pub i64);

#[derive(Clone, Debug)]
pub struct Contest {
    pub serial: ContestSerial,
    pub id: LevelId,
    /// The club whose members alone take part, or `None` if the admin opened the contest for everyone.
    pub club: Option<ClubId>,
    pub starts: Timestamp,
    pub ends: Timestamp,
    /// Whether the boards were dealt for this contest, and so are secret until it starts.
    pub is_fresh: bool,
    pub boards: Arc<[ContestBoard]>,
    /// When the contest starts and ends for each member who has been given more time.
    pub extra_time: Arc<HashMap<PlayerId, Range<Timestamp>>>,
}

/// Every contest that there has been, by its club. In each list, the last to end comes first.
pub type Schedule = HashMap<Option<ClubId>, Arc<[Arc<Contest>]>>;

#[derive(Debug, Serialize, Deserialize)]
pub struct ContestBoard {
    pub id: LevelId,
    pub key: LevelKey,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    pub optimal_moves: u32,
    pub optimal_steps: Option<u32>,
    pub group: Option<Group>,
    /// The start position, in the format of [`crate::formats::save`].
    pub game: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Coming,
    Open,
    Over,
}

/// A contest's state at one moment, without its boards.
#[derive(Clone, Debug)]
pub struct ContestSummary {
    pub id: LevelId,
    pub phase: Phase,
    pub boards: usize,
    pub starts: Timestamp,
    pub ends: Timestamp,
    /// The time until the contest starts.
    pub wait: Duration,
    /// The time until the contest ends.
    pub left: Duration,
}

/// How a game's start and finish relate to a contest's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Within,
    BegunEarly,
    FinishedLate,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Coming => "coming",
            Self::Open => "open",
            Self::Over => "over",
        }
    }
}

impl Contest {
    pub const MAX_BOARDS: usize = 100;

    /// Returns the contest with the start and the end that it has for `player`.
    pub fn for_player(self: &Arc<Self>, player: PlayerId) -> Arc<Self> {
        match self.extra_time.get(&player) {
            Some(own) => Arc::new(Self {
                starts: own.start,
                ends: own.end.max(self.ends),
                ..Self::clone(self)
            }),
            None => Arc::clone(self),
        }
    }

    /// Returns when the contest is over for everyone, including those with extra time.
    pub fn last_end(&self) -> Timestamp {
        self.extra_time.values().map(|own| own.end).fold(self.ends, Ord::max)
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        if now >= self.ends {
            Phase::Over
        } else if now >= self.starts {
            Phase::Open
        } else {
            Phase::Coming
        }
    }

    pub fn summary(&self, now: Timestamp) -> ContestSummary {
        ContestSummary {
            id: self.id.clone(),
            phase: self.phase(now),
            boards: self.boards.len(),
            starts: self.starts,
            ends: self.ends,
            wait: self.starts.since(now),
            left: self.ends.since(now),
        }
    }

    pub fn hides_boards(&self, now: Timestamp) -> bool {
        self.is_fresh && self.phase(now) == Phase::Coming
    }

    pub fn has_board(&self, key: LevelKey) -> bool {
        self.boards.iter().any(|board| board.key == key)
    }

    /// Returns the timing of a game, or `None` if it neither began nor finished within the contest.
    pub fn timing(&self, begun: Timestamp, finished: Timestamp) -> Option<Timing> {
        match (self.phase(begun), self.phase(finished)) {
            (Phase::Over, _) | (_, Phase::Coming) | (Phase::Coming, Phase::Over) => None,
            (Phase::Coming, Phase::Open) => Some(Timing::BegunEarly),
            (Phase::Open, Phase::Open) => Some(Timing::Within),
            (Phase::Open, Phase::Over) => Some(Timing::FinishedLate),
        }
    }
}

/// A player's best game on one of a contest's boards: the earliest with their fewest moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContestResult {
    pub player: PlayerId,
    pub contest: ContestSerial,
    pub board: LevelKey,
    pub optimum: u32,
    pub best: Best,
}
