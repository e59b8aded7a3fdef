//! Each day has two puzzles that are the same for everyone.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::calendar::{Day, Zone};
use crate::clock::{Now, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Daily {
    pub day: Day,
    pub grade: Grade,
}

impl Daily {
    /// How long after its day an attempt may still be finished.
    pub const OVERTIME: Duration = Duration::from_secs(60 * 60);

    /// Returns when the last attempt has to be over, and the solutions are made public.
    pub fn closes(self, zone: Zone) -> Timestamp {
        zone.end_of(self.day) + Self::OVERTIME
    }

    pub fn is_open(self, now: Now) -> bool {
        now.wall < self.closes(now.zone)
    }
}

/// Which of a day's two puzzles is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Grade {
    Usual,
    Easy,
}

impl Grade {
    pub const BOTH: [Self; 2] = [Self::Usual, Self::Easy];

    pub fn on(self, day: Day) -> Daily {
        Daily { day, grade: self }
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Usual => "daily",
            Self::Easy => "daily-easy",
        }
    }

    pub fn moves(self) -> RangeInclusive<u32> {
        match self {
            // Long enough that the optimum is rarely met, and short enough for a coffee break.
            Self::Usual => 25..=55,
            Self::Easy => 8..=14,
        }
    }
}
