//! Other people: who is here, chat and watching.

use tracing::warn;

use super::Call;
use crate::catalog::Level;
use crate::clock::DAY;
use crate::model::{Account, FairPlay, Lists, Message, MessageContent, PlayerReport};
use crate::session::activity::Need;
use crate::session::{Answer, Context, GameReply, OutputFormat, Refusal, Reply};
use crate::store::intents::FileReport;
use crate::text::Plain;

const MAX_CHAT_CHARS: usize = 200;

pub async fn who(Call { cx, format, .. }: Call<'_>, page: usize) -> Answer {
    let page_size = match format {
        // With a heading, a footer and the prompt, that fills 24 lines.
        OutputFormat::Text => 19,
        OutputFormat::Json => 1000,
    };
    Ok(Reply::Who(cx.services.lobby.list(page, page_size)))
}

/// Makes `typed` safe to pass on to others, or refuses it as a wrong use of `command`.
pub(super) fn utterance(typed: &str, command: &'static str) -> Result<Plain, Refusal> {
    let text = Plain::new(typed, MAX_CHAT_CHARS);
    let fits = (1..=MAX_CHAT_CHARS).contains(&text.as_str().chars().count());
    fits.then_some(text).ok_or(Refusal::Usage(command))
}

pub async fn say(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer {
    let text = utterance(typed, "say")?;
    player.may_speak(cx)?;
    cx.services.lobby.say(player.account.clone(), text.clone());
    Ok(Reply::Said { name: player.account.name.clone(), text })
}

pub(super) async fn find(cx: Context<'_>, typed: &str) -> Result<Account, Refusal> {
    let found = cx.services.find_player(typed).await?;
    found.ok_or_else(|| Refusal::NoSuchPlayer(Plain::quote(typed)))
}

pub async fn report(Call { cx, player, .. }: Call<'_>, (name, typed): (&str, &str)) -> Answer {
    let (text, about) = (utterance(typed, "report")?, find(cx, name).await?);
    let (from, at, store) = (player.account.clone(), cx.now.wall, &cx.services.store);
    if about.id == from.id {
        return Err(Refusal::Yourself);
    } else if !cx.may_store() {
        return Err(Refusal::TooMuchStored);
    }
    player.may_speak(cx)?;
    let told = |message: Message| match message.content {
        MessageContent::Tell(text) if message.from.id == about.id => Some(text),
        _ => None,
    };
    let tells: Vec<_> =
        store.news(from.id, at, Some(at - DAY)).await?.into_iter().filter_map(told).collect();
    let (chat, name) = (cx.services.lobby.last_chat(), about.name.clone());
    let said = chat.iter().map(|(_, text)| text).chain(&tells).chain([&text]);
    cx.note_new_row(said.map(|text| text.as_str().len()).sum());
    store.decide(FileReport(PlayerReport { from, about, at, text, chat, tells })).await?;
    warn!(from = %player.account.name, about = %name, "a report waits in `klotski admin reports`");
    Ok(Reply::Reported(name))
}

pub async fn ignore(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer {
    let Account { id, name, .. } = find(cx, typed).await?;
    player.lists.ignore(id);
    cx.note_growth(Lists::ENTRY_BYTES);
    player.save_choices(cx).await;
    Ok(Reply::Ignoring(name))
}

pub async fn unignore(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer {
    let Account { id, name, .. } = find(cx, typed).await?;
    player.lists.ignored.retain(|&other| other != id);
    player.save_choices(cx).await;
    Ok(Reply::Unignoring(name))
}

/// Follows the board of the player called `typed`, or with no name stops following.
pub async fn watch(call: Call<'_>, typed: Option<&str>) -> Answer {
    let Some(typed) = typed else { return unwatch(call).await };
    let Call { cx, player, activity, .. } = call;
    activity.permits(Need::FreePlay)?;
    let (name, game) =
        player.presence.watch(typed, |level| may_see(cx, level)).await.map_err(Refusal::Watch)?;
    Ok(Reply::Game(game, GameReply::Watching(name)))
}

pub async fn unwatch(call: Call<'_>) -> Answer {
    call.player.presence.unwatch();
    Ok(call.reply(GameReply::Unwatched))
}

/// Whether another player's moves on `level` may be shown.
pub fn may_see(cx: Context<'_>, level: &Level) -> bool {
    FairPlay::may_see(level.kind, || cx.services.lobby.awaits_a_racer(level.family), cx.now.day())
        && cx.services.contests.guarding(level.family, cx.now.wall).is_none()
}
