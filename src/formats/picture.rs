//! A layout as rows of symbols, with pictures of its goal and floor. Most formats are read by
//! rewriting a picture until it has one symbol for each piece.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::{self, Char, Line};
use super::sheet::{self, Rows, WrittenCell};
use super::{Document, Fault, Legend, ReadError, grid, margins, numbering, title};
use crate::puzzle::{
    Axis, Cell, Draft, DraftPiece, Layout, LayoutError, MAX_SIDE, Piece, PieceId, Shape, Tile,
};
use crate::text::{self, Plain};

#[derive(Clone, Default)]
pub struct Picture {
    title: Option<Plain>,
    rows: Rows,
    goal: Option<Rows>,
    floor: Option<Rows>,
    pub axes: Axes,
}

/// Which pieces are bound to an axis.
#[derive(Clone, Default)]
pub struct Axes {
    /// The pieces that are bound explicitly, by symbol.
    pub named: Vec<(String, Axis)>,
    /// Whether every other oblong piece is bound to the axis of its longer side.
    pub are_lengthwise: bool,
}

impl Axes {
    /// Binds `symbols` to `axis`. They need separators only if one is longer than a character.
    pub fn name(&mut self, symbols: &str, axis: Axis) {
        let words: Vec<_> = symbols.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [solid] if !symbols.contains(',') => {
                self.named.extend(solid.chars().map(|symbol| (symbol.into(), axis)))
            }
            _ => self.named.extend(words.into_iter().map(|symbol| (symbol.to_owned(), axis))),
        }
    }
}

impl Picture {
    /// Parses a grid, and the goal, floor and axes that may follow it.
    pub fn cut(mut lines: Vec<Line>, legend: &Legend) -> Result<Self, ReadError> {
        let mut axes = Axes::default();
        for axis in [Axis::Vertical, Axis::Horizontal] {
            for line in split_off(&mut lines, &grid::axis_marker(axis)).unwrap_or_default() {
                axes.name(&line.text(), axis);
            }
        }
        let floor = split_off(&mut lines, grid::FLOOR_MARKER);
        let goal = split_off(&mut lines, grid::GOAL_MARKER);
        Ok(Self { axes, ..Self::of_parts(lines, goal.as_deref(), floor.as_deref(), legend)? })
    }

    pub fn of_parts(
        grid: Vec<Line>,
        goal: Option<&[Line]>,
        floor: Option<&[Line]>,
        legend: &Legend,
    ) -> Result<Self, ReadError> {
        let grid = if goal.is_none() { margins::unbracketed(grid) } else { grid };
        // The limits leave room for a title, and for cells that take several characters.
        let is_huge = |lines: &[Line]| {
            lines.len() > 2 * MAX_SIDE
                || lines.iter().any(|line| line.trimmed().len() > 8 * MAX_SIDE)
        };
        if is_huge(&grid) || goal.into_iter().chain(floor).any(is_huge) {
            return Err(Fault::from(LayoutError::TooLarge).into());
        }
        let goal_lines = goal.filter(|lines| !lines.is_empty());
        if legend.role("").is_some() && margins::has_blank_cells(&grid) {
            return Self::with_blank_cells(&grid, goal_lines);
        }
        let goal = goal_lines.map(sheet::cut).transpose()?;
        let goal_height = goal.as_ref().map(Vec::len);
        let grid =
            if goal_height == Some(grid.len()) { grid } else { margins::without_size(grid)? };
        let grid = margins::without_blank_rows(grid, goal_height)?;
        let (title, rows) = title::grid_below(&grid, goal_height)?;
        if let ([row], [line], None) = (rows.as_slice(), grid.as_slice(), &goal) {
            return Err(Fault::OneLine(row.len()).at(line.span()));
        }
        margins::check_indents(&grid, goal_lines, &rows)?;
        let floor = floor.map(sheet::cut).transpose()?;
        Self { title: title.and_then(name), rows, goal, floor, axes: Axes::default() }.checked()
    }

