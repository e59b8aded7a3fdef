//! `help`, and the refusals that are explained from the table of commands.

use serde::Serialize;

use super::command::{Command, HelpSection};
use super::table::COMMANDS;
use crate::model::Lang;
use crate::render::json::{self, ErrorCode, Json};
use crate::render::{Page, Render, Voice, WIDTH, say, tr};
use crate::session::arguments::choice;
use crate::session::{Answer, Call, Reason, Refusal};
use crate::text::Plain;

/// What stands between the commands in the overview.
const GAP: &str = "  ";

/// The help for one command, or with `None` the overview.
#[derive(Debug)]
pub struct Help(Option<&'static str>);

/// A line that is no command, or does not fit its command.
#[derive(Debug)]
enum Misuse {
    UnknownCommand(Plain),
    Usage(&'static str),
}

/// Explains the command that is typed as `word`, or returns the overview if there is no word.
pub async fn help(_: Call<'_>, word: Option<&str>) -> Answer<Help> {
    let find = |word| Command::find(word).ok_or_else(|| Refusal::unknown_command(word));
    Ok(Help(word.map(find).transpose()?.map(|(command, _)| command.name())))
}

/// Returns the word that `help` is asked about, or `None` for a topic that the overview covers.
pub fn parse_topic(rest: &str) -> Option<&str> {
    let general: &[&str] =
        &["", "move", "moves", "moving", "steps", "rules", "commands", "走法", "规则", "命令"];
    choice(rest, &[(None, general)]).unwrap_or(Some(rest.trim()))
}

/// Attaches the command table's explanation to an `UnknownCommand` or `Usage` refusal.
pub fn explained(refusal: Refusal) -> Refusal {
    match refusal {
        Refusal::UnknownCommand(word) => Misuse::UnknownCommand(word).into(),
        Refusal::Usage(name) => Misuse::Usage(name).into(),
        other => other,
    }
}

impl Render for Help {
    fn text(&self, page: &mut Page<'_>) {
        match self.0 {
            Some(name) => command(page, name),
            None => overview(page),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        json::reply(self, voice, HelpJson::Help)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum HelpJson {
    Help,
}

impl Reason for Misuse {
    fn code(&self) -> ErrorCode {
        match self {
            Self::UnknownCommand(_) => ErrorCode::UnknownCommand,
            Self::Usage(_) => ErrorCode::Usage,
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::UnknownCommand(word) => {
                // The suggestion is in the language that the word was typed in.
                let lang = if word.as_str().is_ascii() { Lang::En } else { Lang::Zh };
                match Command::nearest(word.as_str()).map(|command| command.word(lang)) {
                    Some(meant) => {
                        say!(
                            page,
                            "There is no command '{word}'. Did you mean \"{meant}\"?",
                            "没有 '{word}' 这个命令。你是想输入 \"{meant}\" 吗？"
                        );
                    }
                    None => say!(
                        page,
                        "'{word}' is neither a move nor a command. A move is a piece and a direction, such as \"6d\"; \"help\" lists the commands.",
                        "'{word}' 既不是走法也不是命令。走法是棋子编号加方向，如 \"6下\"；输入 \"帮助\" 可查看命令。"
                    ),
                }
            }
            Self::Usage(name) => command(page, name),
        }
    }
}

fn overview(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    say!(
        page,
        "Slide the pieces, never lifting one, until the goal piece gets home.",
        "滑动棋子，不能跳跃，把目标棋子送到终点就算胜利。"
    );
    let examples = [
        [
            tr!(lang, "  6d   6 down   6 2", "  6下   兵下   6d   6 2"),
            tr!(
                lang,
                "piece 6 one cell down (u d l r, or 1 2 3 4)",
                "6 号向下一格 (上下左右 = u d l r = 1 2 3 4)"
            ),
        ],
        [
            tr!(lang, "  6dr", "  6下右"),
            tr!(lang, "down, then right: one move of two steps", "先下再右：算 1 步，2 格"),
        ],
        [
            tr!(lang, "  6d 9l 5d", "  6下 9左 5下"),
            tr!(lang, "several moves on one line", "一行走好几步"),
        ],
        [tr!(lang, "  d", "  下"), tr!(lang, "the last piece again", "接着走上一枚棋子")],
    ];
    page.table("<<", &examples.map(Vec::from));
    page.end_line();
    let (mut rows, charset) = (Vec::new(), page.voice.charset);
    let room = page.width.min(WIDTH).saturating_sub(13).max(14);
    for commands in COMMANDS.chunk_by(|a, b| a.section == b.section) {
        let (mut heading, mut line) = (heading(lang, commands[0].section), String::new());
        // `wrap` would break a Chinese command in two, as it may any Chinese word.
        for word in commands.iter().map(|command| command.word(lang)) {
            if !line.is_empty() && charset.width(&line) + GAP.len() + charset.width(word) > room {
                rows.push(vec![std::mem::take(&mut heading), std::mem::take(&mut line)]);
            }
            line += if line.is_empty() { "" } else { GAP };
            line += word;
        }
        rows.push(vec![heading, line]);
    }
    page.table("<<", &rows);
    page.end_line();
    say!(
        page,
        "\"help COMMAND\" explains one, as in \"help hint\".",
        "输入 \"帮助 命令\" 查看详情，如 \"帮助 提示\"。英文命令同样可用。"
    );
}

fn heading(lang: Lang, section: HelpSection) -> String {
    match section {
        HelpSection::Game => tr!(lang, "Game", "[对局]"),
        HelpSection::Coach => tr!(lang, "Coach", "[教练]"),
        HelpSection::Puzzles => tr!(lang, "Puzzles", "[选题]"),
        HelpSection::Competing => tr!(lang, "Contests", "[竞技]"),
        HelpSection::Saving => tr!(lang, "Saving", "[存档]"),
        HelpSection::Scores => tr!(lang, "Scores", "[成绩]"),
        HelpSection::Company => tr!(lang, "Company", "[社交]"),
        HelpSection::Races => tr!(lang, "Races", "[竞速]"),
        HelpSection::You => tr!(lang, "You", "[账号]"),
        HelpSection::Screen => tr!(lang, "Other", "[其他]"),
    }
}

/// Explains the command of this `name`.
fn command(page: &mut Page<'_>, name: &str) {
    let Some((command, _)) = Command::find(name) else { return };
    let lang = page.voice.lang;
    let (arguments, meaning) = (lang.pick(command.arguments), lang.pick(command.help));
    let (english, chinese) = (command.word(Lang::En), command.word(Lang::Zh));
    let chinese_note =
        if page.voice.is_ascii() { String::new() } else { format!("   (in Chinese, {chinese})") };
    let gap = if arguments.is_empty() { "" } else { " " };
    say!(
        page,
        "Usage: {english}{gap}{arguments}{chinese_note}",
        "用法：{chinese}{gap}{arguments}   (英文命令 {english})"
    );
    page.paragraph(meaning);
}
