//! What the admin can have the running server do.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use super::{Outcome, export, status};
use crate::catalog::Verdict;
use crate::lobby::{Dismissal, Notice, Visitor};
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
    /// Print everyone's best game on each layout, as CSV for a spreadsheet
    Export {
        #[arg(skip)]
        as_json: bool,
    },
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
    pub(super) async fn carry_out(&self, controls: &Controls) -> anyhow::Result<Outcome> {
        let services = &*controls.services;
        let text = match self {
            Self::Status => return status::summary(services, controls.started).await,
            Self::Reload => return Ok(reloaded(&controls.reload.run().await)),
            Self::Who => return Ok(block_in_place(|| status::who(services))),
            Self::Export { as_json } => export::results(services, *as_json).await,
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
            Self::ResetKey { name } => return reset_key(services, name).await,
        };
        text.map(Outcome::done)
    }
}

fn reloaded(verdicts: &[Verdict]) -> Outcome {
    let lines: Vec<_> = verdicts.iter().map(|(Ok(line) | Err(line))| line.as_str()).collect();
    let refused: Vec<_> = verdicts.iter().filter_map(|verdict| verdict.clone().err()).collect();
    Outcome { is_success: refused.is_empty(), ..Outcome::done(lines.join("\n")) }
        .with("refused", refused)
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

async fn reset_key(services: &Services, name: &str) -> anyhow::Result<Outcome> {
    let (Account { id, name, .. }, key) = (player(services, name).await?, LoginKey::random());
    let is_named = services.store.decide(ResetKey { player: id, key: key.hash() }).await?;
    ensure!(is_named, "{name} is a guest, and has no key");
    dismiss(services, Target::Player(id), Dismissal::Kicked);
    let key = key.reveal();
    Ok(Outcome::done(format!("login {name} {key}"))
        .with("name", name.as_str())
        .with("key", key.to_string()))
}
