//! Other people: who is here, chat and watching.

use crate::catalog::Level;
use crate::lobby::Notice;
use crate::model::{Account, FairPlay};
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Mode, Refusal, Reply, Verb};
use crate::text::Plain;

const MAX_CHAT_CHARS: usize = 200;
const MAX_IGNORED: usize = 100;

pub fn who(cx: Context<'_>, page: usize, mode: Mode) -> Reply {
    let page_size = match mode {
        // With a heading, a footer and the prompt, that fills 24 lines.
        Mode::Text => 19,
        Mode::Json => 1000,
    };
    Reply::Who(cx.services.lobby.visitors(page, page_size))
}

pub fn say(cx: Context<'_>, player: &mut Player, typed: &str) -> Answer {
    let text = Plain::new(typed, MAX_CHAT_CHARS);
    if text.is_empty() || text.as_str().chars().count() > MAX_CHAT_CHARS {
        return Err(Refusal::Usage(Verb::Say));
    }
    player.may_speak(cx)?;
    let chat = Notice::Chat { from: player.account.clone(), text: text.clone() };
    cx.services.lobby.broadcast(chat, Some(player.account.id));
    Ok(Reply::Said { name: player.account.name.clone(), text })
}

pub(super) async fn find(cx: Context<'_>, typed: &str) -> Result<Account, Refusal> {
    let found = cx.services.find_player(typed).await?;
    found.ok_or_else(|| Refusal::NoSuchPlayer(Plain::quote(typed)))
}

pub async fn ignore(cx: Context<'_>, player: &mut Player, typed: &str) -> Answer {
    let (Account { id, name, .. }, ignored) = (find(cx, typed).await?, &mut player.ignored);
    ignored.retain(|&other| other != id);
    ignored.push(id);
    ignored.drain(..ignored.len().saturating_sub(MAX_IGNORED));
    Ok(Reply::Ignoring(name))
}

pub async fn unignore(cx: Context<'_>, player: &mut Player, typed: &str) -> Answer {
    let Account { id, name, .. } = find(cx, typed).await?;
    player.ignored.retain(|&other| other != id);
    Ok(Reply::Unignoring(name))
}

pub fn watch(cx: Context<'_>, player: &mut Player, typed: &str) -> Answer {
    let (name, game) =
        player.seat.watch(typed, |level| may_see(cx, level)).map_err(Refusal::Watch)?;
    Ok(Reply::Game(game, GameReply::Watching(name)))
}

/// Whether another player's moves on `level` may be shown.
pub fn may_see(cx: Context<'_>, level: &Level) -> bool {
    FairPlay::may_see(level.kind, || cx.services.lobby.awaits_a_racer(level.family), cx.now.day())
}
