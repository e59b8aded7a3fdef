//! One player: a line goes to the handler of its [`Command`], which gives a typed [`Reply`].
//!
//! There are no sockets, screens or sentences here. A session is a [`Player`] and their
//! [`Activity`], which every handler is given.
//!
//! Whoever drives a session lets [`Session::handle`] run to its end, so that a command which has
//! changed something is always answered. To cut a search short, dismiss the session's mailbox.

mod activity;
mod arguments;
mod aside;
mod commands;
mod event;
mod keeping;
mod limits;
mod play;
mod player;
mod refusal;
mod reply;
mod services;
mod sprint;
mod welcome;

pub use arguments::{Keys, OutputFormat};
pub use commands::{COMMANDS, Command, HelpSection, LevelRecord, Request, Viewer};
pub use event::Event;
pub use limits::{Limits, RateLimits};
pub use player::Reconnection;
pub use refusal::{MoveRefusal, Refusal, ScreenError, Unreadable};
pub use reply::{
    ContestPage, ContestWin, Course, GameReply, GuestLogin, LevelRow, Listing, News, PackRow,
    Profile, Reply, Selection, Settled, Settlement, SharedResult, Standing, Tally, Victory,
};
pub use services::Services;
pub use welcome::Welcome;

use std::net::IpAddr;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use crate::catalog::{Level, Motd};
use crate::leaderboard::Table;
use crate::lobby::{GameView, Mail, Mailbox, Scene};
use crate::model::{Best, Credential, Name, Preferences, RankingId};
use crate::puzzle::Metric;
use activity::Activity;
use commands::{Awaited, Call};
use player::Player;
use services::Context;

pub type Answer = Result<Reply, Refusal>;

pub struct Session {
    services: Arc<Services>,
    mailbox: Arc<Mailbox>,
    player: Player,
    activity: Activity,
    awaited: Awaited,
}

/// What a screen may show all the time.
pub struct Status {
    pub name: Name,
    /// On their clock, if it has started.
    pub time: Option<Duration>,
    pub race_left: Option<Duration>,
    pub scene: Option<Scene>,
}

impl Session {
    /// A guest's session, and its greeting.
    pub fn open(services: Arc<Services>, address: IpAddr) -> (Self, Reply) {
        let snapshot = services.catalog.snapshot();
        let game = GameView::at_start(Arc::clone(&snapshot.default));
        let player = Player::guest(&services, address, game.clone());
        let greeting = commands::greeting(&services, &player);
        let session = Self {
            services,
            mailbox: Arc::clone(player.presence.mailbox()),
            player,
            activity: Activity::new(Arc::clone(&snapshot.default)),
            awaited: Awaited::Nothing,
        };
        (session, Reply::Game(game, greeting))
    }

    /// Logs in whoever holds `credential`, if it is known. If not, `name` and `login` will tie it.
    pub async fn present(
        &mut self,
        credential: Credential,
        reconnection: Reconnection,
    ) -> Option<Reply> {
        self.player.reconnection = reconnection;
        let cx = Context::new(&self.services, &self.mailbox, &self.player);
        let answer = commands::present(cx, &mut self.player, &mut self.activity, credential).await;
        let mut reply = answer.unwrap_or_else(|refusal| Some(refusal.into()))?;
        conclude(cx, &mut self.player, &mut self.activity, &mut reply);
        Some(reply)
    }

    /// `mode` sets how long a page is.
    pub async fn handle(&mut self, line: &str, format: OutputFormat) -> Reply {
        let Self { services, mailbox, player, activity, awaited } = self;
        let cx = Context::new(services, mailbox, player);
        services.metrics.lines.inc();
        if activity.is_sprint_due(cx.now) {
            commands::end_sprint(cx, player, activity);
        }
        let is_typed = format == OutputFormat::Text && !matches!(awaited, Awaited::RestOfImport(_));
        let answer = match awaited.read(line) {
            Ok(Request::Moves(moves)) => commands::slide(cx, player, activity, moves).await,
            Ok(Request::Command(need, action)) => match activity.permits(need) {
                Ok(()) => action(Call { cx, player, activity, awaited, format }).await,
                Err(refusal) => Err(refusal),
            },
            Err(refusal) => Err(refusal),
        };
        let mut reply = answer.unwrap_or_else(Reply::from);
        if is_typed {
            commands::follow_language(cx, player, line, &reply);
        }
        conclude(cx, player, activity, &mut reply);
        reply
    }

