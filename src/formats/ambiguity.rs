//! Describes a board that can be read in several ways, and the declaration that selects each.

use std::fmt;

use super::{Format, Legend};

/// The declaration that makes the reader take one reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    Format(Format),
    Legend(Legend),
}

/// What is ambiguous about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbiguityKind {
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
pub struct Ambiguity {
    pub kind: AmbiguityKind,
    pub readings: Vec<(Selector, String)>,
}

impl fmt::Display for AmbiguityKind {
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
            Self::Format(format) => write!(f, "format = \"{}\"", format.word()),
            Self::Legend(legend) => write!(f, "legend = {:?}", legend.to_string()),
        }
    }
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}. Choose a reading below. Give its value to --legend or --format, or put its line in \
             pack.toml, where it applies to every board in the folder:",
            self.kind
        )?;
        self.readings.iter().try_for_each(|(selector, grid)| write!(f, "\n  {selector}  # {grid}"))
    }
}

#[cfg(all(test, feature = "server"))]
mod tests;
