//! Moves as players type them, and as they are printed to be typed back.

mod tokens;
mod typed;

pub use typed::read;

use std::fmt::Write;

use crate::puzzle::{Direction, Layout, Move, PieceId, Step};
use crate::text::Plain;

/// The piece that a direction applies to when none is typed with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// The piece last named or moved.
    pub piece: Option<PieceId>,
    /// Whether the piece was named with no direction, so that a following 1 to 4 is its direction.
    pub awaits_direction: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    /// Steps to take, and perhaps a last piece still waiting for its direction.
    Steps { steps: Vec<Step>, picked: Option<PieceId> },
    /// The input `0 0`, which quits in the console game.
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotationError {
    /// A word that is neither a piece nor a direction. `first` is set if the line begins with it.
    Word {
        word: Plain,
        first: bool,
    },
    NoSuchPiece(Plain),
    /// A glyph that several pieces share.
    Ambiguous(char),
    BadDirection(Plain),
    BadDistance(Plain),
    /// A number after a glyph, as in `卒2左`, where it may be a direction, a distance or which
    /// soldier.
    GlyphAndNumber(char, Plain),
    /// A letter that is both a direction and a piece of this board.
    PieceOrDirection(char),
    /// A direction before any piece.
    NoPiece,
    NoDirection(PieceId),
}

/// Writes `path` as `6dr 9l ...`, with a word for each move.
pub fn write(layout: &Layout, path: &[Step]) -> String {
    let mut written = String::new();
    for one in Move::split(path) {
        let gap = if written.is_empty() { "" } else { " " };
        let _ = write!(written, "{gap}{}", layout.piece(one.piece()).label.number);
        written.extend(one.steps().iter().map(|step| step.direction.letter()));
    }
    written
}

/// Writes `path` for storage. Each move names its piece by the index of the first cell that the
/// piece starts on, so the text stays valid if the pieces are renumbered.
#[cfg(feature = "server")]
pub fn write_stored(layout: &Layout, path: &[Step]) -> String {
    // Every game is written when it is left, and `write!` would take most of the time.
    let (mut written, mut digits) = (String::with_capacity(3 * path.len()), itoa::Buffer::new());
    for one in Move::split(path) {
        written.push_str(digits.format(starting_cell(layout, one.piece()).unwrap_or_default()));
        written.extend(one.steps().iter().map(|step| step.direction.letter()));
    }
    written
}

fn starting_cell(layout: &Layout, piece: PieceId) -> Option<usize> {
    layout.index(layout.piece(piece).shape.at(layout.start().anchor(piece)).next()?)
}

/// Reads what `write_stored` wrote. The steps are not checked against the rules.
pub fn read_stored(layout: &Layout, written: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    let mut piece = None;
    for run in written.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let cell = std::str::from_utf8(run).ok()?.parse().ok()?;
            piece = layout
                .pieces()
                .map(|(id, _)| id)
                .find(|&id| starting_cell(layout, id) == Some(cell));
            continue;
        }
        for &letter in run.iter().filter(|byte| !byte.is_ascii_whitespace()) {
            steps.push(Step { piece: piece?, direction: Direction::from_letter(letter.into())? });
        }
    }
    (!written.ends_with(|c: char| c.is_ascii_digit())).then_some(steps)
}

#[cfg(test)]
mod tests;
