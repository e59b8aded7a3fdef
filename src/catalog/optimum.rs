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
    /// `None` if there is no solution.
    proved: Counts<OnceLock<Option<u32>>>,
    /// Whether a small budget has proved too little.
    is_hard: AtomicBool,
    /// Kept only where finding one again would take long.
    best: Mutex<Counts<Option<Arc<[Step]>>>>,
    /// The lengths of those, or zero, to be read at every move.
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
    /// Only what is proved.
    pub fn counts(&self) -> Counts<Option<u32>> {
        Counts::from_fn(|metric| *self.proved[metric].get()?)
    }

    /// What a result is held against.
    pub fn par(&self, metric: Metric) -> Option<Par> {
        match self.proved[metric].get() {
            Some(proved) => proved.map(Par::Optimal),
            None => self.best_length(metric).map(Par::BestKnown),
        }
    }

    /// Of each count whose optimum is not known, if there is any such.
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

    /// For hints to follow from the start.
    pub fn plan(&self) -> Option<Plan> {
        let way = self.best_way(Metric::Moves)?;
        let is_proved = self.counts().moves == Some(Counts::of(&way).moves);
        // A level that is not worked on in the background has had only a glance.
        let searched_from = (is_proved || self.is_hard()).then_some(0);
        Some(Plan { path: way.to_vec(), searched_from, is_proved })
    }

    pub fn is_unsolvable(&self) -> bool {
        Metric::BOTH.iter().any(|&metric| self.proved[metric].get() == Some(&None))
    }

    /// Whether there is still something to prove.
    pub fn is_open(&self, metric: Metric) -> bool {
        self.proved[metric].get().is_none() && !self.is_unsolvable()
    }

    /// Whether a small budget may yet find something.
    pub(super) fn is_untried(&self) -> bool {
        !self.is_hard() && Metric::BOTH.into_iter().any(|metric| self.is_open(metric))
    }

    pub(super) fn is_hard(&self) -> bool {
        self.is_hard.load(Ordering::Relaxed)
    }

    pub(super) fn mark_hard(&self) {
        self.is_hard.store(true, Ordering::Relaxed);
    }

    /// What there is to store.
    pub(super) fn fewest(&self) -> Option<Fewest> {
        match self.counts() {
            _ if self.is_unsolvable() => Some(Fewest::Unsolvable),
            Counts { moves: None, steps: None } => None,
            counts => Some(Fewest::Counts(counts)),
        }
    }

    /// Takes in what a search has proved, and nothing else of it.
    pub fn settle(&self, metric: Metric, outcome: &Outcome) {
        let proved = match outcome {
            Outcome::Solved(way) => Some(Counts::of(way)[metric]),
            Outcome::Unsolvable => None,
            Outcome::Unknown { .. } => return,
        };
        let _ = self.proved[metric].set(proved);
    }

    /// Takes in what a long search has proved, and the way that it found.
    pub fn learn(&self, metric: Metric, outcome: &Outcome) {
        if let Some(way) = outcome.way() {
            self.offer(way);
        }
        self.settle(metric, outcome);
    }

    /// Keeps a solution for each count in which it is the best so far. Gives the lengths that it beat.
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
