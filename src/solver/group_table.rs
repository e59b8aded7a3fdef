//! A table of every position in one group of traditional boards, with its optimum in both metrics.

use super::group::{Group, GroupHasher};
use super::hardness::{self, Graph};
use super::slots::Slots;
use super::two_holes::TwoHoles;
use crate::formats::code;
use crate::puzzle::{Cell, Counts, Layout, Metric, Shape};

pub(super) struct GroupTable {
    pub group: Group,
    base: Layout,
    slots: Slots,
    moves: TwoHoles,
    /// The positions, sorted. A position and its mirror image share a key.
    keys: Vec<u64>,
    /// The optimum of each key, in the same order.
    optima: Vec<Counts<u8>>,
    /// Indices into `keys`, grouped by their optimum in moves.
    by_length: Vec<Vec<u32>>,
}

impl GroupTable {
    /// Lists the group of `base`. Returns `None` unless it is a traditional board with two empty
    /// cells.
    pub fn new(base: Layout) -> Option<Self> {
        let slots = Slots::new(&base);
        let start = slots.locate(base.start());
        let [moves, steps] = Metric::BOTH.map(|metric| TwoHoles::new(&slots, &start, metric));
        let (moves, steps) = (moves?, steps?);
        let by_moves = moves.distances(&start).ok()?;
        let by_steps = steps.distances(&start).ok()?;
        let (mut hasher, mut by_length) = (GroupHasher::new(&base, &slots), Vec::new());
        for (index, &(key, length)) in (0..).zip(&by_moves) {
            hasher.add(moves.filled(key));
            by_length.resize(by_length.len().max(usize::from(length) + 1), Vec::new());
            by_length[usize::from(length)].push(index);
        }
        let optima = by_moves.iter().zip(&by_steps).map(|(a, b)| Counts { moves: a.1, steps: b.1 });
        Some(Self {
            group: hasher.group(),
            keys: by_moves.iter().map(|&(key, _)| key).collect(),
            optima: optima.collect(),
            base,
            slots,
            moves,
            by_length,
        })
    }

    /// Returns the indices of the positions whose optimum is `moves`.
    pub fn of_length(&self, moves: u32) -> &[u32] {
        self.by_length.get(moves as usize).map_or(&[], Vec::as_slice)
    }

    pub fn optimum(&self, index: u32) -> Counts {
        Counts::from_fn(|metric| self.optima[index as usize][metric].into())
    }

    pub fn layout(&self, index: u32) -> Option<Layout> {
        let mut filled: Vec<_> = self.moves.filled(self.keys[index as usize]).collect();
        filled.sort_unstable();
        let position = self.slots.position(&self.base, &filled)?;
        code::renumbered(&self.base, &position)
    }

    /// Returns the index of the position that has these shapes at these anchors.
    pub fn find<'a>(&self, pieces: impl Iterator<Item = (&'a Shape, Cell)>) -> Option<u32> {
        let filled: Option<Vec<_>> =
            pieces.map(|(shape, anchor)| self.slots.slot_of(shape, anchor)).collect();
        self.index(self.moves.key(&filled?))
    }

    /// Returns the index, the hardness and the deceptiveness of each position that takes 1 to `longest` moves,
    /// shortest first. A position is deceptive if its natural move is wrong. See [`Self::promise`].
    pub fn survey(&self, longest: u32) -> Vec<(u32, f32, bool)> {
        let promises: Vec<_> = self.keys.iter().map(|&key| self.promise(key)).collect();
        let (mut hardness, mut surveyed) = (vec![0.0; self.keys.len()], Vec::new());
        for &index in (1..=longest).flat_map(|moves| self.of_length(moves)) {
            let (best, bits) = self.choice(index);
            let rest =
                best.iter().map(|&next| hardness[next as usize]).sum::<f32>() / best.len() as f32;
            hardness[index as usize] = bits + rest;
            let most_promising =
                |among: &[u32]| among.iter().map(|&next| promises[next as usize]).min();
            let natural = most_promising(&self.neighbours(index));
            let is_deceptive =
                natural < Some(promises[index as usize]) && natural < most_promising(&best);
            surveyed.push((index, bits + rest, is_deceptive));
        }
        surveyed
    }

    /// Returns how near the goal a position looks, where less is nearer. The natural move is the one that lowers
    /// this most: it brings the big piece toward the exit, or else brings the empty cells in front of it.
    fn promise(&self, key: u64) -> (u8, u8) {
        let between = |a: Cell, b: Cell| a.row.abs_diff(b.row) + a.col.abs_diff(b.col);
        let (mut is_empty, mut big) = ([true; 20], None);
        for slot in self.moves.filled(key).map(|slot| self.slots.slot(slot)) {
            let piece = self.base.piece(self.slots.kinds[slot.kind].members[0]);
            for index in piece.shape.at(slot.anchor).filter_map(|cell| self.base.index(cell)) {
                is_empty[index] = false;
            }
            big = big.or(piece.goal.map(|goal| (slot.anchor, goal)));
        }
        let Some((at @ Cell { row, col }, goal)) = big else { return (0, 0) };
        let front = if row < goal.row {
            [Cell::new(row + 2, col), Cell::new(row + 2, col + 1)]
        } else {
            let side = if col < goal.col { col + 2 } else { col.saturating_sub(1) };
            [Cell::new(row, side), Cell::new(row + 1, side)]
        };
        let mut empty =
            self.base.cells().zip(is_empty).filter_map(|(cell, is_empty)| is_empty.then_some(cell));
        let [one, other] = [empty.next(), empty.next()].map(|cell| cell.unwrap_or(at));
        let gather = |first, second| between(first, front[0]) + between(second, front[1]);
        (between(at, goal), gather(one, other).min(gather(other, one)))
    }

    fn index(&self, key: u64) -> Option<u32> {
        self.keys.binary_search(&key).ok().map(|index| index as u32)
    }
}

impl Graph for GroupTable {
    type Node = u32;

    fn moves_left(&self, index: u32) -> u32 {
        self.optimum(index).moves
    }

    fn neighbours(&self, index: u32) -> Vec<u32> {
        self.moves.neighbours(self.keys[index as usize]).filter_map(|key| self.index(key)).collect()
    }

    fn cells_left(&self, index: u32) -> u32 {
        hardness::cells_left(&self.base, &self.slots, self.moves.filled(self.keys[index as usize]))
    }
}
