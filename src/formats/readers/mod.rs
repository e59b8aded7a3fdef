//! A reader for each format, and the choice between them.
//!
//! Each reader either claims an input or does not. No reading is preferred to another that is as
//! likely: where two differ, the input is refused.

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

use super::ambiguity::{AmbiguityKind, Selector};
use super::lines::Line;
use super::picture::Picture;
use super::reading::Reading;
use super::{
    Convention, Document, Fault, Format, LayoutLookup, ReadError, code, layout_file, positions,
};

/// A reader's verdict on an input that may be in its format.
#[expect(clippy::large_enum_variant, reason = "a claim is taken apart as soon as it is made")]
pub enum Claim {
    /// The input has a signature that no other format has, so no other reader is asked.
    Certain(Result<Document, ReadError>),
    /// Plausible readings. The input is refused unless those of all the readers are the same
    /// puzzle.
    Possible(Vec<Reading>),
    /// Readings like `Possible`, which give way to a valid grid where a grid is expected.
    Unlikely(Vec<Reading>),
    /// The fault to report if no reader has a reading.
    Failed(ReadError),
}

/// The text to be read, split into lines and cells once for all the readers.
pub struct Input<'a> {
    pub text: &'a str,
    pub lines: Vec<Line>,
    pub convention: &'a Convention,
    known: LayoutLookup<'a>,
    picture: OnceCell<Result<Picture, ReadError>>,
}

impl<'a> Input<'a> {
    /// Creates an input. `lines` are those of `text`, with their offsets in the file that holds it.
    pub fn new(
        text: &'a str,
        lines: Vec<Line>,
        convention: &'a Convention,
        known: LayoutLookup<'a>,
    ) -> Self {
        Self { text, lines, convention, known, picture: OnceCell::new() }
    }

    /// Returns whether the declared legend gives a shape to any of the input's symbols.
    pub fn has_declared_shapes(&self) -> bool {
        self.picture().as_ref().is_ok_and(|picture| self.convention.legend.gives_shapes_to(picture))
    }

    /// Returns whether the input is an unambiguous grid with pieces that the declared legend does
    /// not mention. A folder's legend is then meant for its other boards.
    pub fn is_grid_beyond_the_legend(&self) -> bool {
        let legend = &self.convention.legend;
        let read_as = |forms: &[Format]| {
            let plain = Convention::default();
            let input = Input::new(self.text, self.lines.clone(), &plain, self.known);
            read(&input, forms).ok().map(|document| document.layout.fingerprint())
        };
        self.picture().as_ref().is_ok_and(|picture| legend.overlooks_pieces_of(picture))
            && read_as(&[Format::Grid]).is_some_and(|grid| read_as(&Format::PICTURES) == Some(grid))
    }

    /// Returns the input as rows of cells, below any title.
    fn picture(&self) -> &Result<Picture, ReadError> {
        self.picture.get_or_init(|| Picture::cut(self.lines.clone(), &self.convention.legend))
    }

    /// Returns the picture, unless it comes with a goal or an axis, which only our own grid has.
    fn bare_picture(&self) -> Option<&Picture> {
        self.picture().as_ref().ok().filter(|picture| picture.is_bare())
    }
}

/// Reads `input` in its declared format, or else in whichever of `forms` claims it.
pub fn read(input: &Input<'_>, forms: &[Format]) -> Result<Document, ReadError> {
    let Convention { format: declared, expects_grid, .. } = input.convention;
    let is_asked = |format: &&Format| match *declared {
        None => true,
        // A layout file names its own format, and a legend says more about a picture than a format.
        Some(_) if **format == Format::Toml => true,
        Some(declared) if **format == Format::Grid && Format::PICTURES.contains(&declared) => {
            declared == Format::Grid || input.has_declared_shapes()
        }
        Some(declared) => **format == declared,
    };
    let (mut readings, mut unlikely, mut fault) = (Vec::new(), Vec::new(), None);
    for &format in forms.iter().filter(is_asked) {
        match claim(format, input) {
            Some(Claim::Certain(reading)) => return reading,
            Some(Claim::Possible(found)) => readings.extend(found),
            Some(Claim::Unlikely(found)) => unlikely.extend(found),
            Some(Claim::Failed(error)) => fault = fault.or(Some(error)),
            None => {}
        }
    }
    let is_grid = |reading: &Reading| reading.selector == Selector::Format(Format::Grid);
    if !(*expects_grid && readings.iter().any(is_grid)) {
        readings.extend(unlikely);
    }
    let unclaimed = || declared.map_or(Fault::UnknownFormat, Fault::NotInFormat).into();
    AmbiguityKind::Pieces.resolve(readings).unwrap_or_else(|| Err(fault.unwrap_or_else(unclaimed)))
}

fn claim(format: Format, input: &Input<'_>) -> Option<Claim> {
    match format {
        Format::Save => json::save(input),
        Format::Console => json::console(input),
        Format::Blocks => blocks::claim(input),
        Format::Toml => toml(input),
        Format::Code => code(input),
        Format::Positions => positions(input),
        Format::Screen => screen::claim(input),
        Format::Gnome => gnome::claim(input),
        Format::RushHour => rush_hour::claim(input),
        Format::Bricks => bricks::claim(input),
        Format::Grid => grid::claim(input),
        Format::Digits => courses::digits(input),
        Format::Arrows => courses::arrows(input),
        Format::Shapes => courses::shapes(input),
    }
}

fn toml(input: &Input<'_>) -> Option<Claim> {
    let as_toml = || {
        layout_file::is_toml(input.text).then(|| layout_file::read(input.text, input.convention))
    };
    json::layout_file(input).or_else(as_toml).map(Claim::Certain)
}

fn code(input: &Input<'_>) -> Option<Claim> {
    let [line] = input.lines.as_slice() else { return None };
    let read =
        || code::read(&line.text()).map(Document::from).map_err(|fault| fault.at(line.span()));
    code::is_code(&line.text()).then(|| Claim::Certain(read()))
}

fn positions(input: &Input<'_>) -> Option<Claim> {
    positions::read(input.text, &input.lines, input.known).map(Claim::Certain)
}

#[cfg(all(test, feature = "server"))]
mod tests;
