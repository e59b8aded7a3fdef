//! A heuristic from a simplified puzzle that keeps only a few pieces and the empty cells (holes).
//!
//! The other pieces become *filler*, from which a piece of any of their shapes may slide into the
//! holes. So the table accounts for how far the holes must travel for each move of a kept piece.

use crate::puzzle::Metric;
use crate::solver::Exhausted;
use crate::solver::bits::ones;
use crate::solver::slots::{Slide, SlotId, Slots};
use crate::solver::threads;
use crate::solver::tracker::Tracker;

/// A goal piece that leaves by a gate leaves more holes behind it. A state with more extra holes
/// than this is not stored, and is estimated at one move.
const EXTRA_HOLES: u32 = 2;
const MOST_HOLES: usize = 12;
/// What one arrangement of the kept pieces counts against the table's limit, in states.
const ARRANGEMENT_COST: usize = 16;
const UNREACHED: u8 = u8::MAX;
const STATES_BETWEEN_CHECKS: usize = 4096;

/// A state of the simplified puzzle.
#[derive(Clone, Copy, Default)]
pub struct State {
    /// The kept pieces' slots, as the digits of one number.
    arrangement: u32,
    holes: u64,
}

/// What a piece in one slot contributes to a state.
#[derive(Clone, Copy)]
struct SlotCode {
    /// The cells that the piece covers, among those that filler can stand on.
    cover: u64,
    /// What the piece adds to the number of the arrangement.
    digit: u32,
    first_of_kind: SlotId,
}

#[derive(Clone, Copy)]
enum Entry {
    /// The index at which the arrangement's distances begin, one for each set of holes.
    From(usize),
    /// The arrangement's distance, wherever the holes are.
    Always(u8),
}

pub struct Holes {
    codes: Vec<SlotCode>,
    floor: u64,
    entries: Vec<Entry>,
    /// `choices[k][n]` is the number of ways to choose `k + 1` of `n`.
    choices: Vec<[usize; 65]>,
    distances: Vec<u8>,
    kept: Vec<usize>,
    states: usize,
}

