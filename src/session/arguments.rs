//! Parsers for the text that follows a command word. Each returns `None` if the text does not fit.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::charset::Charset;
use crate::clock::Day;
use crate::model::{Daily, Grade, Lang, League, Slot};
use crate::puzzle::Metric;
use crate::solver::Length;
use crate::text;

/// A daily as a player names it, with a date that may be relative to today.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WhichDaily {
    grade: Grade,
    date: Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Date {
    Today,
    Yesterday,
    On(Day),
}

impl WhichDaily {
    pub fn on(self, today: Day) -> Daily {
        self.grade.on(match self.date {
            Date::Today => today,
            Date::Yesterday => Day(today.0 - 1),
            Date::On(day) => day,
        })
    }
}

impl From<Daily> for WhichDaily {
    fn from(Daily { day, grade }: Daily) -> Self {
        Self { grade, date: Date::On(day) }
    }
}

/// What `review` is asked to go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reviewed {
    Game,
    /// The position after this many moves of the game.
    AfterMove(usize),
    /// The player's best game of a daily.
    Daily(WhichDaily),
}

/// The format that `export` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Json,
    Txt,
    Grid,
    Code,
}

/// Whether a connection's replies are text or JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
}

/// How `keys` is asked to start or end the full screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// The server asks a telnet client to send single keys.
    Negotiated,
    /// The player has made their terminal raw themselves.
    Raw,
    Off,
}

/// The trimmed text, unless there is none.
pub fn given(rest: &str) -> Option<&str> {
    Some(rest.trim()).filter(|rest| !rest.is_empty())
}

