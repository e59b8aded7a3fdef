//! Games kept on the server for a named player.

use std::sync::Arc;

use super::{Call, levels};
use crate::catalog::Level;
use crate::formats::{self, Document, save};
use crate::model::{LevelId, LevelKey, LevelKind, Save, SaveSummary, Slot};
use crate::session::play::Playthrough;
use crate::session::{Answer, Context, GameReply, Refusal, Reply};
use crate::store::intents::{SaveGame, Saved};
use crate::store::{Quota, StoreError};

pub async fn save(Call { cx, player, activity, .. }: Call<'_>, slot: Option<Slot>) -> Answer {
    player.require_name()?;
    if !cx.may_store() {
        return Err(Refusal::TooMuchStored);
    }
    let slot = slot.unwrap_or_else(Slot::usual);
    let game = activity.play.to_save(slot.clone(), cx.now);
    let bytes = game.text.len();
    match player.decide(cx, SaveGame { player: player.account.id, game }).await? {
        Saved::New => {
            cx.note_new_row(bytes);
            Ok(Reply::Saved { slot, is_replacing: false })
        }
        Saved::Replacing(freed) => {
            cx.note_growth(bytes.saturating_sub(freed));
            Ok(Reply::Saved { slot, is_replacing: true })
        }
        Saved::NoRoom => Err(Refusal::SavesFull),
        Saved::NoName => Err(Refusal::NeedsName),
    }
}

pub async fn list(Call { cx, player, .. }: Call<'_>) -> Answer {
    player.require_name()?;
    Ok(Reply::Saves(cx.services.store.saves(player.account.id).await?))
}

/// With no slot named, the usual one, or failing that the newest.
pub async fn load(Call { cx, player, activity, .. }: Call<'_>, slot: Option<Slot>) -> Answer {
    player.require_name()?;
    let (store, id) = (&cx.services.store, player.account.id);
    // The mark of help with the very game that is saved may be waiting.
    store.flush_quota(Quota::Player(id)).await?;
    let mut saved = store.saved(id, slot.as_ref().unwrap_or(&Slot::usual())).await?;
    if saved.is_none()
        && slot.is_none()
        && let Some(newest) = store.saves(id).await?.first()
    {
        saved = store.saved(id, &newest.slot).await?;
    }
    let mut play = restore(cx, &saved.ok_or(Refusal::NoSuchSave)?).await?;
    if play.id == activity.play.id && activity.play.facts().is_assisted {
        play.mark_assisted();
    }
    activity.begin(play);
    Ok(player.reply(cx, &activity.play, GameReply::Loaded))
}

pub(super) async fn restore(
    cx: Context<'_>,
    Save { summary, text }: &Save,
) -> Result<Playthrough, Refusal> {
    let malformed = || StoreError::Malformed("saves");
    let mut document = formats::read(text).map_err(|_| malformed())?;
    let stored = document.game.take().ok_or_else(malformed)?;
    let level = level_of(cx, summary, document).await?;
    // The level may have been lettered afresh, but its pieces count the same.
    let game = save::replay_game(level.layout(), &stored).ok_or_else(malformed)?;
    Ok(Playthrough::restored(game, level, summary, cx.now))
}

/// A game finishes on the layout it began with, even if that has gone. An old daily is practice.
async fn level_of(
    cx: Context<'_>,
    saved: &SaveSummary,
    document: Document,
) -> Result<Arc<Level>, Refusal> {
    let offered = match saved.level {
        Some(LevelKey::Daily(daily)) if daily.day == cx.now.day() => {
            cx.services.dailies.dealt(daily).await?
        }
        Some(key) => {
            let board = cx.services.contests.level(&saved.layout, cx.now.wall);
            let listed = || cx.services.catalog.snapshot().with_key(key, &saved.layout).cloned();
            board.filter(|level| level.key() == Some(key)).or_else(listed)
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
