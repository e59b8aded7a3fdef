//! A sweep: a breadth-first search that prunes positions which cannot reach the goal within a
//! bound.
//!
//! Keys are divided into shards by their hash. In each round every thread expands part of the
//! layer, and then adds what all the threads found to its own shards, so no lock is needed.

use std::cell::Cell;
use std::ops::Range;

use super::Exhausted;
use super::bits::Bits;
use super::budget::MOST_THREADS;
use super::heuristic::{Evaluation, Heuristic};
use super::slots::{Slide, SlotId};
use super::space::{NO_SLOT, Neighbour, Space};
use super::threads::{WORTH_A_THREAD, map_jobs};
use super::tracker::Tracker;
use super::visited::Visited;
use crate::puzzle::Metric;

const SHARDS: usize = MOST_THREADS;
/// How much a round should find, if memory allows: enough to be worth the threads, and no more than
/// stays in cache.
const ROUND_BYTES: usize = 4 << 20;
const LONGEST_ROUND: usize = 2048;
/// How many keys are looked up together, so that their cache misses overlap.
const BATCH: usize = 128;
/// A position's neighbours lie in its own layer and the two beside it.
const LIVE_LAYERS: usize = 3;

pub enum SweepResult {
    /// A shortest solution.
    Solved(Vec<Slide>),
    /// There is no solution within the bound.
    NoneWithinBound,
    /// The search ended with nothing pruned, so there is no solution at all.
    Unsolvable,
    /// The sweep stored more positions than its allowance.
    Abandoned,
}

#[derive(Clone, Copy)]
pub struct Sweep<'a, const BOARD: usize, const KEY: usize> {
    pub space: &'a Space<BOARD, KEY>,
    pub heuristic: &'a Heuristic<BOARD>,
    pub metric: Metric,
    pub bound: u32,
    pub allowance: usize,
}

/// The slot of the piece that has just moved, and need not move again. A slot number that does not
/// fit is dropped, which only costs time.
#[derive(Clone, Copy)]
struct Resting(u16);

impl Resting {
    fn new(slot: SlotId) -> Self {
        Self(u16::try_from(slot).unwrap_or(u16::MAX))
    }

    fn is(self, slot: SlotId) -> bool {
        self.0 != u16::MAX && SlotId::from(self.0) == slot
    }
}

struct Shard<const KEY: usize> {
    visited: Visited<KEY>,
    /// Where each layer that is still held begins. The last is being filled.
    layers: Vec<usize>,
    /// The resting piece of each key in the layer being expanded, and in the layer being filled.
    resting: Vec<Resting>,
    next_resting: Vec<Resting>,
}

/// What one thread has found in a round.
#[derive(Default)]
#[repr(align(128))]
struct ThreadOutput<const KEY: usize> {
    by_shard: [Vec<(Bits<KEY>, Resting)>; SHARDS],
    end: Option<Bits<KEY>>,
    has_dropped: bool,
}

fn shard_of<const KEY: usize>(key: Bits<KEY>) -> usize {
    ((u64::from(key.other_hash()) * SHARDS as u64) >> 32) as usize
}

