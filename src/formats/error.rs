//! What can be wrong with a written layout, and where.

use std::ops::Range;

use super::{Ambiguity, Format, Role};
use crate::puzzle::{Cell, LayoutError, MAX_SIDE};
use crate::text::Plain;

/// The largest file of one board, or of settings.
pub const MAX_BYTES: usize = 64 * 1024;
/// The largest file of many boards.
pub const MAX_COLLECTION_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it is larger than the limit of {} KiB", MAX_BYTES / 1024)]
    TooBig,
    #[error("it is larger than the limit of {} MiB; split it into several", MAX_COLLECTION_BYTES >> 20)]
    CollectionTooBig,
    #[error(
        "line {0} is not UTF-8 text. Save the file as UTF-8, or declare its encoding, such as gbk, \
         big5, shift_jis or windows-1252: give --encoding gbk, or put encoding = \"gbk\" in pack.toml. \
         That line applies to the whole folder, so keep UTF-8 files in another"
    )]
    NotUtf8(usize),
    #[error(
        "line {line} is not {encoding} text, as it is declared to be. Correct the encoding in pack.toml \
         or --encoding, or save the file as UTF-8 in a folder that declares none"
    )]
    NotInEncoding { encoding: &'static str, line: usize },
    #[error("there is no grid here; write one row a line, such as BAAC/BAAC/DEEF/DGHF/I..J")]
    Empty,
    #[error(
        "this is in no form that is known. Write it as a grid, such as BAAC/BAAC/DEEF/DGHF/I..J. The \
         forms that are read are {}",
        Format::list()
    )]
    UnknownFormat,
    #[error("this is not in the form '{}'; choose another, or none", .0.word())]
    NotInFormat(Format),
    #[error("{0}")]
    Ambiguity(Ambiguity),
    #[error(
        "the legend says that '{0}' is {role}, but no such piece fits at {2}; correct the legend, or \
         move this board to a folder with another",
        role = .1.word()
    )]
    LegendShape(Plain, Role, Cell),
    #[error(
        "'{0}' cannot be the goal piece, which must be a 2x2 or, on a board of cars, a car that lies \
         along a row; correct the legend, or write a goal"
    )]
    LegendGoal(Plain),
    #[error(
        "these are cars, but none lies along the exit row, which is row {0}; name the goal car, as in \
         legend = \"goal=A\", or write a goal"
    )]
    NoGoalCar(u8),
    #[error(
        "this board has a gate that a piece may be hiding; type \"export\" in the game, and use what \
         that prints"
    )]
    HiddenGate,
    #[error("blanks cannot show where a board of cars ends; write . for each empty cell")]
    BlanksAmongCars,
    #[error("this size does not fit the {0} rows below it; mend one or the other")]
    WrongSize(usize),
    #[error("this holds {0} boards; give one at a time")]
    SeveralBoards(usize),
    #[error(
        "this blank row could be a margin or empty cells; delete it, or write . for each empty cell"
    )]
    BlankRow,
    #[error(
        "the rows are indented by different amounts; line them up, and write . for each empty cell"
    )]
    Indents,
    #[error("it does not show one place for each goal piece; write it as a grid with a goal")]
    GoalUnclear,
    #[error("this is only part of a drawn board; copy it from its top line to its bottom line")]
    PartOfScreen,
    #[error("boardSize must be the rows and columns, each from 1 to {MAX_SIDE}")]
    BoardSize,
    #[error(
        "at escapePoint, the first block is not on the board; give its top-left row and column"
    )]
    EscapePoint,
    #[error("block {0} must have all four directions, or two that are opposite")]
    Directions(usize),
    #[error("'{0}' is bound to an axis, but is no piece of the grid")]
    AxisPiece(Plain),
    #[error("{0}")]
    Syntax(Plain),
    #[error("it has format version {0}, which needs a newer klotski")]
    Version(u64),
    #[error(
        "one line must hold 20 cells, a hex code, or rows with / between them; this has {0} cells"
    )]
    OneLine(usize),
    #[error(
        "row {row} is {}: it has {cells} cell{} where the others have {width}; \
         write . for an empty cell, and begin a comment with '# '",
        if cells < width { "short" } else { "long" },
        if *cells == 1 { "" } else { "s" }
    )]
    Ragged { row: usize, cells: usize, width: usize },
    #[error("the first line could be a title or a row; begin a title with '# ', or write a goal")]
    TitleOrRow,
    #[error(
        "the last line could be a caption or a row; begin a caption with '# ', or write a goal"
    )]
    CaptionOrRow,
    #[error("'{0}' cannot be a cell; use one letter, digit or Chinese character")]
    Symbol(Plain),
    #[error("the goal must be the size of the grid: {width} cells wide and {height} tall")]
    GoalSize { width: usize, height: usize },
    #[error("the goal shows '{0}', which is not one piece of the grid")]
    GoalPiece(Plain),
    #[error("the code goes on after the board is full; check it for a stray digit")]
    CodeTooLong,
    #[error(
        "these positions name the layout '{0}', which is not known here; write a grid instead or, if that is a title, begin it with '# '"
    )]
    UnknownLayout(Plain),
    #[error("each line must be three numbers: a piece, its row and its column")]
    NotAPosition,
    #[error("piece {0} is not in this layout, or is listed twice")]
    StrayPiece(u8),
    #[error("piece {0} has no position; give a line for every piece")]
    MissingPiece(u8),
    #[error("piece {0} needs GridNums of 1, 2 or 4, and with 2 a Direction of 0 or 1")]
    ChessmanShape(u8),
    #[error(
        "Array has '{1}' at {0}, which disagrees with Chessmen; correct one, or leave Array out"
    )]
    ArrayDisagrees(Cell, Plain),
    #[error("labels must give each piece a number of its own")]
    Labels,
    #[error("the history is not moves of this layout; check that it was copied whole")]
    HistoryNotation,
    #[error("step {0} of the history breaks the rules; check that it was copied whole")]
    IllegalStep(usize),
    #[error("{}{error}", piece.as_ref().map(|piece| format!("piece {piece} ")).unwrap_or_default())]
    Layout { piece: Option<Plain>, error: LayoutError },
}

