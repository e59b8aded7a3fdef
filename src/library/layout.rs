//! Reading, generating and inspecting layouts.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Direction;
use crate::formats::collection::{self, Contents};
use crate::formats::source::{self, Encoding};
use crate::formats::{self, Convention, Document, Fault, grid};
use crate::puzzle::{self, Cell};
use crate::solver::{self, Budget, Length};

/// A puzzle: its floor, its pieces and its goal. It is cheap to clone.
///
/// A layout parses from every format that the server reads, and prints as a grid on one line.
/// Parsing a saved game gives the position that the game has reached.
///
/// ```
/// use klotski_server::Layout;
///
/// let grid: Layout = "BAAC/BAAC/DEEF/DGHF/I..J".parse()?;
/// let code: Layout = "1A9BF0C00".parse()?;
/// assert_eq!(grid.fingerprint(), code.fingerprint());
/// assert_eq!(Layout::classic().to_string(), "1003/1003/4225/4675/8..9");
/// # Ok::<(), klotski_server::ReadError>(())
/// ```
#[derive(Clone)]
pub struct Layout(pub(crate) Arc<puzzle::Layout>);

/// What a cell of the floor is.
///
/// ```
/// use klotski_server::{Layout, Tile};
///
/// let layout: Layout = "A-./##. goal: .../..A".parse()?;
/// assert_eq!([layout.tile(0, 1), layout.tile(1, 0)], [Some(Tile::Gate), Some(Tile::Wall)]);
/// # Ok::<(), klotski_server::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// A cell that any piece may stand on.
    Open,
    /// A cell that no piece may stand on.
    Wall,
    /// A cell that only a piece with a goal may stand on.
    Gate,
}

/// A sort of board that [`Layout::generate`] makes.
///
/// ```
/// use klotski_server::{Layout, Style};
///
/// let cars = Layout::generate(Style::Cars, 6, 1)?;
/// assert_eq!((cars.width(), cars.height()), (6, 6));
/// # Ok::<(), klotski_server::GenerateError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// The 4x5 board, with solutions of up to 138 moves.
    Traditional,
    /// Pieces that keep to one axis, with solutions of up to 40 moves. The longest can take minutes
    /// to find.
    Cars,
    /// A larger board with walls and odd shapes, with solutions of up to 60 moves. The longest can
    /// take minutes to find.
    Walls,
}

/// Why some text is not a layout. The message gives the cause and how to fix it.
///
/// ```
/// let error = "BAAC/BAAC/DEEF/DGHF/I..B".parse::<klotski_server::Layout>().unwrap_err();
/// assert!(error.to_string().contains("two separate places"));
/// assert_eq!(error.place(), Some((1, 24)));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{fault}")]
pub struct ReadError {
    fault: Fault,
    place: Option<(usize, usize)>,
}

/// Why [`Layout::generate`] made no layout.
///
/// ```
/// use klotski_server::{Layout, Style};
///
/// let error = Layout::generate(Style::Traditional, 139, 1).unwrap_err();
/// assert_eq!(error.to_string(), "the length must be from 1 to 138 moves");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The style has no layout of the requested length.
    #[error("the length must be from 1 to {longest} moves")]
    #[non_exhaustive]
    Length {
        /// The greatest length that the style has, in moves.
        longest: u32,
    },
    /// The random search found no layout with this seed.
    #[error("no layout was found; try another seed")]
    NotFound,
}

impl ReadError {
    /// Returns the line and column of the error, both counted from 1, if they are known.
    ///
    /// ```
    /// assert_eq!("".parse::<klotski_server::Layout>().unwrap_err().place(), None);
    /// ```
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }

    fn new(error: formats::ReadError, text: &str) -> Self {
        Self { place: error.place(text), fault: error.fault }
    }
}

impl Layout {
    /// Returns the best-known layout, 横刀立马.
    ///
    /// ```
    /// assert_eq!(klotski_server::Layout::classic().pieces().count(), 10);
    /// ```
    pub fn classic() -> Self {
        Self(Arc::new(formats::classic().layout))
    }

    /// Reads a file of one or many boards, and returns a result for each. The file must be UTF-8,
    /// or UTF-16 with a byte order mark. A file that cannot be read at all gives a single error.
    ///
    /// ```
    /// use klotski_server::Layout;
    ///
    /// let boards = Layout::read_all(b"1A9BF0C00\n4FEA13400\nBAAC/BAAC/DEEF/DGHF/I..B\n");
    /// assert_eq!(boards.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, true, false]);
    /// ```
    pub fn read_all(file: &[u8]) -> Vec<Result<Self, ReadError>> {
        let text = match source::decode_collection(file, Encoding::default()) {
            Ok(text) => text,
            Err(fault) => return vec![Err(ReadError { fault, place: None })],
        };
        let several = |collection::Board { reading, place }| match reading {
            Ok(document) => Self::of(document),
            Err(fault) => Err(ReadError { fault, place: Some(place) }),
        };
        match collection::read(&text, &Convention::default()) {
            Contents::One(Ok(document)) => vec![Self::of(*document)],
            Contents::One(Err(error)) => vec![Err(ReadError::new(error, &text))],
            Contents::Several(boards) => boards.into_iter().map(several).collect(),
        }
    }

