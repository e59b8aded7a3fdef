//! What a player has missed, and what they may tell others.

use super::{events, trials};
use crate::model::{Message, MessageContent};
use crate::puzzle::Metric;
use crate::session::{News, SharedResult};
use crate::view::page::{Page, say, tr};
use crate::view::phrases;

/// With the board, a login fits 24 lines.
pub const AT_LOGIN: usize = 3;

pub fn message(page: &mut Page<'_>, Message { from, content, .. }: &Message) {
    let (lang, name) = (page.voice.lang, &from.name);
    match content {
        MessageContent::Tell(text) => {
            events::quotation(page, &tr!(lang, "<{name} to you> {text}", "<{name} 对你说> {text}"))
        }
        MessageContent::Challenge { optimum } => {
            let moves = phrases::amount(lang, *optimum, Metric::Moves);
            say!(
                page,
                "* {name} challenges you on a board of {moves}: \"accept {name}\".",
                "* {name} 用一道 {moves}的题向你挑战。输入 \"应战 {name}\"。"
            );
        }
        MessageContent::ChallengeOver(duel) => trials::duel(page, duel),
        MessageContent::RecordLost { layout, counts, metric } => {
            let count = phrases::amount(lang, counts[*metric], *metric);
            say!(
                page,
                "* {name} took your record on {layout}, in {count}.",
                "* {name} 以 {count}打破了你在 {layout} 的纪录。"
            );
        }
    }
}

/// Writes up to `most` lines of news: what was missed, and then that there are new levels.
pub fn missed(page: &mut Page<'_>, News { missed, new_levels, .. }: &News, most: usize) {
    for event in missed.iter().take(most) {
        events::words(page, event);
    }
    match new_levels {
        _ if missed.len() >= most => {}
        0 => {}
        1 => say!(
            page,
            "* There is a new level. \"layouts new\" shows it.",
            "* 有 1 个新关卡。输入 \"关卡 新\" 查看。"
        ),
        _ => say!(
            page,
            "* There are {new_levels} new levels. \"layouts new\" lists them.",
            "* 有 {new_levels} 个新关卡。输入 \"关卡 新\" 查看。"
        ),
    }
    if let more @ 1.. = (missed.len() + usize::from(*new_levels > 0)).saturating_sub(most) {
        say!(page, "\"news\" has {more} more.", "还有 {more} 条，输入 \"消息\" 查看。");
    }
}

pub fn to_play(page: &mut Page<'_>, News { has_solved_daily, streak, next, .. }: &News) {
    let lang = page.voice.lang;
    let daily = match has_solved_daily {
        [true, _] => tr!(lang, "You have solved today's daily.", "今天的每日一题已完成。"),
        [false, true] => tr!(
            lang,
            "Today's easy daily is solved, and \"daily\" waits.",
            "今天的简单题已完成，还可以输入 \"每日\"。"
        ),
        [false, false] => tr!(
            lang,
            "Today's \"daily\" waits, and so does \"daily easy\".",
            "今天的 \"每日\" 和 \"每日 简单\" 还没做。"
        ),
    };
    let days = phrases::counted(lang, *streak as u64, "day", "天");
    match streak {
        0 => page.paragraph(&daily),
        _ => say!(page, "{daily} Your streak: {days}.", "{daily}已连续 {days}。"),
    }
    if let Some(title) = next.as_ref().map(|title| phrases::name(page.voice, title)) {
        say!(page, "\"next\" goes on to {title}.", "输入 \"下一关\" 进入 {title}。");
    }
}

/// It has no move and no picture, so it spoils nothing.
pub fn boast(
    page: &mut Page<'_>,
    SharedResult { level, best, rank, players, streak }: &SharedResult,
) {
    let (lang, title) = (page.voice.lang, phrases::level(page.voice, level));
    let (moves, time) =
        (phrases::amount(lang, best.counts.moves, Metric::Moves), phrases::millis(best.millis));
    let optimum = level.optimum.counts().moves.unwrap_or(best.counts.moves);
    let gap = best.counts.moves.saturating_sub(optimum);
    let bar = "#".repeat(phrases::efficiency(optimum, best.counts.moves).min(100) as usize / 10);
    page.line(&tr!(lang, "Klotski {title}", "华容道 {title}"));
    page.line(&tr!(
        lang,
        "[{bar:-<10}] {moves} (+{gap}) in {time}",
        "[{bar:-<10}] {moves} (+{gap})，用时 {time}"
    ));
    page.line(&tr!(
        lang,
        "Rank {rank} of {players}, streak {streak}",
        "第 {rank} 名 (共 {players} 人)，连续 {streak} 天"
    ));
}
