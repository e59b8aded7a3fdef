//! Writes replies and events in line mode, as text or as JSON.

use crate::commands::{Event, Reply};
use crate::model::Lang;
use crate::play::{GameReply, PlayReply, sentences};
use crate::presence::Dismissal;
use crate::render;
use crate::render::board::BoardWriter;
use crate::render::{Cue, Page, Render, Voice, say};
use crate::session::OutputFormat;

const PROMPT: &str = "> ";

/// What is waiting to be sent to one connection, and what is on its last line.
#[derive(Default)]
pub struct Output {
    pub pending: String,
    boards: BoardWriter,
    /// Whether the cursor follows a prompt.
    is_prompting: bool,
    ticker: Ticker,
}

impl Output {
    pub fn reply(&mut self, reply: &Reply, voice: Voice, format: OutputFormat) {
        if format == OutputFormat::Json {
            self.fresh_line();
            return Page::new(&mut self.pending, voice).line(reply.inner().json(voice).get());
        }
        let (mut page, shown) = (Page::new(&mut self.pending, voice), reply.inner());
        if shown.game().is_some() {
            self.ticker.since_board = 0;
        }
        if let Reply::Play(PlayReply::Game(_, GameReply::Greeting { name, motd, .. })) = reply {
            sentences::welcome(&mut page, name, motd.lines(voice.lang));
        }
        if let Some(game) = shown.board() {
            self.boards.draw(&mut page, game);
        }
        render::words(&mut page, shown);
        if !reply.is_last() {
            self.prompt();
        }
    }

    pub fn event(&mut self, event: &Event, voice: Voice, format: OutputFormat) {
        if format == OutputFormat::Text && !self.ticker.admits(event) {
            return;
        }
        self.fresh_line();
        let mut page = Page::new(&mut self.pending, voice);
        if format == OutputFormat::Json {
            return page.line(event.json(voice).get());
        }
        if let Some(game) = event.game() {
            self.boards.draw(&mut page, game);
        }
        event.text(&mut page);
        if !matches!(event, Event::Working | Event::Dismissed(_) | Event::SeenOff(..)) {
            self.prompt();
        }
    }

    fn prompt(&mut self) {
        self.pending.push_str(PROMPT);
        self.is_prompting = true;
    }

    /// Leaves the prompt's line. Erasing it would hide half-typed text that is still sent.
    pub fn fresh_line(&mut self) {
        if std::mem::take(&mut self.is_prompting) {
            self.pending.push_str("\r\n");
        }
    }
}

/// Returns the text for a client that is not let in.
pub fn turned_away(reason: Dismissal, lang: Lang) -> String {
    let mut output = Output::default();
    output.event(&Event::Dismissed(reason), Voice::speaking(lang), OutputFormat::Text);
    output.pending
}

/// Returns the text for a browser on the game port, in both languages.
pub fn for_a_browser(host: &str, port: &str) -> String {
    let mut out = String::new();
    for lang in [Lang::En, Lang::Zh] {
        let mut page = Page::new(&mut out, Voice::speaking(lang));
        say!(
            page,
            "This is Huarong Dao (Klotski), a sliding-block game. To play, open a terminal and type:",
            "这里是华容道游戏服务器。想玩的话，请打开终端并输入："
        );
        page.line(&format!("\r\n    nc {host} {port}\r\n"));
    }
    out
}

/// Lets through only those progress updates that say something new, and few of them, so that the board
/// stays in sight.
#[derive(Default)]
struct Ticker {
    /// The last update's [`Cue::Progress`].
    last: Option<u64>,
    /// How many updates have been written since a board was.
    since_board: u8,
}

impl Ticker {
    const MAX_SINCE_BOARD: u8 = 3;

    fn admits(&mut self, event: &Event) -> bool {
        if event.game().is_some() {
            *self = Self::default();
        }
        let Cue::Progress(update) = event.cue() else { return true };
        let is_news = self.last.replace(update) != Some(update);
        let is_admitted = is_news && self.since_board < Self::MAX_SINCE_BOARD;
        self.since_board += u8::from(is_admitted);
        is_admitted
    }
}
