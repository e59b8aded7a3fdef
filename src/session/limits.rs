//! How much one connection, one player and one address may do.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Range;
use crate::throttle::{AddressLimiter, KeyedLimiter, Rate, SharedLimiter};

const HOUR: Duration = Duration::from_secs(3600);

/// One player may use one part in this many of their address's wins and storage.
const PLAYER_SHARES: u32 = 3;

/// The `[limits]` table of `server.toml`. Zero lifts a limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    chat_lines_per_minute: u32,
    ssh_handshake_seconds: u16,
    trusted: Vec<Range>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 20_000,
            connections_per_ip: 1000,
            lines_per_second: 100,
            steps_per_second: 2000,
            idle_minutes: Minutes(HOUR),
            output_kib: 128,
            new_players_per_hour: 3000,
            wins_per_hour: 30_000,
            chat_lines_per_minute: 300,
            // Time for a person to look into the host key. OpenSSH allows the same.
            ssh_handshake_seconds: 120,
            trusted: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

/// Returns a rate of `count` per `period` with a burst of `periods` periods, or `None` if `count` is 0.
fn rate(count: u32, period: Duration, periods: u32) -> Option<Rate> {
    Some(Rate { interval: period.checked_div(count)?, burst: count.saturating_mul(periods) })
}

impl Limits {
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted.iter().any(|range| range.0.contains(&address))
    }

    /// Returns a connection's rate limits for lines and for steps, in that order.
    pub fn pace(&self) -> [Option<Rate>; 2] {
        [self.lines_per_second, self.steps_per_second]
            .map(|count| rate(count, Duration::from_secs(1), 2))
    }

    /// Returns an address's rate limit in microseconds of processor time. The default is a quarter of a
    /// core, and it grows with any limits that let an address send more lines.
    pub fn processor(&self) -> Option<Rate> {
        /// Enough for a classroom of full screens, and little enough to leave a core idle.
        const USUAL_SHARE: f64 = 0.25;
        /// The most microseconds of one address's work that can be ahead of another's move.
        const BURST: u32 = 3000;
        let allowed =
            |limits: &Self| limits.connections_per_ip as f64 * f64::from(limits.lines_per_second);
        let lines = allowed(self);
        let share = USUAL_SHARE * (lines / allowed(&Self::default())).max(1.0);
        (lines > 0.0 && share < 1.0)
            .then(|| Rate { interval: Duration::from_micros(1).div_f64(share), burst: BURST })
    }

    /// Returns the rates at which a player and an address may add bytes to the database. An address has a kibibyte for
    /// each win and new player that it is allowed, and never less than by default.
    pub fn storage(&self) -> [Option<Rate>; 2] {
        let allowed =
            |limits: &Self| limits.wins_per_hour.saturating_add(limits.new_players_per_hour);
        let bytes = allowed(self).max(allowed(&Self::default())).saturating_mul(1024);
        let is_limited = self.wins_per_hour > 0 && self.new_players_per_hour > 0;
        [bytes / PLAYER_SHARES, bytes].map(|bytes| rate(bytes, HOUR, 1).filter(|_| is_limited))
    }

    /// Returns how many wins one player may have in an hour. A limit that is lower than the default is not divided
    /// below what a player has by default.
    fn wins_per_player(&self) -> u32 {
        (self.wins_per_hour.max(Self::default().wins_per_hour) / PLAYER_SHARES)
            .min(self.wins_per_hour)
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
}

/// The rate limits that outlast a connection.
#[derive(Default)]
pub struct RateLimits {
    /// Wrong login keys and club codes.
    pub failed_logins: AddressLimiter,
    /// Limits what each player says, by their id. `chat` is the outer bound, as a guest can start afresh.
    pub speech: KeyedLimiter<i64>,
    pub chat: AddressLimiter,
    pub reports: SharedLimiter,
    /// Limits the announcements of new records, which go to everyone.
    pub records: AddressLimiter,
    pub new_players: AddressLimiter,
    /// Limits the wins that improve a result.
    pub wins: SharedLimiter,
}

impl RateLimits {
    /// Sets every rate, taking the configurable ones from `limits`.
    pub fn set_rates(&self, limits: &Limits) {
        /// An address may send this many minutes of chat at once, so that a whole school can say hello.
        const CHAT_BURST: u32 = 4;
        let Self { failed_logins, speech, chat, reports, records, new_players, wins } = self;
        let minute = Duration::from_secs(60);
        failed_logins.set_rate(rate(1, minute, 3));
        speech.set_rate(rate(1, Duration::from_secs(2), 5));
        chat.set_rate(rate(limits.chat_lines_per_minute, minute, CHAT_BURST));
        reports.set_rates(rate(1, minute, 5), rate(60, minute, CHAT_BURST));
        records.set_rate(rate(60, minute, 1));
        new_players.set_rate(rate(limits.new_players_per_hour, HOUR, 1));
        wins.set_rates(
            rate(limits.wins_per_player(), HOUR, 1),
            rate(limits.wins_per_hour, HOUR, 1),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(text: &str) -> Limits {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn the_share_of_a_core_follows_the_lines_that_an_address_may_send() {
        let percent =
            |text| limits(text).processor().map(|rate| 100_000 / rate.interval.as_nanos());
        let settings = [
            "",
            "connections_per_ip = 2",
            "connections_per_ip = 2000",
            "lines_per_second = 400",
            "lines_per_second = 0",
            "connections_per_ip = 0",
        ];
        assert_eq!(settings.map(percent), [Some(25), Some(25), Some(50), None, None, None]);
    }

    #[test]
    fn storage_follows_the_wins_and_players_that_an_address_may_add() {
        let kib = |text| limits(text).storage()[1].map(|rate| rate.burst / 1024);
        let settings = ["", "wins_per_hour = 1", "wins_per_hour = 99000", "wins_per_hour = 0"];
        assert_eq!(settings.map(kib), [Some(33_000), Some(33_000), Some(102_000), None]);
    }
}
