//! Why a command of free play is turned down.

use super::course::Course;
use super::sentences::faults;
use crate::formats::Fault;
use crate::model::{GameId, Lang, LevelId, MAX_SAVES, Title};
use crate::puzzle::LayoutError;
use crate::render::json::{ErrorCause, ErrorCode, ErrorParts};
use crate::render::{Page, phrases, say, tr};
use crate::session::Reason;
use crate::text::Plain;

/// A refusal that comes without a board.
#[derive(Debug)]
pub enum PlayRefusal {
    NoSuchLayout {
        typed: Plain,
        nearest: Option<LevelId>,
    },
    /// The name matches `count` layouts, of which `some` are the first few.
    SeveralLayouts {
        typed: Plain,
        some: Vec<Title>,
        count: usize,
    },
    /// There is no level before the current one.
    FirstLevel,
    NothingToResume,
    /// None of the player's games has this id.
    NoSuchGame,
    /// The player has no solved game on the layout, or no unfinished one.
    NoGameThere {
        is_solved: bool,
    },
    AlreadySolved(GameId),
    /// The layout cannot be read. `location` is the line and column of the fault.
    BadLayout {
        fault: Fault,
        location: Option<(usize, usize)>,
    },
    /// An import awaits more lines.
    Incomplete {
        is_first: bool,
    },
    StartsSolved,
    NoCode,
    SavesFull,
    NoSuchSave,
    AllSolved(Box<dyn Course>),
}

impl Reason for PlayRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoSuchLayout { .. } | Self::FirstLevel => ErrorCode::NoSuchLayout,
            Self::SeveralLayouts { .. } => ErrorCode::SeveralLayouts,
            Self::AllSolved(_) => ErrorCode::AllSolved,
            Self::NothingToResume | Self::NoGameThere { is_solved: false } => {
                ErrorCode::NothingToResume
            }
            Self::NoGameThere { is_solved: true } => ErrorCode::NothingToReview,
            Self::NoSuchGame => ErrorCode::NoSuchGame,
            Self::AlreadySolved(_) => ErrorCode::GameOver,
            Self::BadLayout { .. } => ErrorCode::BadLayout,
            Self::Incomplete { .. } => ErrorCode::Incomplete,
            Self::StartsSolved => ErrorCode::StartsSolved,
            Self::NoCode => ErrorCode::NoCode,
            Self::SavesFull => ErrorCode::SavesFull,
            Self::NoSuchSave => ErrorCode::NoSuchSave,
        }
    }

    fn parts(&self, lang: Lang) -> ErrorParts {
        match self {
            Self::NoSuchLayout { typed, .. } | Self::SeveralLayouts { typed, .. } => {
                ErrorParts::naming(typed)
            }
            Self::BadLayout { fault, .. } => ErrorParts {
                cause: match fault {
                    Fault::Layout { error: LayoutError::GoalOnWall(_), .. } => {
                        Some(ErrorCause::GoalOnWall)
                    }
                    Fault::Layout { error: LayoutError::Stuck, .. } => {
                        Some(ErrorCause::NothingMoves)
                    }
                    _ => None,
                },
                fault: Some(faults::describe(lang, fault)),
                cell: fault.cell().map(|cell| [cell.row, cell.col]),
                ..ErrorParts::default()
            },
            Self::SavesFull => ErrorParts { limit: Some(MAX_SAVES), ..ErrorParts::default() },
            _ => ErrorParts::default(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoSuchLayout { typed, nearest: Some(id) } => {
                say!(
                    page,
                    "There is no layout '{typed}'. Did you mean \"{id}\"?",
                    "没有 '{typed}' 这一关。你是想找 \"{id}\" 吗？"
                );
            }
            Self::NoSuchLayout { typed, nearest: None } => {
                say!(
                    page,
                    "There is no layout '{typed}'. \"layouts\" lists them.",
                    "没有 '{typed}' 这一关。输入 \"关卡\" 可查看列表。"
                );
            }
            Self::SeveralLayouts { typed, some, count } => {
                say!(
                    page,
                    "{count} layouts are called '{typed}'. Give the id of one:",
                    "有 {count} 关都叫 '{typed}'，请写出代号："
                );
                for title in some {
                    page.line(&format!("  {}", phrases::title(page.voice, title)));
                }
                if some.len() < *count {
                    say!(
                        page,
                        "\"layouts {typed}\" lists them all.",
                        "输入 \"关卡 {typed}\" 可查看全部。"
                    );
                }
            }
            Self::FirstLevel => say!(
                page,
                "No level comes before this board. \"layouts\" lists them.",
                "这一局前面没有关卡了。输入 \"关卡\" 可查看列表。"
            ),
            Self::NothingToResume => say!(
                page,
                "You have left no game unfinished. \"next\" starts one.",
                "没有未下完的对局。输入 \"下一关\" 开始新的一局。"
            ),
            Self::NoSuchGame => say!(
                page,
                "You have no game with that id. \"games\" lists yours.",
                "你没有这个编号的对局。输入 \"对局\" 可查看列表。"
            ),
            Self::NoGameThere { is_solved: false } => say!(
                page,
                "You have no unfinished game on that layout. \"games\" lists your games.",
                "你在这一关没有未下完的对局。输入 \"对局\" 可查看列表。"
            ),
            Self::NoGameThere { is_solved: true } => say!(
                page,
                "You have not solved that layout. \"games\" lists your games.",
                "你还没有解出这一关。输入 \"对局\" 可查看列表。"
            ),
            Self::AlreadySolved(id) => say!(
                page,
                "That game is solved. \"review game {id}\" goes through it.",
                "这一局已经解出。输入 \"复盘 对局 {id}\" 可复盘。"
            ),
            Self::BadLayout { fault, location } => {
                let cause = faults::describe(page.voice.lang, fault);
                // A fault that has a cell names it, which says more than its place in the text.
                let location = location
                    .filter(|_| fault.cell().is_none())
                    .map(|(line, column)| {
                        tr!(
                            page.voice.lang,
                            " (line {line}, column {column})",
                            " (输入的第 {line} 行第 {column} 个字符)"
                        )
                    })
                    .unwrap_or_default();
                say!(
                    page,
                    "That cannot be played{location}: {cause}. Your game is as it was.",
                    "无法载入{location}：{cause}。当前对局没有变动。"
                );
                if let Fault::Ambiguity(ambiguity) = fault {
                    faults::readings(page, ambiguity);
                }
            }
            Self::Incomplete { is_first: true } => {
                say!(page, "Paste the rest. An empty line ends it.", "请继续粘贴，输入空行结束。")
            }
            Self::Incomplete { is_first: false } => say!(page, "Go on...", "请继续..."),
            Self::StartsSolved => say!(
                page,
                "That position is already solved. Try another.",
                "这个局面已经是终局了，换一个试试吧。"
            ),
            Self::NoCode => say!(
                page,
                "Only the traditional board and shapes have a code. Try \"export grid\".",
                "只有传统的棋盘和棋子才有编码。请改用 \"导出 grid\"。"
            ),
            Self::SavesFull => say!(
                page,
                "You have {MAX_SAVES} saves, which is the limit. Save over one, or delete one with \"saves delete SLOT\".",
                "存档已达 {MAX_SAVES} 个的上限，请覆盖其中一个，或输入 \"存档列表 删除 存档名\" 删除一个。"
            ),
            Self::NoSuchSave => say!(
                page,
                "There is no such save. \"saves\" lists yours.",
                "没有这个存档。输入 \"存档列表\" 可查看。"
            ),
            Self::AllSolved(course) => course.write_all_solved(page),
        }
    }
}
