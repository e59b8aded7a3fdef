//! The admin commands that act on a player or an address.

use std::fmt::Write as _;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;
use tokio::task::block_in_place;
use tracing::info;

use crate::accounts::sql::{DeletePlayer, Rename, ResetKey};
use crate::model::{Account, LoginKey, Name, PlayerReport, Range, Sanction, SanctionKind, Target};
use crate::modes::league::BecomePerson;
use crate::presence::{Dismissal, Notice, PlayerSummary};
use crate::render::AdminReply;
use crate::session::Services;
use crate::store::WriteError;
use crate::store::intents::Lift;
use crate::text::Plain;

pub async fn player(services: &Services, typed: &str) -> anyhow::Result<Account> {
    services
        .find_player(typed)
        .await?
        .ok_or_else(|| anyhow!("there is no player '{}'", Plain::quote(typed)))
}

/// Reads `typed` as an address, a range or a player's name, and returns the target and its label.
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
    let is_covered =
        |summary: &PlayerSummary| target.covers(Some(summary.account.id), summary.address);
    block_in_place(|| services.presence.dismiss(reason, is_covered))
}

pub async fn impose(
    services: &Services,
    kind: SanctionKind,
    typed: &str,
    span: Option<Duration>,
) -> anyhow::Result<String> {
    let (word, (target, label)) = (kind.word(), resolve(services, typed).await?);
    let now = services.clock.now().wall;
    let sanction =
        Sanction { kind, target, label: label.clone(), ends: span.map(|span| now + span) };
    let (until, term) = (sanction.until(services.zone), sanction.term(now));
    let imposed = services.store.impose(sanction, now)?;
    if kind == SanctionKind::Ban {
        dismiss(services, target, Dismissal::Banned(term));
    }
    match imposed.outcome().await {
        Ok(()) => Ok(format!("The {word} on {label} is in force{until}.")),
        Err(waiting @ WriteError::Waiting) => Ok(format!(
            "The {word} on {label} is in force{until}.\nIt is not stored yet: {waiting}."
        )),
        Err(error) => Err(error.into()),
    }
}

pub async fn lift(services: &Services, kind: SanctionKind, typed: &str) -> anyhow::Result<String> {
    let (word, mut sanctions) = (kind.word(), services.store.sanctions(services.clock.now().wall));
    sanctions.retain(|listed| listed.kind == kind);
    let is_under =
        |(target, _): &(Target, String)| sanctions.iter().any(|one| one.target == *target);
    // Whoever has the name now comes first, but the one who was meant may have gone or been renamed.
    let (target, label) =
        match (resolve(services, typed).await, sanctions.iter().find(|one| one.label == typed)) {
            (Ok(found), _) if is_under(&found) => found,
            (_, Some(listed)) => (listed.target, listed.label.clone()),
            (found, None) => found?,
        };
    let was_there = services.store.decide(Lift(kind, target)).await?;
    ensure!(was_there, "there is no {word} on {label}; status lists them");
    Ok(format!("The {word} on {label} is lifted."))
}

#[derive(Serialize)]
struct NewKey {
    name: Name,
    key: String,
}

pub async fn reset_key(services: &Services, name: &str) -> anyhow::Result<AdminReply> {
    let (Account { id, name, .. }, key) = (player(services, name).await?, LoginKey::random());
    let is_named = services.store.decide(ResetKey { player: id, key: key.hash() }).await?;
    ensure!(is_named, "{name} is a guest, and has no key");
    dismiss(services, Target::Player(id), Dismissal::Kicked);
    let key = key.reveal();
    Ok(AdminReply::done(format!("login {name} {key}")).with_fields(NewKey { name, key }))
}

pub async fn kick(services: &Services, typed: &str) -> anyhow::Result<String> {
    let kicked = dismiss(services, resolve(services, typed).await?.0, Dismissal::Kicked);
    ensure!(kicked > 0, "{typed} is not connected");
    Ok(format!("Disconnected {kicked}."))
}

pub async fn rename(services: &Services, old: &str, new: &str) -> anyhow::Result<String> {
    let Account { id, name: old, is_named } = player(services, old).await?;
    ensure!(is_named, "{old} is a guest, and has no name to change");
    let name = Name::new(new).map_err(|_| {
        anyhow!(
            "'{}' cannot be a name; give a short word in one alphabet that is not reserved",
            Plain::quote(new)
        )
    })?;
    let is_free = name.key() == old.key() || !services.store.is_unrenewed(&name.key()).await?;
    let is_done =
        is_free && services.store.decide(Rename { player: id, name: name.clone() }).await?;
    ensure!(is_done, "{name}, or a name that looks like it, is taken");
    info!(%name, %old, "renamed");
    services.presence.tell(id, Notice::Renamed(id, name.clone()));
    Ok(format!("{old} is now {name}, and logs in as that with the same key."))
}

pub async fn bot_off(services: &Services, typed: &str) -> anyhow::Result<String> {
    let Account { id, name, .. } = player(services, typed).await?;
    ensure!(services.store.decide(BecomePerson(id)).await?, "{name} is not marked as a program");
    services.presence.tell(id, Notice::NoLongerABot(id));
    Ok(format!("{name} is listed among people again."))
}

pub async fn delete_player(services: &Services, typed: &str) -> anyhow::Result<String> {
    let Account { id, name, .. } = player(services, typed).await?;
    services.store.flush_player(id).await?;
    // A win that landed after the deletion would bring the player back as a guest.
    services.presence.expel(id).await;
    services.store.decide(DeletePlayer(id)).await?;
    dismiss(services, Target::Player(id), Dismissal::Kicked);
    Ok(format!("Deleted {name}, with all their results."))
}

#[derive(Serialize)]
struct ReportRow<'a> {
    at_utc: String,
    from: &'a Name,
    about: &'a Name,
    text: &'a Plain,
    chat: Vec<ChatLine<'a>>,
    tells: &'a [Plain],
}

#[derive(Serialize)]
struct ChatLine<'a> {
    name: &'a Name,
    text: &'a Plain,
}

pub async fn reports(services: &Services) -> anyhow::Result<AdminReply> {
    let (reports, mut lines, mut rows) =
        (services.store.reports().await?, String::new(), Vec::new());
    for PlayerReport { from, about, at, text, chat, tells } in &reports {
        let (from, about) = (&from.name, &about.name);
        writeln!(lines, "{}, {from} about {about}: {text}", services.zone.to_the_second(*at))?;
        for (speaker, said) in chat {
            writeln!(lines, "  <{}> {said}", speaker.name)?;
        }
        for told in tells {
            writeln!(lines, "  {about} to {from}: {told}")?;
        }
        let chat =
            chat.iter().map(|(speaker, text)| ChatLine { name: &speaker.name, text }).collect();
        rows.push(ReportRow { at_utc: at.to_string(), from, about, text, chat, tells });
    }
    Ok(AdminReply::done(format!("{lines}{} reports", reports.len())).with_rows(rows))
}
