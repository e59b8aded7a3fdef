//! What a connection is told unasked.

use std::sync::Arc;
use std::time::Duration;

use super::Race;
use crate::catalog::Level;
use crate::leaderboard::{Account, Name};
use crate::puzzle::{Counts, Metric, Position};
use crate::text::Plain;

/// A game as it stands.
#[derive(Clone, Debug)]
pub struct GameView {
    pub level: Arc<Level>,
    pub position: Position,
    pub counts: Counts,
    pub is_solved: bool,
    pub is_assisted: bool,
}

impl GameView {
    pub fn at_start(level: Arc<Level>) -> Self {
        let position = level.layout().start().clone();
        Self { level, position, counts: Counts::default(), is_solved: false, is_assisted: false }
    }
}

/// Shared, as most go to many players.
#[derive(Debug)]
pub enum Event {
    /// A slow command is still running.
    Working,
    /// The last event of a connection.
    Dismissed(Dismissal),
    Chat {
        from: Account,
        text: Plain,
    },
    Announcement(Plain),
    Record {
        name: Name,
        level: Arc<Level>,
        counts: Counts,
        metric: Metric,
    },
    /// A watched player's board.
    Frame {
        name: Name,
        game: GameView,
    },
    WatchEnded {
        name: Name,
        is_hidden: bool,
    },
    RaceOpened {
        host: Account,
        moves: u32,
    },
    /// Someone joined or left before the start.
    RaceLineup {
        host: Name,
        racers: Vec<Name>,
    },
    Countdown(u32),
    /// For the session, which tells its player with [`Self::RaceBoard`].
    RaceStarted(Arc<Race>),
    RaceBoard {
        game: GameView,
        limit: Duration,
    },
    RaceProgress(Vec<RacerRow>),
    RaceFinish {
        row: RacerRow,
        optimum: u32,
    },
    RaceOver {
        race: Arc<Race>,
        rows: Vec<RacerRow>,
    },
    /// The game that was put aside for a race is back.
    Returned(GameView),
}

impl Event {
    /// Whether a newer one makes this worthless.
    pub(super) fn is_superseded_by(&self, newer: &Self) -> bool {
        matches!(self, Self::Frame { .. } | Self::RaceProgress(_) | Self::RaceLineup { .. })
            && std::mem::discriminant(self) == std::mem::discriminant(newer)
    }

    /// Whether the session's state depends on it.
    pub(super) fn is_vital(&self) -> bool {
        matches!(self, Self::RaceStarted(_) | Self::RaceOver { .. })
    }
}

#[derive(Clone, Debug)]
pub struct RacerRow {
    /// `None` is the solver.
    pub name: Option<Name>,
    pub moves: u32,
    /// The place, from 1, and the time.
    pub finish: Option<(usize, Duration)>,
    /// Before and after, if the race was rated.
    pub rating: Option<(i64, i64)>,
}

impl RacerRow {
    /// Sorts finishers in order, and the rest after them.
    pub fn place(&self) -> usize {
        self.finish.map_or(usize::MAX, |(place, _)| place)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dismissal {
    /// The player closed their input.
    Left,
    Shutdown,
    /// The player logged in somewhere else.
    TakenOver,
    Kicked,
    Banned,
    Idle,
    /// Over SSH, too much input is waiting.
    Flooded,
    /// The server has all the connections that it takes.
    Full,
    /// So has this address.
    Crowded,
}
