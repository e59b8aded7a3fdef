//! Choosing what to play.

use std::collections::HashMap;
use std::sync::Arc;

use super::play::Play;
use super::{Answer, Body, LevelRow, Refusal, Session};
use crate::catalog::{Level, Snapshot};
use crate::store::BoardId;
use crate::text::Plain;

impl Session {
    pub(super) async fn layouts(&self, page: usize) -> Answer {
        Ok(Body::Layouts { rows: self.level_rows().await?, page }.into())
    }

    async fn level_rows(&self) -> Result<Vec<LevelRow>, Refusal> {
        let bests: HashMap<BoardId, u32> =
            self.services.leaderboard.fewest_moves(self.account.id).await?;
        let row = |level: &Arc<Level>| LevelRow {
            level: Arc::clone(level),
            best: level.board().and_then(|board| bests.get(&board).copied()),
        };
        Ok(self.services.catalog.snapshot().levels.iter().map(row).collect())
    }

    pub(super) async fn choose(&mut self, typed: &str) -> Answer {
        let level: Arc<Level> = self.listed(typed)?;
        self.start(level)
    }

    pub(super) fn listed(&self, typed: &str) -> Result<Arc<Level>, Refusal> {
        let snapshot: Arc<Snapshot> = self.services.catalog.snapshot();
        let missing = || Refusal::NoSuchLayout {
            typed: Plain::quote(typed),
            nearest: snapshot.nearest(typed),
        };
        snapshot.find(typed).cloned().ok_or_else(missing)
    }

    pub(super) fn start(&mut self, level: Arc<Level>) -> Answer {
        self.begin(Play::new(level));
        Ok(self.with_game(Body::Started))
    }
}
