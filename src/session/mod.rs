//! One player, the game that they are playing, and the interface that every mode implements.
//!
//! A session knows nothing of sockets or of particular commands. The `commands` module passes it to a
//! handler as a [`Call`], and the handler returns a typed reply.

mod activity;
pub mod arguments;
mod awaited;
pub mod guard;
mod limits;
mod mode;
mod parked;
mod player;
mod playthrough;
mod pressure;
mod recorder;
mod refusal;
mod saving;
mod services;

pub use activity::Activity;
pub use awaited::{Awaited, Paste};
pub use limits::{Limits, RateLimits};
pub use mode::{Mode, Need, Rematch};
pub use parked::ParkedGames;
pub use player::{Player, Reconnection, Rewatch};
pub use playthrough::{MoveRefusal, Playthrough};
pub use pressure::{Limit, Pressure, Reached};
pub use refusal::{Reason, Refusal};
pub use saving::GuestLogin;
pub use services::{Context, Services};

use std::net::IpAddr;
use std::sync::Arc;
use std::task;
use std::time::Duration;

use crate::calendar::Zone;
use crate::catalog::{Level, Motd};
use crate::clock::Clock;
use crate::leaderboard::Table;
use crate::model::{Best, Name, Preferences, RankingId};
use crate::presence::Mailbox;
use crate::render::{GameView, Scene};

/// What a handler returns.
pub type Answer<T> = Result<T, Refusal>;

/// The state of one connection: its player, what they are doing, and their mailbox.
pub struct Session {
    services: Arc<Services>,
    mailbox: Arc<Mailbox>,
    player: Player,
    activity: Activity,
    awaited: Awaited,
}

/// The facts that the full screen always shows.
pub struct Status {
    pub name: Name,
    /// The time that the game has taken, if its clock has started.
    pub time: Option<Duration>,
    /// The time left, if that is to be shown in place of `time`.
    pub time_left: Option<Duration>,
    pub scene: Option<Arc<dyn Scene>>,
}

impl Session {
    /// Opens a session for a new guest, on the default level.
    pub fn open(services: Arc<Services>, address: IpAddr) -> Self {
        let level = Arc::clone(&services.catalog.snapshot().default);
        let player = Player::guest(&services, address, GameView::at_start(Arc::clone(&level)));
        let activity = Activity::new(level, services.clock.now());
        Self {
            services,
            mailbox: Arc::clone(player.presence.mailbox()),
            player,
            activity,
            awaited: Awaited::Nothing,
        }
    }

