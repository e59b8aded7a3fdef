//! A heuristic from the distances for the big pieces alone, and with each slot of a small piece as
//! a wall.
//!
//! If the big pieces make `x` moves, every small piece whose standing still would cost them more
//! than `x` must move at least once. The estimate is the least such total.

use crate::puzzle::{MAX_PIECES, Metric};
use crate::solver::Exhausted;
use crate::solver::bits::{Bits, ones};
use crate::solver::packing::Packing;
use crate::solver::slots::{Slide, SlotId, Slots};
use crate::solver::space::{NO_SLOT, Space};
use crate::solver::threads;
use crate::solver::tracker::Tracker;
use crate::solver::visited::Visited;

/// A byte (lane) for each `x`, from the big pieces' own distance up.
type Totals = u128;
const LANES: u8 = size_of::<Totals>() as u8;
const ONES: Totals = Totals::MAX / 255;
const EXTRA_MOVES: Totals =
    Totals::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Indexed by the extra moves that a small piece costs by standing still: a 1 in each lane that
/// allows fewer extra moves.
const MUST_MOVE: [Totals; 256] = {
    let (mut table, mut cost) = ([ONES; 256], 0);
    while cost < LANES {
        table[cost as usize] = ONES & ((1 << (8 * cost)) - 1);
        cost += 1;
    }
    table
};

/// A bit for each of the walls that are searched together.
type Walls = u128;
const UNREACHED: u8 = u8::MAX;

pub struct Obstacles<const BOARD: usize> {
    space: Space<BOARD, 1>,
    /// How many kinds of piece count as big.
    pub kinds: usize,
    states: Visited<1>,
    /// Each slot's column in `rows`. The slots of big pieces have column 0, which stands for no
    /// wall.
    columns: Vec<u32>,
    width: usize,
    /// The distances to the goal: a row for each state, and a column for each wall.
    rows: Vec<u8>,
}

pub struct Evaluation {
    key: Bits<1>,
    big: Vec<SlotId>,
    /// The columns of the small pieces.
    small: Vec<u32>,
    row: usize,
    totals: Totals,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self { key: Bits::ZERO, big: Vec::new(), small: Vec::new(), row: 0, totals: 0 }
    }
}

impl<const BOARD: usize> Obstacles<BOARD> {
    /// Returns how many states to expand at a time. A state on a larger board has more moves, and
    /// each costs more.
    fn round(tracker: &Tracker<'_>) -> usize {
        // The moves of a state may take several kibibytes, and must stay a small part of the
        // budget.
        (tracker.bytes() >> 16).clamp(256, 8192) / (BOARD * BOARD)
    }

    /// Lists the states of an unfilled table whose big pieces are the first `kinds` by weight.
    /// Returns `None` if it would exceed `limit` states or `bytes`.
    pub fn plan(
        slots: &Slots,
        start: &[SlotId],
        kinds: usize,
        limit: usize,
        bytes: usize,
        tracker: &Tracker<'_>,
    ) -> Result<Option<Self>, Exhausted> {
        let order = slots.kinds_by_weight();
        let Some(kept) = order.get(..kinds) else { return Ok(None) };
        let few = slots.keeping(kept);
        let packing = Packing::new(&few);
        if packing.bits > 64 || Space::<BOARD, 1>::bytes_for(slots) > bytes {
            return Ok(None);
        }
        let mut width = 1;
        let columns = slots.slots.iter().map(|slot| {
            let is_small = !kept.contains(&slot.kind);
            width += usize::from(is_small);
            if is_small { width as u32 - 1 } else { 0 }
        });
        let columns: Vec<_> = columns.collect();
        // While the table is built, each state has three sets of walls, a key, and its list
        // entries.
        let limit = (limit / width.div_ceil(Walls::BITS as usize))
            .min(bytes / (width + 3 * size_of::<Walls>() + 40));
        let (space, mut states) = (Space::<BOARD, 1>::new(&few, packing), Visited::new());
        // A search merges mirror images, so it may ask about the mirror image of the start.
        let mirrored = slots
            .mirrors
            .as_ref()
            .map(|mirrors| start.iter().map(|&slot| mirrors[slot as usize]).collect());
        states.reserve(2, 0, usize::MAX)?;
        for mut filled in [Some(start.to_vec()), mirrored].into_iter().flatten() {
            filled.retain(|&slot| columns[slot as usize] == 0);
            filled.sort_unstable();
            states.insert(space.pack(&filled));
        }
        let mut next = 0;
        while next < states.keys().len() {
            let round = &states.keys()[next..states.keys().len().min(next + Self::round(tracker))];
            next += round.len();
            let found = threads::map_chunks(round, tracker.budget.threads, |keys| {
                let (mut scratch, mut found) = (space.scratch(), Vec::new());
                for &key in keys {
                    space.expand(key, Metric::Steps, NO_SLOT, &mut scratch, |child| {
                        found.push(child.key)
                    });
                }

                found.retain(|&key| states.find(key).is_none());
                found
            });
            states.reserve(found.iter().map(Vec::len).sum(), 0, usize::MAX)?;
            for keys in &found {
                states.insert_all(keys);
            }
            if states.keys().len() > limit {
                return Ok(None);
            }
            tracker.spend(0)?;
        }
        states.shrink_to_fit();
        Ok(Some(Self { space, kinds, states, columns, width, rows: Vec::new() }))
    }

