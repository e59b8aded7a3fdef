//! One player: a line becomes a [`Command`], and a command a typed [`Reply`].
//!
//! There are no sockets, screens or sentences here. A session is a [`Player`] and their
//! [`Activity`], and each command is a function of the parts that it needs.
//!
//! Whoever drives a session lets [`Session::handle`] run to its end, so that a command which has
//! changed something is always answered. To cut a search short, dismiss the session's mailbox.

mod activity;
mod arguments;
mod command;
mod commands;
mod event;
mod limits;
mod play;
mod player;
mod refusal;
mod reply;
mod services;
mod verbs;

pub use command::{Choice, Command, Form, Keys, Mode};
pub use event::Event;
pub use limits::{Limits, Throttles};
pub use refusal::{MoveRefusal, Refusal, ScreenError, Unreadable};
pub use reply::{GameReply, LevelRow, Reply, Standing, Victory};
pub use services::Services;
pub use verbs::{COMMANDS, Group, Verb};

use std::net::IpAddr;
use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use crate::catalog::Level;
use crate::leaderboard::Table;
use crate::lobby::{GameView, Mailbox, Message};
use crate::model::{Best, Credential, Name, Preferences, RankingId};
use crate::puzzle::Metric;
use activity::Activity;
use commands::Awaited;
use player::Player;
use services::Context;

type Answer = Result<Reply, Refusal>;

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
    /// Since the first step, if there has been one.
    pub time: Option<Duration>,
    pub race_left: Option<Duration>,
}

impl Session {
    /// A guest's session, and its greeting.
    pub fn open(services: Arc<Services>, address: IpAddr) -> (Self, Reply) {
        let snapshot = services.catalog.snapshot();
        let game = GameView::at_start(Arc::clone(&snapshot.default));
        let player = Player::guest(&services, address, game.clone());
        let easiest = snapshot.levels.first().filter(|level| level.id != snapshot.default.id);
        let greeting = GameReply::Greeting {
            name: player.account.name.clone(),
            motd: Arc::clone(&snapshot.motd),
            easiest: easiest.map(|level| level.id.clone()),
        };
        let session = Self {
            services,
            mailbox: Arc::clone(player.seat.mailbox()),
            player,
            activity: Activity::new(Arc::clone(&snapshot.default)),
            awaited: Awaited::Nothing,
        };
        (session, Reply::Game(game, greeting))
    }

    /// Logs in whoever holds `credential`, if it is known. If not, `name` and `login` will tie it.
    pub async fn present(&mut self, credential: Credential) -> Option<Reply> {
        let cx = Context::new(&self.services, &self.mailbox, &self.player);
        let answer = commands::present(cx, &mut self.player, &mut self.activity, credential).await;
        self.activity.publish(cx, &mut self.player);
        answer.unwrap_or_else(|refusal| Some(refusal.into()))
    }

    /// `mode` sets how long a page is.
    pub async fn handle(&mut self, line: &str, mode: Mode) -> Reply {
        let Self { services, mailbox, player, activity, awaited } = self;
        let cx = Context::new(services, mailbox, player);
        services.metrics.lines.inc();
        let answer = match awaited.read(line) {
            Ok(Command::Moves(moves)) => commands::slide(cx, player, activity, moves).await,
            // Boxed, or every idle connection would carry room for the largest command.
            Ok(command) => {
                Box::pin(commands::run(cx, player, activity, awaited, command, mode)).await
            }
            Err(refusal) => Err(refusal),
        };
        activity.publish(cx, player);
        answer.unwrap_or_else(Reply::from)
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
        while player.poll_autosave(task).is_ready() {
            player.autosave(Context::new(services, mailbox, player), activity.own_game());
        }
        // All that is waiting is told at once, as each telling is a write.
        let mut events = None;
        for _ in 0..Mailbox::CAPACITY {
            let Poll::Ready(message) = mailbox.poll_next(task) else { break };
            let cx = Context::new(services, mailbox, player);
            let told = event::receive(cx, player, activity, awaited, &message);
            events.get_or_insert_with(Vec::new).extend(told);
            if let Message::Dismissed(_) = *message {
                break;
            }
        }
        events.map_or(Poll::Pending, Poll::Ready)
    }

    /// Gives up the seat, and waits for what outlives the connection to be stored.
    pub async fn leave(self) {
        let Self { services, mailbox, player, mut activity, .. } = self;
        activity.drop_out(&player.account);
        let cx = Context::new(&services, &mailbox, &player);
        player.leave(cx, activity.own_game()).await;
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

    pub fn motd(&self) -> Arc<[String]> {
        Arc::clone(&self.services.catalog.snapshot().motd)
    }

    pub fn status(&self) -> Status {
        let now = self.services.clock.now();
        Status {
            name: self.player.account.name.clone(),
            time: self.activity.play.time(now),
            race_left: self.activity.race_left(now),
        }
    }

    pub async fn best_results(&self, level: &Level) -> Option<Table<Best>> {
        let ranking = RankingId { level: level.key()?, metric: Metric::Moves };
        self.services.leaderboard.top(ranking, 1, self.player.account.id).await.ok()
    }
}
