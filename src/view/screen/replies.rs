//! What each reply and event does to the screen.

#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use super::paint::Shown;
use super::{FullScreen, Hold, Overlay, Playback, Stakes};
use crate::lobby::{GameView, Notice};
use crate::model::{Cost, LevelKind};
use crate::session::{Event, GameReply, Listing, Reply, Selection};
use crate::view::Voice;
use crate::view::text::{coach, events, layouts, replies};

/// Where a reply's words go.
enum Words {
    /// The screen shows it some other way.
    Nowhere,
    /// To the log, or to a panel if they are too long for that.
    Log,
    /// Bumping into the same piece twice needs saying once.
    LogOnce,
    Victory,
    Key,
}

impl FullScreen {
    pub fn reply(&mut self, reply: &Reply, voice: Voice) {
        if std::mem::replace(&mut self.voice, voice).lang != voice.lang {
            self.log.clear();
        }
        let words = self.take_in(reply);
        let lines = |screen: &Self| screen.lines(|page| replies::words(page, reply));
        match words {
            Words::Nowhere => {}
            Words::Log => self.tell(lines(self)),
            Words::LogOnce if self.log.ends_with(&lines(self)) => {}
            Words::LogOnce => self.tell(lines(self)),
            Words::Victory | Words::Key => {
                let lines = lines(self);
                if let Words::Key = words {
                    self.open_panel(&lines, Hold::Events);
                } else if lines.len() > self.log_rows() {
                    self.open_panel(&lines, Hold::Sliding);
                }
                self.note(lines);
            }
        }
    }

    #[rustfmt::skip]
    fn take_in(&mut self, reply: &Reply) -> Words {
        use Reply::*;
        match reply {
            Game(game, reply) => return self.take_in_game(game, reply),
            Refused(_) => return Words::LogOnce,
            Layouts(listing) if listing.is_empty() => {}
            Layouts(listing) => {
                self.open_picker(listing);
                return Words::Nowhere;
            }
            Named { .. } => {
                self.results = None;
                return Words::Key;
            }
            Top { .. } | Forgotten(_) => self.results = None,
            TopAll(_) | TopRace(_) | Stats(_) | ConfirmForget(_) | Exported(_) | Saved { .. }
            | Saves(_) | Who { .. } | Said { .. } | Ignoring(_) | Unignoring(_) | Quiet(_)
            | Private(_) | RaceOpened { .. } | Joined(_) | Going(_) | Keys(_) | Help(_) | Bye(_)
            | TopPuzzle(..) | TopSprint { .. } | Shared(_) | News(_) | Told { .. } | Bot
            | Reported(_) | Contest(_) | TopPack(..) | TopContest(..) => {}
        }
        Words::Log
    }

    #[rustfmt::skip]
    fn take_in_game(&mut self, game: &GameView, reply: &GameReply) -> Words {
        use GameReply::*;
        let game = replies::board_after(game, reply);
        let is_raced = game.level.kind == LevelKind::Race && matches!(reply, Won(_) | Review { .. });
        self.set_game(game, is_raced || matches!(reply, Watching(_) | ReviewAt { .. }));
        match reply {
            Refused(_) => return Words::LogOnce,
            Solution { advice, cost, .. } => {
                return self.play_back(Playback::new(&game.level, &game.position, &advice.path), *cost);
            }
            Replay { level, path, cost, .. } => {
                return self.play_back(Playback::new(level, level.layout().start(), path), *cost);
            }
            Won(_) => {
                self.results = None;
                return Words::Victory;
            }
            LoggedIn { .. } => self.results = None,
            Hint { advice, .. } => self.picked = advice.path.first().map(|step| step.piece),
            Picked { piece, .. } | HintPiece { piece, .. } => self.picked = Some(*piece),
            Charset(_) => self.shown = Shown::default(),
            Started | Resumed | Dealt { .. } => self.log.clear(),
            Greeting { .. } | Board | Restarted | Undone(_) | Redone(_) | History(_) | Review { .. }
            | ReviewAt { .. } | Loaded | Watching(_) | Unwatched | LeftRace | Lang | OutputFormat(_)
            | Color(_) | Arrows | GaveUp(_) | LeftSprint => {}
        }
        Words::Log
    }

