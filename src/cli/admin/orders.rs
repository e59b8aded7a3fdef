//! What the admin can have the running server do.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::clock::Timestamp;
use crate::leaderboard::{Account, Stored};
use crate::lobby::{Dismissal, Event, Visitor};
use crate::session::{Range, Services};
use crate::store::{BoardId, Penalty, Sanction, Target};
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
                    .broadcast(Event::Announcement(Plain::new(&text.join(" "), 1000)), None);
                Ok(format!("Told {} players.", services.lobby.census().0))
            }
            Self::Kick { target } => {
                let kicked =
                    dismiss(services, resolve(services, target).await?.0, Dismissal::Kicked);
                ensure!(kicked > 0, "{target} is not connected");
                Ok(format!("Disconnected {kicked}."))
            }
            Self::Mute { target } => sanction(services, Penalty::Mute, target, true).await,
            Self::Unmute { target } => sanction(services, Penalty::Mute, target, false).await,
            Self::Ban { target } => sanction(services, Penalty::Ban, target, true).await,
            Self::Unban { target } => sanction(services, Penalty::Ban, target, false).await,
            Self::RemoveScore { name, layout } => remove_score(services, name, layout).await,
            Self::ResetKey { name } => {
                let Account { id, name, is_named } = player(services, name).await?;
                ensure!(is_named, "{name} is a guest, and has no key");
                dismiss(services, Target::Player(id), Dismissal::Kicked);
                let Stored { value: key, is_durable } =
                    services.leaderboard.claim(id, name.clone()).await?;
                Ok(format!("login {name} {}{}", key.reveal(), caveat(is_durable)))
            }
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

fn caveat(is_durable: bool) -> &'static str {
    if is_durable {
        ""
    } else {
        "\nThis is not on disk yet: the database cannot be written, and is being retried."
    }
}

async fn status(services: &Services, started: Instant) -> anyhow::Result<String> {
    let ((connected, races), census) =
        (services.lobby.census(), services.leaderboard.census().await?);
    let mut lines = vec![
        format!("version: {}", env!("CARGO_PKG_VERSION")),
        format!("uptime: {} s", started.elapsed().as_secs()),
        format!("connected: {connected}"),
        format!("races: {races}"),
        format!("layouts: {}", services.catalog.snapshot().levels.len()),
        format!("players: {}", census.players),
        format!("results: {}", census.results),
        format!(
            "storage: {}, {} writes waiting",
            if census.is_storage_failing { "FAILING" } else { "ok" },
            census.waiting_writes
        ),
    ];
    lines.extend(
        services
            .lobby
            .sanctions()
            .all()
            .iter()
            .map(|sanction| format!("{}: {}", sanction.penalty.word(), sanction.label)),
    );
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

async fn sanction(
    services: &Services,
    penalty: Penalty,
    typed: &str,
    is_imposed: bool,
) -> anyhow::Result<String> {
    let (sanctions, word) = (services.lobby.sanctions(), penalty.word());
    // The player may have gone or been renamed since.
    let listed = sanctions
        .all()
        .into_iter()
        .find(|sanction| !is_imposed && sanction.penalty == penalty && sanction.label == typed);
    let (target, label) = match listed {
        Some(Sanction { target, label, .. }) => (target, label),
        None => resolve(services, typed).await?,
    };
    ensure!(
        is_imposed || sanctions.has(penalty, target),
        "there is no {word} on {label}; status lists them"
    );
    let receipt = sanctions
        .set(Sanction { penalty, target, label: label.clone() }, is_imposed)
        .context("too many writes are waiting for the disk")?;
    if is_imposed && penalty == Penalty::Ban {
        dismiss(services, target, Dismissal::Banned);
    }
    Ok(format!(
        "The {word} on {label} is {}.{}",
        if is_imposed { "in force" } else { "lifted" },
        caveat(receipt.landed().await)
    ))
}

async fn remove_score(services: &Services, name: &str, layout: &str) -> anyhow::Result<String> {
    let Account { id, name, .. } = player(services, name).await?;
    let board = match (layout, services.catalog.snapshot().find(layout)) {
        ("all", _) => None,
        ("daily", _) => Some(BoardId::Daily(Timestamp::now().day())),
        (_, Some(level)) => level.board(),
        (_, None) => bail!("there is no layout '{}'", Plain::quote(layout)),
    };
    let Stored { value: removed, is_durable } = services.leaderboard.strike(id, board).await?;
    ensure!(removed > 0, "{name} has no such result");
    Ok(format!("Removed {removed} results of {name}.{}", caveat(is_durable)))
}