impl Holes {
    /// Lays out an unfilled table for the goal pieces and `others` more. Returns `None` if it would
    /// have more than `limit` states.
    pub fn plan(slots: &Slots, start: &[SlotId], others: usize, limit: usize) -> Option<Self> {
        let count = slots.goals.as_ref()?.len() + others;
        let alone = |&kind: &usize| slots.kinds[kind].members.len() == 1;
        let kept: Vec<_> = slots.kinds_by_weight().into_iter().filter(alone).take(count).collect();
        let mut cells: Vec<_> = slots
            .slots
            .iter()
            .filter(|slot| !kept.contains(&slot.kind))
            .flat_map(|slot| slots.cover(slot))
            .collect();
        cells.sort_unstable();
        cells.dedup();
        let arrangements = kept.iter().try_fold(1_usize, |product, &kind| {
            product.checked_mul(slots.kinds[kind].slots.len())
        })?;
        if kept.len() < count
            || !(1..=64).contains(&cells.len())
            || slots.kinds.iter().any(|kind| kind.slots.len() > 64)
            || arrangements > (limit / ARRANGEMENT_COST).min(u32::MAX as usize)
        {
            return None;
        }
        let cover = |slot| {
            slots
                .cover(slot)
                .filter_map(|bit| cells.binary_search(&bit).ok())
                .map(|bit| 1_u64 << bit)
                .sum()
        };
        let mut codes: Vec<_> = slots
            .slots
            .iter()
            .map(|slot| SlotCode {
                cover: cover(slot),
                digit: 0,
                first_of_kind: slots.kinds[slot.kind].slots.start,
            })
            .collect();
        let mut base = 1;
        for ids in kept.iter().map(|&kind| slots.kinds[kind].slots.clone()) {
            for id in ids.clone() {
                codes[id as usize].digit = (id - ids.start) * base;
            }
            base *= ids.len() as u32;
        }
        let mut choices = vec![std::array::from_fn(|n| n); MOST_HOLES];
        for k in 1..MOST_HOLES {
            for n in 1..=64 {
                choices[k][n] = choices[k][n - 1] + choices[k - 1][n - 1];
            }
        }
        let floor = u64::MAX >> (64 - cells.len());
        let mut holes = Self {
            codes,
            floor,
            entries: Vec::new(),
            choices,
            distances: Vec::new(),
            kept,
            states: 0,
        };
        let kept = &holes.kept;
        let standing = |is_kept| {
            start.iter().filter(move |&&slot| kept.contains(&slots.slot(slot).kind) == is_kept)
        };
        let filler: u32 =
            standing(false).map(|&slot| holes.codes[slot as usize].cover.count_ones()).sum();
        let whole: usize = standing(true).map(|&slot| slots.cover(slots.slot(slot)).count()).sum();
        let fewest = (cells.len() - filler as usize).saturating_sub(whole) as u32;
        let most = fewest.max(holes.state_of(start).holes.count_ones()) + EXTRA_HOLES;
        for arrangement in 0..arrangements as u32 {
            let standing: Vec<_> = holes.standing(slots, arrangement).collect();
            let free =
                standing.iter().fold(floor, |free, &slot| free & !holes.codes[slot as usize].cover);
            let entry = match free.count_ones().checked_sub(filler) {
                _ if slots.goals.iter().flatten().all(|goal| standing.contains(goal)) => {
                    Entry::Always(0)
                }
                Some(count) if count <= most && !overlap(slots, &standing) => {
                    let first = holes.states;
                    let sets = if count == 0 {
                        1
                    } else {
                        holes.choices.get(count as usize - 1)?[cells.len()]
                    };
                    holes.states = Some(first + sets).filter(|&states| states <= limit)?;
                    Entry::From(first)
                }
                _ => Entry::Always(1),
            };
            holes.entries.push(entry);
        }
        Some(holes)
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn bytes(&self) -> usize {
        self.distances.len() + size_of_val(self.entries.as_slice())
    }

    fn standing(&self, slots: &Slots, mut arrangement: u32) -> impl Iterator<Item = SlotId> {
        self.kept.iter().map(move |&kind| {
            let ids = &slots.kinds[kind].slots;
            let slot = ids.start + arrangement % ids.len() as u32;
            arrangement /= ids.len() as u32;
            slot
        })
    }

    #[inline(always)]
    pub fn state_of(&self, filled: &[SlotId]) -> State {
        let all = filled.iter().map(|&slot| self.codes[slot as usize]);
        all.fold(State { arrangement: 0, holes: self.floor }, |state, code| State {
            arrangement: state.arrangement + code.digit,
            holes: state.holes ^ code.cover,
        })
    }

    #[inline(always)]
    fn slid(&self, State { arrangement, holes }: State, slide: Slide) -> State {
        let (from, to) = (self.codes[slide.from as usize], self.codes[slide.to as usize]);
        State {
            arrangement: arrangement - from.digit + to.digit,
            holes: holes ^ from.cover ^ to.cover,
        }
    }

    /// Returns the state's index in `distances`, or as `Err` its distance if that is fixed.
    #[inline(always)]
    fn find(&self, State { arrangement, holes }: State) -> Result<usize, u8> {
        match self.entries[arrangement as usize] {
            Entry::From(first) => Ok(ones(holes)
                .zip(&self.choices)
                .fold(first, |rank, (cell, ways)| rank + ways[cell])),
            Entry::Always(distance) => Err(distance),
        }
    }

    #[inline(always)]
    pub fn estimate_after(&self, state: State, slide: Slide) -> u32 {
        self.find(self.slid(state, slide))
            .map_or_else(|distance| distance, |index| self.distances[index])
            .into()
    }

    /// Fills in the table, searching outward from the states that are one move from a fixed
    /// distance.
    pub fn build(
        mut self,
        slots: &Slots,
        start: &[SlotId],
        metric: Metric,
        tracker: &Tracker<'_>,
    ) -> Result<Self, Exhausted> {
        let rules = Rules::new(&self, slots, start, metric);
        let mut distances = vec![UNREACHED; self.states];
        let mut layers = [Vec::new(), Vec::new()];
        let threads = tracker.budget.threads;
        let mut borders = Vec::new();
        for arrangement in 0..self.entries.len() as u32 {
            borders.extend(rules.border(arrangement));
            tracker.tick(slots.slots.len())?;
        }
        for borders in borders.chunks(threads) {
            let found = threads::map_jobs(borders.iter(), threads > 1, |border| {
                let mut found = [Vec::new(), Vec::new()];
                rules.states_at(border, |state, beyond| found[usize::from(beyond)].push(state));
                found
            });
            for (layer, states) in found.into_iter().flat_map(|found| (0..).zip(found)) {
                layers[layer].extend(states);
            }
            tracker.spend(0)?;
        }
        let [mut layer, mut seeds] = layers;
        let unreached = |state, distances: &[u8]| {
            self.find(state).ok().filter(|&index| distances[index] == UNREACHED)
        };
        let record = |state, distance, distances: &mut [u8]| {
            unreached(state, distances).map(|index| distances[index] = distance).is_some()
        };
        layer.retain(|&state| record(state, 1, &mut distances));
        // A state that is never reached keeps the largest distance, which is still an
        // underestimate.
        for distance in 2..UNREACHED {
            let mut next = std::mem::take(&mut seeds);
            next.retain(|&state| record(state, distance, &mut distances));
            for states in layer.chunks(threads * STATES_BETWEEN_CHECKS) {
                let found = threads::map_chunks(states, threads, |states| {
                    let (mut children, mut found) = (Vec::new(), Vec::new());
                    for states in states.chunks(16) {
                        for &state in states {
                            rules.slides(state, |slide| children.push(self.slid(state, slide)));
                        }
                        found.extend(
                            children
                                .drain(..)
                                .filter_map(|child| Some((child, unreached(child, &distances)?))),
                        );
                    }
                    found
                });
                for (child, index) in found.into_iter().flatten() {
                    if std::mem::replace(&mut distances[index], distance) == UNREACHED {
                        next.push(child);
                    }
                }
                tracker.spend(0)?;
            }
            layer = next;
        }
        self.distances = distances;
        Ok(self)
    }
}

fn overlap(slots: &Slots, standing: &[SlotId]) -> bool {
    let mut cells: Vec<_> =
        standing.iter().flat_map(|&slot| slots.cover(slots.slot(slot))).collect();
    cells.sort_unstable();
    cells.windows(2).any(|pair| pair[0] == pair[1])
}

/// An arrangement that is one move from some whose distance is fixed.
struct Border {
    arrangement: u32,
    standing: Vec<SlotId>,
    /// The cells that are holes or filler.
    free: u64,
    /// The moves to arrangements whose distance is fixed, each with that distance.
    exits: Vec<(Slide, u8)>,
}

/// The moves of the simplified puzzle. Kept pieces block each other only where filler can stand,
/// and where they would end.
struct Rules<'a> {
    table: &'a Holes,
    slots: &'a Slots,
    metric: Metric,
    filler: u32,
    /// Filler steps, indexed by the first cell that they enter. Each is the slot moved from, all
    /// the cells entered, and the cells that the slot covers.
    entering: Vec<Vec<(SlotId, u64, u64)>>,
    /// Each slot's neighbours and the cells that they cover. A blocked direction leads back to the
    /// slot.
    steps: Vec<[(SlotId, u64); 4]>,
}

