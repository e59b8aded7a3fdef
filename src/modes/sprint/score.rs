//! Sprint scores, and the tables of this week's best and the best of all time.

use serde::{Deserialize, Serialize};

use crate::calendar::Week;
use crate::clock::Timestamp;
use crate::leaderboard::{LeagueEntry, Rankings, Scope, Stopped, Table};
use crate::model::{League, Name};
use crate::session::Context;
use crate::solver::{Deck, Length};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SprintScore {
    pub solved: u32,
    pub at: Timestamp,
}

impl SprintScore {
    /// Returns the optimum of the board that follows `solved` others. It is the same for everyone.
    pub fn next_length(solved: u32) -> Length {
        Length::nearest(solved.saturating_add(3).min(Deck::LONGEST_USUAL))
    }

    /// Returns the higher of two scores, or the earlier if they are equal.
    fn or_better(self, other: Self) -> Self {
        std::cmp::min_by_key(self, other, |score| (std::cmp::Reverse(score.solved), score.at))
    }
}

/// A player's best sprints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sprints {
    /// The player's best in the latest week in which they ran a sprint.
    pub of_week: SprintScore,
    /// The week of `of_week`. It is stored, so that a change of time zone moves no score.
    pub week: Week,
    pub ever: SprintScore,
}

impl Sprints {
    pub fn only(score: SprintScore, week: Week) -> Self {
        Self { of_week: score, week, ever: score }
    }

    pub fn merged(self, other: Self) -> Self {
        let ever = self.ever.or_better(other.ever);
        if self.week == other.week {
            Self { of_week: self.of_week.or_better(other.of_week), ever, ..self }
        } else {
            Self { ever, ..std::cmp::max_by_key(self, other, |sprints| sprints.week) }
        }
    }
}

impl LeagueEntry for Sprints {
    /// A week's table, or with `None` the table of all time.
    type Table = Option<Week>;

    fn scores(self) -> impl Iterator<Item = (Option<Week>, i64, Timestamp)> {
        let tables = [(Some(self.week), self.of_week), (None, self.ever)];
        tables.into_iter().map(|(week, SprintScore { solved, at })| (week, solved.into(), at))
    }
}

/// One page of a table of sprints.
#[derive(Debug)]
pub struct SprintTable {
    pub league: League,
    pub is_all_time: bool,
    pub table: Table<Sprints>,
    /// The best that anyone has ever done, and who did it.
    pub record: Option<(Name, u32)>,
}

impl SprintTable {
    /// Reads a page of this week's table, or of the table of all time.
    pub async fn read(
        cx: Context<'_>,
        league: League,
        is_all_time: bool,
        page: usize,
        scope: Scope,
    ) -> Result<Self, Stopped> {
        let week = (!is_all_time).then(|| cx.now.day().week());
        let read = move |rankings: &Rankings| {
            let page_of = |week, page| {
                rankings.modes.sprints.page(&rankings.players, (league, week), page, &scope)
            };
            let first = page_of(None, 1).rows.into_iter().next();
            let record = first.map(|first| (first.name, first.entry.ever.solved));
            Self { league, is_all_time, table: page_of(week, page), record }
        };
        cx.services.leaderboard.query(read).await
    }

    /// Returns the score by which `sprints` is ranked in this table.
    pub fn score(&self, sprints: &Sprints) -> SprintScore {
        if self.is_all_time { sprints.ever } else { sprints.of_week }
    }
}
