//! Cells, directions and shapes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A square of the board, counted from 0 at the top left. Cells sort in reading order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Cell {
    pub row: u8,
    pub col: u8,
}

impl Cell {
    pub const fn new(row: u8, col: u8) -> Self {
        Self { row, col }
    }

    /// Returns the neighbouring cell. Off the top or left, it wraps to a cell far outside any
    /// board.
    pub fn toward(self, direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::new(self.row.wrapping_sub(1), self.col),
            Direction::Down => Self::new(self.row.wrapping_add(1), self.col),
            Direction::Left => Self::new(self.row, self.col.wrapping_sub(1)),
            Direction::Right => Self::new(self.row, self.col.wrapping_add(1)),
        }
    }
}

/// Prints the row and column counted from 1.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", u16::from(self.row) + 1, u16::from(self.col) + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// Every direction, in the order of the console game's codes 1 to 4.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Up => 'u',
            Self::Down => 'd',
            Self::Left => 'l',
            Self::Right => 'r',
        }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }
}

/// The only line along which a piece may slide, as for a car in Rush Hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    pub fn of(direction: Direction) -> Self {
        match direction {
            Direction::Left | Direction::Right => Self::Horizontal,
            Direction::Up | Direction::Down => Self::Vertical,
        }
    }

    /// Returns the axis of the shape's longer side, or `None` if its sides are equal.
    pub fn along(shape: &Shape) -> Option<Self> {
        let (rows, cols) = shape.extent();
        (rows != cols).then_some(if cols > rows { Self::Horizontal } else { Self::Vertical })
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Horizontal => "horizontal",
            Self::Vertical => "vertical",
        }
    }

    /// Returns the symbols drawn before and after the number of a piece bound to this axis.
    pub fn arrows(self) -> [char; 2] {
        match self {
            Self::Horizontal => ['<', '>'],
            Self::Vertical => ['^', 'v'],
        }
    }
}

/// A piece's cells in reading order, relative to its anchor: the top left of its bounding box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    cells: Box<[Cell]>,
    extent: (u8, u8),
}

impl Shape {
    /// Returns the shape that `cells` form, and its anchor.
    pub fn of(cells: &[Cell]) -> (Self, Cell) {
        let top = cells.iter().map(|cell| cell.row).min().unwrap_or(0);
        let left = cells.iter().map(|cell| cell.col).min().unwrap_or(0);
        let mut offsets: Box<[Cell]> =
            cells.iter().map(|cell| Cell::new(cell.row - top, cell.col - left)).collect();
        offsets.sort_unstable();
        let extent = offsets
            .iter()
            .fold((0, 0), |(rows, cols), cell| (rows.max(cell.row + 1), cols.max(cell.col + 1)));
        (Self { cells: offsets, extent }, Cell::new(top, left))
    }

    pub fn rectangle(rows: u8, cols: u8) -> Self {
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| Cell::new(row, col)));
        Self { cells: cells.collect(), extent: (rows, cols) }
    }

    /// Returns the cells covered when anchored at `anchor`, in reading order.
    pub fn at(&self, anchor: Cell) -> impl Iterator<Item = Cell> + '_ {
        self.cells.iter().map(move |offset| {
            Cell::new(anchor.row.saturating_add(offset.row), anchor.col.saturating_add(offset.col))
        })
    }

    pub fn area(&self) -> usize {
        self.cells.len()
    }

    /// Returns the height and width of the bounding box.
    pub fn extent(&self) -> (u8, u8) {
        self.extent
    }

    pub fn is_rectangle(&self, rows: u8, cols: u8) -> bool {
        self.area() == usize::from(rows) * usize::from(cols) && self.extent() == (rows, cols)
    }

    /// Returns whether the shape is one of the traditional board's: a single, a domino or the 2x2.
    pub fn is_traditional(&self) -> bool {
        let (rows, cols) = self.extent();
        rows.max(cols) <= 2 && self.is_rectangle(rows, cols)
    }

    /// Returns whether the shape is its own left-right mirror image.
    pub fn is_symmetric(&self) -> bool {
        let (_, cols) = self.extent();
        self.cells
            .iter()
            .all(|cell| self.cells.binary_search(&Cell::new(cell.row, cols - 1 - cell.col)).is_ok())
    }

    /// Returns the index of the first cell that is not connected to cell 0 by shared edges.
    pub fn first_detached(&self) -> Option<usize> {
        let mut joined = vec![false; self.area()];
        let mut pending: Vec<_> = self.cells.first().copied().into_iter().collect();
        while let Some(cell) = pending.pop() {
            if let Ok(index) = self.cells.binary_search(&cell)
                && !std::mem::replace(&mut joined[index], true)
            {
                pending.extend(Direction::ALL.map(|direction| cell.toward(direction)));
            }
        }
        joined.iter().position(|&is_joined| !is_joined)
    }
}