    /// Returns whether the goal is out of reach even with only the big pieces on the board.
    pub fn proves_unsolvable(&self) -> bool {
        !self.states.keys().iter().any(|&key| self.space.is_solved(key))
    }

    pub fn states(&self) -> usize {
        self.states.keys().len()
    }

    pub fn bytes(&self) -> usize {
        self.rows.len() + self.states.bytes() + self.space.bytes()
    }

    pub fn build(mut self, metric: Metric, tracker: &Tracker<'_>) -> Result<Self, Exhausted> {
        let mut rows = vec![UNREACHED; self.states() * self.width];
        for first in (0..self.width).step_by(Walls::BITS as usize) {
            self.search(first, metric, &mut rows, tracker)?;
        }
        self.rows = rows;
        Ok(self)
    }

    /// Returns, for each slot, the walls from column `first` on that a piece in it does not
    /// overlap.
    fn clear_of(&self, first: usize) -> Vec<Walls> {
        let count = (self.width - first).min(Walls::BITS as usize);
        let slots = || {
            (0..)
                .zip(&self.columns)
                .map(|(slot, &column)| (self.space.cover(slot), column as usize))
        };
        let walls: Vec<_> = slots()
            .filter(|&(_, column)| column != 0 && (first..first + count).contains(&column))
            .collect();
        let clear = |(cover, _): (Bits<BOARD>, usize)| {
            let hit = walls.iter().filter(|(wall, _)| !(cover & *wall).is_zero());
            hit.fold(Walls::MAX >> (Walls::BITS as usize - count), |clear, (_, column)| {
                clear & !(1 << (column - first))
            })
        };
        slots().map(clear).collect()
    }

    /// Runs a breadth-first search outward from the goal for each wall from column `first` on, all
    /// in one pass.
    fn search(
        &self,
        first: usize,
        metric: Metric,
        rows: &mut [u8],
        tracker: &Tracker<'_>,
    ) -> Result<(), Exhausted> {
        let (space, keys, clear_of) = (&self.space, self.states.keys(), self.clear_of(first));
        let (mut seen, mut fresh) = (vec![0 as Walls; keys.len()], vec![0 as Walls; keys.len()]);
        let (mut filled, mut next) = ([0; MAX_PIECES], Vec::new());
        for (state, &key) in keys.iter().enumerate().filter(|(_, key)| space.is_solved(**key)) {
            let clear = space.unpack(key, &mut filled).iter().map(|&slot| clear_of[slot as usize]);
            seen[state] = clear.fold(Walls::MAX, |all, clear| all & clear);
            fresh[state] = seen[state];
            next.push(state as u32);
        }
        for distance in 0..UNREACHED {
            next.sort_unstable();
            let layer = next
                .drain(..)
                .map(|state| (state as usize, std::mem::take(&mut fresh[state as usize])));
            let layer: Vec<_> = layer.collect();
            for states in layer.chunks(Self::round(tracker)) {
                for &(state, walls) in states {
                    for half in [0, 64] {
                        for wall in ones((walls >> half) as u64) {
                            rows[state * self.width + first + half + wall] = distance;
                        }
                    }
                }
                let found = threads::map_chunks(states, tracker.budget.threads, |states| {
                    let moves = self.moves(states, metric, &clear_of).into_iter();
                    let placed =
                        moves.filter_map(|(key, walls)| Some((self.states.find(key)?, walls)));
                    let mut placed: Vec<_> = placed.collect();
                    placed.retain(|&(child, walls)| walls & !seen[child] != 0);
                    placed
                });
                for (child, walls) in found.into_iter().flatten() {
                    let new = walls & !seen[child];
                    if new != 0 && fresh[child] == 0 {
                        next.push(child as u32);
                    }
                    seen[child] |= new;
                    fresh[child] |= new;
                }
                tracker.spend(0)?;
            }
        }
        Ok(())
    }

