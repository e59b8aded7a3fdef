//! Finds any solution quickly, by a best-first search that favours novel positions.
//!
//! A *scene* is where the goal pieces stand and how many cells block their next step. A position is
//! expanded early if it is near the goal, and if one of its pieces is in a slot that has seldom
//! been filled in that scene. So a dead end near the goal loses priority as it is explored.
//!
//! Such a search is either lucky or very slow. It therefore runs in *legs* of growing length, each
//! restarting from the best position of the last, which loses nothing since every move can be taken
//! back. Most legs move only the pieces near the goal pieces, as the far side of a large board is a
//! distraction.

use std::collections::{BTreeMap, VecDeque};

use super::Exhausted;
use super::bits::Bits;
use super::slots::{Slide, SlotId, Slots};
use super::space::{NO_SLOT, Space};
use super::tracker::Tracker;
use super::visited::Visited;
use crate::puzzle::{Cell, MAX_PIECES, Metric};

/// How many positions the first leg may store.
const FIRST_LEG: usize = 100_000;
/// How many cells from a goal piece a moving piece may be, for each leg in turn.
const REACHES: [u8; 5] = [u8::MAX, 2, 1, 3, 2];
const POSITIONS_BETWEEN_CHECKS: usize = 1024;
/// The memory that each position needs beside its key: its parent's index and its queue entry, in lists
/// that have room to grow.
const EXTRA_BYTES: usize = 24;

pub struct BestFirst<'a, const BOARD: usize, const KEY: usize> {
    slots: &'a Slots,
    space: &'a Space<BOARD, KEY>,
    /// The steps from each goal piece's slot to its goal, over an empty floor. `None` for other
    /// slots.
    steps_to_goal: Vec<Option<u32>>,
    /// The legs so far, and the position that they lead to.
    path: Vec<Slide>,
    filled: Vec<SlotId>,
    legs: usize,
    allowance: usize,
}

pub enum Leg {
    Solved(Vec<Slide>),
    Unfinished,
    /// Every reachable position was visited.
    Unsolvable,
}

/// Counts how often each slot has been filled in each scene. Counters are shared by hashing, as a
/// collision only changes the order of the search.
struct NoveltyCounts(Vec<u32>);

impl NoveltyCounts {
    fn new(bytes: usize) -> Self {
        Self(vec![0; 1 << (bytes / size_of::<u32>()).clamp(64, 1 << 18).ilog2()])
    }

    /// Counts each slot of `filled`, and returns the lowest of their counts.
    fn rarest(&mut self, scene: u64, filled: &[SlotId]) -> u32 {
        let mask = self.0.len() - 1;
        let counts = filled.iter().map(|&slot| {
            let count = &mut self.0[(scene as usize).wrapping_add(slot as usize) & mask];
            *count = count.saturating_add(1);
            *count
        });
        counts.min().unwrap_or(1)
    }
}

