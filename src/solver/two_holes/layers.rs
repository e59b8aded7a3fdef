//! A breadth-first search over a [`MoveTable`] that keeps only its last layers.
//!
//! The inner loops work in short passes without branching on the data, as a mispredicted branch costs about as
//! much as a whole position. The order of a layer decides which board a seed generates, so it must not change.

use super::move_table::{Bit, MoveTable, NO_BIT, pair_number};
use super::seen::Seen;
use crate::puzzle::Metric;
use crate::solver::bits::ones;
use crate::solver::{Budget, Exhausted, Outcome, Progress};

/// How many positions are expanded at a time.
const CHUNK: usize = 64;
/// The most pieces that can move in a chunk, as at most eight touch the two holes.
const MAX_MOVES: usize = CHUNK * 8;
/// How many moves are made at a time: one for each bit of the word that flags those needing more
/// work.
const BATCH: usize = 64;
const POSITIONS_BETWEEN_CHECKS: usize = 4096;
/// The widest layer whose indices fit in a link.
const MAX_LAYER: usize = 1 << 20;
/// The most positions that [`Seen`] can number, with room for one more layer.
const MAX_POSITIONS: usize = u32::MAX as usize / 2;

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub filled: u64,
    /// The parent's index in its layer, then six bits each for the slots moved from and to.
    link: u32,
    holes: u8,
    /// The piece that has just moved, and need not move again.
    resting: Bit,
}

pub struct LayerSearch<'a> {
    table: &'a MoveTable,
    pub current: Vec<Node>,
    next: Vec<Node>,
    /// The canonical positions of the previous layer, the current one and the next.
    seen: Seen,
    pub depth: u32,
    pub positions: usize,
    /// The moves listed for a chunk. The high byte is the position's index, and the low byte the
    /// slot.
    moves: [u16; MAX_MOVES],
    children: [Node; BATCH],
    keys: [u64; BATCH],
}

impl<'a> LayerSearch<'a> {
    /// Starts a search from `roots`, of which none may be another or its mirror image.
    pub fn new(table: &'a MoveTable, roots: &[u64]) -> Self {
        let node = |&filled: &u64| Node {
            filled,
            link: 0,
            holes: pair_number(table.board.holes(filled)),
            resting: NO_BIT,
        };
        let (mut current, mut seen) = (Vec::with_capacity(CHUNK), Seen::new());
        current.extend(roots.iter().map(node));
        seen.reserve(roots.len());
        for &filled in roots {
            seen.insert(&[table.board.canonical(filled)]);
        }
        Self {
            table,
            current,
            next: Vec::with_capacity(CHUNK),
            seen,
            depth: 0,
            positions: roots.len(),
            moves: [0; MAX_MOVES],
            children: [Node::default(); BATCH],
            keys: [0; BATCH],
        }
    }

    /// Runs to the nearest solved position. Returns the slots that each move on the way is from and to.
    pub fn run_to_goal(&mut self, budget: &Budget) -> Result<Vec<(Bit, Bit)>, Outcome> {
        let (mut links, mut layers) = (Vec::with_capacity(4 * CHUNK), Vec::with_capacity(CHUNK));
        loop {
            if let Err(cause) = self.advance(budget, links.capacity() * size_of::<u32>()) {
                return Err(Outcome::Unknown { at_least: self.depth + 1, best: None, cause });
            } else if self.current.is_empty() {
                return Err(Outcome::Unsolvable);
            }
            if let Some(goal) =
                self.current.iter().find(|node| self.table.board.is_solved(node.filled))
            {
                let mut path = vec![(0, 0); layers.len() + 1];
                let mut link = goal.link;
                for slide in path.iter_mut().rev() {
                    *slide = ((link >> 6) as Bit % 64, link as Bit % 64);
                    link =
                        layers.pop().map_or(0, |first: usize| links[first + (link >> 12) as usize]);
                }
                return Ok(path);
            }
            layers.push(links.len());
            links.extend(self.current.iter().map(|node| node.link));
        }
    }

