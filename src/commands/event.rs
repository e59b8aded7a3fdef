//! Events, which the server sends unasked, and how a session's mail is turned into them.

use std::task::{self, Poll};
use std::time::Duration;

use serde::Serialize;

use super::state::State;
use super::welcome::Welcome;
use crate::chat::{notice, watching};
use crate::model::{League, Name, PlayerId, Term};
use crate::play::sentences;
use crate::presence::{Dismissal, Mail, Mailbox, Notice, WatchEnd};
use crate::render::json::{self, EventObject, GameJson, Json};
use crate::render::{Cue, GameView, Page, Render, Voice, phrases, say};
use crate::session::{Call, GuestLogin, Need, OutputFormat, Session};
use crate::{clock, modes};

/// Something that the server tells a player other than in reply to a line.
pub enum Event {
    /// The first event of a browser's connection.
    Welcome(Box<Welcome>),
    /// A browser's state has changed.
    State(Box<State>),
    /// A slow command is still running.
    Working,
    /// The answer to telnet's Are You There.
    Here,
    /// The last event of a connection.
    Dismissed(Dismissal),
    /// The last event of a guest's connection, with the login by which they can come back.
    SeenOff(Dismissal, GuestLogin),
    Notice(Notice),
    /// The next board of a replay that runs in line mode, and how long into the game it was reached.
    Replayed {
        game: GameView,
        time: Duration,
    },
    /// A watched player's board.
    Watched {
        name: Name,
        game: GameView,
    },
}

/// Turns waiting mail into events, of which there may be none. Also drives the autosave and mode timers.
pub fn poll_events(session: &mut Session, task: &mut task::Context<'_>) -> Poll<Vec<Event>> {
    session.poll_timers(task);
    // Waiting mail is handled in one batch, as each batch costs a write to the connection.
    let mut events = None;
    for _ in 0..Mailbox::CAPACITY {
        let Poll::Ready(mail) = session.mailbox().poll_next(task) else { break };
        let told = receive(session.call(OutputFormat::default()), &mail);
        events.get_or_insert_with(Vec::new).extend(told);
        if let Mail::Dismissed(_) = *mail {
            break;
        }
    }
    events.map_or(Poll::Pending, Poll::Ready)
}

fn receive(call: Call<'_>, mail: &Mail) -> Vec<Event> {
    match mail {
        Mail::Dismissed(reason) => vec![Event::Dismissed(*reason)],
        Mail::LimitsChanged | Mail::StateChanged => Vec::new(),
        Mail::BoardChanged(watched) => Vec::from_iter(look_again(call, *watched)),
        // The player may have logged out since this was posted.
        Mail::Notice(Notice::Message(message)) if message.to != call.player.account.id => {
            Vec::new()
        }
        Mail::Notice(notice) if !notice::is_wanted(call.cx, call.player, notice) => Vec::new(),
        Mail::Notice(Notice::Mode(event)) => {
            event.receive(call).into_iter().map(|event| Event::Notice(event.into())).collect()
        }
        Mail::Notice(notice) => {
            if let Notice::Message(message) = notice {
                call.player.note_unseen(message.id);
            } else if let Notice::Renamed(_, name) = notice {
                call.player.follow_rename(name.clone());
                call.activity.show(call.cx, call.player);
            } else if let Notice::NoLongerABot(_) = notice {
                call.player.league = League::People;
            } else if let Notice::WatchEnded {
                reason: WatchEnd::Left | WatchEnd::Unreachable,
                ..
            } = notice
            {
                watching::await_return(call.cx, call.player);
            }
            vec![Event::Notice(notice.clone())]
        }
    }
}

/// Returns a watched player's latest board, or ends the watch if the board may no longer be shown.
fn look_again(Call { cx, player, activity, .. }: Call<'_>, watched: PlayerId) -> Option<Event> {
    let (name, game) = player.presence.watched_board(watched)?;
    if activity.permits(Need::FreePlay).is_ok()
        && cx.clubs().circle(cx.player).has(watched)
        && modes::may_look_on(cx, watched, &game.level)
    {
        return Some(Event::Watched { name, game });
    }
    player.presence.unwatch();
    Some(Event::Notice(Notice::WatchEnded { name, reason: WatchEnd::Hidden }))
}

