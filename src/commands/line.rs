//! Works out what a typed line asks for.

use super::command::{Action, Command, bare, with};
use super::reply::Reply;
use super::table::COMMANDS;
use crate::accounts::{names, preferences};
use crate::clubs::pupils;
use crate::model::{Lang, Revision};
use crate::play::{self, GameReply, PlayReply, moves, transfer};
use crate::render::json::ErrorCode;
use crate::render::{Page, say};
use crate::session::arguments::choice;
use crate::session::{Awaited, Call, Context, Need, OutputFormat, Player, Reason, Refusal};
use crate::{modes, text};

/// The Chinese word for `race`, which is also the everyday word for a contest.
const AMBIGUOUS_RACE: &str = "比赛";

/// What a line asks for.
pub enum Request<'a> {
    /// A line that does not begin with a command word is taken for moves.
    Moves(&'a str),
    Command(Need, Action<'a>),
}

/// Returns whether `line` continues a pasted layout, as opposed to being a new command.
fn continues_paste(line: &str) -> bool {
    line.trim().is_empty()
        || line.contains('=')
        || !matches!(Request::parse(line), Ok(Request::Command(..)))
}

/// Ends the wait for a confirmation, and returns the line to carry out if `answer` is yes. A person who
/// says no is told that nothing was done, and any other answer is a line like any other.
pub fn take_confirmed(call: &mut Call<'_>, answer: &str) -> Result<Option<Box<str>>, Declined> {
    let Awaited::Confirmation(line) = call.awaited else { return Ok(None) };
    let line = std::mem::take(line);
    *call.awaited = Awaited::Nothing;
    let is_among = |words| choice(answer, &[((), words)]).is_some();
    if call.format == OutputFormat::Text
        && is_among(&["no", "n", "cancel", "不", "不是", "否", "取消"])
    {
        return Err(Declined);
    }
    let repeats = &*line == names::FORGET && is_among(&["forget me", "forget me yes"]);
    Ok((repeats || is_among(&["yes", "y", "确认", "是"])).then_some(line))
}

/// A person's no to a question.
#[derive(Debug)]
pub struct Declined;

impl Reason for Declined {
    /// Programs are not answered this way, so none sees this code.
    fn code(&self) -> ErrorCode {
        ErrorCode::Usage
    }

    fn explain(&self, page: &mut Page<'_>) {
        say!(page, "Nothing has changed.", "已取消，没有任何改动。");
    }
}

impl<'a> Request<'a> {
    /// Parses `line`, which may continue a paste, or begin with the revision that it is meant for.
    pub fn read(call: &mut Call<'_>, line: &'a str) -> Result<Self, Refusal> {
        let line = match revised(line) {
            Some((revision, rest)) if revision == call.activity.play.revision() => rest,
            Some(_) => return Ok(Self::action_or_moves(bare(moves::refuse_stale, ""), line)),
            None => line,
        };
        if let Awaited::RestOfImport(_) = call.awaited
            && continues_paste(line)
            && let Some(action) = with(transfer::import, Some(line))
        {
            return Ok(Self::Command(Need::OwnGame, action));
        }
        if let Awaited::Pupils(_) = call.awaited {
            return Ok(Self::action_or_moves(with(pupils::continue_list, Some(line)), line));
        }
        *call.awaited = Awaited::Nothing;
        Self::parse(line)
    }

    /// Returns the request for an `action` that every activity permits, or without one takes `line` for moves.
    fn action_or_moves(action: Option<Action<'a>>, line: &'a str) -> Self {
        action.map_or(Self::Moves(line), |action| Self::Command(Need::Nothing, action))
    }

    pub fn parse(line: &'a str) -> Result<Self, Refusal> {
        let line = line.trim_start();
        if line.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Self::Moves(line));
        }
        if text::keyword(line.trim_end()) == AMBIGUOUS_RACE {
            return Ok(Self::action_or_moves(bare(modes::race_unless_contest, ""), line));
        }
        match Command::find(line) {
            Some((command, rest)) => {
                let rest =
                    if command.takes_free_text() { separated(line, rest) } else { Some(rest) };
                let action = rest.and_then(command.parse).ok_or(Refusal::Usage(command.name()))?;
                Ok(Self::Command(command.need, action))
            }
            None => Ok(Self::action_or_moves(small_talk(line), line)),
        }
    }
}

