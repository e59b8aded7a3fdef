//! What the admin can have the running server do.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use crate::lobby::{Dismissal, Notice, Visitor, Visitors};
use crate::log;
use crate::model::{Account, Grade, LevelKey, LoginKey, Penalty, Range, Sanction, Target};
use crate::server::Reload;
use crate::session::Services;
use crate::store::WriteError;
use crate::store::intents::{Lift, RemoveFeats, RemoveResults, ResetKey};
use crate::text::Plain;

#[derive(Debug, Subcommand, Serialize, Deserialize)]
pub enum Order {
    /// Show counts, the state of storage, and bans and mutes
    Status,
    /// Read the config folder now, apply changed limits, and print each file's verdict
    Reload,
    /// List who is connected, with addresses
    Who,
    /// Tell every player something
    Announce {
        #[arg(required = true, trailing_var_arg = true)]
        text: Vec<String>,
    },
    /// Disconnect a name, an address or a range
    Kick { target: String },
    /// Keep a name, an address or a range out of chat
    Mute { target: String },
    /// Lift a mute
    Unmute { target: String },
    /// Keep out a name, an address or a range such as 192.0.2.0/24
    Ban { target: String },
    /// Lift a ban
    Unban { target: String },
    /// Delete a player's results on one layout or "all", or in "daily", "daily-easy", "puzzle" or "sprint"
    RemoveScore {
        name: String,
        #[arg(default_value = "all")]
        layout: String,
    },
    /// Replace a player's login key, and print the new one
    ResetKey { name: String },
}

/// What orders work on.
pub(super) struct Controls {
    pub services: Arc<Services>,
    pub reload: Arc<Reload>,
    pub started: Instant,
}

impl Order {
    pub(super) async fn carry_out(&self, controls: &Controls) -> anyhow::Result<String> {
        let services = &*controls.services;
        match self {
            Self::Status => status(services, controls.started).await,
            Self::Reload => {
                let verdicts = controls.reload.run().await;
                let lines: Vec<_> =
                    verdicts.iter().map(|(Ok(line) | Err(line))| line.as_str()).collect();
                ensure!(verdicts.iter().all(Result::is_ok), lines.join("\n"));
                Ok(lines.join("\n"))
            }
            Self::Who => Ok(block_in_place(|| who(services))),
            Self::Announce { text } => {
                services
                    .lobby
                    .broadcast(Notice::Announcement(Plain::new(&text.join(" "), 1000)), None);
                Ok(format!("Told {} players.", services.lobby.connected()))
            }
            Self::Kick { target } => {
                let kicked =
                    dismiss(services, resolve(services, target).await?.0, Dismissal::Kicked);
                ensure!(kicked > 0, "{target} is not connected");
                Ok(format!("Disconnected {kicked}."))
            }
            Self::Mute { target } => impose(services, Penalty::Mute, target).await,
            Self::Unmute { target } => lift(services, Penalty::Mute, target).await,
            Self::Ban { target } => impose(services, Penalty::Ban, target).await,
            Self::Unban { target } => lift(services, Penalty::Ban, target).await,
            Self::RemoveScore { name, layout } => remove_score(services, name, layout).await,
            Self::ResetKey { name } => reset_key(services, name).await,
        }
    }
}

fn who(services: &Services) -> String {
    let Visitors { rows, players, .. } = services.lobby.visitors(1, usize::MAX);
    let lines = rows.iter().map(|Visitor { account, address, level, moves, .. }| {
        format!("{}\t{address}\t{}\t{moves} moves\n", account.name, level.id)
    });
    lines.chain([format!("{players} connected")]).collect()
}

async fn status(services: &Services, started: Instant) -> anyhow::Result<String> {
    let Services { clock, lobby, catalog, leaderboard, store, .. } = services;
    let (census, trouble) = (leaderboard.census().await?, store.trouble());
    let storage = if trouble.is_some() { "FAILING" } else { "ok" };
    let mut lines = vec![
        format!("version: {}", env!("CARGO_PKG_VERSION")),
        format!("uptime: {} s", (clock.now().steady - started).as_secs()),
        format!("connected: {}", lobby.connected()),
        format!("races: {}", lobby.races().len()),
        format!("layouts: {}", catalog.snapshot().levels.len()),
        format!("players: {}", census.players),
        format!("results: {}", census.results),
        format!("storage: {storage}, {} writes waiting", store.waiting_writes()),
    ];
    lines.extend(trouble.map(|cause| format!("cause: {cause}")));
    if let dropped @ 1.. = log::dropped_lines() {
        lines.push(format!("log: {dropped} lines dropped"));
    }
    for Sanction { penalty, label, .. } in store.sanctions() {
        lines.push(format!("{}: {label}", penalty.word()));
    }
    Ok(lines.join("\n"))
}

