//! Other people: who is online, chat, private messages, reports, watching, and the news.

pub mod inbox;
pub mod news;
pub mod notice;
mod reply;
mod sql;
#[cfg(test)]
mod tests;
pub mod watching;

pub use reply::{ChatRefusal, ChatReply};

use tracing::warn;

use crate::clock::DAY;
use crate::model::{Account, ChatLine, Message, MessageContent, PlayerReport};
use crate::session::{Answer, Call, OutputFormat, Refusal};
use crate::store::intents::Post;
use crate::store::reads::WantedMessages;
use crate::text::Plain;
use sql::FileReport;

#[cfg(test)]
pub use reply::ChatJson;

const MAX_CHAT_CHARS: usize = 200;

pub async fn who(Call { cx, format, .. }: Call<'_>, page: usize) -> Answer<ChatReply> {
    let page_size = match format {
        // Nineteen rows fill a 24-line screen, with the heading, the footer and the prompt.
        OutputFormat::Text => 19,
        OutputFormat::Json => 1000,
    };
    Ok(ChatReply::Who(cx.services.presence.list(page, page_size)))
}

/// Makes `typed` safe to pass on to others, or refuses it as a wrong use of `command`.
pub fn utterance(typed: &str, command: &'static str) -> Result<Plain, Refusal> {
    let text = Plain::new(typed, MAX_CHAT_CHARS);
    let fits = (1..=MAX_CHAT_CHARS).contains(&text.as_str().chars().count());
    fits.then_some(text).ok_or(Refusal::Usage(command))
}

pub async fn say(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<ChatReply> {
    let text = utterance(typed, "say")?;
    player.try_speak(cx)?;
    cx.services.presence.say(ChatLine {
        from: player.account.clone(),
        text: text.clone(),
        at: cx.now.wall,
    });
    Ok(ChatReply::Said { name: player.account.name.clone(), text })
}

pub async fn report(
    Call { cx, player, .. }: Call<'_>,
    (name, typed): (&str, &str),
) -> Answer<ChatReply> {
    let (text, about) = (utterance(typed, "report")?, cx.find_player(name).await?);
    let (from, at, store) = (player.account.clone(), cx.now.wall, &cx.services.store);
    if about.id == from.id {
        return Err(Refusal::Yourself);
    }
    cx.require_storage()?;
    player.try_speak(cx)?;
    let told = |message: Message| match message.content {
        MessageContent::Tell(text) if message.from.id == about.id => Some(text),
        _ => None,
    };
    let tells: Vec<_> = store
        .messages(from.id, at, WantedMessages::ReadSince(at - DAY))
        .await?
        .into_iter()
        .filter_map(told)
        .collect();
    let chat =
        cx.services.presence.last_chat().into_iter().map(|line| (line.from, line.text)).collect();
    let name = about.name.clone();

    store
        .decide(cx.charged(FileReport(PlayerReport { from, about, at, text, chat, tells })))
        .await?;
    warn!(from = %player.account.name, about = %name, "a report waits in `klotski admin reports`");
    Ok(ChatReply::Reported(name))
}

pub async fn ignore(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<ChatReply> {
    let Account { id, name, .. } = cx.find_player(typed).await?;
    player.lists.ignore(id);
    player.save_longer_lists(cx).await;
    Ok(ChatReply::Ignoring(name))
}

pub async fn unignore(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<ChatReply> {
    let Account { id, name, .. } = cx.find_player(typed).await?;
    player.lists.ignored.retain(|&other| other != id);
    player.save_choices(cx).await;
    Ok(ChatReply::Unignoring(name))
}

pub async fn tell(
    Call { cx, player, .. }: Call<'_>,
    (name, typed): (&str, &str),
) -> Answer<ChatReply> {
    let text = utterance(typed, "tell")?;
    let to = cx.find_player(name).await?;
    if to.id == player.account.id {
        return Err(Refusal::Yourself);
    }
    cx.require_storage()?;
    player.try_speak(cx)?;

    let message =
        Message::new(to.id, player.account.clone(), MessageContent::Tell(text), cx.now.wall);
    let post = Post {
        message: message.clone(),
        is_recipient_online: cx.services.presence.is_online(to.id),
    };
    if !cx.services.store.decide(cx.charged(post)).await? {
        return Err(ChatRefusal::TooManyMessages(to.name).into());
    }

    Ok(ChatReply::Told { name: to.name, is_online: cx.services.presence.deliver(message) })
}
