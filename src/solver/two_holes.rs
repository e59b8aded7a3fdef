//! A faster search for small boards with two empty cells, as all the traditional layouts are.
//!
//! A position is one word, with one bit for each slot. Where the two holes are decides which slots
//! could move and where to, so a table for each pair of holes and one AND give all the moves. The
//! inner loops work in short passes without branching on the data, as a mispredicted branch costs
//! about as much as a whole position.

use super::bits::ones;
use super::slots::{Slide, SlotId, Slots};
use super::{Budget, Exhausted, Found, Outcome, Progress};
use crate::puzzle::Metric;

/// One bit is kept spare, to stand for no slot.
const NO_BIT: u8 = 63;
/// The largest area whose pairs of cells can all be numbered in a byte.
const MAX_AREA: usize = 23;
/// How many positions are expanded at a time.
const CHUNK: usize = 64;
/// The most pieces that can move in a chunk, as at most eight touch the two holes.
const MAX_MOVES: usize = CHUNK * 8;
/// How many moves are made at a time: one for each bit of the word that flags those needing more
/// work.
const BATCH: usize = 64;
const POSITIONS_BETWEEN_CHECKS: usize = 4096;

/// Where a piece can go, and the pair of holes that it leaves. With two holes there are at most two
/// destinations, since each covers a cell that the others do not.
type Exits = [(u8, u8); 2];

pub struct MoveTable {
    /// The slots that could move, for each pair of holes.
    movable: Box<[u64; 256]>,
    exits: Vec<[Exits; 64]>,
    slot_of_bit: Vec<SlotId>,
    bit_of_slot: Vec<u8>,
    covers: Vec<u32>,
    floor: u32,
    /// Mirror pairs of slots fill two runs of this many bits, so that mirroring swaps the runs.
    mirror_pairs: u32,
    goal: u64,
}

#[derive(Clone, Copy, Default)]
struct Node {
    filled: u64,
    /// The parent's index in its layer, then six bits each for the slots moved from and to.
    link: u32,
    holes: u8,
    /// The piece that has just moved, and need not move again.
    resting: u8,
}

const MAX_LAYER: usize = 1 << 20;

/// The number of each pair of cells. The dimensions are a power of two, to avoid bounds checks.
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

fn pair_number(holes: u32) -> u8 {
    PAIRS[holes.trailing_zeros() as usize % 32][holes.ilog2() as usize]
}

impl MoveTable {
    /// Builds the tables for a layout. Returns `None` if this search cannot handle it.
    pub fn new(slots: &Slots, filled: &[SlotId], metric: Metric) -> Option<Self> {
        let goals = slots
            .goals
            .as_ref()
            .filter(|_| slots.slots.len() <= NO_BIT.into() && slots.area <= MAX_AREA)?;
        let covers: Vec<u32> =
            slots.slots.iter().map(|slot| slots.cover(slot).map(|bit| 1 << bit).sum()).collect();
        let covered: u32 = filled.iter().map(|&slot| covers[slot as usize].count_ones()).sum();
        if slots.area != covered as usize + 2 {
            return None;
        }
        let mirror =
            |slot: SlotId| slots.mirrors.as_ref().map_or(slot, |mirrors| mirrors[slot as usize]);
        let all = 0..slots.slots.len() as SlotId;
        let left = all.clone().filter(|&slot| slot < mirror(slot));
        let slot_of_bit: Vec<_> = left
            .clone()
            .chain(left.clone().map(mirror))
            .chain(all.filter(|&slot| slot == mirror(slot)))
            .collect();
        let mut bit_of_slot = vec![0; slot_of_bit.len()];
        for (&slot, bit) in slot_of_bit.iter().zip(0..) {
            bit_of_slot[slot as usize] = bit;
        }
        let mut move_table = Self {
            movable: Box::new([0; 256]),
            exits: vec![[[(NO_BIT, 0); 2]; 64]; slots.area * (slots.area - 1) / 2],
            goal: goals.iter().map(|&slot| 1 << bit_of_slot[slot as usize]).sum(),
            slot_of_bit,
            bit_of_slot,
            covers,
            floor: (1 << slots.area) - 1,
            mirror_pairs: left.count() as u32,
        };
        for (from, slot) in (0..).zip(&slots.slots) {
            for near in slot.beside() {
                // Only a step that needs one hole leaves the other for a second.
                if move_table.allow(from, near, near) == 1 && metric == Metric::Moves {
                    for far in slots.slot(near).beside().filter(|&far| far != from) {
                        move_table.allow(from, near, far);
                    }
                }
            }
        }
        Some(move_table)
    }

