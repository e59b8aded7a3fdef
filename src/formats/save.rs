//! A whole game as one line of JSON: its layout, its history and what can be redone.

#[cfg(feature = "server")]
mod storage;
#[cfg(feature = "server")]
pub use storage::*;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::json::parse;
use super::picture::Picture;
use super::{Document, Fault, Legend, ReadError, lines, notation};
use crate::puzzle::{Game, Label, Layout, Move, Step};
use crate::text;

/// The newest version, which adds axes. A game without axes is written as version 1.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    version: u64,
    /// The start, as a one-line grid.
    layout: String,
    /// Each piece's number and glyph, in reading order, if the grid does not give them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    labels: String,
    #[serde(default)]
    history: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    redo: String,
}

/// The version alone, which is read first because a later version may have any other keys.
#[derive(Deserialize)]
struct Header {
    version: Option<u64>,
}

pub(super) fn read(text: &str) -> Result<Document, ReadError> {
    if let Some(version) = parse::<Header>(text)?.version.filter(|&version| version > VERSION) {
        return Err(Fault::Version(version).into());
    }
    let save: Save = parse(text)?;
    let layout = layout_of(&save.layout).map_err(|error| error.fault)?;
    let layout = if save.labels.is_empty() {
        layout
    } else {
        relabelled(&layout, &save.labels).ok_or(Fault::Labels)?
    };
    let steps =
        |written: &str| notation::read_stored(&layout, written).ok_or(Fault::HistoryNotation);
    let (path, redo) = (steps(&save.history)?, steps(&save.redo)?);
    let game = replay(Arc::new(layout.clone()), &path, &redo)?;
    Ok(Document { game: Some(game), ..layout.into() })
}

fn layout_of(grid: &str) -> Result<Layout, ReadError> {
    Ok(Picture::cut(lines::split(grid, 0), &Legend::default())?.document()?.layout)
}

fn relabelled(layout: &Layout, written: &str) -> Option<Layout> {
    let label = |word: &str| {
        let glyph = word.chars().next_back().filter(|&c| text::is_han(c));
        Some(Label {
            number: word.strip_suffix(glyph.as_slice()).unwrap_or(word).parse().ok()?,
            glyph,
        })
    };
    let labels: Vec<_> = written.split_whitespace().map(label).collect::<Option<_>>()?;
    let mut draft = layout.draft(layout.start());
    let are_distinct = (0..labels.len())
        .all(|index| labels[..index].iter().all(|earlier| earlier.number != labels[index].number));
    if labels.len() != draft.pieces.len() || !are_distinct {
        return None;
    }
    for (piece, label) in draft.pieces.iter_mut().zip(labels) {
        piece.label = label;
    }
    Layout::new(draft).ok()
}

/// Plays `path`, and leaves `redo` ready to be redone. Every step is checked against the rules.
pub fn replay(layout: Arc<Layout>, path: &[Step], redo: &[Step]) -> Result<Game, Fault> {
    let mut game = Game::new(layout);
    let play = |game: &mut Game, steps: &[Step], before: usize| {
        (before + 1..)
            .zip(steps)
            .try_for_each(|(nth, &step)| game.step(step).map_err(|_| Fault::IllegalStep(nth)))
    };
    play(&mut game, path, 0)?;
    let standing = game.path().to_vec();
    play(&mut game, redo, path.len())?;
    let is_undone = Move::split(redo).all(|_| game.undo()) && game.path() == standing;
    if is_undone { Ok(game) } else { Err(Fault::IllegalStep(path.len() + 1)) }
}