impl<const BOARD: usize, const KEY: usize> Sweep<'_, BOARD, KEY> {
    pub fn run(
        mut self,
        start: &[SlotId],
        tracker: &Tracker<'_>,
    ) -> Result<SweepResult, Exhausted> {
        let (root, mut key_path) = (self.space.canonical(start), Vec::new());
        // If old layers were forgotten, search again for the earliest key of the path so far.
        while key_path.last() != Some(&root) {
            if let Some(result) = self.search(root, &mut key_path, tracker)? {
                return Ok(result);
            }
            self.allowance = usize::MAX;
        }
        Ok(SweepResult::Solved(self.space.follow(
            start,
            self.metric,
            key_path.into_iter().rev().skip(1),
        )))
    }

    /// Searches for the last key of `key_path`, or for the goal if that is empty, and extends the
    /// path back toward `root` as far as the stored layers allow. Returns a result only if the
    /// search fails.
    fn search(
        &self,
        root: Bits<KEY>,
        key_path: &mut Vec<Bits<KEY>>,
        tracker: &Tracker<'_>,
    ) -> Result<Option<SweepResult>, Exhausted> {
        let bytes = tracker.bytes().saturating_sub(self.heuristic.bytes() + self.space.bytes());
        let (threads, target) = (tracker.budget.threads, key_path.last().copied());
        let (share, round_bytes) = (SHARDS.div_ceil(threads), ROUND_BYTES.min(bytes / 16));
        let mut shards: Vec<_> = (0..SHARDS).map(|_| Shard::new()).collect();
        shards[shard_of(root)].add(&[(root, Resting::new(NO_SLOT))], bytes)?;
        let mut outputs: Vec<_> = shards.chunks(share).map(|_| ThreadOutput::default()).collect();
        // A round takes this many positions from each shard.
        let (mut round, mut stored) = (1, 0);
        for max_estimate in (0..self.bound).rev() {
            for shard in &mut shards {
                shard.begin_layer();
            }
            let longest = shards.iter().map(|shard| shard.resting.len()).max().unwrap_or(0);
            if longest == 0 {
                let has_dropped = outputs.iter().any(|output| output.has_dropped);
                return Ok(Some(if has_dropped {
                    SweepResult::NoneWithinBound
                } else {
                    SweepResult::Unsolvable
                }));
            }
            let mut done = 0;
            while done < longest {
                let range = done..longest.min(done + round);
                let is_parallel = threads > 1 && range.len() * share >= WORTH_A_THREAD;
                let expanded = map_jobs(
                    outputs.iter_mut().zip(shards.chunks(share)),
                    is_parallel,
                    |(output, shards)| {
                        self.expand(
                            shards,
                            range.clone(),
                            max_estimate,
                            target,
                            output,
                            bytes / 2 / threads,
                        )
                    },
                );
                expanded.into_iter().collect::<Result<(), _>>()?;
                let output_bytes: usize = outputs.iter().map(ThreadOutput::bytes).sum();
                done = range.end;
                round = (round_bytes * range.len() / output_bytes.max(1))
                    .clamp(1, (2 * round).min(LONGEST_ROUND));
                if let Some(end) = outputs.iter().find_map(|output| output.end) {
                    key_path.extend(target.is_none().then_some(end));
                    self.trace(&shards, key_path);
                    return Ok(None);
                }
                forget_to_fit(&mut shards, bytes)?;
                let room = bytes.saturating_sub(output_bytes) / SHARDS;
                let added = map_jobs(
                    shards.chunks_mut(share).enumerate(),
                    is_parallel,
                    |(thread, shards)| {
                        let mut added = 0;
                        for (shard, index) in shards.iter_mut().zip(thread * share..) {
                            for output in &outputs {
                                added += shard.add(&output.by_shard[index], room)?;
                            }
                        }
                        Ok(added)
                    },
                );
                let added = added.into_iter().sum::<Result<usize, Exhausted>>()?;
                stored += added;
                tracker.spend(added)?;
                if stored > self.allowance {
                    return Ok(Some(SweepResult::Abandoned));
                }
            }
        }
        Ok(Some(SweepResult::NoneWithinBound))
    }

    /// Lists the neighbours of `range` of each shard's layer whose estimates are at most
    /// `max_estimate`.
    fn expand(
        &self,
        shards: &[Shard<KEY>],
        range: Range<usize>,
        max_estimate: u32,
        target: Option<Bits<KEY>>,
        output: &mut ThreadOutput<KEY>,
        bytes: usize,
    ) -> Result<(), Exhausted> {
        let (space, mut scratch, mut evaluation) =
            (self.space, self.space.scratch(), Evaluation::default());
        let (has_dropped, mut count) = (Cell::new(output.has_dropped), 0);
        let keeps = |is_kept: bool| {
            has_dropped.set(has_dropped.get() | !is_kept);
            is_kept
        };
        for found in &mut output.by_shard {
            found.clear();
        }
        for shard in shards {
            let keys = &shard.visited.keys()[shard.layers[shard.layers.len() - 2]..];
            for (&key, resting) in keys.iter().zip(&shard.resting).take(range.end).skip(range.start)
            {
                let (parent, flood) = space.parent(key, &mut scratch);
                self.heuristic.evaluate(parent.filled, &mut evaluation);
                let may_move = |slot| {
                    !resting.is(slot)
                        && keeps(self.heuristic.may_allow(&evaluation, slot, max_estimate))
                };
                space.slides(parent.filled, self.metric, may_move, flood, |slide| {
                    if !keeps(self.heuristic.allows(&evaluation, slide, max_estimate)) {
                        return;
                    }
                    let Neighbour { key, moved, .. } = space.child(&parent, slide);
                    if target.map_or_else(|| space.is_solved(key), |target| target == key) {
                        output.end = Some(key);
                    }
                    let resting = if self.metric == Metric::Moves { moved } else { NO_SLOT };
                    output.by_shard[shard_of(key)].push((key, Resting::new(resting)));
                    count += 1;
                });
                if count * size_of::<(Bits<KEY>, Resting)>() > bytes {
                    return Err(Exhausted::Memory);
                }
            }
        }
        output.has_dropped = has_dropped.get();
        Ok(())
    }

    fn trace(&self, shards: &[Shard<KEY>], key_path: &mut Vec<Bits<KEY>>) {
        for layer in (0..shards[0].layers.len() - 1).rev() {
            let keys = shards.iter().flat_map(|shard| {
                &shard.visited.keys()[shard.layers[layer]..shard.layers[layer + 1]]
            });
            key_path.extend(self.space.parent_among(
                key_path[key_path.len() - 1],
                self.metric,
                keys,
            ));
        }
    }
}

