//! Replies about other people: chat, watching, statistics and replays.

use super::{board, coach};
use crate::catalog::Level;
use crate::formats::notation;
use crate::leaderboard::Stats;
use crate::model::{Cost, HeadToHead, League, Message, Name};
use crate::puzzle::{Counts, Metric, Step};
use crate::session::Profile;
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

pub fn reported(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "The admin has your report, with the recent chat. \"ignore {name}\" hides them meanwhile.",
        "举报已连同最近的聊天交给管理员。可以先输入 \"屏蔽 {name}\"。"
    );
}

pub fn told(page: &mut Page<'_>, name: &Name, is_here: bool) {
    let days = Message::DAYS;
    if is_here {
        say!(page, "Sent to {name}.", "已发给 {name}。");
    } else {
        say!(
            page,
            "{name} is away. Your message waits for up to {days} days.",
            "{name} 不在线，留言最多保留 {days} 天。"
        );
    }
}

pub fn stats(
    page: &mut Page<'_>,
    Profile { name, stats, league, feats, head_to_head, .. }: &Profile,
) {
    let Stats { solves, score, rank, daily_streak, rating } = stats;
    let lang = page.voice.lang;
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    let points = phrases::points(score.points);
    let rating = rating.map(|rating| (rating.shown(), rating.wins, rating.races));
    let mut rows = vec![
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
        [
            tr!(lang, "  puzzle rating", "  解题等级分"),
            or_dash(feats.puzzles.map(|own| {
                let (shown, count) =
                    (own.shown(), phrases::counted(lang, own.puzzles.into(), "puzzle", "题"));
                format!("{shown} ({count})")
            })),
        ],
        [
            tr!(lang, "  best sprint", "  冲刺最好成绩"),
            or_dash(feats.sprints.map(|own| own.ever.solved.to_string())),
        ],
    ];
    if let Some(HeadToHead { wins, losses }) = head_to_head {
        rows.push([
            tr!(lang, "  your challenges", "  你与对方的挑战"),
            tr!(lang, "won {wins}, lost {losses}", "{wins} 胜 {losses} 负"),
        ]);
    }
    match league {
        League::People => page.line(name.as_str()),
        League::Programs => say!(page, "{name} (a program)", "{name} (机器人)"),
    }
    page.table("<<", &rows.into_iter().map(Vec::from).collect::<Vec<_>>());
}
