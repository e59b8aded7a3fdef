//! The command table, and the handler of each command.

mod account;
mod coach;
mod command;
mod company;
mod contests;
mod daily;
mod general;
mod guarding;
mod levels;
mod line;
mod listing;
mod login;
mod moves;
mod news;
mod onlooker;
mod preferences;
mod racing;
mod saves;
mod scores;
mod table;
mod tour;
mod transfer;
mod trials;
mod winning;

pub use command::{Call, Command, HelpSection};
pub use company::may_see;
pub use general::greeting;
pub use line::{Awaited, Request};
pub use login::present;
pub use moves::slide;
pub use onlooker::{LevelRecord, Viewer};
pub use preferences::follow_language;
pub use table::COMMANDS;
pub use trials::{end_sprint, interrupt_sprint};