    /// A guest's way back, if they have anything to come back to. It holds once they have left.
    pub fn issue_guest_login(&mut self) -> Option<GuestLogin> {
        let cx = Context::new(&self.services, &self.mailbox, &self.player);
        self.player.issue_guest_login(cx, &self.activity)
    }

    /// Whether they have neither a name nor anything to their credit.
    pub fn is_newcomer(&self) -> bool {
        !(self.player.account.is_named || self.player.is_enrolled)
    }

    /// Answers a line that could not be read. Like any other, it is no to a question.
    pub fn skip(&mut self, why: Unreadable) -> Reply {
        self.awaited.withdraw_question();
        Refusal::Line(why).into()
    }

    /// Whether the last reply holds a new key. Unless it is confirmed as sent, leaving takes it back.
    pub fn awaits_delivery(&self) -> bool {
        self.player.unseen_claim.is_some()
    }

    pub fn confirm_delivery(&mut self) {
        self.player.unseen_claim = None;
    }

    /// What to tell the player unasked, which may be nothing. Waiting here also keeps their game.
    pub fn poll_events(&mut self, task: &mut task::Context<'_>) -> Poll<Vec<Event>> {
        let Self { services, mailbox, player, activity, awaited } = self;
        if activity.poll_sprint(task).is_ready() {
            let cx = Context::new(services, mailbox, player);
            commands::end_sprint(cx, player, activity);
            activity.publish(cx, player);
        }
        while player.kept.poll_autosave(task).is_ready() {
            player.autosave(Context::new(services, mailbox, player), activity);
        }
        // All that is waiting is told at once, as each telling is a write.
        let mut events = None;
        for _ in 0..Mailbox::CAPACITY {
            let Poll::Ready(mail) = mailbox.poll_next(task) else { break };
            let cx = Context::new(services, mailbox, player);
            let told = event::receive(cx, player, activity, awaited, &mail);
            events.get_or_insert_with(Vec::new).extend(told);
            if let Mail::Dismissed(_) = *mail {
                break;
            }
        }
        events.map_or(Poll::Pending, Poll::Ready)
    }

    /// Gives up the seat, and waits for what outlives the connection to be stored.
    pub async fn leave(self) {
        let Self { services, mailbox, player, mut activity, .. } = self;
        let cx = Context::new(&services, &mailbox, &player);
        let _farewell = services.lobby.farewell(player.account.id);
        activity.drop_out(cx, &player);
        commands::interrupt_sprint(cx, &player, &mut activity);
        player.leave(cx, &activity).await;
    }

    /// The steps played, taken back or replayed since this was last asked.
    pub fn take_work(&mut self) -> u32 {
        self.activity.take_work()
    }

    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.mailbox
    }

    pub fn preferences(&self) -> Preferences {
        self.player.preferences
    }

    pub fn game(&self) -> GameView {
        self.activity.play.seen(&self.player.fair_play, self.services.clock.now()).into()
    }

    pub fn motd(&self) -> Motd {
        self.services.catalog.snapshot().motd.clone()
    }

    pub fn status(&self) -> Status {
        let now = self.services.clock.now();
        Status {
            name: self.player.account.name.clone(),
            time: self.activity.time(now),
            scene: self.activity.scene(&self.services.contests, now),
            race_left: self.activity.race_left(now),
        }
    }

    pub async fn best_results(&self, level: &Level) -> Option<Table<Best>> {
        let ranking = RankingId { level: level.key()?, metric: Metric::Moves };
        self.services.leaderboard.top(ranking, 1, self.player.account.id).await.ok()
    }
}

/// What follows every command.
fn conclude(cx: Context<'_>, player: &mut Player, activity: &mut Activity, reply: &mut Reply) {
    if !reply.is_idle() {
        player.keep_reconnecting_guest(cx);
    }
    activity.publish(cx, player);
    match reply {
        Reply::Game(_, GameReply::Watching(_)) => {}
        Reply::Game(game, _) => activity.annotate(game, cx),
        Reply::Bye(guest_login) => *guest_login = player.issue_guest_login(cx, activity),
        _ => {}
    }
}