/// A whole number. One too large to hold means "as many as there are".
pub fn number(word: &str) -> Option<usize> {
    let digits = text::fold(word.trim());
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

/// A number from 1, which is also the default.
pub fn count(rest: &str) -> Option<usize> {
    given(rest).map_or(Some(1), number).filter(|&count| count > 0)
}

/// The value whose words include `rest`.
pub fn choice<T: Copy>(rest: &str, choices: &[(T, &[&str])]) -> Option<T> {
    let typed = text::keyword(rest.trim());
    choices.iter().find(|(_, words)| words.contains(&&*typed)).map(|&(value, _)| value)
}

/// Whether `rest` is one of `words`. It may also be empty, but nothing else.
pub fn flag(rest: &str, words: &[&str]) -> Option<bool> {
    choice(rest, &[(false, &[""]), (true, words)])
}

pub fn review(rest: &str) -> Option<Reviewed> {
    let Some(rest) = given(rest) else { return Some(Reviewed::Game) };
    let of_daily = || named_daily(rest).or_else(|| daily(rest)).map(Reviewed::Daily);
    number(rest).map(Reviewed::AfterMove).or_else(of_daily)
}

/// A grade and a date, in either order. Each may be left out.
pub fn daily(rest: &str) -> Option<WhichDaily> {
    let mut which = WhichDaily { grade: Grade::Usual, date: Date::Today };
    let dates: [(_, &[_]); 2] =
        [(Date::Today, &["today", "今天"]), (Date::Yesterday, &["yesterday", "昨天"])];
    for word in text::fold(rest).split_whitespace() {
        match choice(word, &[(Grade::Easy, &["easy", "简单"])]) {
            Some(grade) => which.grade = grade,
            None => which.date = choice(word, &dates).or_else(|| Day::parse(word).map(Date::On))?,
        }
    }
    Some(which)
}

/// A daily, where a layout could be named too.
pub fn named_daily(typed: &str) -> Option<WhichDaily> {
    let folded = text::keyword(typed.trim());
    let rest = ["daily", "每日一题", "每日"].iter().find_map(|word| folded.strip_prefix(word))?;
    daily(rest.strip_prefix('-').unwrap_or(rest))
}

/// A table of one league.
#[derive(Clone, Copy)]
pub enum Ladder {
    Puzzles,
    SprintsThisWeek,
    SprintsEver,
}

pub fn ladder(subject: &str) -> Option<(Ladder, League)> {
    let mut words = subject.split_whitespace();
    let ladders: [(_, &[_]); 2] = [
        (Ladder::Puzzles, &["puzzle", "puzzles", "解题"]),
        (Ladder::SprintsThisWeek, &["sprint", "sprints", "冲刺"]),
    ];
    let (mut ladder, mut league) = (choice(words.next()?, &ladders)?, League::People);
    for word in words {
        match (choice(word, &[(League::Programs, &["bots", "bot", "机器人", "機器人"])]), ladder)
        {
            (Some(programs), _) => league = programs,
            (None, Ladder::SprintsThisWeek) => {
                ladder = choice(word, &[(Ladder::SprintsEver, &["all", "总榜", "全部"])])?
            }
            (None, _) => return None,
        }
    }
    Some((ladder, league))
}

/// A name, and the text that follows it.
pub fn addressed(rest: &str) -> Option<(&str, &str)> {
    let (name, text) = rest.trim().split_once(char::is_whitespace)?;
    Some((name.trim_end_matches([':', '：', ',', '，']), text))
}

pub fn length(rest: &str) -> Option<Length> {
    match difficulty(rest).or_else(|| given(rest).is_none().then_some(10..=50)) {
        Some(band) => Some(Length::among(5.max(*band.start())..=100.min(*band.end()))),
        None => Length::new(number(rest)?.try_into().ok()?),
    }
}

pub fn slot(rest: &str) -> Option<Option<Slot>> {
    given(rest).map_or(Some(None), |name| Slot::new(name).map(Some))
}

pub fn export(rest: &str) -> Option<ExportFormat> {
    let formats: [(ExportFormat, &[&str]); 4] = [
        (ExportFormat::Json, &["json", ""]),
        (ExportFormat::Txt, &["txt", "text"]),
        (ExportFormat::Grid, &["grid", "棋盘"]),
        (ExportFormat::Code, &["code", "编码"]),
    ];
    choice(rest, &formats)
}

/// The words that choose layouts, and the page. Words that are `whole` end in no page.
pub fn layouts(rest: &str, is_whole: impl Fn(&str) -> bool) -> Option<(Vec<String>, usize)> {
    let folded = text::keyword(rest.trim());
    let mut words: Vec<_> = folded.split_whitespace().map(str::to_owned).collect();
    let last = words.last().map_or("", |word| word.trim_start_matches("page"));
    let page = match number(last.trim_matches(['第', '页'])) {
        Some(page) if !is_whole(&folded) => Some(page).filter(|&page| page > 0)?,
        _ if folded == "page" => 1,
        _ => return Some((words, 1)),
    };
    words.pop();
    words.pop_if(|word| choice(word, &[((), &["page", "页"])]).is_some());
    Some((words, page))
}

/// The optima of layouts that are called this.
pub fn difficulty(word: &str) -> Option<RangeInclusive<u32>> {
    let bands: [((u32, u32), &[&str]); 3] = [
        ((0, 20), &["easy", "简单"]),
        ((21, 50), &["medium", "中等"]),
        ((51, u32::MAX), &["hard", "困难"]),
    ];
    choice(word, &bands).map(|(fewest, most)| fewest..=most)
}

/// What follows the word for a contest, if `typed` begins with that.
pub fn named_contest(typed: &str) -> Option<&str> {
    let (word, id) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
    choice(word, &[(id.trim(), &["contest", "竞赛"])])
}

/// What to rank, in which count, and the page. A first word that `is_id` has no other meaning.
pub fn top(rest: &str, is_id: impl Fn(&str) -> bool) -> Option<(String, Metric, usize)> {
    let folded = text::fold(rest);
    let mut words: Vec<_> = folded.split_whitespace().collect();
    let id = words.first().is_some_and(|word| is_id(word)).then(|| words.remove(0));
    let mut page = 1;
    if let Some(index) =
        words.iter().position(|word| choice(word, &[((), &["page", "页"])]).is_some())
    {
        page = count(words.get(index + 1)?)?;
        words.drain(index..index + 2);
    }
    let metric_at = |index: usize| {
        let counts: [(_, &[_]); 2] =
            [(Metric::Moves, &["moves", "步数"]), (Metric::Steps, &["steps", "格数"])];
        choice(words.get(index)?, &counts).map(|metric| (index, metric))
    };
    let (index, metric) = metric_at(words.len().saturating_sub(1)).or_else(|| metric_at(0)).unzip();
    if let Some(index) = index {
        words.remove(index);
    }
    let subject: Vec<_> = id.into_iter().chain(words).collect();
    Some((subject.join(" "), metric.unwrap_or(Metric::Moves), page))
}

/// The word that `help` is asked about, or `None` for a topic that the overview covers.
pub fn help(rest: &str) -> Option<&str> {
    let general: &[&str] =
        &["", "move", "moves", "moving", "steps", "rules", "commands", "走法", "规则", "命令"];
    choice(rest, &[(None, general)]).unwrap_or(Some(rest.trim()))
}

/// A name and a key.
pub fn login(rest: &str) -> Option<(&str, &str)> {
    rest.trim().split_once(char::is_whitespace)
}

/// A language, or with no word `None` for the other one.
pub fn lang(rest: &str) -> Option<Option<Lang>> {
    let choices: [(Option<Lang>, &[&str]); 3] = [
        (None, &[""]),
        (Some(Lang::En), &["en", "english", "英文", "英语"]),
        (Some(Lang::Zh), &["zh", "cn", "chinese", "中文", "汉语"]),
    ];
    choice(rest, &choices)
}

pub fn format(rest: &str) -> Option<OutputFormat> {
    choice(rest, &[(OutputFormat::Json, &["json"]), (OutputFormat::Text, &["text", "文本"])])
}

/// On, off, or with no word the other one.
pub fn switch(rest: &str) -> Option<Option<bool>> {
    choice(rest, &[(None, &[""]), (Some(true), &["on", "开"]), (Some(false), &["off", "关"])])
}

/// A player's name and a layout, which may be empty.
pub fn replay(rest: &str) -> Option<(&str, &str)> {
    let rest = given(rest)?;
    let (name, layout) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, layout.trim()))
}

