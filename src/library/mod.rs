//! The public API. Each item must stay compatible, so there are few, and they are thin wrappers.
//!
//! The server's own types take a layout and a position apart, and trust that they belong together.
//! Here a [`Game`] holds both, and a piece is only a number, which is checked at every step.

mod game;
mod layout;
mod solver;

pub use game::{Direction, Game, MoveError, Step};
pub use layout::{GenerateError, Layout, ReadError, Style, Tile};
pub use solver::{Metric, Outcome, Solution, Solver};
