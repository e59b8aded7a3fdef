//! What the server says unasked.

#![deny(clippy::wildcard_enum_match_arm)]

use super::racing::{self, racer};
use super::{board, contests, news, play, tables, trials};
use crate::lobby::{Dismissal, Notice, WatchEnd};
use crate::model::{Account, Name, Term};
use crate::puzzle::Metric;
use crate::session::Event;
use crate::text::Plain;
use crate::view::page::{Page, say, wrap};
use crate::view::phrases;

/// All of an event but its board.
pub fn words(page: &mut Page<'_>, event: &Event) {
    match event {
        Event::Welcome(welcome) => {
            let name = &welcome.account.name;
            say!(page, "You are {name}.", "你是 {name}。");
            if welcome.has_returned.is_none() {
                say!(
                    page,
                    "The server cannot use its database just now, so you are a guest for now.",
                    "服务器暂时无法使用数据库，你暂时是游客。"
                );
            }
        }
        Event::Working => say!(page, "Still working...", "仍在处理，请稍候..."),
        Event::Here => say!(page, "* Yes, the server is here.", "* 服务器在线。"),
        Event::Dismissed(reason) => dismissal(page, *reason),
        Event::SeenOff(reason, pass) => {
            play::way_back(page, pass);
            dismissal(page, *reason);
        }
        Event::Notice(told) => notice(page, told),
        Event::Watched { name, .. } => watching(page, name),
        Event::RaceStart { game, limit, .. } => {
            let limit = phrases::clock(*limit);
            if !page.is_full_screen {
                board::goal(page, game.level.layout());
            }
            say!(
                page,
                "* Go! The first to finish wins. You have {limit}; \"leave\" gives up.",
                "* 开始！先完成者获胜，限时 {limit}。输入 \"退赛\" 可放弃。"
            );
        }
        Event::Returned(_) => {
            say!(page, "* You are back at your own game.", "* 已回到你原来的对局。")
        }
    }
}

fn notice(page: &mut Page<'_>, notice: &Notice) {
    let lang = page.voice.lang;
    match notice {
        Notice::Chat { from, text } => chat(page, &from.name, text),
        Notice::Renamed(_, name) => say!(
            page,
            "* The admin has changed your name to {name}. Log in as that, with the same key.",
            "* 管理员已把你的名字改为 {name}。以后用这个名字和原来的密钥登录。"
        ),
        Notice::Announcement(text) => {
            say!(page, "* From the admin: {text}", "* 管理员公告：{text}")
        }
        Notice::Record { name, level, counts, metric } => {
            let (level, count) = (
                phrases::title(page.voice, level),
                phrases::amount(lang, counts[*metric], *metric),
            );
            say!(
                page,
                "* New record on {level}: {name}, in {count}.",
                "* {level} 有了新纪录：{name}，{count}。"
            );
        }
        Notice::BestKnown { name, level, metric, length, before } => {
            let (level, count) =
                (phrases::title(page.voice, level), phrases::amount(lang, *length, *metric));
            say!(
                page,
                "* {name} has beaten the solver on {level}: {count}, where the best known was {before}.",
                "* {name} 在 {level} 胜过了求解器：{count}，此前已知最少是 {before}。"
            );
        }
        Notice::WatchEnded { name, reason: WatchEnd::Hidden } => say!(
            page,
            "* {name}'s board can no longer be watched.",
            "* {name} 的棋盘现在不能观看了。"
        ),
        Notice::WatchEnded { name, reason: WatchEnd::Unreachable } => say!(
            page,
            "* {name}'s server is out of reach. \"watch {name}\" works again once they are in \"who\".",
            "* 暂时连不上 {name} 所在的服务器。等对方回到 \"在线\" 列表，可再输入 \"观战 {name}\"。"
        ),
        Notice::WatchEnded { name, reason: WatchEnd::Left } => {
            say!(page, "* {name} has left.", "* {name} 已离开。")
        }
        Notice::Message(message) => news::message(page, message),
        Notice::Contest(summary, winners) => contests::notice(page, summary, winners),
        Notice::ContestCalledOff(id) => {
            say!(page, "* Contest {id} is called off.", "* 竞赛 {id} 已取消。")
        }
        Notice::SprintOver(result) => trials::sprint_over(page, result),
        Notice::RaceOpened { host: Account { name: host, .. }, is_rematch: true, .. } => say!(
            page,
            "* {host} wants a rematch. \"rematch\" takes it up.",
            "* {host} 想再赛一场。输入 \"再赛\" 应战。"
        ),
        Notice::RaceOpened { host: Account { name: host, .. }, moves, .. } => {
            let moves = phrases::amount(lang, *moves, Metric::Moves);
            say!(
                page,
                "* {host} has opened a race of {moves}. \"join {host}\" enters it.",
                "* {host} 发起了一场 {moves}的比赛。输入 \"加入 {host}\" 参赛。"
            );
        }
        Notice::RaceLineup { host, racers, .. } => {
            let racers = racers.iter().map(Name::as_str).collect::<Vec<&str>>().join(", ");
            say!(
                page,
                "* In the race: {racers}. {host} starts it with \"go\".",
                "* 参赛者：{racers}。等 {host} 输入 \"开始\"。"
            );
        }
        Notice::Countdown(left) => {
            say!(page, "* The race starts in {left}...", "* 比赛倒计时 {left}...")
        }
        Notice::RaceProgress(_, rows) => {
            let counts = racing::counts(lang, rows);
            say!(page, "* Moves: {counts}", "* 步数：{counts}");
        }
        Notice::RaceFinish { row, optimum, .. } => {
            let (place, time) = row.finish.unwrap_or_default();
            let (name, time, gap) =
                (racer(lang, row), phrases::clock(time), row.moves.saturating_sub(*optimum));
            let moves = phrases::amount(lang, row.moves, Metric::Moves);
            if place == 1 {
                say!(
                    page,
                    "* {name} wins the race in {time}, with {moves} (+{gap}).",
                    "* {name} 赢得比赛！用时 {time}，{moves} (+{gap})。"
                );
            } else {
                say!(
                    page,
                    "* {name} takes place {place} in {time}, with {moves} (+{gap}).",
                    "* {name} 获得第 {place} 名，用时 {time}，{moves} (+{gap})。"
                );
            }
        }
        Notice::RaceOver { rows, .. } if rows.is_empty() => {
            say!(page, "* The race was never started, and is off.", "* 比赛一直没有开始，已取消。")
        }
        Notice::RaceOver { rows, optimum, is_durable, .. } => {
            tables::race_result(page, rows, *optimum);
            if !is_durable {
                trials::not_yet_recorded(page);
            }
            racing::offer_rematch(page);
        }
    }
}

