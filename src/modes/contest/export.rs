//! A club's results as CSV, with a row for every member.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;
use tokio::task::block_in_place;

use super::record::Contest;
use super::setup_error::SetupError;
use super::table::Contestant;
use crate::clock::Timestamp;
use crate::leaderboard::{Points, Rankings};
use crate::model::{Best, Club, LevelKey, Name, PlayerId};
use crate::render::csv;
use crate::session::{Answer, Context};
use crate::store::rows::{Columns as _, SqlRow};
use crate::store::{StoreError, sql};

/// The most rows of one export, which is a reply that has to be held in memory. They take about three megabytes.
const MAX_ROWS: usize = 50_000;

const COLUMNS: [&str; 13] = [
    "name",
    "layout",
    "status",
    "moves",
    "steps",
    "optimal",
    "seconds",
    "finished_utc",
    "program",
    "points",
    "rank",
    "total_points",
    "total_seconds",
];

/// How far one member has got on one board. The fields are in the order of [`COLUMNS`].
#[derive(Default, Serialize)]
struct Row {
    name: String,
    layout: String,
    status: &'static str,
    moves: Option<u32>,
    steps: Option<u32>,
    optimal: Option<u32>,
    seconds: Option<f64>,
    finished_utc: Option<String>,
    program: Option<bool>,
    points: Option<f64>,
    rank: Option<usize>,
    total_points: Option<f64>,
    total_seconds: Option<f64>,
}

/// A member's games on one board.
#[derive(Clone, Copy)]
struct Played {
    last: Timestamp,
    has_won: bool,
}

impl Row {
    fn new(
        name: &Name,
        layout: &str,
        optimal: Option<u32>,
        best: Option<Best>,
        status: &'static str,
    ) -> Self {
        Self {
            name: csv::as_text(name.as_str()).into_owned(),
            layout: csv::as_text(layout).into_owned(),
            status: if best.is_some() { "solved" } else { status },
            moves: best.map(|best| best.counts.moves),
            steps: best.map(|best| best.counts.steps),
            optimal,
            seconds: best.map(|best| best.millis as f64 / 1000.0),
            finished_utc: best.map(|best| best.at.to_string()),
            program: best.map(|best| best.is_program),
            ..Self::default()
        }
    }
}

/// Returns a row for each member and each of the contest's boards, from the winner down.
pub async fn of_contest(
    cx: Context<'_>,
    club: Arc<Club>,
    contest: &Arc<Contest>,
) -> Answer<String> {
    check_size(club.members.len() * contest.boards.len())?;
    let contestants =
        cx.services.leaderboard.contestants(contest.serial, Some(Arc::clone(&club))).await?;
    let contestants: HashMap<_, _> = contestants.iter().map(|one| (one.account.id, one)).collect();
    let mut members = members(cx, &club).await?;
    members.sort_by_key(|(id, ..)| contestants.get(id).map_or(usize::MAX, |one| one.rank));

    let (played, mut rows) = (played(cx, &club, Some(contest)).await?, Vec::new());
    for (id, name, _) in &members {
        let (own, starts) = (contestants.get(id).copied(), contest.for_player(*id).starts);
        for board in contest.boards.iter() {
            let result =
                own.and_then(|own| own.results.iter().find(|result| result.board == board.key));
            let has_tried =
                played.get(&(*id, board.key)).is_some_and(|played| played.last >= starts);
            let (best, status) = (
                result.map(|result| result.best),
                if has_tried { "tried" } else { "never started" },
            );
            rows.push(Row {
                points: Some(
                    best.map(|best| Points::of(board.optimal_moves, best))
                        .unwrap_or_default()
                        .into(),
                ),
                rank: own.map(|own| own.rank),
                total_points: Some(
                    own.map(|own| own.total.score.points).unwrap_or_default().into(),
                ),
                total_seconds: own.map(|Contestant { total, .. }| total.millis as f64 / 1000.0),
                ..Row::new(name, board.id.as_str(), Some(board.optimal_moves), best, status)
            });
        }
    }
    write(rows)
}

