//! Opening, extending and closing a contest, for the admin and for a club's owner alike.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgGroup, Args};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use super::record::{Contest, ContestBoard, ContestSerial, Phase};
use super::service::Visible;
use super::setup_error::SetupError;
use super::sql::{CloseContest, ExtendContest, OpenContest};
use super::start_time::StartTime;
use crate::catalog::{Level, Snapshot};
use crate::clock::{DAY, Now, Timestamp};
use crate::clubs;
use crate::model::{ClubId, LevelId};
use crate::puzzle::Counts;
use crate::session::Services;
use crate::solver::{Card, Deck, Length};
use crate::store::Allowance;
use crate::text::Plain;

/// A start up to this far in the past is taken as now, as the command may have been typed on the minute.
const LATE_START: Duration = Duration::from_secs(60);
/// The longest that a contest may last, and the longest wait for its start.
const LONGEST: Duration = DAY.saturating_mul(5 * 366);
/// How many deals to try for a board that is not already on offer. The longest optima have few boards.
const DEALS: usize = 100;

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
    pub starts: StartTime,
}

fn moves(typed: &str) -> Result<u32, String> {
    let length = typed.trim().parse().ok().and_then(Length::new);
    length
        .map(Length::get)
        .ok_or_else(|| format!("give numbers of moves from 1 to {}", Length::MAX))
}

pub fn minutes(typed: &str) -> Result<Duration, &'static str> {
    let span = typed
        .parse::<f64>()
        .ok()
        .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok());
    span.filter(|span| (Duration::from_secs(1)..=LONGEST).contains(span))
        .ok_or("give a number of minutes, such as 40, up to five years")
}

/// Opens a contest for `club`, or for everyone, and charges its rows to `allowance`.
pub async fn open(
    services: &Services,
    club: Option<ClubId>,
    terms: &Terms,
    allowance: Allowance,
) -> Result<Contest, SetupError> {
    let id = LevelId::from_file_stem(&terms.id)
        .map_err(|_| SetupError::BadId(Plain::quote(&terms.id)))?;
    // `top contest club` would not mean it.
    if club.is_some() && clubs::WORDS.contains(&id.as_str()) {
        return Err(SetupError::BadId(Plain::quote(&terms.id)));
    }
    let (snapshot, is_fresh) = (services.catalog.snapshot(), !terms.fresh.is_empty());
    let reading @ Now { wall: now, zone, .. } = services.clock.now();
    let boards = match is_fresh {
        true => block_in_place(|| dealt(&snapshot, &id, &terms.fresh))?,
        false => chosen(&snapshot, &services.modes.contests.of(club), &terms.layouts, now)?,
    };
    let starts = terms.starts.resolve(reading).map_err(SetupError::Start)?;
    if starts < now - LATE_START {
        return Err(SetupError::StartPassed(zone.to_the_second(starts), zone.to_the_second(now)));
    } else if starts > now + LONGEST {
        return Err(SetupError::StartTooFar);
    }
    let starts = starts.max(now);
    let contest = Contest {
        serial: ContestSerial(rand::random()),
        id: id.clone(),
        club,
        starts,
        ends: starts + terms.minutes,
        is_fresh,
        boards: boards.into(),
        extra_time: Arc::default(),
    };
    let opening = services.store.decide(allowance.paying_for(OpenContest(contest.clone())));
    opening.await.map_err(SetupError::Storage)?.then_some(contest).ok_or(SetupError::IdTaken(id))
}

fn check_count(boards: usize) -> Result<(), SetupError> {
    (1..=Contest::MAX_BOARDS).contains(&boards).then_some(()).ok_or(SetupError::BoardCount(boards))
}

