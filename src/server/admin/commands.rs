//! What the admin can have the running server do.

use std::time::Duration;

use anyhow::{bail, ensure};
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use super::moderation::{
    bot_off, delete_player, impose, kick, lift, player, rename, reports, reset_key,
};
use super::{Controls, export, folder, plays, status};
use crate::clubs::admin::ClubCommand;
use crate::model::{Account, Grade, LevelKey, SanctionKind};
use crate::modes::contest::admin::ContestCommand;
use crate::modes::puzzle::sql::RemoveRatings;
use crate::modes::sprint::sql::RemoveSprints;
use crate::presence::Notice;
use crate::render::AdminReply;
use crate::session::Services;
use crate::store::intents::RemoveResults;
use crate::text::Plain;
use crate::units;

#[derive(Debug, Subcommand, Serialize, Deserialize)]
pub enum AdminCommand {
    /// Show counts, players and wins by day, the state of storage, bans and mutes, and files that were not loaded
    Status,
    /// Read the config folder now, apply changed limits, and print what has changed and what is wrong
    Reload,
    /// List who is connected, with addresses
    Who,
    /// Print everyone's best game on each layout, as CSV for a spreadsheet
    Export {
        /// Only the games that count in this contest, with points and ranks
        #[arg(long, value_name = "ID")]
        contest: Option<String>,
        #[arg(skip)]
        as_json: bool,
    },
    /// Show how many games were begun, finished and given up on each layout
    Layouts,
    /// Open, extend, close or list contests
    #[command(subcommand)]
    Contest(ContestCommand),
    /// List clubs, or do what their owners can: remove a member, replace the code, hand over or close
    #[command(subcommand)]
    Club(ClubCommand),
    /// Send a message to every connected player
    Announce {
        #[arg(required = true, trailing_var_arg = true)]
        /// The message
        text: Vec<String>,
    },
    /// Disconnect a player, or everyone at an address
    Kick {
        /// A player's name, an IP address, or a range such as 192.0.2.0/24
        target: String,
    },
    /// Stop a player, or everyone at an address, from chatting and sending messages
    Mute(SanctionArguments),
    /// Lift a mute
    Unmute {
        /// The name, address or range that was muted
        target: String,
    },
    /// Disconnect a player, or everyone at an address, and refuse to let them back
    Ban(SanctionArguments),
    /// Lift a ban
    Unban {
        /// The name, address or range that was banned
        target: String,
    },
    /// Delete some or all of a player's results
    RemoveScore {
        /// The player's name
        name: String,
        /// A layout's id; "daily" or "daily-easy" for today's; "puzzle" for the rating; "sprint"; or
        /// "all" for every layout and daily
        #[arg(default_value = "all")]
        layout: String,
    },
    /// Replace a player's login key, and print the new one
    ResetKey {
        /// The player's name
        name: String,
    },
    /// List what players have reported, with the chat of the time
    Reports,
    /// Give a player another name. Their key and results stay
    Rename {
        /// The player's name now
        old: String,
        /// The name to give them
        new: String,
    },
    /// Undo a player's "bot on", and list their results and ratings among people's again
    BotOff {
        /// The player's name
        name: String,
    },
    /// Delete a player, with their results, games and messages
    DeletePlayer {
        /// The player's name
        name: String,
    },
}

#[derive(Debug, Args, Serialize, Deserialize)]
pub struct SanctionArguments {
    /// A player's name, an IP address, or a range such as 192.0.2.0/24
    target: String,
    /// How long it lasts, such as 40m, 2h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME", value_parser = units::duration_with_unit)]
    span: Option<Duration>,
}

impl AdminCommand {
    pub(super) async fn carry_out(&self, controls: &Controls) -> anyhow::Result<AdminReply> {
        let services = &*controls.services;
        let text = match self {
            Self::Status => return status::summary(controls).await,
            Self::Reload => {
                services.cluster.ask_for_reloads();
                let reloaded = controls.reload.run().await?;
                return Ok(folder::reloaded(&reloaded, &controls.reload));
            }
            Self::Who => return Ok(block_in_place(|| status::who(services))),
            Self::Export { contest, as_json } => {
                return export::export(services, contest.as_deref(), *as_json, &controls.data)
                    .await;
            }
            Self::Layouts => return plays::list(services).await,
            Self::Contest(command) => return command.carry_out(services).await,
            Self::Club(command) => return command.carry_out(services).await,
            Self::Announce { text } => {
                services
                    .presence
                    .broadcast(Notice::Announcement(Plain::new(&text.join(" "), 1000)), None);
                Ok(format!("Told {} players.", services.presence.connected_anywhere()))
            }
            Self::Kick { target } => kick(services, target).await,
            Self::Mute(SanctionArguments { target, span }) => {
                impose(services, SanctionKind::Mute, target, *span).await
            }
            Self::Unmute { target } => lift(services, SanctionKind::Mute, target).await,
            Self::Ban(SanctionArguments { target, span }) => {
                impose(services, SanctionKind::Ban, target, *span).await
            }
            Self::Unban { target } => lift(services, SanctionKind::Ban, target).await,
            Self::Reports => return reports(services).await,
            Self::Rename { old, new } => rename(services, old, new).await,
            Self::BotOff { name } => bot_off(services, name).await,
            Self::DeletePlayer { name } => delete_player(services, name).await,
            Self::RemoveScore { name, layout } => remove_score(services, name, layout).await,
            Self::ResetKey { name } => return reset_key(services, name).await,
        };
        text.map(AdminReply::done)
    }
}

async fn remove_score(services: &Services, name: &str, layout: &str) -> anyhow::Result<String> {
    let Account { id, name, .. } = player(services, name).await?;
    let today = services.clock.now().day();
    let store = &services.store;
    store.flush_player(id).await?;
    let results = |level| store.decide(RemoveResults { player: id, level });
    let daily = |grade: Grade| results(Some(LevelKey::Daily(grade.on(today))));
    let board = services.modes.contests.of(None).level(layout, services.clock.now().wall);
    let listed = board
        .or_else(|| services.catalog.snapshot().find(layout).cloned())
        .and_then(|level| level.key());
    let removed = match (layout, listed) {
        ("all", _) => results(None).await?,
        ("daily", _) => daily(Grade::Usual).await?,
        (_, Some(key)) => results(Some(key)).await?,
        ("daily-easy", None) => daily(Grade::Easy).await?,
        ("puzzle", None) => store.decide(RemoveRatings(id)).await?,
        ("sprint", None) => store.decide(RemoveSprints(id)).await?,
        (_, None) => bail!("there is no layout '{}'", Plain::quote(layout)),
    };
    ensure!(removed > 0, "{name} has no such result");
    Ok(format!("Removed {removed} results of {name}."))
}
