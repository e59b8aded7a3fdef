//! A reply as a person reads it.

#![deny(clippy::wildcard_enum_match_arm)]

use super::board::BoardWriter;
use super::{
    account, bad_moves, coach, company, contests, events, help, layouts, news, play, preferences,
    racing, refusal, tables, trials, victory,
};
use crate::lobby::GameView;
use crate::session::{GameReply, MoveRefusal, Reply, Standing};
use crate::view::page::{Page, say};

pub fn write(page: &mut Page<'_>, boards: &mut BoardWriter, reply: &Reply) {
    if let Reply::Game(game, reply) = reply {
        if let GameReply::Greeting { name, motd, .. } = reply {
            play::welcome(page, name, motd.lines(page.voice.lang));
        }
        if shows_board(reply) {
            boards.draw(page, board_after(game, reply));
        }
    }
    words(page, reply);
}

/// In a sprint, a win goes straight to the next board.
pub fn board_after<'a>(game: &'a GameView, reply: &'a GameReply) -> &'a GameView {
    if let GameReply::Won(victory) = reply
        && let Standing::Sprinted { next } = &victory.standing
    {
        return next;
    }
    game
}

/// Whether the board has changed or was asked for. Otherwise it would only push the words away.
#[rustfmt::skip]
fn shows_board(reply: &GameReply) -> bool {
    use GameReply::*;
    match reply {
        Refused(MoveRefusal::Blocked { taken: steps, .. }) | Picked { moved: steps, .. } => *steps > 0,
        Refused(_) | History(_) | Replay { .. } | Review { .. } | Hint { .. } | Solution { .. }
        | HintPiece { .. } | GaveUp(_) | LeftSprint => false,
        Greeting { .. } | Board | Started | Restarted | Undone(_) | Redone(_) | Won(_)
        | ReviewAt { .. } | LoggedIn { .. } | Loaded | Watching(_) | Unwatched | LeftRace | Lang
        | OutputFormat(_) | Color(_) | Charset(_) | Arrows
        | Dealt { .. } | Resumed => true,
    }
}

/// All of a reply but its board.
pub fn words(page: &mut Page<'_>, reply: &Reply) {
    match reply {
        Reply::Refused(refused) => refusal::explain(page, refused),
        Reply::Game(game, reply) => {
            about_game(page, game, reply);
            play::resumable(page, game);
        }

        Reply::Layouts(listing) => layouts::list(page, listing),
        Reply::Contest(contest) => contests::show(page, contest),
        Reply::Top { level, metric, table } => tables::top(page, level, *metric, table),
        Reply::TopAll(table) => tables::top_all(page, table),
        Reply::TopPack(pack, table) => tables::top_pack(page, pack, table),
        Reply::TopContest(summary, table) => contests::top(page, summary, table),
        Reply::TopRace(table) => tables::top_race(page, table),
        Reply::TopPuzzle(league, table) => tables::top_puzzle(page, *league, table),
        Reply::TopSprint { league, is_all_time, sprints } => {
            tables::top_sprint(page, *league, *is_all_time, sprints)
        }
        Reply::Stats(profile) => company::stats(page, profile),
        Reply::Shared(boast) => news::boast(page, boast),
        Reply::News(news) => {
            news::missed(page, news, usize::MAX);
            news::to_play(page, news);
        }
        Reply::Told { name, is_here } => company::told(page, name, *is_here),
        Reply::Bot => trials::bot(page),

        Reply::Named { name, key, was_named, ties_ssh_key } => {
            account::named(page, name, key);
            if *was_named {
                account::old_key_ended(page);
            }
            if *ties_ssh_key {
                account::ssh_key_tied(page);
            }
        }
        Reply::ConfirmForget(name) => account::confirm_forget(page, name),
        Reply::Forgotten(name) => account::forgotten(page, name),
        Reply::Exported(text) => account::exported(page, text),
        Reply::Saved { slot, is_replacing } => account::saved(page, slot, *is_replacing),
        Reply::Saves(saves) => tables::saves(page, saves),

        Reply::Who(players) => tables::who(page, players),
        Reply::Said { name, text } => events::chat(page, name, text),
        Reply::Ignoring(name) => company::ignoring(page, name),
        Reply::Unignoring(name) => company::unignoring(page, name),
        Reply::Reported(name) => company::reported(page, name),
        Reply::Quiet(is_on) => preferences::quiet(page, *is_on),
        Reply::Private(is_on) => preferences::private(page, *is_on),
        Reply::RaceOpened { race, host, is_announced } => {
            racing::opened(page, host, race, *is_announced)
        }
        Reply::Joined(race) => racing::joined(page, race.optimum),
        Reply::Going(race) => racing::going(page, race.pace),

        Reply::Keys(_) => {}
        Reply::Help(None) => help::overview(page),
        Reply::Help(Some(name)) => help::command(page, name),
        Reply::Bye(pass) => {
            if let Some(pass) = pass {
                play::way_back(page, pass);
            }
            play::goodbye(page);
        }
    }
}

fn about_game(page: &mut Page<'_>, game: &GameView, reply: &GameReply) {
    match reply {
        GameReply::Refused(refused) => bad_moves::explain(page, game, refused),
        GameReply::Greeting { easiest, contest, .. } => {
            play::first_steps(page, game, easiest.as_ref(), contest.as_deref())
        }
        GameReply::Board => {}
        GameReply::Arrows => play::arrows(page, game),
        GameReply::Dealt { is_again } => trials::dealt(page, game, *is_again),
        GameReply::GaveUp(settled) => trials::settled(page, game, settled),
        GameReply::LeftSprint => say!(page, "You have stopped.", "已停止冲刺。"),
        GameReply::Resumed => play::resumed(page, game),
        GameReply::HintPiece { piece, cost } => coach::hint_piece(page, game, *piece, *cost),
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
        GameReply::Review { review, cost, withheld, .. } => {
            coach::review(page, game, review, *withheld);
            coach::charge(page, *cost);
        }
        GameReply::ReviewAt { next, advice, was_best, cost } => {
            coach::review_at(page, game, next, advice, *was_best, *cost)
        }
        GameReply::Replay { name, level, path, cost } => {
            company::replay(page, name, level, path, *cost)
        }

        GameReply::LoggedIn {
            name,
            is_resumed,
            race_left,
            displaced,
            ties_ssh_key,
            struck,
            news,
        } => {
            account::logged_in(page, name, *is_resumed, *race_left, displaced.as_ref());
            if *struck > 0 {
                account::wins_struck(page, *struck);
            }
            if *ties_ssh_key {
                account::ssh_key_tied(page);
            }
            trials::terms(page, game);
            if let Some(news) = news {
                news::missed(page, news, news::AT_LOGIN);
                if !game.is_attempt() {
                    news::to_play(page, news);
                }
            }
        }
        GameReply::Loaded => play::loaded(page, game),
        GameReply::Watching(name) => events::watching(page, name),
        GameReply::Unwatched | GameReply::LeftRace => company::back(page),

        GameReply::Lang => preferences::lang(page, game),
        GameReply::OutputFormat(format) => preferences::format(page, *format),
        GameReply::Color(is_on) => preferences::color(page, *is_on),
        GameReply::Charset(charset) => preferences::charset(page, *charset),
    }
}
