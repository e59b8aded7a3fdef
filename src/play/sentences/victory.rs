//! What a winner is told.

use std::time::Duration;

use crate::clock;
use crate::leaderboard::{Placing, TimesToBeat};
use crate::model::{Lang, LevelKind, Name, Par, Unranked};
use crate::play::reply::{Standing, Victory};
use crate::puzzle::{Counts, Metric};
use crate::render::{self, GameView, Page, phrases, say, tr};
use crate::throttle::Exhausted;

/// Congratulates the winner, and compares their counts with par and with any `placings`.
pub fn solved(
    page: &mut Page<'_>,
    game: &GameView,
    time: Duration,
    placings: Option<Counts<Placing>>,
) {
    let lang = page.voice.lang;
    if time.is_zero() {
        say!(page, "You solved it!", "恭喜你胜利了!");
    } else {
        let time = phrases::clock(time);
        say!(page, "You solved it! Time {time}.", "恭喜你胜利了! 用时 {time}。");
    }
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
    Victory { time, timing, standing, progress, note, beaten }: &Victory,
) {
    let placings =
        if let Standing::Ranked { placings, .. } = standing { Some(*placings) } else { None };
    // A timed win has a line of its own for that.
    let is_timed =
        timing.is_some() && matches!(standing, Standing::Ranked { is_too_fast: false, .. });
    solved(page, game, if is_timed { Duration::ZERO } else { *time }, placings);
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
        Standing::Ranked { is_durable, guest, placings, times, is_too_fast, is_program } => {
            match timing {
                _ if *is_too_fast => too_fast(page, placings.moves.is_personal_best),
                Some(time) => against_the_clock(page, clock::millis(*time), times, *is_program),
                None if times.own.is_some() => say!(
                    page,
                    "This game has no time, as some of its moves arrived together.",
                    "本局有些走法是一起送达的，所以不计时。"
                ),
                None => {}
            }
            if page.voice.metrics().iter().any(|&metric| placings[metric].breaks_record) {
                say!(page, "That is a new record on this server!", "这是本服务器的新纪录！");
            } else if placings.moves.is_record {
                say!(page, "You are the first person on this table.", "你是这个榜上的第一人。");
            }
            if !is_durable {
                render::not_yet_recorded(page);
            }
            match guest {
                Some((name, days)) => as_guest(page, name, *days),
                None if *is_durable && (placings.moves.is_personal_best || !is_too_fast) => {
                    say!(page, "Your best is recorded.", "你的最好成绩已记录。")
                }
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

fn too_fast(page: &mut Page<'_>, is_listed: bool) {
    if is_listed {
        say!(
            page,
            "That was faster than any hand, so it is marked as a program's, and listed after people's results.",
            "这比人手能做到的还快，所以标记为机器人成绩，排在人类成绩之后。"
        );
    } else {
        say!(
            page,
            "That was faster than any hand, so it counts as a program's, and your earlier result stands.",
            "这比人手能做到的还快，所以按机器人计，你之前的成绩保持不变。"
        );
    }
}

/// Compares a timed win with the player's best and with the record.
fn against_the_clock(page: &mut Page<'_>, millis: i64, times: &TimesToBeat, is_program: bool) {
    let (lang, time) = (page.voice.lang, phrases::stopwatch(millis));
    let own = match times.own.map(|own| (millis < own, phrases::stopwatch(own))) {
        Some((true, own)) => tr!(lang, ", which beats your {own}", "，快过你之前的 {own}"),
        Some((false, own)) => tr!(lang, ", and your best is {own}", "，你的最快是 {own}"),
        None => String::new(),
    };
    let record = match &times.record {
        Some((record, _)) if times.own == Some(*record) => {
            tr!(lang, "You hold the record.", "最快纪录由你保持。")
        }
        Some((record, name)) => {
            let (is_beaten, record) =
                (millis < *record && !is_program, phrases::stopwatch(*record));
            if is_beaten {
                tr!(
                    lang,
                    "The record was {record}, by {name}. Now it is yours!",
                    "最快纪录被你刷新了，原纪录是 {name} 的 {record}。"
                )
            } else {
                tr!(lang, "The record is {record}, by {name}.", "最快纪录是 {name} 的 {record}。")
            }
        }
        None => tr!(lang, "\"top time\" ranks by the clock.", "输入 \"排行 用时\" 查看速度榜。"),
    };
    say!(page, "First step to last: {time}{own}.", "首步到末步用时 {time}{own}。");
    page.paragraph(&record);
}

fn unranked(page: &mut Page<'_>, why: Unranked) {
    match why {
        Unranked::QueueFull => say!(
            page,
            "This win is not recorded: the server cannot write to its database, and its queue of waiting results is full. \"history\" prints your moves, to paste in later.",
            "本局没能记录：服务器无法写入数据库，等待写入的队列也已满。输入 \"历史\" 可列出走法，留待稍后重走。"
        ),
        Unranked::RateLimited(Exhausted::Player) => say!(
            page,
            "Sorry, this win is not ranked: you have had too many wins or stored too much this hour. \"history\" prints your moves, to paste in later.",
            "抱歉，本局未计入排行：这一小时你的胜局或存的内容太多了。输入 \"历史\" 可列出走法，留待稍后重走。"
        ),
        Unranked::RateLimited(Exhausted::Address) => say!(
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
            "That daily is over, so it is not ranked. \"daily\" starts today's.",
            "这道每日一题已经结束，不计入排行。输入 \"每日\" 开始今天的题目。"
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
