//! Beam search: looks for a shorter solution breadth-first, keeping only the best of each layer.

use super::Exhausted;
use super::bits::Bits;
use super::heuristic::{Evaluation, Heuristic};
use super::slots::{Slide, SlotId, Slots};
use super::space::{NO_SLOT, Space};
use super::threads;
use super::tracker::Tracker;
use super::visited::Visited;
use crate::puzzle::Metric;

/// How many consecutive positions of the known path each position is compared with.
const WINDOW: usize = 128;
/// How many of those come before the one that the position's parent resembled most.
const BEHIND: usize = 8;
/// Weights in a node's rank, where each remaining move of the known path counts 1: for each piece
/// that is off the known path, and for each move of the heuristic's estimate.
const STRAY_COST: u32 = 4;
const ESTIMATE_COST: u32 = 2;

const NARROWEST: usize = 32;
/// The fixed cost of expanding a position, in units of examining one move.
const OVERHEAD: usize = 8;

/// How the beam ranks the positions of a layer.
pub enum Preference<const KEY: usize> {
    /// Prefers low estimates, but penalises positions whose keys agree in the bits of either mask.
    /// Most of a layer differs only in small pieces, and would otherwise fill the beam.
    Varied([Bits<KEY>; 2]),
    /// Prefers positions that resemble a late position of a known solution.
    Along(KnownPath),
}

/// A known solution, indexed so that a position can be compared with many of its positions at once.
pub struct KnownPath {
    /// A row for each slot, with an entry for each position of the path: [`WINDOW`] if the slot is
    /// filled there, and otherwise 0. The row of a slot that the path never uses is empty.
    rows: Vec<Vec<i16>>,
    length: usize,
}

impl<const KEY: usize> Preference<KEY> {
    fn bytes(&self) -> usize {
        let Self::Along(known) = self else { return 0 };
        known.rows.iter().map(|row| size_of_val(row.as_slice())).sum()
    }
}

impl KnownPath {
    /// Indexes `path`. Returns `None` if that would take more than `bytes`.
    pub fn new(slots: &Slots, start: &[SlotId], path: &[Slide], bytes: usize) -> Option<Self> {
        let (length, mut rows) = (path.len(), vec![Vec::new(); slots.slots.len()]);
        if (start.len() + length).min(rows.len()) * (length + WINDOW) * size_of::<i16>() > bytes {
            return None;
        }
        let mut filled = start.to_vec();
        for index in 0..length + WINDOW {
            for &slot in &filled {
                rows[slot as usize].resize(length + WINDOW, 0);
                rows[slot as usize][index] = WINDOW as i16;
            }
            if let Some(slide) = path.get(index) {
                slide.apply(&mut filled);
            }
        }
        Some(Self { rows, length })
    }

    fn window(&self, slot: SlotId, first: usize) -> &[i16; WINDOW] {
        let row = self.rows[slot as usize].get(first..);
        row.and_then(<[i16]>::first_chunk).unwrap_or(&[0; WINDOW])
    }

    /// Scores the path's positions from `first` on by their likeness to `filled`. A score is the
    /// number of pieces in common times [`WINDOW`], plus the position's offset to break ties.
    fn likeness(&self, filled: &[SlotId], first: usize) -> [i16; WINDOW] {
        let mut scores = std::array::from_fn(|index| index as i16);
        for &slot in filled {
            for (score, add) in scores.iter_mut().zip(self.window(slot, first)) {
                *score += add;
            }
        }
        scores
    }

    /// Finds the latest of the path's positions that are most like the one after `slide`. Returns
    /// its index and the number of pieces in common.
    fn nearest(&self, scores: &[i16; WINDOW], first: usize, slide: Slide) -> (usize, usize) {
        let changes = self.window(slide.from, first).iter().zip(self.window(slide.to, first));
        let scores =
            scores.iter().zip(changes).map(|(score, (left, entered))| score - left + entered);
        let best = scores.fold(0, i16::max) as usize;
        (self.length.min(first + best % WINDOW), best / WINDOW)
    }
}

#[derive(Clone, Copy)]
struct Node<const KEY: usize> {
    key: Bits<KEY>,
    hash: u32,
    rank: u32,
    /// The parent's index among the kept nodes. Once this node is kept, its own index.
    index: u32,
    slide: Slide,
    /// The index of the known path's position that this one resembles most.
    beside: u32,
    is_on_path: bool,
}

impl<const KEY: usize> Node<KEY> {
    /// Returns the rank, with ties broken by a hash, so that two nodes of one key sort together.
    fn order(&self) -> u64 {
        u64::from(self.rank) << 32 | u64::from(self.hash)
    }
}

pub struct Beam<'a, const BOARD: usize, const KEY: usize> {
    pub space: &'a Space<BOARD, KEY>,
    pub heuristic: &'a Heuristic<BOARD>,
    pub metric: Metric,
    pub preference: Preference<KEY>,
    /// The total number of moves that the search may examine.
    pub effort: usize,
    /// The length of the longest solution worth finding.
    pub bound: u32,
}

