//! Describes a board that can be read in several ways, and the declaration that selects each.

use std::fmt;

use super::{Document, Fault, Form, Legend, ReadError, grid};

/// One way to read a board.
pub struct Reading {
    pub selector: Selector,
    pub document: Document,
}

/// The declaration that makes the reader take one reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    Format(Form),
    Legend(Legend),
}

/// What is ambiguous about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Pieces,
    GoalCar,
    /// The car that seems to be the goal car is outside the exit row, and no other is in it.
    ExitRow,
    Walls,
    Indents,
    Title,
}

/// An ambiguous board: each of its readings as a one-line grid, with the declaration that selects
/// it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub question: Question,
    pub readings: Vec<(Selector, String)>,
}

impl Reading {
    /// Wraps a reading by `legend`, unless the board contradicts that legend.
    pub fn by_legend(legend: Legend, read: Result<Document, ReadError>) -> Option<Self> {
        Some(Self { selector: Selector::Legend(legend), document: read.ok()? })
    }
}

impl Question {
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
        Fault::Doubt(Doubt { question: self, readings }).into()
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

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pieces => "it is not clear which cells make up each piece",
            Self::GoalCar => "it is not clear which car must get out",
            Self::ExitRow => "no car lies along the middle row, where the exit usually is",
            Self::Walls => "it is not clear whether x is a car or walls",
            Self::Title => "the first line could be a title or a row; begin a title with '# '",
            Self::Indents => {
                "the rows are indented by different amounts; line them up, unless the blanks are cells"
            }
        })
    }
}

/// Writes the selector as a line of TOML.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(form) => write!(f, "format = \"{}\"", form.word()),
            Self::Legend(legend) => write!(f, "legend = {:?}", legend.to_string()),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}. Choose a reading below. Give its value to --legend or --format, or put its line in \
             pack.toml, where it applies to every board in the folder:",
            self.question
        )?;
        self.readings.iter().try_for_each(|(selector, grid)| write!(f, "\n  {selector}  # {grid}"))
    }
}

#[cfg(test)]
mod tests;
