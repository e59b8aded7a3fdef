//! Dates and times, and a clock that tests can replace.

use std::fmt;
use std::ops::{Add, Sub};
use std::pin::Pin;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send + Sync>>;

/// The source of game time: dates, time limits and expiry. Waiting for a socket or a disk is not part of
/// the game, and uses tokio's own timers.
pub trait Clock: Send + Sync {
    fn now(&self) -> Now;

    fn sleep_until(&self, deadline: Instant) -> Sleep;
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Now {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Now { wall: Timestamp(0) + since_epoch, steady: Instant::now() }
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
}

impl Now {
    pub fn day(self) -> Day {
        self.wall.day()
    }
}

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn day(self) -> Day {
        Day(self.0.div_euclid(millis(DAY)))
    }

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
            self.day(),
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

/// A UTC date, as days since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(pub i64);

/// A week from Monday to Sunday, counted from the one that holds the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Week(i64);

impl Day {
    /// Reads `2024-10-04`, with any of `-`, `/` and `.` between.
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.split(['-', '/', '.']).collect();
        let [year, month, day] = parts[..] else { return None };
        let month = month.parse::<u8>().ok()?.try_into().ok()?;
        let date = time::Date::from_calendar_date(year.parse().ok()?, month, day.parse().ok()?);
        Some(Timestamp(date.ok()?.midnight().as_utc().unix_timestamp() * 1000).day())
    }

    pub fn week(self) -> Week {
        // The epoch was a Thursday.
        Week((self.0 + 3).div_euclid(7))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.saturating_mul(millis(DAY) / 1000);
        let date = time::UtcDateTime::from_unix_timestamp(seconds)
            .map_or(time::Date::MAX, time::UtcDateTime::date);
        write!(f, "{:04}-{:02}-{:02}", date.year(), u8::from(date.month()), date.day())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_turn_at_utc_midnight() {
        assert_eq!(Timestamp(1_709_251_199_999).day().to_string(), "2024-02-29");
        assert_eq!(Timestamp(1_709_251_200_000).day().to_string(), "2024-03-01");
        assert_eq!(Timestamp(1_709_251_199_999).to_string(), "2024-02-29 23:59:59");
    }

    #[test]
    fn weeks_turn_on_monday() {
        let [sunday, monday, next_sunday] =
            ["2024-10-06", "2024/10/7", "2024.10.13"].map(|date| Day::parse(date).unwrap());
        assert_eq!((monday.to_string(), Day::parse("2023-02-29")), ("2024-10-07".into(), None));
        assert!(sunday.week() != monday.week() && monday.week() == next_sunday.week());
    }
}
