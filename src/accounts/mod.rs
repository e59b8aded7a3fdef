//! A player's name, key and preferences, and logging in and out.

pub mod login;
pub mod logout;
mod merge;
pub mod names;
pub mod preferences;
mod reply;
mod sentences;
pub mod sql;
#[cfg(test)]
mod tests;

pub use reply::AccountReply;

#[cfg(test)]
pub use reply::AccountJson;