fn mix(value: u64) -> u64 {
    let product = u128::from(value) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl<'a, const BOARD: usize, const KEY: usize> BestFirst<'a, BOARD, KEY> {
    pub fn new(slots: &'a Slots, space: &'a Space<BOARD, KEY>, start: &[SlotId]) -> Self {
        let mut steps_to_goal = vec![None; slots.slots.len()];
        let mut queue: VecDeque<_> = slots.goals.iter().flatten().map(|&goal| (goal, 0)).collect();
        while let Some((slot, steps)) = queue.pop_front() {
            if steps_to_goal[slot as usize].is_none() {
                steps_to_goal[slot as usize] = Some(steps);
                queue.extend(slots.slot(slot).beside().map(|next| (next, steps + 1)));
            }
        }
        let (path, filled) = (Vec::new(), start.to_vec());
        Self { slots, space, steps_to_goal, path, filled, legs: 0, allowance: FIRST_LEG }
    }

    /// Returns the hash of a position's scene, and a rough distance to the goal.
    fn judge(&self, filled: &[SlotId]) -> (u64, u32) {
        let (empty, mut scene, mut distance) = (self.space.empty(filled), 0, 0);
        for &slot in filled {
            let Some(steps) = self.steps_to_goal[slot as usize] else { continue };
            let free = empty | self.space.cover(slot);
            let homeward = self.slots.slot(slot).beside();
            let homeward = homeward.filter(|&next| self.steps_to_goal[next as usize] < Some(steps));
            let barred = homeward.map(|next| self.space.cover(next).without(free).count());
            let barred = barred.min().unwrap_or(0);
            scene = mix(scene ^ u64::from(slot + 1) ^ u64::from(barred) << 32);
            distance += 2 * steps + barred;
        }
        (scene, distance)
    }

    /// Returns the cells within `reach` of a goal piece.
    fn surroundings(&self, reach: u8) -> Bits<BOARD> {
        let slots = self.slots;
        let goals = self.filled.iter().filter(|&&slot| self.steps_to_goal[slot as usize].is_some());
        let own: Vec<_> = goals.flat_map(|&slot| slots.cells(slots.slot(slot))).collect();
        let is_near = |cell: &Cell| {
            own.iter()
                .any(|own| own.row.abs_diff(cell.row).max(own.col.abs_diff(cell.col)) <= reach)
        };
        Bits::of(slots.floor().filter(|(cell, _)| is_near(cell)).map(|(_, bit)| bit))
    }

    pub fn next_leg(&mut self, tracker: &Tracker<'_>) -> Result<Leg, Exhausted> {
        let (space, bytes) = (self.space, tracker.bytes());
        let near = self.surroundings(REACHES[self.legs % REACHES.len()]);
        let mut novelty = NoveltyCounts::new(bytes / 8);
        let (mut visited, mut parents) = (Visited::<KEY>::new(), vec![0_u32]);
        visited.reserve(1, 0, bytes)?;
        visited.insert(space.canonical(&self.filled));
        let mut open = BTreeMap::from([((0, 0), VecDeque::from([(0_u32, NO_SLOT)]))]);
        let (mut scratch, mut children, mut filled) =
            (space.scratch(), Vec::new(), [0; MAX_PIECES]);
        let (mut nearest, mut is_whole, mut counted) = ((u32::MAX, 0), true, 0);
        while let Some(mut first) = open.first_entry().filter(|_| nearest.0 > 0) {
            let Some((index, rests)) = first.get_mut().pop_front() else {
                first.remove();
                continue;
            };
            children.clear();
            let key = visited.keys()[index as usize];
            space.expand(key, Metric::Moves, rests, &mut scratch, |child| {
                let Slide { from, to } = child.slide;
                if ((space.cover(from) | space.cover(to)) & near).is_zero() {
                    is_whole = false;
                } else {
                    children.push(child);
                }
            });
            let spare = (bytes - bytes / 8).saturating_sub(parents.len() * EXTRA_BYTES);
            if parents.len() > self.allowance || visited.reserve(children.len(), 0, spare).is_err()
            {
                is_whole = false;
                break;
            }
            for child in children.iter().filter(|child| visited.insert(child.key)) {
                let filled = space.unpack(child.key, &mut filled);
                let ((scene, distance), own) = (self.judge(filled), parents.len() as u32);
                let order = distance + 2 * novelty.rarest(scene, filled).ilog2();
                open.entry((order, distance)).or_default().push_back((own, child.moved));
                parents.push(index);
                if distance <= nearest.0 {
                    nearest = (distance, own);
                }
            }
            if parents.len() - counted >= POSITIONS_BETWEEN_CHECKS {
                tracker.spend(parents.len() - std::mem::replace(&mut counted, parents.len()))?;
            }
            tracker.tick(children.len())?;
        }
        for slide in space.follow(&self.filled, Metric::Moves, visited.path_to(&parents, nearest.1))
        {
            slide.apply(&mut self.filled);
            self.path.push(slide);
        }
        self.legs += 1;
        self.allowance = self.allowance.max(parents.len() + parents.len() / 30);
        if nearest.0 == 0 {
            return Ok(Leg::Solved(std::mem::take(&mut self.path)));
        } else if is_whole {
            return Ok(Leg::Unsolvable);
        }
        // Charge even a leg that is blocked at once, so that a run of such legs comes to an end.
        tracker.spend(POSITIONS_BETWEEN_CHECKS.max(parents.len() - counted))?;
        Ok(Leg::Unfinished)
    }
}
