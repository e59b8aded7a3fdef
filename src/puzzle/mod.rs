//! The rules: layouts, positions and the history of a game. No I/O, no async.

#[cfg(feature = "server")]
mod character;
#[cfg(feature = "server")]
mod family;
mod fingerprint;
mod game;
mod geometry;
mod label;
mod layout;
mod position;
#[cfg(feature = "server")]
mod scale;
#[cfg(feature = "server")]
mod target;
#[cfg(feature = "server")]
mod window;

pub use game::{Counts, Game, MAX_STEPS, Metric, Move, StepError};
pub use geometry::{Axis, Cell, Direction, Shape};
pub use label::{CLASSIC_GLYPHS, Label};
pub use layout::{
    Draft, DraftPiece, GOAL_BRACKETS, Layout, LayoutError, MAX_PIECES, MAX_SIDE, Piece, PieceId,
    Tile,
};
pub use position::{Obstacle, Position, Step};
#[cfg(feature = "server")]
pub use {
    character::Character, family::Family, fingerprint::Fingerprint, target::Target, window::Window,
};
