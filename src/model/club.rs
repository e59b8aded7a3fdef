//! Clubs, their members and their codes.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use super::key::{self, ALPHABET};
use crate::clock::Timestamp;
use crate::text::Plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClubId(pub i64);

impl ClubId {
    pub fn random() -> Self {
        Self(rand::random_range(1..i64::MAX))
    }
}

impl fmt::Display for ClubId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A group of named players, with tables and contests of its own.
#[derive(Debug)]
pub struct Club {
    pub id: ClubId,
    pub name: Plain,
    /// The owner, who is also a member. There is none once the admin has deleted them.
    pub owner: Option<PlayerId>,
    pub code: ClubCode,
    pub has_chat: bool,
    /// Whether the club's pupils may be seen and met outside it.
    pub is_public: bool,
    pub members: HashMap<PlayerId, Member>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Whether the club made this account, so that its owner may replace the key.
    pub is_pupil: bool,
    /// When the member last made this the club that their commands act on.
    pub chosen: Timestamp,
}

impl Club {
    /// The most members of a club. It matches the connections that one address may have by default.
    pub const MAX_MEMBERS: usize = 1000;
    /// The most clubs that one player may be in.
    pub const MAX_JOINED: usize = 20;

    pub fn has(&self, player: PlayerId) -> bool {
        self.members.contains_key(&player)
    }

    pub fn has_pupil(&self, player: PlayerId) -> bool {
        self.members.get(&player).is_some_and(|member| member.is_pupil)
    }

    pub fn is_owned_by(&self, player: PlayerId) -> bool {
        self.owner == Some(player)
    }
}

/// The secret by which players join a club. It is shown in two groups of five.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClubCode(String);

impl ClubCode {
    /// Ten characters carry 50 bits, which is too many to guess at the rate that wrong codes are answered.
    const LENGTH: usize = 10;

    pub fn random() -> Self {
        let character = |_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())]);
        Self((0..Self::LENGTH).map(character).collect())
    }

    /// Reads a code, or the link that ends in one. Case, dashes and look-alike letters are forgiven.
    pub fn typed(typed: &str) -> Self {
        let typed = typed.split(['?', '#']).next().unwrap_or_default().trim().trim_end_matches('/');
        Self(key::normalised(typed.rsplit('/').next().unwrap_or_default()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ClubCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = self.0.split_at_checked(Self::LENGTH / 2).unwrap_or((&self.0, ""));
        write!(f, "{first}-{second}")
    }
}