    /// Parses a board whose blanks are declared to be cells, keeping each character in its column.
    fn with_blank_cells(grid: &[Line], goal: Option<&[Line]>) -> Result<Self, ReadError> {
        let cut = |lines: &[Line]| {
            let rows: Vec<_> = lines.iter().map(Line::without_trailing_blanks).collect();
            let indent = |row: &&[Char]| row.iter().take_while(|c| c.is_space()).count();
            sheet::by_character(rows.iter().copied(), rows.iter().map(indent).min().unwrap_or(0))
        };
        let (title, grid) = title::above_blank_cells(grid, goal.map(<[Line]>::len))?;
        let picture = Self {
            title: title.and_then(name),
            rows: cut(grid),
            goal: goal.map(cut),
            ..Self::default()
        };
        picture.checked()
    }

    /// Checks the size of the grid, and that the goal and the floor have the same.
    fn checked(self) -> Result<Self, ReadError> {
        let (height, width) = self.size();
        if height > MAX_SIDE || width > MAX_SIDE {
            let span = first_span(&self.rows);
            return Err(ReadError { fault: LayoutError::TooLarge.into(), span });
        }
        let mut others = self.goal.iter().chain(&self.floor);
        match others.find(|rows| rows.len() != height || rows[0].len() != width) {
            Some(rows) => {
                Err(ReadError { fault: Fault::GoalSize { width, height }, span: first_span(rows) })
            }
            None => Ok(self),
        }
    }