/// Returns a row for each member and each layout that any of them has played, by name.
pub async fn of_layouts(cx: Context<'_>, club: Arc<Club>) -> Answer<String> {
    let (members, played) = (members(cx, &club).await?, played(cx, &club, None).await?);
    let boards: HashSet<_> = played.keys().map(|&(_, board)| board).collect();
    let snapshot = cx.services.catalog.snapshot();
    let levels: Vec<_> =
        snapshot.levels.iter().filter(|level| boards.contains(&level.board())).collect();
    check_size(members.len() * levels.len())?;
    let mut rows = Vec::new();
    for (id, name, bests) in &members {
        rows.extend(levels.iter().map(|level| {
            let status = match played.get(&(*id, level.board())) {
                Some(Played { has_won: true, .. }) => "solved with help",
                Some(_) => "tried",
                None => "never started",
            };
            Row::new(
                name,
                level.id.as_str(),
                level.optimum.counts().moves,
                bests.get(&level.board()).copied(),
                status,
            )
        }));
        rows.extend(levels.is_empty().then(|| Row {
            layout: String::new(),
            ..Row::new(name, "", None, None, "never started")
        }));
    }
    write(rows)
}

fn check_size(rows: usize) -> Result<(), SetupError> {
    (rows <= MAX_ROWS).then_some(()).ok_or(SetupError::TooManyRows(MAX_ROWS))
}

fn write(rows: Vec<Row>) -> Answer<String> {
    Ok(block_in_place(|| csv::write(&COLUMNS, rows))
        .map_err(|_| StoreError::Malformed("an export"))?)
}

/// Returns each member with their best results by moves, in order of name.
async fn members(
    cx: Context<'_>,
    club: &Arc<Club>,
) -> Answer<Vec<(PlayerId, Name, HashMap<LevelKey, Best>)>> {
    let club = Arc::clone(club);
    let read = move |rankings: &Rankings| {
        let players = club.members.keys().filter_map(|id| rankings.players.get_key_value(id));
        players.map(|(&id, player)| (id, player.name.clone(), player.solves().collect())).collect()
    };
    let mut members: Vec<(_, Name, _)> = cx.services.leaderboard.query(read).await?;
    members.sort_by(|a, b| a.1.cmp(&b.1));
    Ok(members)
}

/// Returns the boards on which each member has begun a game, before their end of `contest` if that is
/// given. That includes a game that is under way, and not yet stored.
async fn played(
    cx: Context<'_>,
    club: &Club,
    contest: Option<&Arc<Contest>>,
) -> Answer<HashMap<(PlayerId, LevelKey), Played>> {
    let query = sql!(
        "SELECT g.player, board, MAX(played_at), COUNT(CASE WHEN state = 'solved' THEN 1 END) \
         FROM members m JOIN games g ON g.player = m.player \
         LEFT JOIN extra_time x ON x.player = m.player AND x.contest = $3 \
         WHERE club = $1 AND kind = 'listed' AND moves > 0 AND slot IS NULL \
         AND (played_at < $2 OR begun_at < $2 OR begun_at < x.ends_at) GROUP BY g.player, board",
        club.id.0,
        contest.map_or(i64::MAX, |contest| contest.ends.0),
        contest.map_or(0, |contest| contest.serial.0)
    );
    let read = |row: &SqlRow| {
        let board = row.text(1)?.parse().map_err(|_| StoreError::Malformed("games"))?;
        let played = Played { last: Timestamp(row.integer(2)?), has_won: row.integer(3)? > 0 };
        Ok(((PlayerId(row.integer(0)?), board), played))
    };
    let mut played: HashMap<_, _> = cx.services.store.all(query, read).await?.into_iter().collect();
    for online in club.members.keys().filter_map(|&id| cx.services.presence.summary_of(id)) {
        let end = contest
            .map_or(Timestamp(i64::MAX), |contest| contest.for_player(online.account.id).ends);
        let moved = online
            .headway
            .map(|headway| headway.moved)
            .filter(|&moved| moved < end && online.moves > 0);
        if let Some((board, last)) = online.key.zip(moved) {
            let known =
                played.entry((online.account.id, board)).or_insert(Played { last, has_won: false });
            known.last = known.last.max(last);
        }
    }
    Ok(played)
}
