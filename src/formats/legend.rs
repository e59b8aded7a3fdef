//! A legend, which declares what the symbols of a board stand for: `big=1, wide=2, empty=0`.
//!
//! An admin writes one to resolve an ambiguous board. The readers also use legends to describe the
//! readings that they consider, so a refusal can print the line that selects each.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::text::{self, Plain};

/// The word that stands for a space, which cannot be written as a symbol.
const BLANK: &str = "blank";
/// Bounds the work of applying a legend, at twice the number of pieces that a board may have.
const MAX_SYMBOLS: usize = 256;

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Big,
    Wide,
    Tall,
    Single,
    Empty,
    Wall,
    /// The piece that must get out. Its symbol may have another role as well.
    Goal,
}

impl Role {
    const ALL: [Self; 7] =
        [Self::Big, Self::Wide, Self::Tall, Self::Single, Self::Empty, Self::Wall, Self::Goal];
    /// The roles that cut a symbol's cells into pieces of one shape.
    pub const SHAPES: [Self; 4] = [Self::Big, Self::Wide, Self::Tall, Self::Single];

    pub fn word(self) -> &'static str {
        match self {
            Self::Big => "big",
            Self::Wide => "wide",
            Self::Tall => "tall",
            Self::Single => "single",
            Self::Empty => "empty",
            Self::Wall => "wall",
            Self::Goal => "goal",
        }
    }
}

/// Symbols with their roles, in the order of the roles. A blank cell's symbol is the empty string.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Legend(Vec<(Role, String)>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LegendError {
    #[error(
        "'{0}' is not ROLE=SYMBOL; a legend looks like \"big=1, wide=2, tall=3, single=4, empty=0\""
    )]
    NotAnEntry(Plain),
    #[error("'{0}' is no role of a legend; use big, wide, tall, single, empty, wall or goal")]
    UnknownRole(Plain),
    #[error("the legend makes '{0}' both {first} and {second}; keep one", first = .1.word(), second = .2.word())]
    TwoRoles(Plain, Role, Role),
    #[error("the legend has more than {MAX_SYMBOLS} symbols; list only those that are in doubt")]
    TooLong,
}

impl Legend {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns this legend with one more entry.
    pub fn with(mut self, role: Role, symbol: &str) -> Self {
        if !self.symbols(role).any(|known| known == symbol) {
            let end = self.0.partition_point(|(known, _)| *known <= role);
            self.0.insert(end, (role, symbol.to_owned()));
        }
        self
    }

    pub fn symbols(&self, role: Role) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(own, _)| *own == role).map(|(_, symbol)| symbol.as_str())
    }

    /// Returns the role of `symbol`, leaving aside whether it is the goal.
    pub fn role(&self, symbol: &str) -> Option<Role> {
        let entry = self.0.iter().find(|(role, known)| *role != Role::Goal && known == symbol);
        entry.map(|&(role, _)| role)
    }

    /// Returns whether the legend gives three shapes or more, and so means to account for a whole
    /// board.
    pub(super) fn is_mapping(&self) -> bool {
        Role::SHAPES.iter().filter(|&&role| self.symbols(role).next().is_some()).count() >= 3
    }

    pub(super) fn is_goal(&self, symbol: &str) -> bool {
        self.symbols(Role::Goal).any(|goal| goal == symbol)
    }
}

impl FromStr for Legend {
    type Err = LegendError;

    /// Parses a legend. A number is one symbol, and any other word is a symbol for each of its
    /// characters.
    fn from_str(written: &str) -> Result<Self, LegendError> {
        let written: String = text::printable(written).chars().map(text::narrow).collect();
        let mut legend = Self::default();
        for entry in written.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty()) {
            let (word, symbols) = entry
                .split_once('=')
                .filter(|(_, symbols)| !symbols.trim().is_empty() && !lacks_a_comma(symbols))
                .ok_or_else(|| LegendError::NotAnEntry(Plain::quote(entry)))?;
            let role = Role::ALL
                .into_iter()
                .find(|role| role.word().eq_ignore_ascii_case(word.trim()))
                .ok_or_else(|| LegendError::UnknownRole(Plain::quote(word)))?;
            for symbol in symbols.split_whitespace().flat_map(symbols_in) {
                match legend.role(&symbol) {
                    Some(other) if other != role && role != Role::Goal => {
                        return Err(LegendError::TwoRoles(Plain::quote(&symbol), other, role));
                    }
                    _ if legend.0.len() == MAX_SYMBOLS => return Err(LegendError::TooLong),
                    _ => legend = legend.with(role, &symbol),
                }
            }
        }
        Ok(legend)
    }
}

/// Returns whether the symbols of one entry run on into the next, as in `big=1 wide=2`.
fn lacks_a_comma(symbols: &str) -> bool {
    let symbols = symbols.to_ascii_lowercase();
    Role::ALL.iter().any(|role| symbols.contains(role.word()))
}

fn symbols_in(word: &str) -> Vec<String> {
    match word {
        _ if word.eq_ignore_ascii_case(BLANK) || word.eq_ignore_ascii_case("space") => {
            vec![String::new()]
        }
        _ if word.parse::<i32>().is_ok() => vec![word.to_owned()],
        _ => word.chars().map(String::from).collect(),
    }
}

impl TryFrom<String> for Legend {
    type Error = LegendError;

    fn try_from(written: String) -> Result<Self, LegendError> {
        written.parse()
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |entries: &[(Role, String)]| {
            let symbols: Vec<_> = entries
                .iter()
                .map(|(_, symbol)| if symbol.is_empty() { BLANK } else { symbol })
                .collect();
            let are_apart = symbols.iter().any(|symbol| symbol.contains(char::is_numeric))
                || symbols.iter().any(|symbol| symbol.chars().count() > 1);
            format!("{}={}", entries[0].0.word(), symbols.join(if are_apart { " " } else { "" }))
        };
        let entries: Vec<_> = self.0.chunk_by(|a, b| a.0 == b.0).map(entry).collect();
        f.write_str(&entries.join(", "))
    }
}

#[cfg(test)]
mod tests;
