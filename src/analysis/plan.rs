//! A solution that is kept, so that one hint follows on from another.

use crate::puzzle::{Counts, Game, Move, Step};

/// A whole solution, from the layout's start.
#[derive(Debug)]
pub struct Plan {
    pub path: Vec<Step>,
    /// The step from which the solver has searched for its full time, if it has.
    pub searched_from: Option<usize>,
    /// Whether the path from `searched_from` is proved to be shortest.
    pub is_proved: bool,
}

/// The start of a solution.
#[derive(Debug)]
pub struct Advice {
    pub path: Vec<Step>,
    /// The moves of the whole solution, from the position asked about.
    pub remaining: u32,
    /// Whether the solution is proved to be shortest.
    pub is_proved: bool,
}

impl Plan {
    /// Returns a plan of what has been played in `game`, followed by the `way` that a search found from
    /// there.
    pub fn after(game: &Game, way: &[Step], is_proved: bool) -> Self {
        Self {
            path: [game.path(), way].concat(),
            searched_from: Some(game.path().len()),
            is_proved,
        }
    }

    /// Returns how many of the plan's steps lead to the position of `game`. If it recurs, the last time
    /// counts.
    fn taken(&self, game: &Game) -> Option<usize> {
        let mut position = game.layout().start().clone();
        let mut latest = (position == *game.position()).then_some(0);
        for (&step, taken) in self.path.iter().zip(1..) {
            position.slide(game.layout(), step);
            if position == *game.position() {
                latest = Some(taken);
            }
        }
        latest
    }

    /// Returns the next `moves` moves, if `game` stands on the plan and a new search would do no better.
    pub fn advice(&self, game: &Game, moves: usize) -> Option<Advice> {
        let (taken, rest) = self.path.split_at(self.taken(game)?);
        let last = taken.get(self.searched_from?..)?.last();
        // Halfway through a move, another piece may offer a solution that is one move shorter.
        let is_mid_move =
            last.zip(rest.first()).is_some_and(|(last, next)| last.piece == next.piece);
        (!(self.is_proved && is_mid_move)).then(|| Advice {
            path: Move::split(rest).take(moves).flat_map(Move::steps).copied().collect(),
            remaining: Counts::of(rest).moves,
            is_proved: self.is_proved,
        })
    }

    /// Returns a solution for `game` by this plan. If the game has strayed, it first undoes the stray
    /// steps.
    pub fn way_for(&self, game: &Game) -> Vec<Step> {
        if let Some(taken) = self.taken(game) {
            return self.path[taken..].to_vec();
        }
        let shared = game.path().iter().zip(&self.path).take_while(|(a, b)| a == b).count();
        let back = game.path()[shared..].iter().rev().map(|step| step.reversed());
        back.chain(self.path[shared..].iter().copied()).collect()
    }
}
