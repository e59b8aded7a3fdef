//! The TOML layout file.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::lines::{self, Line};
use super::picture::Picture;
use super::readers::{self, Input, courses};
use super::{Convention, Document, Fault, Format, Legend, ReadError, Role, code};
use crate::puzzle::Axis;
use crate::text::Plain;

const VERSION: u64 = 1;
const MAX_TIP_CHARS: usize = 150;
/// The line that begins each layout of a file that holds several.
pub const HEADER: &str = "[[layout]]";

/// The keys of a layout file. Unknown keys are refused, as a misspelt `goal` would silently set
/// another puzzle.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u64>,
    name: Option<String>,
    name_zh: Option<String>,
    author: Option<String>,
    tip: Option<String>,
    tip_zh: Option<String>,
    grid: Spanned<String>,
    goal: Option<Spanned<String>>,
    horizontal: Option<String>,
    vertical: Option<String>,
    cars: Option<bool>,
    format: Option<Format>,
    #[serde(default)]
    legend: Legend,
    hints: Option<bool>,
}

#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<u64>>,
}

/// Returns whether some line of `text` sets one of a layout file's main keys.
pub(super) fn is_toml(text: &str) -> bool {
    text.lines().filter_map(|line| line.split_once(['=', '＝'])).any(|(key, _)| {
        let key = key.trim().trim_matches('"');
        ["grid", "goal", "name", "name_zh", "version", "hints"]
            .iter()
            .any(|known| key.eq_ignore_ascii_case(known))
    })
}

/// Parses a TOML file, refusing it if its `version` is above `known`.
pub(super) fn parse<T: DeserializeOwned>(text: &str, known: u64) -> Result<T, ReadError> {
    let syntax = |error: toml::de::Error| ReadError {
        fault: Fault::Syntax(Plain::new(error.message(), 200)),
        span: error.span(),
    };
    if let Some(version) = toml::from_str::<Header>(text)
        .map_err(syntax)?
        .version
        .filter(|version| *version.get_ref() > known)
    {
        return Err(Fault::Version(*version.get_ref()).at(version.span()));
    }
    toml::from_str(text).map_err(syntax)
}

/// Returns whether `line` begins one of several layouts.
pub(super) fn is_header(line: &str) -> bool {
    line.trim_start().starts_with(HEADER)
}

/// Reads one layout. `folder` is the convention of the folder that the file is in.
pub(super) fn read(text: &str, folder: &Convention) -> Result<Document, ReadError> {
    if let several @ 2.. = text.lines().filter(|line| is_header(line)).count() {
        return Err(Fault::SeveralBoards(several).into());
    }
    let text = &text.replacen(HEADER, &" ".repeat(HEADER.len()), 1);
    let file: File = parse(text, VERSION)?;
    let document = file
        .board(text, folder)
        .map_err(|error| ReadError { span: error.span.or(Some(file.grid.span())), ..error })?;
    Ok(Document {
        name: file.name.as_deref().and_then(super::name).or(document.name),
        name_zh: file.name_zh.as_deref().and_then(super::name).or(document.name_zh),
        author: file.author.as_deref().and_then(super::name),
        tips: [file.tip, file.tip_zh].map(|tip| Plain::new(&tip?, MAX_TIP_CHARS).unless_empty()),
        hints: file.hints.unwrap_or(true),
        ..document
    })
}

impl File {
    /// Reads the board. If no goal or axes are given, `grid` may be in any of [`Format::PICTURES`].
    fn board(&self, text: &str, folder: &Convention) -> Result<Document, ReadError> {
        let (grid, bound) = (lines_of(&self.grid, text), [&self.horizontal, &self.vertical]);
        let has_goal_car =
            self.cars == Some(true) && self.legend.symbols(Role::Goal).next().is_some();
        if self.goal.is_none() && (self.cars.is_none() || has_goal_car) && bound == [&None; 2] {
            return self.bare_board(&grid, folder);
        }
        let goal = self.goal.as_ref().map(|goal| lines_of(goal, text));
        let mut picture = Picture::of_parts(grid, goal.as_deref(), None, &self.legend)?;
        picture.axes.are_lengthwise = self.cars == Some(true);
        for (symbols, axis) in bound.into_iter().zip(Axis::BOTH) {
            picture.axes.name(symbols.as_deref().unwrap_or_default(), axis);
        }
        let arrows =
            self.format.is_none().then(|| courses::arrows_beside_a_goal(&picture, &self.legend));
        arrows.flatten().unwrap_or_else(|| self.legend.read(&picture))
    }

    /// Reads a `grid` that has no goal or axes. The file's own `format` or `legend` comes first.
    /// The folder's applies unless `grid` is plainly a grid, so that generated files and the
    /// built-in levels can share any folder.
    fn bare_board(&self, grid: &[Line], folder: &Convention) -> Result<Document, ReadError> {
        let (text, plain) = (self.grid.get_ref(), Convention::default());
        let own =
            Convention { format: self.format, legend: self.legend.clone(), expects_grid: true };
        let format = folder.format.filter(|format| Format::PICTURES.contains(format));
        let folder = Convention { format, legend: folder.legend.clone(), expects_grid: true };
        let input = |convention| Input::new(text, grid.to_vec(), convention, &super::built_in);
        let follows_folder = own.format.is_none()
            && own.legend.is_empty()
            && own != folder
            && !input(&folder).is_grid_beyond_the_legend();
        let reading =
            readers::read(&input(if follows_folder { &folder } else { &own }), &Format::PICTURES);
        reading.or_else(|error| match code::is_code(text.trim()) {
            true => readers::read(&input(&plain), &[Format::Code]),
            false => Err(error),
        })
    }
}

/// Writes `layout` as TOML keys. Its pieces must be all free or all cars.
#[cfg(feature = "server")]
pub fn write(layout: &crate::puzzle::Layout) -> String {
    use super::grid;

    let picture = |key: &str, rows: Vec<String>| {
        let spaced = |row: &String| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
        format!(
            "{key} = \"\"\"\n{}\n\"\"\"\n",
            rows.iter().map(spaced).collect::<Vec<_>>().join("\n")
        )
    };
    let mut keys = picture("grid", grid::rows(layout, layout.start()));
    if !layout.is_traditional() {
        keys += &picture("goal", grid::target_rows(layout));
    }
    if layout.has_axes() {
        keys += "cars = true\n";
    }
    keys
}

/// Splits a TOML string into lines, with offsets into `text`. If the string has escapes, every
/// offset is that of its start.
fn lines_of(value: &Spanned<String>, text: &str) -> Vec<Line> {
    let start = value.span().start;
    if let Some(offset) = text.get(value.span()).and_then(|written| written.find(value.get_ref())) {
        return lines::split(value.get_ref(), start + offset);
    }
    let mut lines = lines::split(value.get_ref(), 0);
    for c in lines.iter_mut().flat_map(|line| &mut line.chars) {
        c.offset = start;
    }
    lines
}
