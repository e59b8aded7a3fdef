//! A faster search for small boards on which every piece keeps to an axis, as in Rush Hour.
//!
//! Such pieces never pass each other, so a position is four bits for each: its offset along its
//! lane. The inner loops work in short passes that do not branch on the data, as in
//! [`super::two_holes`].
//!
//! Two moves that do not cross can be made in either order, so only the order with the lower car
//! first is tried. That loses nothing: children are listed by car, so each position is first
//! reached by the path that sorts first, in which no such pair is out of order.
//!
//! Once [`exit`] has shown some solution, only the positions that might lead to a shorter one are expanded.

mod exit;

use super::bits::ones;
use super::slots::{Slide, SlotId, Slots};
use super::{Budget, Exhausted, Found, Outcome, Progress};
use crate::puzzle::Metric;
use exit::Exit;

const MAX_CARS: usize = 16;
/// Four bits hold sixteen offsets. The last is never used, so that no key equals [`FREE`].
const MAX_OFFSETS: usize = 15;
const FREE: u64 = u64::MAX;
/// How many positions are expanded at a time.
const CHUNK: usize = 32;
const CHUNKS_BETWEEN_CHECKS: usize = 128;
/// The narrowest layer that is checked for a way straight out. Finding one spares the widest layers of all.
const WIDE_LAYER: usize = 256;

/// One car at one offset in its lane.
#[derive(Clone, Copy, Default)]
struct LanePosition {
    cover: u64,
    /// The cells entered by a step back and by a step forward. Where the lane ends, the car's own
    /// cells, which are never free.
    enters: [u64; 2],
    /// Two bits for each car whose lane this crosses.
    crosses: u32,
}

pub struct Lanes {
    positions: Vec<[LanePosition; 16]>,
    /// The slot of each car at offset 0.
    firsts: Vec<SlotId>,
    /// A mask and a value: a key is solved when its masked bits equal the value.
    goal: (u64, u64),
    /// The narrowest layer in which to look for a way straight out.
    pub(super) wide_layer: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    key: u64,
    taken: u64,
    parent: u32,
    /// Two bits for each car that is worth trying next.
    worth_trying: u32,
}

/// A solution: the index of a stored node, and the keys that lead on from there to the goal.
struct Ending {
    node: usize,
    keys: Vec<u64>,
}

fn offset_of(key: u64, car: usize) -> usize {
    (key >> (4 * car)) as usize % 16
}

impl Lanes {
    /// Builds the tables for a layout. Returns `None` if this search cannot handle it.
    pub fn new(slots: &Slots, filled: &[SlotId]) -> Option<Self> {
        let fits = slots.kinds.iter().all(|kind| kind.has_axis && kind.slots.len() <= MAX_OFFSETS);
        let goals = slots
            .goals
            .as_ref()
            .filter(|_| fits && slots.area <= 64 && filled.len() <= MAX_CARS)?;
        let cover =
            |slot: SlotId| slots.cover(slots.slot(slot)).map(|bit| 1_u64 << bit).sum::<u64>();
        let mut lanes = Self {
            positions: Vec::new(),
            firsts: Vec::new(),
            goal: (0, 0),
            wide_layer: WIDE_LAYER,
        };
        for (car, &slot) in filled.iter().enumerate() {
            let (lane, mut positions) =
                (slots.kinds[slots.slot(slot).kind].slots.clone(), [LanePosition::default(); 16]);
            for (position, slot) in positions.iter_mut().zip(lane.clone()) {
                *position =
                    LanePosition { cover: cover(slot), enters: [cover(slot); 2], crosses: 0 };
                for next in slots.slot(slot).beside() {
                    position.enters[usize::from(next > slot)] = cover(next) & !position.cover;
                }
            }
            if let Some(goal) = goals.iter().find(|goal| lane.contains(goal)) {
                lanes.goal.0 |= 15 << (4 * car);
                lanes.goal.1 |= u64::from(goal - lane.start) << (4 * car);
            }
            lanes.positions.push(positions);
            lanes.firsts.push(lane.start);
        }
        let whole = |positions: &[LanePosition; 16]| {
            positions.iter().fold(0, |lane, position| lane | position.cover)
        };
        let wholes: Vec<_> = lanes.positions.iter().map(whole).collect();
        for position in lanes.positions.iter_mut().flatten() {
            let crossed = wholes.iter().rev().map(|lane| u32::from(lane & position.cover != 0));
            position.crosses = crossed.fold(0, |cars, is_crossed| (cars << 2) | (3 * is_crossed));
        }
        Some(lanes)
    }

    /// Finds a shortest solution. Gives up, as if out of memory, at a layer of more than `widest`
    /// positions.
    pub fn shortest(
        &self,
        start: &[SlotId],
        metric: Metric,
        widest: usize,
        budget: &Budget,
    ) -> Found {
        let mut root = Node { worth_trying: u32::MAX, ..Node::default() };
        for (car, (&slot, first)) in start.iter().zip(&self.firsts).enumerate() {
            root.key |= u64::from(slot - first) << (4 * car);
            root.taken |= self.positions[car][offset_of(root.key, car)].cover;
        }
        let (mut nodes, mut at_least) = (vec![root], 1);
        let slides = match self.search(&mut nodes, &mut at_least, metric, widest, budget) {
            Ok(Some(end)) => Ok(self.path(&nodes, end)),
            Ok(None) => Err(Outcome::Unsolvable),
            Err(cause) => Err(Outcome::Unknown { at_least, best: None, cause }),
        };
        Found { slides, positions: nodes.len() }
    }

