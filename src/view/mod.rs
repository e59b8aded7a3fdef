//! Turns replies and events into English, Chinese, JSON, a full screen or web pages. Every sentence
//! that a player reads is here.

pub mod json;
mod page;
mod palette;
mod phrases;
mod screen;
mod text;
mod voice;
pub mod web;

pub use screen::{FullScreen, Key};
pub use voice::Voice;

use crate::catalog::Level;
use crate::charset::Charset;
use crate::lobby::{Dismissal, GameView};
use crate::model::Lang;
use crate::puzzle::{Layout, Step};
use crate::session::{Event, OutputFormat, Reply};
use page::Page;
use text::board::{self, BoardWriter};
use text::racing::Ticker;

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
            return Page::new(&mut self.pending, voice).line(&json::reply(reply, voice));
        }
        if matches!(reply, Reply::Game(..)) {
            self.ticker.note_board();
        }
        text::replies::write(&mut Page::new(&mut self.pending, voice), &mut self.boards, reply);
        if !matches!(reply, Reply::Bye(_)) {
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
            return page.line(&json::event(event, voice));
        }
        if let Some(game) = event.game() {
            self.boards.draw(&mut page, game);
        }
        text::events::words(&mut page, event);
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

/// What `write` shows a player, for the command line.
fn printed(write: impl FnOnce(&mut Page<'_>)) -> String {
    let mut out = String::new();
    write(&mut Page::new(&mut out, Voice::default()));
    out.replace("\r\n", "\n")
}

/// A layout's start, and the board after each move of `path`.
pub fn picture(layout: &Layout, path: &[Step]) -> String {
    printed(|page| {
        board::position(page, layout, layout.start());
        board::each_move(page, layout, layout.start(), path);
    })
}

/// `text` broken into lines, for the command line.
pub fn wrapped(text: &str) -> String {
    page::wrap(text, page::WIDTH, Charset::Utf8).collect::<Vec<_>>().join("\n")
}

/// A level as players first meet it, for the command line.
pub fn preview(level: Level) -> String {
    let game = GameView::at_start(level.into());
    printed(|page| {
        BoardWriter::default().draw(page, &game);
        board::goal(page, game.level.layout());
    })
}

/// All that is said to someone who is not let in.
pub fn turned_away(reason: Dismissal, lang: Lang) -> String {
    let mut output = Output::default();
    output.event(&Event::Dismissed(reason), Voice::speaking(lang), OutputFormat::Text);
    output.pending
}

/// All that is said to a browser on the game port, whose language is not known.
pub fn for_a_browser(host: &str, port: &str) -> String {
    let mut out = String::new();
    for lang in [Lang::En, Lang::Zh] {
        let mut page = Page::new(&mut out, Voice::speaking(lang));
        page::say!(
            page,
            "This is Huarong Dao (Klotski), a sliding-block game. To play, open a terminal and type:",
            "这里是华容道游戏服务器。想玩的话，请打开终端并输入："
        );
        page.line(&format!("\r\n    nc {host} {port}\r\n"));
    }
    out
}
