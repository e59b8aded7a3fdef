//! The admin's commands for the contests that are open to everyone.

use std::fmt::Write as _;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::record::Contest;
use super::setup::{self, Terms, minutes};
use crate::clock::Timestamp;
use crate::model::LevelId;
use crate::render::AdminReply;
use crate::session::Services;
use crate::text::Plain;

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
    services.modes.contests.of(None).called(id).ok_or_else(missing)
}

async fn open(services: &Services, terms: &Terms) -> anyhow::Result<AdminReply> {
    let allowance = services.store.allowance(None, services.clock.now().steady);
    let contest = setup::open(services, None, terms, allowance).await?;
    let reply = described(services, &contest);
    Ok(AdminReply {
        text: format!("{}\nPlayers type: contest {}", reply.text, contest.id),
        ..reply
    })
}

async fn extend(services: &Services, id: &str, more: Duration) -> anyhow::Result<AdminReply> {
    Ok(described(services, &setup::extend(services, called(services, id)?, more).await?))
}

fn described(services: &Services, contest: &Contest) -> AdminReply {
    let now = services.clock.now().wall;
    AdminReply::done(describe(services, contest, now))
        .with_fields(Opened { contest: ContestFields::new(contest, now) })
}

async fn close(services: &Services, id: &str) -> anyhow::Result<AdminReply> {
    let contest = called(services, id)?;
    let id = &contest.id;
    let Some(closed) = setup::close(services, Arc::clone(&contest)).await? else {
        return Ok(AdminReply::done(format!("Contest {id} had not started, and is called off.")));
    };
    services
        .store
        .flush_everywhere()
        .await
        .context("it is closed, but its winner is not yet known")?;
    let provisional = super::is_provisional(services, &closed, services.clock.now().wall).await;
    let caveat = if provisional {
        " That is provisional, as a server is cut off from the database."
    } else {
        ""
    };
    let contestants = services.leaderboard.contestants(contest.serial, None).await?;
    let (first, players) = (contestants.first(), contestants.len());
    let winner = first.map(|first| first.account.name.as_str());
    let mark =
        if first.is_some_and(|first| first.total.score.is_program) { " (a program)" } else { "" };
    let verdict = winner.map_or("Nobody solved a board.".to_owned(), |name| {
        format!("{name}{mark} wins, of {players}.")
    });
    let text = format!(
        "Contest {id} is closed. {verdict}{caveat}\nFor the results: klotski admin export --contest {id}"
    );
    Ok(AdminReply::done(text).with_fields(Closed { winner, provisional, players }))
}

async fn list(services: &Services) -> anyhow::Result<AdminReply> {
    let (now, mut text, mut rows) = (services.clock.now().wall, String::new(), Vec::new());
    for contest in services.modes.contests.of(None).all().iter().rev() {
        let players = services.leaderboard.contestants(contest.serial, None).await?.len();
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
    provisional: bool,
    players: usize,
}