    /// Borrows the session's parts for a handler, and reads the clock.
    pub fn call(&mut self, format: OutputFormat) -> Call<'_> {
        let Self { services, mailbox, player, activity, awaited } = self;
        let cx = Context::new(services, mailbox, player.presence.address(), player.account.id);
        Call { cx, player, activity, awaited, format, is_confirmed: false }
    }

    /// Returns a guest's login, which works once they have left, if they have anything to come back to.
    pub fn issue_guest_login(&mut self) -> Option<GuestLogin> {
        let Call { cx, player, activity, .. } = self.call(OutputFormat::default());
        player.issue_guest_login(cx, activity)
    }

    /// Stores a game that is due to be saved, and ends a mode whose time is up. The task is woken when
    /// either is next due.
    pub fn poll_timers(&mut self, task: &mut task::Context<'_>) {
        if self.activity.poll_deadline(task).is_ready() {
            let Call { cx, player, activity, .. } = self.call(OutputFormat::default());
            activity.time_out(cx, player);
            player.publish(cx, activity);
        }
        while self.player.stored.poll_autosave(task).is_ready() {
            let Call { cx, player, activity, .. } = self.call(OutputFormat::default());
            player.autosave(cx, activity);
        }
    }

    /// Returns `Ready` when it is time to look for a watched player who has left.
    pub fn poll_rewatch(&mut self, task: &mut task::Context<'_>) -> task::Poll<()> {
        self.player
            .rewatch
            .as_mut()
            .map_or(task::Poll::Pending, |wait| wait.timer.as_mut().poll(task))
    }

    /// Takes the player offline, and waits until what outlives the connection has been stored.
    pub async fn leave(self) {
        let Self { services, mailbox, player, mut activity, .. } = self;
        let cx = Context::new(&services, &mailbox, player.presence.address(), player.account.id);
        let _farewell = services.presence.farewell(player.account.id);
        player.leave(cx, &mut activity).await;
    }

    /// Cancels a pending confirmation, as if the player had answered no.
    pub fn withdraw_question(&mut self) {
        if let Awaited::Confirmation(_) = self.awaited {
            self.awaited = Awaited::Nothing;
        }
    }

    pub fn status(&self) -> Status {
        let now = self.services.clock.now();
        Status {
            name: self.player.account.name.clone(),
            time: self.activity.time(now),
            time_left: self.activity.time_left(now),
            scene: self.activity.scene(self.cx()),
        }
    }

    /// Returns whether the player is a guest for whom nothing has been stored yet.
    pub fn is_newcomer(&self) -> bool {
        !(self.player.account.is_named || self.player.is_registered)
    }

    /// Returns whether the last reply holds a new key, which leaving revokes unless it was delivered.
    pub fn awaits_delivery(&self) -> bool {
        self.player.unseen_claim.is_some()
    }

    pub fn confirm_delivery(&mut self) {
        self.player.unseen_claim = None;
    }

    /// Returns the number of steps played, undone or replayed since the last call.
    pub fn take_work(&mut self) -> u32 {
        self.activity.take_work()
    }

    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.mailbox
    }

    pub fn preferences(&self) -> Preferences {
        self.player.preferences
    }

    pub fn clock(&self) -> &Arc<dyn Clock> {
        &self.services.clock
    }

    pub fn zone(&self) -> Zone {
        self.services.zone
    }

    pub fn game(&self) -> GameView {
        self.activity.play.view(&self.player.fair_play, self.services.clock.now()).into()
    }

    pub fn motd(&self) -> Motd {
        self.services.catalog.snapshot().motd.clone()
    }

    pub async fn best_results(&self, level: &Level) -> Option<Table<Best>> {
        let ranking = RankingId::by_moves(level.key()?);
        self.services.leaderboard.top(ranking, 1, self.cx().scope()).await.ok()
    }

    fn cx(&self) -> Context<'_> {
        Context::new(
            &self.services,
            &self.mailbox,
            self.player.presence.address(),
            self.player.account.id,
        )
    }
}

/// The parts of a session that a handler works on.
pub struct Call<'a> {
    pub cx: Context<'a>,
    pub player: &'a mut Player,
    pub activity: &'a mut Activity,
    pub awaited: &'a mut Awaited,
    /// The connection's output format, which sets how long a page is.
    pub format: OutputFormat,
    /// Whether the player has been asked about this command, and has said yes.
    pub is_confirmed: bool,
}

impl Call<'_> {
    /// Reborrows the parts for a shorter lifetime.
    pub fn reborrow(&mut self) -> Call<'_> {
        let Self { cx, player, activity, awaited, format, is_confirmed } = self;
        Call { cx: *cx, player, activity, awaited, format: *format, is_confirmed: *is_confirmed }
    }

    /// Returns whether to ask before a step that cannot be taken back. A program is not asked.
    pub fn must_ask(&self) -> bool {
        self.format == OutputFormat::Text && !self.is_confirmed
    }

    /// Makes a yes in the next line carry out `line`.
    pub fn ask(&mut self, line: String) {
        *self.awaited = Awaited::Confirmation(line.into());
    }

    /// Makes `play` the current game, as [`Activity::begin`] does.
    pub fn begin(&mut self, play: Playthrough) {
        self.activity.begin(play, self.cx.now);
    }

    /// Goes on as a new guest on the default level, with nothing of the last player's.
    pub fn become_guest(&mut self) {
        self.player.become_guest(self.cx);
        self.cx.player = self.player.account.id;
        *self.activity =
            Activity::new(Arc::clone(&self.cx.services.catalog.snapshot().default), self.cx.now);
    }

    /// Returns the current game, as its player sees it.
    pub fn view(&self) -> GameView {
        self.player.view(self.cx, &self.activity.play)
    }
}

/// Whether a connection's replies are text or JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
}
