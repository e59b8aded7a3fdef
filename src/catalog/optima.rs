//! Finds the optimum of every level once, and stores it by fingerprint.
//!
//! New levels get a quick pass before they are offered. What is left goes to two workers: one gives every
//! level a small budget, and the other takes those for which that was too little. Where even that proves
//! nothing, it stores the best solution, and searches again for as long as that gets shorter.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;
use tracing::info;

use super::level::Level;
use super::optimum::Optimum;
use super::snapshot::Snapshot;
use crate::analysis::{Analysis, Search, Unavailable};
use crate::formats::{notation, save};
use crate::model::{Fewest, LevelKey, Par};
use crate::puzzle::{Counts, Fingerprint, Layout, Metric, Step};
use crate::solver::Outcome;
use crate::store::intents::{KeepOptima, KeepSolution};
use crate::store::{Quota, Store};

/// How long new layouts may hold up a snapshot so that it shows their optima from the first.
const QUICK_PASS: Duration = Duration::from_millis(500);
/// How long the quick worker runs between checks that its levels are still wanted.
const SHIFT: Duration = Duration::from_millis(250);
/// The time for the first search of a hard level, so that every level has a par before any gets a long
/// search.
const FIRST_LOOK: Duration = Duration::from_secs(2);
/// A first search that has found no solution in that time goes on for a level's time limit divided by
/// this.
const FIRST_LOOK_DIVISOR: u32 = 30;
/// Optima kept in memory for positions that no file holds any more, in case one comes back.
const SPARE: usize = 4096;

pub struct Optima {
    known: HashMap<Fingerprint, Arc<Optimum>>,
    /// Stored solutions in stored notation, kept until there is a layout to replay them on.
    ways: HashMap<Fingerprint, Vec<String>>,
    store: Store,
}

impl Optima {
    pub fn new(
        stored: Vec<(Fingerprint, Fewest)>,
        stored_ways: Vec<(Fingerprint, String)>,
        store: Store,
    ) -> Self {
        let known = stored.into_iter().map(|(board, fewest)| (board, Arc::new(fewest.into())));
        let mut ways = HashMap::<_, Vec<_>>::new();
        for (board, way) in stored_ways {
            ways.entry(board).or_default().push(way);
        }
        Self { known: known.collect(), ways, store }
    }

    /// Gives `level` the optimum of any earlier level with the same position.
    pub(super) fn share(&mut self, level: Level) -> Arc<Level> {
        let optimum = Arc::clone(self.known.entry(level.subject.fingerprint).or_default());
        for written in self.ways.remove(&level.subject.fingerprint).unwrap_or_default() {
            if let Some(way) = solution(level.layout(), &written) {
                optimum.offer(&way);
            }
        }
        Arc::new(level.with_optimum(optimum))
    }

    /// Looks for the optima of new levels, small ones first. Blocks for little more than [`QUICK_PASS`].
    pub(super) fn quick_pass(&self, mut fresh: Vec<Arc<Level>>) {
        fresh.retain(|level| level.optimum.is_untried());
        fresh.sort_by_cached_key(|level| {
            (level.id.split().0.is_some(), level.layout().cells().count())
        });
        let tried = try_each(&fresh, QUICK_PASS);
        keep(&self.store, &fresh[..tried]);
    }

    pub(super) fn forget_unused(&mut self) {
        let is_used = |optimum: &Arc<Optimum>| Arc::strong_count(optimum) > 1;
        if self.known.values().filter(|optimum| !is_used(optimum)).count() > SPARE {
            self.known.retain(|_, optimum| is_used(optimum));
        }
    }

    pub(super) fn store(&self) -> &Store {
        &self.store
    }
}

/// Parses a stored solution. Returns `None` unless it solves `layout`.
fn solution(layout: &Arc<Layout>, written: &str) -> Option<Vec<Step>> {
    let game = save::replay_stored(layout, written, "")?;
    game.is_solved().then(|| game.path().to_vec())
}

/// Searches each level with the small budget until `time` is up, and returns how many it got through.
fn try_each(levels: &[Arc<Level>], time: Duration) -> usize {
    let (began, mut tried) = (Instant::now(), 0);
    for level in levels.iter().take_while(|_| began.elapsed() < time) {
        for metric in Metric::BOTH {
            if level.optimum.is_open(metric) && level.optimum.is_untried() {
                match level.search_quickly(metric) {
                    Outcome::Unknown { .. } => level.optimum.mark_hard(),
                    outcome => level.optimum.settle(metric, &outcome),
                }
            }
        }
        tried += 1;
    }
    tried
}

/// Queues the optima of `levels` to be stored. If the write is lost, they are only worked out again.
fn keep(store: &Store, levels: &[Arc<Level>]) {
    let found = |level: &Arc<Level>| Some((level.subject.fingerprint, level.optimum.fewest()?));
    let optima: Vec<_> = levels.iter().filter_map(found).collect();
    if !optima.is_empty() {
        let _ = store.submit_lazily(Quota::Trivia, KeepOptima(optima));
    }
}

pub(super) fn keep_ways(store: &Store, level: &Level) {
    for metric in Metric::BOTH {
        if let Some(way) = level.optimum.best_way(metric) {
            let (board, length) = (level.subject.fingerprint, Counts::of(&way)[metric]);
            let way = notation::write_stored(level.layout(), &way);
            let _ = store.submit_lazily(Quota::Server, KeepSolution { board, metric, length, way });
        }
    }
}

