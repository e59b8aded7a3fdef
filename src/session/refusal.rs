//! Why a command is turned down.

use std::fmt::Debug;

use crate::analysis::Unavailable;
use crate::leaderboard::Stopped;
use crate::model::{Lang, Quote, Term};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json};
use crate::render::{Page, Render, Voice, phrases, say};
use crate::store::{AccessError, StoreError, WriteError};
use crate::text::{self, Plain};
use crate::throttle::Exhausted;

/// A feature's own cause for a refusal. Any `Reason` converts into a [`Refusal`], so `?` works on it.
pub trait Reason: Debug + Send + Sync + 'static {
    fn code(&self) -> ErrorCode;

    /// Returns the particulars from which a client can write its own sentence.
    fn parts(&self, _: Lang) -> ErrorParts {
        ErrorParts::default()
    }

    /// Writes the cause, and what the player can do next.
    fn explain(&self, page: &mut Page<'_>);
}

/// Why a command was refused. Causes that several features share are variants; the rest are `Other`.
#[derive(Debug)]
pub enum Refusal {
    /// The first word of the line is no command. The `commands` module explains it.
    UnknownCommand(Plain),
    /// The arguments do not fit the command of this name. The `commands` module explains it.
    Usage(&'static str),
    /// The session was dismissed or taken over before the command had changed anything.
    Interrupted,
    NeedsName,
    Yourself,
    NoSuchPlayer(Plain),
    Banned(Term),
    Muted(Term),
    TooFast(Exhausted),
    TooManyPlayers,
    TooMuchStored(Exhausted),
    Solver(Unavailable),
    Storage,
    /// The command has only been asked what it costs, and has stopped short of doing anything. `cost` turns
    /// this into its reply.
    Quoted(Quote),
    Other(Box<dyn Reason>),
}

impl Refusal {
    pub fn unknown_command(typed: &str) -> Self {
        Self::UnknownCommand(Plain::quote(&text::fold(typed)))
    }

    pub fn code(&self) -> ErrorCode {
        match self {
            Self::UnknownCommand(_) => ErrorCode::UnknownCommand,
            Self::Usage(_) | Self::Quoted(_) => ErrorCode::Usage,
            Self::Interrupted | Self::Solver(Unavailable::Busy) => ErrorCode::Busy,
            Self::Solver(Unavailable::TooHard | Unavailable::TooLargeToReview) => {
                ErrorCode::TooHard
            }
            Self::Solver(Unavailable::Unsolvable) => ErrorCode::Unsolvable,
            Self::NeedsName => ErrorCode::NeedsName,
            Self::Yourself => ErrorCode::Yourself,
            Self::NoSuchPlayer(_) => ErrorCode::NoSuchPlayer,
            Self::Banned(_) => ErrorCode::Banned,
            Self::Muted(_) => ErrorCode::Muted,
            Self::TooFast(_) | Self::TooManyPlayers | Self::TooMuchStored(_) => ErrorCode::TooFast,
            Self::Storage => ErrorCode::Storage,
            Self::Other(reason) => reason.code(),
        }
    }

