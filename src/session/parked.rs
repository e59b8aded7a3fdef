//! Unfinished games that another has pushed aside, for `resume` to bring back.

use super::playthrough::Playthrough;
use crate::model::MAX_PARKED;

/// The newest is last.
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

    /// Someone who has just come back to a layout is after their game on it.
    fn wanted(&self, current: &Playthrough) -> Option<usize> {
        let is_wanted =
            |play: &Playthrough| play.is_on_layout_of(current) && !current.is_under_way();
        self.0.iter().rposition(is_wanted).or(self.0.len().checked_sub(1))
    }

    /// What [`Self::swap`] would bring back.
    pub fn next(&self, current: &Playthrough) -> Option<&Playthrough> {
        self.0.get(self.wanted(current)?)
    }

    /// Says whether there was one. The game in hand goes to the back, so that all get a turn.
    pub fn swap(&mut self, current: &mut Playthrough) -> bool {
        let Some(index) = self.wanted(current) else { return false };
        let left = std::mem::replace(current, self.0.remove(index));
        if left.is_under_way() {
            self.0.insert(0, left);
        }
        true
    }
}
