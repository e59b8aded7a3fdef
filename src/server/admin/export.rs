//! Everyone's results, for a spreadsheet or a program.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tokio::task::block_in_place;

use crate::analysis::QUICK_BYTES;
use crate::catalog::Level;
use crate::model::{Account, Daily, LevelKey, ResultRow};
use crate::puzzle::{Counts, Metric};
use crate::session::Services;
use crate::solver::Budget;

/// Without this, Excel reads a file in the machine's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Not taken from [`Row`], as a file with no rows has them too.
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

/// A player's best game on one layout, by moves.
#[derive(Serialize)]
struct Row<'a> {
    name: Cow<'a, str>,
    layout: Cow<'a, str>,
    moves: u32,
    steps: u32,
    optimal: Option<u32>,
    optimal_steps: Option<u32>,
    seconds: f64,
    finished_utc: String,
    guest: bool,
}

#[derive(Serialize)]
struct Rows<'a> {
    ok: bool,
    rows: Vec<Row<'a>>,
}

struct Board {
    label: String,
    optimal: Counts<Option<u32>>,
}

pub async fn results(services: &Services, as_json: bool) -> anyhow::Result<String> {
    let (players, results) = services.store.results_by_moves().await?;
    let keys = block_in_place(|| results.iter().map(|row| row.ranking.level).collect());
    let boards = boards(services, keys).await?;
    block_in_place(|| {
        let rows = rows(&players, &results, &boards);
        if as_json {
            Ok(serde_json::to_string(&Rows { ok: true, rows })? + "\n")
        } else {
            csv(rows)
        }
    })
}

async fn boards(
    services: &Services,
    keys: HashSet<LevelKey>,
) -> anyhow::Result<HashMap<LevelKey, Board>> {
    let mut boards = HashMap::new();
    for level in &services.catalog.snapshot().levels {
        if let Some(key) = level.key().filter(|key| keys.contains(key)) {
            let board = Board { label: level.id.to_string(), optimal: level.optimum.counts() };
            boards.entry(key).or_insert(board);
        }
    }
    for key in keys {
        match key {
            LevelKey::Daily(daily) => _ = boards.insert(key, of_day(services, daily).await?),
            LevelKey::Layout(fingerprint) => {
                let label = format!("withdrawn-{fingerprint}");
                boards.entry(key).or_insert(Board { label, optimal: Counts::default() });
            }
        }
    }
    Ok(boards)
}

async fn of_day(services: &Services, daily: Daily) -> anyhow::Result<Board> {
    let level =
        services.dailies.past(daily, false).await?.map(|document| Level::archived(daily, document));
    let fewest = |metric: Metric| {
        let way = level.as_ref()?.search(metric, &Budget::bytes(QUICK_BYTES)).ok()?;
        Some(Counts::of(&way)[metric])
    };
    let label = format!("{}-{}", daily.grade.id(), daily.day);
    Ok(Board { label, optimal: block_in_place(|| Counts::from_fn(fewest)) })
}

/// By name, then layout.
fn rows<'a>(
    players: &'a [Account],
    results: &[ResultRow],
    boards: &'a HashMap<LevelKey, Board>,
) -> Vec<Row<'a>> {
    let players: HashMap<_, _> = players.iter().map(|account| (account.id, account)).collect();
    let row = |ResultRow { player, ranking, best }: &ResultRow| {
        let (account, board) = (*players.get(player)?, boards.get(&ranking.level)?);
        Some(Row {
            name: account.name.as_str().into(),
            layout: board.label.as_str().into(),
            moves: best.counts.moves,
            steps: best.counts.steps,
            optimal: board.optimal.moves,
            optimal_steps: board.optimal.steps,
            seconds: best.millis as f64 / 1000.0,
            finished_utc: best.at.to_string(),
            guest: !account.is_named,
        })
    };
    let mut rows: Vec<_> = results.iter().filter_map(row).collect();
    rows.sort_unstable_by(|a, b| (&a.name, &a.layout).cmp(&(&b.name, &b.layout)));
    rows
}

fn csv(rows: Vec<Row<'_>>) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(COLUMNS)?;
    for row in rows {
        writer.serialize(Row { name: as_text(row.name), layout: as_text(row.layout), ..row })?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes what begins with a sign or a digit for a formula, a number or a date.
fn as_text(cell: Cow<'_, str>) -> Cow<'_, str> {
    if cell.starts_with(char::is_alphabetic) { cell } else { format!("'{cell}").into() }
}
