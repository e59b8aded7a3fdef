//! The replies and refusals about other people.

use serde::Serialize;

use super::inbox::{Conversation, ConversationJson, Inbox};
use super::news::{News, NewsJson};
use super::notice;
use crate::model::{ChatLine, Lang, Message, Name};
use crate::play::sentences;
use crate::presence::{PlayerList, PlayerSummary, WatchError};
use crate::render::json::{self, CommonJson, ErrorCause, ErrorCode, ErrorParts, Json, TitleJson};
use crate::render::{GameView, Page, Render, Voice, cells, clip, phrases, say, tables, tr};
use crate::session::Reason;

#[derive(Debug)]
pub enum ChatReply {
    Who(PlayerList),
    Said(ChatLine),
    Told {
        name: Name,
        is_online: bool,
    },
    Ignoring(Name),
    Unignoring(Name),
    Reported(Name),
    News(Box<News>),
    /// The last lines of chat, oldest first.
    Chat(Vec<ChatLine>),
    Inbox(Inbox),
    Conversation {
        conversation: Box<Conversation>,
        is_online: bool,
        is_ignored: bool,
    },
    /// The board of the player who is now being watched.
    Watching(GameView, Name),
    Unwatched(GameView),
}

impl Render for ChatReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Who(players) => who(page, players),
            Self::Said(line) => notice::chat(page, line),
            Self::Told { name, is_online } => told(page, name, *is_online),
            Self::Ignoring(name) => say!(
                page,
                "You will not hear {name}. \"unignore {name}\" undoes that.",
                "已屏蔽 {name}。输入 \"取消屏蔽 {name}\" 可恢复。"
            ),
            Self::Unignoring(name) => {
                say!(page, "You will hear {name} again.", "已取消屏蔽 {name}。")
            }
            Self::Reported(name) => say!(
                page,
                "The admin has your report, with the recent chat. \"ignore {name}\" hides them meanwhile.",
                "举报已连同最近的聊天交给管理员。可以先输入 \"屏蔽 {name}\"。"
            ),
            Self::News(news) => {
                news.write_missed(page, usize::MAX);
                news.write_suggestions(page);
            }
            Self::Chat(lines) => chat(page, lines),
            Self::Inbox(inbox) => inbox.text(page),
            Self::Conversation { conversation, .. } => conversation.text(page),
            Self::Watching(_, name) => notice::watching(page, name),
            Self::Unwatched(_) => sentences::back_at_own_game(page),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Who(PlayerList { rows, page, players, .. }) => {
                let rows = rows.iter().map(Into::into).collect();
                return json::data(ChatJson::Who { rows, page: *page, players: *players });
            }
            Self::Chat(lines) => {
                return json::data(ChatJson::Chat { rows: lines.iter().map(Into::into).collect() });
            }
            Self::Inbox(inbox) => return json::data(ChatJson::Inbox { rows: inbox.json(voice) }),
            Self::Conversation { conversation, is_online, is_ignored } => {
                let conversation = conversation.json(voice);
                return json::data(ChatJson::Conversation {
                    conversation,
                    here: *is_online,
                    ignored: *is_ignored,
                });
            }
            Self::Ignoring(_) | Self::Unignoring(_) => {
                return json::reply(self, voice, CommonJson::Set);
            }
            Self::Said(_) => ChatJson::Said,
            Self::Told { name, is_online } => {
                ChatJson::Told { name: name.to_string(), here: *is_online }
            }
            Self::Reported(name) => ChatJson::Reported { name: name.to_string() },
            Self::News(news) => ChatJson::News(NewsJson::new(news, voice)),
            Self::Watching(_, name) => ChatJson::Watching { name: name.to_string() },
            Self::Unwatched(_) => ChatJson::Unwatched,
        };
        json::reply(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Watching(game, _) | Self::Unwatched(game) => Some(game),
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        if let Self::Unwatched(game) = self { Some(game) } else { None }
    }
}

fn who(page: &mut Page<'_>, players: &PlayerList) {
    let (lang, count) = (page.voice.lang, players.players);
    say!(
        page,
        "{count} here. \"watch NAME\" follows a board.",
        "共 {count} 人在线。输入 \"观战 名字\" 可旁观。"
    );
    let mut rows = vec![cells(&tr!(lang, "name|layout|moves|optimal", "玩家|关卡|步数|最优"))];
    for PlayerSummary { account, level, par, moves, is_solved, .. } in &players.rows {
        let optimum = phrases::par_figure(*par);
        let state = if *is_solved { tr!(lang, "solved", "已胜利") } else { String::new() };
        rows.push(vec![
            account.name.to_string(),
            clip(&phrases::title(page.voice, level), 30, page.voice.charset),
            moves.to_string(),
            optimum,
            state,
        ]);
    }
    page.table("<<>><", &rows);
    tables::page_footer(page, players.page, players.pages, &tr!(lang, "who", "在线"));
}

fn chat(page: &mut Page<'_>, lines: &[ChatLine]) {
    let mut shown = String::new();
    for line in lines {
        notice::time_heading(page, &mut shown, line.at);
        notice::chat(page, line);
    }
    if lines.is_empty() {
        say!(
            page,
            "Nobody has said anything lately. \"say TEXT\" does.",
            "最近没有人说话。输入 \"说 内容\" 可发言。"
        );
    }
}

