//! Whether a club's member is getting anywhere, for its owner's roster.

use serde::{Deserialize, Serialize};

use crate::clock::Timestamp;
use crate::model::LevelKey;

/// When a player last moved, and last came nearer the goal than they had been on their level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Headway {
    pub moved: Timestamp,
    pub gained: Timestamp,
    board: LevelKey,
    /// The count of steps at the last move, by which the next is noticed.
    steps: u32,
    /// The least distance to the goal so far, which a restart does not forget.
    nearest: Option<u32>,
}

impl Headway {
    pub fn new(board: LevelKey, now: Timestamp) -> Self {
        Self { moved: now, gained: now, board, steps: 0, nearest: None }
    }

    /// Follows a game on `board` that has had this many `steps`. `distance` gives the moves that are left, and where
    /// that is not known every move counts as a gain.
    pub fn follow(
        &mut self,
        board: LevelKey,
        steps: u32,
        distance: impl FnOnce() -> Option<u32>,
        now: Timestamp,
    ) {
        if self.board != board || (self.nearest == Some(0) && self.steps != steps) {
            // Going from board to board is no move, and a player who does only that is idle.
            let moved = if self.nearest == Some(0) { now } else { self.moved };
            *self = Self { moved, ..Self::new(board, now) };
        }
        if std::mem::replace(&mut self.steps, steps) == steps {
            return;
        }
        self.moved = now;
        let distance = distance();
        if distance.zip(self.nearest).is_none_or(|(distance, nearest)| distance < nearest) {
            (self.nearest, self.gained) = (distance, now);
        }
    }
}
