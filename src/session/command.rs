//! The command table, which gives both parsing and `help`.

use super::{Lang, Mode, Refusal, Slot};
use crate::puzzle::Metric;
use crate::solver::Length;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Board,
    Undo,
    Redo,
    Restart,
    History,
    Hint,
    Solve,
    Review,
    Layouts,
    Play,
    Next,
    Random,
    Daily,
    Export,
    Import,
    Save,
    Load,
    Saves,
    Top,
    Name,
    Login,
    Lang,
    Mode,
    Help,
    Quit,
}

/// The heading that a command has in `help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Game,
    Coach,
    Puzzles,
    Keeping,
    Scores,
    You,
    Screen,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Anything that does not begin with a command word.
    Moves(&'a str),
    Board,
    Undo(usize),
    Redo(usize),
    Restart,
    History,
    Hint,
    Solve {
        shows_boards: bool,
    },
    Review(Option<usize>),
    Layouts {
        page: usize,
    },
    Play(&'a str),
    Next,
    Random(Length),
    Daily,
    Export(Form),
    Import(&'a str),
    Save(Option<Slot>),
    Load(Option<Slot>),
    Saves,
    Top {
        subject: String,
        metric: Metric,
        page: usize,
    },
    Name(&'a str),
    Login {
        name: &'a str,
        key: &'a str,
    },
    Lang(Option<Lang>),
    Mode(Mode),
    Help(Option<&'a str>),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    Txt,
    Grid,
    Code,
}

pub struct Spec {
    pub verb: Verb,
    pub group: Group,
    /// The English word, the Chinese word, then any others.
    pub words: &'static [&'static str],
    /// Reads what follows the word, or finds that it does not fit.
    parse: for<'a> fn(&'a str) -> Option<Command<'a>>,
}

#[rustfmt::skip]
pub const COMMANDS: &[Spec] = &[
    spec(Verb::Board, Group::Game, &["board", "棋盘", "look", "show"], |rest| bare(rest, Command::Board)),
    spec(Verb::Undo, Group::Game, &["undo", "撤销", "悔棋", "back"], |rest| count(rest).map(Command::Undo)),
    spec(Verb::Redo, Group::Game, &["redo", "重做"], |rest| count(rest).map(Command::Redo)),
    spec(Verb::Restart, Group::Game, &["restart", "重来", "重新开始", "reset"], |rest| bare(rest, Command::Restart)),
    spec(Verb::History, Group::Game, &["history", "历史"], |rest| bare(rest, Command::History)),
    spec(Verb::Hint, Group::Coach, &["hint", "提示"], |rest| bare(rest, Command::Hint)),
    spec(Verb::Solve, Group::Coach, &["solve", "求解", "答案"], solve),
    spec(Verb::Review, Group::Coach, &["review", "复盘"], |rest| given(rest).map_or(Some(None), |word| number(word).map(Some)).map(Command::Review)),
    spec(Verb::Layouts, Group::Puzzles, &["layouts", "关卡", "布局", "levels", "list", "ls"], layouts),
    spec(Verb::Play, Group::Puzzles, &["play", "玩", "选关"], |rest| given(rest).map(Command::Play)),
    spec(Verb::Next, Group::Puzzles, &["next", "下一关"], |rest| bare(rest, Command::Next)),
    spec(Verb::Random, Group::Puzzles, &["random", "随机"], |rest| length(rest).map(Command::Random)),
    spec(Verb::Daily, Group::Puzzles, &["daily", "每日", "每日一题"], |rest| bare(rest, Command::Daily)),
    spec(Verb::Save, Group::Keeping, &["save", "保存", "存档"], |rest| slot(rest).map(Command::Save)),
    spec(Verb::Load, Group::Keeping, &["load", "读档", "读取"], |rest| slot(rest).map(Command::Load)),
    spec(Verb::Saves, Group::Keeping, &["saves", "存档列表"], |rest| bare(rest, Command::Saves)),
    spec(Verb::Export, Group::Keeping, &["export", "导出"], export),
    spec(Verb::Import, Group::Keeping, &["import", "导入"], |rest| Some(Command::Import(rest))),
    spec(Verb::Top, Group::Scores, &["top", "排行", "排行榜", "leaderboard"], top),
    spec(Verb::Name, Group::You, &["name", "起名", "名字", "取名"], |rest| given(rest).map(Command::Name)),
    spec(Verb::Login, Group::You, &["login", "登录"], login),
    spec(Verb::Lang, Group::Screen, &["lang", "语言", "language"], lang),
    spec(Verb::Mode, Group::Screen, &["mode", "模式"], mode),
    spec(Verb::Help, Group::Screen, &["help", "帮助", "?", "rules"], help),
    spec(Verb::Quit, Group::Screen, &["quit", "退出", "exit", "q", "bye"], |rest| bare(rest, Command::Quit)),
];

const fn spec(
    verb: Verb,
    group: Group,
    words: &'static [&'static str],
    parse: for<'a> fn(&'a str) -> Option<Command<'a>>,
) -> Spec {
    Spec { verb, group, words, parse }
}

