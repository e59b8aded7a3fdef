//! The replies about clubs.

use std::sync::Arc;

use super::json::{CardJson, ClubJson, ClubSummaryJson, RosterJson};
use super::roster::Roster;
use super::sentences;
use crate::coach::CoachReply;
use crate::model::{Club, LoginKey, Name};
use crate::render::json::{self, CommonJson, Json};
use crate::render::{GameView, Page, Render, Voice, phrases, say};

#[derive(Debug)]
pub enum ClubReply {
    Help,
    /// A page of a club's roster, and why it is shown.
    Roster(Box<Roster>, usize, Occasion),
    /// A list of names is arriving, of which this many lines have come.
    AwaitingNames(usize),
    Cards(Arc<Club>, Vec<LoginCard>),
    Removed {
        club: Arc<Club>,
        name: Name,
        was_pupil: bool,
    },
    NewCode(Arc<Club>),
    ChatSet(Arc<Club>),
    PublicSet(Arc<Club>),
    HandedOver(Arc<Club>, Name),
    Left(Arc<Club>),
    Closed(Arc<Club>),
    /// The review of this member's game.
    Game(Name, Box<CoachReply>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Made,
    Joined,
    Asked,
}

/// What a pupil needs to log in.
#[derive(Debug)]
pub struct LoginCard {
    pub name: Name,
    /// The name that was asked for, if it was taken.
    pub asked: Option<Name>,
    pub key: LoginKey,
}

impl Render for ClubReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Help => sentences::help(page, None),
            Self::Roster(roster, _, Occasion::Made) => sentences::made(page, &roster.club),
            Self::Roster(roster, _, Occasion::Joined) => sentences::joined(page, &roster.club),
            Self::Roster(roster, number, Occasion::Asked) => {
                sentences::roster(page, roster, *number)
            }
            Self::AwaitingNames(0) => say!(
                page,
                "Paste the names, one on each line. An empty line ends the list, and \"cancel\" drops it.",
                "请粘贴名单，每行一个名字，以空行结束，输入 \"取消\" 可放弃。"
            ),
            Self::AwaitingNames(_) => {}
            Self::Cards(_, cards) => sentences::cards(page, cards),
            Self::Removed { club, name, was_pupil } => {
                sentences::removed(page, club, name, *was_pupil)
            }
            Self::NewCode(club) => {
                let code = &club.code;
                say!(
                    page,
                    "The old code no longer works. New members type \"club join {code}\".",
                    "旧邀请码已失效。新成员请输入 \"社团 加入 {code}\"。"
                )
            }
            Self::ChatSet(club) if club.has_chat => say!(
                page,
                "Members can now chat with \"club say TEXT\", and pupils can message each other, except during the club's contests.",
                "成员现在可以用 \"社团 说 内容\" 聊天，学生之间也能发私信，社团竞赛期间除外。"
            ),
            Self::ChatSet(_) => say!(
                page,
                "The club's chat is off. You can still write to the members, and they to you.",
                "社团聊天已关闭。你和成员之间仍可互发消息。"
            ),
            Self::PublicSet(club) if club.is_public => say!(
                page,
                "The club's pupils can now be seen by everyone, and can chat and play with anyone.",
                "学生现在对所有人可见，也能和任何人聊天、对局。"
            ),
            Self::PublicSet(_) => say!(
                page,
                "The club's pupils are hidden from everyone outside it.",
                "学生已对社团以外的人隐藏。"
            ),
            Self::HandedOver(club, name) => {
                let club = &club.name;
                say!(
                    page,
                    "{name} now owns {club}, and you are a member.",
                    "{name} 现在是 {club} 的社长，你是普通成员。"
                )
            }
            Self::Left(club) => {
                let club = &club.name;
                say!(page, "You have left {club}.", "你已退出 {club}。")
            }
            Self::Closed(club) => {
                let club = &club.name;
                say!(page, "{club} is closed.", "{club} 已解散。")
            }
            Self::Game(name, review) => {
                let title = phrases::title(page.voice, &review.game.level.title());
                say!(
                    page,
                    "This is {name}'s game on {title}, reviewed as they would see it.",
                    "这是 {name} 在 {title} 的对局，复盘按该成员的视角给出。"
                );
                review.text(page);
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Game(_, review) => return review.json(voice),
            Self::Roster(roster, _, Occasion::Asked) => {
                return json::data(ClubJson::Club(RosterJson::new(roster)));
            }
            Self::Roster(roster, ..) => ClubJson::Club(RosterJson::new(roster)),
            Self::Cards(club, cards) => {
                let club = ClubSummaryJson::for_owner(club);
                return json::data(ClubJson::Pupils {
                    club,
                    rows: cards.iter().map(CardJson::from).collect(),
                });
            }
            Self::Removed { club, .. }
            | Self::NewCode(club)
            | Self::ChatSet(club)
            | Self::PublicSet(club) => {
                ClubJson::ClubChanged { club: ClubSummaryJson::for_owner(club) }
            }
            Self::Help
            | Self::AwaitingNames(_)
            | Self::HandedOver(..)
            | Self::Left(_)
            | Self::Closed(_) => {
                return json::reply(self, voice, CommonJson::Set);
            }
        };
        json::reply(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        if let Self::Game(_, review) = self { review.game() } else { None }
    }
}
