//! Everyone's results, for a spreadsheet or a program.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::Context;
use serde::Serialize;
use tokio::task::block_in_place;

use crate::catalog::Level;
use crate::leaderboard::Points;
use crate::model::{Account, Best, Daily, LevelKey, ResultRow};
use crate::modes::contest::{self, ContestBoard, Contestant};
use crate::puzzle::{Counts, Metric};
use crate::render::csv;
use crate::session::Services;

/// The CSV header.
const COLUMNS: [&str; 9] = [
    "name",
    "layout",
    "moves",
    "steps",
    "optimal",
    "optimal_steps",
    "seconds",
    "finished_utc",
    "guest",
];

const CONTEST_COLUMNS: [&str; 4] = ["points", "rank", "total_points", "total_seconds"];

const LAST_COLUMN: &str = "program";

/// A player's best game on one layout, by moves.
#[derive(Serialize)]
struct ExportRow<'a> {
    name: Cow<'a, str>,
    layout: Cow<'a, str>,
    moves: u32,
    steps: u32,
    optimal: Option<u32>,
    optimal_steps: Option<u32>,
    seconds: f64,
    finished_utc: String,
    guest: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_points: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_seconds: Option<f64>,
    program: bool,
}

impl<'a> ExportRow<'a> {
    fn new(account: &'a Account, board: &'a BoardLabel, best: Best) -> Self {
        Self {
            name: account.name.as_str().into(),
            layout: board.label.as_str().into(),
            moves: best.counts.moves,
            steps: best.counts.steps,
            optimal: board.optimal.moves,
            optimal_steps: board.optimal.steps,
            seconds: best.millis as f64 / 1000.0,
            finished_utc: best.at.to_string(),
            guest: !account.is_named,
            points: None,
            rank: None,
            total_points: None,
            total_seconds: None,
            program: best.is_program,
        }
    }
}

#[derive(Serialize)]
struct Rows<'a> {
    ok: bool,
    rows: Vec<ExportRow<'a>>,
}

struct BoardLabel {
    label: String,
    optimal: Counts<Option<u32>>,
}

impl From<&ContestBoard> for BoardLabel {
    fn from(board: &ContestBoard) -> Self {
        let optimal = Counts { moves: Some(board.optimal_moves), steps: board.optimal_steps };
        Self { label: board.id.to_string(), optimal }
    }
}

pub async fn results(services: &Services, as_json: bool) -> anyhow::Result<String> {
    wait_for_wins(services).await?;
    let (players, results) = services.store.results_by_moves().await?;
    let keys = block_in_place(|| results.iter().map(|row| row.ranking.level).collect());
    let boards = boards(services, keys).await?;
    block_in_place(|| write(rows(&players, &results, &boards), &COLUMNS, as_json))
}

/// Exports a contest's results from the winner down, with each player's boards in the contest's order.
pub async fn contest_results(
    services: &Services,
    id: &str,
    as_json: bool,
) -> anyhow::Result<String> {
    let contest = contest::admin::called(services, id)?;
    wait_for_wins(services).await?;
    let contestants = services.leaderboard.contestants(contest.serial, None).await?;
    let boards: Vec<_> =
        contest.boards.iter().map(|board| (board.key, BoardLabel::from(board))).collect();
    block_in_place(|| {
        let mut rows = Vec::new();
        for Contestant { account, rank, total, results } in &contestants {
            rows.extend(boards.iter().filter_map(|(key, board)| {
                let result = results.iter().find(|result| result.board == *key)?;
                Some(ExportRow {
                    points: Some(Points::of(result.optimum, result.best).into()),
                    rank: Some(*rank),
                    total_points: Some(total.score.points.into()),
                    total_seconds: Some(total.millis as f64 / 1000.0),
                    ..ExportRow::new(account, board, result.best)
                })
            }));
        }
        write(rows, &[&COLUMNS[..], &CONTEST_COLUMNS].concat(), as_json)
    })
}

/// Waits for queued wins to be stored on every server, as an export without them would look complete.
async fn wait_for_wins(services: &Services) -> anyhow::Result<()> {
    if services.store.waiting_writes() > 0 || services.store.is_shared() {
        services.store.flush_everywhere().await.context(
            "some results have yet to be stored, so export again once `status` shows none waiting",
        )?;
    }
    Ok(())
}

async fn boards(
    services: &Services,
    keys: HashSet<LevelKey>,
) -> anyhow::Result<HashMap<LevelKey, BoardLabel>> {
    let mut boards = HashMap::new();
    for level in &services.catalog.snapshot().levels {
        if let Some(key) = level.key().filter(|key| keys.contains(key)) {
            let board = BoardLabel { label: level.id.to_string(), optimal: level.optimum.counts() };
            boards.entry(key).or_insert(board);
        }
    }
    for board in
        services.modes.contests.everyones().iter().flat_map(|contest| contest.boards.iter())
    {
        boards.entry(board.key).or_insert_with(|| board.into());
    }
    for key in keys {
        match key {
            LevelKey::Daily(daily) => _ = boards.insert(key, of_day(services, daily).await?),
            LevelKey::Layout(fingerprint) => {
                let label = format!("withdrawn-{fingerprint}");
                boards.entry(key).or_insert(BoardLabel { label, optimal: Counts::default() });
            }
        }
    }
    Ok(boards)
}

async fn of_day(services: &Services, daily: Daily) -> anyhow::Result<BoardLabel> {
    let level =
        services.modes.dailies.past(daily).await?.map(|document| Level::archived(daily, document));
    let fewest =
        |metric: Metric| Some(Counts::of(level.as_ref()?.search_quickly(metric).way()?)[metric]);
    let label = format!("{}-{}", daily.grade.id(), daily.day);
    Ok(BoardLabel { label, optimal: block_in_place(|| Counts::from_fn(fewest)) })
}

/// Returns the rows sorted by name, then by layout.
fn rows<'a>(
    players: &'a [Account],
    results: &[ResultRow],
    boards: &'a HashMap<LevelKey, BoardLabel>,
) -> Vec<ExportRow<'a>> {
    let players: HashMap<_, _> = players.iter().map(|account| (account.id, account)).collect();
    let row = |ResultRow { player, ranking, best }: &ResultRow| {
        Some(ExportRow::new(players.get(player)?, boards.get(&ranking.level)?, *best))
    };
    let mut rows: Vec<_> = results.iter().filter_map(row).collect();
    rows.sort_unstable_by(|a, b| (&a.name, &a.layout).cmp(&(&b.name, &b.layout)));
    rows
}

fn write(rows: Vec<ExportRow<'_>>, columns: &[&str], as_json: bool) -> anyhow::Result<String> {
    if as_json {
        return Ok(serde_json::to_string(&Rows { ok: true, rows })? + "\n");
    }
    let as_text = |cell: Cow<'_, str>| Cow::Owned(csv::as_text(&cell).into_owned());
    let rows = rows.into_iter().map(|row| ExportRow {
        name: as_text(row.name),
        layout: as_text(row.layout),
        ..row
    });
    Ok(csv::BYTE_ORDER_MARK.to_owned() + &csv::write(&[columns, &[LAST_COLUMN]].concat(), rows)?)
}
