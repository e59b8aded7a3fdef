//! Solves and surveys levels for `klotski check`, on every core.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use crate::analysis::SolverSettings;
use crate::catalog::{Level, Rejection};
use crate::memory;
use crate::puzzle::Metric;
use crate::solver::{self, Budget, Outcome, Survey};
use crate::sync::lock;

/// The memory for a survey: about a million positions. Listing more would take far longer than solving.
const SURVEY_BYTES: usize = 32 << 20;

/// Surveys each of `levels`, and finds the optima that a small budget is enough for.
pub fn quickly(levels: Vec<&Level>) -> Vec<Option<Survey>> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = cores.min(memory::limit() / 4 / SURVEY_BYTES).clamp(1, levels.len().max(1));
    let mut surveys: Vec<_> = levels.iter().map(|_| None).collect();
    let waiting = Mutex::new(levels.into_iter().zip(&mut surveys));
    let next = || lock(&waiting).next();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some((level, survey)) = next() {
                    for metric in Metric::BOTH {
                        match level.search_quickly(metric) {
                            Outcome::Unknown { .. } => break,
                            outcome => level.optimum.learn(metric, &outcome),
                        }
                    }
                    *survey = Survey::of(level.layout(), &Budget::bytes(SURVEY_BYTES));
                }
            });
        }
    });
    surveys
}

/// Searches for the optima that are still unknown, with the budget that the server has for them. Rejects the level if
/// it is unsolvable.
pub fn thoroughly(level: Level, settings: &SolverSettings) -> Result<Level, Rejection> {
    let (bytes, time) = settings.layout_allowance();
    for metric in Metric::BOTH.into_iter().filter(|&metric| level.optimum.is_open(metric)) {
        let (layout, known) = (level.layout(), level.optimum.best_way(metric));
        let budget = Budget::bytes(bytes).within(time);
        let report = solver::improve(layout, layout.start(), metric, known.as_deref(), &budget);
        level.optimum.learn(metric, &report.outcome);
    }
    if level.optimum.is_unsolvable() { Err(Rejection::Unsolvable) } else { Ok(level) }
}
