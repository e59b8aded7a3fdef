//! The contests, and their boards as levels.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::record::{Contest, ContestBoard, ContestSerial, ContestSummary, Phase, Schedule};
use crate::catalog::{Catalog, Level};
use crate::clock::Timestamp;
use crate::formats;
use crate::formats::{Document, save};
use crate::model::{ClubId, LevelId, LevelKey};
use crate::puzzle::{Counts, Family};
use crate::session::Context;
use crate::store::Store;
use crate::sync::lock;

pub struct Contests {
    schedule: watch::Receiver<Schedule>,
    catalog: Catalog,
    levels: Mutex<HashMap<ContestSerial, Arc<[Arc<Level>]>>>,
}

/// The contests that exist for one player: the admin's, and those of their clubs.
pub struct Visible<'a> {
    contests: &'a Contests,
    /// The contests as they are for this player, with the last to end first.
    all: Arc<[Arc<Contest>]>,
    /// The player's clubs, with the one that they chose last first.
    clubs: Vec<ClubId>,
}

/// Returns the contests that exist for the player who asks.
pub fn visible(cx: Context<'_>) -> Visible<'_> {
    let (contests, mut clubs) = (&cx.services.modes.contests, cx.clubs().of(cx.player));
    clubs.retain(|club| !cx.supervisor.is_some_and(|supervisor| club.is_owned_by(supervisor)));
    let clubs: Vec<_> = clubs.iter().map(|club| club.id).collect();
    if clubs.is_empty() {
        return contests.of(None);
    }
    let (schedule, holders) =
        (contests.schedule.borrow(), clubs.iter().copied().map(Some).chain([None]));
    let all = holders.filter_map(|club| schedule.get(&club)).flat_map(|all| all.iter());
    let mut all: Vec<_> = all.map(|contest| contest.for_player(cx.player)).collect();
    all.sort_by_key(|contest| Reverse(contest.ends));
    Visible { contests, all: all.into(), clubs }
}

impl Contests {
    pub fn new(store: &Store, catalog: Catalog) -> Self {
        Self {
            schedule: store.mode_mirrors().contests.subscribe(),
            catalog,
            levels: Mutex::default(),
        }
    }

    /// Returns the contests of one club, or with `None` the admin's.
    pub fn of(&self, club: Option<ClubId>) -> Visible<'_> {
        let all = self.schedule.borrow().get(&club).cloned().unwrap_or_default();
        Visible { contests: self, all, clubs: Vec::from_iter(club) }
    }

    pub fn is_empty(&self) -> bool {
        self.schedule.borrow().values().all(|all| all.is_empty())
    }

    /// Returns the admin's contests and every club's, in no order.
    pub fn everyones(&self) -> Vec<Arc<Contest>> {
        self.schedule.borrow().values().flat_map(|all| all.iter().cloned()).collect()
    }
}

impl Visible<'_> {
    pub fn all(&self) -> Arc<[Arc<Contest>]> {
        Arc::clone(&self.all)
    }

    /// Returns the contest that is meant among those that `fit`, as ids are unique only within a club. It is
    /// that of the club that the player chose last, and the admin's only if there is no other.
    fn meant(&self, fits: impl Fn(&Contest) -> bool) -> Option<&Arc<Contest>> {
        let place = |contest: &&Arc<Contest>| {
            self.clubs.iter().position(|&club| Some(club) == contest.club).unwrap_or(usize::MAX)
        };
        self.all.iter().filter(|contest| fits(contest)).min_by_key(place)
    }

    /// Returns the contests that are open or coming, with the first to end first.
    pub fn live(&self, now: Timestamp) -> Vec<Arc<Contest>> {
        let all = &self.all;
        all[..all.partition_point(|contest| now < contest.ends)].iter().rev().cloned().collect()
    }

    /// Returns the contest that is meant when no id is given: the open one that ends first, or else the
    /// next to start, or else the last to have ended.
    pub fn current(&self, now: Timestamp) -> Option<Arc<Contest>> {
        let live = self.live(now).into_iter().min_by_key(|contest| contest.starts.max(now));
        live.or_else(|| self.all.first().cloned())
    }

    /// Returns a summary of the current contest, if it is open or coming.
    pub fn unended(&self, now: Timestamp) -> Option<ContestSummary> {
        self.current(now).filter(|contest| now < contest.ends).map(|contest| contest.summary(now))
    }

    pub fn called(&self, typed: &str) -> Option<Arc<Contest>> {
        let id = LevelId::from_file_stem(typed).ok()?;
        self.meant(|contest| contest.id == id).cloned()
    }

    /// Returns the open contest that has this board. If several do, it is the first to end.
    pub fn open_on(&self, key: LevelKey, now: Timestamp) -> Option<Arc<Contest>> {
        let mut live = self.live(now).into_iter();
        live.find(|contest| contest.phase(now) == Phase::Open && contest.has_board(key))
    }

    /// Returns the open or coming contest that keeps `family` from the solver and from viewers. If
    /// several do, it is the last to end.
    pub fn guarding(&self, family: Family, now: Timestamp) -> Option<Arc<Contest>> {
        let mut live = self.live(now).into_iter();
        live.rfind(|contest| self.levels(contest).iter().any(|level| level.family == family))
    }

    /// Returns the contest board with this id. While a contest is open, its copy stands in for a layout
    /// file that has changed.
    pub fn level(&self, id: &str, now: Timestamp) -> Option<Arc<Level>> {
        let is_offered = |contest: &Contest| match contest.phase(now) {
            Phase::Coming => false,
            Phase::Open => true,
            Phase::Over => contest.is_fresh && !self.contests.catalog.snapshot().has_id(id),
        };
        let has_it = |contest: &Contest| contest.boards.iter().any(|board| board.id.as_str() == id);
        let contest = self.meant(|contest| has_it(contest) && is_offered(contest))?;
        self.levels(contest).iter().find(|level| level.id.as_str() == id).cloned()
    }

    pub fn levels(&self, contest: &Contest) -> Arc<[Arc<Level>]> {
        if let Some(levels) = lock(&self.contests.levels).get(&contest.serial) {
            return Arc::clone(levels);
        }
        let snapshot = self.contests.catalog.snapshot();
        let level = |board: &ContestBoard| {
            let offered = snapshot.index.with_id(board.id.as_str());
            let same = offered.filter(|level| level.key() == Some(board.key));
            same.cloned().or_else(|| level_of(board))
        };
        let levels = contest.boards.iter().filter_map(level).collect();
        Arc::clone(lock(&self.contests.levels).entry(contest.serial).or_insert(levels))
    }
}

impl Level {
    /// Returns the copy of this level that a contest stores, or `None` if it is unranked or its optimum
    /// is unknown.
    pub fn to_contest_board(&self) -> Option<ContestBoard> {
        let optimum = self.optimum.counts();
        Some(ContestBoard {
            id: self.id.clone(),
            key: self.key()?,
            name: self.name.clone(),
            name_zh: self.name_zh.clone(),
            optimal_moves: optimum.moves?,
            optimal_steps: optimum.steps,
            group: self.known_group(),
            game: save::write_start(self.layout()),
        })
    }
}

fn level_of(board: &ContestBoard) -> Option<Arc<Level>> {
    let ContestBoard { id, name, name_zh, group, game, .. } = board;
    let (name, name_zh) = (name.clone(), name_zh.clone());
    let document = Document { name, name_zh, ..formats::read(game).ok()? };
    let optimum = Counts { moves: Some(board.optimal_moves), steps: board.optimal_steps };
    Some(Arc::new(Level::solved(id.clone(), document, optimum, *group)))
}
