//! Reads a picture by a legend: cuts the cells of each symbol into the pieces that the legend
//! declares.

use std::collections::HashMap;

use super::picture::Picture;
use super::{Document, Fault, Legend, ReadError, Role};
use crate::puzzle::{Cell, Shape};
use crate::text::{self, Plain};

impl Legend {
    /// Returns whether the legend gives a shape to any symbol that `picture` uses.
    pub(super) fn gives_shapes_to(&self, picture: &Picture) -> bool {
        picture
            .symbols()
            .any(|(_, symbol)| self.role(symbol).is_some_and(|role| Role::SHAPES.contains(&role)))
    }

    /// Reads `picture`, in which each symbol that the legend does not mention is one piece.
    pub(super) fn read(&self, picture: &Picture) -> Result<Document, ReadError> {
        if self.is_empty() {
            return picture.clone().document();
        }
        let mut respelt = self.respell(picture)?;
        let goal = picture.symbols().find(|(_, symbol)| self.is_goal(symbol));
        if let Some((cell, symbol)) = goal.filter(|_| !picture.has_goal()) {
            if !Shape::of(&picture.cells_of(symbol)).0.is_rectangle(2, 2) {
                return Err(picture.fault_at(cell, Fault::LegendGoal(Plain::quote(symbol))));
            }
            let piece = respelt.symbol(cell).unwrap_or_default().to_owned();
            respelt = respelt.with_usual_goal(&piece)?;
        }
        respelt.document()
    }

    /// Returns whether `picture` has several pieces that the legend says nothing about.
    pub(super) fn overlooks_pieces_of(&self, picture: &Picture) -> bool {
        let is_overlooked =
            |symbol: &&str| self.role(symbol).is_none() && !picture.means_empty(symbol);
        picture.alphabet().into_iter().filter(is_overlooked).count() > 1
    }

    /// Rewrites `picture` with a symbol for each piece, `.` for an empty cell and `#` for a wall.
    fn respell(&self, picture: &Picture) -> Result<Picture, ReadError> {
        let mut symbols = HashMap::new();
        for role in Role::SHAPES {
            for cells in self.pieces(picture, role)? {
                let written = picture.symbol(cells[0]).unwrap_or_default();
                // A piece that is alone with its letter or number keeps it, as players type that.
                let is_alone = picture.cells_of(written) == cells
                    && written.starts_with(|c: char| c.is_ascii_alphanumeric());
                let symbol = if is_alone { written.to_owned() } else { unique(written, cells[0]) };
                symbols.extend(cells.into_iter().map(|cell| (cell, symbol.clone())));
            }
        }
        Ok(picture.respelt(|cell, written| match self.role(written) {
            Some(Role::Empty) => ".".to_owned(),
            Some(Role::Wall) => "#".to_owned(),
            _ => symbols.get(&cell).map_or(written, String::as_str).to_owned(),
        }))
    }

    /// Cuts the cells that have `role` into pieces of its shape.
    ///
    /// Equal rectangles fill an area in one way at most, as the first cell left must be a corner.
    pub(super) fn pieces(
        &self,
        picture: &Picture,
        role: Role,
    ) -> Result<Vec<Vec<Cell>>, ReadError> {
        let Some(shape) = role.shape() else { return Ok(Vec::new()) };
        let with_role = picture.symbols().filter(|(_, symbol)| self.role(symbol) == Some(role));
        let mut left: Vec<_> = with_role.map(|(cell, _)| cell).collect();
        let mut pieces = Vec::new();
        while let Some(&corner) = left.first() {
            let cells: Vec<_> = shape.at(corner).collect();
            if !cells.iter().all(|cell| left.contains(cell)) {
                let symbol = Plain::quote(picture.symbol(corner).unwrap_or_default());
                return Err(picture.fault_at(corner, Fault::LegendShape(symbol, role, corner)));
            }
            left.retain(|cell| !cells.contains(cell));
            pieces.push(cells);
        }
        Ok(pieces)
    }
}

impl Role {
    fn shape(self) -> Option<Shape> {
        match self {
            Self::Big => Some(Shape::rectangle(2, 2)),
            Self::Wide => Some(Shape::rectangle(1, 2)),
            Self::Tall => Some(Shape::rectangle(2, 1)),
            Self::Single => Some(Shape::rectangle(1, 1)),
            Self::Empty | Self::Wall | Self::Goal => None,
        }
    }
}

/// Makes a symbol unique to the piece at `corner`. A Chinese character is kept, so that it is
/// drawn.
fn unique(written: &str, corner: Cell) -> String {
    let glyph = written.chars().next().filter(|&c| text::is_han(c)).unwrap_or('p');
    let digit = |number: u8| char::from_digit(number.into(), 36).unwrap_or('z');
    [glyph, digit(corner.row), digit(corner.col)].iter().collect()
}
