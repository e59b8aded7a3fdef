//! Replies about other people: chat, watching, races, statistics and replays.

use std::time::Duration;

use super::{board, coach};
use crate::catalog::Level;
use crate::formats::notation;
use crate::leaderboard::Stats;
use crate::model::{Cost, Name};
use crate::puzzle::{Counts, Metric, Step};
use crate::view::page::{Page, say, tr};
use crate::view::phrases;

pub fn replay(page: &mut Page<'_>, name: &Name, level: &Level, path: &[Step], cost: Cost) {
    let (layout, title) = (level.layout(), phrases::level(page.voice, level));
    board::position(page, layout, layout.start());
    board::each_move(page, layout, layout.start(), path);
    let moves = phrases::amount(page.voice.lang, Counts::of(path).moves, Metric::Moves);
    say!(page, "{name} solved {title} in {moves}:", "{name} 用 {moves}解开了 {title}：");
    page.paragraph(&notation::write(layout, path));
    coach::charge(page, cost);
}

pub fn ignoring(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "You will not hear {name}. \"unignore {name}\" undoes that.",
        "已屏蔽 {name}。输入 \"取消屏蔽 {name}\" 可恢复。"
    );
}

pub fn unignoring(page: &mut Page<'_>, name: &Name) {
    say!(page, "You will hear {name} again.", "已取消屏蔽 {name}。");
}

pub fn back(page: &mut Page<'_>) {
    say!(page, "You are back at your own game.", "已回到你自己的对局。");
}

pub fn race_opened(page: &mut Page<'_>, host: &Name, moves: u32, is_announced: bool) {
    let moves = phrases::amount(page.voice.lang, moves, Metric::Moves);
    say!(
        page,
        "Your race of {moves} is open: others type \"join {host}\". Type \"go\" to start, against the solver if nobody has come.",
        "已发起一场 {moves}的比赛，别人输入 \"加入 {host}\" 即可参赛。输入 \"开始\" 开赛；没人来就和求解器比。"
    );
    if !is_announced {
        say!(
            page,
            "It was not announced, as you cannot chat just now.",
            "你现在不能发言，所以这场比赛没有通知大家。"
        );
    }
}

pub fn joined(page: &mut Page<'_>, moves: u32) {
    let moves = phrases::amount(page.voice.lang, moves, Metric::Moves);
    say!(
        page,
        "You are in a race of {moves}. Your game will be kept for you.",
        "已加入一场 {moves}的比赛，当前对局会替你保留。"
    );
}

pub fn going(page: &mut Page<'_>, pace: Option<Duration>) {
    match pace.as_ref().map(Duration::as_secs_f64) {
        None => say!(page, "Get ready.", "各就各位。"),
        Some(seconds) => say!(
            page,
            "You race the solver, unrated. It makes a move every {seconds} s.",
            "你的对手是求解器，它每 {seconds} 秒走一步，本场不计等级分。"
        ),
    }
}

pub fn stats(
    page: &mut Page<'_>,
    name: &Name,
    Stats { solves, score, rank, daily_streak, rating }: &Stats,
) {
    let lang = page.voice.lang;
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    let points = phrases::points(score.points);
    let rating = rating.map(|rating| (rating.shown(), rating.wins, rating.races));
    let rows = [
        [tr!(lang, "  solves", "  通关"), solves.to_string()],
        [tr!(lang, "  perfect solves", "  达到最优"), score.perfect.to_string()],
        [
            tr!(lang, "  mean efficiency", "  平均效率"),
            or_dash(phrases::mean_efficiency(*score).map(|share| format!("{share}%"))),
        ],
        [
            tr!(lang, "  points", "  积分"),
            or_dash(
                rank.map(|rank| tr!(lang, "{points} (rank {rank})", "{points} (第 {rank} 名)")),
            ),
        ],
        [tr!(lang, "  daily streak", "  每日一题连续天数"), daily_streak.to_string()],
        [
            tr!(lang, "  race rating", "  比赛等级分"),
            or_dash(rating.map(|(shown, wins, races)| {
                tr!(lang, "{shown} (won {wins} of {races})", "{shown} ({races} 场 {wins} 胜)")
            })),
        ],
    ];
    page.line(name.as_str());
    page.table("<<", &rows.map(Vec::from));
}
