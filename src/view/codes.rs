//! The names of refusals and events in JSON mode. Programs rely on them, so none may change.

use crate::analysis::Unavailable;
use crate::formats::notation::NotationError;
use crate::lobby::{Dismissal, Event, RaceError, WatchError};
use crate::session::Refusal;

pub fn refusal(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::LineTooLong => "line_too_long",
        Refusal::Garbled => "bad_encoding",
        Refusal::UnknownCommand { .. } => "unknown_command",
        Refusal::NoSingleKeys
        | Refusal::NoTerminal
        | Refusal::NoLineMode
        | Refusal::WrongScreen => "wrong_screen",
        Refusal::Usage(_) => "usage",
        Refusal::Notation(NotationError::NoSuchPiece(_)) => "no_such_piece",
        Refusal::Notation(_) => "bad_move",
        Refusal::Blocked { .. } => "blocked",
        Refusal::GameOver => "game_over",
        Refusal::GameTooLong => "game_too_long",
        Refusal::NothingToUndo => "nothing_to_undo",
        Refusal::NothingToRedo => "nothing_to_redo",
        Refusal::NothingToReview(_) => "nothing_to_review",
        Refusal::NoSuchLayout { .. } => "no_such_layout",
        Refusal::NotRanked => "not_ranked",
        Refusal::AllSolved => "all_solved",
        Refusal::Unreadable { .. } => "bad_layout",
        Refusal::Incomplete { .. } => "incomplete",
        Refusal::StartsSolved => "starts_solved",
        Refusal::NoCode => "no_code",
        Refusal::NeedsName => "needs_name",
        Refusal::SavesFull => "saves_full",
        Refusal::NoSuchSave => "no_such_save",
        Refusal::HintsOff => "hints_off",
        Refusal::Solver(Unavailable::Busy) => "busy",
        Refusal::Solver(Unavailable::TooHard) => "too_hard",
        Refusal::Solver(Unavailable::Unsolvable) => "unsolvable",
        Refusal::BadName(_) => "bad_name",
        Refusal::NameTaken(_) => "name_taken",
        Refusal::BadLogin => "bad_login",
        Refusal::Banned => "banned",
        Refusal::Muted => "muted",
        Refusal::TooFast | Refusal::TooManyPlayers => "too_fast",
        Refusal::NoSuchPlayer(_) | Refusal::Watch(WatchError::NotHere) => "no_such_player",
        Refusal::NoResult(_) => "no_result",
        Refusal::DailyHidden | Refusal::Watch(WatchError::Hidden | WatchError::Private) => "hidden",
        Refusal::Watch(_) => "cannot_watch",
        Refusal::Race(RaceError::NoSuchRace) => "no_such_race",
        Refusal::Race(RaceError::Started) => "race_started",
        Refusal::Race(RaceError::Full | RaceError::TooMany) => "race_full",
        Refusal::Race(RaceError::NotHost) => "not_host",
        Refusal::Race(RaceError::NotRacing) => "not_racing",
        Refusal::Race(RaceError::AlreadyRacing) => "racing",
        Refusal::Storage => "storage",
    }
}

pub fn event(event: &Event) -> &'static str {
    match event {
        Event::Working => "working",
        Event::Dismissed(Dismissal::Left) => "bye",
        Event::Dismissed(Dismissal::Shutdown) => "shutdown",
        Event::Dismissed(Dismissal::TakenOver) => "taken_over",
        Event::Dismissed(Dismissal::Kicked) => "kicked",
        Event::Dismissed(Dismissal::Banned) => "banned",
        Event::Dismissed(Dismissal::Flooded) => "flooded",
        Event::Dismissed(Dismissal::Idle) => "idle",
        Event::Dismissed(Dismissal::Full | Dismissal::Crowded) => "full",
        Event::Chat { .. } => "chat",
        Event::Announcement(_) => "announcement",
        Event::Record { .. } => "record",
        Event::Frame { .. } => "watch",
        Event::WatchEnded { .. } => "watch_ended",
        Event::RaceOpened { .. } => "race_opened",
        Event::RaceLineup { .. } => "race_lineup",
        Event::Countdown(_) => "countdown",
        Event::RaceStarted(_) | Event::RaceBoard { .. } => "race_start",
        Event::RaceProgress(_) => "race_progress",
        Event::RaceFinish { .. } => "race_finish",
        Event::RaceOver { .. } => "race_over",
        Event::Returned(_) => "returned",
    }
}
