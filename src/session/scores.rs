//! Reading the leaderboard.

use std::sync::Arc;

use super::levels::is_daily;
use super::{Answer, Body, Refusal, Session};
use crate::catalog::Level;
use crate::puzzle::Metric;
use crate::store::BoardId;

impl Session {
    pub(super) async fn top(&self, subject: &str, metric: Metric, page: usize) -> Answer {
        let level: Arc<Level> = match subject {
            "" => Arc::clone(&self.play.level),
            word if is_daily(word) => self.services.dailies.deal(self.now.day()).await?,
            typed => self.listed(typed)?,
        };
        let board: BoardId = level.board().ok_or(Refusal::NotRanked)?;
        let table = self.services.leaderboard.top(board, metric, page, self.account.id).await?;
        Ok(Body::Top { level, metric, table }.into())
    }
}
