//! A player's conversations: both sides of their private messages, and the news from each other player.

use std::cmp::Reverse;

use serde::Serialize;

use super::sql::MarkDelivered;
use super::{ChatReply, notice};
use crate::model::{Account, Message, MessageContent, Title};
use crate::modes;
use crate::presence::Notice;
use crate::render::json::{Json, TitleJson};
use crate::render::{Page, Render, Voice, cells, say, tr};
use crate::session::{Answer, Call, Context, Player};
use crate::store::Quota;

/// All of a player's conversations, with the one that went on last first.
#[derive(Debug, Default)]
pub struct Inbox(Vec<Conversation>);

/// What has passed between a player and one other.
#[derive(Debug)]
pub struct Conversation {
    with: Account,
    /// The messages, oldest first.
    entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub message: Message,
    /// Whether the player wrote the message.
    pub is_sent: bool,
    /// Whether the player has yet to see the message. An offer stays unread until it is answered.
    pub is_unread: bool,
    /// The level that the message is about, if it is on offer.
    pub level: Option<Title>,
}

/// Carries out `inbox`. Showing one conversation marks it as read.
pub async fn show(Call { cx, player, .. }: Call<'_>, typed: Option<&str>) -> Answer<ChatReply> {
    if cx.services.store.trouble().is_none() {
        // This line has itself marked what was on the screen as read, and that has to be written first.
        cx.services.store.flush().await?;
    }
    let Inbox(mut all) = Inbox::read(cx, player).await?;
    let Some(typed) = typed else { return Ok(ChatReply::Inbox(Inbox(all))) };
    // A guest who has taken a record and gone can be found only here.
    let known = all.iter().find(|known| known.with.name.as_str() == typed.trim());
    let with = match known {
        Some(known) => known.with.clone(),
        None => cx.find_player(typed).await?,
    };
    let entries =
        all.extract_if(.., |known| known.with.id == with.id).flat_map(|known| known.entries);
    let conversation = Conversation { entries: entries.collect(), with };
    let messages: Vec<_> = conversation.unread().map(|entry| entry.message.id).collect();
    if !messages.is_empty() {
        let mark = MarkDelivered { player: cx.player, messages, read_at: Some(cx.now.wall) };
        // If this cannot be written, the messages only stay unread.
        if let Ok(receipt) = cx.services.store.submit(Quota::Reading, mark) {
            let _ = receipt.outcome().await;
        }
    }
    Ok(ChatReply::Conversation {
        is_online: cx.services.presence.is_online(conversation.with.id),
        is_ignored: !player.hears(&conversation.with),
        conversation: Box::new(conversation),
    })
}

impl Inbox {
    pub async fn read(cx: Context<'_>, player: &Player) -> Answer<Self> {
        let (id, snapshot) = (player.account.id, cx.services.catalog.snapshot());
        let mut entries = cx.services.store.correspondence(id, cx.now.wall).await?;
        if player.account.is_named {
            let offer = |message: Message| {
                (
                    message.from.clone(),
                    Entry { message, is_sent: false, is_unread: true, level: None },
                )
            };
            entries.extend(modes::offers(cx, id).await?.into_iter().map(offer));
        }
        entries.retain(|(_, entry)| entry.is_sent || notice::is_heard(player, &entry.message));
        let circle = cx.clubs().circle(id);
        entries.retain(|(with, _)| circle.has(with.id));
        entries.sort_by_key(|(_, entry)| entry.message.at);
        let mut all = Vec::<Conversation>::new();
        for (with, mut entry) in entries {
            if let MessageContent::RecordLost { layout, .. } = &entry.message.content {
                entry.level = snapshot.index.with_id(layout.as_str()).map(|level| level.title());
            }
            match all.iter_mut().find(|known| known.with.id == with.id) {
                Some(known) => known.entries.push(entry),
                None => all.push(Conversation { with, entries: vec![entry] }),
            }
        }
        all.sort_by_key(|conversation| {
            Reverse(conversation.entries.last().map(|last| last.message.at))
        });
        Ok(Self(all))
    }

    pub fn text(&self, page: &mut Page<'_>) {
        let Some(first) = self.0.first().map(|first| &first.with.name) else {
            return say!(
                page,
                "You have had no messages in the last week. \"tell NAME TEXT\" sends one.",
                "最近一周没有消息。输入 \"私信 名字 内容\" 可发送。"
            );
        };
        let mut rows =
            vec![cells(&tr!(page.voice.lang, "name|unread|messages|last", "玩家|未读|消息|最近"))];
        for conversation @ Conversation { with, entries } in &self.0 {
            rows.push(vec![
                with.name.to_string(),
                conversation.unread().count().to_string(),
                entries.len().to_string(),
                entries
                    .last()
                    .map(|last| page.voice.zone.to_the_minute(last.message.at))
                    .unwrap_or_default(),
            ]);
        }
        page.table("<>><", &rows);
        say!(
            page,
            "\"inbox {first}\" shows a conversation.",
            "输入 \"收件箱 {first}\" 可查看往来消息。"
        );
    }

    pub fn json(&self, voice: Voice) -> Vec<ConversationJson> {
        self.0.iter().map(|conversation| conversation.json(voice)).collect()
    }
}

impl Conversation {
    fn unread(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_unread)
    }

    pub fn text(&self, page: &mut Page<'_>) {
        let (lang, name) = (page.voice.lang, &self.with.name);
        let mut shown = String::new();
        for Entry { message, is_sent, .. } in &self.entries {
            notice::time_heading(page, &mut shown, message.at);
            match &message.content {
                MessageContent::Tell(text) if *is_sent => notice::quotation(
                    page,
                    &tr!(lang, "<you to {name}> {text}", "<你对 {name} 说> {text}"),
                ),
                _ => notice::write_message(page, message),
            }
        }
        if self.entries.is_empty() {
            say!(
                page,
                "You and {name} have had no messages in the last week.",
                "最近一周你和 {name} 没有消息往来。"
            );
        }
        say!(
            page,
            "\"tell {name} TEXT\" writes to them.",
            "输入 \"私信 {name} 内容\" 可给对方留言。"
        );
    }

    pub fn json(&self, voice: Voice) -> ConversationJson {
        let entry = |entry: &Entry| EntryJson {
            at: entry.message.at.0,
            sent: entry.is_sent,
            unread: entry.is_unread,
            level: entry.level.as_ref().map(Into::into),
            notice: Notice::Message(Box::new(entry.message.clone())).json(voice),
        };
        ConversationJson {
            id: format!("{:016x}", self.with.id.0),
            name: self.with.name.to_string(),
            guest: !self.with.is_named,
            unread: self.unread().count(),
            entries: self.entries.iter().map(entry).collect(),
        }
    }
}

/// What has passed between the player and one other in the last week.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Conversation"))]
pub struct ConversationJson {
    /// Identifies the other player, whose name may change.
    id: String,
    /// The other player's name, and in `guest` whether they are a guest.
    name: String,
    guest: bool,
    /// How many of the entries are unread.
    unread: usize,
    /// The messages, oldest first.
    entries: Vec<EntryJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "InboxEntry"))]
struct EntryJson {
    /// When the message was sent, in milliseconds since the Unix epoch.
    at: i64,
    /// Whether the player wrote it.
    sent: bool,
    /// Whether the player has yet to see it. A challenge stays unread until it is accepted.
    unread: bool,
    /// The layout of a lost record, if it is still on offer.
    level: Option<TitleJson>,
    /// The message, as the event that its recipient gets.
    #[cfg_attr(test, schemars(with = "crate::commands::schema::Event"))]
    notice: Json,
}
