//! The replies, events and refusals of contests.

use std::time::Duration;

use super::json::{ContestEventJson, ContestJson, ContestWinJson, SceneJson, SummaryJson};
use super::record::{ContestSummary, Phase, Timing};
use super::sentences;
use super::table::ContestScore;
use crate::clock::DAY;
use crate::leaderboard::{Points, Row, Table};
use crate::model::{Lang, LevelId, Name};
use crate::play::{LayoutJson, LevelRow};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json, Ranked, RankingJson};
use crate::render::{Note, Page, Render, Scene, Voice, phrases, say};
use crate::session::Reason;
use crate::text::Plain;

#[derive(Debug)]
pub enum ContestReply {
    Overview(Box<Overview>),
    Top(Box<ContestSummary>, Table<ContestScore>),
    /// A club's owner has opened, extended or closed a contest, or given this member more time in it.
    Set(Box<ContestSummary>, Option<Name>),
    CalledOff(LevelId),
    /// The results of a club, as CSV.
    Export(String),
}

#[derive(Debug)]
pub struct Overview {
    pub summary: ContestSummary,
    /// The boards, with the player's best in the contest. There are none while they are secret.
    pub boards: Vec<LevelRow>,
    pub table: Table<ContestScore>,
    /// The ids of a few other contests.
    pub others: Vec<LevelId>,
}

impl Render for ContestReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Overview(overview) => sentences::show(page, overview),
            Self::Top(summary, table) => sentences::top(page, summary, table),
            Self::Set(summary, member) => sentences::set(page, summary, member.as_ref()),
            Self::CalledOff(id) => say!(
                page,
                "Contest {id} had not started, and is called off.",
                "竞赛 {id} 还没有开始，已取消。"
            ),
            Self::Export(csv) => csv.lines().for_each(|line| page.line(line)),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        json::data(match self {
            Self::Set(summary, _) => {
                return json::reply(self, voice, ContestJson::ContestSet((&**summary).into()));
            }
            Self::CalledOff(_) => return json::reply(self, voice, json::CommonJson::Set),
            Self::Export(csv) => ContestJson::ClubExport { text: csv.clone() },
            Self::Overview(page) => ContestJson::Contest {
                contest: (&page.summary).into(),
                rows: page.boards.iter().map(LayoutJson::with_picture).collect(),
                table: RankingJson::new(&page.table, Into::into),
            },
            Self::Top(summary, table) => ContestJson::TopContest {
                contest: (&**summary).into(),
                ranking: RankingJson::new(table, Into::into),
            },
        })
    }
}

#[derive(Clone, Debug)]
pub enum ContestEvent {
    /// A contest has been set, has started or has ended.
    Standing {
        summary: Box<ContestSummary>,
        /// The first three places, once it is over.
        winners: Vec<Row<ContestScore>>,
        /// Whether those may still change.
        is_provisional: bool,
    },
    /// A contest has been lengthened by this much.
    Extended(Box<ContestSummary>, Duration),
    CalledOff(LevelId),
}

impl Render for ContestEvent {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Standing { summary, winners, is_provisional } => {
                sentences::notice(page, summary, winners, *is_provisional)
            }
            Self::Extended(summary, more) => {
                let (id, more) = (&summary.id, phrases::span(page.voice.lang, *more));
                let left = phrases::span(page.voice.lang, summary.left);
                say!(
                    page,
                    "* Contest {id} is extended by {more}, and ends in {left}.",
                    "* 竞赛 {id} 延长 {more}，将在 {left} 后结束。"
                )
            }
            Self::CalledOff(id) => {
                say!(page, "* Contest {id} is called off.", "* 竞赛 {id} 已取消。")
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Standing { summary, winners, is_provisional } => match summary.phase {
                Phase::Coming => ContestEventJson::ContestAnnounced((&**summary).into()),
                Phase::Open => ContestEventJson::ContestOpen((&**summary).into()),
                Phase::Over => ContestEventJson::ContestOver {
                    contest: summary.id.to_string(),
                    provisional: *is_provisional,
                    winner: winners.first().map(|row| row.name.to_string()),
                    rows: winners.iter().map(|row| Ranked::new(row, Into::into)).collect(),
                },
            },
            Self::Extended(summary, _) => ContestEventJson::ContestExtended((&**summary).into()),
            Self::CalledOff(id) => ContestEventJson::ContestCalledOff { contest: id.to_string() },
        };
        json::event(self, voice, fields)
    }
}

