//! One puzzle for everyone each UTC day. Any server may propose one, and the database picks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::Level;
use crate::analysis::{Analysis, Source, Unavailable};
use crate::clock::Day;
use crate::formats::{self, Document, grid};
use crate::model::{LevelId, LevelKind};
use crate::solver::Length;
use crate::store::intents::DealDaily;
use crate::store::{Store, StoreError, WriteError};

/// Long enough that the optimum is rarely met, and short enough for a coffee break.
const MOVES: RangeInclusive<u32> = 25..=55;

#[derive(Debug, thiserror::Error)]
pub enum DailyError {
    #[error(transparent)]
    Read(#[from] StoreError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("the solver could not deal one: {0:?}")]
    Solver(Unavailable),
}

/// The locks make a crowd at midnight share one piece of work. Neither is held over a write.
pub struct Dailies {
    store: Store,
    analysis: Analysis,
    /// The last one found in the database.
    latest: Mutex<Option<Arc<Level>>>,
    /// This server's proposal for a day.
    proposal: Mutex<Option<(Day, String)>>,
}

impl Dailies {
    pub fn new(store: Store, analysis: Analysis) -> Self {
        Self { store, analysis, latest: Mutex::default(), proposal: Mutex::default() }
    }

    /// The puzzle of `day`, if anyone on any server has asked for it yet.
    pub async fn dealt(&self, day: Day) -> Result<Option<Arc<Level>>, StoreError> {
        let latest = self.latest.lock().await.clone();
        if let Some(level) = latest.filter(|level| level.kind == LevelKind::Daily(day)) {
            return Ok(Some(level));
        }
        match self.store.daily(day).await? {
            Some(grid) => self.level(day, &grid).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn deal(&self, day: Day) -> Result<Arc<Level>, DailyError> {
        if let Some(level) = self.dealt(day).await? {
            return Ok(level);
        }
        let layout = self.propose(day).await.map_err(DailyError::Solver)?;
        let grid = self.store.decide(DealDaily { day, layout }).await?;
        Ok(self.level(day, &grid).await?)
    }

    async fn propose(&self, day: Day) -> Result<String, Unavailable> {
        let mut proposal = self.proposal.lock().await;
        if let Some((_, grid)) = proposal.as_ref().filter(|(proposed, _)| *proposed == day) {
            return Ok(grid.clone());
        }
        let layout = self.analysis.deal(Length::among(MOVES), Source::Server).await?;
        let grid = grid::write(&layout, layout.start());
        *proposal = Some((day, grid.clone()));
        Ok(grid)
    }

    async fn level(&self, day: Day, grid: &str) -> Result<Arc<Level>, StoreError> {
        let kind = LevelKind::Daily(day);
        let mut latest = self.latest.lock().await;
        if let Some(level) = latest.as_ref().filter(|level| level.kind == kind) {
            return Ok(Arc::clone(level));
        }
        let layout = formats::read(grid).map_err(|_| StoreError::Malformed("dailies"))?.layout;
        let document = Document { hints: false, ..layout.into() };
        let level = Level::new(LevelId::known("daily"), kind, document);
        level.appraise(&self.analysis).await;
        Ok(Arc::clone(latest.insert(Arc::new(level))))
    }
}
