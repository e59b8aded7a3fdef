//! The table of command words, which gives both parsing and `help`.

use super::arguments::*;
use super::{Choice, Command, Refusal};
use crate::model::Lang;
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
    Skip,
    Previous,
    Resume,
    Random,
    Daily,
    Share,
    Contest,
    Puzzle,
    Sprint,
    Challenge,
    Accept,
    Rematch,
    Tell,
    Report,
    News,
    Bot,
    Export,
    Import,
    Save,
    Load,
    Saves,
    Top,
    Stats,
    Replay,
    Who,
    Say,
    Ignore,
    Unignore,
    Quiet,
    Watch,
    Unwatch,
    Private,
    Race,
    Join,
    Go,
    Leave,
    Name,
    Login,
    Key,
    Forget,
    Lang,
    Keys,
    Color,
    Charset,
    Mode,
    Help,
    Quit,
}

/// The heading that a command has in `help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpSection {
    Game,
    Coach,
    Puzzles,
    Contests,
    Keeping,
    Scores,
    Company,
    Races,
    You,
    Screen,
}

pub struct Spec {
    pub verb: Verb,
    pub section: HelpSection,
    /// The English word, the Chinese word, then any others.
    pub words: &'static [&'static str],
    /// Reads what follows the word, or finds that it does not fit.
    parse: for<'a> fn(&'a str) -> Option<Command<'a>>,
}

