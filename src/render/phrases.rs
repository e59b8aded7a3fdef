//! The small phrases that sentences are built from.

use std::time::Duration;

use super::voice::Voice;
use super::{Page, say, tr};
use crate::catalog::Level;
use crate::clock::DAY;
use crate::leaderboard::{Points, Score};
use crate::model::{
    Best, Daily, Grade, Lang, LevelId, LevelKind, LoginKey, MAX_NAME_WIDTH, Name, NameError, Par,
    Progress, Title,
};
use crate::puzzle::{Cell, Character, Direction, Layout, Metric, Move, Piece};
use crate::text::Plain;

pub fn direction(lang: Lang, direction: Direction) -> &'static str {
    let words = match lang {
        Lang::En => ["up", "down", "left", "right"],
        Lang::Zh => ["上", "下", "左", "右"],
    };
    words[direction as usize]
}

/// Spells out a move, such as `6兵 down, right`.
pub fn spelled_move(voice: Voice, layout: &Layout, one: Move<'_>) -> String {
    let (lang, piece) = (voice.lang, voice.label(layout.piece(one.piece())));
    let turns: Vec<_> = one.steps().iter().map(|step| direction(lang, step.direction)).collect();
    let turns = turns.join(if lang == Lang::En { ", " } else { "、" });
    tr!(lang, "{piece} {turns}", "{piece} 向{turns}")
}

/// Names a piece in a sentence, with the number by which it is moved.
pub fn piece(voice: Voice, piece: &Piece) -> String {
    let (lang, number) = (voice.lang, piece.label.number);
    match piece.label.character() {
        Some(Character { name_zh, .. }) if piece.shape.area() == 1 => {
            tr!(lang, "soldier {number}", "{number}{name_zh}")
        }
        Some(Character { name_en, name_zh }) => {
            tr!(lang, "{name_en} ({number})", "{number}{name_zh}")
        }
        None => tr!(lang, "piece {number}", "{number} 号棋子"),
    }
}

/// Formats a count with its unit, such as `81 moves`. A move is 步 in Chinese, and a step is 格.
pub fn amount(lang: Lang, count: u32, metric: Metric) -> String {
    match metric {
        Metric::Moves => counted(lang, count.into(), "move", "步"),
        Metric::Steps => counted(lang, count.into(), "step", "格"),
    }
}

/// Formats `count` with an English `noun`, in the plural if need be, or a Chinese `measure` word.
pub fn counted(lang: Lang, count: u64, noun: &str, measure: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    tr!(lang, "{count} {noun}{plural}", "{count} {measure}")
}

pub fn metric(lang: Lang, metric: Metric) -> &'static str {
    match (lang, metric) {
        (Lang::En, _) => metric.word(),
        (Lang::Zh, Metric::Moves) => "步数",
        (Lang::Zh, Metric::Steps) => "格数",
    }
}

pub fn cell(lang: Lang, cell: Cell) -> String {
    let (row, col) = (u16::from(cell.row) + 1, u16::from(cell.col) + 1);
    tr!(lang, "{cell}", "第 {row} 行第 {col} 列")
}

/// Formats a duration as `4:07` or `1:04:07`.
pub fn clock(time: Duration) -> String {
    let (hours, minutes, seconds) =
        (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60);
    if hours > 0 {
        format!("{hours}:{minutes:02}:{seconds:02}")
    } else {
        format!("{minutes}:{seconds:02}")
    }
}

/// Formats a duration as a clock does, or in days if it is two days or more.
pub fn span(lang: Lang, time: Duration) -> String {
    match time.as_secs() / DAY.as_secs() {
        days @ 2.. => counted(lang, days, "day", "天"),
        _ => clock(time),
    }
}

/// Returns a level's title: its id, followed by its name if that says more than the id.
pub fn level(voice: Voice, level: &Level) -> String {
    let mut title = String::new();
    write_level(&mut title, voice, level);
    title
}

pub fn write_level(out: &mut String, voice: Voice, level: &Level) {
    write_title(out, voice, &level.id, level.kind, [&level.name, &level.name_zh]);
}

pub fn title(voice: Voice, Title { id, kind, name, name_zh }: &Title) -> String {
    let mut title = String::new();
    write_title(&mut title, voice, id, *kind, [name, name_zh]);
    title
}

/// Returns the value in `lang`, falling back to the other language.
fn preferred<T>(lang: Lang, english: Option<T>, chinese: Option<T>) -> Option<T> {
    if lang == Lang::En { english.or(chinese) } else { chinese.or(english) }
}

pub fn login_line(name: &Name, key: &LoginKey) -> String {
    format!("login {name} {}", key.reveal())
}

/// Returns the name in a title, or its id if there is no name that can be shown.
pub fn name(voice: Voice, Title { id, name, name_zh, .. }: &Title) -> &str {
    let (english, chinese) = (voice.name(name), voice.name(name_zh));
    preferred(voice.lang, english, chinese).unwrap_or(id.as_str())
}

pub fn tip(voice: Voice, level: &Level) -> Option<&str> {
    let [english, chinese] = level.tips.each_ref().map(|tip| voice.name(tip));
    preferred(voice.lang, english, chinese)
}

