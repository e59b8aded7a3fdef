//! What a winner is told.

use std::time::Duration;

use crate::leaderboard::Placing;
use crate::model::{Lang, LevelKind, Name, Par, Unranked};
use crate::play::reply::{Standing, Victory};
use crate::puzzle::{Counts, Metric};
use crate::render::{self, GameView, Page, phrases, say, tr};

/// Congratulates the winner, and compares their counts with par and with any `placings`.
pub fn solved(
    page: &mut Page<'_>,
    game: &GameView,
    time: Duration,
    placings: Option<Counts<Placing>>,
) {
    let lang = page.voice.lang;
    let time = phrases::clock(time);
    say!(page, "You solved it! Time {time}.", "恭喜你胜利了! 用时 {time}。");
    let row = |metric: Metric| {
        let count = game.counts[metric];
        let mut row = vec![format!("  {}", phrases::amount(lang, count, metric))];
        row.extend(against(lang, count, game.level.optimum.par(metric)));
        row.extend(placings.map(|placings| placing(lang, placings[metric])));
        row
    };
    page.table("><<<", &page.voice.metrics().iter().copied().map(row).collect::<Vec<_>>());
}

pub fn announce(
    page: &mut Page<'_>,
    game: &GameView,
    Victory { time, standing, progress, note, beaten }: &Victory,
) {
    let placings =
        if let Standing::Ranked { placings, .. } = standing { Some(*placings) } else { None };
    solved(page, game, *time, placings);
    if let Some((metric, before)) =
        Metric::BOTH.into_iter().find_map(|metric| Some((metric, beaten[metric]?)))
    {
        let before = phrases::amount(page.voice.lang, before, metric);
        say!(
            page,
            "You have beaten the solver! The best known was {before}; yours is the new mark.",
            "你胜过了求解器！此前已知最少是 {before}，你的成绩是新的标杆。"
        );
    }
    match standing {
        Standing::Ranked { is_durable, guest, placings } => {
            if page.voice.metrics().iter().any(|&metric| placings[metric].is_record) {
                say!(page, "That is a new record on this server!", "这是本服务器的新纪录！");
            }
            if !is_durable {
                render::not_yet_recorded(page);
            }
            match guest {
                Some((name, days)) => as_guest(page, name, *days),
                None if *is_durable => say!(page, "Your best is recorded.", "你的最好成绩已记录。"),
                None => {}
            }
        }
        Standing::Unranked(why) => unranked(page, *why),
    }
    if let Some(note) = note {
        note.text(page);
    }
    match (progress, game.level.kind) {
        (Some(progress), _) => {
            let wasted = game
                .level
                .optimum
                .counts()
                .moves
                .is_some_and(|optimum| game.counts.moves > optimum);
            if wasted && note.is_none() && game.level.hints {
                say!(
                    page,
                    "\"review\" shows where the extra moves went.",
                    "输入 \"复盘\" 看看哪里多走了。"
                );
            }
            progress.course.write_progress(page, progress)
        }
        // The verdict on an exercise says what comes next.
        (None, _)
            if game.guidance().is_some_and(|guidance| guidance.is_topical())
                && game.counts.moves == 1 => {}
        (None, LevelKind::Daily(_)) if matches!(standing, Standing::Ranked { .. }) => say!(
            page,
            "\"share\" gives a line to send to your friends.",
            "输入 \"分享\" 可得到一段发给朋友的战报。"
        ),
        (None, LevelKind::Daily(_)) => {}
        (None, _) => {
            say!(page, "\"review\" shows where the moves went.", "输入 \"复盘\" 看看哪里多走了。")
        }
    }
}

fn unranked(page: &mut Page<'_>, why: Unranked) {
    match why {
        Unranked::QueueFull => say!(
            page,
            "This win is not recorded: the server cannot write to its database, and its queue of waiting results is full. \"history\" prints your moves, to paste in later.",
            "本局没能记录：服务器无法写入数据库，等待写入的队列也已满。输入 \"历史\" 可列出走法，留待稍后重走。"
        ),
        Unranked::RateLimited => say!(
            page,
            "Sorry, this win is not ranked: your address has had too many wins or new players this hour. \"history\" prints your moves, to paste in later.",
            "抱歉，本局未计入排行：这一小时来自你这个地址的胜局或新玩家太多了。输入 \"历史\" 可列出走法，留待稍后重走。"
        ),
        Unranked::Assisted => say!(
            page,
            "The solver helped, so this assisted game is not ranked.",
            "本局求助过求解器，不计入排行。"
        ),
        Unranked::Practice => {
            say!(page, "This was practice, so it is not ranked.", "本局是练习，不计入排行。")
        }
        Unranked::DailyOver => say!(
            page,
            "That daily ended at midnight UTC, so it is not ranked. \"daily\" starts today's.",
            "这道每日一题已在 UTC 零点结束，不计入排行。输入 \"每日\" 开始今天的题目。"
        ),
        Unranked::Rejected => say!(
            page,
            "This win is not recorded, through a fault in the server's database. \"history\" prints your moves, to paste in later.",
            "本局没能记录：服务器的数据库出了故障。输入 \"历史\" 可列出走法，留待稍后重走。"
        ),
    }
}

fn against(lang: Lang, count: u32, par: Option<Par>) -> [String; 2] {
    let words = phrases::par(lang, par);
    let Some(length) = par.map(Par::length) else {
        return [words, String::new()];
    };
    let (gap, share) = (count.saturating_sub(length), phrases::efficiency(length, count));
    [format!("{words} (+{gap})"), tr!(lang, "{share}% efficient", "效率 {share}%")]
}

fn placing(lang: Lang, Placing { rank, players, best, is_personal_best, .. }: Placing) -> String {
    if is_personal_best {
        tr!(
            lang,
            "rank {rank} of {players}, personal best",
            "第 {rank} 名 (共 {players} 人)，个人最佳"
        )
    } else {
        tr!(lang, "your best is {best}, rank {rank}", "你的最佳是 {best}，第 {rank} 名")
    }
}

fn as_guest(page: &mut Page<'_>, name: &Name, days: u32) {
    if days == 0 {
        return say!(
            page,
            "You are listed as {name}. \"name NAME\" makes it yours.",
            "你以 {name} 的名义上榜。输入 \"起名 名字\" 即可认领。"
        );
    }
    let days = phrases::counted(page.voice.lang, days.into(), "day", "天");
    say!(
        page,
        "You are listed as {name}, and a guest's results expire after {days}. Type \"name NAME\" before you leave to keep them.",
        "你以 {name} 的名义上榜，游客成绩 {days}后过期。离开前输入 \"起名 名字\" 即可永久保留。"
    );
}
