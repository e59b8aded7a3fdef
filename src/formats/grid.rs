//! A layout as a picture: a symbol for each cell, and another picture for the goal.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::{self, Line};
use super::sheet::{self, Mark, Rows};
use super::{Document, Fault, ReadError, numbering, title};
use crate::puzzle::{
    Cell, Draft, DraftPiece, Layout, LayoutError, MAX_SIDE, Piece, PieceId, Position, Tile,
};
use crate::text::{self, Plain};

/// Parts the grid from its goal where there is no TOML to do so.
const GOAL_MARKER: &str = "goal:";

/// Adds a picture of the floor, for the gates that pieces cover in the grid.
const FLOOR_MARKER: &str = "floor:";

pub(super) fn read_with_inline_goal(mut lines: Vec<Line>) -> Result<Document, ReadError> {
    let floor = split_off(&mut lines, FLOOR_MARKER);
    let goal = split_off(&mut lines, GOAL_MARKER);
    read(&lines, goal.as_deref(), floor.as_deref())
}

/// Takes from `lines` all that follows `marker`, if it is there.
fn split_off(lines: &mut Vec<Line>, marker: &str) -> Option<Vec<Line>> {
    let is_marker = |chars: &[lines::Char]| {
        chars.iter().map(|c| c.value.to_ascii_lowercase()).eq(marker.chars())
    };
    let (index, start) = lines.iter().enumerate().find_map(|(index, line)| {
        Some((index, line.chars.windows(marker.len()).position(is_marker)?))
    })?;
    let mut rest = lines.split_off(index);
    let before: Vec<_> = rest[0].chars.drain(..start + marker.len()).take(start).collect();
    lines.push(Line { chars: before, blanks_below: Vec::new() });
    for part in [lines, &mut rest] {
        part.retain(|line| !line.trimmed().is_empty());
    }
    Some(rest)
}

pub(super) fn read(
    grid: &[Line],
    goal: Option<&[Line]>,
    floor: Option<&[Line]>,
) -> Result<Document, ReadError> {
    // Room for a title, and for cells that are written wide.
    let is_huge = |lines: &[Line]| {
        lines.len() > 2 * MAX_SIDE || lines.iter().any(|line| line.trimmed().len() > 8 * MAX_SIDE)
    };
    if is_huge(grid) || goal.into_iter().chain(floor).any(is_huge) {
        return Err(Fault::from(LayoutError::TooLarge).into());
    }
    let goal = goal.filter(|lines| !lines.is_empty()).map(sheet::cut).transpose()?;
    let (title, rows) = title::grid_below(grid, goal.as_ref().map(Vec::len))?;
    if let ([row], [line], None) = (rows.as_slice(), grid, &goal) {
        return Err(Fault::OneLine(row.len()).at(line.span()));
    }
    let picture = Picture::new(rows, goal, floor.map(sheet::cut).transpose()?)?;
    let layout = picture.layout()?;
    let mut document = Document { letters: picture.letters(&layout), ..layout.into() };
    let title = title.map(|line| line.trimmed().iter().map(|c| c.written).collect::<String>());
    if let Some(title) = title {
        let name = if title.chars().any(text::is_han) {
            &mut document.name_zh
        } else {
            &mut document.name
        };
        *name = super::name(title.trim_end_matches([',', ';', '\t']));
    }
    Ok(document)
}

/// A grid and its goal, of one size, with each symbol in its one spelling.
struct Picture {
    rows: Rows,
    goal: Option<Rows>,
    floor: Option<Rows>,
    zero_is_empty: bool,
}

impl Picture {
    fn new(mut rows: Rows, mut goal: Option<Rows>, floor: Option<Rows>) -> Result<Self, ReadError> {
        let (height, width) = (rows.len(), rows.first().map_or(0, Vec::len));
        if height > MAX_SIDE || width > MAX_SIDE {
            return Err(ReadError { fault: LayoutError::TooLarge.into(), span: first_span(&rows) });
        }
        if let Some(goal) =
            goal.iter().chain(&floor).find(|goal| goal.len() != height || goal[0].len() != width)
        {
            return Err(ReadError {
                fault: Fault::GoalSize { width, height },
                span: first_span(goal),
            });
        }
        let written: Vec<_> =
            rows.iter().flatten().filter_map(|mark| mark.symbol.chars().next()).collect();
        for mark in rows.iter_mut().chain(goal.iter_mut().flatten()).flatten() {
            mark.symbol = spelling(&mark.symbol, &written).ok_or_else(|| {
                Fault::Symbol(Plain::quote(&mark.symbol.escape_debug().to_string()))
                    .at(mark.span.clone())
            })?;
        }
        let zero_is_empty = !rows.iter().flatten().any(Mark::is_empty_cell);
        Ok(Self { rows, goal, floor, zero_is_empty })
    }

