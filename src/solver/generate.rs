//! Deals traditional layouts whose optimum is exactly what was asked for.
//!
//! It scatters a random mix of pieces, builds the distance table of all that they can reach, and
//! picks a position at the right distance.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Budget, DistanceTable, Exhausted};
use crate::formats::code;
use crate::puzzle::{Cell, Draft, DraftPiece, Layout};

/// Layouts in the deepest groups, as chance seldom finds those. The last reaches every length.
const DEEP_GROUPS: [&str; 4] = ["1A9BF0C00", "1BF751000", "1FA771000", "4FEA13400"];
/// Tables worth this many bytes are tried before falling back on those. Counting work rather
/// than time keeps a seed's layout the same on every machine.
const LUCK_BYTES: usize = 1 << 20;

/// A number of moves that some traditional layout needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length(u32);

impl Length {
    pub const MAX: u32 = 138;

    pub fn new(moves: u32) -> Option<Self> {
        (1..=Self::MAX).contains(&moves).then_some(Self(moves))
    }

    /// A random one within `moves`.
    pub fn among(moves: RangeInclusive<u32>) -> Self {
        Self(rand::random_range(moves).clamp(1, Self::MAX))
    }

    pub fn get(self) -> u32 {
        self.0
    }
}

pub fn generate(Length(moves): Length, seed: u64, budget: &Budget) -> Result<Layout, Exhausted> {
    let mut random: Xoshiro256PlusPlus = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut spent: usize = if moves > 100 { LUCK_BYTES } else { 0 };
    loop {
        let start: Option<Layout> = if spent < LUCK_BYTES {
            scatter(moves, &mut random)
        } else {
            let deepest: usize = DEEP_GROUPS.len() - 1;
            code::read(
                DEEP_GROUPS[if moves > 120 { deepest } else { random.random_range(..=deepest) }],
            )
            .ok()
        };
        let Some(start) = start.map(Arc::new) else { continue };
        let table: DistanceTable = match DistanceTable::build(Arc::clone(&start), budget) {
            Err(Exhausted::Memory) if spent < LUCK_BYTES => {
                spent += LUCK_BYTES / 2;
                continue;
            }
            built => built?,
        };
        spent += table.bytes();
        // Going through its code numbers the pieces as a friend who plays that code will see them.
        let found = table.position_at(moves, &mut |count| random.random_range(..count));
        if let Some(layout) =
            found.and_then(|position| code::read(&code::write(&start, &position)?).ok())
        {
            return Ok(if random.random() { mirrored(&layout).unwrap_or(layout) } else { layout });
        }
    }
}

/// A random layout with two empty cells, unless the pieces fell badly.
fn scatter(moves: u32, random: &mut Xoshiro256PlusPlus) -> Option<Layout> {
    // More singles make for shorter solutions, and more dominoes for boards that barely move.
    let dominoes: usize = random.random_range(match moves {
        ..=20 => 2..=6,
        21..=50 => 3..=6,
        _ => 4..=5,
    });
    let mut sizes: Vec<(u8, u8)> = vec![(2, 2)];
    sizes.extend((0..dominoes).map(|_| if random.random() { (1, 2) } else { (2, 1) }));
    sizes.extend(std::iter::repeat_n((1, 1), 14 - 2 * dominoes));
    let mut pieces: Vec<DraftPiece> = Vec::new();
    for size in sizes {
        let anchors = (0..20).map(|index: u8| Cell::new(index / 4, index % 4));
        let mut places: Vec<Vec<Cell>> =
            anchors.filter_map(|anchor| code::footprint(&pieces, size, anchor).ok()).collect();
        let choice: usize = (!places.is_empty()).then(|| random.random_range(..places.len()))?;
        pieces.push(DraftPiece { cells: places.swap_remove(choice), ..DraftPiece::default() });
    }
    code::traditional(pieces).ok()
}

/// Tables keep one of each pair of mirror images, so half the deals are turned round.
fn mirrored(layout: &Layout) -> Option<Layout> {
    let mut draft: Draft = layout.draft(layout.start());
    draft
        .pieces
        .iter_mut()
        .flat_map(|piece| &mut piece.cells)
        .for_each(|cell| cell.col = 3 - cell.col);
    code::traditional(draft.pieces).ok()
}
