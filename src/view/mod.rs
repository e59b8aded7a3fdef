//! Turns replies and events into English, Chinese, JSON or a full screen. Every sentence that a
//! player reads is here.

mod account;
mod bad_moves;
mod board;
mod canvas;
mod coach;
mod codes;
mod company;
mod events;
mod faults;
mod full;
mod help;
mod json;
mod page;
mod palette;
mod phrases;
mod play;
mod preferences;
mod prose;
mod refusal;
mod stencil;
mod tables;
mod victory;
mod voice;

pub use full::{FullScreen, Key};
pub use voice::Voice;

use crate::catalog::Level;
use crate::lobby::{Dismissal, Event, GameView};
use crate::puzzle::{Layout, Step};
use crate::session::{Body, Lang, Mode, Reply};
use board::Easel;
use page::Page;

const PROMPT: &str = "> ";

/// One connection's output, and what is on its last line.
#[derive(Default)]
pub struct Screen {
    pub out: String,
    easel: Easel,
    /// Whether the cursor follows a prompt.
    is_prompting: bool,
}

impl Screen {
    pub fn reply(&mut self, reply: &Reply, voice: Voice, mode: Mode) {
        if mode == Mode::Json {
            self.fresh_line();
            return Page::new(&mut self.out, voice).line(&json::reply(reply, voice).to_string());
        }
        prose::reply(&mut Page::new(&mut self.out, voice), &mut self.easel, reply);
        if !matches!(reply.body, Body::Bye) {
            self.prompt();
        }
    }

    pub fn event(&mut self, event: &Event, voice: Voice, mode: Mode) {
        self.fresh_line();
        let mut page = Page::new(&mut self.out, voice);
        if mode == Mode::Json {
            return page.line(&json::event(event, voice).to_string());
        }
        if let Some(game) = events::game(event) {
            self.easel.draw(&mut page, game);
        }
        events::words(&mut page, event);
        if !matches!(event, Event::Working | Event::Dismissed(_)) {
            self.prompt();
        }
    }

    fn prompt(&mut self) {
        self.out.push_str(PROMPT);
        self.is_prompting = true;
    }

    /// Leaves the prompt's line. Erasing it would hide half-typed text that is still sent.
    pub fn fresh_line(&mut self) {
        if std::mem::take(&mut self.is_prompting) {
            self.out.push_str("\r\n");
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
        board::filmstrip(page, layout, layout.start(), path);
    })
}

/// `text` broken into lines, for the command line.
pub fn wrapped(text: &str) -> String {
    page::wrap(text, page::WIDTH).collect::<Vec<&str>>().join("\n")
}

/// A level as players first meet it, for the command line.
pub fn preview(level: Level) -> String {
    let game = GameView::at_start(level.into());
    printed(|page| {
        Easel::default().draw(page, &game);
        board::goal(page, game.level.layout());
    })
}

/// All that is said to someone who is not let in.
pub fn turned_away(reason: Dismissal, lang: Lang) -> String {
    let mut screen = Screen::default();
    screen.event(&Event::Dismissed(reason), Voice { lang, ..Voice::default() }, Mode::Text);
    screen.out
}
