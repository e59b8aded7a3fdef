//! Parked games: unfinished games that the player left for another, which `resume` brings back.

use super::playthrough::Playthrough;
use crate::model::MAX_PARKED;

/// A player's parked games, with the newest last.
#[derive(Default)]
pub struct ParkedGames(Vec<Playthrough>);

impl ParkedGames {
    pub fn push(&mut self, play: Playthrough) {
        self.0.retain(|other| other.id != play.id);
        self.0.push(play);
        self.0.drain(..self.0.len().saturating_sub(MAX_PARKED));
    }

    pub fn games(&self) -> &[Playthrough] {
        &self.0
    }

    /// Returns the index of the game to resume: the newest, unless the player has just returned to a
    /// layout on which they have a parked game.
    fn wanted(&self, current: &Playthrough) -> Option<usize> {
        let is_wanted =
            |play: &Playthrough| play.is_on_layout_of(current) && !current.is_under_way();
        self.0.iter().rposition(is_wanted).or(self.0.len().checked_sub(1))
    }

    /// Returns the game that [`Self::swap`] would bring back.
    pub fn next(&self, current: &Playthrough) -> Option<&Playthrough> {
        self.0.get(self.wanted(current)?)
    }

    /// Replaces `current` with a parked game, and returns `false` if there is none. An unfinished
    /// `current` is parked as the oldest, so repeated swaps cycle through all the games.
    pub fn swap(&mut self, current: &mut Playthrough) -> bool {
        let Some(index) = self.wanted(current) else { return false };
        let left = std::mem::replace(current, self.0.remove(index));
        if left.is_under_way() {
            self.0.insert(0, left);
        }
        true
    }
}
