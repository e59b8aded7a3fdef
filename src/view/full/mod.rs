//! Full-screen play. It shows the same replies and events as line mode, and turns keys into the
//! same lines, so it holds no rule and no command of its own.

mod blocks;
mod draw;
mod editor;
mod film;
mod input;
mod paint;
mod side;

use std::collections::VecDeque;
use std::sync::Arc;

use ratatui_core::buffer::Buffer;

use super::page::{Page, say};
use super::{Voice, coach, events, prose, tables};
use crate::catalog::Level;

use crate::leaderboard::Table;
use crate::lobby::{Event, GameView, RacerRow};
use crate::puzzle::{Direction, PieceId};
use crate::session::{Body, Cost, LevelRow, Reply, Standing};
use crate::store::Best;
use blocks::Viewport;
use editor::Editor;
use film::Film;

/// The alternate screen, no wrapping, no cursor, and mouse clicks and pastes reported.
const OPEN: &str = "\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[?2004h";
const CLOSE: &str = "\x1b[0m\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?25h\x1b[?7h\x1b[?1049l\r\n";
/// Rows for messages and chat. A longer reply opens a panel.
const LOG_ROWS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// Part of a paste, and so text rather than an order. A line ends in `\n`.
    Pasted(char),
    Control(char),
    Arrow(Direction),
    /// Column and row, from 0.
    Click(u16, u16),
    Enter,
    Escape,
    Tab,
    BackTab,
    Backspace,
    Delete,
}

/// What has the keys, if not the board.
enum Overlay {
    Panel {
        lines: Vec<String>,
        first: usize,
    },
    /// A heading, then each layout's id and row.
    Picker {
        heading: String,
        rows: Vec<(String, String)>,
        chosen: usize,
    },
    Film(Film),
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
    /// Whether the player's own game has gone far enough that a stray key should not end it.
    is_precious: bool,
    /// A key that must be pressed again to act.
    doubted: Option<char>,
    /// The layout's top results, once they have been asked for.
    results: Option<Option<Table<Best>>>,
    race: Vec<RacerRow>,
    log: VecDeque<String>,
    overlay: Option<Overlay>,
    editor: Editor,
    viewport: Viewport,
    /// What the terminal shows.
    shown: Buffer,
}

impl FullScreen {
    /// Output that changes nothing, by which to learn whether the client is still there.
    pub const NOTHING: &str = "\x1b[0m";

    pub fn open(out: &mut String, game: GameView, motd: &[String], voice: Voice) -> Self {
        out.push_str(OPEN);
        let mut screen: Self = Self {
            is_open: true,
            voice,
            is_precious: is_precious(&game),
            doubted: None,
            game,
            is_borrowed: false,
            picked: None,
            digits: None,
            results: None,
            race: Vec::new(),
            log: VecDeque::new(),
            overlay: None,
            editor: Editor::default(),
            viewport: Viewport::default(),
            shown: Buffer::default(),
        };
        screen.note(screen.lines(|page| {
            motd.iter().for_each(|line| page.paragraph(line));
            say!(
                page,
                "New to the game? Press n for an easy one.",
                "第一次玩？按 n 先来一关简单的。"
            );
            if !voice.is_ascii {
                say!(page, "中文请输入 \"lang zh\"。", "For English, type \"lang en\".");
            }
        }));
        screen
    }

    /// Gives the terminal back, once.
    pub fn close(&mut self, out: &mut String) {
        out.push_str(if std::mem::take(&mut self.is_open) { CLOSE } else { "" });
    }

    /// The level on show, if its results need fetching.
    pub fn level_without_results(&self) -> Option<Arc<Level>> {
        self.results.is_none().then(|| Arc::clone(&self.game.level))
    }

    pub fn set_results(&mut self, results: Option<Table<Best>>) {
        self.results = Some(results);
    }

    fn set_game(&mut self, game: &GameView, is_borrowed: bool) {
        if !Arc::ptr_eq(&game.level, &self.game.level) {
            (self.picked, self.results) = (None, None);
            self.race.clear();
        }
        if !is_borrowed {
            self.is_precious = is_precious(game);
        }
        (self.game, self.is_borrowed) = (game.clone(), is_borrowed);
    }