impl Verb {
    /// The word to show a player who reads `lang`.
    pub fn word(self, lang: Lang) -> &'static str {
        COMMANDS
            .iter()
            .find(|spec| spec.verb == self)
            .map_or("", |spec| spec.words[usize::from(lang == Lang::Zh)])
    }
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Refusal> {
        let line: &str = line.trim_start();
        if line.is_empty() {
            return Ok(Self::Board);
        }
        match lookup(line) {
            Some((spec, rest)) => (spec.parse)(rest).ok_or(Refusal::Usage(spec.verb)),
            None => Ok(Self::Moves(line)),
        }
    }
}

/// The command that `line` begins with, and what follows it. Chinese needs no space between.
pub fn lookup(line: &str) -> Option<(&'static Spec, &str)> {
    if line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let line: &str = line.strip_prefix('/').unwrap_or(line);
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let folded = text::fold(first);
    let first: &str = folded.trim_end_matches(['.', '!']);
    let matched =
        words().filter(|&(_, word)| first == word || (!word.is_ascii() && line.starts_with(word)));
    let (spec, word) = matched.max_by_key(|(_, word)| word.len())?;
    Some((spec, if first == word { rest } else { &line[word.len()..] }))
}

fn words() -> impl Iterator<Item = (&'static Spec, &'static str)> {
    COMMANDS.iter().flat_map(|spec| spec.words.iter().map(move |&word| (spec, word)))
}

/// The command that a mistyped word most likely meant.
pub fn nearest(typed: &str) -> Option<Verb> {
    let main_words = || COMMANDS.iter().flat_map(|spec| &spec.words[..2]).copied();
    let word: &str = text::nearest(typed, main_words())
        .or_else(|| text::nearest(typed, words().map(|(_, word)| word)))?;
    lookup(word).map(|(spec, _)| spec.verb)
}

fn bare<'a>(rest: &str, command: Command<'a>) -> Option<Command<'a>> {
    rest.trim().is_empty().then_some(command)
}

fn given(rest: &str) -> Option<&str> {
    Some(rest.trim()).filter(|rest| !rest.is_empty())
}

/// A whole number. One too large to hold means "as many as there are".
fn number(word: &str) -> Option<usize> {
    let digits = text::fold(word.trim());
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

/// A number from 1, which is also the default.
fn count(rest: &str) -> Option<usize> {
    given(rest).map_or(Some(1), number).filter(|&count| count > 0)
}

/// The value whose words include `rest`.
fn choice<T: Copy>(rest: &str, choices: &[(T, &[&str])]) -> Option<T> {
    let typed = text::fold(rest.trim());
    choices.iter().find(|(_, words)| words.contains(&&*typed)).map(|&(value, _)| value)
}

fn solve(rest: &str) -> Option<Command<'_>> {
    choice(rest, &[(false, &[""]), (true, &["show", "演示"])])
        .map(|shows_boards| Command::Solve { shows_boards })
}

