//! Why a contest cannot be opened or changed. The admin reads this in English, and a club's owner in their language.

use super::record::Contest;
use super::start_time::BadStart;
use crate::model::{Lang, LevelId};
use crate::render::json::{ErrorCode, ErrorParts};
use crate::render::{Page, tr};
use crate::session::Reason;
use crate::store::WriteError;
use crate::text::Plain;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase(Lang::En))]
pub enum SetupError {
    BadId(Plain),
    IdTaken(LevelId),
    IdOfAPack(LevelId),
    Start(BadStart),
    /// The start that was asked for, and the time now.
    StartPassed(String, String),
    StartTooFar,
    TooLong,
    BoardCount(usize),
    /// What was typed, and two of the layouts that it fits.
    Ambiguous(Plain, [LevelId; 2]),
    /// What was typed, and the id that is most like it.
    NoSuchLayout(Plain, Option<String>),
    NoOptimum(LevelId),
    /// Too few boards that are not on offer take this many moves.
    TooFewBoards(u32),
    /// The contest, and when it ended.
    Ended(LevelId, String),
    JustChanged,
    /// The club has this many contests, which is the most.
    TooMany(usize),
    /// The export would have more than this many rows.
    TooManyRows(usize),
    Storage(WriteError),
}

impl SetupError {
    /// Returns the cause and the way on, as a phrase.
    fn phrase(&self, lang: Lang) -> String {
        let most = Contest::MAX_BOARDS;
        match self {
            Self::BadId(id) => tr!(
                lang,
                "'{id}' cannot be a contest's id; give a short word such as class-7b",
                "'{id}' 不能用作竞赛代号，请用 class-7b 这样的短词"
            ),
            Self::IdTaken(id) => tr!(
                lang,
                "there has already been a contest '{id}', which stays on record; give another id",
                "已经有过名为 '{id}' 的竞赛，请换一个代号"
            ),
            Self::IdOfAPack(id) => tr!(
                lang,
                "a pack is called '{id}', and its boards' ids would clash; give another id",
                "有个关卡包也叫 '{id}'，请换一个代号"
            ),
            Self::Start(cause) if lang == Lang::En => cause.to_string(),
            Self::Start(BadStart::Malformed) => {
                "开始时间请写成 14:00、2027-03-01 14:00，或 10m 这样的等待时长".to_owned()
            }
            Self::Start(BadStart::Skipped(time)) => {
                format!("{time} 因夏令时而不存在，请提前或推后")
            }
            Self::Start(BadStart::Repeated(first, second)) => {
                format!("夏令时结束时这个时间会出现两次，请写成 {first} 或 {second}")
            }
            Self::StartPassed(starts, now) => tr!(
                lang,
                "{starts} has passed, as it is {now}; give a later time, or none",
                "{starts} 已经过去，现在是 {now}，请给一个更晚的时间"
            ),
            Self::StartTooFar => tr!(
                lang,
                "the start is over five years away; give an earlier time",
                "开始时间在五年以后，请提前"
            ),
            Self::TooLong => tr!(
                lang,
                "it would last over five years; add less time",
                "总时长会超过五年，请少加一些"
            ),
            Self::BoardCount(boards) => tr!(
                lang,
                "a contest has 1 to {most} boards, and that makes {boards}",
                "竞赛可有 1 到 {most} 题，而这里有 {boards} 题"
            ),
            Self::Ambiguous(typed, [first, second]) => tr!(
                lang,
                "'{typed}' fits several layouts; give an id, such as {first} or {second}",
                "'{typed}' 对应多个关卡，请给出代号，如 {first} 或 {second}"
            ),
            Self::NoSuchLayout(typed, Some(id)) => tr!(
                lang,
                "there is no layout '{typed}'; did you mean {id}?",
                "没有 '{typed}' 这一关，你是指 {id} 吗？"
            ),
            Self::NoSuchLayout(typed, None) => tr!(
                lang,
                "there is no layout '{typed}'; \"layouts\" in the game lists them",
                "没有 '{typed}' 这一关，输入 \"关卡\" 可查看列表"
            ),
            Self::NoOptimum(id) => tr!(
                lang,
                "{id} can give no points, as its optimum is not known; wait for the solver, or leave it out",
                "{id} 的最优解还不知道，无法计分，请稍等或去掉这一关"
            ),
            Self::TooFewBoards(moves) => tr!(
                lang,
                "too few new boards take {moves} moves; ask for another length",
                "{moves} 步的新题不够，请换一个步数"
            ),
            Self::Ended(id, ends) => {
                tr!(lang, "contest {id} already ended at {ends}", "竞赛 {id} 已于 {ends} 结束")
            }
            Self::JustChanged => tr!(
                lang,
                "its end has just been changed; look at it again first",
                "它的结束时间刚被改过，请先重新查看"
            ),
            Self::TooMany(most) => tr!(
                lang,
                "a club may have {most} contests; export these, and go on in a new club",
                "一个社团最多有 {most} 场竞赛，请导出成绩后新建社团"
            ),
            Self::TooManyRows(most) => tr!(
                lang,
                "that would be over {most} rows; export a smaller contest, or ask the admin",
                "这会超过 {most} 行，请导出较小的竞赛，或联系管理员"
            ),
            Self::Storage(cause) => tr!(lang, "{cause}", "服务器暂时无法使用数据库，请稍后再试"),
        }
    }
}

impl Reason for SetupError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Storage(_) => ErrorCode::Storage,
            _ => ErrorCode::BadContest,
        }
    }

    fn parts(&self, lang: Lang) -> ErrorParts {
        ErrorParts { fault: Some(self.phrase(lang)), ..ErrorParts::default() }
    }

    fn explain(&self, page: &mut Page<'_>) {
        let (lang, phrase) = (page.voice.lang, self.phrase(page.voice.lang));
        let stop = if phrase.ends_with(['?', '？']) { "" } else { lang.pick([".", "。"]) };
        page.paragraph(&tr!(lang, "That was not done: {phrase}{stop}", "没有完成：{phrase}{stop}"));
    }
}
