//! Reading the leaderboard.

use std::sync::Arc;

use super::fair_play::WHOLE_SOLUTION;
use super::levels::is_daily;
use super::{Answer, Body, Cost, Refusal, Session};
use crate::catalog::{Kind, Level};
use crate::formats::{notation, save};
use crate::leaderboard::Account;
use crate::puzzle::Metric;
use crate::store::{BoardId, StoreError};
use crate::text;

impl Session {
    pub(super) async fn top(&self, subject: &str, metric: Metric, page: usize) -> Answer {
        let (leaderboard, viewer) = (&self.services.leaderboard, self.account.id);
        // `top 2` and `top all 2` are pages, unless a layout is called that.
        let (head, last) = subject.rsplit_once(' ').unwrap_or(("", subject));
        let (subject, page) = match last.parse() {
            Ok(page) if self.listed(subject).is_err() => (head, page),
            _ => (subject, page),
        };
        let body = match subject {
            "all" | "总榜" | "全部" => Body::TopAll(
                leaderboard.top_all(self.services.catalog.snapshot(), page, viewer).await?,
            ),
            "race" | "比赛" => Body::TopRace(leaderboard.top_race(page, viewer).await?),
            typed => {
                let (level, board) = self.ranked_level(typed).await?;
                Body::Top {
                    level,
                    metric,
                    table: leaderboard.top(board, metric, page, viewer).await?,
                }
            }
        };
        Ok(body.into())
    }

    /// The level that `typed` names, or with no name the one in hand.
    async fn ranked_level(&self, typed: &str) -> Result<(Arc<Level>, BoardId), Refusal> {
        let level = match &*text::keyword(typed) {
            "" => Arc::clone(&self.play.level),
            word if is_daily(word) => self.services.dailies.deal(self.now.day()).await?,
            _ => self.listed(typed)?,
        };
        let board = level.board().ok_or(Refusal::NotRanked)?;
        Ok((level, board))
    }

    pub(super) async fn stats(&self, typed: Option<&str>) -> Answer {
        let Account { id, name, .. } = match typed {
            Some(typed) => self.player(typed).await?,
            None => self.account.clone(),
        };
        let stats = self
            .services
            .leaderboard
            .stats(self.services.catalog.snapshot(), id, self.now.day())
            .await?;
        Ok(Body::Stats { name, stats }.into())
    }

    pub(super) async fn replay(&mut self, player: &str, layout: &str) -> Answer {
        let (Account { id, name, .. }, (level, board)) =
            (self.player(player).await?, self.ranked_level(layout).await?);
        if level.kind == Kind::Daily(self.now.day()) {
            return Err(Refusal::DailyHidden);
        }
        let history = self
            .services
            .store
            .history(id, board)
            .await?
            .ok_or_else(|| Refusal::NoResult(name.clone()))?;
        let game = notation::read_stored(level.layout(), &history)
            .and_then(|path| save::replay(Arc::clone(level.layout()), &path, &[]).ok());
        let path = game.ok_or(StoreError::Malformed("results"))?.path().to_vec();
        let cost = if id == self.account.id {
            Cost::Nothing
        } else {
            self.note_help(level.family, WHOLE_SOLUTION).await
        };
        self.play.is_assisted = self.is_assisted();
        Ok(self.with_game(Body::Replay { name, level, path, cost }))
    }
}