    /// Lists a slide under every pair of holes that allows it. Returns how many holes it needs.
    #[inline(always)]
    fn allow(&mut self, from: SlotId, through: SlotId, to: SlotId) -> u32 {
        let (start, end) = (self.covers[from as usize], self.covers[to as usize]);
        let needed = (self.covers[through as usize] | end) & !start;
        let (from, to) = (self.bit_of_slot[from as usize] % 64, self.bit_of_slot[to as usize]);
        let mut list = |before: u8, after: u8| {
            let exits = &mut self.exits[usize::from(before)][usize::from(from)];
            let is_second = exits[0].0 != NO_BIT && exits[0].0 != to;
            exits[usize::from(is_second)] = (to, after);
            self.movable[usize::from(before)] |= 1 << from;
        };
        let rest = needed & needed.wrapping_sub(1);
        if rest == 0 {
            let [entered, left] =
                [needed, start & !end].map(|cell| &PAIRS[cell.trailing_zeros() as usize % 32]);
            for other in ones((self.floor & !(start | needed)).into()) {
                list(entered[other % 32], left[other % 32]);
            }
        } else if rest.is_power_of_two() {
            list(pair_number(needed), pair_number((needed | start) & !end));
        }
        needed.count_ones()
    }

    fn root(&self, filled: &[SlotId]) -> Node {
        let holes =
            filled.iter().fold(self.floor, |holes, &slot| holes ^ self.covers[slot as usize]);
        let filled: u64 = filled.iter().map(|&slot| 1 << self.bit_of_slot[slot as usize]).sum();
        Node { filled, link: 0, holes: pair_number(holes), resting: NO_BIT }
    }

    /// Returns the lesser of a position and its mirror image.
    #[inline]
    fn canonical(&self, filled: u64) -> u64 {
        let differing = (filled ^ filled >> self.mirror_pairs) & ((1 << self.mirror_pairs) - 1);
        filled.min(filled ^ differing ^ differing << self.mirror_pairs)
    }

    fn is_solved(&self, node: &Node) -> bool {
        node.filled & self.goal == self.goal
    }

    pub fn shortest(&self, start: &[SlotId], metric: Metric, budget: &Budget) -> Found {
        let mut search = LayerSearch::new(self, vec![self.root(start)], metric);
        let mut links = Vec::new();
        let mut layers = Vec::new();
        let slides = loop {
            if let Err(cause) = search.advance(budget, size_of_val(links.as_slice())) {
                break Err(Outcome::Unknown { at_least: search.depth + 1, best: None, cause });
            }
            if search.current.is_empty() {
                break Err(Outcome::Unsolvable);
            }
            if let Some(goal) = search.current.iter().find(|node| self.is_solved(node)) {
                let mut earlier = layers.iter().rev();
                let links_back = std::iter::successors(Some(goal.link), |link| {
                    Some(links[earlier.next()? + (link >> 12) as usize])
                });
                let slot = |bits: u32| self.slot_of_bit[bits as usize % 64];
                let mut slides: Vec<_> = links_back
                    .map(|link| Slide { from: slot(link >> 6), to: slot(link) })
                    .collect();
                slides.reverse();
                break Ok(slides);
            }
            layers.push(links.len());
            links.extend(search.current.iter().map(|node| node.link));
        };
        Found { slides, positions: search.positions }
    }