/// The searches for one metric of a hard level since the server started.
#[derive(Clone, Copy, Default)]
struct Attempts {
    made: u32,
    /// The par that the last long search began with. Another from the same par would do no better.
    last_began_at: Option<Option<Par>>,
}

type History = HashMap<(Fingerprint, Metric), Attempts>;

pub(super) struct Worker {
    pub snapshots: watch::Receiver<Arc<Snapshot>>,
    pub analysis: Analysis,
    pub store: Store,
    /// Asks for a new snapshot.
    pub progress: Arc<Notify>,
}

impl Worker {
    /// Gives each untried level the small budget. Runs until there are no more snapshots.
    pub async fn try_all(mut self) {
        loop {
            let snapshot = Arc::clone(&self.snapshots.borrow_and_update());
            let untried = snapshot.levels.iter().filter(|level| level.optimum.is_untried());
            let (levels, mut done) = (untried.cloned().collect::<Arc<[_]>>(), 0);
            drop(snapshot);
            while done < levels.len() && matches!(self.snapshots.has_changed(), Ok(false)) {
                let all = Arc::clone(&levels);
                let shift = self.analysis.for_layouts(move || try_each(&all[done..], SHIFT));
                let Ok(tried) = shift.await else {
                    sleep(SHIFT).await;
                    continue;
                };
                keep(&self.store, &levels[done..done + tried]);
                done += tried;
                self.progress.notify_one();
            }
            if self.snapshots.changed().await.is_err() {
                return;
            }
        }
    }

    /// Takes in the best solutions that other servers store. Runs until there are no more snapshots.
    pub async fn follow_ways(mut self) {
        let mut ways = self.store.new_ways();
        loop {
            tokio::select! {
                way = ways.recv() => {
                    let (board, written) = match way {
                        Ok(way) => way,
                        Err(RecvError::Lagged(_)) => continue,
                        Err(RecvError::Closed) => return,
                    };
                    let level = self.snapshots.borrow().with_key(LevelKey::Layout(board), "").cloned();
                    if let Some(level) = level && let Some(way) = solution(level.layout(), &written) {
                        level.optimum.offer(&way);
                        self.progress.notify_one();
                    }
                }
                changed = self.snapshots.changed() => if changed.is_err() { return },
            }
        }
    }

    /// Searches the hard levels one at a time. Runs until there are no more snapshots.
    pub async fn solve_hard(mut self) {
        let mut history = History::new();
        loop {
            let next = next_hard(&self.snapshots.borrow_and_update(), &history);
            let Some((level, metric)) = next else {
                if self.snapshots.changed().await.is_err() {
                    return;
                }
                continue;
            };
            // A search stops when its layout goes, so that it holds up no other.
            let is_gone = |snapshot: &Arc<Snapshot>| {
                level.key().and_then(|key| snapshot.with_key(key, "")).is_none()
            };
            let attempts = history.entry((level.subject.fingerprint, metric)).or_default();
            let (is_first, began_at) = (attempts.made == 0, level.optimum.par(metric));
            let search = Search {
                from: level.layout().start().clone(),
                metric,
                known: level.optimum.best_way(metric),
                patience: if is_first { FIRST_LOOK } else { Duration::MAX },
            };
            info!(layout = %level.id, metric = metric.word(), "solver started");
            let outcome = tokio::select! {
                outcome = self.analysis.solve_level(&level.subject, search) => outcome,
                () = sleep(self.analysis.layout_time() / FIRST_LOOK_DIVISOR + FIRST_LOOK), if is_first => Err(Unavailable::TooHard),
                is_served = self.snapshots.wait_for(is_gone).map(|gone| gone.is_ok()) => {
                    if is_served { continue } else { return }
                }
            };
            if let Ok(outcome) = outcome {
                level.optimum.learn(metric, &outcome);
            }
            *attempts = Attempts {
                made: attempts.made + 1,
                last_began_at: (!is_first).then_some(began_at),
            };
            let optimum = level.optimum.counts()[metric];
            let best_known = level.optimum.best_known().and_then(|best| best[metric]);
            info!(layout = %level.id, metric = metric.word(), optimum, best_known, "solver finished");
            keep_ways(&self.store, &level);
            keep(&self.store, &[level]);
            self.progress.notify_one();
        }
    }
}

/// Picks the next level and metric to search. Each is searched once before any is again, and small boards
/// go first, as they are soonest done.
fn next_hard(snapshot: &Snapshot, history: &History) -> Option<(Arc<Level>, Metric)> {
    let attempts = |level: &Level, metric| {
        history.get(&(level.subject.fingerprint, metric)).copied().unwrap_or_default()
    };
    let hard = snapshot.levels.iter().filter(|level| level.optimum.is_hard());
    let (level, metric) = hard
        .flat_map(|level| Metric::BOTH.map(|metric| (level, metric)))
        .filter(|&(level, metric)| level.optimum.is_open(metric))
        .filter(|&(level, metric)| {
            attempts(level, metric).last_began_at != Some(level.optimum.par(metric))
        })
        .min_by_key(|&(level, metric)| {
            (attempts(level, metric).made, metric == Metric::Steps, level.layout().pieces().count())
        })?;
    Some((Arc::clone(level), metric))
}