    /// Advances by one layer. `held` is the memory that the caller is using from the same budget.
    pub fn advance(&mut self, budget: &Budget, held: usize) -> Result<(), Exhausted> {
        let bytes = (self.current.capacity() + self.next.capacity()) * size_of::<Node>();
        if held + bytes + self.seen.bytes() > budget.bytes
            || self.current.len() > MAX_LAYER
            || self.positions > MAX_POSITIONS
        {
            return Err(Exhausted::Memory);
        }
        self.next.clear();
        for first in (0..self.current.len()).step_by(CHUNK) {
            let count = self.list_moves(first);
            self.seen.reserve(2 * count);
            self.make_moves(first, count);
        }
        self.seen.keep_last(self.current.len() + self.next.len());
        std::mem::swap(&mut self.current, &mut self.next);
        let before = self.positions;
        self.positions += self.current.len();
        if before / POSITIONS_BETWEEN_CHECKS != self.positions / POSITIONS_BETWEEN_CHECKS {
            budget.check(Progress {
                at_least: self.depth,
                at_most: None,
                positions: self.positions,
            })?;
        }
        self.depth += 1;
        Ok(())
    }

    /// Lists the pieces that can move in the chunk that begins at `first`, and counts them.
    fn list_moves(&mut self, first: usize) -> usize {
        let chunk = &self.current[first..self.current.len().min(first + CHUNK)];
        let mut all_movers = [0; CHUNK];
        for (movers, node) in all_movers.iter_mut().zip(chunk) {
            *movers =
                node.filled & self.table.movable[usize::from(node.holes)] & !(1 << node.resting);
        }
        let mut count = 0;
        for (mut movers, index) in all_movers.into_iter().zip(0..chunk.len() as u16) {
            // Nearly always one round is enough.
            loop {
                for _ in 0..3 {
                    self.moves[count % MAX_MOVES] =
                        index << 8 | (movers | 1 << NO_BIT).trailing_zeros() as u16;
                    count += usize::from(movers != 0);
                    movers &= movers.wrapping_sub(1);
                }
                if movers == 0 {
                    break;
                }
            }
        }
        count
    }

    fn make_moves(&mut self, first: usize, count: usize) {
        let Self { table, current, next, seen, moves, children, keys, .. } = self;
        let (parents, rests) = (&current[first..], table.metric == Metric::Moves);
        // Returns a child, and whether its piece has a second exit.
        let child = |entry: u16, exit: usize| {
            let (index, from) = (usize::from(entry >> 8), usize::from(entry % 64));
            let parent = &parents[index];
            let exits = table.exits[usize::from(parent.holes)][from];
            let (to, holes) = exits[exit];
            let link = ((first + index) << 12 | from << 6) as u32 | u32::from(to);
            let resting = if rests { to } else { NO_BIT };
            (
                Node { filled: parent.filled ^ 1 << from ^ 1 << to, link, holes, resting },
                exits[1].0 != NO_BIT,
            )
        };
        let mut keep_unseen = |nodes: &[Node]| {
            for (key, node) in keys.iter_mut().zip(nodes) {
                *key = table.board.canonical(node.filled);
            }
            let unseen = seen.insert(&keys[..nodes.len()]);
            for index in ones(unseen) {
                next.push(nodes[index]);
            }
        };
        for entries in moves[..count].chunks(BATCH) {
            let mut has_second = 0;
            for (slot, &entry) in children.iter_mut().zip(entries).rev() {
                let (node, has_more) = child(entry, 0);
                *slot = node;
                has_second = has_second << 1 | u64::from(has_more);
            }
            keep_unseen(&children[..entries.len()]);
            for (slot, index) in children.iter_mut().zip(ones(has_second)) {
                *slot = child(entries[index], 1).0;
            }
            keep_unseen(&children[..has_second.count_ones() as usize]);
        }
    }
}
