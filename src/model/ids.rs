//! Who is who. Ids are random, so that servers which share a database need not agree on a counter.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

impl PlayerId {
    pub fn random() -> Self {
        Self(rand::random_range(1..i64::MAX))
    }
}

/// Tells one game from another through saving and loading. A restart begins a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameId(pub i64);

impl GameId {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// One run of one server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ServerId(pub i64);

impl ServerId {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// Which of a player's logins a session is from. Their first session is from none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch(pub i64);

impl Epoch {
    /// No login is later.
    pub const ANY: Self = Self(i64::MAX);
}