    /// Creates a picture with a cell for each character. Short rows are padded with blanks.
    pub fn of_chars<'a>(rows: impl Iterator<Item = &'a [Char]>, title: Option<&Line>) -> Self {
        Self { title: title.and_then(name), rows: sheet::by_character(rows, 0), ..Self::default() }
    }

    pub fn drawn((height, width): (u8, u8), symbol: impl Fn(Cell) -> String) -> Self {
        let entry = |row, col| WrittenCell { symbol: symbol(Cell::new(row, col)), span: 0..0 };
        Self {
            rows: (0..height).map(|row| (0..width).map(|col| entry(row, col)).collect()).collect(),
            ..Self::default()
        }
    }

    pub fn is_bare(&self) -> bool {
        self.goal.is_none() && self.floor.is_none() && self.axes.named.is_empty()
    }

    pub fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    /// Returns each different symbol, in the order of first appearance.
    pub fn alphabet(&self) -> Vec<&str> {
        let mut alphabet = Vec::new();
        for (_, symbol) in self.symbols() {
            if !alphabet.contains(&symbol) {
                alphabet.push(symbol);
            }
        }
        alphabet
    }

    /// Returns whether `symbol` is an empty cell here. A 0 is one only if no other symbol is.
    pub fn means_empty(&self, symbol: &str) -> bool {
        sheet::is_empty_symbol(symbol)
            || (symbol == "0" && !self.rows.iter().flatten().any(WrittenCell::is_empty_cell))
    }

    /// Locates `fault` where `cell` is written.
    pub fn fault_at(&self, cell: Cell, fault: Fault) -> ReadError {
        fault.at(self.rows[usize::from(cell.row)][usize::from(cell.col)].span.clone())
    }

    /// Returns the height and width.
    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    pub fn symbol(&self, cell: Cell) -> Option<&str> {
        Some(&self.rows.get(usize::from(cell.row))?.get(usize::from(cell.col))?.symbol)
    }

    /// Returns each cell with its symbol, in reading order.
    pub fn symbols(&self) -> impl Iterator<Item = (Cell, &str)> {
        cells(&self.rows).map(|(cell, entry)| (cell, entry.symbol.as_str()))
    }

    pub fn cells_of(&self, wanted: &str) -> Vec<Cell> {
        self.symbols().filter_map(|(cell, symbol)| (symbol == wanted).then_some(cell)).collect()
    }

    pub fn respelt(&self, respell: impl Fn(Cell, &str) -> String) -> Self {
        let mut picture = self.clone();
        for (row, entries) in (0..).zip(&mut picture.rows) {
            for (col, entry) in (0..).zip(entries) {
                entry.symbol = respell(Cell::new(row, col), &entry.symbol);
            }
        }
        picture
    }

    /// Sets the goal. `symbol` returns the piece that must end on a cell.
    pub fn set_goal(&mut self, symbol: impl Fn(Cell) -> Option<String>) {
        self.goal =
            Some(self.respelt(|cell, _| symbol(cell).unwrap_or_else(|| ".".to_owned())).rows);
    }

    /// Sets the goal of the piece `symbol` to the one placement, clear of walls, that satisfies
    /// `is_goal`. Returns `None` unless there is exactly one.
    pub fn with_goal_where(
        mut self,
        symbol: &str,
        is_goal: impl Fn(&[Cell]) -> bool,
    ) -> Option<Self> {
        let (shape, _) = Shape::of(&self.cells_of(symbol));
        let is_clear = |cells: &[Cell]| {
            cells.iter().all(|&cell| self.symbol(cell).is_some_and(|there| there != "#"))
        };
        let placements = self.symbols().map(|(anchor, _)| shape.at(anchor).collect::<Vec<_>>());
        let goals: Vec<_> =
            placements.filter(|cells| is_clear(cells) && is_goal(cells)).take(2).collect();
        let [goal] = goals.as_slice() else { return None };
        self.set_goal(|cell| goal.contains(&cell).then(|| symbol.to_owned()));
        Some(self)
    }

    /// Sets the usual goal, at the bottom centre, for the 2x2 that is written `symbol`.
    pub fn with_usual_goal(self, symbol: &str) -> Result<Self, ReadError> {
        let (height, width) = self.size();
        let is_exit = |cells: &[Cell]| {
            let Cell { row, col } = cells[0];
            usize::from(row) + 2 == height && 2 * usize::from(col) + 2 == width
        };
        Ok(self.with_goal_where(symbol, is_exit).ok_or(Fault::from(LayoutError::NoCentre))?)
    }

    pub fn is_one_piece(&self, symbol: &str) -> bool {
        let cells = self.cells_of(symbol);
        !cells.is_empty() && Shape::of(&cells).0.first_detached().is_none()
    }

    /// Converts the picture to a layout, taking each symbol as one piece.
    pub fn document(mut self) -> Result<Document, ReadError> {
        let written: Vec<_> =
            self.rows.iter().flatten().filter_map(|entry| entry.symbol.chars().next()).collect();
        for entry in self.rows.iter_mut().chain(self.goal.iter_mut().flatten()).flatten() {
            entry.symbol = spelling(&entry.symbol, &written).ok_or_else(|| {
                Fault::Symbol(Plain::quote(&entry.symbol.escape_debug().to_string()))
                    .at(entry.span.clone())
            })?;
        }
        if self.means_empty("0") {
            for entry in self
                .rows
                .iter_mut()
                .chain(self.goal.iter_mut().flatten())
                .flatten()
                .filter(|entry| entry.symbol == "0")
            {
                entry.symbol.clear();
            }
        }
        let layout = self.layout()?;
        Ok(Document { letters: self.letters(&layout), ..layout.into() }.titled(self.title))
    }

    fn bind(&self, draft: &mut Draft, symbols: &[&str]) -> Result<(), ReadError> {
        for piece in draft.pieces.iter_mut().filter(|_| self.axes.are_lengthwise) {
            piece.axis = Axis::along(&Shape::of(&piece.cells).0);
        }
        for (symbol, axis) in &self.axes.named {
            let index = symbols.iter().position(|own| own == symbol);
            draft.pieces[index.ok_or_else(|| Fault::AxisPiece(Plain::quote(symbol)))?].axis =
                Some(*axis);
        }
        Ok(())
    }

    fn layout(&self) -> Result<Layout, ReadError> {
        let mut draft = Draft {
            width: self.rows.first().map_or(0, Vec::len),
            floor: Vec::new(),
            pieces: Vec::new(),
        };
        let mut symbols = Vec::new();
        let mut known = HashMap::new();
        for (cell, entry) in cells(&self.rows) {
            draft.floor.push(match entry.symbol.as_str() {
                "#" => Tile::Wall,
                "-" => Tile::Gate,
                _ => Tile::Open,
            });
            let Some(symbol) = piece_symbol(entry) else { continue };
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
            .filter(|(_, entry)| entry.symbol == "-")
        {
            *tile = Tile::Gate;
        }
        draft.check_pieces().map_err(|error| self.locate(error))?;
        match &self.goal {
            Some(goal) => self.copy_goal(&mut draft, goal, &symbols)?,
            None => draft.set_usual_goal().map_err(|error| self.locate(error))?,
        }
        self.bind(&mut draft, &symbols)?;
        numbering::label(&mut draft.pieces, &symbols);
        Layout::new(draft).map_err(|error| self.locate(error))
    }

    fn letters(&self, layout: &Layout) -> Vec<Option<char>> {
        let letter = |(id, piece): (PieceId, &Piece)| {
            let Cell { row, col } = piece.shape.at(layout.start().anchor(id)).next()?;
            let symbol = &self.rows[usize::from(row)][usize::from(col)].symbol;
            symbol.parse().ok().filter(char::is_ascii_alphabetic)
        };
        layout.pieces().map(letter).collect()
    }

    fn copy_goal(&self, draft: &mut Draft, goal: &Rows, symbols: &[&str]) -> Result<(), ReadError> {
        for (cell, entry) in cells(goal) {
            let Some(symbol) = piece_symbol(entry) else { continue };
            let mut owners =
                symbols.iter().zip(&mut draft.pieces).filter(|(owner, _)| **owner == symbol);
            match (owners.next(), owners.next()) {
                (Some((_, piece)), None) => piece.goal.push(cell),
                _ => return Err(Fault::GoalPiece(Plain::quote(symbol)).at(entry.span.clone())),
            }
        }
        Ok(())
    }

    /// Locates `error` at the cell that it is about, or else at the grid's first cell.
    fn locate(&self, error: LayoutError) -> ReadError {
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
        let entry = &rows[usize::from(cell.row)][usize::from(cell.col)];
        Fault::of_piece(&entry.symbol, error).at(entry.span.clone())
    }
}

