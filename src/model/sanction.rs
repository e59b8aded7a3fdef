//! Bans and mutes, on a player or on a range of addresses.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use crate::calendar::Zone;
use crate::clock::Timestamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SanctionKind {
    Ban,
    Mute,
}

impl SanctionKind {
    pub const BOTH: [Self; 2] = [Self::Ban, Self::Mute];

    pub fn word(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
        }
    }
}

/// How much of a sanction is left. A longer term compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Term {
    For(Duration),
    UntilLifted,
}

/// An address, or a range of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Range(pub IpNet);

impl TryFrom<String> for Range {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let address = text.parse::<IpAddr>().map(|address| IpNet::from(address.to_canonical()));
        let range = address.ok().or_else(|| text.parse().ok());
        range
            .map(|range| Self(range.trunc()))
            .ok_or("give an address, or a range such as 192.0.2.0/24")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Player(PlayerId),
    Range(IpNet),
}

impl Target {
    /// Parses what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let player = text.parse().map(PlayerId).map(Self::Player);
        player.or_else(|_| text.parse().map(Self::Range)).ok()
    }

    pub fn covers(self, player: Option<PlayerId>, address: IpAddr) -> bool {
        match self {
            Self::Player(id) => player == Some(id),
            Self::Range(range) => range.contains(&address),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(id) => write!(f, "{}", id.0),
            Self::Range(range) => write!(f, "{range}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sanction {
    pub kind: SanctionKind,
    pub target: Target,
    /// The name or range as the admin knows it.
    pub label: String,
    pub ends: Option<Timestamp>,
}

impl Sanction {
    /// Returns " until TIME" for the admin's replies, or an empty string if the sanction has no end.
    pub fn until(&self, zone: Zone) -> String {
        self.ends.map(|ends| format!(" until {}", zone.to_the_second(ends))).unwrap_or_default()
    }

    pub fn term(&self, now: Timestamp) -> Term {
        self.ends.map_or(Term::UntilLifted, |ends| Term::For(ends.since(now)))
    }

    pub fn is_in_force(&self, now: Timestamp) -> bool {
        self.ends.is_none_or(|ends| now < ends)
    }
}
