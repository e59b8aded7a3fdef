//! Solver help, and what it costs.

use std::sync::Arc;

use super::fair_play::{FREE_HINTS, WHOLE_SOLUTION};
use super::{Answer, Body, Cost, Refusal, Reply, Session};
use crate::analysis::Advice;
use crate::catalog::{Kind, Level};
use crate::puzzle::{Family, Game, Move, Position, Step};
use crate::store::Change;

impl Session {
    pub(super) async fn hint(&mut self) -> Answer {
        self.unfinished()?;
        let (advice, families) = self.advice(&self.play.game, 1).await?;
        let continues = advice.path.first().map(|step| step.piece) == self.play.game.last_piece();
        let cost = self.charge(1, families).await;
        Ok(self.with_game(Body::Hint { advice, continues, cost }))
    }

    pub(super) async fn solve(&mut self, shows_boards: bool) -> Answer {
        self.unfinished()?;
        let (advice, families) = self.advice(&self.play.game, usize::MAX).await?;
        let cost = self.charge(WHOLE_SOLUTION, families).await;
        Ok(self.with_game(Body::Solution { advice, shows_boards, cost }))
    }

    /// Up to `moves` best moves in `game`, and the starts that they give away.
    async fn advice(&self, game: &Game, moves: usize) -> Result<(Advice, Vec<Family>), Refusal> {
        // Asked before the search too, so that a refusal costs no solving.
        self.may_help(&[self.play.level.family]).await?;
        let advice = self.services.analysis.advise(&self.play.level.subject, game, moves).await?;
        let families = self.starts_along(game.position(), &advice.path);
        self.may_help(&families).await?;
        Ok((advice, families))
    }

    pub(super) async fn review(&mut self) -> Answer {
        let game = &self.play.game;
        let families = self.starts_along(game.layout().start(), game.path());
        self.may_help(&families).await?;
        if game.path().is_empty() {
            return Err(Refusal::NothingToReview(0));
        }
        let review = self.services.analysis.review(&self.play.level.subject, game).await?;
        let cost = self.charge(1, families).await;
        Ok(self.with_game(Body::Review { review, cost }))
    }

    pub(super) async fn review_at(&mut self, moves: usize) -> Answer {
        let game = &self.play.game;
        if moves > game.counts().moves as usize {
            return Err(Refusal::NothingToReview(game.counts().moves));
        }
        let (then, later) = (game.after(moves), game.after(moves + 1));
        let (advice, families) = self.advice(&then, 1).await?;
        self.may_help(&self.starts_along(later.position(), &[])).await?;
        let after = self.services.analysis.advise(&self.play.level.subject, &later, 0).await?;
        let was_best = after.remaining < advice.remaining;
        let next = later.path()[then.path().len()..].to_vec();
        let cost = self.charge(1, families).await;
        Ok(Reply {
            body: Body::ReviewAt { next, advice, was_best, cost },
            game: Some(self.view_of(&then)),
        })
    }

    /// The start that help gives away. A practice game can be set up a little way before another
    /// layout's start, so there every position along `path` counts too.
    fn starts_along(&self, from: &Position, path: &[Step]) -> Vec<Family> {
        /// Bounds the hashing, and covers any traditional solution.
        const MAX_CELLS: usize = 4000;
        let (level, layout) = (&self.play.level, self.play.level.layout());
        let mut families = vec![level.family];
        if level.kind == Kind::Practice {
            let mut position = from.clone();
            for one in Move::split(path)
                .take(MAX_CELLS / layout.cells().count())
                .map(Move::steps)
                .chain([&[][..]])
            {
                families.extend(
                    Some(Family::of(layout, &position)).filter(|family| !families.contains(family)),
                );
                for &step in one.iter() {
                    position.slide(layout, step);
                }
            }
        }
        families
    }

    /// Refuses help with today's daily or a layout without hints, however its start was reached.
    async fn may_help(&self, families: &[Family]) -> Result<(), Refusal> {
        let is_past_daily = self.play.game.is_solved()
            && matches!(self.play.level.kind, Kind::Daily(day) if day < self.now.day());
        let daily = self.services.dailies.dealt(self.now.day()).await?;
        let is_guarded = |level: &Arc<Level>| !level.hints && families.contains(&level.family);
        let is_off = (!self.play.level.hints && !is_past_daily)
            || self.services.catalog.snapshot().levels.iter().chain(&daily).any(is_guarded)
            || families.iter().any(|&family| self.services.lobby.is_raced(family));
        if is_off { Err(Refusal::HintsOff) } else { Ok(()) }
    }

    /// Marks the game as assisted, and counts `hints` against its layout. A finished game
    /// is past helping.
    async fn charge(&mut self, hints: u32, families: Vec<Family>) -> Cost {
        if self.play.game.is_solved() {
            return Cost::Nothing;
        }
        if !std::mem::replace(&mut self.play.is_assisted, true) && self.account.is_named {
            // Or loading an earlier save of this game would clear the mark.
            let _ = self.keep(Change::Assisted(self.account.id, self.play.id)).await;
        }
        let mut cost = Cost::Nothing;
        for family in families {
            if family == self.play.level.family || self.is_listed(family) {
                cost = cost.max(self.note_help(family, hints).await);
            }
        }
        cost
    }

    fn is_listed(&self, family: Family) -> bool {
        self.services.catalog.snapshot().levels.iter().any(|level| level.family == family)
    }

    pub(super) async fn note_help(&mut self, family: Family, hints: u32) -> Cost {
        let is_ranked = self.is_listed(family) || self.play.level.board().is_some();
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
            let _ = self.keep(Change::Spoilers(self.account.id, spoilers)).await;
        }
    }
}
