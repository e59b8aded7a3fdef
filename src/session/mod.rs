//! One player: a line becomes a [`Command`], and a command a typed [`Reply`].
//!
//! There are no sockets and no sentences here, and the time is given with each line.

mod account;
mod coach;
mod command;
mod fair_play;
mod levels;
mod play;
mod reply;
mod saves;
mod scores;
mod transfer;

pub use command::{COMMANDS, Command, Form, Group, Verb};
pub use reply::{Body, Cost, GameView, LevelRow, Refusal, Reply, SaveRow, Standing, Victory};
pub use saves::{MAX_SAVES, Slot};

use std::sync::Arc;

use serde::Deserialize;

use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies, Snapshot};
use crate::clock::Timestamp;
use crate::leaderboard::{Account, Leaderboard};
use crate::lobby::{Lobby, Mailbox, Seat};
use crate::store::{BoardId, Store};
use crate::text::{self, Plain};
use fair_play::Spoilers;
use play::Play;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Text,
    Json,
}

/// What all sessions share.
pub struct Services {
    pub catalog: Catalog,
    pub dailies: Dailies,
    pub analysis: Analysis,
    pub leaderboard: Leaderboard,
    pub lobby: Lobby,
    pub store: Store,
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
    lang: Lang,
    mode: Mode,
    /// When the current line arrived.
    now: Timestamp,
}

impl Session {
    /// A guest's session, and its greeting.
    pub fn open(services: Arc<Services>, now: Timestamp) -> (Self, Reply) {
        let snapshot: Arc<Snapshot> = services.catalog.snapshot();
        let account: Account = Account::guest();
        let session: Self = Self {
            seat: services.lobby.enter(&account),
            account,
            play: Play::new(Arc::clone(&snapshot.default)),
            spoilers: Spoilers::default(),
            finished: Vec::new(),
            paste: None,
            lang: services.lang,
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
        self.keep_current().await;
    }

    pub fn lang(&self) -> Lang {
        self.lang
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub async fn handle(&mut self, line: &str, now: Timestamp) -> Reply {
        self.now = now;
        let answer: Answer = match self.pasted(line).map_or_else(|| Command::parse(line), Ok) {
            Ok(Command::Moves(moves)) => self.slide(moves).await,
            // Boxed, or every idle connection would carry room for the largest command.
            Ok(command) => Box::pin(self.run(command)).await,
            Err(refusal) => Err(refusal),
        };
        answer.unwrap_or_else(Reply::from)
    }

    async fn run(&mut self, command: Command<'_>) -> Answer {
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
            Command::Lang(lang) => {
                self.lang = lang.unwrap_or(if self.lang == Lang::En { Lang::Zh } else { Lang::En });
                Ok(self.with_game(Body::Lang))
            }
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

    fn with_game(&self, body: Body) -> Reply {
        Reply { body, game: Some(self.view_of(&self.play.game)) }
    }
}

fn unknown_command(word: Plain) -> Refusal {
    Refusal::UnknownCommand { nearest: command::nearest(word.as_str()), word }
}
