//! Watching another player's board.

use std::time::{Duration, Instant};

use super::{ChatRefusal, ChatReply};
use crate::model::Name;
use crate::modes;
use crate::render::GameView;
use crate::session::{Answer, Call, Context, Need, Player, Rewatch};

/// How long a watcher waits for a player who has left, as they may only be reloading their page.
const PATIENCE: Duration = Duration::from_secs(60);

/// How often the watcher looks for that player meanwhile.
const RETRY: Duration = Duration::from_secs(1);

/// Starts watching the player called `typed`, or stops watching if no name is given.
pub async fn watch(call: Call<'_>, typed: Option<&str>) -> Answer<ChatReply> {
    let Some(typed) = typed else { return unwatch(call).await };
    let (name, game) = begin(call, typed).await?;
    Ok(ChatReply::Watching(game, name))
}

async fn begin(
    Call { cx, player, activity, .. }: Call<'_>,
    typed: &str,
) -> Answer<(Name, GameView)> {
    activity.permits(Need::FreePlay)?;
    let watched =
        player.presence.watch(typed, |other, level| modes::may_look_on(cx, other, level)).await;
    Ok(watched.map_err(ChatRefusal::Watch)?)
}

pub async fn unwatch(call: Call<'_>) -> Answer<ChatReply> {
    call.player.presence.unwatch();
    Ok(ChatReply::Unwatched(call.view()))
}

/// Begins to wait for the watched player, who has just gone.
pub fn await_return(cx: Context<'_>, player: &mut Player) {
    retry_until(cx, player, cx.now.steady + PATIENCE);
}

fn retry_until(cx: Context<'_>, player: &mut Player, until: Instant) {
    let timer = cx.services.clock.sleep_until(cx.now.steady + RETRY);
    player.rewatch = Some(Box::new(Rewatch { timer, until }));
}

/// Watches the awaited player again if they are back, and returns their name and board.
pub async fn try_again(mut call: Call<'_>) -> Option<(Name, GameView)> {
    let until = call.player.rewatch.take()?.until;
    let awaited = call.player.presence.lost_sight_of().filter(|_| call.cx.now.steady <= until)?;
    if let Some(name) = call.cx.services.presence.name_of(awaited)
        && let Ok(watched) = begin(call.reborrow(), name.as_str()).await
    {
        return Some(watched);
    }
    retry_until(call.cx, call.player, until);
    None
}
