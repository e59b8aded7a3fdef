//! Full-screen play. It shows the same replies and events as line mode, and turns keys into the
//! same lines, so it holds no rule and no command of its own.

mod blocks;
mod cells;
mod draw;
mod editor;
mod guide;
mod input;
mod log;
mod mouse;
mod paint;
mod playback;
mod replies;
mod side;

use std::sync::Arc;

use super::key::Key;
use crate::catalog::Level;
use crate::commands::Command;
use crate::leaderboard::Table;
use crate::model::Best;
use crate::puzzle::{Cell, PieceId};
use crate::render::{GameView, NARROW, Page, Voice, say, tr, wrap};
use blocks::Viewport;
use editor::Editor;
use log::Log;
use paint::Shown;
use playback::Playback;

/// Switches to the alternate screen, with no wrapping and no cursor, and with clicks and pastes reported.
const OPEN: &str = "\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[?2004h";
const CLOSE: &str = "\x1b[0m\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?25h\x1b[?7h\x1b[?1049l\r\n";

/// Something that is shown over the board, and takes the keys.
enum Overlay {
    Panel {
        lines: Vec<String>,
        first: usize,
        hold: Hold,
    },
    /// A heading, then each choice's command and row.
    Picker {
        heading: String,
        rows: Vec<(String, String)>,
        chosen: usize,
    },
    Playback(Playback),
}

/// The rows that a panel or the picker has, between the title, its own heading and the key guide.
fn overlay_rows(height: u16) -> usize {
    usize::from(height).saturating_sub(3)
}

/// The input that must not close a panel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Nothing,
    /// The keys that slide, one of which may still be held down after a win.
    Sliding,
    /// Events caused by others, as the panel shows a login key.
    Events,
}

/// What a stray key could cost in the player's own game.
#[derive(Clone, Copy)]
struct AtRisk {
    /// Whether the game has gone far enough to ask before giving it up.
    is_precious: bool,
    is_ranked: bool,
    /// Whether one more hint would unrank the layout for a day.
    is_out_of_hints: bool,
}

impl AtRisk {
    fn of(game: &GameView) -> Self {
        /// A game with fewer moves is quicker to play again than to confirm.
        const MOVES: u32 = 5;
        Self {
            is_precious: (game.counts.moves >= MOVES || game.is_competitive()) && !game.is_solved,
            is_ranked: game.is_ranked,
            is_out_of_hints: false,
        }
    }
}

pub struct FullScreen {
    is_open: bool,
    voice: Voice,
    game: GameView,
    /// Whether `game` is another player's, or a past position.
    is_borrowed: bool,
    picked: Option<PieceId>,
    /// The piece number being typed.
    digits: Option<u32>,
    /// The cell of the picked piece on which the mouse went down.
    grip: Option<Cell>,
    at_risk: AtRisk,
    /// A key that must be pressed again to act.
    key_to_confirm: Option<Key>,
    /// The layout's top results, once they have been asked for.
    results: Option<Option<Table<Best>>>,

    log: Log,
    overlay: Option<Overlay>,
    editor: Editor,
    viewport: Viewport,
    /// Whether the terminal reports clicks. While it does, it does not select text.
    has_mouse: bool,
    shown: Shown,
}

impl FullScreen {
    /// Output that changes nothing on screen. Writing it shows whether the client is still there.
    pub const NOTHING: &str = "\x1b[0m";

    pub fn open(out: &mut String, game: GameView, voice: Voice) -> Self {
        out.push_str(OPEN);
        Self {
            is_open: true,
            voice,
            at_risk: AtRisk::of(&game),
            has_mouse: true,
            key_to_confirm: None,
            game,
            is_borrowed: false,
            picked: None,
            digits: None,
            results: None,
            grip: None,
            log: Log::default(),
            overlay: None,
            editor: Editor::default(),
            viewport: Viewport::default(),
            shown: Shown::default(),
        }
    }

    pub fn greet(&mut self, motd: &[String], is_newcomer: bool) {
        self.note(self.lines(|page| {
            for line in motd {
                page.paragraph(line);
            }
            if is_newcomer {
                say!(
                    page,
                    "New to the game? Press n for an easy one, or type \"tutorial\".",
                    "第一次玩？按 n 先来一关简单的，或输入 \"教程\"。"
                );
            }
            if is_newcomer && !page.voice.is_ascii() {
                say!(page, "中文请输入 \"lang zh\"。", "For English, type \"lang en\".");
            }
        }));
    }

    /// Restores the terminal, once. A login key that is still on show is printed again so that it can be
    /// read.
    pub fn close(&mut self, out: &mut String) {
        if std::mem::take(&mut self.is_open) {
            out.push_str(CLOSE);
            if let Some(Overlay::Panel { lines, hold: Hold::Events, .. }) = &self.overlay {
                out.extend(lines.iter().flat_map(|line| [line, "\r\n"]));
            }
        }
    }

    /// Returns the level on show, if its results need fetching.
    pub fn level_without_results(&self) -> Option<Arc<Level>> {
        self.results.is_none().then(|| Arc::clone(&self.game.level))
    }

    pub fn set_results(&mut self, results: Option<Table<Best>>) {
        self.results = Some(results);
    }

    /// Returns the width to wrap text at. A window too narrow to read gets the default width.
    fn text_width(&self) -> usize {
        Some(usize::from(self.shown.area.width))
            .filter(|&width| width > 20)
            .map_or(self.voice.width(), |width| width - 1)
    }

    fn lines(&self, write: impl FnOnce(&mut Page<'_>)) -> Vec<String> {
        let mut out = String::new();
        let mut page = Page::new(&mut out, self.voice.without_color());
        page.is_command = Some(|text| Command::find(text).is_some());
        page.width = self.text_width();
        write(&mut page);
        out.lines().map(str::to_owned).collect()
    }

    fn note(&mut self, lines: Vec<String>) {
        let more = tr!(self.voice.lang, "    ... m shows the rest.", "    ... 按 m 查看全文。");
        self.log.add(lines, more, self.log_rows());
    }

    /// Returns the rows for the log. A narrow window has more, as its lines are short.
    fn log_rows(&self) -> usize {
        let is_low = (1..20).contains(&self.shown.area.height);
        if self.text_width() < NARROW && !is_low { 6 } else { 4 }
    }

    fn open_panel(&mut self, lines: &[String], hold: Hold) {
        let lines: Vec<_> = lines
            .iter()
            .flat_map(|line| wrap(line, self.text_width(), self.voice.charset))
            .map(str::to_owned)
            .collect();
        self.overlay = Some(Overlay::Panel { lines, first: 0, hold });
    }

    /// Adds `lines` to the log, or opens a panel if they do not fit there.
    fn tell(&mut self, lines: Vec<String>) {
        if lines.len() > self.log_rows() && !self.shows_a_key() {
            self.open_panel(&lines, Hold::Nothing)
        } else {
            self.note(lines)
        }
    }

    fn shows_a_key(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Panel { hold: Hold::Events, .. }))
    }
}
