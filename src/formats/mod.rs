//! Reading and writing layouts, saved games and move notation.
//!
//! [`read`] is the one reader behind layout files, `import` and `klotski solve`. It tells the
//! forms apart by their content.

pub mod code;
mod console;
mod error;
pub mod grid;
mod layout_file;
mod lines;
pub mod notation;
mod numbering;
pub mod positions;
pub mod save;
mod sheet;
pub mod source;
mod title;

pub use error::{Fault, ReadError};

use crate::puzzle::{Game, Layout};
use crate::text::Plain;

/// The console game's layout, with its piece numbers.
const CLASSIC: &str = "1003/1003/4225/4675/8..9";
pub const CLASSIC_ID: &str = "classic";

const MAX_NAME_CHARS: usize = 40;

/// A layout, and whatever was written about it.
#[derive(Debug)]
pub struct Document {
    pub layout: Layout,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    /// An idea that helps with it, in English and in Chinese.
    pub tips: [Option<Plain>; 2],
    /// The letter that each piece was written as, in a grid that has letters.
    pub letters: Vec<Option<char>>,
    /// Whether the solver may help players with it.
    pub hints: bool,
    /// The game so far, if this is a save.
    pub game: Option<Game>,
}

impl From<Layout> for Document {
    fn from(layout: Layout) -> Self {
        let (name, name_zh, tips, letters) = Default::default();
        Self { layout, name, name_zh, tips, letters, hints: true, game: None }
    }
}

impl Document {
    /// Makes the position that a save has reached its start.
    pub fn settled(mut self) -> Result<Self, ReadError> {
        if let Some(game) = self.game.take() {
            self.layout = self.layout.starting_at(game.position()).map_err(Fault::from)?;
        }
        Ok(self)
    }
}

/// Looks up a layout that saved positions name.
pub type Layouts<'a> = &'a dyn Fn(&str) -> Option<Layout>;

pub fn read(text: &str) -> Result<Document, ReadError> {
    read_among(text, &|id| (id == CLASSIC_ID).then(|| classic().layout))
}

pub fn read_among(text: &str, known: Layouts<'_>) -> Result<Document, ReadError> {
    // A file at the limit grows by half when GBK or UTF-16 becomes UTF-8.
    if text.len() > source::MAX_BYTES * 3 / 2 {
        return Err(Fault::TooBig.into());
    }
    let text = &source::unwrapped(text);
    if save::is_json(text) {
        return save::read(text);
    }
    if layout_file::is_toml(text) {
        return layout_file::read(text);
    }
    let lines = lines::split(text, 0);
    match lines.as_slice() {
        [] => Err(Fault::Empty.into()),
        [line] if code::is_code(&line.text()) => {
            code::read(&line.text()).map(Document::from).map_err(|fault| fault.at(line.span()))
        }
        _ => positions::read(text, &lines, known)
            .unwrap_or_else(|| grid::read_with_inline_goal(lines)),
    }
}

pub fn classic() -> Document {
    Document {
        name: Some(Plain::quote("Classic")),
        name_zh: Some(Plain::quote("横刀立马")),
        ..read(CLASSIC).expect("the classic is a valid grid")
    }
}

/// A name from a file, made safe to show.
fn name(raw: &str) -> Option<Plain> {
    Some(Plain::new(raw, MAX_NAME_CHARS)).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests;