impl<'a> Rules<'a> {
    fn new(table: &'a Holes, slots: &'a Slots, start: &[SlotId], metric: Metric) -> Self {
        let cover = |slot: SlotId| table.codes[slot as usize].cover;
        let is_filler = |slot: &SlotId| !table.kept.contains(&slots.slot(*slot).kind);
        let mut entering = vec![Vec::new(); 64];
        for from in (0..slots.slots.len() as SlotId).filter(is_filler) {
            for entered in
                slots.slot(from).neighbours.into_iter().flatten().map(|to| cover(to) & !cover(from))
            {
                entering[entered.trailing_zeros() as usize].push((from, entered, cover(from)));
            }
        }
        let filler =
            start.iter().copied().filter(is_filler).map(|slot| cover(slot).count_ones()).sum();
        let steps = (0..).zip(&slots.slots).map(|(from, slot)| {
            slot.neighbours.map(|to| to.map_or((from, u64::MAX), |to| (to, cover(to))))
        });
        Self { table, slots, metric, filler, entering, steps: steps.collect() }
    }

    fn cover(&self, slot: SlotId) -> u64 {
        self.table.codes[slot as usize].cover
    }

    #[inline]
    fn reach(&self, from: SlotId, holes: u64, mut visit: impl FnMut(Slide)) {
        let (taken, first) = (!(holes | self.cover(from)), self.first_of_kind(from));
        // A kind has no more slots than a word has bits.
        let (mut reached, mut pending) = (1_u64 << (from - first), 0);
        let mut slot = from;
        loop {
            let steps = self.steps[slot as usize].iter();
            let open = steps
                .fold(0, |open, &(to, cover)| open | u64::from(cover & taken == 0) << (to - first));
            pending |= open & !reached;
            reached |= open;
            if pending == 0 || self.metric == Metric::Steps {
                break;
            }
            slot = first + pending.trailing_zeros();
            pending &= pending - 1;
        }
        for to in ones(reached ^ 1 << (from - first)) {
            visit(Slide { from, to: first + to as SlotId });
        }
    }