pub fn chat(page: &mut Page<'_>, name: &Name, text: &Plain) {
    quotation(page, &format!("<{name}> {text}"));
}

/// Later lines are indented, so that no player's words can pass for the server's own.
pub fn quotation(page: &mut Page<'_>, said: &str) {
    for (index, line) in wrap(said, page.width - 4, page.voice.charset).enumerate() {
        page.spaces(if index == 0 { 0 } else { 4 });
        page.line(line);
    }
}

pub fn watching(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "* This is {name}'s board. \"unwatch\" returns to yours.",
        "* 这是 {name} 的棋盘。输入 \"停止观战\" 回到自己的对局。"
    );
}

fn dismissal(page: &mut Page<'_>, reason: Dismissal) {
    match reason {
        Dismissal::Idle => say!(
            page,
            "You have been idle for a long time, so the server is hanging up. Come back soon.",
            "你很久没有操作，连接已断开。欢迎随时再来。"
        ),
        Dismissal::Flooded => say!(
            page,
            "Over 512 KiB of your input is waiting, so the server is hanging up. Send less at a time.",
            "等待处理的输入超过了 512 KiB，连接已断开。请分批发送。"
        ),
        Dismissal::Full => say!(
            page,
            "Sorry, the server is full. Please try again in a few minutes.",
            "抱歉，服务器已满，请过几分钟再试。"
        ),
        Dismissal::Crowded => say!(
            page,
            "Sorry, there are too many connections from your address. Close one and try again.",
            "抱歉，来自你这个地址的连接太多了，请关闭一个再试。"
        ),
        Dismissal::Left => play::goodbye(page),
        Dismissal::Shutdown => {
            say!(
                page,
                "The server is shutting down. Connect again soon, and \"login\" brings back your game.",
                "服务器即将关闭。稍后重新连接，用 \"登录\" 即可找回对局。"
            )
        }
        Dismissal::TakenOver => say!(
            page,
            "You logged in from another connection, which takes over from this one.",
            "你已在别处登录，对局由那边接手，这个连接将关闭。"
        ),
        Dismissal::Kicked => {
            say!(page, "The admin has disconnected you.", "管理员断开了你的连接。")
        }
        Dismissal::Banned(Term::For(left)) => {
            let left = phrases::span(page.voice.lang, left);
            say!(
                page,
                "You are banned from this server for another {left}.",
                "你已被本服务器封禁，还剩 {left}。"
            )
        }
        Dismissal::Banned(Term::UntilLifted) => say!(
            page,
            "You are banned from this server. Its admin can lift that.",
            "你已被本服务器封禁，如有疑问请联系管理员。"
        ),
    }
}
