//! Boards and text for the command line, drawn as players see them.

use super::board::{self, BoardWriter};
use super::game_view::GameView;
use super::page::{Page, wrap};
use super::voice::{Voice, WIDTH};
use crate::catalog::Level;
use crate::charset::Charset;
use crate::model::Preferences;
use crate::puzzle::{Layout, Step};

/// Returns the text that `write` produces, with Unix line ends.
fn printed(write: impl FnOnce(&mut Page<'_>)) -> String {
    let mut out = String::new();
    write(&mut Page::new(
        &mut out,
        Voice::from(Preferences { shows_steps: true, ..Preferences::default() }),
    ));
    out.replace("\r\n", "\n")
}

/// Draws a layout's start, and the board after each move of `path`.
pub fn picture(layout: &Layout, path: &[Step]) -> String {
    printed(|page| {
        board::position(page, layout, layout.start());
        board::each_move(page, layout, layout.start(), path);
    })
}

/// Wraps `text` to the usual width.
pub fn wrapped(text: &str) -> String {
    wrap(text, WIDTH, Charset::Utf8).collect::<Vec<_>>().join("\n")
}

/// Draws a level's start and its goal, as a player first sees them.
pub fn preview(level: Level) -> String {
    let game = GameView::at_start(level.into());
    printed(|page| {
        BoardWriter::default().draw(page, &game);
        board::goal(page, game.level.layout());
    })
}