    fn piece_symbol<'a>(&self, mark: &'a Mark) -> Option<&'a str> {
        let symbol = mark.symbol.as_str();
        let is_floor = mark.is_empty_cell()
            || matches!(symbol, "#" | "-")
            || (symbol == "0" && self.zero_is_empty);
        (!is_floor).then_some(symbol)
    }

    fn layout(&self) -> Result<Layout, ReadError> {
        let mut draft = Draft {
            width: self.rows.first().map_or(0, Vec::len),
            floor: Vec::new(),
            pieces: Vec::new(),
        };
        let mut symbols = Vec::new();
        let mut known = HashMap::new();
        for (cell, mark) in cells(&self.rows) {
            draft.floor.push(match mark.symbol.as_str() {
                "#" => Tile::Wall,
                "-" => Tile::Gate,
                _ => Tile::Open,
            });
            let Some(symbol) = self.piece_symbol(mark) else { continue };
            let is_always_single = matches!(symbol, "卒" | "兵");
            let index = if is_always_single {
                symbols.len()
            } else {
                *known.entry(symbol).or_insert(symbols.len())
            };
            if index == symbols.len() {
                symbols.push(symbol);
                draft.pieces.push(DraftPiece::default());
            }
            draft.pieces[index].cells.push(cell);
        }
        for (tile, _) in draft
            .floor
            .iter_mut()
            .zip(self.floor.iter().flatten().flatten())
            .filter(|(_, mark)| mark.symbol == "-")
        {
            *tile = Tile::Gate;
        }
        draft.check_pieces().map_err(|error| self.blame(error))?;
        match &self.goal {
            Some(goal) => self.set_goal(&mut draft, goal, &symbols)?,
            None => draft.set_usual_goal().map_err(|error| self.blame(error))?,
        }
        numbering::label(&mut draft.pieces, &symbols);
        Layout::new(draft).map_err(|error| self.blame(error))
    }

    fn letters(&self, layout: &Layout) -> Vec<Option<char>> {
        let letter = |(id, piece): (PieceId, &Piece)| {
            let Cell { row, col } = piece.shape.at(layout.start().anchor(id)).next()?;
            let symbol = &self.rows[usize::from(row)][usize::from(col)].symbol;
            symbol.parse().ok().filter(char::is_ascii_alphabetic)
        };
        layout.pieces().map(letter).collect()
    }

    fn set_goal(&self, draft: &mut Draft, goal: &Rows, symbols: &[&str]) -> Result<(), ReadError> {
        for (cell, mark) in cells(goal) {
            let Some(symbol) = self.piece_symbol(mark) else { continue };
            let mut owners =
                symbols.iter().zip(&mut draft.pieces).filter(|(owner, _)| **owner == symbol);
            match (owners.next(), owners.next()) {
                (Some((_, piece)), None) => piece.goal.push(cell),
                _ => return Err(Fault::GoalPiece(Plain::quote(symbol)).at(mark.span.clone())),
            }
        }
        Ok(())
    }

    /// Points at the cell that `error` is about, or else at the grid's first.
    fn blame(&self, error: LayoutError) -> ReadError {
        let (rows, cell) = match (error, &self.goal) {
            (LayoutError::GoalShape(cell) | LayoutError::GoalOnWall(cell), Some(goal)) => {
                (goal, cell)
            }
            (LayoutError::GoalOnWall(_), None) => {
                return ReadError {
                    fault: LayoutError::NoCentre.into(),
                    span: first_span(&self.rows),
                };
            }
            (
                LayoutError::Split(cell)
                | LayoutError::TwoSquares(cell)
                | LayoutError::OffFloor(cell),
                _,
            ) => (&self.rows, cell),
            _ => return ReadError { fault: error.into(), span: first_span(&self.rows) },
        };
        let mark = &rows[usize::from(cell.row)][usize::from(cell.col)];
        Fault::of_piece(&mark.symbol, error).at(mark.span.clone())
    }
}

