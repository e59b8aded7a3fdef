//! What one player tells the admin about another.

use serde::{Deserialize, Serialize};

use super::name::Account;
use crate::clock::Timestamp;
use crate::text::Plain;

#[derive(Debug, Serialize, Deserialize)]
pub struct PlayerReport {
    pub from: Account,
    pub about: Account,
    pub at: Timestamp,
    pub text: Plain,
    /// The last lines of chat, oldest first.
    pub chat: Vec<(Account, Plain)>,
    /// What `about` has lately told `from` alone.
    pub tells: Vec<Plain>,
}

impl PlayerReport {
    /// Older ones make way.
    pub const KEPT: i64 = 500;
}
