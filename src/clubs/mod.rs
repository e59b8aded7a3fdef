//! Clubs: friends or a class, with a roster, tables and contests of their own.
//!
//! A club's owner may make accounts for pupils, who are hidden from everyone outside the club. Who is hidden
//! from whom is answered by the store's copy of the clubs, which every feature asks through [`Context`].

pub mod admin;
mod json;
pub mod managing;
pub mod pupils;
mod refusal;
mod reply;
pub mod roster;
mod sentences;
mod sql;
pub mod supervising;
#[cfg(test)]
mod tests;

use std::sync::Arc;

#[cfg(test)]
pub use json::ClubJson;
pub use json::ClubSummaryJson;
pub use refusal::ClubRefusal;
pub use reply::{ClubReply, Occasion};
pub use roster::{ContestProgress, note_headway};

use self::sql::ChooseClub;
use crate::model::{Account, Club};
use crate::session::{Answer, Context, Player};
use crate::store::Quota;
use crate::text::{self, Plain};

/// The words that narrow a ranking to a club.
pub const WORDS: &[&str] = &["club", "社团", "俱乐部", "班级"];

/// Returns the player's clubs, with the one that their commands act on first.
pub fn joined(cx: Context<'_>, player: &Player) -> Vec<Arc<Club>> {
    let mut clubs = cx.clubs().of(player.account.id);
    clubs.sort_by_key(|club| Some(club.id) != player.club);
    clubs
}

/// Returns the club that the player last made, joined or showed.
pub fn current(cx: Context<'_>, player: &Player) -> Result<Arc<Club>, ClubRefusal> {
    joined(cx, player).into_iter().next().ok_or(ClubRefusal::InNoClub)
}

/// Returns the [`current`] club, if the player owns it.
pub fn owned(cx: Context<'_>, player: &Player) -> Result<Arc<Club>, ClubRefusal> {
    let club = current(cx, player)?;
    if club.is_owned_by(cx.player) {
        Ok(club)
    } else {
        Err(ClubRefusal::NotOwner(club.name.clone()))
    }
}

/// Returns the asker's club that has `typed` as its name or its id. If several have that name, it is the one that they
/// chose longest ago, so that repeating the name goes through them.
pub fn called(cx: Context<'_>, typed: &str) -> Result<Arc<Club>, ClubRefusal> {
    let found = cx.clubs().of(cx.player).into_iter().rfind(|club| is_called(club, typed));
    found.ok_or_else(|| ClubRefusal::NoSuchClub(Plain::quote(typed)))
}

fn is_called(club: &Club, typed: &str) -> bool {
    let typed = text::keyword(typed.trim());
    text::keyword(club.name.as_str()) == typed || club.id.to_string() == typed
}

/// Makes `club` the one that the player's commands act on, at their next visit too.
pub async fn choose(cx: Context<'_>, player: &mut Player, club: &Club) {
    player.club = Some(club.id);
    if cx.clubs().of(cx.player).first().is_some_and(|first| first.id != club.id) {
        let choice = ChooseClub { club: club.id, player: cx.player, at: cx.now.wall };
        // If this cannot be stored, the choice still holds for this connection.
        if let Ok(receipt) = cx.services.store.submit(Quota::Player(cx.player), choice) {
            let _ = receipt.outcome().await;
        }
    }
}

/// Finds the member of `club` who is called `typed`.
pub async fn member(cx: Context<'_>, club: &Club, typed: &str) -> Answer<Account> {
    let found = cx.services.find_player(typed).await?.filter(|account| club.has(account.id));
    Ok(found.ok_or_else(|| ClubRefusal::NoSuchMember(Plain::quote(typed)))?)
}

/// Refuses a pupil, whose account is in their teacher's care.
pub fn refuse_pupil(cx: Context<'_>) -> Result<(), ClubRefusal> {
    let is_pupil = cx.clubs().of(cx.player).iter().any(|club| club.has_pupil(cx.player));
    if is_pupil { Err(ClubRefusal::IsPupil) } else { Ok(()) }
}

/// Refuses the owner of any club, which would be left without one.
pub fn refuse_owner(cx: Context<'_>) -> Result<(), ClubRefusal> {
    let owned = cx.clubs().of(cx.player).into_iter().find(|club| club.is_owned_by(cx.player));
    owned.map_or(Ok(()), |club| Err(ClubRefusal::IsOwner(club.name.clone())))
}
