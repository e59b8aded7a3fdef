//! The JSON of clubs.

use serde::Serialize;

use super::reply::LoginCard;
use super::roster::{Details, MemberRow, MemberState, Roster};
use crate::model::{Club, PlayerId};
use crate::render::json::TitleJson;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ClubJson {
    /// The reply to `club`, `club new` and `club join`.
    Club(RosterJson),
    /// The reply to `club add` and `club key`. The keys are shown only once.
    Pupils { club: ClubSummaryJson, rows: Vec<CardJson> },
    /// The reply to `club remove`, `club code`, `club chat` and `club public`.
    ClubChanged { club: ClubSummaryJson },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Club"))]
pub struct ClubSummaryJson {
    /// Identifies the club, whose name need not be unique. `club` takes it in place of the name.
    id: String,
    name: String,
    /// Whether the player owns the club.
    yours: bool,
    /// The code by which players join. Only the owner is told it.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// Whether the members may chat.
    chat: bool,
    /// Whether the pupils can be seen outside the club.
    public: bool,
}

impl ClubSummaryJson {
    pub fn new(club: &Club, viewer: PlayerId) -> Self {
        Self::seen_by(club, club.is_owned_by(viewer))
    }

    pub fn for_owner(club: &Club) -> Self {
        Self::seen_by(club, true)
    }

    fn seen_by(club: &Club, is_owner: bool) -> Self {
        Self {
            id: club.id.to_string(),
            name: club.name.to_string(),
            yours: is_owner,
            code: is_owner.then(|| club.code.to_string()),
            chat: club.has_chat,
            public: club.is_public,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Roster"))]
pub struct RosterJson {
    club: ClubSummaryJson,
    /// Every member. For the owner, those who are stuck come first.
    rows: Vec<MemberJson>,
    /// How many lessons there are.
    lessons: usize,
    /// The ids of the club's contests, with the last to end first.
    contests: Vec<String>,
    /// The id of the club's contest that is open, and in `boards` how many it has.
    contest: Option<String>,
    boards: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Member"))]
struct MemberJson {
    name: String,
    owner: bool,
    /// Whether the club made the account, so that its owner can replace the key.
    pupil: bool,
    /// Whether the member is connected.
    here: bool,
    /// How the member is getting on. Only the owner is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<ProgressJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "MemberProgress"))]
struct ProgressJson {
    state: MemberState,
    /// For how many seconds the member has been stuck or idle.
    seconds: Option<u64>,
    /// When the member was last here, in milliseconds since the Unix epoch.
    seen_at: Option<i64>,
    /// How many lessons the member has solved.
    lessons: u32,
    /// How many boards of the open contest the member has solved.
    solved: usize,
    /// What the member is playing now, and in `moves` how many they have made.
    level: Option<TitleJson>,
    moves: Option<u32>,
}

impl RosterJson {
    pub fn new(Roster { club, is_for_owner, rows, contests, lessons, .. }: &Roster) -> Self {
        let member = |MemberRow { id, name, is_online, details }: &MemberRow| MemberJson {
            name: name.to_string(),
            owner: club.is_owned_by(*id),
            pupil: club.has_pupil(*id),
            here: *is_online,
            progress: details.as_ref().map(
                |Details { state, stuck_for, seen, lessons, playing }| ProgressJson {
                    state: *state,
                    seconds: stuck_for.map(|time| time.as_secs()),
                    seen_at: seen.map(|seen| seen.0),
                    lessons: *lessons,
                    solved: contests.solved.get(id).copied().unwrap_or_default(),
                    level: playing.as_ref().map(|playing| (&playing.level).into()),
                    moves: playing.as_ref().map(|playing| playing.moves),
                },
            ),
        };
        let (contest, boards) =
            contests.open.as_ref().map(|(id, boards)| (id.to_string(), *boards)).unzip();
        Self {
            club: ClubSummaryJson::seen_by(club, *is_for_owner),
            rows: rows.iter().map(member).collect(),
            lessons: *lessons,
            contests: contests.ids.iter().map(ToString::to_string).collect(),
            contest,
            boards,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "LoginCard"))]
pub struct CardJson {
    name: String,
    key: String,
    /// The name that was asked for, if that was taken and `name` has a number added.
    asked: Option<String>,
}

impl From<&LoginCard> for CardJson {
    fn from(LoginCard { name, asked, key }: &LoginCard) -> Self {
        Self {
            name: name.to_string(),
            key: key.reveal(),
            asked: asked.as_ref().map(ToString::to_string),
        }
    }
}