    /// Starts a search outward from every solved position that `start` can reach.
    fn outward(
        &self,
        start: &[SlotId],
        metric: Metric,
        budget: &Budget,
    ) -> Result<LayerSearch<'_>, Exhausted> {
        let mut search = LayerSearch::new(self, vec![self.root(start)], metric);
        let mut solved = Vec::new();
        while !search.current.is_empty() {
            solved.extend(
                search
                    .current
                    .iter()
                    .filter(|node| self.is_solved(node))
                    .map(|&node| Node { resting: NO_BIT, ..node }),
            );
            search.advance(budget, size_of_val(solved.as_slice()))?;
        }
        Ok(LayerSearch::new(self, solved, metric))
    }

    /// Returns every position that `start` can reach whose optimum is exactly `moves`, as filled
    /// slots.
    pub fn at_distance(
        &self,
        start: &[SlotId],
        moves: u32,
        budget: &Budget,
    ) -> Result<Vec<Vec<SlotId>>, Exhausted> {
        let mut search = self.outward(start, Metric::Moves, budget)?;
        while search.depth < moves && !search.current.is_empty() {
            search.advance(budget, 0)?;
        }
        let filled = |node: &Node| {
            let mut slots: Vec<_> = self.filled(node.filled).collect();
            slots.sort_unstable();
            slots
        };
        Ok(search.current.iter().map(filled).collect())
    }

    pub fn filled(&self, key: u64) -> impl Iterator<Item = SlotId> {
        ones(key).map(|bit| self.slot_of_bit[bit])
    }
}

#[cfg(feature = "server")]
impl MoveTable {
    /// Returns the key of every position that `start` can reach, with its optimum, in order of key.
    pub fn distances(&self, start: &[SlotId], metric: Metric) -> Result<Vec<(u64, u8)>, Exhausted> {
        let budget = Budget::bytes(usize::MAX);
        let (mut search, mut all) = (self.outward(start, metric, &budget)?, Vec::new());
        while !search.current.is_empty() {
            all.extend(
                search.current.iter().map(|node| (self.canonical(node.filled), search.depth as u8)),
            );
            search.advance(&budget, 0)?;
        }
        all.sort_unstable_by_key(|&(key, _)| key);
        Ok(all)
    }

    /// Returns the key that a position shares with its mirror image.
    pub fn key(&self, filled: &[SlotId]) -> u64 {
        self.canonical(filled.iter().map(|&slot| 1 << self.bit_of_slot[slot as usize]).sum())
    }

    /// Returns the keys that are one move from `key`.
    pub fn neighbours(&self, key: u64) -> impl Iterator<Item = u64> {
        let holes =
            self.filled(key).fold(self.floor, |holes, slot| holes ^ self.covers[slot as usize]);
        let pair = usize::from(pair_number(holes));
        ones(key & self.movable[pair]).flat_map(move |from| {
            let exits = self.exits[pair][from].into_iter().filter(|&(to, _)| to != NO_BIT);
            exits.map(move |(to, _)| self.canonical(key ^ 1 << from ^ 1 << to))
        })
    }
}

/// A breadth-first search that keeps only its last layers.
struct LayerSearch<'a> {
    move_table: &'a MoveTable,
    rests: bool,
    previous: Vec<Node>,
    current: Vec<Node>,
    next: Vec<Node>,
    /// A hash set of canonical positions, by open addressing with 0 for a free bucket. Its size is
    /// a power of two.
    seen: Vec<u64>,
    seen_count: usize,
    depth: u32,
    positions: usize,
    /// The moves listed for a chunk. The high byte is the position's index, and the low byte the
    /// slot.
    moves: Box<[u16; MAX_MOVES]>,
}

impl<'a> LayerSearch<'a> {
    fn new(move_table: &'a MoveTable, roots: Vec<Node>, metric: Metric) -> Self {
        Self {
            move_table,
            rests: metric == Metric::Moves,
            positions: roots.len(),
            previous: Vec::new(),
            current: roots,
            next: Vec::new(),
            seen: Vec::new(),
            seen_count: 0,
            depth: 0,
            moves: Box::new([0; MAX_MOVES]),
        }
    }