/// Returns the boards for the layouts and packs in `names`, which may also be boards of `earlier` contests.
/// Copies of one position count as one board.
fn chosen(
    snapshot: &Snapshot,
    earlier: &Visible<'_>,
    names: &[String],
    now: Timestamp,
) -> Result<Vec<ContestBoard>, SetupError> {
    let (mut levels, mut seen) = (Vec::new(), HashSet::new());
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        let (quoted, pack) =
            (Plain::quote(name), snapshot.pack(name).filter(|_| !snapshot.has_id(name)));
        let named = match (pack, &snapshot.index.matches(name)[..]) {
            (Some(pack), _) => snapshot.levels_of(Some(pack)).to_vec(),
            (None, [level]) => vec![Arc::clone(level)],
            (None, [first, second, ..]) => {
                return Err(SetupError::Ambiguous(quoted, [first.id.clone(), second.id.clone()]));
            }
            (None, []) => {
                let missing = || {
                    SetupError::NoSuchLayout(
                        quoted,
                        snapshot.nearest(name).map(|id| id.to_string()),
                    )
                };
                vec![earlier.level(name, now).ok_or_else(missing)?]
            }
        };
        levels.extend(named.into_iter().filter(|level| seen.insert(level.key())));
    }
    check_count(levels.len())?;
    let board = |level: &Arc<Level>| {
        level.to_contest_board().ok_or_else(|| SetupError::NoOptimum(level.id.clone()))
    };
    levels.iter().map(board).collect()
}

fn dealt(
    snapshot: &Snapshot,
    contest: &LevelId,
    optima: &[u32],
) -> Result<Vec<ContestBoard>, SetupError> {
    check_count(optima.len())?;
    if snapshot.packs.iter().any(|pack| pack.id == *contest) {
        return Err(SetupError::IdOfAPack(contest.clone()));
    }
    let (mut boards, mut families) = (Vec::new(), HashSet::new());
    for (number, &moves) in (1_usize..).zip(optima) {
        let id = contest
            .join(&number.to_string())
            .map_err(|_| SetupError::BadId(Plain::quote(contest.as_str())))?;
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
        boards.push(board.ok_or(SetupError::TooFewBoards(moves))?);
    }
    Ok(boards)
}

/// Lengthens a contest, and returns it as it then is. A club's that has ended is opened again, for `more` from now.
pub async fn extend(
    services: &Services,
    contest: Arc<Contest>,
    more: Duration,
) -> Result<Contest, SetupError> {
    if contest.club.is_none() {
        require_unended(services, &contest, contest.ends)?;
    }
    let extended = Contest {
        ends: contest.ends.max(services.clock.now().wall) + more,
        ..Contest::clone(&contest)
    };
    check_length(&extended)?;
    let extension = services.store.decide(ExtendContest { contest, to: extended.ends });
    extension.await.map_err(SetupError::Storage)?.then_some(extended).ok_or(SetupError::JustChanged)
}

pub fn check_length(contest: &Contest) -> Result<(), SetupError> {
    (contest.ends <= contest.starts + LONGEST).then_some(()).ok_or(SetupError::TooLong)
}

fn require_unended(
    services: &Services,
    contest: &Contest,
    ends: Timestamp,
) -> Result<(), SetupError> {
    let ended = || SetupError::Ended(contest.id.clone(), services.zone.to_the_second(ends));
    (services.clock.now().wall < ends).then_some(()).ok_or_else(ended)
}

/// Ends a contest now, for everyone. Returns it as it then is, or `None` if it had not started and is called off.
pub async fn close(
    services: &Services,
    contest: Arc<Contest>,
) -> Result<Option<Contest>, SetupError> {
    let now = services.clock.now().wall;
    require_unended(services, &contest, contest.last_end())?;
    let closed = Contest {
        ends: contest.ends.min(now),
        extra_time: Arc::default(),
        ..Contest::clone(&contest)
    };
    let has_started = contest.phase(now) != Phase::Coming;
    services.store.decide(CloseContest(contest, now)).await.map_err(SetupError::Storage)?;
    Ok(has_started.then_some(closed))
}
