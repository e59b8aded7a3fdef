//! The objects that describe players, tables and races.

use serde::Serialize;

use super::picture::Picture;
use crate::clock;
use crate::formats::manifest::Manifest;
use crate::leaderboard::{self, Score, Table};
use crate::lobby::{self, PlayerSummary, RaceSummary};
use crate::model::{Best, HeadToHead, League, Name, PuzzleRating, Rating, Run, SaveSummary};
use crate::puzzle::{Counts, Metric};
use crate::session::{self, LevelRow, Profile};
use crate::text::Plain;
use crate::view::phrases;

/// Ten rows a page, then the player's own if it is on another.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ranking<T> {
    rows: Vec<Ranked<T>>,
    page: usize,
    players: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ranked<T> {
    rank: usize,
    name: String,
    you: bool,
    #[serde(flatten)]
    entry: T,
}

impl<T> Ranked<T> {
    pub fn new<E: Copy>(row: &leaderboard::Row<E>, entry: impl Fn(E) -> T) -> Self {
        Self {
            rank: row.rank,
            name: row.name.to_string(),
            you: row.is_viewer,
            entry: entry(row.entry),
        }
    }
}

impl<T> Ranking<T> {
    pub fn new<E: Copy>(table: &Table<E>, entry: impl Fn(E) -> T) -> Self {
        let rows =
            table.rows.iter().chain(&table.own).map(|row| Ranked::new(row, &entry)).collect();
        Self { rows, page: table.page, players: table.players }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ResultRow {
    moves: u32,
    steps: u32,
    /// Beyond the optimum, in the table's count.
    gap: Option<u32>,
    millis: i64,
    date: String,
}

impl ResultRow {
    pub fn new(Best { counts, millis, at }: Best, metric: Metric, optimum: Option<u32>) -> Self {
        let gap = optimum.map(|optimum| counts[metric].saturating_sub(optimum));
        Self { moves: counts.moves, steps: counts.steps, gap, millis, date: at.day().to_string() }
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

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RatingRow {
    rating: i64,
    races: u32,
    wins: u32,
}

impl From<Rating> for RatingRow {
    fn from(rating: Rating) -> Self {
        Self { rating: rating.shown(), races: rating.races, wins: rating.wins }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Stats {
    name: String,
    solves: usize,
    perfect: u32,
    /// The mean, in percent.
    efficiency: Option<f64>,
    points: f64,
    /// By points.
    rank: Option<usize>,
    daily_streak: usize,
    /// In races.
    rating: Option<i64>,
    puzzle_rating: Option<i64>,
    /// The most boards in one sprint.
    best_sprint: Option<u32>,
    bot: bool,
    /// The asker's challenges with this player, who is another.
    challenges: Option<Challenges>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Challenges {
    wins: u32,
    losses: u32,
}

impl Stats {
    pub fn new(Profile { name, stats, league, feats, head_to_head, .. }: &Profile) -> Self {
        Self {
            name: name.to_string(),
            solves: stats.solves,
            perfect: stats.score.perfect,
            efficiency: phrases::mean_efficiency(stats.score),
            points: stats.score.points.into(),
            rank: stats.rank,
            daily_streak: stats.daily_streak,
            rating: stats.rating.map(Rating::shown),
            puzzle_rating: feats.puzzles.map(PuzzleRating::shown),
            best_sprint: feats.sprints.map(|sprints| sprints.ever.solved),
            bot: *league == League::Programs,
            challenges: head_to_head.map(|HeadToHead { wins, losses }| Challenges { wins, losses }),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LayoutRow {
    id: String,
    name: String,
    name_zh: Option<String>,
    optimal: Counts<Option<u32>>,
    /// Where the optimum is not known: the shortest that the solver or any player has found.
    #[serde(skip_serializing_if = "Option::is_none")]
    best_known: Option<Counts<Option<u32>>>,
    /// The player's fewest moves.
    best: Option<u32>,
    /// What `play` also takes for it. A contest's boards have none.
    number: Option<usize>,
    /// The pack, or the contest that it was dealt for.
    pack: Option<String>,
    author: Option<String>,
    /// Its start, in `contest` and in `layouts pictures`.
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<Box<Picture>>,
}

impl LayoutRow {
    pub fn with_picture(row: &LevelRow) -> Self {
        Self { picture: Some(Box::new(Picture::of_start(row.level.layout()))), ..row.into() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PackRow {
    id: String,
    name: Option<String>,
    name_zh: Option<String>,
    author: Option<String>,
    licence: Option<String>,
    layouts: usize,
    /// By the player.
    solved: usize,
}

impl From<&session::PackRow> for PackRow {
    fn from(session::PackRow { pack, solved, levels }: &session::PackRow) -> Self {
        let Manifest { name, name_zh, author, licence, .. } = &pack.manifest;
        let [name, name_zh, author, licence] =
            [name, name_zh, author, licence].map(|text| text.as_ref().map(Plain::to_string));
        Self {
            id: pack.id.to_string(),
            name,
            name_zh,
            author,
            licence,
            layouts: *levels,
            solved: *solved,
        }
    }
}

impl From<&LevelRow> for LayoutRow {
    fn from(LevelRow { level, number, best }: &LevelRow) -> Self {
        Self {
            id: level.id.to_string(),
            name: level.english_name().to_owned(),
            name_zh: level.name_zh.as_ref().map(Plain::to_string),
            optimal: level.optimum.counts(),
            best_known: level.optimum.best_known(),
            best: *best,
            number: *number,
            pack: level.id.split().0.map(str::to_owned),
            author: level.author.as_ref().map(Plain::to_string),
            picture: None,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct VisitorRow {
    name: String,
    layout: String,
    moves: u32,
    solved: bool,
}

impl From<&PlayerSummary> for VisitorRow {
    fn from(PlayerSummary { account, level, moves, is_solved, .. }: &PlayerSummary) -> Self {
        Self {
            name: account.name.to_string(),
            layout: level.id.to_string(),
            moves: *moves,
            solved: *is_solved,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SaveRow {
    slot: String,
    layout: String,
    moves: u32,
    assisted: bool,
    date: String,
}

impl From<&SaveSummary> for SaveRow {
    fn from(save: &SaveSummary) -> Self {
        let [slot, layout] = phrases::slot_and_layout(save);
        Self {
            slot,
            layout,
            moves: save.moves,
            assisted: save.is_assisted,
            date: save.at.day().to_string(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Race {
    /// The `race_id` of its events.
    id: String,
    /// Whose `go` starts it.
    host: Option<String>,
    racers: Vec<String>,
    /// The optimum of its board.
    moves: u32,
    /// The longest that it may last.
    seconds: u64,
    /// The solver's seconds for each move, if it races.
    solver_pace: Option<f64>,
}

impl From<&RaceSummary> for Race {
    fn from(race: &RaceSummary) -> Self {
        Self {
            id: race.id.to_string(),
            host: race.racers.first().map(Name::to_string),
            racers: race.racers.iter().map(Name::to_string).collect(),
            moves: race.optimum,
            seconds: race.limit.as_secs(),
            solver_pace: race.pace.map(|pace| pace.as_secs_f64()),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RacerRow {
    /// `solver` is the solver.
    name: String,
    moves: u32,
    /// Roughly how many quarters of the way they have come.
    progress: u8,
    /// Whether nobody is further on, and someone is behind.
    ahead: bool,
    /// `null` until they finish, as are `millis` and `gap`.
    rank: Option<usize>,
    millis: Option<i64>,
    gap: Option<u32>,
    /// After the race, if it was rated.
    rating: Option<i64>,
}

impl RacerRow {
    pub fn new(row: &lobby::RacerRow, optimum: Option<u32>) -> Self {
        Self {
            name: row.name.as_ref().map_or("solver", Name::as_str).to_owned(),
            moves: row.moves,
            progress: row.progress.quarters(),
            ahead: row.is_ahead,
            rank: row.finish.map(|(place, _)| place),
            millis: row.finish.map(|(_, time)| clock::millis(time)),
            gap: row.finish.and(optimum).map(|optimum| row.moves.saturating_sub(optimum)),
            rating: row.rating.map(|change| change.after),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PuzzleRow {
    rating: i64,
    puzzles: u32,
}

impl From<PuzzleRating> for PuzzleRow {
    fn from(rating: PuzzleRating) -> Self {
        Self { rating: rating.shown(), puzzles: rating.puzzles }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SprintRow {
    solved: u32,
    /// The player's best of all time.
    best: u32,
    date: String,
}

impl From<leaderboard::SprintRow> for SprintRow {
    fn from(leaderboard::SprintRow { score, best }: leaderboard::SprintRow) -> Self {
        Self { solved: score.solved, best, date: score.at.day().to_string() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SprintRecord {
    pub name: String,
    pub solved: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DuelRow {
    name: String,
    /// `null` if they gave up or never played, as is `millis`.
    moves: Option<u32>,
    millis: Option<i64>,
    /// Whether it was faster than any hand.
    program: bool,
}

impl From<&(Name, Option<Run>)> for DuelRow {
    fn from((name, run): &(Name, Option<Run>)) -> Self {
        Self {
            name: name.to_string(),
            moves: run.map(|run| run.moves),
            millis: run.map(|run| run.millis),
            program: run.is_some_and(|run| run.is_too_fast),
        }
    }
}