fn write_title(
    out: &mut String,
    voice: Voice,
    id: &LevelId,
    kind: LevelKind,
    names: [&Option<Plain>; 2],
) {
    let (lang, id) = (voice.lang, id.as_str());
    let as_id = |byte: u8| if byte == b' ' { b'-' } else { byte.to_ascii_lowercase() };
    let says_more = |name: &&str| !name.bytes().map(as_id).eq(id.bytes());
    let [english, chinese] = names.map(|name| voice.name(name).filter(says_more));
    match (kind, preferred(lang, english, chinese)) {
        (LevelKind::Daily(Daily { day, grade }) | LevelKind::Archive(Daily { day, grade }), _) => {
            out.push_str(&match grade {
                Grade::Usual => tr!(lang, "daily {day}", "每日一题 {day}"),
                Grade::Easy => tr!(lang, "daily easy {day}", "每日一题 简单 {day}"),
            })
        }
        (LevelKind::Dealt(dealer), _) => out.push_str(lang.pick([id, dealer.rules().name_zh])),
        (_, Some(name)) => out.extend([id, " ", name]),
        (_, None) => out.push_str(id),
    }
}

/// Returns the optimum as a whole percentage of `count`, rounded down so that 100 means optimal.
pub fn efficiency(optimum: u32, count: u32) -> u64 {
    (u64::from(optimum) * 100).checked_div(count.into()).unwrap_or(100)
}

pub fn points(Points(tenths): Points) -> String {
    format!("{}.{}", tenths / 10, tenths % 10)
}

/// Returns the mean efficiency in percent, or `None` if nothing has been solved.
pub fn mean_efficiency(score: Score) -> Option<f64> {
    (score.solved > 0).then(|| (score.points.0 as f64 / f64::from(score.solved)).round() / 10.0)
}

/// Returns the arguments that name a daily in a command, such as `easy 2024-10-04`.
pub fn daily_words(lang: Lang, Daily { day, grade }: Daily) -> String {
    match grade {
        Grade::Usual => day.to_string(),
        Grade::Easy => tr!(lang, "easy {day}", "简单 {day}"),
    }
}

/// Draws a progress bar, such as `[##--]`.
pub fn progress(progress: Progress) -> String {
    format!("[{:-<4}]", "#".repeat(progress.quarters().into()))
}

pub fn millis(millis: i64) -> String {
    clock(Duration::from_millis(millis.unsigned_abs()))
}

/// Formats a time for the ranking by time, as in `1:04.250`.
pub fn stopwatch(total: i64) -> String {
    format!("{}.{:03}", millis(total), total.unsigned_abs() % 1000)
}

/// Formats the time of a result, or a dash if it has none.
pub fn time_of(best: Best) -> String {
    if best.is_timed { millis(best.millis) } else { "-".to_owned() }
}

/// Returns the words that go before par's length, or that stand in for it when there is no par.
pub fn par_word(lang: Lang, par: Option<Par>) -> &'static str {
    match (par, lang) {
        (Some(Par::Optimal(_)), Lang::En) => "optimal ",
        (Some(Par::Optimal(_)), Lang::Zh) => "最优 ",
        (Some(Par::BestKnown(_)), Lang::En) => "best known ",
        (Some(Par::BestKnown(_)), Lang::Zh) => "已知最少 ",
        (None, Lang::En) => "optimum unknown",
        (None, Lang::Zh) => "最优解未知",
    }
}

pub fn par(lang: Lang, par: Option<Par>) -> String {
    par_word(lang, par).to_owned() + &par.map(|par| par.length().to_string()).unwrap_or_default()
}

/// Formats par for a narrow column: `81` if optimal, `<=81` if best known, and `?` if there is none.
pub fn par_figure(par: Option<Par>) -> String {
    match par {
        Some(Par::Optimal(length)) => length.to_string(),
        Some(Par::BestKnown(length)) => format!("<={length}"),
        None => "?".to_owned(),
    }
}

/// Formats a place in a competition, such as `3rd`.
pub fn ordinal(lang: Lang, place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    tr!(lang, "{place}{suffix}", "第 {place} 名")
}

/// Says why a name cannot be taken.
pub fn bad_name(page: &mut Page<'_>, error: NameError) {
    let characters = MAX_NAME_WIDTH / 2;
    match error {
        NameError::TooLong => say!(
            page,
            "A name can have at most {MAX_NAME_WIDTH} letters, or {characters} Chinese characters.",
            "名字最多 {characters} 个汉字或 {MAX_NAME_WIDTH} 个字母。"
        ),
        NameError::Characters => say!(
            page,
            "A name is one word of letters, digits or Chinese characters, and may have _ - or . in it.",
            "名字只能由汉字、字母、数字和 _ - . 组成，不能有空格。"
        ),
        NameError::MixedAlphabets => say!(
            page,
            "A name cannot mix alphabets, such as Latin and Cyrillic. Keep to one.",
            "名字不能混用多种字母，如拉丁字母和西里尔字母。"
        ),
        NameError::Reserved => {
            say!(page, "That name is reserved. Pick another.", "这是保留名，请换一个。")
        }
    }
}