fn piece_symbol(entry: &WrittenCell) -> Option<&str> {
    let symbol = entry.symbol.as_str();
    (!entry.is_empty_cell() && !matches!(symbol, "#" | "-")).then_some(symbol)
}

fn name(title: &Line) -> Option<Plain> {
    let written: String = title.trimmed().iter().map(|c| c.written).collect();
    super::name(written.trim_end_matches([',', ';', '\t']))
}

/// Removes `marker` and all that follows it from `lines`, and returns what followed.
fn split_off(lines: &mut Vec<Line>, marker: &str) -> Option<Vec<Line>> {
    let is_marker = |chars: &[lines::Char]| {
        chars.iter().map(|c| c.value.to_ascii_lowercase()).eq(marker.chars())
    };
    let (index, start) = lines.iter().enumerate().find_map(|(index, line)| {
        Some((index, line.chars.windows(marker.len()).position(is_marker)?))
    })?;
    let mut rest = lines.split_off(index);
    let before: Vec<_> = rest[0].chars.drain(..start + marker.len()).take(start).collect();
    rest[0].follows_text = true;
    lines.push(Line::new(before));
    for part in [lines, &mut rest] {
        part.retain(|line| !line.trimmed().is_empty());
    }
    Some(rest)
}

fn first_span(rows: &Rows) -> Option<Range<usize>> {
    rows.iter().flatten().map(|entry| entry.span.clone()).find(|span| !span.is_empty())
}

fn cells(rows: &Rows) -> impl Iterator<Item = (Cell, &WrittenCell)> {
    (0..).zip(rows).flat_map(|(row, entries)| {
        (0..).zip(entries).map(move |(col, entry)| (Cell::new(row, col), entry))
    })
}

/// Normalises `symbol`, in a grid whose cells begin with the characters `written`. Returns `None`
/// if it is not a valid symbol.
fn spelling(symbol: &str, written: &[char]) -> Option<String> {
    let chars: Vec<_> = symbol.chars().collect();
    match chars.as_slice() {
        [] | ['-', '1'] => Some(String::new()),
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