impl Fault {
    pub fn at(self, span: Range<usize>) -> ReadError {
        ReadError { fault: self, span: Some(span) }
    }

    /// Returns whether the text is a whole board, refused only because it needs a legend or a
    /// format.
    pub fn is_ambiguous(&self) -> bool {
        matches!(self, Self::Ambiguity(_))
    }

    /// Returns the cell of the board at which the fault is, if it is at one.
    #[cfg(feature = "server")]
    pub fn cell(&self) -> Option<Cell> {
        match *self {
            Self::LegendShape(_, _, cell)
            | Self::ArrayDisagrees(cell, _)
            | Self::Layout {
                error:
                    LayoutError::Split(cell)
                    | LayoutError::Overlap(cell)
                    | LayoutError::OffFloor(cell)
                    | LayoutError::TwoSquares(cell)
                    | LayoutError::GoalShape(cell)
                    | LayoutError::GoalOnWall(cell),
                ..
            } => Some(cell),
            _ => None,
        }
    }

    /// Attributes `error` to the piece that is written as `piece`.
    pub fn of_piece(piece: &str, error: LayoutError) -> Self {
        let is_general = matches!(error, LayoutError::NoSquare | LayoutError::NoCentre);
        Self::Layout { piece: (!is_general).then(|| Plain::quote(piece)), error }
    }
}

impl From<LayoutError> for Fault {
    fn from(error: LayoutError) -> Self {
        Self::Layout { piece: None, error }
    }
}

/// Why some text is not a layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct ReadError {
    pub fault: Fault,
    /// Where the fault is, as a range of bytes in the text that was read.
    pub span: Option<Range<usize>>,
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { fault, span: None }
    }
}

impl ReadError {
    /// Returns the line and column of the fault in `text`, both from 1.
    pub fn place(&self, text: &str) -> Option<(usize, usize)> {
        let before = text.get(..self.span.as_ref()?.start)?;
        let column = before.rsplit('\n').next()?.chars().count() + 1;
        Some((before.matches('\n').count() + 1, column))
    }
}
