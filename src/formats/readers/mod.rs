//! A reader for each form. Each says whether an input is its own, and what it then means.

pub mod blocks;
pub mod bricks;
pub mod courses;
pub mod gnome;
pub mod grid;
pub mod json;
mod names;
pub mod rush_hour;
pub mod screen;

use std::cell::OnceCell;

use super::doubt::Reading;
use super::lines::Line;
use super::picture::Picture;
use super::{Convention, Document, Form, Layouts, ReadError, code, form, layout_file, positions};

/// What a reader makes of an input that may be in its form.
#[expect(clippy::large_enum_variant, reason = "a claim is taken apart as soon as it is made")]
pub enum Claim {
    /// The input has a mark that no other form has, so no other reader is asked.
    Certain(Result<Document, ReadError>),
    /// The input is refused unless all the possible readings, by every reader, are one puzzle.
    Possible(Vec<Reading>),
    /// Like `Possible`, but these readings give way to a valid grid where that is the expected form.
    Unlikely(Vec<Reading>),
    /// The fault to report if no reader has a reading.
    Failed(ReadError),
}

/// Some text, cut up once for all the readers.
pub struct Input<'a> {
    pub text: &'a str,
    pub lines: Vec<Line>,
    pub convention: &'a Convention,
    known: Layouts<'a>,
    picture: OnceCell<Result<Picture, ReadError>>,
}

impl<'a> Input<'a> {
    /// `lines` are those of `text`, with their places in the file that holds it.
    pub fn new(
        text: &'a str,
        lines: Vec<Line>,
        convention: &'a Convention,
        known: Layouts<'a>,
    ) -> Self {
        Self { text, lines, convention, known, picture: OnceCell::new() }
    }

    /// Whether the declared legend gives a shape to any of the input's symbols.
    pub fn has_declared_shapes(&self) -> bool {
        self.picture().as_ref().is_ok_and(|picture| self.convention.legend.gives_shapes_to(picture))
    }

    /// Whether the input is a grid in no doubt, with pieces that the declared legend says nothing about.
    /// A folder's legend is then meant for its other boards.
    pub fn is_grid_beyond_the_legend(&self) -> bool {
        let legend = &self.convention.legend;
        let read = |forms: &[Form]| {
            let plain = Convention::default();
            let input = Input::new(self.text, self.lines.clone(), &plain, self.known);
            form::read(&input, forms).ok().map(|document| document.layout.fingerprint())
        };
        self.picture().as_ref().is_ok_and(|picture| legend.overlooks_pieces_of(picture))
            && read(&[Form::Grid]).is_some_and(|grid| read(&Form::PICTURES) == Some(grid))
    }

    /// The input as rows of cells, below any title.
    fn picture(&self) -> &Result<Picture, ReadError> {
        self.picture.get_or_init(|| Picture::cut(self.lines.clone(), &self.convention.legend))
    }

    /// The picture, unless it comes with a goal or an axis, which only our own grid has.
    fn bare_picture(&self) -> Option<&Picture> {
        self.picture().as_ref().ok().filter(|picture| picture.is_bare())
    }
}

pub fn toml(input: &Input<'_>) -> Option<Claim> {
    let as_toml = || {
        layout_file::is_toml(input.text).then(|| layout_file::read(input.text, input.convention))
    };
    json::layout_file(input).or_else(as_toml).map(Claim::Certain)
}

pub fn code(input: &Input<'_>) -> Option<Claim> {
    let [line] = input.lines.as_slice() else { return None };
    let read =
        || code::read(&line.text()).map(Document::from).map_err(|fault| fault.at(line.span()));
    code::is_code(&line.text()).then(|| Claim::Certain(read()))
}

pub fn positions(input: &Input<'_>) -> Option<Claim> {
    positions::read(input.text, &input.lines, input.known).map(Claim::Certain)
}

#[cfg(all(test, feature = "server"))]
mod tests;
