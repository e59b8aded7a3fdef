//! Writes saved games, and restores the games that the server has stored.

use std::sync::Arc;

use serde::de::IgnoredAny;

use super::{Save, VERSION, layout_of, replay};
pub use crate::formats::json::is_json;
use crate::formats::{grid, notation};
use crate::puzzle::{Game, Layout};

pub fn write(game: &Game) -> String {
    let layout = game.layout();
    let labels_of = |layout: &Layout| {
        layout.pieces().map(|(_, piece)| piece.label.to_string()).collect::<Vec<String>>().join(" ")
    };
    let (grid, labels) = (grid::write(layout, layout.start()), labels_of(layout));
    let save = Save {
        version: if layout.has_axes() { VERSION } else { 1 },
        labels: if layout_of(&grid).is_ok_and(|reread| labels_of(&reread) == labels) {
            String::new()
        } else {
            labels
        },
        layout: grid,
        history: notation::write_stored(layout, game.path()),
        redo: notation::write_stored(layout, &game.redoable()),
    };
    serde_json::to_string(&save).expect("strings and a number always serialise")
}

/// Writes the save of a game that has not begun.
pub fn write_start(layout: &Arc<Layout>) -> String {
    write(&Game::new(Arc::clone(layout)))
}

/// Replays a game from its `history`, and leaves `redo` ready to be redone. Both are in stored notation.
pub fn replay_stored(layout: &Arc<Layout>, history: &str, redo: &str) -> Option<Game> {
    let steps = |written| notation::read_stored(layout, written);
    replay(Arc::clone(layout), &steps(history)?, &steps(redo)?).ok()
}

/// Returns whether `text` is a JSON object that has been cut short.
pub fn is_unfinished(text: &str) -> bool {
    is_json(text) && serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof())
}
