//! When a contest starts, as the admin types it.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use time::{Date, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset};
use toml::value::{Datetime, Offset};

use crate::clock::Timestamp;
use crate::units;

/// A plain number from here up is a Unix time: September 2001.
const FIRST_UNIX_TIME: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StartTime {
    After(Duration),
    At(Timestamp),
}

impl StartTime {
    pub fn resolve(self, now: Timestamp) -> Timestamp {
        match self {
            Self::After(wait) => now + wait,
            Self::At(time) => time,
        }
    }
}

impl FromStr for StartTime {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let typed = typed.trim();
        let time = match typed.parse::<i64>() {
            Ok(seconds) => (seconds >= FIRST_UNIX_TIME)
                .then(|| Self::At(Timestamp(seconds.saturating_mul(1000)))),
            Err(_) if typed == "now" => Some(Self::After(Duration::ZERO)),
            Err(_) => {
                units::duration(typed).ok().map(Self::After).or_else(|| moment(typed).map(Self::At))
            }
        };
        time.ok_or("give a time such as 14:00, \"2027-03-01 14:00\" or 2027-03-01T06:00Z, or a wait such as 10m")
    }
}

/// Parses a date or a time. Missing parts default to today's date, midnight, and this machine's zone.
fn moment(typed: &str) -> Option<Timestamp> {
    let hour = typed.find([' ', 'T']).map_or(0, |gap| gap + 1);
    let mut padded = typed.to_owned();
    if typed.find(':') == Some(hour + 1) {
        padded.insert(hour, '0');
    }
    let Datetime { date, time, offset } = padded.parse().ok()?;
    let date = match date {
        Some(date) => {
            Date::from_calendar_date(date.year.into(), Month::try_from(date.month).ok()?, date.day)
                .ok()?
        }
        None => OffsetDateTime::now_local().ok()?.date(),
    };
    let time = time.map(|time| Time::from_hms(time.hour, time.minute, time.second.unwrap_or(0)));
    let clock = PrimitiveDateTime::new(date, time.transpose().ok()?.unwrap_or(Time::MIDNIGHT));
    let offset = match offset {
        Some(Offset::Z) => UtcOffset::UTC,
        Some(Offset::Custom { minutes }) => {
            UtcOffset::from_whole_seconds(i32::from(minutes) * 60).ok()?
        }
        None => {
            // The zone's offset depends on the moment, and the moment on the offset.
            let guess = UtcOffset::local_offset_at(clock.assume_utc()).ok()?;
            UtcOffset::local_offset_at(clock.assume_offset(guess)).ok()?
        }
    };
    Some(Timestamp(clock.assume_offset(offset).unix_timestamp() * 1000))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_can_be_written_in_any_zone() {
        for typed in [
            "2027-03-01T06:00Z",
            "2027-03-01 6:00Z",
            "2027-03-01 14:00:00+08:00",
            "2027-03-01T06:00:00.000Z",
            "1803880800",
        ] {
            assert_eq!(typed.parse(), Ok(StartTime::At(Timestamp(1_803_880_800_000))), "{typed}");
        }
        assert_eq!("+10m".parse(), Ok(StartTime::After(Duration::from_secs(600))));
        for typed in ["10", "25:00", "2027-02-30", "soon", ""] {
            assert!(typed.parse::<StartTime>().is_err(), "{typed}");
        }
    }
}
