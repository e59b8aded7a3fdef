//! The positions within a few moves of one position, nearest first.

use std::ops::Range;

use super::Table;
use crate::puzzle::{MAX_PIECES, Metric};
use crate::solver::slots::{Slide, SlotId};
use crate::solver::visited::Visited;

/// How far a search for a [`Neighbourhood`] goes.
pub(super) struct Reach<'a> {
    pub moves: u32,
    /// A layer that would take the number of positions beyond this is left out, unless it is the first.
    pub positions: usize,
    /// The search ends with the first layer that has a position with all these slots filled, if there are any.
    pub until: &'a [SlotId],
}

/// The result of a breadth-first search that tells mirror images apart, and does not go on from a win.
pub(super) struct Neighbourhood {
    /// The number of slots that each position fills.
    pieces: usize,
    /// The filled slots of each position in turn.
    filled: Vec<SlotId>,
    /// For each position but the first, the index of an earlier one and the move from there.
    arrivals: Vec<(usize, Slide)>,
    /// The indices of the positions that are one move away, two moves away, and so on. Each layer is whole.
    pub layers: Vec<Range<usize>>,
}

impl Neighbourhood {
    pub fn filled(&self, index: usize) -> &[SlotId] {
        &self.filled[index * self.pieces..][..self.pieces]
    }

    /// Returns the slot that the last move on a shortest way to a position has filled.
    pub fn last_filled(&self, index: usize) -> SlotId {
        self.arrivals[index].1.to
    }

    pub fn has_all(&self, index: usize, slots: &[SlotId]) -> bool {
        slots.iter().all(|slot| self.filled(index).contains(slot))
    }

    /// Returns a shortest way from the centre to a position.
    pub fn way_to(&self, mut index: usize) -> Vec<Slide> {
        let mut slides = Vec::new();
        while index > 0 {
            slides.push(self.arrivals[index].1);
            index = self.arrivals[index].0;
        }
        slides.reverse();
        slides
    }
}

impl<const BOARD: usize, const KEY: usize> Table<BOARD, KEY> {
    pub(super) fn search_around(&self, centre: &[SlotId], reach: &Reach<'_>) -> Neighbourhood {
        let (space, mut visited) = (&self.space, Visited::<KEY>::new());
        let mut found = Neighbourhood {
            pieces: centre.len(),
            filled: centre.to_vec(),
            arrivals: vec![Default::default()],
            layers: Vec::new(),
        };
        let (mut scratch, mut slides, mut unpacked) =
            (space.scratch(), Vec::new(), [0; MAX_PIECES]);
        if visited.reserve(1, 0, usize::MAX).is_ok() {
            visited.insert(space.pack(centre));
        }
        let mut layer = 0..visited.keys().len();
        while !layer.is_empty() && found.layers.len() < reach.moves as usize {
            for index in layer.clone() {
                let key = visited.keys()[index];
                if space.is_solved(key) {
                    continue;
                }
                let (filled, flood) = space.unpack_unmirrored(key, &mut scratch);
                // Moving the same piece again leads only where one move would have.
                let may_move = |slot| index == 0 || slot != found.last_filled(index);
                space.slides(filled, Metric::Moves, may_move, flood, |slide| slides.push(slide));
                let is_full = index > 0 && visited.keys().len() > reach.positions;
                if is_full || visited.reserve(slides.len(), 0, usize::MAX).is_err() {
                    return found;
                }
                for slide in slides.drain(..) {
                    let next = space.slid(key, filled, slide);
                    if visited.insert(next) {
                        found.filled.extend_from_slice(space.unpack(next, &mut unpacked));
                        found.arrivals.push((index, slide));
                    }
                }
            }
            layer = layer.end..visited.keys().len();
            found.layers.push(layer.clone());
            if !reach.until.is_empty()
                && layer.clone().any(|index| found.has_all(index, reach.until))
            {
                break;
            }
        }
        found
    }
}
