//! A rectangular part of a board, used to find one puzzle embedded in another.

use super::{Cell, Draft, DraftPiece, Layout, Piece, PieceId, Shape, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    corner: Cell,
    /// The height and width.
    pub extent: (u8, u8),
}

/// A window's count of floor cells and the sizes of its pieces, for quick comparison.
#[derive(Debug, PartialEq, Eq)]
pub struct PieceInventory {
    pub floor: usize,
    areas: Vec<usize>,
}

impl Window {
    /// Returns the smallest window that holds every cell that is not a wall.
    pub fn of_floor(layout: &Layout) -> Self {
        let floor = layout.open_cells();
        let (shape, corner) = Shape::of(&floor);
        Self { corner, extent: shape.extent() }
    }

    /// Returns every window of this size, either way round, that does not cut through a piece. Only
    /// two corners of each piece's bounding box are tested, so some extra windows may be returned.
    pub fn all(layout: &Layout, (rows, cols): (u8, u8)) -> impl Iterator<Item = Self> {
        let turned = (rows != cols).then_some((cols, rows));
        let windows = [(rows, cols)]
            .into_iter()
            .chain(turned)
            .flat_map(|extent| layout.cells().map(move |corner| Self { corner, extent }));
        windows.filter(|window| {
            let (Cell { row, col }, (rows, cols)) = (window.corner, window.extent);
            row + rows <= layout.height()
                && col + cols <= layout.width()
                && !window.cuts_a_piece(layout)
        })
    }

    fn cuts_a_piece(self, layout: &Layout) -> bool {
        layout.pieces().any(|(id, piece)| {
            let (anchor, (rows, cols)) = (layout.start().anchor(id), piece.shape.extent());
            let last = Cell::new(anchor.row + rows - 1, anchor.col + cols - 1);
            let [top_left, bottom_right] = [anchor, last].map(|cell| self.inside(cell).is_some());
            top_left != bottom_right
        })
    }

    /// Converts `cell` to the window's coordinates, if it is inside the window.
    fn inside(self, cell: Cell) -> Option<Cell> {
        let (row, col) =
            (cell.row.checked_sub(self.corner.row)?, cell.col.checked_sub(self.corner.col)?);
        (row < self.extent.0 && col < self.extent.1).then_some(Cell::new(row, col))
    }

    /// Returns the pieces inside the window, each with its anchor in the window's coordinates.
    pub fn pieces(self, layout: &Layout) -> impl Iterator<Item = (Cell, &Piece)> {
        let inside =
            move |(id, piece): (PieceId, _)| Some((self.inside(layout.start().anchor(id))?, piece));
        layout.pieces().filter_map(inside)
    }

    fn tiles(self, layout: &Layout) -> impl Iterator<Item = Tile> {
        let (Cell { row, col }, (rows, cols)) = (self.corner, self.extent);
        let cells = (row..row + rows)
            .flat_map(move |row| (col..col + cols).map(move |col| Cell::new(row, col)));
        cells.filter_map(|cell| layout.tile(cell))
    }

    pub fn inventory(self, layout: &Layout) -> PieceInventory {
        let mut areas: Vec<_> = self.pieces(layout).map(|(_, piece)| piece.shape.area()).collect();
        areas.sort_unstable();
        PieceInventory {
            floor: self.tiles(layout).filter(|&tile| tile != Tile::Wall).count(),
            areas,
        }
    }

    /// Returns the window's contents as a layout whose goal is its start, or `None` if nothing in
    /// it can move.
    pub fn cut_out(self, layout: &Layout) -> Option<Layout> {
        let has_goal = self.pieces(layout).any(|(_, piece)| piece.goal.is_some());
        let piece = |(index, (anchor, piece)): (usize, (Cell, &Piece))| {
            let cells: Vec<_> = piece.shape.at(anchor).collect();
            let is_goal = piece.goal.is_some() || (!has_goal && index == 0);
            DraftPiece {
                goal: if is_goal { cells.clone() } else { Vec::new() },
                cells,
                axis: piece.axis,
                label: piece.label,
            }
        };
        let pieces = self.pieces(layout).enumerate().map(piece).collect();
        Layout::new(Draft {
            width: self.extent.1.into(),
            floor: self.tiles(layout).collect(),
            pieces,
        })
        .ok()
    }
}
