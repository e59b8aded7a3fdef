//! Chooses the heuristic: builds ever larger tables of both types, and keeps the best so far.

use super::{Guide, Holes, Obstacles};
use crate::puzzle::Metric;
use crate::solver::Exhausted;
use crate::solver::ledger::Ledger;
use crate::solver::slots::{Slide, SlotId, Slots};

/// Keeping one more piece seldom grows a table by less than this factor, and finding out takes
/// time.
const LEAST_GROWTH: usize = 6;

pub struct Guides<const BOARD: usize> {
    pub best: Guide<BOARD>,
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
    /// keep, and returns the number of states and the unfilled table.
    fn largest<T>(
        &mut self,
        limit: usize,
        plan: impl Fn(usize) -> Result<Option<(usize, T)>, Exhausted>,
    ) -> Result<Option<T>, Exhausted> {
        let mut largest = None;
        while self.needs < limit {
            if let Some((states, plan)) = plan(self.next)? {
                *self = Self { next: self.next + 1, needs: states * LEAST_GROWTH };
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
        guide: Guide<BOARD>,
        best: &mut Guide<BOARD>,
        worth: impl Fn(&Guide<BOARD>) -> u64,
    ) -> bool {
        let (new, old) = (worth(&guide), worth(best));
        let is_better = new > old || guide.is_hopeless();
        if is_better {
            *best = guide;
        } else if new * 4 < old * 3 {
            // A larger table of this type would not catch up.
            self.needs = usize::MAX;
        }
        is_better
    }
}

impl<const BOARD: usize> Guides<BOARD> {
    pub fn new(slots: &Slots) -> Self {
        let (holes, goals) = (Series { next: 0, needs: 0 }, slots.goals.iter().flatten().count());
        Self { best: Guide::Blind, holes, obstacles: Series { next: goals, needs: 0 } }
    }

    /// Builds the largest worthwhile table of each type. Returns whether either became the best,
    /// which is judged by the sum of its estimates along `path`.
    pub fn improve(
        &mut self,
        slots: &Slots,
        start: &[SlotId],
        way: &[Slide],
        metric: Metric,
        NextSweep { effort, is_last }: NextSweep,
        ledger: &Ledger<'_>,
    ) -> Result<bool, Exhausted> {
        let bytes = ledger.bytes() / 3;
        let worth = |guide: &Guide<BOARD>| {
            let mut filled = start.to_vec();
            let along = way.iter().map(|slide| {
                slide.apply(&mut filled);
                u64::from(guide.estimate(&filled))
            });
            along.sum::<u64>() + u64::from(guide.estimate(start))
        };
        let mut is_new = false;
        // A table may cost more than the next sweep would, as it makes every later one cheaper too.
        let limit = effort.saturating_mul(4).min(bytes / 8);
        let plan =
            |others| Ok(Holes::plan(slots, start, others, limit).map(|plan| (plan.states(), plan)));
        if let Some(plan) = self.holes.largest(limit, plan)? {
            let guide = Guide::Holes(plan.build(slots, start, metric, ledger)?);
            is_new |= self.holes.judge(guide, &mut self.best, worth);
        }
        // One of these states costs several positions, which only later sweeps can repay.
        let limit = if is_last { effort / 6 } else { effort / 3 * 2 };
        let plan = |kinds| {
            Ok(Obstacles::plan(slots, start, kinds, limit, bytes, ledger)?
                .map(|plan| (plan.states(), plan)))
        };
        if let Some(plan) = self.obstacles.largest(limit, plan)? {
            let guide = Guide::Obstacles(Box::new(plan.build(metric, ledger)?));
            is_new |= self.obstacles.judge(guide, &mut self.best, worth);
        }
        Ok(is_new)
    }
}
