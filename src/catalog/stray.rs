//! A file in the config folder that is not read, though an admin may have meant it as a layout.

use std::path::Path;

use super::file::Source;
use super::name::{self, LAYOUTS, MANIFEST, PACKS};
use crate::formats::collection;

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
    /// The file is in the config folder itself.
    BesideLayouts,
    /// The file is directly in `layouts`, and is neither `.toml` nor `.txt`.
    Extension,
    /// The file is directly in `packs`.
    InNoPack,
    /// The file is a `.md` file in a pack, which is usually about the pack.
    Markdown,
    /// The file's name begins with `#` or `~`, as editors' temporary files do.
    Prefix,
    /// The file is a `pack.toml` in the wrong place, or one to which an editor has added `.txt`.
    Manifest,
}

impl Stray {
    /// Returns a line that names the file at `path` and says how to have it read, if it looks like a
    /// layout.
    pub fn advice(&self, path: &Path) -> Option<String> {
        let is_named_as_one = match self.reason {
            Reason::Extension | Reason::InNoPack => name::has_extension(path, &SAVED_BOARDS),
            Reason::Manifest => true,
            Reason::BesideLayouts | Reason::Markdown | Reason::Prefix => false,
        };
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
            Reason::Prefix => "a name that begins with # or ~ is not read; rename it".to_owned(),
            Reason::Manifest => {
                format!("it is read only under the name {MANIFEST}, in {LAYOUTS} or in a pack")
            }
        };
        (is_named_as_one || collection::has_a_board(&self.source.sample()))
            .then(|| format!("{}: {advice}", name::shown(path)))
    }
}

impl Reason {
    /// Returns the reason, if a file of this name is not read in any folder of layouts.
    pub fn in_name(file: &str) -> Option<Self> {
        let is_manifest =
            file.to_lowercase().strip_prefix(MANIFEST).is_some_and(|rest| rest.starts_with('.'));
        if file.starts_with(['#', '~']) {
            Some(Self::Prefix)
        } else {
            is_manifest.then_some(Self::Manifest)
        }
    }
}
