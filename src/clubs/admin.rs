//! What the admin can do to any club.

use std::fmt::Write as _;
use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::managing;
use super::sql::Alteration;
use crate::leaderboard::Rankings;
use crate::model::{Account, Club, ClubCode, Name, PlayerId};
use crate::render::AdminReply;
use crate::session::Services;
use crate::text::Plain;

#[derive(Debug, Subcommand, Serialize, Deserialize)]
pub enum ClubCommand {
    /// List the clubs, with their ids, owners and codes
    List,
    /// List a club's members
    Members {
        /// The club's name, or its id from `club list`
        club: String,
    },
    /// Take a member out of a club
    Remove {
        /// The club's name, or its id from `club list`
        club: String,
        /// The member's name
        name: String,
    },
    /// Replace a club's code, and print the new one
    Code {
        /// The club's name, or its id from `club list`
        club: String,
    },
    /// Hand a club over to one of its members
    Owner {
        /// The club's name, or its id from `club list`
        club: String,
        /// The member's name
        name: String,
    },
    /// Close a club, and delete its contests. Its pupils keep their accounts, and stay hidden
    Close {
        /// The club's name, or its id from `club list`
        club: String,
    },
}

#[derive(Serialize)]
struct ClubRow {
    id: String,
    name: Plain,
    owner: Option<Name>,
    members: usize,
    code: String,
}

#[derive(Serialize)]
struct MemberRow {
    name: Name,
    pupil: bool,
}

#[derive(Serialize)]
struct NewCode {
    code: String,
}

impl ClubCommand {
    pub async fn carry_out(&self, services: &Services) -> anyhow::Result<AdminReply> {
        let (Self::Members { club }
        | Self::Remove { club, .. }
        | Self::Code { club }
        | Self::Owner { club, .. }
        | Self::Close { club }) = self
        else {
            return list(services).await;
        };
        let club = called(services, club)?;
        let (alteration, reply) = match self {
            Self::Remove { name, .. } => {
                let Account { id, name, .. } = member(services, &club, name).await?;
                ensure!(
                    managing::check_removal(&club, id).is_ok(),
                    "{name} owns the club; hand it over first, or close it"
                );
                (
                    Alteration::Remove(id),
                    AdminReply::done(format!("{name} is no longer in {}.", club.name)),
                )
            }
            Self::Code { .. } => {
                let code = ClubCode::random();
                let reply = AdminReply::done(format!("club join {code}"))
                    .with_fields(NewCode { code: code.to_string() });
                (Alteration::Code(code), reply)
            }
            Self::Owner { name, .. } => {
                let Account { id, name, .. } = member(services, &club, name).await?;
                ensure!(
                    managing::check_heir(services, &club, id).is_ok(),
                    "{name} is a pupil; choose a member who joined by the code"
                );
                (
                    Alteration::HandOver(id),
                    AdminReply::done(format!("{name} now owns {}.", club.name)),
                )
            }
            Self::Close { .. } => {
                (Alteration::Close, AdminReply::done(format!("{} is closed.", club.name)))
            }
            Self::List | Self::Members { .. } => return members(services, club).await,
        };
        let is_done = managing::alter(services, &club, alteration, None).await?;
        ensure!(is_done, "the club has just been changed; `club list` shows it");
        Ok(reply)
    }
}

fn called(services: &Services, typed: &str) -> anyhow::Result<Arc<Club>> {
    let mut clubs = services.store.clubs().all();
    clubs.retain(|club| super::is_called(club, typed));
    match &clubs[..] {
        [club] => Ok(Arc::clone(club)),
        [] => bail!("there is no club '{}'; `club list` shows them", Plain::quote(typed)),
        _ => {
            bail!("several clubs are called '{}'; give an id from `club list`", Plain::quote(typed))
        }
    }
}

async fn member(services: &Services, club: &Club, typed: &str) -> anyhow::Result<Account> {
    let found = services.find_player(typed).await?.filter(|account| club.has(account.id));
    found.with_context(|| {
        format!(
            "the club has no member '{}'; a new owner must join by its code first",
            Plain::quote(typed)
        )
    })
}

fn name_of(rankings: &Rankings, player: PlayerId) -> Option<Name> {
    Some(rankings.players.get(&player)?.name.clone())
}

async fn list(services: &Services) -> anyhow::Result<AdminReply> {
    let mut clubs = services.store.clubs().all();
    clubs.sort_by(|a, b| (a.name.as_str(), a.id).cmp(&(b.name.as_str(), b.id)));
    let read = move |rankings: &Rankings| {
        let row = |club: &Arc<Club>| ClubRow {
            id: club.id.to_string(),
            name: club.name.clone(),
            owner: club.owner.and_then(|owner| name_of(rankings, owner)),
            members: club.members.len(),
            code: club.code.to_string(),
        };
        clubs.iter().map(row).collect::<Vec<_>>()
    };
    let (rows, mut text) = (services.leaderboard.query(read).await?, String::new());
    for ClubRow { id, name, owner, members, code } in &rows {
        let owner = owner.as_ref().map_or("NO OWNER", Name::as_str);
        writeln!(text, "{id}\t{name}\t{owner}\t{members} members\t{code}")?;
    }
    Ok(AdminReply::done(format!("{text}{} clubs", rows.len())).with_rows(rows))
}

async fn members(services: &Services, club: Arc<Club>) -> anyhow::Result<AdminReply> {
    let read = move |rankings: &Rankings| {
        let row = |&id| Some(MemberRow { name: name_of(rankings, id)?, pupil: club.has_pupil(id) });
        club.members.keys().filter_map(row).collect::<Vec<_>>()
    };
    let mut rows = services.leaderboard.query(read).await?;
    rows.sort_by(|a, b| a.name.cmp(&b.name));
    let line = |MemberRow { name, pupil }: &MemberRow| {
        format!("{name}{}\n", if *pupil { "\tpupil" } else { "" })
    };
    let text: String = rows.iter().map(line).collect();
    Ok(AdminReply::done(format!("{text}{} members", rows.len())).with_rows(rows))
}
