//! Two puzzles for everyone each day. Any server may propose one, and the database picks.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use tokio::sync::Mutex as AsyncMutex;

use crate::analysis::Analysis;
use crate::calendar::Day;
use crate::catalog::Level;
use crate::formats::{self, Document, grid};
use crate::model::{Daily, LevelId, LevelKind};
use crate::puzzle::Layout;
use crate::solver;
use crate::solver::{Deck, Length};
use crate::store::rows::Columns;
use crate::store::{AccessError, Intent, Store, StoreError, Transaction, sql};
use crate::sync::{detached, lock};

/// How many dailies are kept in memory: both of yesterday's and today's, and of two days that a change of time zone
/// may have put in the future.
const REMEMBERED: usize = 8;

/// No board comes twice within this many days.
const FRESH_DAYS: i64 = 366;

/// How many boards are proposed for a daily. Well under half of those of a length have been used, so one is new.
const PROPOSALS: usize = 32;

pub struct Dailies {
    store: Store,
    analysis: Analysis,
    /// The latest dailies that have been read from the database.
    latest: Mutex<Vec<Arc<Level>>>,
    /// Held while a daily is solved, so that a crowd at midnight shares one piece of work.
    solving: AsyncMutex<()>,
}

impl Dailies {
    pub fn new(store: Store, analysis: Analysis) -> Arc<Self> {
        Arc::new(Self { store, analysis, latest: Mutex::default(), solving: AsyncMutex::default() })
    }

    /// Returns the daily, if anyone on any server has asked for it yet.
    pub async fn dealt(self: &Arc<Self>, daily: Daily) -> Result<Option<Arc<Level>>, StoreError> {
        if let Some(level) = self.remembered(daily) {
            return Ok(Some(level));
        }
        match self.store.daily(daily).await? {
            Some(grid) => detached(Arc::clone(self).level(daily, grid)).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn deal(self: &Arc<Self>, daily: Daily) -> Result<Arc<Level>, AccessError> {
        if let Some(level) = self.dealt(daily).await? {
            return Ok(level);
        }
        let grid = self.store.decide(DealDaily::propose(daily)).await?;
        Ok(detached(Arc::clone(self).level(daily, grid)).await?)
    }

    /// Returns an earlier day's puzzle, if anyone has asked for it.
    pub async fn past(&self, daily: Daily) -> Result<Option<Document>, StoreError> {
        self.store.daily(daily).await?.as_deref().map(document).transpose()
    }

    pub async fn deal_past(&self, daily: Daily) -> Result<Document, AccessError> {
        Ok(document(&self.store.decide(DealDaily::propose(daily)).await?)?)
    }

    fn remembered(&self, daily: Daily) -> Option<Arc<Level>> {
        lock(&self.latest).iter().find(|level| level.kind == LevelKind::Daily(daily)).cloned()
    }

    /// Returns the dailies in memory whose date is after `today`.
    pub fn ahead_of(&self, today: Day) -> Vec<Arc<Level>> {
        let is_ahead =
            |level: &&Arc<Level>| level.kind.daily().is_some_and(|daily| daily.day > today);
        lock(&self.latest).iter().filter(is_ahead).cloned().collect()
    }

    async fn level(self: Arc<Self>, daily: Daily, grid: String) -> Result<Arc<Level>, StoreError> {
        let _solving = self.solving.lock().await;
        if let Some(level) = self.remembered(daily) {
            return Ok(level);
        }
        let document = Document { hints: false, ..document(&grid)? };
        let level = Arc::new(Level::new(
            LevelId::known(daily.grade.id()),
            LevelKind::Daily(daily),
            document,
        ));
        level.appraise(&self.analysis).await;
        let mut latest = lock(&self.latest);
        latest.push(Arc::clone(&level));
        latest.sort_by_key(|level| Reverse(level.kind.daily().map(|daily| daily.day)));
        latest.truncate(REMEMBERED);
        Ok(level)
    }
}

fn document(grid: &str) -> Result<Document, StoreError> {
    Ok(formats::read(grid).map_err(|_| StoreError::Malformed("dailies"))?.layout.into())
}

/// Proposes a day's puzzle. The first proposal stands, and is the outcome.
struct DealDaily {
    pub daily: Daily,
    /// The boards to choose from, each as the one-line grids of itself and its mirror image.
    pub boards: Vec<[String; 2]>,
}

impl DealDaily {
    fn propose(daily: Daily) -> Self {
        let write = |layout: &Layout| grid::write(layout, layout.start());
        let board = |_| {
            let length = Length::among(daily.grade.moves());
            let layout = Deck::get().deal_daily(daily.day.0, length, &mut rand::rng()).layout;
            [write(&layout), solver::mirrored(&layout).as_ref().map(write).unwrap_or_default()]
        };
        Self { daily, boards: (0..PROPOSALS).map(board).collect() }
    }
}

impl Intent for DealDaily {
    type Outcome = String;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<String, StoreError> {
        let Day(day) = self.daily.day;
        let around = sql!(
            "SELECT layout FROM dailies WHERE day BETWEEN $1 AND $2",
            day - FRESH_DAYS,
            day + FRESH_DAYS
        );
        let used = transaction.fetch(around, |row| Ok(row.text(0)?.to_owned())).await?;
        let is_new = |grids: &&[String; 2]| !grids.iter().any(|grid| used.contains(grid));
        let [layout, _] = self.boards.iter().find(is_new).unwrap_or(&self.boards[0]);
        let query = sql!(
            "INSERT INTO dailies (day, grade, layout) VALUES ($1, $2, $3) \
             ON CONFLICT (day, grade) DO UPDATE SET layout = dailies.layout RETURNING layout",
            day,
            self.daily.grade.id(),
            layout
        );
        let dealt = transaction.fetch(query, |row| Ok(row.text(0)?.to_owned())).await?;
        dealt.into_iter().next().ok_or(StoreError::Malformed("dailies"))
    }
}

impl Store {
    /// Reads a day's puzzle as a one-line grid, if it has been dealt.
    async fn daily(&self, Daily { day, grade }: Daily) -> Result<Option<String>, StoreError> {
        let query =
            sql!("SELECT layout FROM dailies WHERE day = $1 AND grade = $2", day.0, grade.id());
        self.first(query, |row| Ok(row.text(0)?.to_owned())).await
    }
}
