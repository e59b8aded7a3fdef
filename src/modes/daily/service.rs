//! Two puzzles for everyone each UTC day. Any server may propose one, and the database picks.

use std::sync::{Arc, Mutex};

use sqlx::Row as _;
use tokio::sync::Mutex as AsyncMutex;

use crate::analysis::Analysis;
use crate::catalog::Level;
use crate::formats::{self, Document, grid};
use crate::model::{Daily, LevelId, LevelKind};
use crate::solver::{Deck, Length};
use crate::store::{AccessError, Intent, Store, StoreError, Transaction, sql};
use crate::sync::{detached, lock};

pub struct Dailies {
    store: Store,
    analysis: Analysis,
    /// The latest daily of each grade that has been read from the database.
    latest: Mutex<[Option<Arc<Level>>; 2]>,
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
        let grid = self.store.decide(DealDaily { daily, layout: proposal(daily) }).await?;
        Ok(detached(Arc::clone(self).level(daily, grid)).await?)
    }

    /// Returns an earlier day's puzzle, if anyone has asked for it.
    pub async fn past(&self, daily: Daily) -> Result<Option<Document>, StoreError> {
        self.store.daily(daily).await?.as_deref().map(document).transpose()
    }

    pub async fn deal_past(&self, daily: Daily) -> Result<Document, AccessError> {
        Ok(document(&self.store.decide(DealDaily { daily, layout: proposal(daily) }).await?)?)
    }

    fn remembered(&self, daily: Daily) -> Option<Arc<Level>> {
        let latest = lock(&self.latest)[daily.grade as usize].clone();
        latest.filter(|level| level.kind == LevelKind::Daily(daily))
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
        lock(&self.latest)[daily.grade as usize] = Some(Arc::clone(&level));
        Ok(level)
    }
}

fn proposal(Daily { day, grade }: Daily) -> String {
    let layout =
        Deck::get().deal_daily(day.0, Length::among(grade.moves()), &mut rand::rng()).layout;
    grid::write(&layout, layout.start())
}

fn document(grid: &str) -> Result<Document, StoreError> {
    Ok(formats::read(grid).map_err(|_| StoreError::Malformed("dailies"))?.layout.into())
}

/// Proposes a day's puzzle. The first proposal stands, and is the outcome.
struct DealDaily {
    pub daily: Daily,
    /// The proposed layout, as a one-line grid.
    pub layout: String,
}

impl Intent for DealDaily {
    type Outcome = String;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<String, StoreError> {
        let query = sql!(
            "INSERT INTO dailies (day, grade, layout) VALUES ($1, $2, $3) \
             ON CONFLICT (day, grade) DO UPDATE SET layout = dailies.layout RETURNING layout",
            self.daily.day.0,
            self.daily.grade.id(),
            &self.layout
        );
        let dealt = transaction.fetch(query, |row| Ok(row.try_get(0)?)).await?;
        dealt.into_iter().next().ok_or(StoreError::Malformed("dailies"))
    }
}

impl Store {
    /// Reads a day's puzzle as a one-line grid, if it has been dealt.
    async fn daily(&self, Daily { day, grade }: Daily) -> Result<Option<String>, StoreError> {
        let query =
            sql!("SELECT layout FROM dailies WHERE day = $1 AND grade = $2", day.0, grade.id());
        self.first(query, |row| Ok(row.try_get(0)?)).await
    }
}
