//! One puzzle for everyone each UTC day. Any server may propose one, and the database picks.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use tokio::sync::Mutex as AsyncMutex;

use super::Level;
use crate::analysis::{Analysis, Source, Unavailable};
use crate::clock::Day;
use crate::formats::{self, Document, grid};
use crate::model::{LevelId, LevelKind};
use crate::solver::Length;
use crate::store::intents::DealDaily;
use crate::store::{Store, StoreError, WriteError};
use crate::sync::{detached, lock};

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

pub struct Dailies {
    store: Store,
    analysis: Analysis,
    /// The last one found in the database.
    latest: Mutex<Option<Arc<Level>>>,
    /// This server's proposal for a day. It is held over all solving, so that a crowd at midnight
    /// shares one piece of work, but never over a write.
    proposal: AsyncMutex<Option<(Day, String)>>,
}

impl Dailies {
    pub fn new(store: Store, analysis: Analysis) -> Arc<Self> {
        Arc::new(Self {
            store,
            analysis,
            latest: Mutex::default(),
            proposal: AsyncMutex::default(),
        })
    }

    /// The puzzle of `day`, if anyone on any server has asked for it yet.
    pub async fn dealt(self: &Arc<Self>, day: Day) -> Result<Option<Arc<Level>>, StoreError> {
        if let Some(level) = self.remembered(day) {
            return Ok(Some(level));
        }
        match self.store.daily(day).await? {
            Some(grid) => detached(Arc::clone(self).level(day, grid)).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn deal(self: &Arc<Self>, day: Day) -> Result<Arc<Level>, DailyError> {
        if let Some(level) = self.dealt(day).await? {
            return Ok(level);
        }
        let layout = detached(Arc::clone(self).propose(day)).await.map_err(DailyError::Solver)?;
        let grid = self.store.decide(DealDaily { day, layout }).await?;
        Ok(detached(Arc::clone(self).level(day, grid)).await?)
    }

    fn remembered(&self, day: Day) -> Option<Arc<Level>> {
        lock(&self.latest).clone().filter(|level| level.kind == LevelKind::Daily(day))
    }

    async fn propose(self: Arc<Self>, day: Day) -> Result<String, Unavailable> {
        let mut proposal = self.proposal.lock().await;
        if let Some((_, grid)) = proposal.as_ref().filter(|(proposed, _)| *proposed == day) {
            return Ok(grid.clone());
        }
        let layout = self.analysis.deal(Length::among(MOVES), Source::Server).await?;
        let grid = grid::write(&layout, layout.start());
        *proposal = Some((day, grid.clone()));
        Ok(grid)
    }

    async fn level(self: Arc<Self>, day: Day, grid: String) -> Result<Arc<Level>, StoreError> {
        let _solving = self.proposal.lock().await;
        if let Some(level) = self.remembered(day) {
            return Ok(level);
        }
        let layout = formats::read(&grid).map_err(|_| StoreError::Malformed("dailies"))?.layout;
        let document = Document { hints: false, ..layout.into() };
        let level = Level::new(LevelId::known("daily"), LevelKind::Daily(day), document);
        level.appraise(&self.analysis).await;
        Ok(Arc::clone(lock(&self.latest).insert(Arc::new(level))))
    }
}
