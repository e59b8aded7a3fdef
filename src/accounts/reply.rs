//! The replies and refusals about names and logins.

use std::time::Duration;

use serde::Serialize;

use super::sentences;
use crate::chat::news::{News, NewsJson};
use crate::model::{GameId, Lang, LoginKey, Name, NameError};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json};
use crate::render::{GameView, Page, Render, Voice, phrases, say};
use crate::session::{GuestLogin, Reason};

#[derive(Debug)]
pub enum AccountReply {
    Named {
        name: Name,
        key: LoginKey,
        was_named: bool,
        ties_ssh_key: bool,
    },
    ConfirmForget(Name),
    Forgotten(GameView, Name),
    /// The player called `name` has logged out, and the session goes on as `guest`.
    LoggedOut {
        game: GameView,
        name: Name,
        guest: Name,
        login: Option<GuestLogin>,
        unties_ssh_key: bool,
    },
    LoggedIn(GameView, Box<LoggedIn>),
}

/// The details of a successful login.
#[derive(Debug)]
pub struct LoggedIn {
    pub name: Name,
    pub is_resumed: bool,
    pub ties_ssh_key: bool,
    pub time_left: Option<Duration>,
    /// The guest's unfinished game, if a resumed game has replaced it.
    pub displaced: Option<GameId>,
    /// How many of the guest's wins were discarded because the account had seen the solution.
    pub struck: usize,
    /// The player's news, or `None` if it could not be read.
    pub news: Option<Box<News>>,
}

impl Render for AccountReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Named { name, key, was_named, ties_ssh_key } => {
                sentences::named(page, name, key);
                if *was_named {
                    sentences::old_key_ended(page);
                }
                if *ties_ssh_key {
                    sentences::ssh_key_tied(page);
                }
            }
            Self::ConfirmForget(name) => sentences::confirm_forget(page, name),
            Self::Forgotten(_, name) => sentences::forgotten(page, name),
            Self::LoggedOut { name, guest, login, unties_ssh_key, .. } => {
                sentences::logged_out(page, name, guest, login.as_ref(), *unties_ssh_key)
            }
            Self::LoggedIn(game, login) => sentences::logged_in(page, game, login),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            // `recorded` is always true, as a claim that the database has not recorded is refused.
            Self::Named { name, key, .. } => {
                AccountJson::Named { name: name.to_string(), key: key.reveal(), recorded: true }
            }
            Self::ConfirmForget(_) => AccountJson::ConfirmForget { confirm: "yes" },
            Self::Forgotten(..) => AccountJson::Forgotten,
            Self::LoggedOut { guest, login, .. } => AccountJson::LoggedOut {
                name: guest.to_string(),
                login: login.as_ref().and_then(GuestLogin::line),
            },
            Self::LoggedIn(_, login) => {
                let LoggedIn { name, is_resumed, time_left, displaced, struck, news, .. } =
                    &**login;
                AccountJson::LoggedIn {
                    name: name.to_string(),
                    resumed: *is_resumed,
                    seconds: time_left.map(|left| left.as_secs()),
                    displaced: displaced.map(|game| game.to_string()),
                    struck: *struck,
                    news: news.as_ref().map(|news| NewsJson::new(news, voice)).unwrap_or_default(),
                }
            }
        };
        json::reply(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::LoggedIn(game, _) | Self::Forgotten(game, _) | Self::LoggedOut { game, .. } => {
                Some(game)
            }
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::LoggedIn(game, _) | Self::Forgotten(game, _) | Self::LoggedOut { game, .. } => {
                Some(game)
            }
            _ => None,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum AccountJson {
    /// The reply to `name` and `key`.
    Named {
        name: String,
        key: String,
        recorded: bool,
    },
    /// A login succeeded. `seconds` is the time left, if `game` has a time limit that it shares with
    /// others. `displaced` is the id of the guest's unfinished game, if `game` has replaced it. `struck`
    /// counts the guest's wins that were discarded because the account had seen the layout's solution.
    LoggedIn {
        name: String,
        resumed: bool,
        seconds: Option<u64>,
        displaced: Option<String>,
        struck: usize,
        #[serde(flatten)]
        news: NewsJson,
    },
    /// The reply to `forget me`. Send `confirm` as the next line to delete the player.
    ConfirmForget {
        confirm: &'static str,
    },
    Forgotten,
    /// The reply to `logout`. `name` is the new guest's, and `login` is the line by which a guest who has
    /// logged out can come back.
    LoggedOut {
        name: String,
        login: Option<String>,
    },
}

/// A step that a person is asked about first, as they may be at someone else's connection.
#[derive(Debug)]
pub enum Question {
    Rename {
        old: Name,
        new: Name,
    },
    /// Logging in to `name` would move the `guest`'s wins to it.
    TakeWins {
        guest: Name,
        name: Name,
        wins: u32,
    },
    /// Logging out would leave this player with only their login key, which they may not have kept.
    UntieSshKey(Name),
}

impl Reason for Question {
    /// Programs are not asked, so none sees this code.
    fn code(&self) -> ErrorCode {
        ErrorCode::Usage
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::Rename { old, new } => sentences::confirm_rename(page, old, new),
            Self::TakeWins { guest, name, wins } => {
                sentences::confirm_login(page, guest, name, *wins)
            }
            Self::UntieSshKey(name) => sentences::confirm_logout(page, name),
        }
    }
}

/// Why a name or a login was refused.
#[derive(Debug)]
pub enum AccountRefusal {
    BadName(NameError),
    NameTaken(Name),
    BadLogin,
    /// The key that this session logged in with has since been replaced.
    KeyChanged,
    /// The database failed while a credential was being presented.
    StillGuest,
}

impl Reason for AccountRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::BadName(_) => ErrorCode::BadName,
            Self::NameTaken(_) => ErrorCode::NameTaken,
            Self::BadLogin | Self::KeyChanged => ErrorCode::BadLogin,
            Self::StillGuest => ErrorCode::Storage,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::BadName(error) => (*error).into(),
            Self::NameTaken(name) => ErrorParts::naming(name),
            Self::KeyChanged => ErrorCause::KeyChanged.into(),
            Self::BadLogin | Self::StillGuest => ErrorParts::default(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::BadName(error) => phrases::bad_name(page, *error),
            Self::NameTaken(name) => say!(
                page,
                "The name {name}, or one that looks like it, is taken. If it is yours, type \"login {name} KEY\". Otherwise pick another.",
                "{name} 或与它形近的名字已有人使用。如果是你的，请输入 \"登录 {name} 密钥\"；否则请换一个。"
            ),
            Self::BadLogin => say!(
                page,
                "That name and key do not match. The key is the one shown when the name was taken; the admin can replace a lost one.",
                "名字和密钥不匹配。密钥是起名时显示的那一串；如果丢了，可以请管理员重置。"
            ),
            Self::KeyChanged => say!(
                page,
                "Your key has been replaced since you logged in here. Log in with the new one first.",
                "你在这里登录之后，密钥已被更换。请先用新密钥登录。"
            ),
            Self::StillGuest => say!(
                page,
                "The server cannot use its database just now, so your SSH key has not logged you in. Play as a guest, or connect again shortly.",
                "服务器暂时无法使用数据库，SSH 密钥没能为你登录。可以先以游客身份游玩，或稍后重新连接。"
            ),
        }
    }
}
