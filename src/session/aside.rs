//! Unfinished games that another has pushed aside, for `resume` to bring back.

use super::play::Playthrough;
use crate::model::MAX_ASIDE;

/// The newest is last.
#[derive(Default)]
pub struct ParkedGames(Vec<Playthrough>);

impl ParkedGames {
    pub fn push(&mut self, play: Playthrough) {
        self.0.retain(|other| other.id != play.id);
        self.0.push(play);
        self.0.drain(..self.0.len().saturating_sub(MAX_ASIDE));
    }

    pub fn games(&self) -> &[Playthrough] {
        &self.0
    }

    /// Someone who has just come back to a layout is after their game on it.
    fn wanted(&self, in_hand: &Playthrough) -> Option<usize> {
        let is_wanted =
            |play: &Playthrough| play.is_on_layout_of(in_hand) && !in_hand.is_under_way();
        self.0.iter().rposition(is_wanted).or(self.0.len().checked_sub(1))
    }

    /// What [`Self::swap`] would bring back.
    pub fn next(&self, in_hand: &Playthrough) -> Option<&Playthrough> {
        self.0.get(self.wanted(in_hand)?)
    }

    /// Says whether there was one. The game in hand goes to the back, so that all get a turn.
    pub fn swap(&mut self, in_hand: &mut Playthrough) -> bool {
        let Some(index) = self.wanted(in_hand) else { return false };
        let left = std::mem::replace(in_hand, self.0.remove(index));
        if left.is_under_way() {
            self.0.insert(0, left);
        }
        true
    }
}