    fn lines(&self, write: impl FnOnce(&mut Page<'_>)) -> Vec<String> {
        let mut out: String = String::new();
        let mut page: Page<'_> = Page::new(&mut out, Voice { has_color: false, ..self.voice });
        page.is_full_screen = true;
        if self.shown.area.width > 20 {
            page.width = usize::from(self.shown.area.width) - 1;
        }
        write(&mut page);
        out.lines().map(str::to_owned).collect()
    }

    fn note(&mut self, lines: Vec<String>) {
        for line in lines {
            // Bumping into the same piece twice needs saying once.
            self.log.retain(|older| *older != line);
            self.log.push_back(line);
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_ROWS));
    }

    fn tell(&mut self, lines: Vec<String>) {
        if lines.len() > LOG_ROWS {
            self.overlay = Some(Overlay::Panel { lines, first: 0 })
        } else {
            self.note(lines)
        }
    }

    pub fn reply(&mut self, reply: &Reply, voice: Voice) {
        if std::mem::replace(&mut self.voice, voice).lang != voice.lang {
            self.log.clear();
        }
        if let Some(game) = &reply.game {
            let is_borrowed: bool = match &reply.body {
                Body::Won(won) => matches!(won.standing, Standing::Raced { .. }),
                body => matches!(body, Body::Watching(_) | Body::ReviewAt { .. }),
            };
            self.set_game(game, is_borrowed);
        }
        match &reply.body {
            Body::Layouts { rows, .. } => return self.open_picker(rows),
            Body::Solution { advice, cost, .. } => {
                return self.project(
                    Film::new(&self.game.level, &self.game.position, &advice.path),
                    *cost,
                );
            }
            Body::Replay { level, path, cost, .. } => {
                return self.project(Film::new(level, level.layout().start(), path), *cost);
            }
            Body::Won(_)
            | Body::Top { .. }
            | Body::Named { .. }
            | Body::LoggedIn { .. }
            | Body::Forgotten { .. } => self.results = None,
            Body::Hint { advice, .. } => self.picked = advice.path.first().map(|step| step.piece),
            Body::Picked { piece, .. } => self.picked = Some(*piece),
            Body::Charset(_) => self.shown = Buffer::default(),
            Body::Started => self.log.clear(),
            _ => {}
        }
        let lines: Vec<String> = self.lines(|page| prose::words(page, reply));
        // Chat must not push a key away before it is written down, nor a stray press lose it.
        if matches!(reply.body, Body::Named { .. }) {
            self.overlay = Some(Overlay::Panel { lines: lines.clone(), first: 0 });
            return self.note(lines);
        }
        self.tell(lines);
    }

    fn open_picker(&mut self, levels: &[LevelRow]) {
        let mut lines = self.lines(|page| tables::layout_rows(page, levels)).into_iter();
        self.overlay = Some(Overlay::Picker {
            heading: lines.next().unwrap_or_default(),
            rows: levels.iter().map(|row| row.level.id.to_string()).zip(lines).collect(),
            chosen: levels.iter().position(|row| row.level.id == self.game.level.id).unwrap_or(0),
        });
    }

    fn project(&mut self, film: Film, cost: Cost) {
        self.overlay = Some(Overlay::Film(film));
        self.note(self.lines(|page| coach::charge(page, cost)));
    }

    pub fn event(&mut self, event: &Event) {
        let was_borrowed: bool = self.is_borrowed;
        if let Some(game) = events::game(event) {
            self.set_game(game, matches!(event, Event::Frame { .. }));
        }
        match event {
            Event::RaceProgress(rows) => return self.race.clone_from(rows),
            Event::RaceOver { .. } => {
                self.race.clear();
                return self.tell(self.lines(|page| events::words(page, event)));
            }
            Event::Frame { .. } if was_borrowed => return,
            Event::RaceBoard { .. } => {
                self.overlay = None;
                self.log.clear();
            }
            Event::Record { .. } => self.results = None,
            _ => {}
        }
        self.note(self.lines(|page| events::words(page, event)));
    }
}

fn is_precious(game: &GameView) -> bool {
    /// Fewer are played again sooner than a question is answered.
    const MOVES: u32 = 5;
    game.counts.moves >= MOVES && !game.is_solved
}
