//! Cuts a solution into stages, each of which is to get one or two pieces onto certain cells.
//!
//! The search goes some moves out from the position. For each set of one or two placements that it meets, it
//! takes the nearest positions that have the set, and judges the set by the worst of their distances to the
//! goal. So a stage is good whichever shortest way the player takes to it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::DistanceTable;
use super::neighbourhood::{Neighbourhood, Reach};
use crate::puzzle::{Position, Step, Target};
use crate::solver::slots::{Kind, Slide, SlotId};

/// The most moves in a stage.
pub const LONGEST_STAGE: u32 = 12;

/// The most positions that the search for one stage goes through. On an open board, that shortens the stage.
const MOST_POSITIONS: usize = 2500;

/// A stage may waste this many moves for each hundred that it gains, so a whole game does too.
const WASTE_PERCENT: u32 = 15;

/// A nearer goal.
#[derive(Clone, Debug)]
pub struct Stage {
    pub targets: Vec<Target>,
    /// One of the shortest ways to the stage.
    pub path: Vec<Step>,
    pub moves: u32,
    /// The fewest moves to the goal from the end of `path`.
    pub remaining: u32,
}

/// One or two slots to fill. A single slot is given twice.
type Placements = [SlotId; 2];

/// What is known of the nearest positions that have some [`Placements`].
#[derive(Clone, Copy)]
struct Arrivals {
    moves: u32,
    /// The greatest distance to the goal among them.
    worst: u32,
    /// The least distance, and the index of a position that has it.
    best: (u32, usize),
}

impl Arrivals {
    /// Returns a key by which the better stage is greater, for a player who is at this `distance`. One that wastes
    /// too much comes after all others.
    fn merit(self, distance: u32, effort: i64) -> (Reverse<u32>, i64) {
        let gain = distance.saturating_sub(self.worst);
        let waste = (self.moves + self.worst).saturating_sub(distance);
        let excess = (100 * waste).saturating_sub(WASTE_PERCENT * gain);
        (Reverse(excess), 10 * i64::from(gain) - 20 * i64::from(waste) - effort)
    }
}

impl DistanceTable {
    /// Returns the stages from `from` to the goal, each found only when it is asked for.
    pub fn stages(&self, from: &Position) -> impl Iterator<Item = Stage> {
        // A short layout is still cut in two, or its one stage would only repeat the goal.
        let optimum = self.distance(self.layout.start()).unwrap_or_default();
        let (longest, mut position) = (optimum.div_ceil(2).clamp(2, LONGEST_STAGE), from.clone());
        std::iter::from_fn(move || {
            let stage = self.next_stage(&position, longest)?;
            for &step in &stage.path {
                position.slide(&self.layout, step);
            }
            Some(stage)
        })
    }

    /// Returns a shortest way from `from` to a position that has all `targets`, if one is near. Of those ways,
    /// it is one that ends nearest the goal.
    pub fn way_to(&self, from: &Position, targets: &[Target]) -> Option<Vec<Step>> {
        let slot = |target: &Target| self.slots.slot_for(target.piece, target.anchor);
        let until = targets.iter().map(slot).collect::<Option<Vec<_>>>()?;
        let reach =
            Reach { moves: LONGEST_STAGE + 4, positions: 8 * MOST_POSITIONS, until: &until };
        let around = self.distances.around(&self.slots.locate(from), &reach);
        let ends = around.layers.last()?.clone().filter(|&index| around.has_all(index, &until));
        let end = ends.min_by_key(|&index| self.distances.distance(around.filled(index)))?;
        Some(self.slots.steps(from, &around.way_to(end)))
    }