async fn player(services: &Services, typed: &str) -> anyhow::Result<Account> {
    services
        .find_player(typed)
        .await?
        .ok_or_else(|| anyhow!("there is no player '{}'", Plain::quote(typed)))
}

/// An address, a range or a player, and how to show it.
async fn resolve(services: &Services, typed: &str) -> anyhow::Result<(Target, String)> {
    if let Ok(Range(range)) = Range::try_from(typed.to_owned()) {
        return Ok((Target::Range(range), range.to_string()));
    }
    let Account { id, name, .. } = player(services, typed)
        .await
        .context("give a name, an address, or a range such as 192.0.2.0/24")?;
    Ok((Target::Player(id), name.to_string()))
}

fn dismiss(services: &Services, target: Target, reason: Dismissal) -> usize {
    let is_covered = |visitor: &Visitor| target.covers(Some(visitor.account.id), visitor.address);
    block_in_place(|| services.lobby.dismiss(reason, is_covered))
}

async fn impose(services: &Services, penalty: Penalty, typed: &str) -> anyhow::Result<String> {
    let (word, (target, label)) = (penalty.word(), resolve(services, typed).await?);
    let sanction = Sanction { penalty, target, label: label.clone() };
    let imposed = services.store.impose(sanction)?;
    if penalty == Penalty::Ban {
        dismiss(services, target, Dismissal::Banned);
    }
    match imposed.outcome().await {
        Ok(()) => Ok(format!("The {word} on {label} is in force.")),
        Err(waiting @ WriteError::Waiting) => {
            Ok(format!("The {word} on {label} is in force.\nIt is not on disk yet: {waiting}."))
        }
        Err(error) => Err(error.into()),
    }
}

async fn lift(services: &Services, penalty: Penalty, typed: &str) -> anyhow::Result<String> {
    let (word, sanctions) = (penalty.word(), services.store.sanctions());
    // The player may have gone or been renamed since.
    let listed =
        sanctions.into_iter().find(|listed| listed.penalty == penalty && listed.label == typed);
    let (target, label) = match listed {
        Some(Sanction { target, label, .. }) => (target, label),
        None => resolve(services, typed).await?,
    };
    let was_there = services.store.decide(Lift(penalty, target)).await?;
    ensure!(was_there, "there is no {word} on {label}; status lists them");
    Ok(format!("The {word} on {label} is lifted."))
}

async fn remove_score(services: &Services, name: &str, layout: &str) -> anyhow::Result<String> {
    let Account { id, name, .. } = player(services, name).await?;
    let today = services.clock.now().day();
    let store = &services.store;
    let results = |level| store.decide(RemoveResults { player: id, level });
    let daily = |grade: Grade| results(Some(LevelKey::Daily(grade.on(today))));
    let listed = services.catalog.snapshot().find(layout).map(|level| level.key());
    let removed = match (layout, listed) {
        ("all", _) => results(None).await?,
        ("daily", _) => daily(Grade::Usual).await?,
        (_, Some(key)) => results(key).await?,
        ("daily-easy", None) => daily(Grade::Easy).await?,
        ("puzzle", None) => store.decide(RemoveFeats::Puzzles(id)).await?,
        ("sprint", None) => store.decide(RemoveFeats::Sprints(id)).await?,
        (_, None) => bail!("there is no layout '{}'", Plain::quote(layout)),
    };
    ensure!(removed > 0, "{name} has no such result");
    Ok(format!("Removed {removed} results of {name}."))
}

async fn reset_key(services: &Services, name: &str) -> anyhow::Result<String> {
    let (Account { id, name, .. }, key) = (player(services, name).await?, LoginKey::random());
    let is_named = services.store.decide(ResetKey { player: id, key: key.hash() }).await?;
    ensure!(is_named, "{name} is a guest, and has no key");
    dismiss(services, Target::Player(id), Dismissal::Kicked);
    Ok(format!("login {name} {}", key.reveal()))
}
