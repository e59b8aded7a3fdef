//! Reading and writing layouts, saved games and move notation.
//!
//! [`read`] is the entry point behind layout files, `import` and `klotski solve`. It asks the
//! reader of each [`Form`] whether the text is in that format.

mod ambiguity;
pub mod code;
pub mod collection;
mod console;
mod error;
mod format;
pub mod grid;
pub mod layout_file;
mod legend;
mod lines;
pub mod manifest;
mod margins;
pub mod notation;
mod numbering;
mod picture;
pub mod positions;
mod readers;
pub mod save;
mod sheet;
pub mod source;
mod title;

pub use ambiguity::{Doubt, Question};
pub use error::{Fault, ReadError};
pub use format::{Convention, Form};
pub use legend::{Legend, Role};

use crate::puzzle::{Game, Layout};
use crate::text::{self, Plain};

/// The console game's layout, with its piece numbers.
const CLASSIC: &str = "1003/1003/4225/4675/8..9";
pub const CLASSIC_ID: &str = "classic";

const MAX_NAME_CHARS: usize = 40;

/// A layout that was read from text, with its names and other metadata.
#[derive(Debug)]
pub struct Document {
    pub layout: Layout,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    pub author: Option<Plain>,
    /// A tip for solving the layout, in English and in Chinese.
    pub tips: [Option<Plain>; 2],
    /// The letter that each piece was written as, in a grid that has letters.
    pub letters: Vec<Option<char>>,
    /// Whether the solver may give players hints on this layout.
    pub hints: bool,
    /// The game so far, if this is a save.
    pub game: Option<Game>,
}

impl From<Layout> for Document {
    fn from(layout: Layout) -> Self {
        let (name, name_zh, author, tips, letters) = Default::default();
        Self { layout, name, name_zh, author, tips, letters, hints: true, game: None }
    }
}

impl Document {
    /// Sets the Chinese name if `title` has a Chinese character, and otherwise the English name.
    fn titled(self, title: Option<Plain>) -> Self {
        match title {
            Some(title) if title.as_str().chars().any(text::is_han) => {
                Self { name_zh: Some(title), ..self }
            }
            name => Self { name, ..self },
        }
    }

    /// Replaces a saved game with a layout that starts from the position it has reached.
    pub fn settled(mut self) -> Result<Self, ReadError> {
        if let Some(game) = self.game.take() {
            self.layout = self.layout.starting_at(game.position()).map_err(Fault::from)?;
        }
        Ok(self)
    }
}

/// A function that looks up a layout by id, for saved positions that name one.
pub type LayoutLookup<'a> = &'a dyn Fn(&str) -> Option<Layout>;

pub fn read(text: &str) -> Result<Document, ReadError> {
    read_as(text, &Convention::default(), &built_in)
}

/// Looks up the layouts that saved positions may always name, which is only the classic.
pub fn built_in(id: &str) -> Option<Layout> {
    (id == CLASSIC_ID).then(|| classic().layout)
}

/// Reads one board, following whatever `convention` declares.
pub fn read_as(
    text: &str,
    convention: &Convention,
    known: LayoutLookup<'_>,
) -> Result<Document, ReadError> {
    // A file at the limit grows by half when GBK or UTF-16 becomes UTF-8.
    if text.len() > source::MAX_BYTES * 3 / 2 {
        return Err(Fault::TooBig.into());
    }
    let text = source::unwrapped(text);
    let input = readers::Input::new(&text, lines::split(&text, 0), convention, known);
    if input.lines.is_empty() {
        Err(Fault::Empty.into())
    } else if convention.legend.is_mapping() && input.is_grid_beyond_the_legend() {
        read_as(&text, &Convention::default(), known)
    } else {
        format::read(&input, &Form::ALL)
    }
}

pub fn classic() -> Document {
    Document {
        name: Some(Plain::quote("Classic")),
        name_zh: Some(Plain::quote("横刀立马")),
        ..read(CLASSIC).expect("the classic is a valid grid")
    }
}

/// Sanitises and shortens a name from a file. Returns `None` if nothing is left.
pub fn name(raw: &str) -> Option<Plain> {
    Plain::new(raw, MAX_NAME_CHARS).unless_empty()
}

#[cfg(test)]
mod tests;
