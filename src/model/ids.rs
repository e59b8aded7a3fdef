//! Ids of players and servers. They are random, so servers that share a database need not agree on a
//! counter.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

impl PlayerId {
    pub fn random() -> Self {
        Self(rand::random_range(1..i64::MAX))
    }
}

/// Identifies one run of one server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ServerId(pub i64);

impl ServerId {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// Numbers a player's logins, so that a later session can be told from an earlier one. The session that
/// created the player has had no login, and has epoch 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch(pub i64);

impl Epoch {
    /// An epoch that no later login can supersede.
    pub const ANY: Self = Self(i64::MAX);
}
