//! How much one connection, and one address, may do.

use std::net::IpAddr;
use std::time::Duration;

use serde::Deserialize;

use crate::model::Range;
use crate::throttle::{Rate, Throttle};

const HOUR: Duration = Duration::from_secs(3600);

/// The `[limits]` table of `server.toml`. Zero lifts a limit.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub connections: usize,
    pub connections_per_ip: usize,
    lines_per_second: u32,
    steps_per_second: u32,
    idle_minutes: Minutes,
    pub output_kib: u16,
    new_players_per_hour: u32,
    wins_per_hour: u32,
    ssh_handshake_seconds: u16,
    trusted: Vec<Range>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 20_000,
            connections_per_ip: 200,
            lines_per_second: 100,
            steps_per_second: 2000,
            idle_minutes: Minutes(HOUR),
            output_kib: 128,
            new_players_per_hour: 1000,
            wins_per_hour: 10_000,
            // Time for a person to accept the host key.
            ssh_handshake_seconds: 30,
            trusted: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
struct Minutes(Duration);

impl TryFrom<f64> for Minutes {
    type Error = &'static str;

    fn try_from(minutes: f64) -> Result<Self, Self::Error> {
        let is_sane = (0.0..=1e6).contains(&minutes);
        is_sane
            .then(|| Self(Duration::from_secs_f64(minutes * 60.0)))
            .ok_or("give 0 to 1000000 minutes")
    }
}

/// `count` in each `period`, of which `periods` may be spent at once.
fn rate(count: u32, period: Duration, periods: u32) -> Option<Rate> {
    Some(Rate { interval: period.checked_div(count)?, burst: count.saturating_mul(periods) })
}

impl Limits {
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted.iter().any(|range| range.0.contains(&address))
    }

    /// The rates of lines and of steps.
    pub fn pace(&self) -> [Option<Rate>; 2] {
        [self.lines_per_second, self.steps_per_second]
            .map(|count| rate(count, Duration::from_secs(1), 2))
    }

    pub fn idle(&self) -> Option<Duration> {
        Some(self.idle_minutes.0).filter(|idle| !idle.is_zero())
    }

    pub fn ssh_handshake(&self) -> Duration {
        match self.ssh_handshake_seconds {
            0 => Duration::MAX,
            seconds => Duration::from_secs(seconds.into()),
        }
    }

    pub fn throttles(&self) -> Throttles {
        let minute = Duration::from_secs(60);
        Throttles {
            failed_logins: Throttle::new(rate(1, minute, 3)),
            chat: Throttle::new(rate(120, minute, 1)),
            new_players: Throttle::new(rate(self.new_players_per_hour, HOUR, 1)),
            wins: Throttle::new(rate(self.wins_per_hour, HOUR, 1)),
        }
    }
}

/// What each address may do only so often.
pub struct Throttles {
    pub failed_logins: Throttle,
    pub chat: Throttle,
    pub new_players: Throttle,
    pub wins: Throttle,
}
