//! Games kept on the server for a named player.

use std::sync::Arc;

use super::levels;
use super::refusal::PlayRefusal;
use super::reply::{GameReply, PlayReply};
use super::sql::{SaveGame, Saved};
use crate::catalog::Level;
use crate::formats::{self, Document, save};
use crate::model::{LevelId, LevelKey, LevelKind, Save, SaveSummary, Slot};
use crate::modes;
use crate::session::arguments::given;
use crate::session::{Answer, Call, Context, Playthrough, Refusal};
use crate::store::{Quota, StoreError};

pub async fn store(
    Call { cx, player, activity, .. }: Call<'_>,
    slot: Option<Slot>,
) -> Answer<PlayReply> {
    player.require_name()?;
    cx.require_storage()?;
    let slot = slot.unwrap_or_else(Slot::usual);
    let game = activity.play.to_save(slot.clone(), cx.now);

    match player.decide(cx, SaveGame { player: player.account.id, game }).await? {
        Saved::New => Ok(PlayReply::Saved { slot, is_replacing: false }),
        Saved::Replacing => Ok(PlayReply::Saved { slot, is_replacing: true }),
        Saved::NoRoom => Err(PlayRefusal::SavesFull.into()),
        Saved::NoName => Err(Refusal::NeedsName),
    }
}

pub async fn list(Call { cx, player, .. }: Call<'_>) -> Answer<PlayReply> {
    player.require_name()?;
    Ok(PlayReply::Saves(cx.services.store.saves(player.account.id).await?))
}

/// Loads the save in `slot`. Without a slot, it loads the default one, or failing that the newest.
pub async fn load(
    Call { cx, player, activity, .. }: Call<'_>,
    slot: Option<Slot>,
) -> Answer<PlayReply> {
    player.require_name()?;
    let (store, id) = (&cx.services.store, player.account.id);
    // A help record that flags the saved game as assisted may still be in the write queue.
    store.flush_quota(Quota::Player(id)).await?;
    let mut saved = store.saved(id, slot.as_ref().unwrap_or(&Slot::usual())).await?;
    if saved.is_none()
        && slot.is_none()
        && let Some(newest) = store.saves(id).await?.first()
    {
        saved = store.saved(id, &newest.slot).await?;
    }
    let mut play = restore(cx, &saved.ok_or(PlayRefusal::NoSuchSave)?).await?;
    if play.id == activity.play.id && activity.play.facts().is_assisted {
        play.mark_assisted();
    }
    activity.begin(play);
    Ok(PlayReply::Game(player.view(cx, &activity.play), GameReply::Loaded))
}

/// Rebuilds a game from its save.
pub async fn restore(
    cx: Context<'_>,
    Save { summary, text }: &Save,
) -> Result<Playthrough, Refusal> {
    let malformed = || StoreError::Malformed("saves");
    let mut document = formats::read(text).map_err(|_| malformed())?;
    let stored = document.game.take().ok_or_else(malformed)?;
    let level = level_of(cx, summary, document).await?;
    // The level's pieces may have been relettered since the save, but they are in the same order.
    let game = save::replay_game(level.layout(), &stored).ok_or_else(malformed)?;
    Ok(Playthrough::restored(game, level, summary, cx.now))
}

/// Returns the level for a saved game, rebuilt from the save if it is no longer offered. A past daily
/// becomes practice.
async fn level_of(
    cx: Context<'_>,
    saved: &SaveSummary,
    document: Document,
) -> Result<Arc<Level>, Refusal> {
    let offered = match saved.level {
        Some(key) => {
            let listed = || cx.services.catalog.snapshot().with_key(key, &saved.layout).cloned();
            modes::level_with_key(cx, key, &saved.layout).await?.or_else(listed)
        }
        None => None,
    };
    let level = match (offered, saved.level) {
        (Some(level), _) => return Ok(level),
        (None, Some(LevelKey::Layout(_))) => {
            let document = Document { hints: saved.has_hints, ..document };
            Level::new(LevelId::known(&saved.layout), LevelKind::Listed, document)
        }
        (None, Some(LevelKey::Daily(daily))) if daily.day < cx.now.day() => {
            Level::archived(daily, document)
        }
        (None, Some(LevelKey::Daily(_)) | None) => return Ok(levels::set_up(cx, document).await),
    };
    Ok(levels::appraised(cx, level).await)
}

/// Parses the name of a slot, which may be left out.
pub fn parse_slot(rest: &str) -> Option<Option<Slot>> {
    given(rest).map_or(Some(None), |name| Slot::new(name).map(Some))
}
