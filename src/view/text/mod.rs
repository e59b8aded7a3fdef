//! Line mode, and the sentences that the other faces borrow.

mod account;
mod bad_moves;
pub mod board;
mod canvas;
pub mod coach;
mod company;
pub mod events;
mod faults;
pub mod help;
mod play;
mod preferences;
mod refusal;
pub mod replies;
pub mod stencil;
pub mod tables;
mod victory;
