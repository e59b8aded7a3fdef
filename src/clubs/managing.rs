//! Making, joining and leaving a club, and what its owner can do to it.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;
use unicode_width::UnicodeWidthStr as _;

use super::refusal::ClubRefusal;
use super::reply::ClubReply;
use super::sql::{AlterClub, Alteration, JoinClub, MakeClub};
use crate::model::{Club, ClubCode, ClubId, PlayerId};
use crate::presence::{ClubNews, Notice};
use crate::session::{Answer, Call, Context, Services};
use crate::store::WriteError;
use crate::text::Plain;

/// The widest that a club's name may be, in terminal columns.
pub const MAX_NAME_WIDTH: usize = 30;

/// The delay on each wrong code, once an address has given too many. It is the same as for a wrong login key.
const FAILURE_DELAY: Duration = Duration::from_millis(1500);

/// Makes a club called `typed`, with the player as its owner.
pub async fn make(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<Arc<Club>> {
    player.require_name()?;
    let words: Vec<_> = typed.split_whitespace().collect();
    let name = Plain::new(&words.join(" ").replace('"', ""), 2 * MAX_NAME_WIDTH);
    if cx.clubs().is_hidden(cx.player) {
        return Err(ClubRefusal::IsPupil.into());
    } else if !(1..=MAX_NAME_WIDTH).contains(&name.as_str().width()) {
        return Err(ClubRefusal::BadName.into());
    } else if super::called(cx, name.as_str()).is_ok() {
        return Err(ClubRefusal::NameTaken(name).into());
    }
    require_room(cx)?;
    let id = ClubId::random();
    info!(club = %id, %name, owner = %player.account.name, "a club is made");
    player
        .decide(
            cx,
            MakeClub { id, name, code: ClubCode::random(), owner: cx.player, at: cx.now.wall },
        )
        .await?;
    player.club = Some(id);
    Ok(cx.clubs().get(id).ok_or(ClubRefusal::Changed)?)
}

fn require_room(cx: Context<'_>) -> Answer<()> {
    super::refuse_pupil(cx)?;
    if cx.clubs().of(cx.player).len() >= Club::MAX_JOINED {
        return Err(ClubRefusal::TooManyClubs.into());
    }
    cx.require_storage()
}

/// Joins the club that has the code `typed`. Joining again changes nothing.
pub async fn join(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<Arc<Club>> {
    player.require_name()?;
    let code = ClubCode::typed(typed);
    if let Some(club) = cx.clubs().of(cx.player).into_iter().find(|club| club.code == code) {
        super::choose(cx, player, &club).await;
        return Ok(club);
    }
    require_room(cx)?;
    let joined = player.decide(cx, JoinClub { code, player: cx.player, at: cx.now.wall }).await?;
    if matches!(joined, Err(ClubRefusal::WrongCode))
        && !cx.try_spend(&cx.services.rate_limits.failed_logins)
    {
        tokio::time::sleep(FAILURE_DELAY).await;
    }
    let club = cx.clubs().get(joined?).ok_or(ClubRefusal::Changed)?;
    player.club = Some(club.id);
    Ok(club)
}

pub async fn leave(Call { cx, player, .. }: Call<'_>) -> Answer<ClubReply> {
    let club = super::current(cx, player)?;
    if club.has_pupil(cx.player) {
        return Err(ClubRefusal::IsPupil.into());
    } else if club.is_owned_by(cx.player) {
        return Err(ClubRefusal::IsOwner(club.name.clone()).into());
    }
    alter_as(cx, &club, Alteration::Remove(cx.player)).await?;
    Ok(ClubReply::Left(club))
}

pub async fn remove(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<ClubReply> {
    let club = super::owned(cx, player)?;
    let member = super::member(cx, &club, typed).await?;
    check_removal(&club, member.id)?;
    alter_as(cx, &club, Alteration::Remove(member.id)).await?;
    let was_pupil = club.has_pupil(member.id);
    Ok(ClubReply::Removed { club, name: member.name, was_pupil })
}

pub(super) fn check_removal(club: &Club, member: PlayerId) -> Result<(), ClubRefusal> {
    if club.is_owned_by(member) { Err(ClubRefusal::IsOwner(club.name.clone())) } else { Ok(()) }
}

pub async fn replace_code(call: Call<'_>) -> Answer<ClubReply> {
    alter_own(call, Alteration::Code(ClubCode::random())).await.map(ClubReply::NewCode)
}

pub async fn set_chat(call: Call<'_>, is_on: bool) -> Answer<ClubReply> {
    alter_own(call, Alteration::Chat(is_on)).await.map(ClubReply::ChatSet)
}

pub async fn set_public(call: Call<'_>, is_on: bool) -> Answer<ClubReply> {
    alter_own(call, Alteration::Public(is_on)).await.map(ClubReply::PublicSet)
}

pub async fn hand_over(mut call: Call<'_>, typed: &str) -> Answer<ClubReply> {
    let (cx, club) = (call.cx, super::owned(call.cx, call.player)?);
    let heir = super::member(cx, &club, typed).await?;
    check_heir(cx.services, &club, heir.id)?;
    if call.must_ask() {
        call.ask(format!("club owner {}", heir.name));
        return Err(ClubRefusal::ConfirmHandOver(club.name.clone(), heir.name).into());
    }
    let club = alter_own(call, Alteration::HandOver(heir.id)).await?;
    Ok(ClubReply::HandedOver(club, heir.name))
}

/// Refuses to put a pupil in charge of other pupils' keys.
pub(super) fn check_heir(
    services: &Services,
    club: &Club,
    heir: PlayerId,
) -> Result<(), ClubRefusal> {
    let is_pupil = club.has_pupil(heir) || services.store.clubs().is_hidden(heir);
    if is_pupil { Err(ClubRefusal::HeirIsPupil) } else { Ok(()) }
}

pub async fn close(mut call: Call<'_>) -> Answer<ClubReply> {
    let club = super::owned(call.cx, call.player)?;
    if call.must_ask() {
        call.ask("club close".to_owned());
        return Err(ClubRefusal::ConfirmClose(club.name.clone()).into());
    }
    alter_as(call.cx, &club, Alteration::Close).await?;
    Ok(ClubReply::Closed(club))
}

/// Alters the club that the player owns, and returns it as it then is.
async fn alter_own(Call { cx, player, .. }: Call<'_>, alteration: Alteration) -> Answer<Arc<Club>> {
    let club = super::owned(cx, player)?;
    alter_as(cx, &club, alteration).await?;
    Ok(cx.clubs().get(club.id).ok_or(ClubRefusal::Changed)?)
}

async fn alter_as(cx: Context<'_>, club: &Club, alteration: Alteration) -> Answer<()> {
    let is_done = alter(cx.services, club, alteration, Some(cx.player)).await?;
    Ok(is_done.then_some(()).ok_or(ClubRefusal::Changed)?)
}

/// Alters `club`, and tells those whose place in it changes, unless it was `by` them. Returns `false` if the club has
/// changed meanwhile, so that nothing was done.
pub(super) async fn alter(
    services: &Services,
    club: &Club,
    alteration: Alteration,
    by: Option<PlayerId>,
) -> Result<bool, WriteError> {
    let told = match alteration {
        Alteration::Remove(member) => vec![(member, ClubNews::Removed)],
        Alteration::HandOver(heir) => vec![(heir, ClubNews::HandedOver)],
        Alteration::Close => {
            club.members.keys().map(|&member| (member, ClubNews::Closed)).collect()
        }
        Alteration::Code(_) | Alteration::Chat(_) | Alteration::Public(_) => Vec::new(),
    };
    let is_done =
        services.store.decide(AlterClub { club: club.id, owner: club.owner, alteration }).await?;
    for (member, news) in told.into_iter().filter(|&(member, _)| is_done && Some(member) != by) {
        services.presence.tell(member, Notice::Club(club.name.clone(), news));
    }
    Ok(is_done)
}
