//! A sweep: a breadth-first search that prunes positions which cannot reach the goal within a
//! bound.
//!
//! The [`frontier`] is divided into shards. In each round, a [`worker`] on every thread takes a few of them through
//! the current layer.

mod frontier;
mod order;
mod outbox;
mod worker;

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::Exhausted;
use super::bits::Bits;
use super::heuristic::Heuristic;
use super::slots::{Slide, SlotId, Slots};
use super::space::Space;
use super::threads::{WORTH_A_THREAD, map_jobs};
use super::tracker::Tracker;
use crate::puzzle::Metric;
use frontier::{BLOCK_OVERHEAD, Candidate, Frontier, Keys, LastMove, Shard};
use order::MoveOrder;
use worker::{Task, Worker};

/// How many candidates a shard should have on a small board, so that its search stays in cache.
const SHARD_SIZE: usize = 4096;
/// How many such shards a thread takes in a round, between checks of the budget.
const SHARDS_A_ROUND: usize = 24;
/// Shards are made smaller if memory would hold the candidates of fewer rounds than this.
const ROUNDS_IN_MEMORY: usize = 128;
/// Before a round, old layers are dropped to leave this many times the memory that its shards take.
const ROUND_GROWTH: usize = 6;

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
    pub slots: &'a Slots,
    pub space: &'a Space<BOARD, KEY>,
    pub heuristic: &'a Heuristic<BOARD>,
    pub metric: Metric,
    pub bound: u32,
    pub allowance: usize,
}

/// The layers that are no longer recent, oldest first. They are needed only to trace the path back.
#[derive(Default)]
struct History<const KEY: usize> {
    layers: VecDeque<Vec<Keys<KEY>>>,
    bytes: usize,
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
        // On a crowded board, too few moves are independent for their order to pay.
        let is_roomy = matches!(self.heuristic, Heuristic::Obstacles(_));
        let order = is_roomy.then(|| MoveOrder::new(self.slots, self.space, self.metric)).flatten();
        let bytes =
            tracker.block_bytes().saturating_sub(order.as_ref().map_or(0, MoveOrder::bytes));
        let (threads, target) = (tracker.budget.threads, key_path.last().copied());
        // A position on a larger board has more moves, and each costs more.
        let shard_size = (SHARD_SIZE / (BOARD * KEY.div_ceil(2)))
            .min(bytes / ROUNDS_IN_MEMORY / SHARDS_A_ROUND / threads / size_of::<Candidate<KEY>>())
            .max(1);
        let kinds = self.slots.kinds_by_weight();
        let masks: Vec<_> = (self.heuristic.heavy_kinds().max(1)..=kinds.len())
            .map(|count| self.space.mask(&kinds[..count]))
            .collect();
        let mut frontier =
            Frontier::new(Candidate { key: root, last: LastMove::NONE }, &masks, shard_size);
        let mut workers: Vec<_> =
            (0..threads).map(|_| Worker::new(self, order.as_ref(), shard_size)).collect();
        let (mut history, mut stored) = (History::default(), 0);
        for max_estimate in (0..self.bound).rev() {
            if frontier.shards.iter().all(|shard| shard.inbox.is_empty()) {
                let has_dropped = workers.iter().any(|worker| worker.has_dropped);
                return Ok(Some(if has_dropped {
                    SweepResult::NoneWithinBound
                } else {
                    SweepResult::Unsolvable
                }));
            }
            frontier.balance();
            let task = Task { sharding: frontier.sharding, max_estimate, target };
            let mut shard_bytes: usize = frontier.shards.iter().map(Shard::bytes).sum();
            // Shards of like size share a round, so that its threads end together.
            let mut waiting: Vec<_> = frontier.shards.iter_mut().enumerate().collect();
            waiting.sort_by_key(|(_, shard)| Reverse(shard.candidates()));
            let mut rest = waiting.as_mut_slice();
            history.layers.push_back(Vec::new());
            while !rest.is_empty() && workers.iter().all(|worker| worker.end.is_none()) {
                let round;
                (round, rest) =
                    rest.split_at_mut(round_length(rest, threads, SHARDS_A_ROUND * shard_size));
                let held = shard_bytes + workers.iter().map(Worker::bytes).sum::<usize>();
                let wanted =
                    round.iter().map(|(_, shard)| shard.bytes()).sum::<usize>() * ROUND_GROWTH;
                history.forget_to_fit(bytes.saturating_sub(held + wanted));
                let room = bytes.checked_sub(held + history.bytes).ok_or(Exhausted::Memory)?;
                shard_bytes -= round.iter().map(|(_, shard)| shard.bytes()).sum::<usize>();
                let added = run_round(task, round, &mut workers, room / threads)?;
                shard_bytes += round.iter().map(|(_, shard)| shard.bytes()).sum::<usize>();
                history.extend(workers.iter_mut().flat_map(|worker| worker.retired.drain(..)));
                tracker.note_blocks(
                    shard_bytes + history.bytes + workers.iter().map(Worker::bytes).sum::<usize>(),
                );
                stored += added;
                tracker.spend(added)?;
                if stored > self.allowance {
                    return Ok(Some(SweepResult::Abandoned));
                }
            }
            if let Some(end) = workers.iter().find_map(|worker| worker.end) {
                // Move the remaining shards on too, so that each place in `recent` holds one layer.
                history.extend(rest.iter_mut().map(|(_, shard)| shard.shift(Keys::default())));
                key_path.extend(target.is_none().then_some(end));
                self.trace(&frontier, &history, key_path);
                return Ok(None);
            }
            for worker in &mut workers {
                worker.outbox.deliver(&mut frontier.shards);
            }
        }
        Ok(Some(SweepResult::NoneWithinBound))
    }

    /// Extends `key_path` by a key from each layer that is held, from the latest back.
    fn trace(
        &self,
        frontier: &Frontier<KEY>,
        history: &History<KEY>,
        key_path: &mut Vec<Bits<KEY>>,
    ) {
        let recent =
            [1, 0].map(|age| frontier.shards.iter().map(|shard| &shard.recent[age]).collect());
        let older = history.layers.iter().rev().map(|layer| layer.iter().collect());
        for layer in recent.into_iter().chain(older) {
            let layer: Vec<_> = layer;
            let keys = layer.into_iter().flat_map(|keys| keys.iter());
            key_path.extend(self.space.parent_among(
                key_path[key_path.len() - 1],
                self.metric,
                keys,
            ));
        }
    }
}