impl Render for Event {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Welcome(welcome) => {
                let name = &welcome.name;
                say!(page, "You are {name}.", "你是 {name}。");
                if welcome.returned.is_none() {
                    say!(
                        page,
                        "The server cannot use its database just now, so you are a guest for now.",
                        "服务器暂时无法使用数据库，你暂时是游客。"
                    );
                }
            }
            Self::State(_) => {}
            Self::Working => say!(page, "Still working...", "仍在处理，请稍候..."),
            Self::Here => say!(page, "* Yes, the server is here.", "* 服务器在线。"),
            Self::Dismissed(reason) => dismissal(page, *reason),
            Self::SeenOff(reason, login) => {
                sentences::guest_login(page, login);
                dismissal(page, *reason);
            }
            Self::Notice(told) => told.text(page),
            Self::Watched { name, .. } => notice::watching(page, name),
            Self::Replayed { game, time } => {
                let time = phrases::stopwatch(clock::millis(*time));
                if game.is_solved {
                    say!(
                        page,
                        "* The replay ends at {time}. \"board\" shows your own game.",
                        "* 回放结束，用时 {time}。输入 \"棋盘\" 回到你的对局。"
                    )
                } else {
                    say!(
                        page,
                        "* Replay at {time}. Enter stops it.",
                        "* 回放到 {time}，按回车停止。"
                    )
                }
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Notice(notice) => return notice.json(voice),
            Self::Welcome(welcome) => EventJson::Welcome(welcome),
            Self::State(state) => EventJson::State { state },
            // Only text is replayed. A program has the times of the moves.
            Self::Working | Self::Replayed { .. } => EventJson::Working,
            Self::Here => EventJson::Here,
            Self::Dismissed(reason) | Self::SeenOff(reason, _) => (*reason).into(),
            Self::Watched { name, game } => EventJson::Watch {
                name: name.to_string(),
                game: Box::new(GameJson::new(game, voice)),
            },
        };
        let login = if let Self::SeenOff(_, login) = self { login.line() } else { None };
        json::raw(&EventObject {
            fields,
            login,
            message: json::message(self, voice),
            own: json::own(self),
        })
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Watched { game, .. } | Self::Replayed { game, .. } => Some(game),
            Self::Notice(notice) => notice.game(),
            _ => None,
        }
    }

    fn latest_game(&self) -> Option<&GameView> {
        if let Self::Welcome(welcome) = self { Some(&welcome.view) } else { self.game() }
    }

    fn cue(&self) -> Cue {
        if let Self::Notice(notice) = self { notice.cue() } else { Cue::Message }
    }
}

fn dismissal(page: &mut Page<'_>, reason: Dismissal) {
    match reason {
        Dismissal::Idle => say!(
            page,
            "You have been idle for a long time, so the server is hanging up. Come back soon.",
            "你很久没有操作，连接已断开。欢迎随时再来。"
        ),
        Dismissal::Flooded => say!(
            page,
            "Over 512 KiB of your input is waiting, so the server is hanging up. Send less at a time.",
            "等待处理的输入超过了 512 KiB，连接已断开。请分批发送。"
        ),
        Dismissal::Full => say!(
            page,
            "Sorry, the server is full. Please try again in a few minutes.",
            "抱歉，服务器已满，请过几分钟再试。"
        ),
        Dismissal::Crowded => say!(
            page,
            "Sorry, your network has as many connections as this server allows one address. Try again when someone there has left, or ask the admin to raise the limit.",
            "抱歉，你所在网络的连接数已达到本服务器对单个地址的上限。请等有人离开后再试，或请管理员提高上限。"
        ),
        Dismissal::Left => sentences::goodbye(page),
        Dismissal::Shutdown => {
            say!(
                page,
                "The server is shutting down. Connect again soon, and \"login\" brings back your game.",
                "服务器即将关闭。稍后重新连接，用 \"登录\" 即可找回对局。"
            )
        }
        Dismissal::TakenOver => say!(
            page,
            "You logged in from another connection, which takes over from this one.",
            "你已在别处登录，对局由那边接手，这个连接将关闭。"
        ),
        Dismissal::KeyReplaced => say!(
            page,
            "Your teacher has replaced your key. Log in again with your new card.",
            "老师更换了你的密钥，请用新的登录卡重新登录。"
        ),
        Dismissal::Kicked => {
            say!(page, "The admin has disconnected you.", "管理员断开了你的连接。")
        }
        Dismissal::Banned(Term::For(left)) => {
            let left = phrases::span(page.voice.lang, left);
            say!(
                page,
                "You are banned from this server for another {left}.",
                "你已被本服务器封禁，还剩 {left}。"
            )
        }
        Dismissal::Banned(Term::UntilLifted) => say!(
            page,
            "You are banned from this server. Its admin can lift that.",
            "你已被本服务器封禁，如有疑问请联系管理员。"
        ),
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum EventJson<'a> {
    /// The first message on a WebSocket.
    Welcome(&'a Welcome),
    /// Sent on a WebSocket whenever its state has changed, just before the reply or event that says why.
    State {
        state: &'a State,
    },
    /// Sent every two seconds while a slow command is running.
    Working,
    /// The answer to telnet's Are You There.
    Here,
    Bye,
    Shutdown,
    TakenOver,
    Kicked,
    Banned,
    Flooded,
    Idle,
    Full,
    /// The board of the player being watched has changed. A slow reader gets only the newest board.
    Watch {
        name: String,
        game: Box<GameJson>,
    },
}

impl From<Dismissal> for EventJson<'_> {
    fn from(reason: Dismissal) -> Self {
        match reason {
            Dismissal::Left => Self::Bye,
            Dismissal::Shutdown => Self::Shutdown,
            Dismissal::TakenOver => Self::TakenOver,
            Dismissal::Kicked | Dismissal::KeyReplaced => Self::Kicked,
            Dismissal::Banned(_) => Self::Banned,
            Dismissal::Flooded => Self::Flooded,
            Dismissal::Idle => Self::Idle,
            Dismissal::Full | Dismissal::Crowded => Self::Full,
        }
    }
}
