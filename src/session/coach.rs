//! Solver help, and what it costs.

use std::sync::Arc;

use super::fair_play::{FREE_HINTS, WHOLE_SOLUTION};
use super::play::Play;
use super::{Answer, Body, Cost, Refusal, Reply, Session};
use crate::analysis::{Advice, Review};
use crate::catalog::{Kind, Level};
use crate::puzzle::{Family, Step};
use crate::store::Change;

impl Session {
    pub(super) async fn hint(&mut self) -> Answer {
        let Advice { path, remaining } = self.advice(1).await?;
        let continues: bool = path.first().map(|step| step.piece) == self.play.game.last_piece();
        let cost: Cost = self.charge(1).await;
        Ok(self.with_game(Body::Hint { best: path, remaining, continues, cost }))
    }

    pub(super) async fn solve(&mut self, shows_boards: bool) -> Answer {
        let Advice { path, remaining } = self.advice(usize::MAX).await?;
        let cost: Cost = self.charge(WHOLE_SOLUTION).await;
        Ok(self.with_game(Body::Solution { path, remaining, shows_boards, cost }))
    }

    async fn advice(&self, moves: usize) -> Result<Advice, Refusal> {
        self.unfinished()?;
        self.may_be_helped().await?;
        Ok(self.services.analysis.advise(&self.play.level.subject, &self.play.game, moves).await?)
    }

    pub(super) async fn review(&mut self) -> Answer {
        self.may_be_helped().await?;
        if self.play.game.path().is_empty() {
            return Err(Refusal::NothingToReview(0));
        }
        let review: Review =
            self.services.analysis.review(&self.play.level.subject, &self.play.game).await?;
        let cost: Cost = self.charge(1).await;
        Ok(self.with_game(Body::Review { review, cost }))
    }

    pub(super) async fn review_at(&mut self, moves: usize) -> Answer {
        self.may_be_helped().await?;
        let (analysis, subject, game) =
            (&self.services.analysis, &self.play.level.subject, &self.play.game);
        if moves > game.counts().moves as usize {
            return Err(Refusal::NothingToReview(game.counts().moves));
        }
        let (then, later) = (game.after(moves), game.after(moves + 1));
        let Advice { path: best, remaining } = analysis.advise(subject, &then, 1).await?;
        let was_best: bool = analysis.advise(subject, &later, 0).await?.remaining < remaining;
        let next: Vec<Step> = later.path()[then.path().len()..].to_vec();
        let cost: Cost = self.charge(1).await;
        Ok(Reply {
            body: Body::ReviewAt { next, best, remaining, was_best, cost },
            game: Some(self.view_of(&then)),
        })
    }

    /// The positions that help would give away: the start and, as a practice game can be steered
    /// to any other start, where that stands now.
    fn families(&self) -> Vec<Family> {
        let Play { level, game, .. } = &self.play;
        let reached: Option<Family> =
            (level.kind == Kind::Practice).then(|| Family::of(game.layout(), game.position()));
        [level.family]
            .into_iter()
            .chain(reached.filter(|&reached| reached != level.family))
            .collect()
    }

    async fn may_be_helped(&self) -> Result<(), Refusal> {
        let is_past_daily: bool = matches!(self.play.level.kind, Kind::Daily(day) if day < self.now.day() && self.play.game.is_solved());
        if !self.play.level.hints && !is_past_daily {
            return Err(Refusal::HintsOff);
        }
        for family in self.families() {
            if self.is_guarded(family).await? {
                return Err(Refusal::HintsOff);
            }
        }
        Ok(())
    }

    /// Whether `family` is the start of today's daily, or of a layout without hints.
    async fn is_guarded(&self, family: Family) -> Result<bool, Refusal> {
        let daily: Option<Arc<Level>> = self.services.dailies.dealt(self.now.day()).await?;
        Ok(self
            .services
            .catalog
            .snapshot()
            .levels
            .iter()
            .chain(&daily)
            .any(|level| !level.hints && level.family == family))
    }

    /// Marks the game as assisted, and counts `hints` against its layout. A finished game
    /// is past helping.
    async fn charge(&mut self, hints: u32) -> Cost {
        if self.play.game.is_solved() {
            return Cost::Nothing;
        }
        if !std::mem::replace(&mut self.play.is_assisted, true) && self.account.is_named {
            // Or loading an earlier save of this game would clear the mark.
            let marked = vec![Change::Assisted(self.account.id, self.play.id)];
            let _ = self.services.leaderboard.keep(self.account.id, marked).await;
        }
        let mut cost: Cost = Cost::Nothing;
        for family in self.families() {
            cost = cost.max(self.note_help(family, hints).await);
        }
        cost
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