impl<const BOARD: usize, const KEY: usize> Beam<'_, BOARD, KEY> {
    /// A position on a larger board has more moves, and each costs more.
    const NODES_BETWEEN_CHECKS: usize = 8192 / (BOARD * KEY);

    /// The memory for a node that is kept: its key, its buckets, and its link in a list that has room to grow.
    const KEPT_BYTES: usize =
        size_of::<Bits<KEY>>() + 2 * size_of::<u32>() + 2 * size_of::<(u32, Slide)>();

    pub fn run(
        &self,
        start: &[SlotId],
        tracker: &Tracker<'_>,
    ) -> Result<Option<Vec<Slide>>, Exhausted> {
        let threads = tracker.budget.threads;
        let bytes = tracker.bytes().saturating_sub(self.preference.bytes());
        let (key, slide) = (self.space.pack(start), Slide { from: NO_SLOT, to: NO_SLOT });
        let (mut kept, mut links) = (Visited::new(), vec![(0, slide)]);
        kept.reserve(1, 0, bytes)?;
        kept.insert(key);
        let mut layer =
            vec![Node { key, hash: 0, rank: 0, index: 0, slide, beside: 0, is_on_path: true }];
        for max_estimate in (0..self.bound).rev() {
            let (mut children, mut looked_at) = (Vec::new(), 0);
            for nodes in layer.chunks(Self::NODES_BETWEEN_CHECKS) {
                let expand =
                    |nodes: &[_]| self.children(nodes, max_estimate, &kept, bytes / 8 / threads);
                for share in threads::map_chunks(nodes, threads, expand) {
                    let (share, moves) = share?;
                    children.extend(share);
                    looked_at += moves;
                }
                // Sorting the children takes as much room again, and so may growing their list.
                let held = (3 * children.len() + layer.capacity()) * size_of::<Node<KEY>>()
                    + 2 * size_of_val(links.as_slice());
                kept.reserve(0, 0, bytes.saturating_sub(held))?;
                tracker.spend(nodes.len())?;
            }
            if let Some(end) = children.iter().find(|child| self.space.is_solved(child.key)) {
                let back = std::iter::successors(Some((end.index, end.slide)), |&(index, _)| {
                    (index != 0).then(|| links[index as usize])
                });
                let mut path: Vec<_> = back.map(|(_, slide)| slide).collect();
                path.reverse();
                return Ok(Some(path));
            }
            let moves = looked_at / layer.len().max(1);
            // Each node of the width is kept in every remaining layer, and has its children in one at a time.
            let node_bytes =
                (max_estimate as usize + 1) * Self::KEPT_BYTES + 6 * moves * size_of::<Node<KEY>>();
            let affordable = bytes.saturating_sub(links.len() * Self::KEPT_BYTES) / node_bytes;
            let width = (self.effort / self.bound as usize / (moves + OVERHEAD)).min(affordable);
            layer = self.best_of(children, width.max(NARROWEST));
            kept.reserve(layer.len(), 0, bytes.saturating_sub(2 * size_of_val(links.as_slice())))?;
            layer.retain(|node| kept.insert(node.key));
            for node in &mut layer {
                links.push((node.index, node.slide));
                node.index = links.len() as u32 - 1;
            }
        }
        Ok(None)
    }

    /// Returns the children of `nodes` that are worth keeping, and the number of moves examined.
    fn children(
        &self,
        nodes: &[Node<KEY>],
        max_estimate: u32,
        kept: &Visited<KEY>,
        bytes: usize,
    ) -> Result<(Vec<Node<KEY>>, usize), Exhausted> {
        let (space, mut scratch, mut evaluation) =
            (self.space, self.space.scratch(), Evaluation::default());
        let (mut children, mut scores, mut moves) = (Vec::new(), [0; WINDOW], 0);
        for node in nodes {
            let (filled, flood) = space.unpack_unmirrored(node.key, &mut scratch);
            let first = (node.beside as usize).saturating_sub(BEHIND);
            self.heuristic.evaluate(filled, &mut evaluation);
            if let Preference::Along(known) = &self.preference {
                scores = known.likeness(filled, first);
            }
            let may_move = |slot| slot != node.slide.to || self.metric == Metric::Steps;
            space.slides(filled, self.metric, may_move, flood, |slide| {
                let (key, rank) = (
                    space.slid(node.key, filled, slide),
                    self.heuristic.estimate_after(&evaluation, slide, max_estimate),
                );
                moves += 1;
                if rank > max_estimate || kept.find(key).is_some() {
                    return;
                }
                let mut child =
                    Node { key, hash: key.other_hash(), rank, slide, is_on_path: false, ..*node };
                if let Preference::Along(known) = &self.preference {
                    let (beside, common) = known.nearest(&scores, first, slide);
                    let (left, strays) =
                        ((known.length - beside) as u32, (filled.len() - common) as u32);
                    child.rank = left + STRAY_COST * strays + ESTIMATE_COST * rank;
                    child.beside = beside as u32;
                    child.is_on_path = strays == 0;
                }
                children.push(child);
            });
            if size_of_val(children.as_slice()) > bytes {
                return Err(Exhausted::Memory);
            }
        }
        // Each thread sorts its own share, which leaves only a merge for later.
        children.sort_unstable_by_key(Node::order);
        children.dedup_by_key(|node| node.key);
        Ok((children, moves))
    }

    fn best_of(&self, mut nodes: Vec<Node<KEY>>, width: usize) -> Vec<Node<KEY>> {
        nodes.sort_by_key(Node::order);
        nodes.dedup_by_key(|node| node.key);
        if let Preference::Varied(masks) = self.preference {
            let mut seen = vec![0_u32; (2 * nodes.len()).next_power_of_two()];
            for node in &mut nodes {
                for mask in masks {
                    let alike = mask.without(node.key).other_hash() as usize & (seen.len() - 1);
                    seen[alike] += 1;
                    node.rank += seen[alike].ilog2();
                }
            }
        }
        // Always keep the furthest node on the known path, so that the result is no longer than it.
        if let Some(foremost) =
            nodes.iter_mut().filter(|node| node.is_on_path).max_by_key(|node| node.beside)
        {
            foremost.rank = 0;
        }

        if nodes.len() > width {
            nodes.select_nth_unstable_by_key(width, Node::order);
            nodes.truncate(width);
            nodes.shrink_to_fit();
        }
        nodes
    }
}
