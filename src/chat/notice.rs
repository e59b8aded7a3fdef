//! The notices that reach a player unasked: who wants each, and how it is shown.

use serde::Serialize;

use crate::clock::Timestamp;
use crate::model::{ChatLine, Message, MessageContent, Name};
use crate::presence::{ClubNews, Notice, WatchEnd};
use crate::puzzle::Metric;
use crate::render::json::{self, Json};
use crate::render::{Cue, GameView, Page, Render, Voice, phrases, say, tr, wrap};
use crate::session::{Context, Player};

/// Returns whether `player` wants to be told `notice`.
pub fn is_wanted(cx: Context<'_>, player: &Player, notice: &Notice) -> bool {
    let is_quiet = player.preferences.is_quiet;
    // The player may have logged in or out since the notice was posted, so its audience is checked again.
    let is_in_audience = |club| cx.clubs().admits(club, cx.player);
    match notice {
        Notice::Chat(line) => {
            !is_quiet && player.hears(&line.from) && is_in_audience(line.club_id())
        }
        Notice::Message(message) => {
            is_heard(player, message) && cx.clubs().circle(cx.player).has(message.from.id)
        }
        Notice::Record { .. } | Notice::TimeRecord { .. } | Notice::BestKnown { .. } => {
            !is_quiet && is_in_audience(None)
        }
        Notice::Renamed(id, _) | Notice::NoLongerABot(id) => *id == player.account.id,
        Notice::Announcement(_) | Notice::Club(..) | Notice::WatchEnded { .. } => true,
        Notice::Mode(event) => event.is_wanted(player, is_in_audience),
    }
}

/// Returns whether `message` reaches `player`, who may be ignoring its sender.
pub fn is_heard(player: &Player, message: &Message) -> bool {
    matches!(&message.content, MessageContent::Mode(content) if content.cannot_be_ignored())
        || player.hears(&message.from)
}