fn first_span(rows: &Rows) -> Option<Range<usize>> {
    rows.iter().flatten().map(|mark| mark.span.clone()).find(|span| !span.is_empty())
}

fn cells(rows: &Rows) -> impl Iterator<Item = (Cell, &Mark)> {
    (0..).zip(rows).flat_map(|(row, marks)| {
        (0..).zip(marks).map(move |(col, mark)| (Cell::new(row, col), mark))
    })
}

/// The one way to write `symbol` in a grid that also has `written`, unless it is no symbol at all.
fn spelling(symbol: &str, written: &[char]) -> Option<String> {
    let chars: Vec<_> = symbol.chars().collect();
    match chars.as_slice() {
        [] => Some(String::new()),
        // Both halves of a name are one piece, but 云 with no 赵 in sight is a piece of its own.
        &[c] if text::is_visible(c) => {
            let general = numbering::general(c);
            let is_joined =
                written.iter().any(|&other| other != c && numbering::general(other) == general);
            Some(if is_joined || "張關趙黃馬".contains(c) { general } else { c }.into())
        }
        &[first, second]
            if text::is_han(first) && numbering::general(first) == numbering::general(second) =>
        {
            Some(numbering::general(first).into())
        }
        _ => (chars.len() <= 3 && chars.iter().all(|c| c.is_alphanumeric()))
            .then(|| symbol.to_owned()),
    }
}

/// The symbol that stands for each piece: its number where all have one digit, else a letter.
fn symbols(layout: &Layout) -> impl Fn(PieceId) -> char {
    // With no empty cell to show otherwise, a 0 would be read as one.
    let has_empty = layout.cells().any(|cell| {
        layout.tile(cell) == Some(Tile::Open) && layout.start().occupant(layout, cell).is_none()
    });
    let in_digits = has_empty && layout.pieces().all(|(_, piece)| piece.label.number < 10);
    let mut symbols = vec!['?'; layout.pieces().count()];
    for ((id, piece), letter) in
        layout.pieces_by_number().zip(('A'..='Z').chain('a'..='z').chain('Ā'..='ſ'))
    {
        symbols[id.index()] =
            if in_digits { char::from(b'0' + piece.label.number) } else { letter };
    }
    move |id: PieceId| symbols[id.index()]
}

fn draw(layout: &Layout, symbol_at: impl Fn(Cell) -> char) -> Vec<String> {
    (0..layout.height())
        .map(|row| (0..layout.width()).map(|col| symbol_at(Cell::new(row, col))).collect())
        .collect()
}

fn floor_symbol(layout: &Layout, cell: Cell) -> char {
    layout.tile(cell).map_or('#', Tile::symbol)
}

pub fn floor_rows(layout: &Layout) -> Vec<String> {
    draw(layout, |cell| floor_symbol(layout, cell))
}

pub fn rows(layout: &Layout, position: &Position) -> Vec<String> {
    let symbol = symbols(layout);
    draw(layout, |cell| {
        position.occupant(layout, cell).map_or_else(|| floor_symbol(layout, cell), &symbol)
    })
}

/// Where the goal pieces must end, and nothing else.
pub fn target_rows(layout: &Layout) -> Vec<String> {
    let symbol = symbols(layout);
    let goals: HashMap<_, _> = layout.goal_cells().collect();
    draw(layout, |cell| goals.get(&cell).map_or('.', |&piece| symbol(piece)))
}

/// `position` on one line, with as much of the goal and floor as does not go without saying.
pub fn write(layout: &Layout, position: &Position) -> String {
    let mut parts = vec![rows(layout, position).join("/")];
    if !layout.is_traditional() {
        parts.push(format!("{GOAL_MARKER} {}", target_rows(layout).join("/")));
    }
    if layout.cells().any(|cell| {
        layout.tile(cell) == Some(Tile::Gate) && position.occupant(layout, cell).is_some()
    }) {
        parts.push(format!("{FLOOR_MARKER} {}", floor_rows(layout).join("/")));
    }
    parts.join(" ")
}