    fn next_stage(&self, from: &Position, longest: u32) -> Option<Stage> {
        let centre = self.slots.locate(from);
        let distance = self.distances.distance(&centre).filter(|&distance| distance > 0)?;
        let goals = self.slots.goals.as_deref()?;
        if distance <= longest && goals.len() <= 2 {
            let slides = self.slots.slides(from, &self.best_moves(from, None, usize::MAX))?;
            return self.stage(from, goals, &slides, 0);
        }
        let reach = Reach { moves: longest, positions: MOST_POSITIONS, until: &[] };
        let around = self.distances.around(&centre, &reach);
        let gainful =
            self.arrivals(&around).into_iter().filter(|(_, arrivals)| arrivals.best.0 < distance);
        let mut efforts = FxHashMap::default();
        let mut effort = |slot| *efforts.entry(slot).or_insert_with(|| self.effort(slot, &centre));
        let (mut slots, arrivals) = gainful
            .max_by_key(|&(slots, arrivals)| {
                let [first, second] = slots;
                (
                    arrivals.merit(
                        distance,
                        effort(first) + if second == first { 0 } else { effort(second) },
                    ),
                    slots,
                )
            })
            .map(|(slots, arrivals)| (slots.to_vec(), arrivals))?;
        slots.dedup();
        self.stage(from, &slots, &around.way_to(arrivals.best.1), arrivals.best.0)
    }

    /// Finds the nearest positions for every set of placements that the centre of `around` lacks.
    fn arrivals(&self, around: &Neighbourhood) -> FxHashMap<Placements, Arrivals> {
        let mut all = FxHashMap::default();
        for (layer, moves) in around.layers.iter().zip(1..) {
            for index in layer.clone() {
                let (filled, moved, mut distance) =
                    (around.filled(index), around.last_filled(index), None);
                // A set that is new at this depth includes the slot that the last move filled.
                for &other in filled {
                    let slots = [moved.min(other), moved.max(other)];
                    let arrivals = all.entry(slots).or_insert_with(|| Arrivals {
                        moves: if around.has_all(0, &slots) { 0 } else { moves },
                        worst: 0,
                        best: (u32::MAX, 0),
                    });
                    if arrivals.moves == moves {
                        let distance = *distance.get_or_insert_with(|| {
                            self.distances.distance(filled).unwrap_or(u32::MAX)
                        });
                        arrivals.worst = arrivals.worst.max(distance);
                        arrivals.best = arrivals.best.min((distance, index));
                    }
                }
            }
        }
        all
    }

    /// Returns how hard a placement is to take in as an aim, in tenths of a move.
    fn effort(&self, slot: SlotId, centre: &[SlotId]) -> i64 {
        let kind = self.slots.slot(slot).kind;
        let piece = self.layout.piece(self.slots.kinds[kind].members[0]);
        let of_piece = match (piece.goal, piece.shape.area()) {
            (Some(_), _) => 5,
            (None, 1) => 75,
            (None, _) => 15,
        };
        // It is odd to be told to bring a piece to where it stands.
        let of_place = if centre.contains(&slot) { 25 } else { 0 };
        // If a piece that looks the same could stand there and would not do, the cells alone do not say it all.
        let is_twin = |(other, twin): (usize, &Kind)| {
            let member = twin.members[0];
            other != kind
                && self.layout.piece(member).shape == piece.shape
                && self.slots.slot_for(member, self.slots.slot(slot).anchor).is_some()
        };
        of_piece + of_place + if self.slots.kinds.iter().enumerate().any(is_twin) { 150 } else { 0 }
    }

    /// Describes the stage of filling `slots`, which `slides` does from `from`.
    fn stage(
        &self,
        from: &Position,
        slots: &[SlotId],
        slides: &[Slide],
        remaining: u32,
    ) -> Option<Stage> {
        let (path, mut end) = (self.slots.steps(from, slides), from.clone());
        for &step in &path {
            end.slide(&self.layout, step);
        }
        let target = |&slot: &SlotId| {
            let (piece, _) = self.slots.standing(&end).find(|&(_, filled)| filled == slot)?;
            let alike = self.slots.kinds[self.slots.slot(slot).kind].members.clone();
            Some(Target { piece, alike, anchor: end.anchor(piece) })
        };
        let mut targets = slots.iter().map(target).collect::<Option<Vec<_>>>()?;
        targets.sort_by_key(|target| self.layout.piece(target.piece).goal.is_none());
        Some(Stage { targets, path, moves: slides.len() as u32, remaining })
    }
}

#[cfg(test)]
mod tests;
