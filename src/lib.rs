//! Huarong Dao (Klotski) and other sliding-block puzzles: the rules, readers for the forms that layouts
//! are written in, an optimal solver and a generator.
//!
//! ```
//! use klotski_server::{Game, Layout, Solver};
//!
//! let layout: Layout = "BAAC/BAAC/DEEF/DGHF/I..J".parse()?;
//! let mut game = Game::new(&layout);
//! let outcome = Solver::new().solve(&game);
//! for step in outcome.solution().ok_or("it has no solution")?.steps() {
//!     game.step(step)?;
//! }
//! assert_eq!((game.is_solved(), game.moves()), (true, 81));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here panics, whatever it is given, and no position can be built that breaks the rules.
//!
//! The feature `server`, which is on by default, adds the multiplayer server and the `klotski` command.
//! With `default-features = false` the crate needs no async runtime, database or C compiler.

mod formats;
mod library;
mod puzzle;
mod solver;
#[cfg(test)]
mod testing;
mod text;

pub use library::{
    Direction, Game, GenerateError, Layout, Metric, MoveError, Outcome, ReadError, Solution,
    Solver, Step, Style, Tile,
};

#[cfg(feature = "server")]
mod accounts;
#[cfg(feature = "server")]
mod analysis;
#[cfg(feature = "server")]
mod calendar;
#[cfg(feature = "server")]
mod catalog;
#[cfg(feature = "server")]
mod charset;
#[cfg(feature = "server")]
mod chat;
#[cfg(feature = "server")]
mod cli;
#[cfg(feature = "server")]
mod clock;
#[cfg(feature = "server")]
mod clubs;
#[cfg(feature = "server")]
mod cluster;
#[cfg(feature = "server")]
mod coach;
#[cfg(feature = "server")]
mod commands;
#[cfg(all(test, feature = "server"))]
mod harness;
#[cfg(feature = "server")]
mod leaderboard;
#[cfg(feature = "server")]
mod log;
#[cfg(feature = "server")]
mod memory;
#[cfg(feature = "server")]
mod metrics;
#[cfg(feature = "server")]
mod model;
#[cfg(feature = "server")]
mod modes;
#[cfg(feature = "server")]
mod net;
#[cfg(feature = "server")]
mod play;
#[cfg(feature = "server")]
mod presence;
#[cfg(feature = "server")]
mod render;
#[cfg(feature = "server")]
mod scores;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "server")]
mod session;
#[cfg(feature = "server")]
mod store;
#[cfg(feature = "server")]
mod sync;
#[cfg(feature = "server")]
mod throttle;
#[cfg(feature = "server")]
mod units;

#[cfg(all(feature = "server", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;

#[cfg(feature = "server")]
pub use cli::main;
