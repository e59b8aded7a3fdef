//! Compares a game with the solver, move by move.

use crate::puzzle::{Game, Move, Step};
use crate::solver::DistanceTable;

const DETOURS_SHOWN: usize = 3;

#[derive(Debug)]
pub struct Review {
    /// The fewest moves to the goal at the start, and after each move.
    pub distances: Vec<u32>,
    /// The costliest detours, worst first.
    pub detours: Vec<Detour>,
}

/// An unbroken run of moves that did not bring the goal closer.
#[derive(Debug)]
pub struct Detour {
    /// The number of the detour's first move, from 1.
    pub first: usize,
    pub length: usize,
    /// The moves that the detour added to the game.
    pub cost: u32,
    pub played: Vec<Step>,
    pub better: Vec<Step>,
}

impl Review {
    /// Reviews `game`. Returns `None` if it has no solution.
    pub(super) fn of(game: &Game, table: &DistanceTable) -> Option<Self> {
        let moves: Vec<_> = Move::split(game.path()).collect();
        let mut position = game.layout().start().clone();
        let mut distances = vec![table.distance(&position)?];
        for one in &moves {
            for &step in one.steps().iter() {
                position.slide(game.layout(), step);
            }
            distances.push(table.distance(&position)?);
        }
        let costs: Vec<_> = costs(&distances).enumerate().collect();
        let runs = costs.chunk_by(|a, b| (a.1 > 0) == (b.1 > 0)).filter(|run| run[0].1 > 0);
        let mut runs: Vec<_> = runs
            .map(|run| (run.iter().map(|&(_, cost)| cost).sum(), run[0].0, run.len()))
            .collect();
        runs.sort_by_key(|&(cost, before, _)| (std::cmp::Reverse(cost), before));
        let detour = |&(cost, before, length): &(u32, usize, usize)| Detour {
            first: before + 1,
            length,
            cost,
            played: moves[before].steps().to_vec(),
            better: table.best_moves(game.after(before).position(), None, 1),
        };
        Some(Self { detours: runs.iter().take(DETOURS_SHOWN).map(detour).collect(), distances })
    }

    pub fn moves(&self) -> usize {
        self.distances.len() - 1
    }

    /// Returns how many moves brought the goal closer.
    pub fn optimal_moves(&self) -> usize {
        costs(&self.distances).filter(|&cost| cost == 0).count()
    }
}

/// Returns what each move added to the shortest possible game: 0, 1 or 2.
fn costs(distances: &[u32]) -> impl Iterator<Item = u32> {
    distances.windows(2).map(|pair| (pair[1] + 1).saturating_sub(pair[0]))
}
