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
    /// The recent private messages from `about` to `from`.
    pub tells: Vec<Plain>,
}

impl PlayerReport {
    /// How many reports are kept. Older ones are deleted.
    pub const KEPT: i64 = 500;
}
