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
mod play;
mod preferences;
mod racing;
mod reply;
mod saves;
mod scores;
mod transfer;

pub use command::{COMMANDS, Command, Form, Group, Verb};
pub use preferences::{Choice, Lang, Mode, Preferences};
pub use reply::{Body, Cost, LevelRow, Refusal, Reply, SaveRow, Standing, Victory};
pub use saves::{MAX_SAVES, Slot};

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies, Snapshot};
use crate::clock::Timestamp;
use crate::leaderboard::{Account, Leaderboard};
use crate::lobby::{GameView, Lobby, Mailbox, Seat};
use crate::store::{BoardId, PlayerId, Store};
use crate::text::{self, Plain};
use crate::throttle::{Meter, Rate, Throttle};
use fair_play::Spoilers;
use play::Play;

/// What each address may do only so often.
pub struct Throttles {
    pub failed_logins: Throttle,
    pub chat: Throttle,
}

impl Default for Throttles {
    fn default() -> Self {
        Self {
            failed_logins: Throttle::new(Some(Rate {
                interval: Duration::from_secs(60),
                burst: 3,
            })),
            chat: Throttle::new(Some(Rate { interval: Duration::from_millis(250), burst: 60 })),
        }
    }
}

/// What all sessions share.
pub struct Services {
    pub catalog: Catalog,
    pub dailies: Dailies,
    pub analysis: Analysis,
    pub leaderboard: Leaderboard,
    pub lobby: Lobby,
    pub store: Store,
    pub throttles: Throttles,
    pub lang: Lang,
    /// How long a guest's result stands, or 0 for ever.
    pub guest_days: u32,
}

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
    /// Whether the last reply asked if the player really wants to be forgotten.
    is_asked_to_confirm: bool,
    preferences: Preferences,
    mode: Mode,
    /// When the current line arrived.
    now: Timestamp,
}

impl Session {
    /// A guest's session, and its greeting.
    pub fn open(services: Arc<Services>, address: IpAddr, now: Timestamp) -> (Self, Reply) {
        let snapshot: Arc<Snapshot> = services.catalog.snapshot();
        let account: Account = Account::guest();
        let session: Self = Self {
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
            is_asked_to_confirm: false,
            preferences: Preferences { lang: services.lang, ..Preferences::default() },
            mode: Mode::Text,
            services,
            now,
        };
        let easiest = snapshot.levels.first().filter(|level| level.id != snapshot.default.id);
        let greeting: Reply = session.with_game(Body::Greeting {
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

    pub fn lang(&self) -> Lang {
        self.preferences.lang
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub async fn handle(&mut self, line: &str, now: Timestamp) -> Reply {
        self.now = now;
        let is_confirmed: bool =
            std::mem::take(&mut self.is_asked_to_confirm) && arguments::is_yes(line);
        let awaited: Option<Command<'_>> =
            if is_confirmed { Some(Command::Forget { is_confirmed }) } else { self.pasted(line) };
        let answer: Answer = match awaited.map_or_else(|| Command::parse(line), Ok) {
            Ok(Command::Moves(moves)) => self.slide(moves).await,
            // Boxed, or every idle connection would carry room for the largest command.
            Ok(command) => Box::pin(self.run(command)).await,
            Err(refusal) => Err(refusal),
        };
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
            Command::Watch(name) => self.watch(name),
            Command::Race(length, pace) => self.open_race(length, pace).await,
            Command::Join(racer) => self.join(racer),
            Command::Go(pace) => self.go(pace),
            Command::Leave => self.give_up(),
            Command::Prefer(choice) => self.prefer(choice).await,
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

    fn is_allowed_by(&self, throttle: &Throttle) -> bool {
        throttle.allows(self.seat.address(), self.now)
    }

    fn with_game(&self, body: Body) -> Reply {
        Reply { body, game: Some(self.view_of(&self.play.game)) }
    }
}

fn unknown_command(word: Plain) -> Refusal {
    Refusal::UnknownCommand { nearest: command::nearest(word.as_str()), word }
}