    fn search(
        &self,
        nodes: &mut Vec<Node>,
        at_least: &mut u32,
        metric: Metric,
        widest: usize,
        budget: &Budget,
    ) -> Result<Option<Ending>, Exhausted> {
        let (mut seen, mut children, mut chunks) = (Vec::new(), Vec::new(), 0);
        // Nodes before `oldest` can no longer be reached again. Nodes before `indexed` are not in
        // `seen`.
        let (mut layer, mut oldest, mut indexed) = (0..1, 0, 0);
        let exit = Exit::of(self).filter(|_| metric == Metric::Moves);
        // The shortest solution so far, and its length.
        let (mut best, mut at_most) = (None, u32::MAX);
        while !layer.is_empty() {
            let depth = *at_least - 1;
            if let Some(exit) = exit.as_ref().filter(|_| layer.len() >= self.wide_layer) {
                for (node, index) in nodes[layer.clone()].iter().zip(layer.start..) {
                    if exit.drive_out(node, |_| {}) && depth + exit.fewest_moves(node) < at_most {
                        let mut keys = Vec::new();
                        exit.drive_out(node, |key| keys.push(key));
                        at_most = depth + keys.len() as u32;
                        best = Some(Ending { node: index, keys });
                    }
                }
            }
            let bounding = exit.as_ref().filter(|_| best.is_some());
            for first in layer.clone().step_by(CHUNK) {
                children.clear();
                for (&node, index) in nodes[first..layer.end].iter().take(CHUNK).zip(first as u32..)
                {
                    if bounding.is_none_or(|exit| depth + exit.fewest_moves(&node) < at_most) {
                        self.expand(node, index, metric, &mut children);
                    }
                }
                if let Some(&end) =
                    children.iter().find(|child| child.key & self.goal.0 == self.goal.1)
                {
                    return Ok(Some(Ending { node: end.parent as usize, keys: vec![end.key] }));
                }
                if (nodes.len() - indexed + children.len()) * 3 >= seen.len() {
                    let size =
                        ((nodes.len() - oldest + children.len()) * 6).next_power_of_two().max(2048);
                    seen.fill(FREE);
                    seen.resize(size, FREE);
                    for node in &nodes[oldest..] {
                        insert(&mut seen, node.key);
                    }
                    indexed = oldest;
                }
                let mut unseen = 0;
                for index in 0..children.len() {
                    children[unseen] = children[index];
                    unseen += usize::from(insert(&mut seen, children[unseen].key));
                }
                nodes.extend_from_slice(&children[..unseen]);
                chunks += 1;
                let bytes = nodes.capacity() * size_of::<Node>() + size_of_val(seen.as_slice());
                if bytes > budget.bytes
                    || layer.len() > widest
                    || nodes.len() > u32::MAX as usize / 2
                {
                    return Err(Exhausted::Memory);
                } else if chunks % CHUNKS_BETWEEN_CHECKS == 0 {
                    budget.check(Progress {
                        at_least: *at_least,
                        at_most: None,
                        positions: nodes.len(),
                    })?;
                }
            }
            oldest = layer.start;
            layer = layer.end..nodes.len();
            *at_least += 1;
        }
        Ok(best)
    }

    #[inline(always)]
    fn expand(&self, node: Node, parent: u32, metric: Metric, children: &mut Vec<Node>) {
        // Two bits for each car: whether it can go back, and whether it can go on.
        let open = self.positions.iter().enumerate().rev().fold(0, |open, (car, positions)| {
            let [back, on] = positions[offset_of(node.key, car)].enters;
            open << 2 | u64::from(on & node.taken == 0) << 1 | u64::from(back & node.taken == 0)
        });
        for (car, direction) in
            ones(open & u64::from(node.worth_trying)).map(|bit| (bit / 2, bit % 2))
        {
            let (positions, stride) =
                (&self.positions[car], ((2 * direction) as u64).wrapping_sub(1) << (4 * car));
            let (start, mut key) = (&positions[offset_of(node.key, car)], node.key);
            // Two moves in a row by one car are one move.
            let resting = if metric == Metric::Moves { 3 << (2 * car) } else { 0 };
            let mut worth_trying = u32::MAX << (2 * car) | start.crosses;
            loop {
                key = key.wrapping_add(stride);
                let position = &positions[offset_of(key, car)];
                let taken = (node.taken ^ start.cover) | position.cover;
                worth_trying |= position.crosses;
                children.push(Node { key, taken, parent, worth_trying: worth_trying & !resting });
                if position.enters[direction] & taken != 0 || metric == Metric::Steps {
                    break;
                }
            }
        }
    }

    fn path(&self, nodes: &[Node], Ending { node, keys: last }: Ending) -> Vec<Slide> {
        let back = std::iter::successors(Some(node), |&index| {
            (index != 0).then(|| nodes[index].parent as usize)
        });
        let mut keys: Vec<_> = back.map(|index| nodes[index].key).collect();
        keys.reverse();
        keys.extend(last);
        let slide = |pair: &[u64]| {
            let car = (pair[0] ^ pair[1]).trailing_zeros() as usize / 4;
            let slot = |key| self.firsts[car] + offset_of(key, car) as SlotId;
            Slide { from: slot(pair[0]), to: slot(pair[1]) }
        };
        keys.windows(2).map(slide).collect()
    }
}

/// Adds `key` to a hash table whose size is a power of two. Returns whether it was new.
#[inline(always)]
fn insert(table: &mut [u64], key: u64) -> bool {
    let mut bucket =
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - table.len().trailing_zeros())) as usize;
    // One test covers both a free bucket and a match, so only a collision mispredicts the branch.
    while u128::from(!table[bucket]) * u128::from(table[bucket] ^ key) != 0 {
        bucket = (bucket + 1) & (table.len() - 1);
    }
    std::mem::replace(&mut table[bucket], key) == FREE
}
