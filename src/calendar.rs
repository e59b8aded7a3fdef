//! Dates, weeks, and the time zone in which they turn.

use std::collections::HashMap;
use std::fmt;
use std::sync::{LazyLock, Mutex};

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::clock::{DAY, Timestamp, millis};
use crate::sync::lock;

static UTC: TimeZone = TimeZone::UTC;

/// The zones that have been named. Each is kept for good, so that a [`Zone`] can be `Copy`.
static NAMED: LazyLock<Mutex<HashMap<String, &'static TimeZone>>> = LazyLock::new(Mutex::default);

/// The server's time zone. The default, for a server that has none set, keeps UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone(Option<&'static TimeZone>);

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a time zone; give its name in the tz database, such as \"Asia/Shanghai\" or \"America/Los_Angeles\""
)]
pub struct UnknownZone(String);

impl TryFrom<String> for Zone {
    type Error = UnknownZone;

    fn try_from(typed: String) -> Result<Self, UnknownZone> {
        let found = TimeZone::get(&typed.trim().replace(' ', "_")).ok();
        let name = found.as_ref().and_then(TimeZone::iana_name).map(str::to_owned);
        let (name, rules) = name.zip(found).ok_or(UnknownZone(typed))?;
        Ok(Self(Some(*lock(&NAMED).entry(name).or_insert_with(|| Box::leak(Box::new(rules))))))
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.name().to_owned()
    }
}

impl Zone {
    /// Returns the zone's rules, if the admin has set it.
    pub fn chosen(self) -> Option<&'static TimeZone> {
        self.0
    }

    fn rules(self) -> &'static TimeZone {
        self.0.unwrap_or(&UTC)
    }

    pub fn name(self) -> &'static str {
        self.rules().iana_name().unwrap_or("UTC")
    }

    fn offset_seconds(self, at: Timestamp) -> i32 {
        jiff::Timestamp::from_millisecond(at.0).map_or(0, |at| self.rules().to_offset(at).seconds())
    }

    /// Returns the time at which a clock in UTC reads what this zone's does `at` that moment.
    fn reading(self, at: Timestamp) -> Timestamp {
        Timestamp(at.0.saturating_add(i64::from(self.offset_seconds(at)) * 1000))
    }

    pub fn day(self, at: Timestamp) -> Day {
        Day::in_utc(self.reading(at))
    }

    /// Returns the moment at which `day` turns to the next.
    pub fn end_of(self, day: Day) -> Timestamp {
        let midnight = Day(day.0.saturating_add(1)).date().to_datetime(Time::midnight());
        let turn = self.rules().to_ambiguous_timestamp(midnight).compatible();
        Timestamp(turn.map_or(i64::MAX, |turn| turn.as_millisecond()))
    }

    /// Formats a time to the second, as in `2027-03-01 14:00:00 UTC+8`.
    pub fn to_the_second(self, at: Timestamp) -> String {
        format!("{} {}", self.reading(at), self.label(at))
    }

    /// Formats a time to the minute, as in `2027-03-01 14:00 UTC+8`.
    pub fn to_the_minute(self, at: Timestamp) -> String {
        let reading = self.reading(at).to_string();
        format!("{} {}", reading.rsplit_once(':').unwrap_or_default().0, self.label(at))
    }

    /// Names the zone by its offset, because abbreviations such as CST stand for several zones.
    fn label(self, at: Timestamp) -> String {
        let minutes = self.offset_seconds(at) / 60;
        let sign = if minutes < 0 { '-' } else { '+' };
        match (minutes.abs() / 60, minutes.abs() % 60) {
            (0, 0) => "UTC".to_owned(),
            (hours, 0) => format!("UTC{sign}{hours}"),
            (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
        }
    }
}

/// A date, as days since 1970-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(pub i64);

/// A week from Monday to Sunday, counted from the one that holds 1970-01-01.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Week(pub i64);

impl Day {
    pub fn in_utc(at: Timestamp) -> Self {
        Self(at.0.div_euclid(millis(DAY)))
    }

    /// Reads `2024-10-04`, with any of `-`, `/` and `.` between.
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.split(['-', '/', '.']).collect();
        let [year, month, day] = parts[..] else { return None };
        let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
        let midnight = UTC.to_ambiguous_timestamp(date.to_datetime(Time::midnight()));
        Some(Self::in_utc(Timestamp(midnight.compatible().ok()?.as_millisecond())))
    }

    pub fn date(self) -> Date {
        let midnight = jiff::Timestamp::from_millisecond(self.0.saturating_mul(millis(DAY)));
        midnight.map_or(Date::MAX, |midnight| UTC.to_datetime(midnight).date())
    }

    pub fn week(self) -> Week {
        // 1970-01-01 was a Thursday.
        Week((self.0 + 3).div_euclid(7))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone(name: &str) -> Zone {
        name.to_owned().try_into().unwrap()
    }

    #[test]
    fn days_turn_at_the_zones_midnight() {
        let leap_day = Day::parse("2024-02-29").unwrap();
        for (zone, turn) in [
            (Zone::default(), "2024-03-01 00:00:00"),
            (zone("Asia/Shanghai"), "2024-02-29 16:00:00"),
            (zone("america/los angeles"), "2024-03-01 08:00:00"),
        ] {
            let end = zone.end_of(leap_day);
            assert_eq!(end.to_string(), turn);
            assert_eq!([Timestamp(end.0 - 1), end].map(|at| zone.day(at).0 - leap_day.0), [0, 1]);
        }
    }

    #[test]
    fn a_day_may_be_short_or_lack_its_midnight() {
        let hours = |name, date| {
            let day = Day::parse(date).unwrap();
            zone(name).end_of(day).since(zone(name).end_of(Day(day.0 - 1))).as_secs() / 3600
        };
        assert_eq!(hours("America/New_York", "2027-03-14"), 23);
        assert_eq!(hours("America/New_York", "2027-11-07"), 25);
        assert_eq!(hours("America/Sao_Paulo", "2018-11-04"), 23);
    }

    #[test]
    fn a_time_is_shown_with_its_offset() {
        let shown = ["UTC", "Asia/Kolkata", "America/Los_Angeles"]
            .map(|name| zone(name).to_the_minute(Timestamp(1_709_251_199_999)));
        assert_eq!(
            shown,
            ["2024-02-29 23:59 UTC", "2024-03-01 05:29 UTC+5:30", "2024-02-29 15:59 UTC-8"]
        );
        for typed in ["Shanghai", "UTC+8", "", "../../etc/passwd"] {
            assert!(Zone::try_from(typed.to_owned()).is_err(), "{typed}");
        }
    }

    #[test]
    fn weeks_turn_on_monday() {
        let [sunday, monday, next_sunday] =
            ["2024-10-06", "2024/10/7", "2024.10.13"].map(|date| Day::parse(date).unwrap());
        assert_eq!((monday.to_string(), Day::parse("2023-02-29")), ("2024-10-07".into(), None));
        assert!(sunday.week() != monday.week() && monday.week() == next_sunday.week());
    }
}
