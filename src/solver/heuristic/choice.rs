//! Chooses the heuristic: builds ever larger tables of both types, and keeps the best so far.

use std::collections::HashSet;

use super::{Heuristic, Holes, Obstacles};
use crate::puzzle::Metric;
use crate::solver::Exhausted;
use crate::solver::slots::{Slide, SlotId, Slots};
use crate::solver::tracker::Tracker;

/// Keeping one more piece seldom grows a table by less than this factor, and finding out takes
/// time.
const LEAST_GROWTH: usize = 6;

pub struct Heuristics<const BOARD: usize> {
    pub best: Heuristic<BOARD>,
    holes: Series,
    obstacles: Series,
}

/// The coming sweep, whose size decides how large a table is worth building.
#[derive(Clone, Copy)]
pub struct NextSweep {
    /// How many positions the sweep is likely to store.
    pub effort: usize,
    pub is_last: bool,
}

/// The tables of one type, each of which keeps more pieces than the last.
struct Series {
    /// How much the next table keeps: extra pieces for [`Holes`], and kinds of piece for
    /// [`Obstacles`].
    next: usize,
    /// The next table is tried only when the limit on states exceeds this.
    needs: usize,
}

impl Series {
    /// Returns the largest new table that has at most `limit` states. `plan` is given how much to
    /// keep, and returns the number of states and the unfilled table. `growth` is given the same, and returns
    /// the least factor by which that table is likely to exceed the one before.
    fn largest<T>(
        &mut self,
        limit: usize,
        plan: impl Fn(usize) -> Result<Option<(usize, T)>, Exhausted>,
        growth: impl Fn(usize) -> usize,
    ) -> Result<Option<T>, Exhausted> {
        let mut largest = None;
        while self.needs < limit {
            if let Some((states, plan)) = plan(self.next)? {
                *self = Self {
                    next: self.next + 1,
                    needs: states.saturating_mul(growth(self.next + 1).max(LEAST_GROWTH)),
                };
                largest = Some(plan);
            } else {
                self.needs = limit.saturating_mul(2);
            }
        }
        Ok(largest)
    }

    /// Replaces `best` with `heuristic` if it is `worth` more, and returns whether it did.
    fn judge<const BOARD: usize>(
        &mut self,
        heuristic: Heuristic<BOARD>,
        best: &mut Heuristic<BOARD>,
        worth: impl Fn(&Heuristic<BOARD>) -> u64,
    ) -> bool {
        let (new, old) = (worth(&heuristic), worth(best));
        let is_better = new > old || heuristic.proves_unsolvable();
        if is_better {
            *best = heuristic;
        } else if new * 4 < old * 3 {
            // A larger table of this type would not catch up.
            self.needs = usize::MAX;
        }
        is_better
    }
}

impl<const BOARD: usize> Heuristics<BOARD> {
    pub fn new(slots: &Slots) -> Self {
        let (holes, goals) = (Series { next: 0, needs: 0 }, slots.goals.iter().flatten().count());
        Self { best: Heuristic::Zero, holes, obstacles: Series { next: goals, needs: 0 } }
    }

    /// Builds the largest worthwhile table of each type. Returns whether either became the best,
    /// which is judged by the sum of its estimates along `path`.
    pub fn improve(
        &mut self,
        slots: &Slots,
        start: &[SlotId],
        path: &[Slide],
        metric: Metric,
        NextSweep { effort, is_last }: NextSweep,
        tracker: &Tracker<'_>,
    ) -> Result<bool, Exhausted> {
        let bytes = tracker.table_bytes();
        let worth = |heuristic: &Heuristic<BOARD>| {
            let mut filled = start.to_vec();
            let along = path.iter().map(|slide| {
                slide.apply(&mut filled);
                u64::from(heuristic.estimate(&filled))
            });
            along.sum::<u64>() + u64::from(heuristic.estimate(start))
        };
        let mut is_new = false;
        // A table may cost more than the next sweep would, as it makes every later one cheaper too.
        let limit = effort.saturating_mul(4).min(bytes / 10);
        let plan =
            |others| Ok(Holes::plan(slots, start, others, limit).map(|plan| (plan.states(), plan)));
        if let Some(plan) = self.holes.largest(limit, plan, |_| 0)? {
            let heuristic = Heuristic::Holes(plan.build(slots, start, metric, tracker)?);
            is_new |= self.holes.judge(heuristic, &mut self.best, worth);
        }
        // One of these states costs several positions, which only later sweeps can repay.
        let limit = if is_last { effort / 6 } else { effort / 3 * 2 };
        let plan = |kinds| {
            Ok(Obstacles::plan(slots, start, kinds, limit, bytes, tracker)?
                .map(|plan| (plan.states(), plan)))
        };
        if let Some(plan) =
            self.obstacles.largest(limit, plan, |kinds| least_growth(slots, start, kinds))?
        {
            let heuristic = Heuristic::Obstacles(Box::new(plan.build(metric, tracker)?));
            is_new |= self.obstacles.judge(heuristic, &mut self.best, worth);
        }
        Ok(is_new)
    }
}

/// Returns a cautious guess at the factor by which an [`Obstacles`] table grows when it keeps `kinds` kinds instead
/// of one fewer. It is a fraction of the ways to put the new pieces among the others, as those stand in `start`.
fn least_growth(slots: &Slots, start: &[SlotId], kinds: usize) -> usize {
    /// Many of those ways overlap, or cannot be reached.
    const CAUTION: f64 = 3.0;
    let by_weight = slots.kinds_by_weight();
    let Some((&new, kept)) = by_weight.get(..kinds).and_then(<[usize]>::split_last) else {
        return 0;
    };
    let standing = start.iter().map(|&id| slots.slot(id)).filter(|slot| kept.contains(&slot.kind));
    let taken: HashSet<_> = standing.flat_map(|slot| slots.cover(slot)).collect();
    let is_free = |&id: &SlotId| slots.cover(slots.slot(id)).all(|cell| !taken.contains(&cell));
    let free = slots.kinds[new].slots.clone().filter(is_free).count();
    let ways: f64 = (0..slots.kinds[new].members.len())
        .map(|placed| (free - placed) as f64 / (placed + 1) as f64)
        .product();
    (ways / CAUTION) as usize
}
