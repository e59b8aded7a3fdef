//! Turns replies and events into English, Chinese or JSON. Every sentence a player reads is here.

mod board;
mod coach;
mod help;
mod json;
mod page;
mod phrases;
mod prose;
mod refusal;
mod tables;
mod victory;

use crate::puzzle::{Layout, Position};
use crate::session::{Body, Lang, Mode, Reply};
use page::{Page, say};

const PROMPT: &str = "> ";

/// Something the server says unasked.
#[derive(Clone, Copy, Debug)]
pub enum Notice {
    /// A slow command is still running.
    Working,
    Shutdown,
    /// The player closed their input.
    Bye,
}

/// One connection's output, and what is on its last line.
#[derive(Default)]
pub struct Screen {
    pub out: String,
    /// Whether the cursor follows a prompt.
    is_prompting: bool,
}

impl Screen {
    pub fn reply(&mut self, reply: &Reply, lang: Lang, mode: Mode) {
        if mode == Mode::Json {
            self.fresh_line();
            return Page::new(&mut self.out, lang).line(&json::reply(reply, lang).to_string());
        }
        prose::reply(&mut Page::new(&mut self.out, lang), reply);
        self.is_prompting = !matches!(reply.body, Body::Bye);
        if self.is_prompting {
            self.out.push_str(PROMPT);
        }
    }

    pub fn notice(&mut self, notice: Notice, lang: Lang, mode: Mode) {
        self.fresh_line();
        let mut message: String = String::new();
        let mut page: Page<'_> = Page::new(&mut message, lang);
        let name: &str = match notice {
            Notice::Working => {
                say!(page, "Still working...", "仍在处理，请稍候...");
                "working"
            }
            Notice::Shutdown => {
                say!(page, "The server is shutting down. Goodbye.", "服务器即将关闭，再见。");
                "shutdown"
            }
            Notice::Bye => {
                prose::goodbye(&mut page);
                "bye"
            }
        };
        match mode {
            Mode::Text => self.out.push_str(&message),
            Mode::Json => {
                Page::new(&mut self.out, lang).line(&json::notice(name, &message).to_string())
            }
        }
    }

    /// Leaves the prompt's line. Erasing it would hide half-typed text that is still sent.
    pub fn fresh_line(&mut self) {
        if std::mem::take(&mut self.is_prompting) {
            self.out.push_str("\r\n");
        }
    }
}

/// A board as players see it, for the command line.
pub fn picture(layout: &Layout, position: &Position) -> String {
    let mut out: String = String::new();
    board::position(&mut Page::new(&mut out, Lang::En), layout, position);
    out.replace("\r\n", "\n")
}

/// `text` broken into lines, for the command line.
pub fn wrapped(text: &str) -> String {
    page::wrap(text, page::WIDTH).collect::<Vec<&str>>().join("\n")
}
