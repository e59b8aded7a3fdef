//! Compares a game with the solver, move by move.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use crate::puzzle::{Game, Move, Step};
use crate::solver::DistanceTable;

#[derive(Debug)]
pub struct Review {
    /// The fewest moves to the goal at the start, and after each move.
    pub distances: Vec<u32>,
    /// The detours, worst first. Their costs add up to all the moves that were wasted.
    pub detours: Vec<Detour>,
    /// The part of the game that was spent in each of the layout's stages, as far as the game went.
    pub stages: Vec<StagePlayed>,
}

/// An unbroken run of moves that did not bring the goal closer, or else all such moves in one circle.
#[derive(Debug)]
pub struct Detour {
    /// The number of the detour's first move, from 1.
    pub first: usize,
    pub length: usize,
    /// The moves that the detour added to the game.
    pub cost: u32,
    /// The moves, counted from 0, that led back to the position that they began from, if the detour is a circle.
    pub circle: Option<Range<usize>>,
    /// Whether an earlier detour began from the same position.
    pub is_repeat: bool,
    pub played: Vec<Step>,
    pub better: Vec<Step>,
}

#[derive(Debug)]
pub struct StagePlayed {
    /// The moves that were made in the stage, counted from 0.
    pub moves: Range<usize>,
    pub wasted: u32,
}

impl Review {
    /// Reviews `game`. Returns `None` if it has no solution.
    pub(super) fn of(game: &Game, table: &DistanceTable) -> Option<Self> {
        let (layout, moves) = (game.layout(), Move::split(game.path()).collect::<Vec<_>>());
        let mut position = layout.start().clone();
        let (mut distances, mut arrangements) =
            (vec![table.distance(&position)?], vec![table.arrangement(&position)]);
        // The best move from each position in which a worse one was played.
        let mut better = HashMap::new();
        for (index, one) in moves.iter().enumerate() {
            let before = position.clone();
            for &step in one.steps() {
                position.slide(layout, step);
            }
            distances.push(table.distance(&position)?);
            arrangements.push(table.arrangement(&position));
            if distances[index + 1] >= distances[index] {
                better.insert(index, table.best_moves(&before, None, 1));
            }
        }
        let costs: Vec<_> = costs(&distances).collect();
        let mut seen = HashSet::new();
        let detour = |(span, circle): (Range<usize>, _)| Detour {
            first: span.start + 1,
            is_repeat: !seen.insert(&arrangements[span.start]),
            length: span.len(),
            played: moves[span.start].steps().to_vec(),
            better: better.remove(&span.start).unwrap_or_default(),
            cost: costs[span].iter().sum(),
            circle,
        };
        let mut detours: Vec<_> =
            spans(&costs, &circles(&arrangements)).into_iter().map(detour).collect();
        detours.sort_by_key(|detour| (Reverse(detour.cost), detour.first));
        let ends = table.stages(layout.start()).map(|stage| stage.remaining);
        Some(Self { detours, stages: stages(&distances, &costs, ends), distances })
    }

    /// Returns the number of moves before each detour, worst first. A position that recurs is given once.
    pub fn mistakes(&self) -> impl Iterator<Item = usize> {
        self.detours.iter().filter(|detour| !detour.is_repeat).map(|detour| detour.first - 1)
    }

    pub fn moves(&self) -> usize {
        self.distances.len() - 1
    }

    /// Returns how many moves brought the goal closer.
    pub fn optimal_moves(&self) -> usize {
        costs(&self.distances).filter(|&cost| cost == 0).count()
    }

    /// Returns how many moves the detours have added to the game.
    pub fn wasted(&self) -> u32 {
        costs(&self.distances).sum()
    }
}

/// Returns what each move added to the shortest possible game: 0, 1 or 2.
fn costs(distances: &[u32]) -> impl Iterator<Item = u32> {
    distances.windows(2).map(|pair| (pair[1] + 1).saturating_sub(pair[0]))
}

/// Returns the runs of moves that lead from a position to the last time that it occurs.
fn circles(arrangements: &[impl Eq + Hash]) -> Vec<Range<usize>> {
    let last_seen: HashMap<_, _> = arrangements.iter().zip(0..).collect();
    let (mut circles, mut index) = (Vec::new(), 0);
    while let Some(&last) = arrangements.get(index).and_then(|here| last_seen.get(here)) {
        circles.extend((last > index).then_some(index..last));
        index = last + 1;
    }
    circles
}

/// Returns the moves of each detour, from its first costly move to its last, and the circle that it is in.
fn spans(costs: &[u32], circles: &[Range<usize>]) -> Vec<(Range<usize>, Option<Range<usize>>)> {
    let mut spans = Vec::<(Range<usize>, Option<Range<usize>>)>::new();
    for index in (0..costs.len()).filter(|&index| costs[index] > 0) {
        let circle = circles.get(circles.partition_point(|circle| circle.end <= index));
        let circle = circle.filter(|circle| circle.contains(&index)).cloned();
        match spans.last_mut() {
            Some((span, around))
                if *around == circle && (circle.is_some() || span.end == index) =>
            {
                span.end = index + 1
            }
            _ => spans.push((index..index + 1, circle)),
        }
    }
    spans
}

/// Divides a game among the stages that end at these distances. The player may have taken another way than the
/// stages do, so a stage counts as done once the game has first come as near the goal.
fn stages(distances: &[u32], costs: &[u32], ends: impl Iterator<Item = u32>) -> Vec<StagePlayed> {
    let (mut stages, mut start) = (Vec::new(), 0);
    for end in ends {
        if start == costs.len() {
            break;
        }
        let stop =
            (start..costs.len()).find(|&index| distances[index] <= end).unwrap_or(costs.len());
        stages.push(StagePlayed { moves: start..stop, wasted: costs[start..stop].iter().sum() });
        start = stop;
    }
    stages
}