    /// Returns the neighbours of `states`, each with those of its walls that do not block the move.
    fn moves(
        &self,
        states: &[(usize, Walls)],
        metric: Metric,
        clear_of: &[Walls],
    ) -> Vec<(Bits<1>, Walls)> {
        let (space, mut filled, mut found) = (&self.space, [0; MAX_PIECES], Vec::new());
        let (mut reached, mut flood) = (vec![0 as Walls; self.columns.len()], Vec::new());
        for &(state, walls) in states {
            let key = self.states.keys()[state];
            let filled = space.unpack(key, &mut filled);
            let empty = space.empty(filled);
            for &from in filled {
                // A slot is listed again whenever it is reached past more walls.
                let (free, mut entry) = (empty | space.cover(from), 0);
                reached[from as usize] = walls;
                flood.push(from);
                while let Some(&slot) =
                    flood.get(entry).filter(|_| entry == 0 || metric == Metric::Moves)
                {
                    for to in space.steps_from(slot, free) {
                        let more =
                            reached[slot as usize] & clear_of[to as usize] & !reached[to as usize];
                        if more != 0 {
                            reached[to as usize] |= more;
                            flood.push(to);
                        }
                    }
                    entry += 1;
                }
                for to in flood.drain(..) {
                    let walls = std::mem::take(&mut reached[to as usize]);
                    if walls != 0 && to != from {
                        found.push((space.slid(key, filled, Slide { from, to }), walls));
                    }
                }
            }
        }
        found
    }

    #[inline(always)]
    fn row_of(&self, key: Bits<1>) -> usize {
        self.states.find(key).unwrap_or_else(|| {
            unreachable!("the big pieces alone can go wherever they can among the rest")
        }) * self.width
    }

    #[inline(always)]
    fn must_move(&self, row: usize, column: u32) -> Totals {
        MUST_MOVE[usize::from(self.rows[row + column as usize].wrapping_sub(self.rows[row]))]
    }

    #[inline(always)]
    fn totals(&self, row: usize, small: &[u32]) -> Totals {
        small.iter().fold(EXTRA_MOVES, |totals, &column| totals + self.must_move(row, column))
    }

    #[inline(always)]
    pub fn evaluate(&self, filled: &[SlotId], evaluation: &mut Evaluation) {
        evaluation.big.clear();
        evaluation.small.clear();
        for &slot in filled {
            match self.columns[slot as usize] {
                0 => evaluation.big.push(slot),
                column => evaluation.small.push(column),
            }
        }
        evaluation.key = self.space.pack(&evaluation.big);
        evaluation.row = self.row_of(evaluation.key);
        evaluation.totals = self.totals(evaluation.row, &evaluation.small);
    }

    /// Returns whether the estimate is at most `max_estimate`, without finding the least of the
    /// totals.
    #[inline(always)]
    fn is_within(&self, row: usize, totals: Totals, max_estimate: u32) -> bool {
        max_estimate.checked_sub(self.rows[row].into()).is_some_and(|spare| {
            let below = Totals::from(spare + 1).wrapping_mul(ONES);
            spare >= LANES.into() || totals.wrapping_sub(below) & !totals & ONES << 7 != 0
        })
    }

    /// Returns whether any move from `slot` could leave an estimate of at most `max_estimate`. The
    /// best that a small piece can do is to get out of every big piece's way.
    #[inline(always)]
    pub fn may_allow(&self, evaluation: &Evaluation, slot: SlotId, max_estimate: u32) -> bool {
        let column = self.columns[slot as usize];
        column == 0
            || self.is_within(
                evaluation.row,
                evaluation.totals - self.must_move(evaluation.row, column),
                max_estimate,
            )
    }

    /// Returns the row and the totals after `slide`, unless the big pieces alone need more than
    /// `max_estimate`.
    #[inline(always)]
    fn slid(
        &self,
        evaluation: &Evaluation,
        slide: Slide,
        max_estimate: u32,
    ) -> Option<(usize, Totals)> {
        match [self.columns[slide.from as usize], self.columns[slide.to as usize]] {
            [0, _] => {
                let row = self.row_of(self.space.slid(evaluation.key, &evaluation.big, slide));
                (u32::from(self.rows[row]) <= max_estimate)
                    .then(|| (row, self.totals(row, &evaluation.small)))
            }
            [from, to] => {
                let row = evaluation.row;
                Some((row, evaluation.totals - self.must_move(row, from) + self.must_move(row, to)))
            }
        }
    }

    #[inline(always)]
    pub fn allows(&self, evaluation: &Evaluation, slide: Slide, max_estimate: u32) -> bool {
        self.slid(evaluation, slide, max_estimate)
            .is_some_and(|(row, totals)| self.is_within(row, totals, max_estimate))
    }

    #[inline(always)]
    pub fn estimate_after(&self, evaluation: &Evaluation, slide: Slide, max_estimate: u32) -> u32 {
        self.slid(evaluation, slide, max_estimate).map_or(
            max_estimate.saturating_add(1),
            |(row, totals)| {
                u32::from(self.rows[row])
                    + u32::from(totals.to_le_bytes().into_iter().fold(LANES, u8::min))
            },
        )
    }
}
