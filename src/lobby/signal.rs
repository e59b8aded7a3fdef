//! What one server's lobby tells the others, as a line of JSON. Any of it may be lost.
//!
//! Servers of two releases may run side by side, so a line that cannot be read is passed over.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Dismissal, GameView, Notice, PlayerSummary};
use crate::catalog::{Level, Snapshot};
use crate::formats::{self, Document, save};
use crate::model::{Epoch, Fewest, LevelKey, PlayerId, RaceId, RacerStatus, Title};
use crate::puzzle::{Cell, Counts, Position};
use crate::solver::Group;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// The sender may have missed something, and asks for each roster.
    Hello,
    /// Everyone who is at the sender.
    Roster(Vec<PlayerSummary>),
    Seated(PlayerSummary),
    /// Once their game has been stored.
    Left(PlayerId),
    /// With every heartbeat, and whenever there is more of either.
    Interests {
        /// Whose boards the sender's players watch.
        watched: Vec<PlayerId>,
        /// The groups that its sprints are in.
        guarded: Vec<Group>,
    },
    Board(PlayerId, Board),
    Count(RaceId, RacerStatus),
    /// For everyone but the player who caused it.
    Broadcast(Notice, Option<PlayerId>),
    Tell(PlayerId, Notice),
    /// Unless they have logged in again since.
    Dismiss(PlayerId, Epoch, Dismissal),
    /// The admin wants the config folder read again.
    Reload,
}

/// A watched game. It brings its layout, which the watcher's server may not have.
#[derive(Serialize, Deserialize)]
pub struct Board {
    title: Title,
    key: Option<LevelKey>,
    /// In the format of a saved game.
    layout: String,
    optimum: Counts<Option<u32>>,
    /// The row and the column of each piece, in the order of their numbers.
    anchors: Vec<(u8, u8)>,
    counts: Counts,
    is_assisted: bool,
    is_ranked: bool,
}

impl From<&GameView> for Board {
    fn from(GameView { level, position, counts, is_assisted, is_ranked, .. }: &GameView) -> Self {
        let anchors = level.layout().pieces_by_number().map(|(piece, _)| position.anchor(piece));
        Self {
            title: level.title(),
            key: level.key(),
            layout: save::write_start(level.layout()),
            optimum: level.optimum.counts(),
            anchors: anchors.map(|Cell { row, col }| (row, col)).collect(),
            counts: *counts,
            is_assisted: *is_assisted,
            is_ranked: *is_ranked,
        }
    }
}

impl Board {
    /// `None` if it makes no sense. A level that was `shown` already is used again, as a new one is news.
    pub fn view(self, shown: Option<&Arc<Level>>, snapshot: &Snapshot) -> Option<GameView> {
        let Self {
            title: Title { id, kind, name, name_zh },
            key,
            counts,
            is_assisted,
            is_ranked,
            ..
        } = self;
        let listed = key.and_then(|key| snapshot.with_key(key, id.as_str()));
        let is_same = |level: &&Arc<Level>| {
            (&level.id, level.kind) == (&id, kind)
                && save::write_start(level.layout()) == self.layout
        };
        let level = match shown.into_iter().chain(listed).find(is_same) {
            Some(level) => Arc::clone(level),
            None => {
                let document =
                    Document { name, name_zh, ..formats::read(&self.layout).ok()?.layout.into() };
                Arc::new(
                    Level::new(id, kind, document)
                        .with_optimum(Arc::new(Fewest::Counts(self.optimum).into())),
                )
            }
        };
        let layout = level.layout();
        let mut anchors: Vec<_> =
            layout.pieces().map(|(piece, _)| layout.start().anchor(piece)).collect();
        for ((piece, _), (row, col)) in layout.pieces_by_number().zip(self.anchors) {
            anchors[piece.index()] = Cell::new(row, col);
        }
        let position = Position::new(layout, anchors).ok()?;
        let is_solved = position.is_solved(layout);
        Some(GameView {
            level,
            position,
            counts,
            is_solved,
            is_assisted,
            is_ranked,
            annotations: None,
        })
    }
}
