//! The rules: layouts, positions and the history of a game. No I/O, no async.

mod family;
mod fingerprint;
mod game;
mod geometry;
mod label;
mod layout;
mod position;
mod window;

pub use family::Family;
pub use fingerprint::Fingerprint;
pub use game::{Counts, Game, MAX_STEPS, Metric, Move, StepError};
pub use geometry::{Axis, Cell, Direction, Shape};
pub use label::{CHARACTERS, Character, Label};
pub use layout::{
    Draft, DraftPiece, GOAL_MARKS, Layout, LayoutError, MAX_PIECES, MAX_SIDE, Piece, PieceId, Tile,
};
pub use position::{Obstacle, Position, Step};
pub use window::Window;
