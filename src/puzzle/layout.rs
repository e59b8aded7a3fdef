//! A puzzle's floor, pieces and goal. A [`Draft`] is unchecked, and a [`Layout`] is valid.

use serde::{Deserialize, Serialize};

use super::{Axis, Cell, Direction, Label, Position, Shape};

pub const MAX_SIDE: usize = 32;
pub const MAX_PIECES: usize = 128;
/// The symbols drawn at the left and right of each goal cell: one pair for each of the first four
/// goal pieces.
pub const GOAL_BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"::"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Open,
    Wall,
    /// A cell that only goal pieces may cross.
    Gate,
}

impl Tile {
    pub fn symbol(self) -> char {
        match self {
            Self::Open => '.',
            Self::Wall => '#',
            Self::Gate => '-',
        }
    }
}

/// Identifies a piece of one layout. Ids follow the reading order of the pieces' starting cells, so
/// they do not depend on how the layout is lettered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(u8);

impl PieceId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub shape: Shape,
    /// Where the piece's anchor must end. Only goal pieces have one.
    pub goal: Option<Cell>,
    pub axis: Option<Axis>,
    pub label: Label,
}

impl Piece {
    pub fn may_go(&self, direction: Direction) -> bool {
        self.axis.is_none_or(|axis| axis == Axis::of(direction))
    }

    pub fn may_cover(&self, tile: Tile) -> bool {
        tile == Tile::Open || (tile == Tile::Gate && self.goal.is_some())
    }
}

#[derive(Clone, Debug, Default)]
pub struct DraftPiece {
    pub cells: Vec<Cell>,
    /// The cells that the piece must end on. Empty unless it is a goal piece.
    pub goal: Vec<Cell>,
    pub axis: Option<Axis>,
    pub label: Label,
}

/// A layout that has not been validated yet.
#[derive(Clone, Debug)]
pub struct Draft {
    pub width: usize,
    /// The tiles, row by row.
    pub floor: Vec<Tile>,
    pub pieces: Vec<DraftPiece>,
}

impl Draft {
    /// Creates a draft of the traditional board, four wide and five tall, with no goal set.
    pub fn traditional(pieces: Vec<DraftPiece>) -> Self {
        Self { width: 4, floor: vec![Tile::Open; 20], pieces }
    }

    /// Sets the default goal: the only 2x2 piece must reach the bottom centre.
    pub fn set_usual_goal(&mut self) -> Result<(), LayoutError> {
        let (height, width) = self.size()?;
        let mut squares =
            self.pieces.iter_mut().filter(|piece| Shape::of(&piece.cells).0.is_rectangle(2, 2));
        let square = squares.next().ok_or(LayoutError::NoSquare)?;
        if let Some(second) = squares.next() {
            return Err(LayoutError::TwoSquares(second.cells[0]));
        }
        if width % 2 == 1 {
            return Err(LayoutError::NoCentre);
        }
        let exit = Cell::new(height.saturating_sub(2), width / 2 - 1);
        square.goal = Shape::rectangle(2, 2).at(exit).collect();
        Ok(())
    }

    /// Sorts the pieces into reading order, and checks the size limits and that each piece is
    /// connected.
    pub fn check_pieces(&mut self) -> Result<(), LayoutError> {
        self.size()?;
        if self.pieces.len() > MAX_PIECES {
            return Err(LayoutError::TooManyPieces);
        }
        self.pieces.retain(|piece| !piece.cells.is_empty());
        for piece in self.pieces.iter_mut() {
            piece.cells.sort_unstable();
        }
        self.pieces.sort_by_key(|piece| piece.cells[0]);
        for piece in &self.pieces {
            if let Some(index) = Shape::of(&piece.cells).0.first_detached() {
                return Err(LayoutError::Split(piece.cells[index]));
            }
        }
        Ok(())
    }

    fn size(&self) -> Result<(u8, u8), LayoutError> {
        let side =
            |length: usize| u8::try_from(length).ok().filter(|_| (1..=MAX_SIDE).contains(&length));
        let height = self.floor.len().checked_div(self.width).unwrap_or(0);
        side(height).zip(side(self.width)).ok_or(LayoutError::TooLarge)
    }
}

/// Why a [`Draft`] is not a valid puzzle. A message about one piece is worded to follow its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    #[error("the board is too large: the limit is {MAX_SIDE} by {MAX_SIDE} cells")]
    TooLarge,
    #[error("there are too many pieces: the limit is {MAX_PIECES}")]
    TooManyPieces,
    #[error("is in two separate places (again at {0}); give each piece a symbol of its own")]
    Split(Cell),
    #[error("overlaps another piece at {0}")]
    Overlap(Cell),
    #[error("leaves the board or stands on a wall at {0}")]
    OffFloor(Cell),
    #[error("there is no 2x2 piece and no goal; add a 2x2 piece, or write a goal")]
    NoSquare,
    #[error(
        "is a second 2x2 (at {0}), and there is no goal; write a goal to say which must get out"
    )]
    TwoSquares(Cell),
    #[error("the board has no open bottom centre for the 2x2; write a goal")]
    NoCentre,
    #[error("the goal shows no piece; draw at least one where it must end")]
    NoGoal,
    #[error("has another shape in the goal (at {0}) than in the grid")]
    GoalShape(Cell),
    #[error("has its goal on a wall, at {0}")]
    GoalOnWall(Cell),
    #[error("nothing can move; leave empty cells (.) beside a piece that fits them")]
    Stuck,
}