/// The solver's time for each move.
pub fn pace(rest: &str) -> Option<Duration> {
    let named: [(f64, &[&str]); 3] =
        [(8.0, &["slow", "慢"]), (4.0, &["", "normal", "中"]), (2.0, &["fast", "快"])];
    let seconds = choice(rest, &named)
        .or_else(|| text::fold(rest).trim().trim_end_matches('s').parse().ok())?;
    (0.1..=60.0).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// The race's optimum, and the solver's pace if the race is against it.
pub fn race(rest: &str) -> Option<(Length, Option<Duration>)> {
    let folded = text::keyword(rest);
    let against_solver = ["solver", "求解器"].iter().find_map(|word| folded.split_once(word));
    let moves = against_solver.map_or(&*folded, |(moves, _)| moves);
    let moves = given(moves).map_or_else(|| Some(Length::among(12..=25)), length)?;
    Some((moves, against_solver.map_or(Some(None), |(_, seconds)| pace(seconds).map(Some))?))
}

/// Whether `line` answers a question with yes.
pub fn is_yes(line: &str) -> bool {
    choice(line, &[((), &["yes", "y", "forget me", "forget me yes", "确认", "是"])]).is_some()
}

pub fn keys(rest: &str) -> Option<Keys> {
    choice(
        rest,
        &[
            (Keys::Negotiated, &["", "on", "开"]),
            (Keys::Raw, &["raw"]),
            (Keys::Off, &["off", "关"]),
        ],
    )
}

pub fn charset(rest: &str) -> Option<Charset> {
    let charsets: [(Charset, &[&str]); 4] = [
        (Charset::Utf8, &["utf8", "utf-8"]),
        (Charset::Gbk, &["gbk", "gb2312", "gb18030"]),
        (Charset::Big5, &["big5"]),
        (Charset::Ascii, &["ascii"]),
    ];
    choice(rest, &charsets)
}
