//! Generates traditional layouts whose optimum is exactly what was asked for.
//!
//! The generator scatters a random mix of pieces, finds every solved position that they can reach,
//! and searches outward from those to the right distance.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::slots::Slots;
use super::two_holes::TwoHoles;
use super::{Budget, Exhausted};
use crate::formats::code;
use crate::puzzle::{Cell, DraftPiece, Layout, Metric};

/// Layouts in the deepest groups, which chance seldom finds. The last group has every length.
const DEEP_GROUPS: [&str; 4] = ["1A9BF0C00", "1BF751000", "1FA771000", "4FEA13400"];
/// How many random layouts are tried before falling back on [`DEEP_GROUPS`].
const TRIES: usize = 12;

/// A number of moves that is the optimum of some traditional layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length(u32);

impl Length {
    pub const MAX: u32 = 138;

    pub fn new(moves: u32) -> Option<Self> {
        (1..=Self::MAX).contains(&moves).then_some(Self(moves))
    }
}

#[cfg(feature = "server")]
impl Length {
    pub fn nearest(moves: u32) -> Self {
        Self(moves.clamp(1, Self::MAX))
    }

    /// Returns a random length within `moves`.
    pub fn among(moves: std::ops::RangeInclusive<u32>) -> Self {
        Self::nearest(rand::random_range(moves))
    }

    pub fn get(self) -> u32 {
        self.0
    }
}

pub fn generate(length: Length, seed: u64, budget: &Budget) -> Result<Layout, Exhausted> {
    generate_among(length, seed, budget, |_| true)
}

/// Generates a layout from among the starting boards that `is_allowed` accepts.
pub(super) fn generate_among(
    Length(moves): Length,
    seed: u64,
    budget: &Budget,
    is_allowed: fn(&Layout) -> bool,
) -> Result<Layout, Exhausted> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut tries = if moves > 110 { 0 } else { TRIES };
    loop {
        let start = if tries > 0 {
            tries -= 1;
            scatter(moves, &mut random)
        } else {
            code::read(DEEP_GROUPS[random.random_range(..DEEP_GROUPS.len())]).ok()
        };
        let Some(start) = start.filter(is_allowed) else { continue };
        let slots = Slots::new(&start);
        let filled = slots.locate(start.start());
        let Some(table) = TwoHoles::new(&slots, &filled, Metric::Moves) else { continue };
        let found = table.at_distance(&filled, moves, budget)?;
        let chosen = found.choose(&mut random).and_then(|filled| slots.position(&start, filled));
        if let Some(layout) = chosen.and_then(|position| code::renumbered(&start, &position)) {
            return Ok(if random.random() { mirrored(&layout).unwrap_or(layout) } else { layout });
        }
    }
}

/// Returns a random layout with two empty cells, or `None` if the pieces did not fit or cannot
/// move.
fn scatter(moves: u32, random: &mut Xoshiro256PlusPlus) -> Option<Layout> {
    // More singles make for shorter solutions, and more dominoes for boards that barely move.
    let dominoes = random.random_range(match moves {
        ..=20 => 2..=6,
        21..=50 => 3..=6,
        _ => 4..=5,
    });
    let mut sizes = vec![(2, 2)];
    sizes.extend((0..dominoes).map(|_| if random.random() { (1, 2) } else { (2, 1) }));
    sizes.extend(std::iter::repeat_n((1, 1), 14 - 2 * dominoes));
    let mut pieces = Vec::new();
    for size in sizes {
        let anchors = (0..20).map(|index: u8| Cell::new(index / 4, index % 4));
        let mut placements: Vec<_> =
            anchors.filter_map(|anchor| code::footprint(&pieces, size, anchor).ok()).collect();
        let choice = (!placements.is_empty()).then(|| random.random_range(..placements.len()))?;
        pieces.push(DraftPiece { cells: placements.swap_remove(choice), ..DraftPiece::default() });
    }
    code::traditional(pieces).ok()
}

/// Mirrors a traditional layout. The search keeps only one of each pair of mirror images, so
/// callers mirror half of their results.
pub fn mirrored(layout: &Layout) -> Option<Layout> {
    let mut draft = layout.draft(layout.start());
    for cell in draft.pieces.iter_mut().flat_map(|piece| &mut piece.cells) {
        cell.col = 3 - cell.col;
    }
    code::traditional(draft.pieces).ok()
}