    fn parts(&self, lang: Lang) -> ErrorParts {
        match self {
            Self::NoSuchPlayer(name) => ErrorParts::naming(name),
            Self::Banned(Term::For(left)) | Self::Muted(Term::For(left)) => {
                ErrorParts { seconds: Some(left.as_secs()), ..ErrorParts::default() }
            }
            Self::TooManyPlayers => ErrorCause::TooManyPlayers.into(),
            Self::TooMuchStored(_) => ErrorCause::TooMuchStored.into(),
            Self::TooFast(Exhausted::Address) => ErrorCause::TooMuchChat.into(),
            Self::Solver(Unavailable::TooLargeToReview) => ErrorCause::TooLargeToReview.into(),
            Self::Other(reason) => reason.parts(lang),
            _ => ErrorParts::default(),
        }
    }
}

impl Render for Refusal {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::UnknownCommand(_) | Self::Usage(_) | Self::Quoted(_) => {}
            Self::Interrupted => say!(page, "That was cut short.", "命令已中止。"),
            Self::NeedsName => say!(
                page,
                "That needs a name. Take one with \"name NAME\", or log in.",
                "需要先有名字。请输入 \"起名 名字\"，或者登录。"
            ),
            Self::Yourself => say!(
                page,
                "That is you. \"who\" lists others.",
                "这就是你自己。输入 \"在线\" 看看还有谁。"
            ),
            Self::NoSuchPlayer(name) => say!(
                page,
                "There is no player '{name}'. \"who\" lists those here.",
                "没有 '{name}' 这位玩家。输入 \"在线\" 看看谁在。"
            ),
            Self::Banned(Term::For(left)) => {
                let left = phrases::span(page.voice.lang, *left);
                say!(
                    page,
                    "That name is banned from this server for another {left}.",
                    "这个名字已被封禁，还剩 {left}。"
                )
            }
            Self::Banned(Term::UntilLifted) => say!(
                page,
                "That name is banned from this server. Its admin can lift that.",
                "这个名字已被封禁，如有疑问请联系管理员。"
            ),
            Self::Muted(Term::For(left)) => {
                let left = phrases::span(page.voice.lang, *left);
                say!(
                    page,
                    "The admin has muted you for another {left}. You can still play.",
                    "你已被管理员禁言，还剩 {left}，但仍可继续游戏。"
                )
            }
            Self::Muted(Term::UntilLifted) => say!(
                page,
                "The admin has muted you. You can still play.",
                "你已被管理员禁言，但仍可继续游戏。"
            ),
            Self::TooFast(Exhausted::Address) => say!(
                page,
                "That was not sent: too much has been said from your network, which you may share with others. Try again shortly.",
                "消息没有发出：来自你所在网络的消息太多了（可能是别人发的），请稍后再试。"
            ),
            Self::TooMuchStored(Exhausted::Player) => say!(
                page,
                "Sorry, you have stored too much this hour. Try again later; meanwhile \"export\" lets you keep a game yourself.",
                "抱歉，这一小时你存的内容太多了，请稍后再试。对局可以先用 \"导出\" 自行保存。"
            ),
            Self::TooFast(Exhausted::Player) => say!(
                page,
                "That was not sent: you are talking too fast. Wait a few seconds.",
                "消息没有发出：说得太快了，请等几秒。"
            ),
            Self::TooManyPlayers => say!(
                page,
                "Sorry, your address has made too many new players this hour. Try again later.",
                "抱歉，这一小时来自你这个地址的新玩家太多了，请稍后再试。"
            ),
            Self::TooMuchStored(Exhausted::Address) => say!(
                page,
                "Sorry, your address has stored too much this hour. Try again later; meanwhile \"export\" lets you keep a game yourself.",
                "抱歉，这一小时你这个地址存的内容太多了，请稍后再试。对局可以先用 \"导出\" 自行保存。"
            ),
            Self::Solver(cause) => solver(page, *cause),
            Self::Storage => say!(
                page,
                "The server cannot use its database just now. Your game is safe; try again shortly.",
                "服务器暂时无法使用数据库。你的对局不受影响，请稍后再试。"
            ),
            Self::Other(reason) => reason.explain(page),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        json::refusal(self, voice, self.code(), self.parts(voice.lang))
    }
}

fn solver(page: &mut Page<'_>, cause: Unavailable) {
    match cause {
        Unavailable::Busy => {
            say!(page, "The solver is busy. Try again in a moment.", "求解器正忙，请稍后再试。")
        }
        Unavailable::TooHard => say!(
            page,
            "This position is beyond the solver's budget. Asking cost you nothing; try again nearer the goal.",
            "这个局面超出了求解器的能力。本次不算求助，接近目标时可以再试。"
        ),
        Unavailable::TooLargeToReview => say!(
            page,
            "This board has too many positions to review. Asking cost you nothing.",
            "这个布局的局面太多，无法复盘。本次不算求助。"
        ),
        Unavailable::Unsolvable => say!(
            page,
            "That position has no solution. Try another layout.",
            "这个局面无解，换一个试试吧。"
        ),
    }
}

impl<R: Reason> From<R> for Refusal {
    fn from(reason: R) -> Self {
        Self::Other(Box::new(reason))
    }
}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        Self::Solver(cause)
    }
}

impl From<Stopped> for Refusal {
    fn from(_: Stopped) -> Self {
        Self::Storage
    }
}

impl From<WriteError> for Refusal {
    fn from(_: WriteError) -> Self {
        Self::Storage
    }
}

impl From<StoreError> for Refusal {
    fn from(cause: StoreError) -> Self {
        // A passing outage is not logged here, as the store logs it once.
        if !cause.is_transient() {
            tracing::warn!(%cause, "the database cannot be read");
        }
        Self::Storage
    }
}

impl From<AccessError> for Refusal {
    fn from(error: AccessError) -> Self {
        match error {
            AccessError::Read(cause) => cause.into(),
            AccessError::Write(cause) => cause.into(),
        }
    }
}
