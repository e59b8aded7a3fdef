//! The moves that each pair of holes allows, on one board.
//!
//! The table is built by `const` functions, so that the traditional board's can be compiled in.

use crate::puzzle::Metric;
use crate::solver::bits::ones;

/// A slot, as the number of its bit in a position.
pub type Bit = u8;

/// One bit is kept spare, to stand for no slot.
pub const NO_BIT: Bit = 63;
/// The largest area whose pairs of cells can all be numbered in a byte.
pub const MAX_AREA: usize = 23;

/// Where a piece can go, and the pair of holes that it leaves. With two holes there are at most two
/// destinations, since each covers a cell that the others do not.
pub type Exits = [(Bit, u8); 2];

/// A board's slots, by their bits.
pub struct Board {
    /// A bit for each cell that is not a wall.
    pub floor: u32,
    /// The cells that each slot covers.
    pub covers: [u32; 64],
    /// The slot one step away in each direction, or [`NO_BIT`].
    pub neighbours: [[Bit; 4]; 64],
    /// Mirror pairs of slots fill two runs of this many bits, so that mirroring swaps the runs.
    pub mirror_pairs: u32,
    /// The slots that must all be filled.
    pub goal: u64,
}

/// The dimensions are powers of two, to avoid bounds checks.
pub struct MoveTable {
    pub board: Board,
    pub metric: Metric,
    /// The slots that could move, for each pair of holes.
    pub movable: [u64; 256],
    /// Where each of those could go.
    pub exits: [[Exits; 64]; 256],
}

/// The number of each pair of cells.
const PAIRS: [[u8; 32]; 32] = {
    let (mut pairs, mut number, mut high) = ([[0; 32]; 32], 0, 1);
    while high < MAX_AREA {
        let mut low = 0;
        while low < high {
            pairs[high][low] = number;
            pairs[low][high] = number;
            number += 1;
            low += 1;
        }
        high += 1;
    }
    pairs
};

/// Returns the number of the pair of cells in `holes`.
pub const fn pair_number(holes: u32) -> u8 {
    PAIRS[holes.trailing_zeros() as usize % 32][holes.ilog2() as usize]
}

impl Board {
    /// Returns the cells that are empty in a position.
    pub fn holes(&self, filled: u64) -> u32 {
        ones(filled).fold(self.floor, |holes, bit| holes ^ self.covers[bit])
    }

    /// Returns the lesser of a position and its mirror image.
    #[inline]
    pub fn canonical(&self, filled: u64) -> u64 {
        let differing = (filled ^ filled >> self.mirror_pairs) & ((1 << self.mirror_pairs) - 1);
        filled.min(filled ^ differing ^ differing << self.mirror_pairs)
    }

    pub fn is_solved(&self, filled: u64) -> bool {
        filled & self.goal == self.goal
    }
}

impl MoveTable {
    pub const fn new(board: Board, metric: Metric) -> Self {
        let mut table =
            Self { board, metric, movable: [0; 256], exits: [[[(NO_BIT, 0); 2]; 64]; 256] };
        let mut step = 0;
        while step < 4 * NO_BIT as usize {
            let from = (step / 4) as Bit;
            let near = table.board.neighbours[from as usize][step % 4];
            // Only a step that needs one hole leaves the other for a second.
            if near != NO_BIT
                && table.allow(from, near, near) == 1
                && matches!(metric, Metric::Moves)
            {
                let mut direction = 0;
                while direction < 4 {
                    let far = table.board.neighbours[near as usize][direction];
                    if far != NO_BIT && far != from {
                        table.allow(from, near, far);
                    }
                    direction += 1;
                }
            }
            step += 1;
        }
        table
    }

    /// Lists a slide under every pair of holes that allows it. Returns how many holes it needs.
    const fn allow(&mut self, from: Bit, through: Bit, to: Bit) -> u32 {
        let Board { floor, ref covers, .. } = self.board;
        let (start, end) = (covers[from as usize], covers[to as usize]);
        let needed = (covers[through as usize] | end) & !start;
        // A slide that needs one hole is allowed wherever the other is.
        let mut others = if needed.count_ones() == 1 { floor & !(start | needed) } else { 0 };
        while others != 0 {
            self.list(from, to, needed | 1 << others.trailing_zeros());
            others &= others - 1;
        }
        if needed.count_ones() == 2 {
            self.list(from, to, needed);
        }
        needed.count_ones()
    }

    const fn list(&mut self, from: Bit, to: Bit, holes: u32) {
        let (pair, covers) = (pair_number(holes) as usize, &self.board.covers);
        let left = pair_number((holes | covers[from as usize]) & !covers[to as usize]);
        let exits = &mut self.exits[pair][from as usize];
        let is_second = exits[0].0 != NO_BIT && exits[0].0 != to;
        exits[is_second as usize] = (to, left);
        self.movable[pair] |= 1 << from;
    }
}
