//! Reading and writing layouts, saved games and move notation.
//!
//! [`read`] is the entry point behind layout files, `import` and `klotski solve`. It asks the
//! reader of each [`Format`] whether the text is in that format.

mod ambiguity;
mod apply_legend;
pub mod code;
pub mod collection;
mod console;
mod document;
mod error;
mod format;
pub mod grid;
mod json;
pub mod layout_file;
mod legend;
mod lines;
#[cfg(feature = "server")]
pub mod manifest;
mod margins;
pub mod notation;
mod numbering;
mod picture;
pub mod positions;
mod readers;
mod reading;
pub mod save;
mod sheet;
pub mod source;
mod title;

pub use ambiguity::Ambiguity;
#[cfg(feature = "server")]
pub use ambiguity::AmbiguityKind;
pub use document::{Document, name};
pub use error::{Fault, ReadError};
pub use format::{Convention, Format};
pub use legend::{Legend, Role};

use crate::puzzle::Layout;
use crate::text::Plain;

/// The console game's layout, with its piece numbers.
const CLASSIC: &str = "1003/1003/4225/4675/8..9";
pub const CLASSIC_ID: &str = "classic";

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
        readers::read(&input, &Format::ALL)
    }
}

pub fn classic() -> Document {
    Document {
        name: Some(Plain::quote("Classic")),
        name_zh: Some(Plain::quote("横刀立马")),
        ..read(CLASSIC).expect("the classic is a valid grid")
    }
}

#[cfg(all(test, feature = "server"))]
mod tests;
