//! The traditional board's move tables, which are compiled in.
//!
//! A short solve takes less time than listing a layout's slots would, let alone building its table. So a
//! traditional layout goes straight from its pieces to bits, and back.

use super::layers::LayerSearch;
use super::move_table::{Bit, Board, MoveTable, NO_BIT};
use crate::puzzle::{Cell, Direction, Layout, Metric, Piece, Position, Step, Tile};
use crate::solver::{Budget, Outcome, Report};

const ROWS: u8 = 5;
const COLS: u8 = 4;
/// Where the big piece must end.
const EXIT: Cell = Cell::new(3, 1);

static BY_MOVES: MoveTable = MoveTable::new(board(), Metric::Moves);
static BY_STEPS: MoveTable = MoveTable::new(board(), Metric::Steps);

/// The slots whose mirror image is to their right: ten of a single, five of a wide piece, eight of a tall one and
/// four of the big one.
const MIRROR_PAIRS: Bit = 27;

/// The slot of a piece of each height and width at each anchor, or [`NO_BIT`] where it does not fit.
const BITS: [[[[Bit; COLS as usize]; ROWS as usize]; 2]; 2] = {
    let mut bits = [[[[NO_BIT; COLS as usize]; ROWS as usize]; 2]; 2];
    let (mut next_left, mut next_middle, mut place) = (0, 2 * MIRROR_PAIRS, 0);
    while place < PLACES {
        let ((rows, cols), Cell { row, col }) = placement(place);
        if row + rows <= ROWS && col + cols <= COLS {
            let line = &mut bits[rows as usize - 1][cols as usize - 1][row as usize];
            let mirror = COLS - cols - col;
            if col < mirror {
                line[col as usize] = next_left;
                line[mirror as usize] = next_left + MIRROR_PAIRS;
                next_left += 1;
            } else if col == mirror {
                line[col as usize] = next_middle;
                next_middle += 1;
            }
        }
        place += 1;
    }
    assert!(next_left == MIRROR_PAIRS && next_middle == NO_BIT);
    bits
};

/// How many ways there are to choose a shape and an anchor, whether or not the piece then fits.
const PLACES: u8 = 4 * ROWS * COLS;

/// Returns the height, width and anchor that have this number below [`PLACES`].
const fn placement(place: u8) -> ((u8, u8), Cell) {
    let (shape, cell) = (place / (ROWS * COLS), place % (ROWS * COLS));
    ((shape / 2 + 1, shape % 2 + 1), Cell::new(cell / COLS, cell % COLS))
}

const fn bit_at((rows, cols): (u8, u8), row: u8, col: u8) -> Bit {
    if row < ROWS && col < COLS {
        BITS[rows as usize - 1][cols as usize - 1][row as usize][col as usize]
    } else {
        NO_BIT
    }
}

const fn board() -> Board {
    let mut board = Board {
        floor: (1 << (ROWS * COLS)) - 1,
        covers: [0; 64],
        neighbours: [[NO_BIT; 4]; 64],
        mirror_pairs: MIRROR_PAIRS as u32,
        goal: 1 << bit_at((2, 2), EXIT.row, EXIT.col),
    };
    let mut place = 0;
    while place < PLACES {
        let (size @ (rows, cols), Cell { row, col }) = placement(place);
        let bit = bit_at(size, row, col) as usize;
        if bit != NO_BIT as usize {
            let line = ((1 << cols) - 1) << (row * COLS + col);
            board.covers[bit] = line | line << ((rows - 1) * COLS);
            // These are in the order of `Direction::ALL`.
            board.neighbours[bit] = [
                bit_at(size, row.wrapping_sub(1), col),
                bit_at(size, row + 1, col),
                bit_at(size, row, col.wrapping_sub(1)),
                bit_at(size, row, col + 1),
            ];
        }
        place += 1;
    }
    board
}

/// Finds a shortest solution. Returns `None` unless `layout` is a traditional one with two empty cells.
pub fn shortest(
    layout: &Layout,
    from: &Position,
    metric: Metric,
    budget: &Budget,
) -> Option<Report> {
    let is_usual = |piece: &Piece| {
        let goal = (piece.shape.area() == 4).then_some(EXIT);
        piece.shape.is_traditional() && piece.axis.is_none() && piece.goal == goal
    };
    let fits = (layout.height(), layout.width()) == (ROWS, COLS)
        && layout.cells().all(|cell| layout.tile(cell) == Some(Tile::Open))
        && layout.pieces().all(|(_, piece)| is_usual(piece));
    if !fits {
        return None;
    }
    let table = if metric == Metric::Moves { &BY_MOVES } else { &BY_STEPS };
    let (mut filled, mut occupants) = (0, [None; 64]);
    for (id, piece) in layout.pieces() {
        let Cell { row, col } = from.anchor(id);
        let bit = bit_at(piece.shape.extent(), row, col);
        filled |= 1 << bit;
        occupants[usize::from(bit)] = Some(id);
    }
    let mut holes = Some(table.board.holes(filled)).filter(|holes| holes.count_ones() == 2)?;
    let mut search = LayerSearch::new(table, &[filled]);
    let slides = match search.run_to_goal(budget) {
        Ok(slides) => slides,
        Err(outcome) => return Some(Report { outcome, positions: search.positions }),
    };
    let mut steps = Vec::with_capacity(2 * slides.len());
    for (from, to) in slides {
        let (piece, covers) = (occupants[usize::from(from)].take()?, &table.board.covers);
        occupants[usize::from(to)] = Some(piece);
        holes |= covers[usize::from(from)];
        steps.extend(
            route(&table.board, from, to, holes)?
                .into_iter()
                .flatten()
                .map(|direction| Step { piece, direction }),
        );
        holes ^= covers[usize::from(to)];
    }
    Some(Report { outcome: Outcome::Solved(steps), positions: search.positions })
}

/// Returns the one or two steps by which a piece slides over `free` cells.
fn route(board: &Board, from: Bit, to: Bit, free: u32) -> Option<[Option<Direction>; 2]> {
    let steps = |from: Bit| board.neighbours[usize::from(from)].into_iter().zip(Direction::ALL);
    let last_step = |from: Bit| Some(steps(from).find(|&(next, _)| next == to)?.1);
    if let Some(only) = last_step(from) {
        return Some([Some(only), None]);
    }
    steps(from)
        .filter(|&(near, _)| board.covers[usize::from(near)] & !free == 0)
        .find_map(|(near, first)| Some([Some(first), Some(last_step(near)?)]))
}
