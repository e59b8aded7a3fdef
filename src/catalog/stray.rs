//! A file in the config folder that is not read, though an admin may have meant it as a layout.

use std::path::Path;

use super::file::Source;
use super::name::{self, LAYOUTS, PACKS};
use crate::formats::collection::{self, Contents};
use crate::formats::{Convention, Fault};

/// The extensions that spreadsheets, word processors and other games give to a saved board.
const SAVED_BOARDS: [&str; 10] =
    ["toml", "txt", "json", "csv", "tsv", "rtf", "doc", "docx", "xls", "xlsx"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stray {
    pub source: Source,
    pub reason: Reason,
}

/// Why a file is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is in the config folder itself.
    BesideLayouts,
    /// It is directly in `layouts`, and is neither `.toml` nor `.txt`.
    Extension,
    /// It is directly in `packs`.
    InNoPack,
    /// It is a `.md` file in a pack, which is usually about the pack.
    Markdown,
}

impl Stray {
    /// A line that names the file at `path` and says how to have it read, if it looks like a layout.
    pub fn advice(&self, path: &Path) -> Option<String> {
        let is_named_as_one = matches!(self.reason, Reason::Extension | Reason::InNoPack)
            && name::has_extension(path, &SAVED_BOARDS);
        let advice = match self.reason {
            Reason::BesideLayouts => format!("it is not in {LAYOUTS}; move it there"),
            Reason::Extension => format!(
                "only .toml and .txt files are read directly in {LAYOUTS}; save it as plain text, \
                 with a name that ends in .txt"
            ),
            Reason::InNoPack => {
                format!("a pack is a folder; make one in {PACKS}, and move the file into it")
            }
            Reason::Markdown => ".md files are not read; rename it to end in .txt".to_owned(),
        };
        (is_named_as_one || self.holds_a_board())
            .then(|| format!("{}: {advice}", name::shown(path)))
    }

    fn holds_a_board(&self) -> bool {
        let is_board = |fault: Option<&Fault>| matches!(fault, None | Some(Fault::Doubt(_)));
        match collection::read(&self.source.sample(), &Convention::default()) {
            Contents::One(one) => is_board(one.as_ref().err().map(|error| &error.fault)),
            Contents::Several(boards) => {
                boards.iter().any(|board| is_board(board.reading.as_ref().err()))
            }
        }
    }
}