/// A valid puzzle: its floor, its pieces, where they start and where the goal pieces must end.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    width: u8,
    height: u8,
    floor: Box<[Tile]>,
    pieces: Box<[Piece]>,
    start: Position,
}

impl Layout {
    pub fn new(mut draft: Draft) -> Result<Self, LayoutError> {
        draft.check_pieces()?;
        let (height, width) = draft.size()?;
        let mut anchors = Vec::new();
        let mut pieces = Vec::new();
        for DraftPiece { cells, goal, axis, label } in draft.pieces {
            let (shape, anchor) = Shape::of(&cells);
            let (goal_shape, goal_anchor) = Shape::of(&goal);
            if let Some(&cell) = goal.first().filter(|_| goal_shape != shape) {
                return Err(LayoutError::GoalShape(cell));
            }
            anchors.push(anchor);
            pieces.push(Piece { shape, goal: goal.first().map(|_| goal_anchor), axis, label });
        }
        let mut layout = Self {
            width,
            height,
            floor: draft.floor.into(),
            pieces: pieces.into(),
            start: Position::default(),
        };
        layout.start = Position::new(&layout, anchors)?;
        layout.check_playable()?;
        Ok(layout)
    }

    fn check_playable(&self) -> Result<(), LayoutError> {
        if self.pieces.iter().all(|piece| piece.goal.is_none()) {
            return Err(LayoutError::NoGoal);
        }
        if let Some((cell, _)) =
            self.goal_cells().find(|&(cell, _)| matches!(self.tile(cell), None | Some(Tile::Wall)))
        {
            return Err(LayoutError::GoalOnWall(cell));
        }
        let can_step = |piece| self.start.openings(self, piece).next().is_some();
        if self.pieces().any(|(id, _)| can_step(id)) { Ok(()) } else { Err(LayoutError::Stuck) }
    }

    /// Returns every cell that is not a wall.
    #[cfg(feature = "server")]
    pub fn open_cells(&self) -> Vec<Cell> {
        self.cells().filter(|&cell| self.tile(cell) != Some(Tile::Wall)).collect()
    }

    /// Returns the same puzzle with `position` as its start.
    pub fn starting_at(&self, position: &Position) -> Result<Self, LayoutError> {
        Self::new(self.draft(position))
    }

    /// Returns the same puzzle with left and right exchanged. The pieces keep their labels.
    #[cfg(feature = "server")]
    pub fn mirrored(&self) -> Result<Self, LayoutError> {
        let mut draft = self.draft(&self.start);
        for row in draft.floor.chunks_mut(self.width.into()) {
            row.reverse();
        }
        for cell in
            draft.pieces.iter_mut().flat_map(|piece| piece.cells.iter_mut().chain(&mut piece.goal))
        {
            cell.col = self.width - 1 - cell.col;
        }
        Self::new(draft)
    }

    pub fn draft(&self, position: &Position) -> Draft {
        let pieces = self.pieces().map(|(id, piece)| DraftPiece {
            cells: piece.shape.at(position.anchor(id)).collect(),
            goal: piece.goal.iter().flat_map(|&goal| piece.shape.at(goal)).collect(),
            axis: piece.axis,
            label: piece.label,
        });
        Draft { width: self.width.into(), floor: self.floor.to_vec(), pieces: pieces.collect() }
    }

    pub fn width(&self) -> u8 {
        self.width
    }

    pub fn height(&self) -> u8 {
        self.height
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |col| Cell::new(row, col)))
    }

    /// Returns the cell's index in reading order, if it is on the board.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        (cell.row < self.height && cell.col < self.width)
            .then(|| usize::from(cell.row) * usize::from(self.width) + usize::from(cell.col))
    }

    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        self.index(cell).map(|index| self.floor[index])
    }

    pub fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[id.index()]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> + Clone {
        (0..=u8::MAX).map(PieceId).zip(&self.pieces)
    }

    /// Returns the pieces in the order of the numbers that players know them by.
    pub fn pieces_by_number(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        let mut pieces: Vec<_> = self.pieces().collect();
        pieces.sort_by_key(|(_, piece)| piece.label.number);
        pieces.into_iter()
    }

    pub fn numbered(&self, number: u32) -> Option<PieceId> {
        self.pieces().find(|(_, piece)| u32::from(piece.label.number) == number).map(|(id, _)| id)
    }

    /// Returns each cell that a goal piece must end on, with that piece.
    pub fn goal_cells(&self) -> impl Iterator<Item = (Cell, PieceId)> {
        self.pieces()
            .filter_map(|(id, piece)| Some((id, piece, piece.goal?)))
            .flat_map(|(id, piece, goal)| piece.shape.at(goal).map(move |cell| (cell, id)))
    }

    /// Returns whether any piece is bound to an axis.
    pub fn has_axes(&self) -> bool {
        self.pieces.iter().any(|piece| piece.axis.is_some())
    }

    /// Returns whether the goal is the one that [`Draft::set_usual_goal`] would set.
    pub fn has_usual_goal(&self) -> bool {
        let written = self.draft(&self.start);
        let mut usual = written.clone();
        for piece in usual.pieces.iter_mut() {
            piece.goal.clear();
        }
        usual.set_usual_goal().is_ok()
            && usual
                .pieces
                .iter()
                .zip(&written.pieces)
                .all(|(usual, written)| usual.goal == written.goal)
    }

    /// Returns whether this is the 4x5 board with the usual goal and no walls, gates or axes.
    pub fn is_traditional(&self) -> bool {
        (self.width, self.height) == (4, 5)
            && self.floor.iter().all(|&tile| tile == Tile::Open)
            && self.has_usual_goal()
            && !self.has_axes()
    }
}
