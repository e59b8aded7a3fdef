//! One player: a line becomes a [`Command`], and a command a typed [`Reply`].
//!
//! There are no sockets and no sentences here, and the time is given with each line.

mod account;
mod arguments;
mod coach;
mod command;
mod company;
mod fair_play;
mod levels;
mod limits;
mod play;
mod preferences;
mod racing;
mod refusal;
mod reply;
mod saves;
mod scores;
mod screen;
mod services;
mod transfer;

pub use command::{COMMANDS, Command, Form, Group, Verb};
pub use limits::{Limits, Range, Throttles};
pub use preferences::{Choice, Keys, Lang, Mode, Preferences};
pub use refusal::Refusal;
pub use reply::{Body, Cost, LevelRow, Reply, SaveRow, Standing, Victory};
pub use saves::{MAX_SAVES, Slot};
pub use screen::Status;
pub use services::Services;

use std::net::IpAddr;
use std::sync::Arc;

use crate::clock::Timestamp;
use crate::leaderboard::{Account, LeaderboardError, Stored};
use crate::lobby::{GameView, Mailbox, Seat};
use crate::store::{BoardId, Change, PlayerId};
use crate::text::{self, Plain};
use crate::throttle::{Meter, Throttle};
use fair_play::Spoilers;
use play::Play;

type Answer = Result<Reply, Refusal>;

pub struct Session {
    services: Arc<Services>,
    account: Account,
    seat: Seat,
    play: Play,
    spoilers: Spoilers,
    /// Layouts that `next` has moved on from, as an assisted win leaves no result.
    finished: Vec<BoardId>,
    paste: Option<Box<transfer::Paste>>,
    racing: Option<Box<racing::Racing>>,
    ignored: Vec<PlayerId>,
    chat: Meter,
    /// Whether a guest has already been counted as a new player.
    is_enrolled: bool,
    /// Steps played, taken back or replayed since the connection last asked.
    work: u32,
    /// Whether the last reply asked if the player really wants to be forgotten.
    is_asked_to_confirm: bool,
    preferences: Preferences,
    mode: Mode,
    is_full_screen: bool,
    is_over_ssh: bool,
    /// The fingerprint of the key that the player proved they hold.
    ssh_key: Option<String>,
    /// When the current line arrived.
    now: Timestamp,
}

impl Session {
    /// A guest's session, and its greeting.
    pub fn open(services: Arc<Services>, address: IpAddr, now: Timestamp) -> (Self, Reply) {
        let snapshot = services.catalog.snapshot();
        let account = Account::guest();
        let session = Self {
            seat: services.lobby.enter(
                &account,
                address,
                GameView::at_start(Arc::clone(&snapshot.default)),
            ),
            account,
            play: Play::new(Arc::clone(&snapshot.default)),
            spoilers: Spoilers::default(),
            finished: Vec::new(),
            paste: None,
            racing: None,
            ignored: Vec::new(),
            chat: Meter::default(),
            is_enrolled: false,
            work: 0,
            is_asked_to_confirm: false,
            preferences: Preferences { lang: services.lang, ..Preferences::default() },
            mode: Mode::Text,
            is_full_screen: false,
            is_over_ssh: false,
            ssh_key: None,
            services,
            now,
        };
        let easiest = snapshot.levels.first().filter(|level| level.id != snapshot.default.id);
        let greeting = session.with_game(Body::Greeting {
            name: session.account.name.clone(),
            motd: Arc::clone(&snapshot.motd),
            easiest: easiest.map(|level| level.id.clone()),
        });
        (session, greeting)
    }

    pub fn mailbox(&self) -> &Arc<Mailbox> {
        self.seat.mailbox()
    }

