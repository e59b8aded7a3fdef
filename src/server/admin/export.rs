//! Everyone's results, for a spreadsheet or a program.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::pin::pin;

use anyhow::Context;
use futures::TryStreamExt;
use serde::Serialize;
use tokio::task::block_in_place;

use crate::catalog::Level;
use crate::leaderboard::Points;
use crate::model::{Account, Best, Daily, LevelKey, ResultRow};
use crate::modes::contest::{self, ContestBoard, Contestant};
use crate::puzzle::{Counts, Metric};
use crate::render::{AdminReply, csv};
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

/// About how many rows are in memory at a time.
const BATCH: usize = 1024;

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

/// An export that is being written to a file, which has no name and so vanishes when it is closed.
enum Sheet {
    Csv(Box<::csv::Writer<File>>),
    Json { file: BufWriter<File>, is_empty: bool },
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

impl Sheet {
    fn create(folder: &Path, columns: &[&str], as_json: bool) -> anyhow::Result<Self> {
        let mut file = tempfile::tempfile_in(folder)?;
        if as_json {
            file.write_all(br#"{"ok":true,"rows":["#)?;
            return Ok(Self::Json { file: BufWriter::new(file), is_empty: true });
        }
        file.write_all(csv::BYTE_ORDER_MARK.as_bytes())?;
        Ok(Self::Csv(Box::new(csv::writer(file, &[columns, &[LAST_COLUMN]].concat())?)))
    }

    fn write(&mut self, row: ExportRow<'_>) -> anyhow::Result<()> {
        match self {
            Self::Csv(writer) => {
                writer.serialize(ExportRow {
                    name: csv::as_text(&row.name),
                    layout: csv::as_text(&row.layout),
                    ..row
                })?;
            }
            Self::Json { file, is_empty } => {
                file.write_all(if std::mem::take(is_empty) { b"" } else { b"," })?;
                serde_json::to_writer(file, &row)?;
            }
        }
        Ok(())
    }

    fn finish(self) -> io::Result<File> {
        match self {
            Self::Csv(writer) => writer.into_inner().map_err(|error| error.into_error()),
            Self::Json { mut file, .. } => {
                file.write_all(b"]}\n")?;
                Ok(file.into_inner()?)
            }
        }
    }
}

/// Exports a contest's results, or else everyone's. They go to a file in `folder` first, so that a failure prints
/// nothing and a slow reader holds nothing open in the database.
pub async fn export(
    services: &Services,
    contest: Option<&str>,
    as_json: bool,
    folder: &Path,
) -> anyhow::Result<AdminReply> {
    let columns = [&COLUMNS[..], if contest.is_some() { &CONTEST_COLUMNS } else { &[] }].concat();
    let mut sheet = block_in_place(|| Sheet::create(folder, &columns, as_json))?;
    match contest {
        Some(id) => contest_results(services, id, &mut sheet).await?,
        None => results(services, &mut sheet).await?,
    }
    Ok(block_in_place(|| AdminReply::attaching(sheet.finish()?))?)
}

/// Writes every result, sorted by name and then by layout.
async fn results(services: &Services, sheet: &mut Sheet) -> anyhow::Result<()> {
    wait_for_wins(services).await?;
    let mut labels = known_labels(services);
    let reader = services.store.open_results().await?;
    let (mut results, mut batch) = (pin!(reader.by_name()), Vec::<(Account, ResultRow)>::new());
    loop {
        let next = results.try_next().await?;
        let is_same_player =
            next.as_ref().zip(batch.last()).is_some_and(|(next, last)| next.0.id == last.0.id);
        if next.is_none() || (batch.len() >= BATCH && !is_same_player) {
            block_in_place(|| {
                let mut rows: Vec<_> = batch
                    .iter()
                    .map(|(account, result)| {
                        ExportRow::new(account, &labels[&result.ranking.level], result.best)
                    })
                    .collect();
                rows.sort_by(|a, b| (&a.name, &a.layout).cmp(&(&b.name, &b.layout)));
                rows.into_iter().try_for_each(|row| sheet.write(row))
            })?;
            batch.clear();
        }
        let Some((account, result)) = next else { return Ok(()) };
        if let Entry::Vacant(entry) = labels.entry(result.ranking.level) {
            entry.insert(other_label(services, result.ranking.level).await?);
        }
        batch.push((account, result));
    }
}

/// Writes a contest's results from the winner down, with each player's boards in the contest's order.
async fn contest_results(services: &Services, id: &str, sheet: &mut Sheet) -> anyhow::Result<()> {
    let contest = contest::admin::called(services, id)?;
    wait_for_wins(services).await?;
    let contestants = services.leaderboard.contestants(contest.serial, None).await?;
    let boards: Vec<_> =
        contest.boards.iter().map(|board| (board.key, BoardLabel::from(board))).collect();
    block_in_place(|| {
        for Contestant { account, rank, total, results } in &contestants {
            let mut rows = boards.iter().filter_map(|(key, board)| {
                let result = results.iter().find(|result| result.board == *key)?;
                Some(ExportRow {
                    points: Some(Points::of(result.optimum, result.best).into()),
                    rank: Some(*rank),
                    total_points: Some(total.score.points.into()),
                    total_seconds: Some(total.millis as f64 / 1000.0),
                    ..ExportRow::new(account, board, result.best)
                })
            });
            rows.try_for_each(|row| sheet.write(row))?;
        }
        Ok(())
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

/// Returns the labels of the levels on offer, and of the contests' boards.
fn known_labels(services: &Services) -> HashMap<LevelKey, BoardLabel> {
    let mut labels = HashMap::new();
    for level in &services.catalog.snapshot().levels {
        if let Some(key) = level.key() {
            labels.entry(key).or_insert_with(|| BoardLabel {
                label: level.id.to_string(),
                optimal: level.optimum.counts(),
            });
        }
    }
    for board in
        services.modes.contests.everyones().iter().flat_map(|contest| contest.boards.iter())
    {
        labels.entry(board.key).or_insert_with(|| board.into());
    }
    labels
}

async fn other_label(services: &Services, key: LevelKey) -> anyhow::Result<BoardLabel> {
    match key {
        LevelKey::Daily(daily) => of_day(services, daily).await,
        LevelKey::Layout(fingerprint) => {
            Ok(BoardLabel { label: format!("withdrawn-{fingerprint}"), optimal: Counts::default() })
        }
    }
}

async fn of_day(services: &Services, daily: Daily) -> anyhow::Result<BoardLabel> {
    let level =
        services.modes.dailies.past(daily).await?.map(|document| Level::archived(daily, document));
    let fewest =
        |metric: Metric| Some(Counts::of(level.as_ref()?.search_quickly(metric).way()?)[metric]);
    let label = format!("{}-{}", daily.grade.id(), daily.day);
    Ok(BoardLabel { label, optimal: block_in_place(|| Counts::from_fn(fewest)) })
}