    /// Advances by one layer. `held` is the memory that the caller is using from the same budget.
    fn advance(&mut self, budget: &Budget, held: usize) -> Result<(), Exhausted> {
        let bytes =
            [&self.previous, &self.current, &self.next].map(Vec::capacity).iter().sum::<usize>()
                * size_of::<Node>();
        if held + bytes + size_of_val(self.seen.as_slice()) > budget.bytes
            || self.current.len() > MAX_LAYER
        {
            return Err(Exhausted::Memory);
        }
        self.next.clear();
        for first in (0..self.current.len()).step_by(CHUNK) {
            let count = self.list_moves(first);
            if (self.seen_count + 2 * count) * 4 >= self.seen.len() {
                self.forget_old_layers(2 * count);
            }
            self.make_moves(first, count);
        }
        std::mem::swap(&mut self.previous, &mut self.current);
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
            *movers = node.filled
                & self.move_table.movable[usize::from(node.holes)]
                & !(1 << node.resting);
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
        let (move_table, parents, rests) = (self.move_table, &self.current[first..], self.rests);
        // Returns a child, and whether its piece has a second exit.
        let child = |entry: u16, exit: usize| {
            let (index, from) = (usize::from(entry >> 8), usize::from(entry % 64));
            let parent = &parents[index];
            let exits = move_table.exits[usize::from(parent.holes)][from];
            let (to, holes) = exits[exit];
            let link = ((first + index) << 12 | from << 6) as u32 | u32::from(to);
            let resting = if rests { to } else { NO_BIT };
            (
                Node { filled: parent.filled ^ 1 << from ^ 1 << to, link, holes, resting },
                exits[1].0 != NO_BIT,
            )
        };
        let before = self.next.len();
        let mut children = [Node::default(); BATCH];
        for entries in self.moves[..count].chunks(BATCH) {
            let mut has_second = 0;
            for (slot, &entry) in children.iter_mut().zip(entries).rev() {
                let (node, has_more) = child(entry, 0);
                *slot = node;
                has_second = has_second << 1 | u64::from(has_more);
            }
            keep_unseen(move_table, &children[..entries.len()], &mut self.seen, &mut self.next);
            for (slot, index) in children.iter_mut().zip(ones(has_second)) {
                *slot = child(entries[index], 1).0;
            }
            keep_unseen(
                move_table,
                &children[..has_second.count_ones() as usize],
                &mut self.seen,
                &mut self.next,
            );
        }
        self.seen_count += self.next.len() - before;
    }

    /// Refills the hash set with the layers that can still be reached again, leaving room for
    /// `more` keys.
    fn forget_old_layers(&mut self, more: usize) {
        const SMALLEST: usize = 1024;
        self.seen_count = self.previous.len() + self.current.len() + self.next.len();
        let size =
            ((self.seen_count + more) * 8).next_power_of_two().max(SMALLEST).max(self.seen.len());
        self.seen.fill(0);
        self.seen.resize(size, 0);
        for layer in [&self.previous, &self.current, &self.next] {
            for nodes in layer.chunks(BATCH) {
                insert(self.move_table, nodes, &mut self.seen);
            }
        }
    }
}

fn keep_unseen(move_table: &MoveTable, nodes: &[Node], seen: &mut [u64], kept: &mut Vec<Node>) {
    let unseen = insert(move_table, nodes, seen);
    for index in ones(unseen) {
        kept.push(nodes[index]);
    }
}

/// Adds a batch of `nodes` to `table`. Returns a bit for each that was new.
fn insert(move_table: &MoveTable, nodes: &[Node], table: &mut [u64]) -> u64 {
    let (mask, shift) = (table.len() - 1, 64 - table.len().trailing_zeros());
    // Hashing first keeps its latency out of the chain of loads and stores below.
    let mut homes = [(0, 0); BATCH];
    for (home, node) in homes.iter_mut().zip(nodes) {
        let key = move_table.canonical(node.filled);
        *home = (key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize);
    }
    homes[..nodes.len()].iter().rev().fold(0, |unseen, &(key, mut bucket)| {
        // One test covers both a free bucket and a match, so only a collision mispredicts the
        // branch.
        while u128::from(table[bucket]) * u128::from(table[bucket] ^ key) != 0 {
            bucket = (bucket + 1) & mask;
        }
        unseen << 1 | u64::from(std::mem::replace(&mut table[bucket], key) == 0)
    })
}
