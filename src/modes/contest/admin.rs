//! Opening, extending, closing and listing contests.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::{ArgGroup, Args, Subcommand};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use super::record::{Contest, ContestBoard, ContestSerial, Phase};
use super::sql::{CloseContest, ExtendContest, OpenContest};
use super::start_time::StartTime;
use crate::catalog::{Level, Snapshot};
use crate::clock::{DAY, Now, Timestamp};
use crate::model::LevelId;
use crate::puzzle::Counts;
use crate::render::AdminReply;
use crate::session::Services;
use crate::solver::{Card, Deck, Length};
use crate::text::Plain;

/// A start up to this far in the past is taken as now, as the command may have been typed on the minute.
const LATE_START: Duration = Duration::from_secs(60);
/// The longest that a contest may last, and the longest wait for its start.
const LONGEST: Duration = DAY.saturating_mul(5 * 366);
/// How many deals to try for a board that is not already on offer. The longest optima have few boards.
const DEALS: usize = 100;

#[derive(Debug, Subcommand, Serialize, Deserialize)]
pub enum ContestCommand {
    /// Open a contest, now or later, and tell the players
    Open(Terms),
    /// Lengthen a contest that has not yet ended, and tell the players
    Extend {
        /// The contest's id, as `contest list` shows it
        id: String,
        /// How much time to add
        #[arg(long, value_name = "N", value_parser = minutes)]
        minutes: Duration,
    },
    /// End a contest now, or call off one that has not started
    Close {
        /// The contest's id, as `contest list` shows it
        id: String,
    },
    /// List every contest that there has been
    List,
}

#[derive(Debug, Args, Serialize, Deserialize)]
#[command(group = ArgGroup::new("boards").required(true))]
pub struct Terms {
    /// What players call it, such as class-7b
    id: String,
    /// The layouts or packs to play, such as classic,cars
    #[arg(long, value_name = "A,B", value_delimiter = ',', group = "boards")]
    layouts: Vec<String>,
    /// Deal new boards with these optima, which nobody sees before the start
    #[arg(long, value_name = "10,15", value_delimiter = ',', group = "boards", value_parser = moves)]
    fresh: Vec<u32>,
    /// How long it lasts. A day is 1440
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Duration,
    /// A local time such as 14:00 or "2027-03-01 14:00", or a wait such as 10m
    #[arg(long, value_name = "TIME", default_value = "now")]
    starts: StartTime,
}

fn moves(typed: &str) -> Result<u32, String> {
    let length = typed.trim().parse().ok().and_then(Length::new);
    length
        .map(Length::get)
        .ok_or_else(|| format!("give numbers of moves from 1 to {}", Length::MAX))
}

fn minutes(typed: &str) -> Result<Duration, &'static str> {
    let span = typed
        .parse::<f64>()
        .ok()
        .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok());
    span.filter(|span| (Duration::from_secs(1)..=LONGEST).contains(span))
        .ok_or("give a number of minutes, such as 40, up to five years")
}

impl ContestCommand {
    pub async fn carry_out(&self, services: &Services) -> anyhow::Result<AdminReply> {
        match self {
            Self::Open(terms) => open(services, terms).await,
            Self::Extend { id, minutes } => extend(services, id, *minutes).await,
            Self::Close { id } => close(services, id).await,
            Self::List => list(services).await,
        }
    }
}

pub fn called(services: &Services, id: &str) -> anyhow::Result<Arc<Contest>> {
    let missing =
        || anyhow!("there is no contest '{}'; `contest list` shows them", Plain::quote(id));
    services.modes.contests.called(id).ok_or_else(missing)
}

