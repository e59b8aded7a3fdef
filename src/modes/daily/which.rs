//! Reads which daily a player means.

use crate::calendar::Day;
use crate::model::{Daily, Grade};
use crate::session::arguments::choice;
use crate::text;

/// A daily as a player names it, with a date that may be relative to today.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WhichDaily {
    grade: Grade,
    date: Date,
}

impl WhichDaily {
    /// Parses a grade and a date, in either order. Each may be left out.
    pub fn parse(rest: &str) -> Option<Self> {
        let mut which = Self { grade: Grade::Usual, date: Date::Today };
        let dates: [(_, &[_]); 2] =
            [(Date::Today, &["today", "今天"]), (Date::Yesterday, &["yesterday", "昨天"])];
        for word in text::fold(rest).split_whitespace() {
            match choice(word, &[(Grade::Easy, &["easy", "简单"])]) {
                Some(grade) => which.grade = grade,
                None => {
                    which.date = choice(word, &dates).or_else(|| Day::parse(word).map(Date::On))?
                }
            }
        }
        Some(which)
    }

    /// Parses a daily where a layout could be named too, so that it must begin with the word "daily".
    pub fn named(typed: &str) -> Option<Self> {
        let folded = text::keyword(typed.trim());
        let rest =
            ["daily", "每日一题", "每日"].iter().find_map(|word| folded.strip_prefix(word))?;
        Self::parse(rest.strip_prefix('-').unwrap_or(rest))
    }

    pub fn on(self, today: Day) -> Daily {
        self.grade.on(match self.date {
            Date::Today => today,
            Date::Yesterday => Day(today.0 - 1),
            Date::On(day) => day,
        })
    }
}

impl From<Daily> for WhichDaily {
    fn from(Daily { day, grade }: Daily) -> Self {
        Self { grade, date: Date::On(day) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Date {
    Today,
    Yesterday,
    On(Day),
}
