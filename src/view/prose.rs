//! A reply as a person reads it.

use super::board::Easel;
use super::page::Page;
use super::{account, coach, company, events, help, play, preferences, refusal, tables, victory};
use crate::session::{Body, Refusal, Reply};

pub fn reply(page: &mut Page<'_>, easel: &mut Easel, reply: &Reply) {
    if let Body::Greeting { name, motd, .. } = &reply.body {
        play::welcome(page, name, motd);
    }
    if let Some(game) = reply.game.as_ref().filter(|_| shows_board(&reply.body)) {
        easel.draw(page, game);
    }
    words(page, reply);
}

/// Whether the board has changed or was asked for. Otherwise it would only push the words away.
fn shows_board(body: &Body) -> bool {
    match body {
        Body::Refused(Refusal::Blocked { taken: steps, .. })
        | Body::Picked { moved: steps, .. } => *steps > 0,
        Body::Refused(_)
        | Body::History(_)
        | Body::Replay { .. }
        | Body::Review { .. }
        | Body::Hint { .. }
        | Body::Solution { .. } => false,
        _ => true,
    }
}

/// All of a reply but its board.
pub fn words(page: &mut Page<'_>, Reply { body, game }: &Reply) {
    match (body, game) {
        (Body::Board | Body::Keys(_), _) => {}
        (Body::Refused(refused), _) => refusal::explain(page, refused, game.as_ref()),
        (Body::Help(None), _) => help::overview(page),
        (Body::Help(Some(verb)), _) => help::command(page, *verb),
        (Body::Bye, _) => play::goodbye(page),

        (Body::Layouts { rows, page: number }, _) => tables::layouts(page, rows, *number),
        (Body::Top { level, metric, table }, _) => tables::top(page, level, *metric, table),
        (Body::TopAll(table), _) => tables::top_all(page, table),
        (Body::TopRace(table), _) => tables::top_race(page, table),
        (Body::Saves(rows), _) => tables::saves(page, rows),
        (Body::Who { rows, players, page: number, pages }, _) => {
            tables::who(page, rows, *players, *number, *pages)
        }

        (Body::Named { name, key, was_named, is_durable, has_ssh_key }, _) => {
            account::named(page, name, key, *was_named, *is_durable);
            account::ssh_key_tied(page, *has_ssh_key);
        }
        (Body::LoggedIn { name, is_resumed, race_left, displaced, ties_ssh_key }, _) => {
            account::logged_in(page, name, *is_resumed, *race_left, displaced.as_ref());
            account::ssh_key_tied(page, *ties_ssh_key);
        }
        (Body::ConfirmForget(name), _) => account::confirm_forget(page, name),
        (Body::Forgotten { name, is_durable }, _) => account::forgotten(page, name, *is_durable),
        (Body::Saved { slot, is_replacing, is_durable }, _) => {
            account::saved(page, slot, *is_replacing, *is_durable)
        }
        (Body::Exported(text), _) => account::exported(page, text),

        (Body::Mode(mode), _) => preferences::mode(page, *mode),
        (Body::Color(is_on), _) => preferences::color(page, *is_on),
        (Body::Charset(charset), _) => preferences::charset(page, *charset),
        (Body::Quiet(is_on), _) => preferences::quiet(page, *is_on),
        (Body::Private(is_on), _) => preferences::private(page, *is_on),

        (Body::Stats { name, stats }, _) => company::stats(page, name, stats),
        (Body::Replay { name, level, path, cost }, _) => {
            company::replay(page, name, level, path, *cost)
        }
        (Body::Said { name, text }, _) => events::chat(page, name, text),
        (Body::Ignoring { name, is_ignored }, _) => company::ignoring(page, name, *is_ignored),
        (Body::Watching(name), _) => events::watching(page, name),
        (Body::Unwatched | Body::LeftRace, _) => company::back(page),
        (Body::RaceOpened { host, moves, is_announced }, _) => {
            company::race_opened(page, host, *moves, *is_announced)
        }
        (Body::Joined { moves }, _) => company::joined(page, *moves),
        (Body::Going { pace }, _) => company::going(page, *pace),

        // The rest always come with their game.
        (_, None) => {}
        (Body::Greeting { easiest, .. }, Some(game)) => {
            play::first_steps(page, game, easiest.as_ref())
        }
        (Body::Lang, Some(game)) => preferences::lang(page, game),
        (Body::Picked { piece, .. }, Some(game)) => play::picked(page, game, *piece),
        (Body::Started, Some(game)) => play::started(page, game),
        (Body::Loaded, Some(game)) => play::loaded(page, game),
        (Body::Restarted, Some(game)) => play::restarted(page, game),
        (Body::Undone(moves), Some(game)) => play::undone(page, game, *moves),
        (Body::Redone(moves), _) => play::redone(page, *moves),
        (Body::History(path), Some(game)) => play::history(page, game, path),
        (Body::Won(won), Some(game)) => victory::announce(page, game, won),
        (Body::Hint { advice, continues, cost }, Some(game)) => {
            coach::hint(page, game, advice, *continues, *cost)
        }
        (Body::Solution { advice, shows_boards, cost }, Some(game)) => {
            coach::solution(page, game, advice, *shows_boards, *cost)
        }
        (Body::Review { review, cost }, Some(game)) => coach::review(page, game, review, *cost),
        (Body::ReviewAt { next, advice, was_best, cost }, Some(game)) => {
            coach::review_at(page, game, next, advice, *was_best, *cost)
        }
    }
}