#[rustfmt::skip]
pub const COMMANDS: &[Spec] = &[
    spec(Verb::Board, HelpSection::Game, &["board", "棋盘", "look", "show"], |rest| bare(rest, Command::Board)),
    spec(Verb::Undo, HelpSection::Game, &["undo", "撤销", "悔棋", "back"], |rest| count(rest).map(Command::Undo)),
    spec(Verb::Redo, HelpSection::Game, &["redo", "重做"], |rest| count(rest).map(Command::Redo)),
    spec(Verb::Restart, HelpSection::Game, &["restart", "重来", "重新开始", "reset"], |rest| bare(rest, Command::Restart)),
    spec(Verb::Resume, HelpSection::Game, &["resume", "继续"], |rest| bare(rest, Command::Resume)),
    spec(Verb::History, HelpSection::Game, &["history", "历史"], |rest| bare(rest, Command::History)),
    spec(Verb::Hint, HelpSection::Coach, &["hint", "提示"], hint),
    spec(Verb::Solve, HelpSection::Coach, &["solve", "求解", "答案"], solve),
    spec(Verb::Review, HelpSection::Coach, &["review", "复盘"], review),
    spec(Verb::Layouts, HelpSection::Puzzles, &["layouts", "关卡", "布局", "levels", "list", "ls"], |rest| Some(Command::Layouts(rest))),
    spec(Verb::Play, HelpSection::Puzzles, &["play", "玩", "选关"], |rest| given(rest).map(Command::Play)),
    spec(Verb::Next, HelpSection::Puzzles, &["next", "下一关"], |rest| bare(rest, Command::Next)),
    spec(Verb::Skip, HelpSection::Puzzles, &["skip", "跳过"], |rest| bare(rest, Command::Skip)),
    spec(Verb::Previous, HelpSection::Puzzles, &["previous", "上一关", "prev"], |rest| bare(rest, Command::Previous)),
    spec(Verb::Random, HelpSection::Puzzles, &["random", "随机"], |rest| length(rest).map(Command::Random)),
    spec(Verb::Daily, HelpSection::Contests, &["daily", "每日", "每日一题"], |rest| daily(rest).map(Command::Daily)),
    spec(Verb::Share, HelpSection::Contests, &["share", "分享"], |rest| bare(rest, Command::Share)),
    spec(Verb::Puzzle, HelpSection::Contests, &["puzzle", "解题", "做题"], |rest| bare(rest, Command::Puzzle)),
    spec(Verb::Sprint, HelpSection::Contests, &["sprint", "冲刺"], |rest| bare(rest, Command::Sprint)),
    spec(Verb::Challenge, HelpSection::Contests, &["challenge", "挑战"], |rest| given(rest).map(Command::Challenge)),
    spec(Verb::Accept, HelpSection::Contests, &["accept", "应战", "接受"], |rest| Some(Command::Accept(given(rest)))),
    spec(Verb::Contest, HelpSection::Contests, &["contest", "竞赛", "contests"], |rest| Some(Command::Contest(given(rest)))),
    spec(Verb::Save, HelpSection::Keeping, &["save", "保存", "存档"], |rest| slot(rest).map(Command::Save)),
    spec(Verb::Load, HelpSection::Keeping, &["load", "读档", "读取"], |rest| slot(rest).map(Command::Load)),
    spec(Verb::Saves, HelpSection::Keeping, &["saves", "存档列表"], |rest| bare(rest, Command::Saves)),
    spec(Verb::Export, HelpSection::Keeping, &["export", "导出"], export),
    spec(Verb::Import, HelpSection::Keeping, &["import", "导入"], |rest| Some(Command::Import(rest))),
    spec(Verb::Top, HelpSection::Scores, &["top", "排行", "排行榜", "leaderboard"], |rest| Some(Command::Top(rest))),
    spec(Verb::Stats, HelpSection::Scores, &["stats", "战绩"], |rest| Some(Command::Stats(given(rest)))),
    spec(Verb::Replay, HelpSection::Scores, &["replay", "回放"], replay),
    spec(Verb::Who, HelpSection::Company, &["who", "在线"], |rest| count(rest).map(|page| Command::Who { page })),
    spec(Verb::Say, HelpSection::Company, &["say", "说"], |rest| given(rest).map(Command::Say)),
    spec(Verb::Tell, HelpSection::Company, &["tell", "私信", "留言"], |rest| addressed(rest).map(|(name, text)| Command::Tell { name, text })),
    spec(Verb::Ignore, HelpSection::Company, &["ignore", "屏蔽"], |rest| given(rest).map(Command::Ignore)),
    spec(Verb::Unignore, HelpSection::Company, &["unignore", "取消屏蔽"], |rest| given(rest).map(Command::Unignore)),
    spec(Verb::Report, HelpSection::Company, &["report", "举报"], |rest| addressed(rest).map(|(name, text)| Command::Report { name, text })),
    spec(Verb::Quiet, HelpSection::Company, &["quiet", "免打扰"], |rest| switch(rest).map(Choice::Quiet).map(Command::Prefer)),
    spec(Verb::Watch, HelpSection::Company, &["watch", "观战"], |rest| Some(given(rest).map_or(Command::Unwatch, Command::Watch))),
    spec(Verb::Unwatch, HelpSection::Company, &["unwatch", "停止观战"], |rest| bare(rest, Command::Unwatch)),
    spec(Verb::Private, HelpSection::Company, &["private", "隐私"], |rest| switch(rest).map(Choice::Private).map(Command::Prefer)),
    spec(Verb::Race, HelpSection::Races, &["race", "比赛"], race),
    spec(Verb::Join, HelpSection::Races, &["join", "加入"], |rest| Some(Command::Join(given(rest)))),
    spec(Verb::Go, HelpSection::Races, &["go", "开始"], |rest| pace(rest).map(Command::Go)),
    spec(Verb::Leave, HelpSection::Races, &["leave", "退赛", "放弃", "resign"], |rest| bare(rest, Command::Leave)),
    spec(Verb::Rematch, HelpSection::Races, &["rematch", "再赛", "再来一局"], |rest| bare(rest, Command::Rematch)),
    spec(Verb::Name, HelpSection::You, &["name", "起名", "名字", "取名"], |rest| given(rest).map(Command::Name)),
    spec(Verb::Login, HelpSection::You, &["login", "登录"], login),
    spec(Verb::News, HelpSection::You, &["news", "消息"], |rest| bare(rest, Command::News)),
    spec(Verb::Key, HelpSection::You, &["key", "密钥"], |rest| bare(rest, Command::Key)),
    spec(Verb::Bot, HelpSection::You, &["bot", "机器人", "機器人"], |rest| (switch(rest)? == Some(true)).then_some(Command::BecomeBot)),
    spec(Verb::Forget, HelpSection::You, &["forget", "注销"], |rest| choice(rest, &[((), &["me", "", "我"])]).map(|()| Command::Forget)),
    spec(Verb::Lang, HelpSection::Screen, &["lang", "语言", "language"], lang),
    spec(Verb::Keys, HelpSection::Screen, &["keys", "全屏", "按键"], keys),
    spec(Verb::Color, HelpSection::Screen, &["color", "颜色", "colour"], |rest| switch(rest).map(Choice::Color).map(Command::Prefer)),
    spec(Verb::Charset, HelpSection::Screen, &["charset", "字符集"], charset),
    spec(Verb::Mode, HelpSection::Screen, &["mode", "模式"], mode),
    spec(Verb::Help, HelpSection::Screen, &["help", "帮助", "?", "rules", "规则", "玩法", "怎么玩"], help),
    spec(Verb::Quit, HelpSection::Screen, &["quit", "退出", "exit", "q", "bye"], |rest| bare(rest, Command::Quit)),
];