fn told(page: &mut Page<'_>, name: &Name, is_online: bool) {
    let days = Message::DAYS;
    if is_online {
        say!(page, "Sent to {name}.", "已发给 {name}。");
    } else {
        say!(
            page,
            "{name} is away. Your message waits for up to {days} days.",
            "{name} 不在线，留言最多保留 {days} 天。"
        );
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ChatJson {
    /// One page of the players who are online, with up to 1,000 rows.
    Who {
        rows: Vec<PlayerJson>,
        page: usize,
        players: usize,
    },
    Said,
    /// The reply to `tell`. `here` is whether the recipient is online.
    Told {
        name: String,
        here: bool,
    },
    Reported {
        name: String,
    },
    News(NewsJson),
    /// The reply to `news chat`: the last lines of chat, oldest first.
    Chat {
        rows: Vec<ChatLineJson>,
    },
    /// The reply to `inbox`. The conversation that went on last is first.
    Inbox {
        rows: Vec<ConversationJson>,
    },
    /// The reply to `inbox NAME`. `here` is whether that player is online, and `ignored` whether the asker
    /// ignores them.
    Conversation {
        #[serde(flatten)]
        conversation: ConversationJson,
        here: bool,
        ignored: bool,
    },
    /// The reply to `watch`. `game` is the watched player's game.
    Watching {
        name: String,
    },
    Unwatched,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ChatLine"))]
pub struct ChatLineJson {
    name: String,
    text: String,
    /// When the line was said, in milliseconds since the Unix epoch.
    at: i64,
    /// The name of the club that the line was said to.
    #[serde(skip_serializing_if = "Option::is_none")]
    club: Option<String>,
}

impl From<&ChatLine> for ChatLineJson {
    fn from(ChatLine { from, text, at, club }: &ChatLine) -> Self {
        let club = club.as_ref().map(|(_, name)| name.to_string());
        Self { club, name: from.name.to_string(), text: text.to_string(), at: at.0 }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "VisitorRow"))]
pub struct PlayerJson {
    name: String,
    layout: String,
    level: TitleJson,
    moves: u32,
    solved: bool,
}

impl From<&PlayerSummary> for PlayerJson {
    fn from(PlayerSummary { account, level, moves, is_solved, .. }: &PlayerSummary) -> Self {
        Self {
            name: account.name.to_string(),
            layout: level.id.to_string(),
            level: level.into(),
            moves: *moves,
            solved: *is_solved,
        }
    }
}

#[derive(Debug)]
pub enum ChatRefusal {
    TooManyMessages(Name),
    Watch(WatchError),
    OffOnServer,
    OffInClub,
    OffInContest,
}

impl Reason for ChatRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::TooManyMessages(_) => ErrorCode::TooMany,
            Self::OffOnServer | Self::OffInClub | Self::OffInContest => ErrorCode::ChatOff,
            Self::Watch(WatchError::NotHere) => ErrorCode::NoSuchPlayer,
            Self::Watch(WatchError::Hidden | WatchError::Private) => ErrorCode::Hidden,
            Self::Watch(WatchError::Yourself | WatchError::Crowded) => ErrorCode::CannotWatch,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::TooManyMessages(name) => ErrorParts::naming(name),
            Self::OffOnServer => ErrorCause::OffOnServer.into(),
            Self::OffInClub => ErrorCause::OffInClub.into(),
            Self::OffInContest => ErrorCause::OpenContest.into(),
            Self::Watch(WatchError::NotHere) => ErrorCause::Offline.into(),
            Self::Watch(WatchError::Private) => ErrorCause::Private.into(),
            Self::Watch(WatchError::Yourself) => ErrorCause::Yourself.into(),
            Self::Watch(WatchError::Hidden | WatchError::Crowded) => ErrorParts::default(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::OffOnServer => say!(
                page,
                "Chat and messages are turned off on this server.",
                "本服务器已关闭聊天和私信。"
            ),
            Self::OffInClub => say!(
                page,
                "That was not sent: chat is off in your club. You can still \"tell\" its owner, who can turn it on.",
                "消息没有发出：你的社团没有开放聊天。你仍可以 \"私信\" 社长，社长可以开启聊天。"
            ),
            Self::OffInContest => say!(
                page,
                "That was not sent: a club cannot chat during its contest. You can still \"tell\" its owner.",
                "消息没有发出：社团竞赛期间不能聊天。你仍可以 \"私信\" 社长。"
            ),
            Self::TooManyMessages(name) => say!(
                page,
                "That was not sent: {name} has too many unread messages. Try again once they have been here.",
                "消息没有发出：{name} 的未读留言太多了，请等对方上线后再发。"
            ),
            Self::Watch(WatchError::NotHere) => say!(
                page,
                "Nobody of that name is here. \"who\" lists those who are.",
                "这位玩家不在线。输入 \"在线\" 看看谁在。"
            ),
            Self::Watch(WatchError::Yourself) => say!(
                page,
                "That is you. \"board\" shows your board.",
                "这就是你自己。输入 \"棋盘\" 可查看。"
            ),
            Self::Watch(WatchError::Private) => {
                say!(page, "That player does not want to be watched.", "这位玩家不允许观战。")
            }
            Self::Watch(WatchError::Hidden) => say!(
                page,
                "That is today's daily, a contest's board, a challenge, or a race that you could still play. Try later.",
                "对方在玩今天的每日一题、竞赛题、一局挑战，或一场你可能还能参加的比赛，所以不能观战。"
            ),
            Self::Watch(WatchError::Crowded) => {
                say!(
                    page,
                    "Too many are watching already. Try later.",
                    "观战的人太多了，请稍后再试。"
                )
            }
        }
    }
}