/// Drops old layers when memory is short. They are needed only to trace the path back.
fn forget_to_fit<const KEY: usize>(
    shards: &mut [Shard<KEY>],
    bytes: usize,
) -> Result<(), Exhausted> {
    let used: usize = shards.iter().map(Shard::bytes).sum();
    let spare_layers = shards[0].layers.len().saturating_sub(LIVE_LAYERS);
    if used < bytes / 3 * 2 || spare_layers == 0 {
        return Ok(());
    }
    let freed = |layers: usize| {
        shards.iter().map(|shard| shard.layers[layers]).sum::<usize>() * size_of::<Bits<KEY>>()
    };
    let layers =
        (1..spare_layers).find(|&layers| freed(layers) >= bytes / 4).unwrap_or(spare_layers);
    for shard in shards {
        let count = shard.layers[layers];
        shard.layers = shard.layers[layers..].iter().map(|start| start - count).collect();
        shard.visited.forget(count)?;
    }
    Ok(())
}

impl<const KEY: usize> ThreadOutput<KEY> {
    fn bytes(&self) -> usize {
        self.by_shard.iter().map(|found| size_of_val(found.as_slice())).sum()
    }
}

impl<const KEY: usize> Shard<KEY> {
    fn new() -> Self {
        Self {
            visited: Visited::new(),
            layers: vec![0],
            resting: Vec::new(),
            next_resting: Vec::new(),
        }
    }

    fn resting_bytes(&self) -> usize {
        (self.resting.len() + self.next_resting.len()) * size_of::<Resting>()
    }

    fn bytes(&self) -> usize {
        self.visited.bytes() + self.resting_bytes()
    }

    fn begin_layer(&mut self) {
        self.layers.push(self.visited.keys().len());
        self.resting = std::mem::take(&mut self.next_resting);
    }

    /// Stores the keys in `found`, and returns how many were new.
    fn add(&mut self, found: &[(Bits<KEY>, Resting)], bytes: usize) -> Result<usize, Exhausted> {
        let before = self.next_resting.len();
        let oldest = self.layers[self.layers.len().saturating_sub(LIVE_LAYERS)];
        for batch in found.chunks(BATCH) {
            self.visited.reserve(
                batch.len(),
                oldest,
                bytes.saturating_sub(self.resting_bytes()),
            )?;
            self.visited.warm(batch.iter().map(|&(key, _)| key));
            for &(key, resting) in batch {
                if self.visited.insert(key) {
                    self.next_resting.push(resting);
                }
            }
        }
        Ok(self.next_resting.len() - before)
    }
}