/// Splits a line that begins with `@ID.REVISION` into that revision and the rest.
fn revised(line: &str) -> Option<(Revision, &str)> {
    let (revision, rest) = line.strip_prefix('@')?.split_once(' ')?;
    Some((Revision::parse(revision)?, rest))
}

/// Returns `rest`, which ends `line`, if it is set off from the command's word by a space or a colon.
fn separated<'a>(line: &str, rest: &'a str) -> Option<&'a str> {
    let is_set_off =
        rest.is_empty() || line[..line.len() - rest.len()].ends_with(char::is_whitespace);
    if is_set_off {
        Some(rest)
    } else {
        rest.strip_prefix(|c: char| matches!(c, ':' | '：') || c.is_whitespace())
    }
}

/// Returns the action for a line with no command word: an empty line, a greeting or a language's name.
fn small_talk<'a>(line: &str) -> Option<Action<'a>> {
    match text::keyword(line.trim()).trim_end_matches(['.', '!', '?', '~']) {
        _ if line.is_empty() => bare(moves::board, ""),
        "中文" | "汉语" => with(preferences::lang, Some(Some(Lang::Zh))),
        "英文" | "英语" | "english" => with(preferences::lang, Some(Some(Lang::En))),
        "你好" | "您好" | "大家好" | "嗨" => bare(play::hello, ""),
        _ => None,
    }
}

impl Command {
    /// Finds the command that `line` begins with, and returns it with the rest of the line. A Chinese
    /// word needs no space after it to be found.
    pub fn find(line: &str) -> Option<(&'static Self, &str)> {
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
        let (command, word) = matched.max_by_key(|(_, word)| word.len())?;
        Some((command, if first == word { rest } else { &line[word.len()..] }))
    }

    /// Returns the command that a mistyped word most likely meant.
    pub fn nearest(typed: &str) -> Option<&'static Self> {
        let main_words = COMMANDS.iter().flat_map(|command| &command.words[..2]).copied();
        let word = text::nearest(typed, main_words)
            .or_else(|| text::nearest(typed, words().map(|(_, word)| word)))?;
        Self::find(word).map(|(command, _)| command)
    }
}

fn words() -> impl Iterator<Item = (&'static Command, &'static str)> {
    COMMANDS.iter().flat_map(|command| command.words.iter().map(move |&word| (command, word)))
}

/// Switches to Chinese for a player who has chosen no language and writes in Chinese. Moves do not
/// count, as the pieces have Chinese names in the English interface too.
pub fn follow_language(cx: Context<'_>, player: &mut Player, line: &str, reply: &Reply) {
    let own = &mut player.preferences;
    if !own.is_lang_unchosen || own.lang == Lang::Zh || !line.trim_start().starts_with(text::is_han)
    {
        return;
    }
    let is_words = match reply {
        Reply::Refused(refusal) => refusal.code() == ErrorCode::UnknownCommand,
        Reply::Play(PlayReply::Game(_, reply)) => {
            matches!(reply, GameReply::Greeting { .. } | GameReply::Started)
        }
        _ => false,
    };
    if is_words || Command::find(line.trim_start()).is_some() {
        own.lang = Lang::Zh;
        own.is_lang_unchosen = false;
        player.note_choices(cx);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::arguments;

    fn found(line: &str) -> Option<(&str, &str)> {
        Command::find(line).map(|(command, rest)| (command.name(), rest.trim()))
    }

    #[test]
    fn every_word_reaches_its_own_command() {
        for (command, word) in words() {
            assert_eq!(found(word), Some((command.name(), "")), "{word}");
        }
    }

    #[test]
    fn every_command_has_a_word_and_help_in_each_language() {
        for command in COMMANDS {
            for [english, chinese] in [[command.words[0], command.words[1]], command.help] {
                assert!(english.is_ascii() && !chinese.is_ascii(), "{}", command.name());
            }
        }
    }

    #[test]
    fn case_width_and_spacing_do_not_matter() {
        for line in ["UNDO 3", "ｕｎｄｏ　3", "撤销3", "撤銷3", "悔棋 3 ", "/undo 3"] {
            assert_eq!(found(line), Some(("undo", "3")), "{line}");
        }
        assert_eq!(arguments::count("３"), Some(3));
    }

    #[test]
    fn a_paste_goes_on_until_a_line_is_a_whole_command() {
        for line in ["", "BAAC", "name = 'Mine'", "back to the wall"] {
            assert!(continues_paste(line), "{line}");
        }
        for line in ["back", " undo 2", "你好"] {
            assert!(!continues_paste(line), "{line}");
        }
    }
}
