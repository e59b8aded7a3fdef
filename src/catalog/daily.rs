//! One puzzle for everyone each UTC day. It is stored once dealt, so nothing can change it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::{Kind, Level, LevelId};
use crate::analysis::{Analysis, Source, Unavailable};
use crate::clock::Day;
use crate::formats::{self, Document, grid};
use crate::puzzle::Layout;
use crate::solver::Length;
use crate::store::{Change, Journal, Store, StoreError};

/// Long enough that the optimum is rarely met, and short enough for a coffee break.
const MOVES: RangeInclusive<u32> = 25..=55;

#[derive(Debug, thiserror::Error)]
pub enum DailyError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the journal is full")]
    Backlog,
    #[error("the solver could not deal one: {0:?}")]
    Solver(Unavailable),
}

pub struct Dailies {
    store: Store,
    journal: Journal,
    analysis: Analysis,
    /// The last day asked about. Holding the lock while dealing makes everyone get one puzzle.
    latest: Mutex<Option<(Day, Option<Arc<Level>>)>>,
}

impl Dailies {
    pub fn new(store: Store, journal: Journal, analysis: Analysis) -> Self {
        Self { store, journal, analysis, latest: Mutex::default() }
    }

    /// The puzzle of `day`, if anyone has asked for it yet.
    pub async fn dealt(&self, day: Day) -> Result<Option<Arc<Level>>, DailyError> {
        self.recall(day, &mut *self.latest.lock().await).await
    }

    pub async fn deal(&self, day: Day) -> Result<Arc<Level>, DailyError> {
        let mut latest = self.latest.lock().await;
        if let Some(level) = self.recall(day, &mut latest).await? {
            return Ok(level);
        }
        let layout = self
            .analysis
            .deal(Length::among(MOVES), Source::Server)
            .await
            .map_err(DailyError::Solver)?;
        let level = self.level(day, layout).await;
        let entry = self.journal.entry().ok_or(DailyError::Backlog)?;
        *latest = Some((day, Some(Arc::clone(&level))));
        // If the disk is failing, play goes on and the journal keeps trying.
        entry
            .write(vec![Change::Daily {
                day,
                layout: grid::write(level.layout(), level.layout().start()),
            }])
            .landed()
            .await;
        Ok(level)
    }

    async fn recall(
        &self,
        day: Day,
        latest: &mut Option<(Day, Option<Arc<Level>>)>,
    ) -> Result<Option<Arc<Level>>, DailyError> {
        if let Some((_, level)) = latest.as_ref().filter(|(known, _)| *known == day) {
            return Ok(level.clone());
        }
        let level = match self.store.daily(day).await? {
            Some(grid) => Some(
                self.level(
                    day,
                    formats::read(&grid).map_err(|_| StoreError::Malformed("dailies"))?.layout,
                )
                .await,
            ),
            None => None,
        };
        *latest = Some((day, level.clone()));
        Ok(level)
    }

    async fn level(&self, day: Day, layout: Layout) -> Arc<Level> {
        let level = Level::new(
            LevelId::known("daily"),
            Kind::Daily(day),
            Document { hints: false, ..layout.into() },
        );
        level.appraise(&self.analysis).await;
        Arc::new(level)
    }
}
