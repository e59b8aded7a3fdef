//! The writes that wait for the writer, and the choice of which go into the next transaction.
//!
//! On SQLite they go in the order in which they came. On PostgreSQL a write may overtake others, by these rules:
//!
//! - Writes that have a player in common keep their order.
//! - A submitted write of the scope `Everything` keeps its order with all other submitted writes.
//! - A decision of that scope comes after the earlier submitted writes. Later writes may overtake it, as its sender
//!   is still waiting, so that nothing can yet depend on it.
//! - A write that is stuck behind another transaction's lock holds up only the writes of its own players.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::entry::Entry;
use super::error::WriteError;
use super::queue::{PATIENCE, Pending};
use super::scope::Scope;
use crate::model::PlayerId;

/// The most intents in one commit to SQLite: about a tenth of a second's work, and few enough syncs to save a full
/// server's games on a slow disk.
const SQLITE_GROUP: usize = 1024;

/// The most intents in one commit to PostgreSQL. A group of logins then takes about a tenth of a second, which is
/// how long it can hold up a write of the scope `Everything`.
const POSTGRES_GROUP: usize = 128;

/// A group of this size is committed even if none of its writes is due.
const WORTH_A_COMMIT: usize = 48;

/// The pause before a held entry's first retry. It doubles each time, up to [`LONGEST_PAUSE`].
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// An entry is stuck once it has been held longer than another server's commit should take.
const STUCK_AFTER: Duration = Duration::from_millis(300);

/// An entry's wait for rows that another transaction has.
#[derive(Clone, Copy)]
pub struct Hold {
    since: Instant,
    until: Instant,
    pub tries: u32,
    /// Whether the entry made a transaction fail. It is then tried by itself.
    pub is_suspect: bool,
}

/// Which of the writer's lanes a group is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LaneKind {
    /// Takes any write.
    Main,
    /// Takes only the writes of players who have a [pressing](Entry::is_pressing) one.
    Express,
}

/// What the backlog must know of a group while a lane has it.
struct Running {
    players: Vec<PlayerId>,
    /// The number of the group's first entry, and of its first that is not a decision.
    first: u64,
    first_submitted: u64,
    is_exclusive: bool,
    oldest: Option<Instant>,
    stuck: usize,
    stuck_players: Vec<PlayerId>,
}

pub struct Backlog {
    is_shared: bool,
    /// The entries that no lane has, by their numbers.
    waiting: VecDeque<Entry>,
    running: [Option<Running>; 2],
    next_number: u64,
    /// Lazy entries that were queued by this time are due.
    pub due_by: Instant,
    /// Whether the last group was a suspect. The next is then not, so that suspects cannot fill a lane.
    has_tried_a_suspect: bool,
}

