//! What each reply and event does to the screen.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::paint::Shown;
use super::playback::Playback;
use super::{AtRisk, FullScreen, Hold, Overlay};
use crate::accounts::AccountReply;
use crate::accounts::preferences::{DisplayChange, PreferenceReply};
use crate::chat::ChatReply;
use crate::coach::{CoachReply, Coaching};
use crate::commands::{Event, Reply};
use crate::model::Cost;
use crate::play::sentences::layouts;
use crate::play::{GameReply, Listing, PlayReply, Selection};
use crate::presence::Notice;
use crate::render::{Cue, GameView, Render, Voice};
use crate::scores::{Replay, ScoresReply};
use crate::{coach, render};

impl FullScreen {
    pub fn reply(&mut self, reply: &Reply, voice: Voice) {
        if std::mem::replace(&mut self.voice, voice).lang != voice.lang {
            self.log.clear();
        }
        let shown = reply.inner();
        if let Some(game) = shown.board().or(shown.game()) {
            self.set_game(game, is_borrowed(reply, game));
        }
        if let Reply::Coach(CoachReply { help, .. }) = reply
            && let Some(cost) = help.paid()
        {
            self.at_risk.is_out_of_hints = cost == Cost::ThisGame { hints_left: 0 };
        }
        if self.take_in(reply).is_break() {
            return;
        }
        let lines = self.lines(|page| render::words(page, shown));
        match (reply, shown.cue()) {
            (
                Reply::Account(
                    AccountReply::Named { .. } | AccountReply::LoggedOut { login: Some(_), .. },
                ),
                _,
            ) => {
                self.open_panel(&lines, Hold::Events);
                self.note(lines);
            }
            // Bumping into the same piece twice needs saying once.
            (Reply::Refused(_) | Reply::Play(PlayReply::Game(_, GameReply::Refused(_))), _)
                if self.log.ends_with(&lines) => {}
            (_, Cue::GameOver) => {
                self.results = None;
                if lines.len() > self.log_rows() {
                    self.open_panel(&lines, Hold::Sliding);
                }
                self.note(lines);
            }
            (_, Cue::NewGame) => {
                self.log.clear();
                self.tell(lines);
            }
            _ => self.tell(lines),
        }
    }

    /// Makes any change to the screen that is particular to `reply`. Returns `Break` if that shows the
    /// reply, so that its sentences are not needed.
    fn take_in(&mut self, reply: &Reply) -> ControlFlow<()> {
        match reply {
            Reply::Play(PlayReply::Layouts(listing)) if !listing.is_empty() => {
                self.open_picker(listing);
                return ControlFlow::Break(());
            }
            Reply::Coach(CoachReply { game, help: Coaching::Solution { advice, cost, .. } }) => {
                self.play_back(Playback::new(&game.level, &game.position, &advice.path), *cost);
                return ControlFlow::Break(());
            }
            Reply::Scores(ScoresReply::Replay(_, replay)) => {
                let Replay { level, path, cost, .. } = &**replay;
                let playback = Playback::new(level, level.layout().start(), path);
                self.play_back(playback.with_pauses(replay.pauses()), *cost);
                return ControlFlow::Break(());
            }
            Reply::Coach(CoachReply { help: Coaching::Hint { advice, .. }, .. }) => {
                self.picked = advice.path.first().map(|step| step.piece)
            }
            Reply::Coach(CoachReply { help: Coaching::HintPiece { piece, .. }, .. })
            | Reply::Play(PlayReply::Game(_, GameReply::Picked { piece, .. })) => {
                self.picked = Some(*piece)
            }
            // Nothing of the last player's stays on the screen, or among the lines that can be recalled.
            Reply::Account(AccountReply::Forgotten(..) | AccountReply::LoggedOut { .. }) => {
                self.log.clear();
                (self.editor, self.overlay, self.results) = Default::default();
            }
            Reply::Account(AccountReply::Named { .. } | AccountReply::LoggedIn(..))
            | Reply::Scores(ScoresReply::Top { .. }) => self.results = None,
            Reply::Preference(PreferenceReply::Display(_, DisplayChange::Charset(_))) => {
                self.shown = Shown::default()
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn set_game(&mut self, game: &GameView, is_borrowed: bool) {
        if !Arc::ptr_eq(&game.level, &self.game.level) {
            self.picked = None;
            self.results = None;
        }
        if !is_borrowed {
            let is_out_of_hints =
                self.at_risk.is_out_of_hints && game.level.family == self.game.level.family;
            self.at_risk = AtRisk { is_out_of_hints, ..AtRisk::of(game) };
        }
        self.game = game.clone();
        self.is_borrowed = is_borrowed;
    }

    /// Opens a picker with the levels, and below them the packs.
    fn open_picker(&mut self, Listing { selection, rows, packs, .. }: &Listing) {
        /// The most levels or packs in the picker, which bounds a connection's memory. A search finds the
        /// rest.
        const MOST: usize = 500;
        let current = rows.iter().position(|row| row.level.id == self.game.level.id).unwrap_or(0);
        let first = current.saturating_sub(MOST / 2).min(rows.len().saturating_sub(MOST));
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
            chosen: current - first,
        });
    }

    fn play_back(&mut self, playback: Playback, cost: Cost) {
        self.overlay = Some(Overlay::Playback(playback));
        self.note(self.lines(|page| coach::sentences::write_cost(page, cost)));
    }

    pub fn event(&mut self, event: &Event) {
        let (was_borrowed, is_watched) = (self.is_borrowed, matches!(event, Event::Watched { .. }));
        if let Some(game) = event.game() {
            self.set_game(game, is_watched);
        }
        if matches!(event.cue(), Cue::Progress(_)) || (is_watched && was_borrowed) {
            return;
        }
        if let Event::Notice(Notice::Record { .. } | Notice::BestKnown { .. }) = event {
            self.results = None;
        }
        let lines = self.lines(|page| event.text(page));
        match event.cue() {
            _ if self.shows_a_key() => {}
            Cue::GameOver if lines.len() > self.log_rows() => {
                self.open_panel(&lines, Hold::Sliding)
            }
            Cue::Interruption => {
                self.overlay = None;
                self.log.clear();
            }
            _ => {}
        }
        self.note(lines);
    }
}

/// Returns whether the `game` in `reply` is not the one that the player's next move is in.
fn is_borrowed(reply: &Reply, game: &GameView) -> bool {
    let is_left = game.level.kind.rules().is_some_and(|rules| rules.returns_to_own_game);
    match reply {
        Reply::Chat(ChatReply::Watching(..))
        | Reply::Coach(CoachReply { help: Coaching::ReviewAt { .. }, .. }) => true,
        Reply::Coach(CoachReply { help: Coaching::Review { is_past, .. }, .. }) => {
            is_left || *is_past
        }
        _ => is_left && reply.inner().cue() == Cue::GameOver,
    }
}