impl Render for Notice {
    fn text(&self, page: &mut Page<'_>) {
        let lang = page.voice.lang;
        match self {
            Self::Chat(line) => chat(page, line),
            Self::Club(club, ClubNews::Removed) => {
                say!(page, "* You are no longer in the club {club}.", "* 你已被移出社团 {club}。")
            }
            Self::Club(club, ClubNews::Closed) => {
                say!(page, "* The club {club} has been closed.", "* 社团 {club} 已解散。")
            }
            Self::Club(club, ClubNews::HandedOver) => say!(
                page,
                "* You now own the club {club}. \"club {club}\" shows it.",
                "* 你现在是 {club} 的社长。输入 \"社团 {club}\" 查看。"
            ),
            Self::NoLongerABot(_) => say!(
                page,
                "* The admin has listed you among people again.",
                "* 管理员已把你重新列入人类排行榜。"
            ),
            Self::Renamed(_, name) => say!(
                page,
                "* The admin has changed your name to {name}. Log in as that, with the same key.",
                "* 管理员已把你的名字改为 {name}。以后用这个名字和原来的密钥登录。"
            ),
            Self::Announcement(text) => {
                say!(page, "* From the admin: {text}", "* 管理员公告：{text}")
            }
            Self::Record { name, level, counts, metric } => {
                let (level, count) = (
                    phrases::title(page.voice, level),
                    phrases::amount(lang, counts[*metric], *metric),
                );
                say!(
                    page,
                    "* New record on {level}: {name}, in {count}.",
                    "* {level} 有了新纪录：{name}，{count}。"
                );
            }
            Self::TimeRecord { name, level, millis } => {
                let (level, time) =
                    (phrases::title(page.voice, level), phrases::stopwatch(*millis));
                say!(
                    page,
                    "* New fastest time on {level}: {name}, in {time}.",
                    "* {level} 有了新的最快纪录：{name}，{time}。"
                );
            }
            Self::BestKnown { name, level, metric, length, before } => {
                let (level, count) =
                    (phrases::title(page.voice, level), phrases::amount(lang, *length, *metric));
                say!(
                    page,
                    "* {name} has beaten the solver on {level}: {count}, where the best known was {before}.",
                    "* {name} 在 {level} 胜过了求解器：{count}，此前已知最少是 {before}。"
                );
            }
            Self::WatchEnded { name, reason: WatchEnd::Hidden } => say!(
                page,
                "* {name}'s board can no longer be watched.",
                "* {name} 的棋盘现在不能观看了。"
            ),
            Self::WatchEnded { name, reason: WatchEnd::Unreachable } => say!(
                page,
                "* {name}'s server is out of reach. \"watch {name}\" works again once they are in \"who\".",
                "* 暂时连不上 {name} 所在的服务器。等对方回到 \"在线\" 列表，可再输入 \"观战 {name}\"。"
            ),
            Self::WatchEnded { name, reason: WatchEnd::Left } => {
                say!(
                    page,
                    "* {name} has left. If they are back within a minute, so is their board.",
                    "* {name} 已离开。如果一分钟内回来，观战会自动继续。"
                )
            }
            Self::Message(message) => write_message(page, message),
            Self::Mode(event) => event.inner().text(page),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Chat(ChatLine { from, text, club, .. }) => NoticeJson::Chat {
                name: from.name.to_string(),
                text: text.to_string(),
                club: club.as_ref().map(|(_, name)| name.to_string()),
            },
            Self::Club(club, news) => NoticeJson::Club { club: club.to_string(), change: *news },
            Self::NoLongerABot(_) => NoticeJson::BotOff,
            Self::Renamed(_, name) => NoticeJson::Renamed { name: name.to_string() },
            Self::Announcement(text) => NoticeJson::Announcement { text: text.to_string() },
            Self::Record { name, level, counts, metric } => NoticeJson::Record {
                name: name.to_string(),
                layout: level.id.to_string(),
                metric: *metric,
                moves: counts.moves,
                steps: counts.steps,
            },
            Self::TimeRecord { name, level, millis } => NoticeJson::TimeRecord {
                name: name.to_string(),
                layout: level.id.to_string(),
                millis: *millis,
            },
            &Self::BestKnown { ref name, ref level, metric, length, before } => {
                NoticeJson::BestKnown {
                    name: name.to_string(),
                    layout: level.id.to_string(),
                    metric,
                    length,
                    before,
                }
            }
            Self::WatchEnded { name, reason } => {
                NoticeJson::WatchEnded { name: name.to_string(), reason: (*reason).into() }
            }
            Self::Message(message) => {
                let name = message.from.name.to_string();
                match &message.content {
                    MessageContent::Tell(text) => NoticeJson::Tell { name, text: text.to_string() },
                    MessageContent::RecordLost { layout, counts, metric } => NoticeJson::Record {
                        name,
                        layout: layout.to_string(),
                        metric: *metric,
                        moves: counts.moves,
                        steps: counts.steps,
                    },
                    MessageContent::Mode(content) => {
                        return json::event(self, voice, content.json(name));
                    }
                }
            }
            Self::Mode(event) => return event.inner().json(voice),
        };
        json::event(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        if let Self::Mode(event) = self { event.inner().game() } else { None }
    }

    fn cue(&self) -> Cue {
        if let Self::Mode(event) = self { event.inner().cue() } else { Cue::Message }
    }
}

pub fn write_message(page: &mut Page<'_>, Message { from, content, .. }: &Message) {
    let (lang, name) = (page.voice.lang, &from.name);
    match content {
        MessageContent::Tell(text) => {
            quotation(page, &tr!(lang, "<{name} to you> {text}", "<{name} 对你说> {text}"))
        }
        MessageContent::Mode(content) => content.text(page, name),
        MessageContent::RecordLost { layout, counts, metric } => {
            let count = phrases::amount(lang, counts[*metric], *metric);
            say!(
                page,
                "* {name} took your record on {layout}, in {count}.",
                "* {name} 以 {count}打破了你在 {layout} 的纪录。"
            );
        }
    }
}

pub fn chat(page: &mut Page<'_>, ChatLine { from, text, club, .. }: &ChatLine) {
    let club = club.as_ref().map(|(_, club)| format!(" @ {club}")).unwrap_or_default();
    quotation(page, &format!("<{}{club}> {text}", from.name));
}

/// Writes a player's words, indenting wrapped lines so that they cannot pass for the server's own.
pub fn quotation(page: &mut Page<'_>, said: &str) {
    for (index, line) in wrap(said, page.width - 4, page.voice.charset).enumerate() {
        page.spaces(if index == 0 { 0 } else { 4 });
        page.line(line);
    }
}

/// Writes the time of the lines that follow, unless it is the minute that was last `shown`.
pub fn time_heading(page: &mut Page<'_>, shown: &mut String, at: Timestamp) {
    let minute = page.voice.zone.to_the_minute(at);
    if minute != *shown {
        page.line(&format!("-- {minute}"));
        *shown = minute;
    }
}

pub fn watching(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "* This is {name}'s board. \"unwatch\" returns to yours.",
        "* 这是 {name} 的棋盘。输入 \"停止观战\" 回到自己的对局。"
    );
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum NoticeJson {
    Chat {
        name: String,
        text: String,
        /// The name of the club that the line was said to.
        #[serde(skip_serializing_if = "Option::is_none")]
        club: Option<String>,
    },
    /// The player's place in a club has changed.
    Club {
        club: String,
        change: ClubNews,
    },
    Announcement {
        text: String,
    },
    /// The admin has given this player another name.
    Renamed {
        name: String,
    },
    /// The admin has undone `bot on`.
    BotOff,
    /// A message for this player alone.
    Tell {
        name: String,
        text: String,
    },
    Record {
        name: String,
        layout: String,
        metric: Metric,
        moves: u32,
        steps: u32,
    },
    /// A person has beaten the fastest time on a layout.
    TimeRecord {
        name: String,
        layout: String,
        millis: i64,
    },
    /// A player has found a shorter solution than the solver or anyone else, on a layout whose optimum
    /// is unknown.
    BestKnown {
        name: String,
        layout: String,
        metric: Metric,
        length: u32,
        before: u32,
    },
    WatchEnded {
        name: String,
        reason: WatchEndReason,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WatchEndReason {
    Left,
    Hidden,
    /// The watched player is on another server, which cannot be reached.
    Unreachable,
}

impl From<WatchEnd> for WatchEndReason {
    fn from(reason: WatchEnd) -> Self {
        match reason {
            WatchEnd::Left => Self::Left,
            WatchEnd::Hidden => Self::Hidden,
            WatchEnd::Unreachable => Self::Unreachable,
        }
    }
}
