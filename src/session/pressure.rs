//! Tells the admin which limits are turning players away, in the log and in `status`.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;
use tracing::warn;

use crate::sync::lock;

/// Each limit is logged at most this often.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// A limit is forgotten once it has not been reached for this long.
const MEMORY: Duration = Duration::from_secs(3600);

/// A limit that can keep a player from something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Connections,
    ConnectionsPerAddress,
    NewPlayers,
    Wins,
    Storage,
    Chat,
    Processor,
    SolverQueue,
}

impl Limit {
    /// Returns what the limit does to players, and the key in `server.toml` that raises it.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Connections => ("the server is too full for a connection", "limits.connections"),
            Self::ConnectionsPerAddress => {
                ("an address has too many connections", "limits.connections_per_ip")
            }
            Self::NewPlayers => {
                ("an address has made too many new players", "limits.new_players_per_hour")
            }
            Self::Wins => ("a player or an address has had too many wins", "limits.wins_per_hour"),
            Self::Storage => ("a player or an address has stored too much", "limits.wins_per_hour"),
            Self::Chat => ("an address has sent too much chat", "limits.chat_lines_per_minute"),
            Self::Processor => {
                ("an address waits for its share of the processor", "limits.lines_per_second")
            }
            Self::SolverQueue => ("too many requests wait for the solver", "solver.queue"),
        }
    }
}

/// The limits that have been reached lately.
#[derive(Default)]
pub struct Pressure(Mutex<BTreeMap<Limit, Tally>>);

struct Tally {
    times: u64,
    address: IpAddr,
    last: Instant,
    logged: Option<Instant>,
}

/// One limit that has been reached lately, as `status` reports it.
#[derive(Serialize)]
pub struct Reached {
    pub what: &'static str,
    pub setting: &'static str,
    pub times: u64,
    /// The address that reached it last, and in `seconds_ago` when.
    pub address: IpAddr,
    pub seconds_ago: u64,
}

impl Pressure {
    /// Notes that someone at `address` has run into `limit`.
    pub fn note(&self, limit: Limit, address: IpAddr, now: Instant) {
        let mut tallies = lock(&self.0);
        let known = tallies.remove(&limit).filter(|tally| now < tally.last + MEMORY);
        let (times, mut logged) = known.map_or((1, None), |tally| (tally.times + 1, tally.logged));
        if logged.is_none_or(|logged| logged + LOG_INTERVAL <= now) {
            let (what, setting) = limit.describe();
            warn!(%address, times, "{what}; {setting} in server.toml raises the limit");
            logged = Some(now);
        }
        tallies.insert(limit, Tally { times, address, last: now, logged });
    }

    pub fn reached(&self, now: Instant) -> Vec<Reached> {
        let reached = |(limit, &Tally { times, address, last, .. }): (&Limit, &Tally)| {
            let ((what, setting), ago) = (limit.describe(), now.saturating_duration_since(last));
            (ago < MEMORY).then_some(Reached {
                what,
                setting,
                times,
                address,
                seconds_ago: ago.as_secs(),
            })
        };
        lock(&self.0).iter().filter_map(reached).collect()
    }
}
