//! Full-screen play. It shows the same replies and events as line mode, and turns keys into the
//! same lines, so it holds no rule and no command of its own.

mod blocks;
mod draw;
mod editor;
mod input;

use std::collections::VecDeque;
use std::sync::Arc;

use ratatui_core::buffer::Buffer;

use super::page::Page;
use super::{board, coach, events, prose, tables};
use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::leaderboard::Table;
use crate::lobby::{Event, GameView, RacerRow};
use crate::puzzle::{Direction, PieceId, Position, Step};
use crate::session::{Body, Lang, Reply, Standing};
use crate::store::Best;
use blocks::Viewport;
use editor::Editor;

/// The alternate screen, no wrapping, no cursor, and mouse clicks reported.
const OPEN: &str = "\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?1000h\x1b[?1006h";
const CLOSE: &str = "\x1b[0m\x1b[?1006l\x1b[?1000l\x1b[?25h\x1b[?7h\x1b[?1049l\r\n";
/// Rows for messages and chat. A longer reply opens a panel.
const LOG_ROWS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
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

/// A solution being played out.
struct Film {
    level: Arc<Level>,
    position: Position,
    path: Vec<Step>,
    played: usize,
    is_paused: bool,
    /// When the last step was shown.
    stepped: Option<Timestamp>,
}

impl Film {
    fn step(&mut self, is_forward: bool) {
        let (step, played) = match (is_forward, self.played) {
            (true, played) if played < self.path.len() => (self.path[played], played + 1),
            (false, played @ 1..) => (self.path[played - 1].reversed(), played - 1),
            _ => return,
        };
        self.position.slide(self.level.layout(), step);
        self.played = played;
    }
}

pub struct FullScreen {
    is_open: bool,
    game: GameView,
    /// Whether `game` is another player's, or a past position.
    is_borrowed: bool,
    picked: Option<PieceId>,
    /// The piece number being typed.
    digits: Option<u32>,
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

    pub fn open(out: &mut String, game: GameView, motd: Arc<[String]>) -> Self {
        out.push_str(OPEN);
        let mut screen: Self = Self {
            is_open: true,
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
        screen.note(motd.to_vec());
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
        (self.game, self.is_borrowed) = (game.clone(), is_borrowed);
    }

    fn lines(&self, lang: Lang, write: impl FnOnce(&mut Page<'_>)) -> Vec<String> {
        let mut out: String = String::new();
        let mut page: Page<'_> = Page::new(&mut out, lang);
        page.width = if self.shown.area.width > 20 {
            usize::from(self.shown.area.width) - 1
        } else {
            page.width
        };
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

    fn project(&mut self, level: &Arc<Level>, from: &Position, path: &[Step]) {
        let film: Film = Film {
            level: Arc::clone(level),
            position: from.clone(),
            path: path.to_vec(),
            played: 0,
            is_paused: false,
            stepped: None,
        };
        self.overlay = Some(Overlay::Film(film));
    }

    pub fn reply(&mut self, reply: &Reply, lang: Lang) {
        if let Some(game) = &reply.game {
            let has_raced: bool = matches!(&reply.body, Body::Won(won) if matches!(won.standing, Standing::Raced { .. }));
            self.set_game(
                game,
                has_raced || matches!(reply.body, Body::Watching(_) | Body::ReviewAt { .. }),
            );
        }
        match &reply.body {
            Body::Won(_) | Body::Named { .. } | Body::LoggedIn { .. } | Body::Forgotten { .. } => {
                self.results = None
            }
            Body::Hint { best, .. } => self.picked = best.first().map(|step| step.piece),
            Body::Picked { piece, .. } => self.picked = Some(*piece),
            Body::Charset(_) => self.shown = Buffer::default(),
            _ => {}
        }
        let lines: Vec<String> = self.lines(lang, |page| match &reply.body {
            Body::Solution { cost, .. } | Body::Replay { cost, .. } => coach::charge(page, *cost),
            Body::Layouts { rows, .. } => tables::layout_rows(page, rows),
            Body::Started | Body::Lang => {
                board::goal(page, self.game.level.layout());
                prose::stakes(page, &self.game);
            }
            _ => prose::words(page, reply),
        });
        match &reply.body {
            Body::Layouts { rows, .. } => {
                let chosen: usize =
                    rows.iter().position(|row| row.level.id == self.game.level.id).unwrap_or(0);
                let mut lines = lines.into_iter();
                let heading: String = lines.next().unwrap_or_default();
                let rows: Vec<(String, String)> =
                    rows.iter().map(|row| row.level.id.to_string()).zip(lines).collect();
                return self.overlay = Some(Overlay::Picker { heading, rows, chosen });
            }
            // Chat must not push a key away before it is written down, nor a stray press lose it.
            Body::Named { .. } => {
                self.note(lines.clone());
                return self.overlay = Some(Overlay::Panel { lines, first: 0 });
            }
            Body::Solution { path, .. } => {
                self.project(&Arc::clone(&self.game.level), &self.game.position.clone(), path)
            }
            Body::Replay { level, path, .. } => self.project(level, level.layout().start(), path),
            Body::Started => self.log.clear(),
            _ => {}
        }
        self.tell(lines);
    }

    pub fn event(&mut self, event: &Event, lang: Lang) {
        let was_borrowed: bool = self.is_borrowed;
        if let Some(game) = events::game(event) {
            self.set_game(game, matches!(event, Event::Frame { .. }));
        }
        match event {
            Event::RaceProgress(rows) => return self.race.clone_from(rows),
            Event::Frame { .. } if was_borrowed => return,
            Event::RaceBoard { .. } => self.overlay = None,
            Event::Record { .. } => self.results = None,
            _ => {}
        }
        let lines: Vec<String> = self.lines(lang, |page| events::words(page, event));
        if matches!(event, Event::RaceOver { .. }) { self.tell(lines) } else { self.note(lines) }
    }
}
