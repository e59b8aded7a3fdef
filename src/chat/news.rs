//! What a player has missed, and what they could play next.

use std::sync::Arc;

use serde::Serialize;

use super::notice;
use super::reply::ChatReply;
use super::sql::MarkDelivered;
use crate::catalog::Level;
use crate::clock::DAY;
use crate::coach::drill;
use crate::model::Title;
use crate::modes::{self, ModeNews};
use crate::play::course;
use crate::play::course::CourseProgress;
use crate::presence::Notice;
use crate::render::json::Json;
use crate::render::{Page, Render, Voice, phrases, say};
use crate::session::{Answer, Call, Context, Player, Refusal};
use crate::store::Quota;
use crate::store::reads::WantedMessages;

/// What `news` and a login tell the player: missed notices, and what to play next.
#[derive(Debug)]
pub struct News {
    pub modes: ModeNews,
    /// The level that `next` would start.
    pub next: Option<Title>,
    /// The lesson that `tutorial` would start, if the player is part of the way through them.
    pub lesson: Option<Title>,
    pub missed: Vec<Notice>,
    /// How many levels are new on the server and not yet solved by the player.
    pub new_levels: usize,
    /// How many drills are due.
    pub due: usize,
}

const CHAT_LINES: usize = 5;

/// How far back the news goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Unread,
    /// Unread messages, plus those read in the last day and the last lines of chat.
    Recent,
}

/// Carries out `news`, or with `is_chat` shows all the chat that is remembered.
pub async fn news(Call { cx, player, activity, .. }: Call<'_>, is_chat: bool) -> Answer<ChatReply> {
    if is_chat {
        let mut lines = cx.services.presence.last_chat(cx.player);
        lines.retain(|line| !player.preferences.is_quiet && player.hears(&line.from));
        return Ok(ChatReply::Chat(lines));
    }
    Ok(ChatReply::News(gather(cx, player, &activity.play.level, Scope::Recent).await?))
}

/// Collects the player's news, and records their messages as delivered. A client that has connected by
/// itself may have nobody at it, so there they count as delivered only once a line comes.
pub async fn gather(
    cx: Context<'_>,
    player: &mut Player,
    current: &Level,
    scope: Scope,
) -> Result<Box<News>, Refusal> {
    let (services, id) = (cx.services, player.account.id);
    let snapshot = services.catalog.snapshot();
    let bests = services.leaderboard.fewest_moves(id).await?;
    let next = CourseProgress::around(cx, player, current).await?.next.map(|level| level.title());
    let is_news = |&(index, level): &(usize, &Arc<Level>)| {
        snapshot.is_new(index, cx.now.wall)
            && level.key().is_none_or(|key| {
                !bests.contains_key(&key) && !player.solved_unranked.contains(&key)
            })
    };
    let new_levels = snapshot.levels.iter().enumerate().filter(is_news).count();
    let modes = ModeNews::of(cx, id, &bests).await?;
    let wanted = match scope {
        Scope::Recent => WantedMessages::ReadSince(cx.now.wall - DAY),
        Scope::Unread if player.reconnects_automatically() => WantedMessages::Undelivered,
        Scope::Unread => WantedMessages::Unread,
    };
    let mut notices = modes::notices(cx, id).await?;
    let messages = services.store.messages(id, cx.now.wall, wanted).await?;
    let ids = messages.iter().map(|message| message.id);
    if wanted == WantedMessages::Undelivered {
        ids.for_each(|id| player.note_unseen(id));
    } else {
        mark_delivered(cx, player, ids.collect());
    }
    notices.extend(messages.into_iter().map(|message| Notice::Message(message.into())));
    if scope == Scope::Recent {
        let chat = services.presence.last_chat(cx.player);
        let older = chat.len().saturating_sub(CHAT_LINES);
        notices.extend(chat.into_iter().skip(older).map(Notice::Chat));
    }
    notices.retain(|notice| notice::is_wanted(cx, player, notice));
    let due = drill::count_due(cx, id).await?;
    Ok(Box::new(News {
        lesson: CourseProgress::next_lesson(cx, player, &bests),
        due,
        modes,
        next,
        new_levels,
        missed: notices,
    }))
}

/// Records that the player's client has taken these messages. A terminal shows them at once, so there they
/// are also read, but a browser keeps them in its inbox. If the write queue is full, they will be sent again.
pub fn mark_delivered(cx: Context<'_>, player: &Player, messages: Vec<i64>) {
    if !messages.is_empty() {
        let read_at = (!player.reconnects_automatically()).then_some(cx.now.wall);
        let mark = MarkDelivered { player: player.account.id, messages, read_at };
        let _ = cx.services.store.submit_lazily(Quota::Reading, mark);
    }
}

impl News {
    /// Writes up to `most` lines of news: what was missed, and then that there are new levels.
    pub fn write_missed(&self, page: &mut Page<'_>, most: usize) {
        let Self { missed, new_levels, .. } = self;
        for notice in missed.iter().take(most) {
            notice.text(page);
        }
        match new_levels {
            _ if missed.len() >= most => {}
            0 => {}
            1 => say!(
                page,
                "* There is a new level. \"layouts new\" shows it.",
                "* 有 1 个新关卡。输入 \"关卡 新\" 查看。"
            ),
            _ => say!(
                page,
                "* There are {new_levels} new levels. \"layouts new\" lists them.",
                "* 有 {new_levels} 个新关卡。输入 \"关卡 新\" 查看。"
            ),
        }
        if let more @ 1.. = (missed.len() + usize::from(*new_levels > 0)).saturating_sub(most) {
            say!(page, "\"news\" has {more} more.", "还有 {more} 条，输入 \"消息\" 查看。");
        }
    }

    /// Writes what the player could play next.
    pub fn write_suggestions(&self, page: &mut Page<'_>) {
        match self.due {
            0 => {}
            1 => say!(
                page,
                "One of your mistakes is due for practice: \"drill\".",
                "有 1 道错题该复习了：\"错题\"。"
            ),
            due => say!(
                page,
                "{due} of your mistakes are due for practice: \"drill\".",
                "有 {due} 道错题该复习了：\"错题\"。"
            ),
        }
        self.modes.text(page);
        if let Some(lesson) = &self.lesson {
            let lesson = phrases::name(page.voice, lesson);
            say!(
                page,
                "\"tutorial\" goes on with your lessons, at {lesson}.",
                "输入 \"教程\" 接着学下一课：{lesson}。"
            );
        } else if let Some(title) = &self.next {
            page.paragraph(&course::next_step(page.voice, title));
        }
    }
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "News"))]
pub struct NewsJson {
    /// The events that the player missed. A lost record appears as a `record` event.
    #[cfg_attr(test, schemars(with = "Vec<crate::commands::schema::Event>"))]
    news: Vec<Json>,
    #[serde(flatten)]
    modes: ModeNews,
    /// The id of the layout that `next` would start.
    next_layout: Option<String>,
    /// The id of the lesson that `tutorial` would start, if the player is part of the way through them.
    next_lesson: Option<String>,
    /// How many of the levels that `layouts new` lists the player has yet to solve.
    new_layouts: usize,
    /// How many drills are due.
    due: usize,
}

impl NewsJson {
    pub fn new(news: &News, voice: Voice) -> Self {
        Self {
            news: news.missed.iter().map(|notice| notice.json(voice)).collect(),
            modes: news.modes,
            next_layout: news.next.as_ref().map(|title| title.id.to_string()),
            next_lesson: news.lesson.as_ref().map(|title| title.id.to_string()),
            new_layouts: news.new_levels,
            due: news.due,
        }
    }
}
