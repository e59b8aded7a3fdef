//! Reading the leaderboard.

use std::sync::Arc;

use super::{Answer, Body, Refusal, Session};
use crate::catalog::Level;
use crate::puzzle::Metric;
use crate::store::BoardId;

impl Session {
    pub(super) async fn top(&self, subject: &str, metric: Metric, page: usize) -> Answer {
        let level: Arc<Level> =
            if subject.is_empty() { Arc::clone(&self.play.level) } else { self.listed(subject)? };
        let board: BoardId = level.board().ok_or(Refusal::NotRanked)?;
        let table = self.services.leaderboard.top(board, metric, page, self.account.id).await?;
        Ok(Body::Top { level, metric, table }.into())
    }
}
