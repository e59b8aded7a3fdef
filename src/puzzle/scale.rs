//! Finds the boards that a layout is an enlargement of, such as a copy with every cell doubled.

use super::geometry::{Cell, Shape};
use super::layout::{Draft, DraftPiece, Layout, MAX_SIDE, Piece, PieceId, Tile};
use super::position::Position;

/// The greatest factor that is looked for. It enlarges the traditional board's width to the widest there is.
const GREATEST_FACTOR: u8 = (MAX_SIDE / 4) as u8;

/// A factor counts if most of the pieces have it, or this many do. Fewer may have it by chance.
const MANY_PIECES: usize = 8;

/// A division of the board into blocks of equal size.
#[derive(Clone, Copy, PartialEq)]
struct Grid {
    rows: u8,
    cols: u8,
    /// The top left cell of the first whole block.
    origin: Cell,
}

impl Grid {
    /// Returns the block that holds `cell`, or the first if `cell` is before that.
    fn block(self, cell: Cell) -> Cell {
        Cell::new(
            cell.row.saturating_sub(self.origin.row) / self.rows,
            cell.col.saturating_sub(self.origin.col) / self.cols,
        )
    }

    /// Returns `shape` with each block that it touches as one cell.
    fn shrink(rows: u8, cols: u8, shape: &Shape) -> Shape {
        let cells =
            shape.at(Cell::new(0, 0)).map(|cell| Cell::new(cell.row / rows, cell.col / cols));
        let mut blocks: Vec<_> = cells.collect();
        blocks.sort_unstable();
        blocks.dedup();
        Shape::of(&blocks).0
    }
}

impl Layout {
    /// Returns `position` reduced by each pair of row and column factors that its pieces have in common.
    ///
    /// A piece that stands between two blocks goes to the one above or to the left, and one with a notch is filled in.
    /// A piece that has no such factor is tried both rounded up and left out. So a padded, nudged or trimmed
    /// enlargement is found too.
    pub fn reductions(&self, position: &Position) -> Vec<Self> {
        let factors = (1..=GREATEST_FACTOR)
            .flat_map(|rows| (1..=GREATEST_FACTOR).map(move |cols| (rows, cols)));
        let (mut reduced, (_, corner)) = (Vec::new(), Shape::of(&self.open_cells()));
        for (rows, cols) in factors.skip(1) {
            let shrink =
                |(id, piece): (PieceId, &Piece)| (id, Grid::shrink(rows, cols, &piece.shape));
            let has_factors = |(_, piece): &(PieceId, &Piece)| {
                let (height, width) = piece.shape.extent();
                height % rows == 0 && width % cols == 0
            };
            let pieces: Vec<_> = self.pieces().filter(has_factors).map(shrink).collect();
            if pieces.len() < MANY_PIECES && 2 * pieces.len() <= self.pieces().count() {
                continue;
            }
            let offset = |cell: Cell| Cell::new(cell.row % rows, cell.col % cols);
            let offsets: Vec<_> =
                pieces.iter().map(|&(id, _)| offset(position.anchor(id))).collect();
            let commonest = offsets
                .iter()
                .max_by_key(|&one| offsets.iter().filter(|&other| other == one).count());
            let mut origins = vec![offset(corner)];
            origins.extend(commonest.filter(|&&common| common != origins[0]));
            let mut sets = vec![pieces, self.pieces().map(shrink).collect()];
            sets.dedup_by_key(|pieces| pieces.len());
            for origin in origins {
                let grid = Grid { rows, cols, origin };
                reduced
                    .extend(sets.iter().filter_map(|pieces| self.reduce(position, grid, pieces)));
            }
        }
        reduced
    }

    fn reduce(&self, position: &Position, grid: Grid, pieces: &[(PieceId, Shape)]) -> Option<Self> {
        let size = grid.block(Cell::new(self.height(), self.width()));
        let tile = |Cell { row, col }| {
            let corner =
                Cell::new(grid.origin.row + row * grid.rows, grid.origin.col + col * grid.cols);
            let block = Shape::rectangle(grid.rows, grid.cols);
            let mut tiles = block.at(corner).map(|cell| self.tile(cell).unwrap_or(Tile::Wall));
            tiles.try_fold(Tile::Open, |so_far, tile| match tile {
                Tile::Wall => None,
                Tile::Open => Some(so_far),
                Tile::Gate => Some(tile),
            })
        };
        let cells = (0..size.row).flat_map(|row| (0..size.col).map(move |col| Cell::new(row, col)));
        let floor: Vec<_> = cells.map(|cell| tile(cell).unwrap_or(Tile::Wall)).collect();
        let piece = |(id, shape): &(PieceId, Shape)| {
            let (&Piece { goal, axis, label, .. }, at) =
                (self.piece(*id), |cell| shape.at(grid.block(cell)).collect());
            DraftPiece {
                cells: at(position.anchor(*id)),
                goal: goal.map(at).unwrap_or_default(),
                axis,
                label,
            }
        };
        let draft = || Draft {
            width: size.col.into(),
            floor: floor.clone(),
            pieces: pieces.iter().map(piece).collect(),
        };
        // Which positions can be reached does not depend on the goal, so one that does not fit is replaced.
        Self::new(draft()).ok().or_else(|| {
            let mut draft = draft();
            draft.pieces.iter_mut().for_each(|piece| piece.goal.clear());
            draft.pieces[0].goal = draft.pieces[0].cells.clone();
            Self::new(draft).ok()
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::formats;

    const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J goal: ..../..../..../.AA./.AA.";

    fn enlarged(text: &str, rows: usize, cols: usize) -> String {
        let row = |row: &str| {
            vec![row.chars().map(|cell| cell.to_string().repeat(cols)).collect::<String>(); rows]
                .join("/")
        };
        let grid = |grid: &str| grid.split('/').map(row).collect::<Vec<_>>().join("/");
        text.split(" goal: ").map(grid).collect::<Vec<_>>().join(" goal: ")
    }

    #[test]
    fn an_enlargement_is_reduced_to_its_original() {
        let layout = |text: &str| formats::read(text).unwrap().layout;
        let is_classic = |text: &str| {
            let large = layout(text);
            large
                .reductions(large.start())
                .iter()
                .any(|small| small.family() == layout(CLASSIC).family())
        };
        for (rows, cols) in [(2, 2), (1, 2), (3, 1), (2, 3), (6, 8)] {
            assert!(is_classic(&enlarged(CLASSIC, rows, cols)), "{rows} {cols}");
        }
        let doubled = enlarged(CLASSIC, 2, 2);
        assert!(is_classic(&doubled.replace("II....JJ", ".II...JJ")));
        assert!(is_classic(&doubled.replacen("II....JJ", ".I....J.", 1)));
        assert!(is_classic(&doubled.replace("II....JJ", "I.....JJ")));
        assert!(is_classic(&format!(
            "#########/#{}",
            doubled.replace('/', "/#").replace(": ", ": #########/#")
        )));
        assert!(layout(CLASSIC).reductions(layout(CLASSIC).start()).is_empty());
    }
}
