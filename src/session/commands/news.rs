//! What a player has missed, and messages for those who are away.

use std::sync::Arc;

use super::{Call, company, contests, tour};
use crate::catalog::Level;
use crate::clock::DAY;
use crate::lobby::Notice;
use crate::model::{Grade, LevelKey, Message, MessageContent};
use crate::session::player::Player;
use crate::session::{Answer, Context, Event, News, Refusal, Reply};
use crate::store::intents::Post;

const CHAT_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Unread,
    /// With what was read in the last day, and the last lines of chat.
    Recent,
}

pub async fn news(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    Ok(Reply::News(gather(cx, player, &activity.play.level, Scope::Recent).await?))
}

pub(super) async fn gather(
    cx: Context<'_>,
    player: &Player,
    in_hand: &Level,
    scope: Scope,
) -> Result<Box<News>, Refusal> {
    let (services, id, today) = (cx.services, player.account.id, cx.now.day());
    let snapshot = services.catalog.snapshot();
    let bests = services.leaderboard.fewest_moves(id).await?;
    let next = tour::tally(cx, player, in_hand).await?.next;
    let is_news = |&(place, level): &(usize, &Arc<Level>)| {
        snapshot.is_new(place, cx.now.wall)
            && level.key().is_none_or(|key| !bests.contains_key(&key))
    };
    let new_levels = snapshot.levels.iter().enumerate().filter(is_news).count();
    let streak = services.leaderboard.stats(snapshot, id, today).await?.daily_streak;
    let read_since = (scope == Scope::Recent).then(|| cx.now.wall - DAY);
    let messages = services.store.news(id, cx.now.wall, read_since).await?;
    player.mark_read(cx, &messages);
    let mut notices = contests::notices(cx).await?;
    notices.extend(messages.into_iter().map(|message| Notice::Message(message.into())));
    if scope == Scope::Recent {
        let chat = services.lobby.last_chat();
        let older = chat.len().saturating_sub(CHAT_LINES);
        notices
            .extend(chat.into_iter().skip(older).map(|(from, text)| Notice::Chat { from, text }));
    }
    Ok(Box::new(News {
        has_solved_daily: Grade::BOTH
            .map(|grade| bests.contains_key(&LevelKey::Daily(grade.on(today)))),
        streak,
        next,
        new_levels,
        missed: notices
            .into_iter()
            .filter(|notice| player.wants(notice))
            .map(Event::Notice)
            .collect(),
    }))
}

pub async fn tell(Call { cx, player, .. }: Call<'_>, (name, typed): (&str, &str)) -> Answer {
    let text = company::utterance(typed, "tell")?;
    let to = company::find(cx, name).await?;
    if to.id == player.account.id {
        return Err(Refusal::Yourself);
    } else if !cx.may_store() {
        return Err(Refusal::TooMuchStored);
    }
    player.may_speak(cx)?;
    let bytes = text.as_str().len();
    let message =
        Message::new(to.id, player.account.clone(), MessageContent::Tell(text), cx.now.wall);
    if !cx.services.store.decide(Post(message.clone())).await? {
        return Err(Refusal::TooManyMessages(to.name));
    }
    cx.note_new_row(bytes);
    Ok(Reply::Told { name: to.name, is_here: cx.services.lobby.deliver(message) })
}
