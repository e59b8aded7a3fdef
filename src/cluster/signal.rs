//! What one server tells the others, as a line of JSON. Any signal may be lost.
//!
//! Servers of two releases may run side by side, so a line that cannot be read is passed over.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalog::{Level, Snapshot};
use crate::formats;
use crate::formats::{Document, save};
use crate::model::{Fewest, LevelKey, PlayerId, Title};
use crate::presence::{Interests, Outgoing, PlayerSummary, Relayed};
use crate::puzzle::{Cell, Counts, Position};
use crate::render::GameView;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// Every player at the sending server.
    Roster(Vec<PlayerSummary>),
    /// A player has arrived, moved or changed their name.
    Changed(PlayerSummary),
    /// A player has left, and their game has been stored.
    Left(PlayerId),
    Interests(Interests),
    Board(PlayerId, WatchedBoard),
    Relayed(Relayed),
}

impl Signal {
    /// Converts the contents of the outbox into signals for the other servers.
    pub fn all_of(
        Outgoing { roster, changed, left, interests, boards, relayed }: Outgoing,
    ) -> Vec<Self> {
        let mut signals = Vec::from_iter(roster.map(Self::Roster));
        signals.extend(changed.into_iter().map(Self::Changed));
        signals.extend(left.into_iter().map(Self::Left));
        signals.extend(interests.map(Self::Interests));
        signals.extend(boards.iter().map(|(id, game)| Self::Board(*id, game.into())));
        signals.extend(relayed.into_iter().map(Self::Relayed));
        signals
    }
}

/// A watched game. It includes its layout, which the watcher's server may not have.
#[derive(Serialize, Deserialize)]
pub struct WatchedBoard {
    title: Title,
    key: Option<LevelKey>,
    /// The start position, in the format of a saved game.
    layout: String,
    optimum: Counts<Option<u32>>,
    /// The row and the column of each piece, in the order of their numbers.
    anchors: Vec<(u8, u8)>,
    counts: Counts,
    is_assisted: bool,
    is_ranked: bool,
}

impl From<&GameView> for WatchedBoard {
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

impl WatchedBoard {
    /// Rebuilds the game, or returns `None` if it is malformed. The level already `shown` is reused if
    /// it matches, because a new level would count as a change.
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
            revision: None,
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
