//! Line mode, and the sentences that the other faces borrow.

mod account;
mod bad_moves;
pub mod board;
mod canvas;
pub mod coach;
mod company;
mod contests;
pub mod events;
mod faults;
pub mod help;
pub mod layouts;
mod news;
mod play;
mod preferences;
pub mod racing;
mod refusal;
pub mod replies;
pub mod stencil;
mod tables;
pub mod trials;
mod victory;