type Numbered<'a, const KEY: usize> = (usize, &'a mut Shard<KEY>);

/// Returns how many of `shards` give each of the threads about `candidates` to do.
fn round_length<const KEY: usize>(
    shards: &[Numbered<'_, KEY>],
    threads: usize,
    candidates: usize,
) -> usize {
    let each = candidates / shards[0].1.candidates().max(1);
    (each.max(1) * threads).min(shards.len())
}

/// Deals `shards` to the workers, each of which may grow by `room` bytes. Returns how many keys were stored.
fn run_round<const BOARD: usize, const KEY: usize>(
    task: Task<KEY>,
    shards: &mut [Numbered<'_, KEY>],
    workers: &mut [Worker<'_, BOARD, KEY>],
    room: usize,
) -> Result<usize, Exhausted> {
    let mut hands: Vec<_> = workers.iter().map(|_| (0, Vec::new())).collect();
    for shard in shards {
        if let Some((load, hand)) = hands.iter_mut().min_by_key(|(load, _)| *load) {
            *load += shard.1.candidates();
            hand.push(shard);
        }
    }
    let is_parallel = hands.get(1).is_some_and(|&(load, _)| load >= 4 * WORTH_A_THREAD);
    let jobs = workers.iter_mut().zip(hands).filter(|(_, (_, hand))| !hand.is_empty());
    let added = map_jobs(jobs, is_parallel, |(worker, (_, hand))| {
        let (bytes, mut added) = (room + worker.bytes(), 0);
        for (index, shard) in hand {
            let left = bytes.saturating_sub(added * size_of::<Bits<KEY>>());
            added += worker.advance(task, (*index, shard), left)?;
        }
        Ok(added)
    });
    added.into_iter().sum()
}

impl<const KEY: usize> History<KEY> {
    /// Adds keys to the latest layer.
    fn extend(&mut self, lists: impl Iterator<Item = Keys<KEY>>) {
        if let Some(latest) = self.layers.back_mut() {
            for keys in lists.filter(|keys| !keys.is_empty()) {
                self.bytes += bytes_of(&keys);
                latest.push(keys);
            }
        }
    }

    /// Drops the oldest layers until the rest fit in `bytes`. Once the latest has been dropped, the rest of it is too.
    fn forget_to_fit(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some(oldest) = self.layers.pop_front()
        {
            self.bytes -= oldest.iter().map(bytes_of).sum::<usize>();
        }
    }
}

/// Returns the memory that a list of keys takes.
fn bytes_of<const KEY: usize>(keys: &Keys<KEY>) -> usize {
    size_of_val(&**keys) + BLOCK_OVERHEAD
}
