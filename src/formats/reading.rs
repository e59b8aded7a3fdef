//! Candidate readings of a board, and the rule for choosing one: they must all agree.

use super::ambiguity::{Ambiguity, AmbiguityKind, Selector};
use super::picture::Picture;
use super::{Document, Fault, Legend, ReadError, grid};

/// One way to read a board.
pub struct Reading {
    pub selector: Selector,
    pub document: Document,
}

impl Reading {
    /// Wraps a reading by `legend`, unless the board contradicts that legend.
    pub fn by_legend(legend: Legend, read: Result<Document, ReadError>) -> Option<Self> {
        Some(Self { selector: Selector::Legend(legend), document: read.ok()? })
    }
}

impl AmbiguityKind {
    /// Returns the puzzle if all of `readings` agree on it, an error that lists them if they
    /// differ, and `None` if there are none. The first reading gives the pieces their numbers.
    pub fn resolve(self, readings: Vec<Reading>) -> Option<Result<Document, ReadError>> {
        let mut readings = distinct(readings);
        match readings.len() {
            0 | 1 => readings.pop().map(|reading| Ok(reading.document)),
            _ => Some(Err(self.ask(readings))),
        }
    }

    /// Returns the error that refuses the board and offers `readings` to choose from.
    pub fn ask(self, readings: Vec<Reading>) -> ReadError {
        let shown = |Reading { selector, document: Document { layout, .. } }| {
            (selector, grid::write(&layout, layout.start()))
        };
        let readings = distinct(readings).into_iter().map(shown).collect();
        Fault::Ambiguity(Ambiguity { kind: self, readings }).into()
    }
}

fn distinct(readings: Vec<Reading>) -> Vec<Reading> {
    let mut kept = Vec::<Reading>::new();
    for reading in readings {
        let is_same = |other: &Reading| {
            other.document.layout.fingerprint() == reading.document.layout.fingerprint()
        };
        if !kept.iter().any(is_same) {
            kept.push(reading);
        }
    }
    kept
}

impl Legend {
    /// Returns the reading of `picture` that this legend selects, unless the picture contradicts
    /// it.
    pub(super) fn reading(self, picture: &Picture) -> Option<Reading> {
        let read = self.read(picture);
        Reading::by_legend(self, read)
    }
}
