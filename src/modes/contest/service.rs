//! The contests, and their boards as levels.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::record::{Contest, ContestBoard, ContestSerial, ContestSummary, Phase};
use crate::catalog::{Catalog, Level};
use crate::clock::Timestamp;
use crate::formats;
use crate::formats::{Document, save};
use crate::model::{LevelId, LevelKey};
use crate::puzzle::{Counts, Family};
use crate::store::Store;
use crate::sync::lock;

pub struct Contests {
    /// Every contest, with the last to end first.
    all: watch::Receiver<Arc<[Arc<Contest>]>>,
    catalog: Catalog,
    levels: Mutex<HashMap<ContestSerial, Arc<[Arc<Level>]>>>,
}

impl Contests {
    pub fn new(store: &Store, catalog: Catalog) -> Self {
        Self { all: store.mode_mirrors().contests.subscribe(), catalog, levels: Mutex::default() }
    }

    pub fn all(&self) -> Arc<[Arc<Contest>]> {
        Arc::clone(&self.all.borrow())
    }

    /// Returns the contests that are open or coming, with the first to end first.
    pub fn live(&self, now: Timestamp) -> Vec<Arc<Contest>> {
        let all = self.all.borrow();
        all[..all.partition_point(|contest| now < contest.ends)].iter().rev().cloned().collect()
    }

    /// Returns the contest that is meant when no id is given: the open one that ends first, or else the
    /// next to start, or else the last to have ended.
    pub fn current(&self, now: Timestamp) -> Option<Arc<Contest>> {
        let live = self.live(now).into_iter().min_by_key(|contest| contest.starts.max(now));
        live.or_else(|| self.all.borrow().first().cloned())
    }

    /// Returns a summary of the current contest, if it is open or coming.
    pub fn unended(&self, now: Timestamp) -> Option<ContestSummary> {
        self.current(now).filter(|contest| now < contest.ends).map(|contest| contest.summary(now))
    }

    pub fn called(&self, typed: &str) -> Option<Arc<Contest>> {
        let id = LevelId::from_file_stem(typed).ok()?;
        self.all.borrow().iter().find(|contest| contest.id == id).cloned()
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
            Phase::Over => contest.is_fresh && !self.catalog.snapshot().has_id(id),
        };
        let has_it = |contest: &Contest| contest.boards.iter().any(|board| board.id.as_str() == id);
        let all = self.all();
        let contest = all.iter().find(|contest| is_offered(contest) && has_it(contest))?;
        self.levels(contest).iter().find(|level| level.id.as_str() == id).cloned()
    }

    pub fn levels(&self, contest: &Contest) -> Arc<[Arc<Level>]> {
        if let Some(levels) = lock(&self.levels).get(&contest.serial) {
            return Arc::clone(levels);
        }
        let snapshot = self.catalog.snapshot();
        let level = |board: &ContestBoard| {
            let offered = snapshot.index.with_id(board.id.as_str());
            let same = offered.filter(|level| level.key() == Some(board.key));
            same.cloned().or_else(|| level_of(board))
        };
        let levels = contest.boards.iter().filter_map(level).collect();
        Arc::clone(lock(&self.levels).entry(contest.serial).or_insert(levels))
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
