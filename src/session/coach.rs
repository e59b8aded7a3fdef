//! Solver help, and what it costs.

use super::fair_play::{FREE_HINTS, WHOLE_SOLUTION};
use super::{Answer, Body, Cost, Refusal, Session};
use crate::analysis::Advice;
use crate::puzzle::Family;
use crate::store::Change;

impl Session {
    pub(super) async fn hint(&mut self) -> Answer {
        let Advice { path, remaining } = self.advice(1).await?;
        let continues: bool = path.first().map(|step| step.piece) == self.play.game.last_piece();
        let cost: Cost = self.charge(1).await;
        Ok(self.with_game(Body::Hint { best: path, remaining, continues, cost }))
    }

    pub(super) async fn solve(&mut self) -> Answer {
        let Advice { path, remaining } = self.advice(usize::MAX).await?;
        let cost: Cost = self.charge(WHOLE_SOLUTION).await;
        Ok(self.with_game(Body::Solution { path, remaining, cost }))
    }

    async fn advice(&self, moves: usize) -> Result<Advice, Refusal> {
        self.unfinished()?;
        if !self.play.level.hints {
            return Err(Refusal::HintsOff);
        }
        Ok(self.services.analysis.advise(&self.play.level.subject, &self.play.game, moves).await?)
    }

    /// Marks the game as assisted, and counts `hints` against its layout.
    async fn charge(&mut self, hints: u32) -> Cost {
        if !std::mem::replace(&mut self.play.is_assisted, true) && self.account.is_named {
            // Or loading an earlier save of this game would clear the mark.
            let marked = vec![Change::Assisted(self.account.id, self.play.id)];
            let _ = self.services.leaderboard.keep(self.account.id, marked).await;
        }
        self.note_help(self.play.level.family, hints).await
    }

    pub(super) async fn note_help(&mut self, family: Family, hints: u32) -> Cost {
        let is_ranked: bool =
            self.services.catalog.snapshot().levels.iter().any(|level| level.family == family)
                || self.play.level.board().is_some();
        self.spoilers.note(family, hints, is_ranked, self.now);
        if is_ranked {
            self.keep_spoilers().await;
        }
        match FREE_HINTS.checked_sub(self.spoilers.hints(family, self.now)) {
            _ if !is_ranked => Cost::Nothing,
            Some(hints_left) => Cost::ThisGame { hints_left },
            None => Cost::AllDay,
        }
    }

    pub(super) async fn keep_spoilers(&self) {
        let spoilers = self.spoilers.all();
        if self.account.is_named && !spoilers.is_empty() {
            // If the disk is failing, the mark still holds for this session.
            let _ = self
                .services
                .leaderboard
                .keep(self.account.id, vec![Change::Spoilers(self.account.id, spoilers)])
                .await;
        }
    }
}