    fn of(document: Document) -> Result<Self, ReadError> {
        let settled = document.at_saved_position().map_err(|error| ReadError::new(error, ""))?;
        Ok(Self(Arc::new(settled.layout)))
    }

    /// Generates a layout whose shortest solution has exactly `moves` moves. Within one version of
    /// this crate, the same arguments always give the same layout.
    ///
    /// ```
    /// use klotski_server::{Game, Layout, Solver, Style};
    ///
    /// let layout = Layout::generate(Style::Traditional, 40, 7)?;
    /// let outcome = Solver::new().solve(&Game::new(&layout));
    /// assert_eq!(outcome.solution().map(|solution| solution.moves()), Some(40));
    /// # Ok::<(), klotski_server::GenerateError>(())
    /// ```
    pub fn generate(style: Style, moves: u32, seed: u64) -> Result<Self, GenerateError> {
        let climbed = match style {
            Style::Traditional => None,
            Style::Cars => Some(solver::Style::Cars),
            Style::Walls => Some(solver::Style::Walls),
        };
        let longest = climbed.map_or(Length::MAX, solver::Style::longest);
        let length = Length::new(moves)
            .filter(|_| moves <= longest)
            .ok_or(GenerateError::Length { longest })?;
        let layout = match climbed {
            Some(style) => solver::climb(style, moves, seed),
            None => solver::generate(length, seed, &Budget::bytes(usize::MAX)).ok(),
        };
        layout.map(|layout| Self(Arc::new(layout))).ok_or(GenerateError::NotFound)
    }

    /// Returns whether the piece exists, and is not bound to an axis that rules out `direction`.
    ///
    /// ```
    /// use klotski_server::{Direction, Layout};
    ///
    /// let cars: Layout = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM".parse()?;
    /// assert!(cars.may_go(0, Direction::Right) && !cars.may_go(0, Direction::Up));
    /// # Ok::<(), klotski_server::ReadError>(())
    /// ```
    pub fn may_go(&self, piece: u8, direction: Direction) -> bool {
        let piece = self.0.numbered(piece.into());
        piece.is_some_and(|piece| self.0.piece(piece).may_go(direction.inner()))
    }

    /// Returns the number of columns, which is at most 32.
    ///
    /// ```
    /// assert_eq!(klotski_server::Layout::classic().width(), 4);
    /// ```
    pub fn width(&self) -> usize {
        self.0.width().into()
    }

    /// Returns the number of rows, which is at most 32.
    ///
    /// ```
    /// assert_eq!(klotski_server::Layout::classic().height(), 5);
    /// ```
    pub fn height(&self) -> usize {
        self.0.height().into()
    }

    /// Returns the tile at a cell, or `None` off the board. Rows and columns count from 0 at the
    /// top left.
    ///
    /// ```
    /// use klotski_server::{Layout, Tile};
    ///
    /// assert_eq!(Layout::classic().tile(4, 3), Some(Tile::Open));
    /// assert_eq!(Layout::classic().tile(5, 0), None);
    /// ```
    pub fn tile(&self, row: usize, column: usize) -> Option<Tile> {
        Some(match self.0.tile(cell(row, column)?)? {
            puzzle::Tile::Open => Tile::Open,
            puzzle::Tile::Wall => Tile::Wall,
            puzzle::Tile::Gate => Tile::Gate,
        })
    }

    /// Returns the pieces' numbers, as a player types them, in ascending order. There may be gaps.
    ///
    /// ```
    /// assert!(klotski_server::Layout::classic().pieces().eq(0..10));
    /// ```
    pub fn pieces(&self) -> impl Iterator<Item = u8> {
        self.0.pieces_by_number().map(|(_, piece)| piece.label.number)
    }

    /// Returns the number of the piece that must end on a cell, if there is one.
    ///
    /// ```
    /// let classic = klotski_server::Layout::classic();
    /// assert_eq!([classic.goal_at(4, 0), classic.goal_at(4, 1)], [None, Some(0)]);
    /// ```
    pub fn goal_at(&self, row: usize, column: usize) -> Option<u8> {
        let wanted = cell(row, column)?;
        let (_, piece) = self.0.goal_cells().find(|&(cell, _)| cell == wanted)?;
        Some(self.0.piece(piece).label.number)
    }

    /// Returns a hash that identifies the puzzle, however its pieces are numbered. It is the same
    /// in every version of this crate, and the server stores results under it.
    ///
    /// ```
    /// assert_eq!(klotski_server::Layout::classic().fingerprint().len(), 32);
    /// ```
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint().to_string()
    }
}

pub(super) fn cell(row: usize, column: usize) -> Option<Cell> {
    Some(Cell::new(row.try_into().ok()?, column.try_into().ok()?))
}

impl FromStr for Layout {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::of(formats::read(text).map_err(|error| ReadError::new(error, text))?)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&grid::write(&self.0, self.0.start()))
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layout").field(&self.to_string()).finish()
    }
}