/// The greeting shows a contest as an invitation to join it.
impl Note for ContestSummary {
    fn text(&self, page: &mut Page<'_>) {
        page.paragraph(&sentences::invitation(page.voice, self));
    }

    fn json(&self) -> Json {
        json::raw(&SummaryJson::from(self))
    }
}

/// The effect on a contest of a ranked win on one of its boards.
#[derive(Debug)]
pub struct ContestWin {
    pub id: LevelId,
    pub timing: Timing,
    /// The player's rank and points in the contest, once they have a result on disk.
    pub standing: Option<(usize, Points)>,
}

impl Note for ContestWin {
    fn text(&self, page: &mut Page<'_>) {
        sentences::win(page, self);
    }

    fn json(&self) -> Json {
        json::raw(&ContestWinJson::from(self))
    }
}

#[derive(Debug)]
pub struct ContestScene {
    pub id: LevelId,
    pub left: Duration,
    /// Whether the game was begun before the contest, and so does not count.
    pub is_early: bool,
}

impl Note for ContestScene {
    fn text(&self, page: &mut Page<'_>) {
        let &Self { ref id, left, is_early } = self;
        let left = phrases::span(page.voice.lang, left);
        if is_early {
            return say!(
                page,
                "This game began before contest {id}. \"restart\" begins one that counts.",
                "本局在竞赛 {id} 之前就开始了，不计分。输入 \"重来\" 重新开始。"
            );
        }
        say!(page, "Contest {id}: {left} left.", "竞赛 {id}：剩余 {left}。");
    }

    fn json(&self) -> Json {
        let Self { id, left, is_early } = self;
        json::raw(&SceneJson::Contest {
            contest: id.to_string(),
            seconds: left.as_secs(),
            early: *is_early,
        })
    }
}

impl Scene for ContestScene {
    fn countdown(&self) -> Option<Duration> {
        // A longer time is shown in days, so it needs no countdown.
        Some(self.left).filter(|&left| left < 2 * DAY)
    }
}

/// Why a request about a contest, or one of its boards, is refused.
#[derive(Debug)]
pub enum ContestRefusal {
    /// No contest has this id. `None` means that there has never been a contest.
    NoSuchContest(Option<Plain>),
    /// The contest has not started, or is over.
    Shut(Box<ContestSummary>),
    /// Solver help is off for the boards of this contest.
    HintsOff(LevelId),
    Hidden(LevelId),
    /// The player has typed a word for a race that may also mean this contest.
    NotARace(Box<ContestSummary>),
}

impl Reason for ContestRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoSuchContest(_) => ErrorCode::NoSuchContest,
            Self::Shut(_) => ErrorCode::ContestShut,
            Self::NotARace(_) => ErrorCode::InContest,
            Self::HintsOff(_) => ErrorCode::HintsOff,
            Self::Hidden(_) => ErrorCode::Hidden,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::NoSuchContest(id) => id.as_ref().map(ErrorParts::naming).unwrap_or_default(),
            Self::Shut(summary) | Self::NotARace(summary) => ErrorParts {
                seconds: (summary.phase == Phase::Coming).then_some(summary.wait.as_secs()),
                ..ErrorParts::naming(&summary.id)
            },
            Self::HintsOff(id) | Self::Hidden(id) => {
                ErrorParts { cause: Some(ErrorCause::OpenContest), ..ErrorParts::naming(id) }
            }
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoSuchContest(Some(id)) => say!(
                page,
                "There is no contest '{id}'. \"contest\" shows the latest.",
                "没有 '{id}' 这场竞赛。输入 \"竞赛\" 可查看最近的一场。"
            ),
            Self::NoSuchContest(None) => say!(
                page,
                "There has been no contest yet. Meanwhile, \"daily\" is one board for everyone.",
                "还没有举办过竞赛。可以先输入 \"每日\"，和大家同玩一题。"
            ),
            Self::Shut(summary) => page.paragraph(&sentences::invitation(page.voice, summary)),
            Self::NotARace(summary) => {
                page.paragraph(&sentences::invitation(page.voice, summary));
                say!(
                    page,
                    "To open a race instead, type \"race\".",
                    "如果是想另开一场竞速，请输入 \"竞速\"。"
                );
            }
            Self::HintsOff(id) => say!(
                page,
                "This board is in contest {id}, so solver help is off until that ends.",
                "这是竞赛 {id} 的题目，结束前不提供求解器帮助。"
            ),
            Self::Hidden(id) => say!(
                page,
                "That board is in contest {id}, so its solutions stay hidden until that ends.",
                "那是竞赛 {id} 的题目，结束前不公开解法。"
            ),
        }
    }
}
