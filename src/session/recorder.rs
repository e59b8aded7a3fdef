//! Turns a session's games into rows, and holds those until they join the write queue.

use std::collections::VecDeque;

use tracing::warn;

use super::Playthrough;
use super::playthrough::RowState;
use crate::clock::{Now, Timestamp};
use crate::model::{GameId, GameState, GameSummary, StoredGame};
use crate::store::games::Tally;
use crate::store::intents::MAX_GAMES;
use crate::store::{Allowance, WriteError};

/// How many rows may wait before the session must queue them. Until then, a guest who cannot come back
/// costs the database nothing.
const BACKLOG: usize = 16;
/// The most rows that may wait. This many do so only while they cannot be stored, and then the oldest goes.
const MOST_WAITING: usize = 2 * BACKLOG;
/// A player with too many games has them pruned after this many new ones, as each pruning reads them all.
const GAMES_A_PRUNING: u32 = 25;

/// The text of a game of some three hundred moves.
const ORDINARY_BYTES: usize = 2048;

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
    /// Whether an old game of the player's will be pruned to make room for this one.
    displaces_a_game: bool,
    /// Whether the game is in the spare row as it stands here.
    has_spare: bool,
}

impl Row {
    /// Returns whether the row may be stored even if the allowance is spent. A game of ordinary length may
    /// update its row, and may get one if it `is_current` and a mode needs that to resume it.
    fn is_modest(&self, is_current: bool) -> bool {
        let is_needed = !self.is_new || (is_current && self.game.summary.kind.is_dealt());
        is_needed && self.is_ordinary()
    }

    /// Returns whether the game is of ordinary length.
    pub fn is_ordinary(&self) -> bool {
        self.game.text_bytes() <= ORDINARY_BYTES
    }

    /// Charges what the row adds. An ordinary game that takes an old one's place adds nothing, so that playing a level
    /// over and over uses up no allowance.
    pub fn charge_to(&self, allowance: &Allowance) {
        match (self.displaces_a_game && self.is_ordinary(), self.is_new) {
            (true, _) => {}
            (false, true) => allowance.charge_row(self.growth),
            (false, false) => allowance.charge(self.growth),
        }
    }
}

impl Recorder {
    /// Goes on from the games that a player has stored.
    pub fn after(&mut self, Tally { rows, last_played, .. }: Tally) {
        (self.rows, self.last_played) = (rows, self.last_played.max(last_played));
    }

    /// Makes the row of `play`, which counts as stored from then on.
    pub fn row_of(&mut self, play: &mut Playthrough, now: Now) -> Row {
        let (mut game, paid) = (play.to_stored(now), play.row.bytes);
        self.last_played = now.wall.max(Timestamp(self.last_played.0 + 1));
        game.summary.played = self.last_played;
        let bytes = paid.max(game.text_bytes().try_into().unwrap_or(u32::MAX));
        play.row = RowState { is_stale: false, is_shown_open: true, bytes };
        self.rows += u32::from(paid == 0);
        let displaces_a_game = self.rows > MAX_GAMES;
        Row {
            game,
            displaces_a_game,
            is_new: paid == 0,
            growth: (bytes - paid) as usize,
            has_spare: false,
        }
    }

    /// Adds the row of `play` to those that wait, if the game has changed.
    pub fn record(&mut self, play: &mut Playthrough, now: Now) {
        if !play.row.is_stale {
            return;
        }
        let mut row = self.row_of(play, now);
        let earlier = self.waiting.iter().position(|earlier| earlier.game.summary.id == play.id);
        if let Some(earlier) = earlier.and_then(|index| self.waiting.remove(index)) {
            (row.is_new, row.growth) = (earlier.is_new, row.growth + earlier.growth);
        }
        self.waiting.push_back(row);
        if self.waiting.len() > MOST_WAITING {
            self.waiting.pop_front();
            warn!("a game is dropped, as too many of its player's cannot be stored");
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

    /// Passes the rows that wait to `queue`, oldest first, until it fails.
    ///
    /// Once the address's `allowance` is spent, most rows wait for it to recover. The `current` game is
    /// meanwhile kept in the player's one spare row, so that they can still come back to it.
    pub(super) fn drain(
        &mut self,
        allowance: Option<&Allowance>,
        current: GameId,
        mut queue: impl FnMut(StoredGame) -> Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        let mut index = 0;
        while let Some(row) = self.waiting.get_mut(index) {
            let GameSummary { id, kind, state, .. } = row.game.summary;
            let is_current = id == current && state != GameState::Solved;
            if allowance.is_none_or(Allowance::has_room) || row.is_modest(is_current) {
                queue(row.game.clone())?;
                allowance.inspect(|allowance| row.charge_to(allowance));
                self.waiting.remove(index);
                continue;
            } else if is_current && !kind.is_dealt() && !row.has_spare {
                queue(row.game.clone().into_spare())?;
                row.has_spare = true;
            }
            index += 1;
        }
        Ok(())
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
