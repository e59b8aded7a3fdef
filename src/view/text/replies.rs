//! A reply as a person reads it.

#![deny(clippy::wildcard_enum_match_arm)]

use super::board::BoardWriter;
use super::{
    account, bad_moves, coach, company, events, help, play, preferences, refusal, tables, victory,
};
use crate::lobby::GameView;
use crate::session::{GameReply, MoveRefusal, Reply};
use crate::view::page::Page;

pub fn write(page: &mut Page<'_>, boards: &mut BoardWriter, reply: &Reply) {
    if let Reply::Game(game, reply) = reply {
        if let GameReply::Greeting { name, motd, .. } = reply {
            play::welcome(page, name, motd);
        }
        if shows_board(reply) {
            boards.draw(page, game);
        }
    }
    words(page, reply);
}

/// Whether the board has changed or was asked for. Otherwise it would only push the words away.
#[rustfmt::skip]
fn shows_board(reply: &GameReply) -> bool {
    use GameReply::*;
    match reply {
        Refused(MoveRefusal::Blocked { taken: steps, .. }) | Picked { moved: steps, .. } => *steps > 0,
        Refused(_) | History(_) | Replay { .. } | Review { .. } | Hint { .. } | Solution { .. } => false,
        Greeting { .. } | Board | Started | Restarted | Undone(_) | Redone(_) | Won(_)
        | ReviewAt { .. } | LoggedIn { .. } | Loaded | Watching(_) | Unwatched | LeftRace | Lang
        | Mode(_) | Color(_) | Charset(_) => true,
    }
}

/// All of a reply but its board.
pub fn words(page: &mut Page<'_>, reply: &Reply) {
    match reply {
        Reply::Refused(refused) => refusal::explain(page, refused),
        Reply::Game(game, reply) => about_game(page, game, reply),

        Reply::Layouts { rows, page: number } => tables::layouts(page, rows, *number),
        Reply::Top { level, metric, table } => tables::top(page, level, *metric, table),
        Reply::TopAll(table) => tables::top_all(page, table),
        Reply::TopRace(table) => tables::top_race(page, table),
        Reply::Stats { name, stats } => company::stats(page, name, stats),

        Reply::Named { name, key, was_named, ties_credential } => {
            account::named(page, name, key);
            if *was_named {
                account::old_key_ended(page);
            }
            if *ties_credential {
                account::ssh_key_tied(page);
            }
        }
        Reply::ConfirmForget(name) => account::confirm_forget(page, name),
        Reply::Forgotten(name) => account::forgotten(page, name),
        Reply::Exported(text) => account::exported(page, text),
        Reply::Saved { slot, is_replacing } => account::saved(page, slot, *is_replacing),
        Reply::Saves(saves) => tables::saves(page, saves),

        Reply::Who(visitors) => tables::who(page, visitors),
        Reply::Said { name, text } => events::chat(page, name, text),
        Reply::Ignoring(name) => company::ignoring(page, name),
        Reply::Unignoring(name) => company::unignoring(page, name),
        Reply::Quiet(is_on) => preferences::quiet(page, *is_on),
        Reply::Private(is_on) => preferences::private(page, *is_on),
        Reply::RaceOpened { race, host, is_announced } => {
            company::race_opened(page, host, race.optimum, *is_announced)
        }
        Reply::Joined(race) => company::joined(page, race.optimum),
        Reply::Going(race) => company::going(page, race.pace),

        Reply::Keys(_) => {}
        Reply::Help(None) => help::overview(page),
        Reply::Help(Some(verb)) => help::command(page, *verb),
        Reply::Bye => play::goodbye(page),
    }
}

fn about_game(page: &mut Page<'_>, game: &GameView, reply: &GameReply) {
    match reply {
        GameReply::Refused(refused) => bad_moves::explain(page, game, refused),
        GameReply::Greeting { easiest, .. } => play::first_steps(page, game, easiest.as_ref()),
        GameReply::Board => {}
        GameReply::Picked { piece, .. } => play::picked(page, game, *piece),
        GameReply::Started => play::started(page, game),
        GameReply::Restarted => play::restarted(page, game),
        GameReply::Undone(moves) => play::undone(page, game, *moves),
        GameReply::Redone(moves) => play::redone(page, *moves),
        GameReply::History(path) => play::history(page, game, path),
        GameReply::Won(won) => victory::announce(page, game, won),

        GameReply::Hint { advice, continues, cost } => {
            coach::hint(page, game, advice, *continues, *cost)
        }
        GameReply::Solution { advice, shows_boards, cost } => {
            coach::solution(page, game, advice, *shows_boards, *cost)
        }
        GameReply::Review { review, cost } => coach::review(page, game, review, *cost),
        GameReply::ReviewAt { next, advice, was_best, cost } => {
            coach::review_at(page, game, next, advice, *was_best, *cost)
        }
        GameReply::Replay { name, level, path, cost } => {
            company::replay(page, name, level, path, *cost)
        }

        GameReply::LoggedIn { name, is_resumed, race_left, displaced, ties_credential, struck } => {
            account::logged_in(page, name, *is_resumed, *race_left, displaced.as_ref());
            if *struck > 0 {
                account::wins_struck(page, *struck);
            }
            if *ties_credential {
                account::ssh_key_tied(page);
            }
        }
        GameReply::Loaded => play::loaded(page, game),
        GameReply::Watching(name) => events::watching(page, name),
        GameReply::Unwatched | GameReply::LeftRace => company::back(page),

        GameReply::Lang => preferences::lang(page, game),
        GameReply::Mode(mode) => preferences::mode(page, *mode),
        GameReply::Color(is_on) => preferences::color(page, *is_on),
        GameReply::Charset(charset) => preferences::charset(page, *charset),
    }
}
