//! What has been found out about one start position. It fills in while games are under way.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::analysis::Plan;
use crate::model::{Fewest, Par};
use crate::puzzle::{Counts, MAX_STEPS, Metric, Step};
use crate::solver::Outcome;
use crate::sync::lock;

#[derive(Debug, Default)]
pub struct Optimum {
    /// The proved optimum in each metric. It holds `None` if there is no solution.
    proved: Counts<OnceLock<Option<u32>>>,
    /// Whether a small budget has proved too little.
    is_hard: AtomicBool,
    /// The best known solution in each metric. It is kept only where finding one again would take long.
    best: Mutex<Counts<Option<Arc<[Step]>>>>,
    /// The lengths of `best`, or zero. They are read at every move, without the lock.
    best_lengths: Counts<AtomicU32>,
}

impl From<Fewest> for Optimum {
    fn from(fewest: Fewest) -> Self {
        let proved = Counts::from_fn(|metric| match fewest {
            Fewest::Unsolvable => None.into(),
            Fewest::Counts(counts) => {
                counts[metric].map(|count| Some(count).into()).unwrap_or_default()
            }
        });
        Self { proved, ..Self::default() }
    }
}

impl Optimum {
    /// Returns the optima that have been proved.
    pub fn counts(&self) -> Counts<Option<u32>> {
        Counts::from_fn(|metric| *self.proved[metric].get()?)
    }

    /// Returns the par: the optimum, or else the best known length.
    pub fn par(&self, metric: Metric) -> Option<Par> {
        match self.proved[metric].get() {
            Some(proved) => proved.map(Par::Optimal),
            None => self.best_length(metric).map(Par::BestKnown),
        }
    }

    /// Returns the best known length in each metric whose optimum is not proved, or `None` if there are
    /// none.
    pub fn best_known(&self) -> Option<Counts<Option<u32>>> {
        let best =
            Counts::from_fn(|metric| self.best_length(metric).filter(|_| self.is_open(metric)));
        (best != Counts::default()).then_some(best)
    }

    fn best_length(&self, metric: Metric) -> Option<u32> {
        Some(self.best_lengths[metric].load(Ordering::Relaxed)).filter(|&length| length > 0)
    }

    pub fn best_way(&self, metric: Metric) -> Option<Arc<[Step]>> {
        lock(&self.best)[metric].clone()
    }

    /// Returns the best known solution by moves, as a plan for hints to follow from the start.
    pub fn plan(&self) -> Option<Plan> {
        let way = self.best_way(Metric::Moves)?;
        let is_proved = self.counts().moves == Some(Counts::of(&way).moves);
        // A level that is not worked on in the background has had only a short search.
        let searched_from = (is_proved || self.is_hard()).then_some(0);
        Some(Plan { path: way.to_vec(), searched_from, is_proved })
    }

    pub fn is_unsolvable(&self) -> bool {
        Metric::BOTH.iter().any(|&metric| self.proved[metric].get() == Some(&None))
    }

    /// Returns whether the optimum in `metric` has yet to be proved.
    pub fn is_open(&self, metric: Metric) -> bool {
        self.proved[metric].get().is_none() && !self.is_unsolvable()
    }

    /// Returns whether a small budget may yet find something.
    pub(super) fn is_untried(&self) -> bool {
        !self.is_hard() && Metric::BOTH.into_iter().any(|metric| self.is_open(metric))
    }

    pub(super) fn is_hard(&self) -> bool {
        self.is_hard.load(Ordering::Relaxed)
    }

    pub(super) fn mark_hard(&self) {
        self.is_hard.store(true, Ordering::Relaxed);
    }

    /// Returns what has been proved, in the form that is stored.
    pub(super) fn fewest(&self) -> Option<Fewest> {
        match self.counts() {
            _ if self.is_unsolvable() => Some(Fewest::Unsolvable),
            Counts { moves: None, steps: None } => None,
            counts => Some(Fewest::Counts(counts)),
        }
    }

    /// Records what a search has proved, without keeping its solution.
    pub fn settle(&self, metric: Metric, outcome: &Outcome) {
        let proved = match outcome {
            Outcome::Solved(way) => Some(Counts::of(way)[metric]),
            Outcome::Unsolvable => None,
            Outcome::Unknown { .. } => return,
        };
        let _ = self.proved[metric].set(proved);
    }

    /// Records what a long search has proved, and the solution that it found.
    pub fn learn(&self, metric: Metric, outcome: &Outcome) {
        if let Some(way) = outcome.way() {
            self.offer(way);
        }
        self.settle(metric, outcome);
    }

    /// Keeps a solution for each metric in which it is the best so far. Returns the lengths that it beat.
    pub fn offer(&self, way: &[Step]) -> Counts<Option<u32>> {
        let (mut best, counts) = (lock(&self.best), Counts::of(way));
        Counts::from_fn(|metric| {
            let before = self.best_length(metric);
            if way.len() > MAX_STEPS || before.is_some_and(|before| before <= counts[metric]) {
                return None;
            }
            best[metric] = Some(way.into());
            self.best_lengths[metric].store(counts[metric], Ordering::Relaxed);
            before
        })
    }
}