impl Backlog {
    pub fn new(is_shared: bool) -> Self {
        Self {
            is_shared,
            waiting: VecDeque::new(),
            running: [None, None],
            next_number: 0,
            due_by: Instant::now(),
            has_tried_a_suspect: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn push(&mut self, mut entry: Entry) {
        entry.number = self.next_number;
        self.next_number += 1;
        self.waiting.push_back(entry);
    }

    /// Returns an entry to the place that it had.
    pub fn put_back(&mut self, entry: Entry) {
        let place = self.waiting.partition_point(|other| other.number < entry.number);
        self.waiting.insert(place, entry);
    }

    /// Puts back an entry that has met another transaction, to be tried again after a pause.
    pub fn hold(&mut self, mut entry: Entry, is_suspect: bool) {
        let now = Instant::now();
        let (since, tries) = entry.hold.map_or((now, 0), |hold| (hold.since, hold.tries));
        let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(tries)).min(LONGEST_PAUSE);
        entry.hold = Some(Hold { since, until: now + pause, tries: tries + 1, is_suspect });
        self.put_back(entry);
    }

    /// Returns when the next held entry may be tried, of those whose pause has not ended.
    pub fn next_retry(&self, after: Instant) -> Option<Instant> {
        let times = self.waiting.iter().filter_map(|entry| Some(entry.hold?.until));
        times.filter(|&until| until > after).min()
    }

    /// Answers every waiting decision with `error`.
    pub fn refuse_decisions(&mut self, error: WriteError) {
        self.waiting.retain_mut(|entry| {
            if entry.is_decision() {
                entry.fail(error);
            }
            !entry.is_decision()
        });
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.waiting.into_iter()
    }

    /// Removes the next group for a lane, which is empty if nothing is due or may go yet. Call [`Self::finish`]
    /// when the lane is done with it.
    pub fn take(&mut self, lane: LaneKind, now: Instant) -> Vec<Entry> {
        // A few pressing writes wait for the express lane, as every commit has a cost of its own.
        let is_left_to_express = self.is_shared && lane == LaneKind::Main;
        let is_due = |entry: &Entry| match entry.is_lazy() {
            true => entry.queued <= self.due_by,
            false => !(is_left_to_express && entry.is_pressing() && entry.hold.is_none()),
        };
        let mut places = if self.is_shared {
            self.choose(lane, now)
        } else {
            (0..self.waiting.len().min(SQLITE_GROUP)).collect()
        };
        if places.len() < WORTH_A_COMMIT
            && !places.iter().any(|&place| is_due(&self.waiting[place]))
        {
            places.clear();
        }
        let mut group: Vec<_> =
            places.into_iter().rev().filter_map(|place| self.waiting.remove(place)).collect();
        group.reverse();
        if lane == LaneKind::Main {
            self.has_tried_a_suspect = group.iter().any(is_suspect);
        }
        let flowing = || group.iter().filter(|entry| !is_stuck(entry, now));
        let first_of = |is_counted: fn(&Entry) -> bool| {
            flowing().find(|entry| is_counted(entry)).map_or(u64::MAX, |entry| entry.number)
        };
        self.running[lane as usize] = Some(Running {
            players: group.iter().flat_map(|entry| entry.scope.players()).collect(),
            first: first_of(|_| true),
            first_submitted: first_of(|entry| !entry.is_decision()),
            is_exclusive: group.iter().any(|entry| entry.scope == Scope::Everything),
            oldest: flowing().map(|entry| entry.queued).min(),
            stuck: group.len() - flowing().count(),
            stuck_players: group
                .iter()
                .filter(|entry| is_stuck(entry, now))
                .flat_map(|entry| entry.scope.players())
                .collect(),
        });
        group
    }

    pub fn finish(&mut self, lane: LaneKind) {
        self.running[lane as usize] = None;
    }

    /// Returns the places of the entries that may share the next transaction on PostgreSQL. Those are some of the
    /// scope `Everything`, or some of other scopes, or one suspect.
    fn choose(&self, lane: LaneKind, now: Instant) -> Vec<usize> {
        let running = || self.running.iter().flatten();
        if running().any(|group| group.is_exclusive) {
            return Vec::new();
        }
        let pressing =
            self.waiting.iter().filter(|entry| lane == LaneKind::Express && entry.is_pressing());
        let pressing: HashSet<_> = pressing.flat_map(|entry| entry.scope.players()).collect();
        if lane == LaneKind::Express && pressing.is_empty() {
            return Vec::new();
        }
        // These describe the earlier entries that will not be committed by the time that this group is.
        let mut busy: HashSet<_> =
            running().flat_map(|group| group.players.iter().copied()).collect();
        let mut first = running().map(|group| group.first).min().unwrap_or(u64::MAX);
        let mut first_submitted =
            running().map(|group| group.first_submitted).min().unwrap_or(u64::MAX);

        let (mut stuck, mut chosen, mut is_exclusive, mut suspect) =
            (Stuck::default(), Vec::new(), None, None);
        for (place, entry) in self.waiting.iter().enumerate() {
            let is_behind_stuck = stuck.blocks(entry);
            let is_in_order = match entry.scope {
                Scope::Players(_) => !entry.scope.players().any(|player| busy.contains(&player)),
                Scope::Everything => entry.number < first_submitted,
                Scope::AfterAll => entry.number < first,
            };
            let is_for_lane = lane == LaneKind::Main
                || entry.scope.players().any(|player| pressing.contains(&player));
            let is_rested = entry.hold.is_none_or(|hold| hold.until <= now);
            let needs_exclusive =
                (entry.scope != Scope::AfterAll).then(|| entry.scope == Scope::Everything);
            let is_ready = is_in_order && !is_behind_stuck && is_for_lane && is_rested;
            if is_ready && is_suspect(entry) {
                // One that would have to follow others in this group must wait for the next.
                let is_alone = entry.scope.players().all(|player| {
                    chosen.iter().all(|&other: &usize| {
                        self.waiting[other].scope.players().all(|one| one != player)
                    })
                });
                if lane == LaneKind::Main
                    && is_alone
                    && (needs_exclusive != Some(true) || chosen.is_empty())
                {
                    suspect = suspect.or(Some(place));
                }
            } else if is_ready
                && is_exclusive.zip(needs_exclusive).is_none_or(|(is, needs)| is == needs)
            {
                is_exclusive = is_exclusive.or(needs_exclusive);
                chosen.push(place);
                if chosen.len() == POSTGRES_GROUP {
                    break;
                }
                continue;
            }
            busy.extend(entry.scope.players());
            if stuck.note(entry, now) {
                continue;
            }
            first = first.min(entry.number);
            if !entry.is_decision() {
                first_submitted = first_submitted.min(entry.number);
                if entry.scope == Scope::Everything {
                    break;
                }
            }
        }
        match suspect {
            Some(place) if chosen.is_empty() || !self.has_tried_a_suspect => vec![place],
            _ => chosen,
        }
    }

    /// Refuses the decisions that have been stuck for too long, and sums up the rest.
    pub fn survey(&mut self, now: Instant) -> Pending {
        let (mut pending, mut stuck) = (Pending::default(), Stuck::default());
        self.waiting.retain_mut(|entry| {
            if !stuck.note(entry, now) {
                pending.oldest.get_or_insert(entry.queued);
            } else if entry.is_decision() && now - entry.queued > PATIENCE {
                entry.fail(WriteError::Unavailable);
                return false;
            } else {
                pending.stuck += 1;
                pending.oldest_stuck_win =
                    pending.oldest_stuck_win.or(entry.is_win().then_some(entry.queued));
            }
            true
        });
        pending.stuck_players = stuck.players;
        for group in self.running.iter().flatten() {
            pending.stuck_players.extend(&group.stuck_players);
            pending.oldest = pending.oldest.into_iter().chain(group.oldest).min();
            pending.stuck += group.stuck;
        }
        pending
    }
}

fn is_suspect(entry: &Entry) -> bool {
    entry.hold.is_some_and(|hold| hold.is_suspect)
}

pub fn is_stuck(entry: &Entry, now: Instant) -> bool {
    entry.hold.is_some_and(|hold| now - hold.since > STUCK_AFTER)
}

/// Finds the entries that are stuck, or behind one that is, in a pass over the backlog.
#[derive(Default)]
struct Stuck {
    players: HashSet<PlayerId>,
    /// Whether a submitted entry of the scope `Everything` is stuck. Others of that scope stay behind it, as
    /// they may be later steps of the same race.
    has_exclusive: bool,
}

impl Stuck {
    fn blocks(&self, entry: &Entry) -> bool {
        (self.has_exclusive && entry.scope == Scope::Everything)
            || (!self.players.is_empty()
                && entry.scope.players().any(|player| self.players.contains(&player)))
    }

    /// Returns whether `entry` is stuck, and if so notes what it blocks.
    fn note(&mut self, entry: &Entry, now: Instant) -> bool {
        let is_stuck = is_stuck(entry, now) || self.blocks(entry);
        if is_stuck {
            self.players.extend(entry.scope.players());
            self.has_exclusive |= entry.scope == Scope::Everything && !entry.is_decision();
        }
        is_stuck
    }
}

#[cfg(test)]
mod tests;