fn length(rest: &str) -> Option<Length> {
    let bands: [((u32, u32), &[&str]); 4] = [
        ((10, 50), &[""]),
        ((5, 20), &["easy", "简单"]),
        ((21, 50), &["medium", "中等"]),
        ((51, 100), &["hard", "困难"]),
    ];
    match choice(rest, &bands) {
        Some((fewest, most)) => Some(Length::among(fewest..=most)),
        None => Length::new(number(rest)?.try_into().ok()?),
    }
}

fn slot(rest: &str) -> Option<Option<Slot>> {
    given(rest).map_or(Some(None), |name| Slot::new(name).map(Some))
}

fn export(rest: &str) -> Option<Command<'_>> {
    let forms: [(Form, &[&str]); 4] = [
        (Form::Json, &["json", ""]),
        (Form::Txt, &["txt", "text"]),
        (Form::Grid, &["grid", "棋盘"]),
        (Form::Code, &["code", "编码"]),
    ];
    choice(rest, &forms).map(Command::Export)
}

fn layouts(rest: &str) -> Option<Command<'_>> {
    count(text::fold(rest).trim().trim_start_matches("page")).map(|page| Command::Layouts { page })
}

fn top(rest: &str) -> Option<Command<'_>> {
    let folded = text::fold(rest);
    let mut words: Vec<&str> = folded.split_whitespace().collect();
    let mut page: usize = 1;
    if let Some(index) = words.iter().position(|word| ["page", "页"].contains(word)) {
        page = count(words.get(index + 1)?)?;
        words.drain(index..index + 2);
    }
    let metric_of = |word: &str| {
        choice(word, &[(Metric::Moves, &["moves", "步数"]), (Metric::Steps, &["steps", "格数"])])
    };
    let metric: Option<Metric> = words.last().and_then(|word| metric_of(word));
    let metric: Metric = match metric {
        Some(metric) => words.pop().map(|_| metric)?,
        None => words
            .first()
            .and_then(|word| metric_of(word))
            .inspect(|_| drop(words.drain(..1)))
            .unwrap_or(Metric::Moves),
    };
    Some(Command::Top { subject: words.join(" "), metric, page })
}

/// The overview explains the rules and how to move.
fn help(rest: &str) -> Option<Command<'_>> {
    let general: &[&str] =
        &["", "move", "moves", "moving", "steps", "rules", "commands", "走法", "规则", "命令"];
    Some(Command::Help(choice(rest, &[(None, general)]).unwrap_or(Some(rest.trim()))))
}

fn login(rest: &str) -> Option<Command<'_>> {
    rest.trim().split_once(char::is_whitespace).map(|(name, key)| Command::Login { name, key })
}

fn lang(rest: &str) -> Option<Command<'_>> {
    let choices: [(Option<Lang>, &[&str]); 3] = [
        (None, &[""]),
        (Some(Lang::En), &["en", "english", "英文", "英语"]),
        (Some(Lang::Zh), &["zh", "cn", "chinese", "中文", "汉语"]),
    ];
    choice(rest, &choices).map(Command::Lang)
}

fn mode(rest: &str) -> Option<Command<'_>> {
    choice(rest, &[(Mode::Json, &["json"]), (Mode::Text, &["text", "文本"])]).map(Command::Mode)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_reaches_its_own_command() {
        for (spec, word) in words() {
            assert_eq!(
                lookup(word).map(|(found, rest)| (found.verb, rest)),
                Some((spec.verb, "")),
                "{word}"
            );
        }
        for spec in COMMANDS {
            assert!(spec.words[0].is_ascii() && !spec.words[1].is_ascii(), "{:?}", spec.verb);
        }
    }

    #[test]
    fn case_width_and_spacing_do_not_matter() {
        for line in ["UNDO 3", "ｕｎｄｏ　３", "撤销3", "  悔棋 3 "] {
            assert_eq!(Command::parse(line).unwrap(), Command::Undo(3), "{line}");
        }
    }
}
