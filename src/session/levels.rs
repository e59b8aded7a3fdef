//! Choosing what to play.

use std::sync::Arc;

use super::play::Play;
use super::{Answer, Body, LevelRow, Refusal, Session};
use crate::analysis::{Source, Unavailable};
use crate::catalog::Level;
use crate::formats::{Document, code};
use crate::solver::Length;
use crate::text::{self, Plain};

/// Shorter codes exist, but `play 3` is far likelier a slip than a board with one piece.
const SHORTEST_CODE: usize = 5;

impl Session {
    pub(super) async fn layouts(&self, page: usize) -> Answer {
        Ok(Body::Layouts { rows: self.level_rows().await?, page }.into())
    }

    async fn level_rows(&self) -> Result<Vec<LevelRow>, Refusal> {
        let bests = self.services.leaderboard.fewest_moves(self.account.id).await?;
        let row = |level: &Arc<Level>| LevelRow {
            level: Arc::clone(level),
            best: level.board().and_then(|board| bests.get(&board).copied()),
        };
        Ok(self.services.catalog.snapshot().levels.iter().map(row).collect())
    }

    pub(super) async fn choose(&mut self, typed: &str) -> Answer {
        let folded = text::keyword(typed);
        let level = match self.listed(typed) {
            Err(_) if is_daily(&folded) => return self.daily().await,
            Err(_) if code::is_code(&folded) && folded.len() >= SHORTEST_CODE => {
                let layout = code::read(&folded)
                    .map_err(|fault| Refusal::Unreadable { fault, place: None })?;
                self.practice(layout.into()).await?
            }
            listed => listed?,
        };
        self.start(level)
    }

    /// The easiest layout that the player has not solved, counting a game just won with help.
    pub(super) async fn next(&mut self) -> Answer {
        if self.play.game.is_solved() {
            self.finished
                .extend(self.play.level.board().filter(|board| !self.finished.contains(board)));
        }
        let is_solved = |row: &LevelRow| {
            row.best.is_some()
                || row.level.board().is_some_and(|board| self.finished.contains(&board))
        };
        let row = self.level_rows().await?.into_iter().find(|row| !is_solved(row));
        self.start(row.ok_or(Refusal::AllSolved)?.level)
    }

    pub(super) async fn random(&mut self, length: Length) -> Answer {
        let layout = self.services.analysis.deal(length, Source::Player).await?;
        let level = self.practice(layout.into()).await?;
        self.start(level)
    }

    pub(super) async fn daily(&mut self) -> Answer {
        let level = self.services.dailies.deal(self.now.day()).await?;
        self.start(level)
    }

    /// An unranked level, unless there is nothing in it to play.
    pub(super) async fn practice(&self, document: Document) -> Result<Arc<Level>, Refusal> {
        if document.layout.start().is_solved(&document.layout) {
            return Err(Refusal::StartsSolved);
        }
        let level = Level::practice(document);
        level.appraise(&self.services.analysis).await;
        if level.optimum.is_unsolvable() {
            Err(Unavailable::Unsolvable.into())
        } else {
            Ok(Arc::new(level))
        }
    }

    pub(super) fn listed(&self, typed: &str) -> Result<Arc<Level>, Refusal> {
        let snapshot = self.services.catalog.snapshot();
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

pub fn is_daily(word: &str) -> bool {
    ["daily", "每日", "每日一题"].contains(&word)
}