async fn open(services: &Services, terms: &Terms) -> anyhow::Result<AdminReply> {
    let id = LevelId::from_file_stem(&terms.id).map_err(|_| {
        anyhow!(
            "'{}' cannot be a contest's id; give a short word such as class-7b",
            Plain::quote(&terms.id)
        )
    })?;
    let (snapshot, is_fresh) = (services.catalog.snapshot(), !terms.fresh.is_empty());
    let boards = match is_fresh {
        true => block_in_place(|| dealt(&snapshot, &id, &terms.fresh))?,
        false => chosen(services, &snapshot, &terms.layouts)?,
    };
    let reading @ Now { wall: now, zone, .. } = services.clock.now();
    let starts = terms.starts.resolve(reading)?;
    ensure!(
        starts >= now - LATE_START,
        "{} has passed, as it is {}; give a later time, or none",
        zone.to_the_second(starts),
        zone.to_the_second(now)
    );
    ensure!(starts <= now + LONGEST, "the start is over five years away; give an earlier time");
    let starts = starts.max(now);
    let serial = ContestSerial(rand::random());
    let contest =
        Contest { serial, id: id.clone(), starts, ends: starts + terms.minutes, is_fresh, boards };
    let (text, fields) =
        (describe(services, &contest, now), Opened { contest: ContestFields::new(&contest, now) });
    let is_free = services.store.decide(OpenContest(contest)).await?;
    ensure!(
        is_free,
        "there has already been a contest '{id}', which stays on record; give another id"
    );
    Ok(AdminReply::done(format!("{text}\nPlayers type: contest {id}")).with_fields(fields))
}

fn check_count(boards: usize) -> anyhow::Result<()> {
    let most = Contest::MAX_BOARDS;
    ensure!(
        (1..=most).contains(&boards),
        "a contest has 1 to {most} boards, and that makes {boards}"
    );
    Ok(())
}

/// Returns the boards for the layouts and packs in `names`. Copies of one position count as one board.
fn chosen(
    services: &Services,
    snapshot: &Snapshot,
    names: &[String],
) -> anyhow::Result<Vec<ContestBoard>> {
    let mut levels = Vec::new();
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        let (quoted, pack) =
            (Plain::quote(name), snapshot.pack(name).filter(|_| !snapshot.has_id(name)));
        match (pack, &snapshot.index.matches(name)[..]) {
            (Some(pack), _) => levels.extend_from_slice(snapshot.levels_of(Some(pack))),
            (None, [level]) => levels.push(Arc::clone(level)),
            (None, [first, second, ..]) => {
                bail!(
                    "'{quoted}' fits several layouts; give an id, such as {} or {}",
                    first.id,
                    second.id
                )
            }
            (None, []) => levels.push(
                services.modes.contests.level(name, services.clock.now().wall).with_context(
                    || {
                        let guess = snapshot.nearest(name).map(|id| format!("did you mean {id}?"));
                        format!(
                            "there is no layout '{quoted}'; {}",
                            guess.as_deref().unwrap_or("`klotski admin layouts --json` lists them")
                        )
                    },
                )?,
            ),
        }
    }
    let mut seen = HashSet::new();
    levels.retain(|level| seen.insert(level.key()));
    check_count(levels.len())?;
    let board = |level: &Arc<Level>| {
        level.to_contest_board().with_context(|| {
            format!("{} can give no points, as its optimum is not known; wait for the solver, or leave it out", level.id)
        })
    };
    levels.iter().map(board).collect()
}

fn dealt(
    snapshot: &Snapshot,
    contest: &LevelId,
    optima: &[u32],
) -> anyhow::Result<Vec<ContestBoard>> {
    check_count(optima.len())?;
    ensure!(
        snapshot.packs.iter().all(|pack| pack.id != *contest),
        "a pack is called '{contest}', and its boards' ids would clash; give another id"
    );
    let (mut boards, mut families) = (Vec::new(), HashSet::new());
    for (number, &moves) in (1_usize..).zip(optima) {
        let id = contest.join(&number.to_string())?;
        let deal = |_| {
            let Card { layout, optimum, group, .. } =
                Deck::get().deal(Length::nearest(moves), &mut rand::rng());
            Level::solved(
                id.clone(),
                layout.into(),
                Counts::from_fn(|metric| Some(optimum[metric])),
                Some(group),
            )
        };
        let is_new =
            |level: &Level| !snapshot.has_family(level.family) && families.insert(level.family);
        let board = (0..DEALS).map(deal).find(is_new).and_then(|level| level.to_contest_board());
        boards.push(board.with_context(|| {
            format!("too few new boards take {moves} moves; ask for another length")
        })?);
    }
    Ok(boards)
}

