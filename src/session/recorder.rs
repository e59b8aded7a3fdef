//! Turns a session's games into rows, and holds those until they join the write queue.

use std::collections::VecDeque;

use tracing::warn;

use super::Playthrough;
use super::playthrough::Storage;
use crate::clock::{Now, Timestamp};
use crate::model::{GameId, GameState, StoredGame};
use crate::store::Allowance;
use crate::store::games::Tally;
use crate::store::intents::MAX_GAMES;

/// How many rows may wait before the session must queue them. Until then, a guest who cannot come back
/// costs the database nothing.
const BACKLOG: usize = 16;
/// The most rows that may wait. This many do so only while they cannot be stored, and then the oldest goes.
const MOST_WAITING: usize = 2 * BACKLOG;
/// A player with too many games has them pruned after this many new ones, as each pruning reads them all.
const GAMES_A_PRUNING: u32 = 25;

#[derive(Default)]
pub struct Recorder {
    waiting: VecDeque<Row>,
    /// When the player's latest row was played. Each gets a later time, even if the clock is set back.
    last_played: Timestamp,
    /// About how many rows the player has.
    rows: u32,
}

/// A game that is ready to be stored.
pub struct Row {
    pub game: StoredGame,
    /// Whether the game has had no row before.
    is_new: bool,
    /// The bytes of text that the row adds to the database.
    growth: usize,
}

impl Row {
    pub fn charge_to(&self, allowance: &Allowance) {
        if self.is_new { allowance.charge_row(self.growth) } else { allowance.charge(self.growth) }
    }
}

impl Recorder {
    /// Goes on from the games that a player has stored.
    pub fn after(&mut self, Tally { rows, last_played, .. }: Tally) {
        (self.rows, self.last_played) = (rows, self.last_played.max(last_played));
    }

    /// Makes the row of `play`, which counts as stored from then on.
    pub fn row_of(&mut self, play: &mut Playthrough, now: Now) -> Row {
        let (mut game, paid) = (play.to_stored(now), play.storage.bytes);
        self.last_played = now.wall.max(Timestamp(self.last_played.0 + 1));
        game.summary.played = self.last_played;
        let bytes = paid.max(game.text_bytes().try_into().unwrap_or(u32::MAX));
        play.storage = Storage { is_stale: false, is_shown_open: true, bytes };
        self.rows += u32::from(paid == 0);
        Row { game, is_new: paid == 0, growth: (bytes - paid) as usize }
    }

    /// Adds the row of `play` to those that wait, if the game has changed.
    pub fn record(&mut self, play: &mut Playthrough, now: Now) {
        if !play.storage.is_stale {
            return;
        }
        let mut row = self.row_of(play, now);
        if let Some(earlier) =
            self.waiting.pop_back_if(|earlier| earlier.game.summary.id == play.id)
        {
            (row.is_new, row.growth) = (earlier.is_new, row.growth + earlier.growth);
        }
        self.waiting.push_back(row);
        if self.waiting.len() > MOST_WAITING
            && let Some(Row { game, .. }) = self.waiting.pop_front()
        {
            warn!(start = &*game.start, history = game.history, "unwritten game");
        }
    }

    pub fn last_played(&self) -> Timestamp {
        self.last_played
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.waiting.len() >= BACKLOG
    }

    /// Returns the oldest row that waits.
    pub(super) fn first(&self) -> Option<&Row> {
        self.waiting.front()
    }

    pub(super) fn remove_first(&mut self) {
        self.waiting.pop_front();
    }

    /// Drops every row but that of the game `current`, which is kept in the player's one spare row.
    pub(super) fn keep_only(&mut self, current: GameId) {
        let is_kept = |row: &Row| {
            row.game.summary.id == current && row.game.summary.state != GameState::Solved
        };
        self.waiting.retain(is_kept);
        for row in &mut self.waiting {
            (row.game.summary.id, row.is_new, row.growth) = (GameId::SPARE, false, 0);
        }
    }

    /// Flags as assisted the unfinished games that have this `origin`.
    pub(super) fn mark_assisted(&mut self, origin: GameId) {
        for Row { game, .. } in self.waiting.iter_mut().filter(|row| row.game.origin == origin) {
            game.summary.is_assisted |= game.summary.state != GameState::Solved;
        }
    }

    /// Returns whether the player's old games should be pruned now, and if so counts that as done.
    pub(super) fn take_pruning(&mut self) -> bool {
        let is_due = self.rows >= MAX_GAMES + GAMES_A_PRUNING;
        if is_due {
            self.rows = MAX_GAMES;
        }
        is_due
    }
}