    fn first_of_kind(&self, slot: SlotId) -> SlotId {
        self.table.codes[slot as usize].first_of_kind
    }

    #[inline]
    fn slides(&self, State { arrangement, holes }: State, mut visit: impl FnMut(Slide)) {
        let mut taken = holes;
        for from in self.table.standing(self.slots, arrangement) {
            taken |= self.cover(from);
            self.reach(from, holes, &mut visit);
        }
        for hole in ones(holes) {
            for slots in self.entering[hole].chunks(64) {
                // Gathering them into a word first spares a hard-to-predict branch for each.
                let able = slots.iter().rev().fold(0, |able, &(_, entered, cover)| {
                    able << 1 | u64::from(entered & !holes | cover & taken == 0)
                });
                for index in ones(able) {
                    self.reach(slots[index].0, holes, &mut visit);
                }
            }
        }
    }

    /// Returns the moves that could lead from `arrangement` to an [`Entry::Always`], if there are any.
    fn border(&self, arrangement: u32) -> Option<Border> {
        let Entry::From(_) = self.table.entries[arrangement as usize] else { return None };
        let standing: Vec<_> = self.table.standing(self.slots, arrangement).collect();
        let free = standing.iter().fold(self.table.floor, |free, &slot| free & !self.cover(slot));
        let (table, slots) = (self.table, self.slots);
        let beyond = |slide: Slide| {
            let Entry::Always(distance) = table.entries
                [table.slid(State { arrangement, holes: 0 }, slide).arrangement as usize]
            else {
                return None;
            };
            let moved = |&slot: &SlotId| if slot == slide.from { slide.to } else { slot };
            (!overlap(slots, &standing.iter().map(moved).collect::<Vec<_>>())).then_some(distance)
        };
        let mut exits = Vec::new();
        for &from in &standing {
            self.reach(from, free, |slide| {
                exits.extend(beyond(slide).map(|distance| (slide, distance)))
            });
        }
        (!exits.is_empty()).then_some(Border { arrangement, standing, free, exits })
    }

    /// Visits each state in which one of the border's exits can be taken, with the distance that it leads to.
    fn states_at(&self, border: &Border, mut visit: impl FnMut(State, u8)) {
        let &Border { arrangement, ref standing, free, ref exits } = border;
        subsets(free, free.count_ones() - self.filler, 0, &mut |holes| {
            for &from in standing {
                self.reach(from, holes, |slide| {
                    if let Some(&(_, distance)) = exits.iter().find(|(exit, _)| *exit == slide) {
                        visit(State { arrangement, holes }, distance);
                    }
                });
            }
        });
    }
}

/// Visits every union of `chosen` with `count` of the cells in `among`.
fn subsets(mut among: u64, count: u32, chosen: u64, visit: &mut impl FnMut(u64)) {
    if count == 0 {
        return visit(chosen);
    }
    while among.count_ones() >= count {
        let cell = among & among.wrapping_neg();
        among ^= cell;
        subsets(among, count - 1, chosen | cell, visit);
    }
}
