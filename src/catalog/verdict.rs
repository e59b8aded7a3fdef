//! Whether a file can be offered as a level, for the server and for `klotski check` alike.

use std::collections::BTreeMap;
use std::path::Path;

use super::Level;
use super::folder::Content;
use crate::formats::{self, Form, ReadError};
use crate::model::{IdError, LevelId, LevelKind};
use crate::text::Plain;

/// Why a file is not offered as a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Unreadable(Plain),
    #[error(transparent)]
    Id(#[from] IdError),
    #[error("its id is taken by {0}; rename one of the two")]
    Taken(Plain),
    #[error(transparent)]
    Malformed(#[from] ReadError),
    #[error("it starts solved; move a goal piece away from its goal")]
    StartsSolved,
    #[error("it has no solution; change a piece or the goal")]
    Unsolvable,
}

impl Rejection {
    /// One line: the file, the place in it and the cause.
    pub fn located(&self, file: &str, content: &Content) -> String {
        let file = Plain::new(file, 200);
        match (self, content) {
            (Self::Malformed(error), Ok(text)) => error.located(file.as_str(), text),
            _ => format!("{file}: {self}"),
        }
    }
}

/// The level that a file describes, as far as can be told without solving it.
pub fn level_of(file: &str, content: &Content, form: Option<Form>) -> Result<Level, Rejection> {
    let id = LevelId::from_file_stem(
        &Path::new(file).file_stem().unwrap_or_default().to_string_lossy(),
    )?;
    let text = content.as_ref().map_err(|cause| Rejection::Unreadable(cause.clone()))?;
    let level = Level::new(
        id,
        LevelKind::Listed,
        formats::read_as(text, form, &formats::built_in)?.settled()?,
    );
    if level.layout().start().is_solved(level.layout()) {
        Err(Rejection::StartsSolved)
    } else {
        Ok(level)
    }
}

/// A line about one file: that it is on offer, or why it is not.
pub type Verdict = Result<String, String>;

/// The file that has each id. It keeps the id against any newcomer.
#[derive(Default)]
pub struct Holders(BTreeMap<LevelId, String>);

impl Holders {
    pub fn claim(&mut self, id: &LevelId, file: &str) -> Result<(), Rejection> {
        match self.0.entry(id.clone()).or_insert_with(|| file.to_owned()) {
            holder if holder == file => Ok(()),
            holder => Err(Rejection::Taken(Plain::new(holder, 200))),
        }
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0.retain(|_, file| is_kept(file));
    }
}