async fn extend(services: &Services, id: &str, more: Duration) -> anyhow::Result<AdminReply> {
    let (contest, now) = (called(services, id)?, services.clock.now().wall);
    require_unended(services, &contest, now)?;
    let (serial, from, to) = (contest.serial, contest.ends, contest.ends + more);
    ensure!(to <= contest.starts + LONGEST, "it would last over five years; add less time");
    let is_extended = services.store.decide(ExtendContest { serial, from, to }).await?;
    ensure!(is_extended, "its end has just been changed; `contest list` shows it");
    let contest = called(services, id)?;
    let fields = Opened { contest: ContestFields::new(&contest, now) };
    Ok(AdminReply::done(describe(services, &contest, now)).with_fields(fields))
}

fn require_unended(services: &Services, contest: &Contest, now: Timestamp) -> anyhow::Result<()> {
    let (id, ends) = (&contest.id, services.zone.to_the_second(contest.ends));
    ensure!(contest.phase(now) != Phase::Over, "contest {id} already ended at {ends}");
    Ok(())
}

async fn close(services: &Services, id: &str) -> anyhow::Result<AdminReply> {
    let (contest, now) = (called(services, id)?, services.clock.now().wall);
    let (id, phase) = (&contest.id, contest.phase(now));
    require_unended(services, &contest, now)?;
    services.store.decide(CloseContest(contest.serial, now)).await?;
    if phase == Phase::Coming {
        return Ok(AdminReply::done(format!("Contest {id} had not started, and is called off.")));
    }
    services
        .store
        .flush_everywhere()
        .await
        .context("it is closed, but its winner is not yet known")?;
    let table = services.leaderboard.top_contest(contest.serial, 1, None).await?;
    let winner = table.rows.first().map(|row| row.name.as_str());
    let mark =
        if table.rows.first().is_some_and(|row| row.is_program) { " (a program)" } else { "" };
    let verdict = winner.map_or("Nobody solved a board.".to_owned(), |name| {
        format!("{name}{mark} wins, of {}.", table.players)
    });
    let text = format!(
        "Contest {id} is closed. {verdict}\nFor the results: klotski admin export --contest {id}"
    );
    Ok(AdminReply::done(text).with_fields(Closed { winner, players: table.players }))
}

async fn list(services: &Services) -> anyhow::Result<AdminReply> {
    let (now, mut text, mut rows) = (services.clock.now().wall, String::new(), Vec::new());
    for contest in services.modes.contests.all().iter().rev() {
        let players = services.leaderboard.top_contest(contest.serial, 1, None).await?.players;
        writeln!(text, "{} Players: {players}.", describe(services, contest, now))?;
        rows.push(ContestFields { players: Some(players), ..ContestFields::new(contest, now) });
    }
    Ok(AdminReply::done(format!("{text}{} contests", rows.len())).with_rows(rows))
}

fn describe(services: &Services, contest: &Contest, now: Timestamp) -> String {
    let Contest { id, starts, ends, boards, .. } = contest;
    let (phase, boards) = (contest.phase(now).word(), boards.len());
    let [starts, ends] = [starts, ends].map(|&time| services.zone.to_the_second(time));
    format!("Contest {id} is {phase}, from {starts} to {ends}. Boards: {boards}.")
}

/// A contest, in the replies to `--json`.
#[derive(Serialize)]
struct ContestFields {
    id: LevelId,
    state: &'static str,
    starts_utc: String,
    ends_utc: String,
    fresh: bool,
    layouts: Vec<LevelId>,
    /// Only `contest list` counts the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    players: Option<usize>,
}

impl ContestFields {
    fn new(contest: &Contest, now: Timestamp) -> Self {
        Self {
            id: contest.id.clone(),
            state: contest.phase(now).word(),
            starts_utc: contest.starts.to_string(),
            ends_utc: contest.ends.to_string(),
            fresh: contest.is_fresh,
            layouts: contest.boards.iter().map(|board| board.id.clone()).collect(),
            players: None,
        }
    }
}

#[derive(Serialize)]
struct Opened {
    contest: ContestFields,
}

#[derive(Serialize)]
struct Closed<'a> {
    winner: Option<&'a str>,
    players: usize,
}