    fn set_game(&mut self, game: &GameView, is_borrowed: bool) {
        if !Arc::ptr_eq(&game.level, &self.game.level) {
            self.picked = None;
            self.results = None;
        }
        if !is_borrowed {
            self.stakes = Stakes::of(game);
        }
        self.game = game.clone();
        self.is_borrowed = is_borrowed;
    }

    /// The levels, and below them the packs.
    fn open_picker(&mut self, Listing { selection, rows, packs, .. }: &Listing) {
        /// Bounds a connection's memory. Words find the rest.
        const MOST: usize = 500;
        let in_hand = rows.iter().position(|row| row.level.id == self.game.level.id).unwrap_or(0);
        let first = in_hand.saturating_sub(MOST / 2).min(rows.len().saturating_sub(MOST));
        let levels = &rows[first..rows.len().min(first + MOST)];
        let packs =
            if *selection == Selection::OnePack { &[] } else { &packs[..packs.len().min(MOST)] };
        let mut level_lines = self.lines(|page| layouts::level_rows(page, levels));
        let mut pack_lines = self.lines(|page| layouts::pack_rows(page, packs));
        let headings = [level_lines.remove(0), pack_lines.remove(0)];
        let plays = levels.iter().map(|row| format!("play {}", row.level.id));
        let lists = packs.iter().map(|row| format!("layouts {}", row.pack.id));
        self.overlay = Some(Overlay::Picker {
            heading: headings[usize::from(levels.is_empty())].clone(),
            rows: plays.zip(level_lines).chain(lists.zip(pack_lines)).collect(),
            chosen: in_hand - first,
        });
    }

    fn play_back(&mut self, playback: Playback, cost: Cost) -> Words {
        self.overlay = Some(Overlay::Playback(playback));
        self.note(self.lines(|page| coach::charge(page, cost)));
        Words::Nowhere
    }

    pub fn event(&mut self, event: &Event) {
        let was_borrowed = self.is_borrowed;
        if let Some(game) = event.game() {
            self.set_game(game, matches!(event, Event::Watched { .. }));
        }
        match event {
            // The side panel has the counts.
            Event::Notice(Notice::RaceProgress(..)) => return,
            Event::Notice(Notice::RaceOver { .. } | Notice::SprintOver(_)) => {
                let lines = self.lines(|page| events::words(page, event));
                // A key that slides may still be held down.
                if lines.len() > self.log_rows() && !self.shows_a_key() {
                    self.open_panel(&lines, Hold::Sliding);
                }
                return self.note(lines);
            }
            Event::Notice(Notice::Record { .. } | Notice::BestKnown { .. }) => self.results = None,
            Event::Watched { .. } if was_borrowed => return,
            Event::RaceStart { .. } if !self.shows_a_key() => {
                self.overlay = None;
                self.log.clear();
            }
            Event::Welcome(_)
            | Event::Working
            | Event::Here
            | Event::Dismissed(_)
            | Event::SeenOff(..)
            | Event::Watched { .. }
            | Event::RaceStart { .. }
            | Event::Returned(_)
            | Event::Notice(
                Notice::Chat { .. }
                | Notice::Message(_)
                | Notice::Announcement(_)
                | Notice::Renamed(..)
                | Notice::Contest(..)
                | Notice::ContestCalledOff(_)
                | Notice::WatchEnded { .. }
                | Notice::RaceOpened { .. }
                | Notice::RaceLineup { .. }
                | Notice::Countdown(_)
                | Notice::RaceFinish { .. },
            ) => {}
        }
        self.note(self.lines(|page| events::words(page, event)));
    }
}
