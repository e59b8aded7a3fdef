//! Whose rows a write touches, which decides what may be written beside it.

use crate::model::PlayerId;

/// What an [`Intent`](super::Intent) needs to itself on PostgreSQL. On SQLite every write runs alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The rows of up to two players. Nothing else writes those meanwhile, on any server, and nothing of the
    /// scope `Everything` runs. Rows that belong to no player may be written only by a single statement that
    /// is right in any order, such as one that adds to a count.
    Players([Option<PlayerId>; 2]),
    /// The whole database. Every other write on every server waits, so this is for what is rare or quick.
    Everything,
    /// No rows, but a place after every write that this server has queued.
    AfterAll,
}

impl Scope {
    pub const NOBODY: Self = Self::Players([None, None]);

    pub fn of(player: PlayerId) -> Self {
        Self::Players([Some(player), None])
    }

    pub fn of_both(player: PlayerId, other: PlayerId) -> Self {
        Self::Players([Some(player), Some(other)])
    }

    pub(super) fn players(self) -> impl Iterator<Item = PlayerId> + Clone {
        let players = if let Self::Players(players) = self { players } else { [None, None] };
        players.into_iter().flatten()
    }
}
