//! What the admin can have the running server do.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::lobby::{Dismissal, Notice, Visitor};
use crate::model::{Account, LevelKey, LoginKey, Penalty, Range, Sanction, Target};
use crate::session::Services;
use crate::store::WriteError;
use crate::store::intents::{Lift, RemoveResults, ResetKey};
use crate::text::Plain;

#[derive(Debug, Subcommand, Serialize, Deserialize)]
pub enum Order {
    /// Show counts, the state of storage, and bans and mutes
    Status,
    /// Read the config folder now, and print each layout's verdict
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
    /// Delete a player's results on one layout, on "daily", or on "all"
    RemoveScore {
        name: String,
        #[arg(default_value = "all")]
        layout: String,
    },
    /// Replace a player's login key, and print the new one
    ResetKey { name: String },
    /// Write a consistent copy of the database to a new file
    Backup { file: PathBuf },
}

impl Order {
    pub async fn carry_out(&self, services: &Services, started: Instant) -> anyhow::Result<String> {
        match self {
            Self::Status => status(services, started).await,
            Self::Reload => {
                let verdicts =
                    services.catalog.reload().await.context("the layouts cannot be listed")?;
                let lines: Vec<_> =
                    verdicts.iter().map(|(Ok(line) | Err(line))| line.as_str()).collect();
                ensure!(verdicts.iter().all(Result::is_ok), lines.join("\n"));
                Ok(lines.join("\n"))
            }
            Self::Who => {
                let line = |Visitor { account, address, level, moves, .. }: &Visitor| {
                    format!("{}\t{address}\t{}\t{moves} moves", account.name, level.id)
                };
                let visitors = services.lobby.visitors();
                Ok(visitors
                    .iter()
                    .map(line)
                    .chain([format!("{} connected", visitors.len())])
                    .collect::<Vec<String>>()
                    .join("\n"))
            }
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
            Self::Backup { file } => {
                services.store.backup(file).await.with_context(|| {
                    format!(
                        "{} cannot be written; name a new file that the server may create",
                        file.display()
                    )
                })?;
                Ok(format!("Wrote {}.", file.display()))
            }
        }
    }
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
    services
        .lobby
        .dismiss(reason, |visitor| target.covers(Some(visitor.account.id), visitor.address))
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
    let level = match (layout, services.catalog.snapshot().find(layout)) {
        ("all", _) => None,
        ("daily", _) => Some(LevelKey::Daily(services.clock.now().day())),
        (_, Some(level)) => level.key(),
        (_, None) => bail!("there is no layout '{}'", Plain::quote(layout)),
    };
    let removed = services.store.decide(RemoveResults { player: id, level }).await?;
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