const fn spec(
    verb: Verb,
    section: HelpSection,
    words: &'static [&'static str],
    parse: for<'a> fn(&'a str) -> Option<Command<'a>>,
) -> Spec {
    Spec { verb, section, words, parse }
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
    /// Whether `line` starts with a command word.
    pub fn begins(line: &str) -> bool {
        lookup(line).is_some()
    }

    pub fn parse(line: &'a str) -> Result<Self, Refusal> {
        let line = line.trim_start();
        if line.is_empty() {
            return Ok(Self::Board);
        }
        match lookup(line) {
            Some((spec, rest)) => (spec.parse)(rest).ok_or(Refusal::Usage(spec.verb)),
            None if line.starts_with(|c: char| c.is_ascii_digit()) => Ok(Self::Moves(line)),
            None => Ok(greeting(line).unwrap_or(Self::Moves(line))),
        }
    }
}

/// The command that `line` begins with, and what follows it. Chinese needs no space between.
pub fn lookup(line: &str) -> Option<(&'static Spec, &str)> {
    if line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let line = line.strip_prefix('/').unwrap_or(line);
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let folded = text::keyword(first);
    let first = folded.trim_end_matches(['.', '!']);
    let begins = |word: &str| {
        line.get(..word.len())
            .is_some_and(|head| head.chars().map(text::simplified).eq(word.chars()))
    };
    let matched = words().filter(|&(_, word)| {
        first == word || (!first.is_ascii() && !word.is_ascii() && begins(word))
    });
    let (spec, word) = matched.max_by_key(|(_, word)| word.len())?;
    Some((spec, if first == word { rest } else { &line[word.len()..] }))
}

fn words() -> impl Iterator<Item = (&'static Spec, &'static str)> {
    COMMANDS.iter().flat_map(|spec| spec.words.iter().map(move |&word| (spec, word)))
}

/// The command that a mistyped word most likely meant.
pub fn nearest(typed: &str) -> Option<Verb> {
    let main_words = || COMMANDS.iter().flat_map(|spec| &spec.words[..2]).copied();
    let word = text::nearest(typed, main_words())
        .or_else(|| text::nearest(typed, words().map(|(_, word)| word)))?;
    lookup(word).map(|(spec, _)| spec.verb)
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
        for line in ["UNDO 3", "ｕｎｄｏ　３", "撤销3", "撤銷3", "  悔棋 3 "] {
            assert_eq!(Command::parse(line).unwrap(), Command::Undo(3), "{line}");
        }
    }
}
