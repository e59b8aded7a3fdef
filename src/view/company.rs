//! Replies about other people: chat, watching, races, statistics and replays.

use super::page::{Page, say, tr};
use super::{board, coach, events, phrases, prose, tables};
use crate::formats::notation;
use crate::leaderboard::{Name, Score, Stats};
use crate::puzzle::{Counts, Metric};
use crate::session::{Body, Lang};

pub fn words(page: &mut Page<'_>, body: &Body) {
    let lang: Lang = page.lang;
    match body {
        Body::TopAll(table) => tables::top_all(page, table),
        Body::TopRace(table) => tables::top_race(page, table),
        Body::Who { rows, players, page: number, pages } => {
            tables::who(page, rows, *players, *number, *pages)
        }
        Body::Stats { name, stats: own } => stats(page, name, own),
        Body::Replay { name, level, path, cost } => {
            let (layout, title) = (level.layout(), phrases::level(lang, level));
            board::position(page, layout, layout.start());
            board::filmstrip(page, layout, layout.start(), path);
            let moves: String = phrases::amount(lang, Counts::of(path).moves, Metric::Moves);
            say!(page, "{name} solved {title} in {moves}:", "{name} 用 {moves}解开了 {title}：");
            page.paragraph(&notation::write(layout, path));
            coach::charge(page, *cost);
        }
        Body::Said { name, text } => events::chat(page, name, text),
        Body::Ignoring { name, is_ignored: true } => say!(
            page,
            "You will not hear {name}. \"unignore {name}\" undoes that.",
            "已屏蔽 {name}。输入 \"取消屏蔽 {name}\" 可恢复。"
        ),
        Body::Ignoring { name, is_ignored: false } => {
            say!(page, "You will hear {name} again.", "已取消屏蔽 {name}。")
        }
        Body::Quiet(true) => say!(
            page,
            "Chat, records and race calls are off. \"quiet off\" brings them back.",
            "已关闭聊天、纪录和比赛通知。输入 \"免打扰 关\" 可恢复。"
        ),
        Body::Quiet(false) => {
            say!(page, "Chat, records and race calls are on.", "已开启聊天、纪录和比赛通知。")
        }
        Body::Private(true) => say!(
            page,
            "Nobody can watch your board. \"private off\" allows it.",
            "别人现在不能观看你的棋盘。输入 \"隐私 关\" 可允许。"
        ),
        Body::Private(false) => {
            say!(page, "Others may watch your board.", "别人现在可以观看你的棋盘。")
        }
        Body::Watching(name) => events::watching(page, name),
        Body::Unwatched | Body::LeftRace => {
            say!(page, "You are back at your own game.", "已回到你自己的对局。")
        }
        Body::RaceOpened { host, moves } => {
            let moves: String = phrases::amount(lang, *moves, Metric::Moves);
            say!(
                page,
                "Your race of {moves} is open: others type \"join {host}\". Type \"go\" to start, against the solver if nobody has come.",
                "已发起一场 {moves}的比赛，别人输入 \"加入 {host}\" 即可参赛。输入 \"开始\" 开赛；没人来就和求解器比。"
            );
        }
        Body::Joined { moves } => {
            let moves: String = phrases::amount(lang, *moves, Metric::Moves);
            say!(
                page,
                "You are in a race of {moves}. Your game will be kept for you.",
                "已加入一场 {moves}的比赛，当前对局会替你保留。"
            );
        }
        Body::Going { pace: None } => say!(page, "Get ready.", "各就各位。"),
        Body::Going { pace: Some(pace) } => {
            let seconds: f64 = pace.as_secs_f64();
            say!(
                page,
                "You race the solver, unrated. It makes a move every {seconds} s.",
                "你的对手是求解器，它每 {seconds} 秒走一步，本场不计等级分。"
            );
        }
        Body::ConfirmForget(name) => say!(
            page,
            "This deletes {name} with all results, saves and the rating, for good. Type \"yes\" to confirm; anything else cancels.",
            "这会永久删除 {name} 及其全部成绩、存档和等级分。输入 \"确认\" 继续，输入其他内容则取消。"
        ),
        Body::Forgotten { name, is_durable } => {
            say!(
                page,
                "{name} is deleted. You are a new guest.",
                "{name} 已删除，你现在是一名新游客。"
            );
            prose::not_yet_written(page, *is_durable);
        }
        _ => {}
    }
}

/// In percent.
pub fn mean_efficiency(score: Score) -> Option<f64> {
    (score.solved > 0).then(|| (score.points.0 as f64 / f64::from(score.solved)).round() / 10.0)
}

fn stats(
    page: &mut Page<'_>,
    name: &Name,
    Stats { solves, score, rank, daily_streak, rating }: &Stats,
) {
    let lang: Lang = page.lang;
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    let points: String = phrases::points(score.points);
    let rating = rating.map(|rating| (rating.shown(), rating.wins, rating.races));
    let rows: [[String; 2]; 6] = [
        [tr!(lang, "  solves", "  通关"), solves.to_string()],
        [tr!(lang, "  perfect solves", "  达到最优"), score.perfect.to_string()],
        [
            tr!(lang, "  mean efficiency", "  平均效率"),
            or_dash(mean_efficiency(*score).map(|share| format!("{share}%"))),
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
