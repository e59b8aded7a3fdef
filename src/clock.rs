//! Times, and a clock that tests can replace.

use std::fmt;
use std::ops::{Add, Sub};
use std::pin::Pin;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::calendar::{Day, Zone};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send + Sync>>;

/// The source of game time: dates, time limits and expiry. Waiting for a socket or a disk is not part of
/// the game, and uses tokio's own timers.
pub trait Clock: Send + Sync {
    fn now(&self) -> Now;

    fn sleep_until(&self, deadline: Instant) -> Sleep;
}

/// The machine's clock, read in this zone.
pub struct SystemClock(pub Zone);

impl Clock for SystemClock {
    fn now(&self) -> Now {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Now { wall: Timestamp(0) + since_epoch, steady: Instant::now(), zone: self.0 }
    }

    fn sleep_until(&self, deadline: Instant) -> Sleep {
        Box::pin(tokio::time::sleep_until(deadline.into()))
    }
}

/// One reading of a [`Clock`].
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// Wall-clock time, for dates and for what is stored.
    pub wall: Timestamp,
    /// Monotonic time, for rates and durations.
    pub steady: Instant,
    /// The zone in which days turn and times are shown.
    pub zone: Zone,
}

impl Now {
    pub fn day(self) -> Day {
        self.zone.day(self.wall)
    }
}

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// Returns the time from `earlier` to `self`, or zero if the clock was set back.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

/// Formats the time in UTC, to the second.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.rem_euclid(millis(DAY)) / 1000;
        write!(
            f,
            "{} {:02}:{:02}:{:02}",
            Day::in_utc(*self),
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(millis(span)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(millis(span)))
    }
}

pub fn millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}
