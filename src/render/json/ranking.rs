//! The objects that describe a ranking.

use serde::Serialize;

use crate::leaderboard::{Row, Score, Table};

/// One page of a ranking: up to ten rows, then the player's own row if it is on another page.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Ranking"))]
pub struct RankingJson<T> {
    rows: Vec<Ranked<T>>,
    page: usize,
    pages: usize,
    players: usize,
    /// The name of the club that the ranking is narrowed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    club: Option<String>,
}

impl<T> RankingJson<T> {
    pub fn new<E: Copy>(table: &Table<E>, entry: impl Fn(E) -> T) -> Self {
        let rows =
            table.rows.iter().chain(&table.own).map(|row| Ranked::new(row, &entry)).collect();
        let club = table.club.as_ref().map(ToString::to_string);
        Self { club, rows, page: table.page, pages: table.pages, players: table.players }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ranked<T> {
    rank: usize,
    name: String,
    you: bool,
    /// Whether the row is a program's. Those come after people's.
    program: bool,
    #[serde(flatten)]
    entry: T,
}

impl<T> Ranked<T> {
    pub fn new<E: Copy>(row: &Row<E>, entry: impl Fn(E) -> T) -> Self {
        Self {
            rank: row.rank,
            name: row.name.to_string(),
            you: row.is_viewer,
            program: row.is_program,
            entry: entry(row.entry),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PointsRow {
    points: f64,
    solves: u32,
    perfect: u32,
}

impl From<Score> for PointsRow {
    fn from(score: Score) -> Self {
        Self { points: score.points.into(), solves: score.solved, perfect: score.perfect }
    }
}