    /// Stores what outlives the connection, and gives up the seat.
    pub async fn leave(mut self, now: Timestamp) {
        self.now = now;
        self.drop_out();
        self.keep_current().await;
    }

    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }

    pub async fn handle(&mut self, line: &str, now: Timestamp) -> Reply {
        self.now = now;
        self.services.metrics.lines.inc();
        let steps_before = self.play.game.counts().steps;
        let is_confirmed = std::mem::take(&mut self.is_asked_to_confirm) && arguments::is_yes(line);
        let awaited =
            if is_confirmed { Some(Command::Forget { is_confirmed }) } else { self.pasted(line) };
        let answer = match awaited.map_or_else(|| Command::parse(line), Ok) {
            Ok(Command::Moves(moves)) => self.slide(moves).await,
            // Boxed, or every idle connection would carry room for the largest command.
            Ok(command) => Box::pin(self.run(command)).await,
            Err(refusal) => Err(refusal),
        };
        self.work = self.work.max(steps_before.abs_diff(self.play.game.counts().steps));
        self.publish();
        answer.unwrap_or_else(Reply::from)
    }

    async fn run(&mut self, command: Command<'_>) -> Answer {
        use Command::{Daily, Import, Load, Next, Play, Random, Save};
        if matches!(command, Play(_) | Next | Random(_) | Daily | Import(_) | Save(_) | Load(_)) {
            self.not_mid_race()?;
        }
        match command {
            Command::Moves(moves) => self.slide(moves).await,
            Command::Board => Ok(self.with_game(Body::Board)),
            Command::Undo(moves) => self.undo(moves),
            Command::Redo(moves) => self.redo(moves),
            Command::Restart => self.restart(),
            Command::History => Ok(self.with_game(Body::History(self.play.game.path().to_vec()))),
            Command::Hint => self.hint().await,
            Command::Solve { shows_boards } => self.solve(shows_boards).await,
            Command::Review(None) => self.review().await,
            Command::Review(Some(moves)) => self.review_at(moves).await,
            Command::Layouts { page } => self.layouts(page).await,
            Command::Play(typed) => self.choose(typed).await,
            Command::Next => self.next().await,
            Command::Random(length) => self.random(length).await,
            Command::Daily => self.daily().await,
            Command::Export(form) => self.export(form),
            Command::Import(text) => self.import(text).await,
            Command::Save(slot) => self.save(slot).await,
            Command::Load(slot) => self.load(slot).await,
            Command::Saves => self.list_saves().await,
            Command::Top { subject, metric, page } => self.top(&subject, metric, page).await,
            Command::Name(typed) => self.take_name(typed).await,
            Command::Login { name, key } => self.login(name, key).await,
            Command::Key => self.replace_key().await,
            Command::Forget { is_confirmed } => self.forget(is_confirmed).await,
            Command::Stats(name) => self.stats(name).await,
            Command::Replay { player, layout } => self.replay(player, layout).await,
            Command::Who { page } => self.who(page),
            Command::Say(text) => self.say(text),
            Command::Ignore(name, is_ignored) => self.ignore(name, is_ignored).await,
            Command::Watch(name) => self.watch(name).await,
            Command::Race(length, pace) => self.open_race(length, pace).await,
            Command::Join(racer) => self.join(racer).await,
            Command::Go(pace) => self.go(pace),
            Command::Leave => self.give_up(),
            Command::Prefer(choice) => self.prefer(choice).await,
            Command::Keys(_) if self.mode == Mode::Json => Err(Refusal::WrongScreen),
            Command::Keys(keys) => Ok(Body::Keys(keys).into()),
            Command::Mode(Mode::Json) if self.is_full_screen => Err(Refusal::WrongScreen),
            Command::Mode(mode) => {
                self.mode = mode;
                Ok(self.with_game(Body::Mode(mode)))
            }
            Command::Help(None) => Ok(Body::Help(None).into()),
            Command::Help(Some(word)) => match command::lookup(word) {
                Some((spec, _)) => Ok(Body::Help(Some(spec.verb)).into()),
                None => Err(unknown_command(Plain::quote(&text::fold(word)))),
            },
            Command::Quit => Ok(Body::Bye.into()),
        }
    }

    /// Stores something of this player's.
    async fn keep(&self, change: Change) -> Result<Stored<()>, LeaderboardError> {
        self.services.leaderboard.keep(self.account.id, vec![change]).await
    }

    fn is_allowed_by(&self, throttle: &Throttle) -> bool {
        self.services.limits.trusts(self.seat.address())
            || throttle.allows(self.seat.address(), self.now)
    }

    /// Counts this player against their address's new ones, unless they are not new.
    fn may_enrol(&mut self) -> bool {
        self.is_enrolled = self.is_enrolled
            || self.account.is_named
            || self.is_allowed_by(&self.services.throttles.new_players);
        self.is_enrolled
    }

    pub fn with_game(&self, body: Body) -> Reply {
        Reply { body, game: Some(self.game()) }
    }
}

fn unknown_command(word: Plain) -> Refusal {
    Refusal::UnknownCommand { nearest: command::nearest(word.as_str()), word }
}
