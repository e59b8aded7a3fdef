//! Saves: copies of games that a named player keeps under a name.

use super::games::{self, WhichGame};
use super::refusal::PlayRefusal;
use super::reply::{GameReply, GameRow, PlayReply};
use super::sql::{DeleteSave, SaveGame, Saved};
use crate::model::{GameId, Slot};
use crate::modes;
use crate::session::arguments::{self, given};
use crate::session::{Answer, Call, Refusal};
use crate::store::games::Lookup;

pub async fn store(
    Call { cx, player, activity, .. }: Call<'_>,
    slot: Option<Slot>,
) -> Answer<PlayReply> {
    player.require_name()?;
    cx.require_storage()?;
    let (slot, mut game) = (slot.unwrap_or_else(Slot::usual), activity.play.to_stored(cx.now));
    game.summary.id = GameId::random();
    let save = SaveGame { player: player.account.id, slot: slot.clone(), game };
    match player.decide(cx, save).await? {
        Saved::New => Ok(PlayReply::Saved { slot, is_replacing: false }),
        Saved::Replacing => Ok(PlayReply::Saved { slot, is_replacing: true }),
        Saved::NoRoom => Err(PlayRefusal::SavesFull.into()),
        Saved::NoName => Err(Refusal::NeedsName),
    }
}

/// Lists the player's saves, or deletes the one in the `unwanted` slot.
pub async fn list(Call { cx, player, .. }: Call<'_>, unwanted: Option<Slot>) -> Answer<PlayReply> {
    player.require_name()?;
    let id = player.account.id;
    let Some(slot) = unwanted else {
        let row = |(slot, game)| (slot, GameRow { title: cx.services.title_of(&game), game });
        return Ok(PlayReply::Saves(
            cx.services.store.saves(id).await?.into_iter().map(row).collect(),
        ));
    };
    let was_there = player.decide(cx, DeleteSave(id, slot.clone())).await?;
    was_there.then_some(PlayReply::SaveDeleted(slot)).ok_or_else(|| PlayRefusal::NoSuchSave.into())
}

/// Loads the save in `slot` as a new game. Without a slot, it loads the default one, or failing that the
/// newest. A parked game's id in place of a slot resumes that game.
pub async fn load(mut call: Call<'_>, slot: Option<Slot>) -> Answer<PlayReply> {
    call.player.require_name()?;
    let (cx, id) = (call.cx, call.player.account.id);
    call.player.wait_for_help_records(cx).await?;
    let find = |slot| cx.services.store.game(id, Lookup::Save(slot));
    let saved = match (find(slot.clone().or(Some(Slot::usual()))).await?, slot) {
        (None, None) => find(None).await?,
        (None, Some(slot)) => {
            let game = GameId::parse(slot.as_str())
                .filter(|&game| call.activity.parked.get(game).is_some());
            return games::resume(
                call,
                Some(WhichGame::Id(Some(game.ok_or(PlayRefusal::NoSuchSave)?))),
            )
            .await;
        }
        (found, _) => found,
    };
    let play = games::restore_to_play(cx, &saved.ok_or(PlayRefusal::NoSuchSave)?).await?;
    let is_resumed = modes::begin_copy(call.reborrow(), play.copied()).await?;
    Ok(PlayReply::Game(
        call.view(),
        if is_resumed { GameReply::Resumed } else { GameReply::Loaded },
    ))
}

/// Parses the name of a slot, which may be left out.
pub fn parse_slot(rest: &str) -> Option<Option<Slot>> {
    given(rest).map_or(Some(None), |name| Slot::new(name).map(Some))
}

/// Parses `delete SLOT`, or nothing.
pub fn parse_deletion(rest: &str) -> Option<Option<Slot>> {
    let Some(rest) = given(rest) else { return Some(None) };
    let (word, slot) = rest.split_once(char::is_whitespace)?;
    arguments::choice(word, &[((), &["delete", "删除"])]).and(Slot::new(slot)).map(Some)
}
