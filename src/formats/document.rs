//! What every reader returns: a layout with its metadata.

use super::{Fault, ReadError};
use crate::puzzle::{Game, Layout};
use crate::text::{self, Plain};

const MAX_NAME_CHARS: usize = 40;

/// A layout that was read from text, with its names and other metadata.
// Only the server shows the metadata. Without `PartialEq`, a library build reports it as unread.
#[derive(Debug, PartialEq)]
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
    pub(super) fn titled(self, title: Option<Plain>) -> Self {
        match title {
            Some(title) if title.as_str().chars().any(text::is_han) => {
                Self { name_zh: Some(title), ..self }
            }
            name => Self { name, ..self },
        }
    }

    /// Replaces a saved game with a layout that starts from the position it has reached.
    pub fn at_saved_position(mut self) -> Result<Self, ReadError> {
        if let Some(game) = self.game.take() {
            self.layout = self.layout.starting_at(game.position()).map_err(Fault::from)?;
        }
        Ok(self)
    }
}

/// Sanitises and shortens a name from a file. Returns `None` if nothing is left.
pub fn name(raw: &str) -> Option<Plain> {
    Plain::new(raw, MAX_NAME_CHARS).unless_empty()
}
