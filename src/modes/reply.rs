//! The replies and events of every mode.

use serde::{Deserialize, Serialize};

use super::challenge::ChallengeReply;
use super::contest::{self, ContestEvent, ContestReply};
use super::daily::SharedResult;
use super::league::NowABot;
use super::puzzle::{self, PuzzleReply};
use super::race::{self, RaceEvent, RaceReply, Racing};
use super::sprint::{SprintOver, SprintReply};
use crate::model::ClubId;
use crate::render::html::{PageContext, RankingPage};
use crate::render::{Render, Voice};
use crate::session::{Activity, Call, Context, Player};

#[derive(Debug, derive_more::From)]
pub enum ModeReply {
    Bot(NowABot),
    Challenge(ChallengeReply),
    Contest(ContestReply),
    Daily(Box<SharedResult>),
    Puzzle(PuzzleReply),
    Race(RaceReply),
    Sprint(SprintReply),
}

impl ModeReply {
    pub fn inner(&self) -> &dyn Render {
        match self {
            Self::Bot(reply) => reply,
            Self::Challenge(reply) => reply,
            Self::Contest(reply) => reply,
            Self::Daily(reply) => &**reply,
            Self::Puzzle(reply) => reply,
            Self::Race(reply) => reply,
            Self::Sprint(reply) => reply,
        }
    }

    pub fn inner_mut(&mut self) -> &mut dyn Render {
        match self {
            Self::Bot(reply) => reply,
            Self::Challenge(reply) => reply,
            Self::Contest(reply) => reply,
            Self::Daily(reply) => &mut **reply,
            Self::Puzzle(reply) => reply,
            Self::Race(reply) => reply,
            Self::Sprint(reply) => reply,
        }
    }

    /// Returns whether the command may have changed the player's inbox.
    pub fn changes_inbox(&self) -> bool {
        matches!(self, Self::Challenge(_))
    }

    /// Returns the web page of a ranking, if this reply is one that needs no page of its own.
    pub fn ranking_page<'a>(&self, frame: PageContext<'a>) -> Option<RankingPage<'a, 'static>> {
        match self {
            Self::Puzzle(PuzzleReply::Top(_, table)) => Some(puzzle::top_html(frame, table)),
            Self::Race(RaceReply::Top(table)) => Some(race::top_html(frame, table)),
            Self::Sprint(SprintReply::Top(sprints)) => Some(sprints.html(frame)),
            _ => None,
        }
    }
}

/// Something that a mode tells a player unasked. The variants that serde skips never cross to another
/// server.
#[derive(Clone, Debug, Serialize, Deserialize, derive_more::From)]
#[serde(untagged)]
pub enum ModeEvent {
    #[serde(skip)]
    Contest(ContestEvent),
    Race(RaceEvent),
    #[serde(skip)]
    Sprint(SprintOver),
}

impl ModeEvent {
    pub fn inner(&self) -> &dyn Render {
        match self {
            Self::Contest(event) => event,
            Self::Race(event) => event,
            Self::Sprint(event) => event,
        }
    }

    /// Applies the event to the session that it was posted to, and returns what to tell its player.
    pub fn receive(&self, call: Call<'_>) -> Vec<Self> {
        match self {
            Self::Race(event) => race::receive(call, event).into_iter().map(Self::Race).collect(),
            Self::Contest(_) | Self::Sprint(_) => vec![self.clone()],
        }
    }

    /// Returns the club whose members alone the event is for.
    pub fn club(&self) -> Option<ClubId> {
        if let Self::Race(RaceEvent::Opened { club, .. }) = self { *club } else { None }
    }

    /// `is_in_audience` says whether the player has a part in what is for a club, or for the public.
    pub fn is_wanted(
        &self,
        player: &Player,
        is_in_audience: impl Fn(Option<ClubId>) -> bool,
    ) -> bool {
        match self {
            Self::Race(event) => event.is_wanted(player, is_in_audience),
            Self::Contest(_) | Self::Sprint(_) => true,
        }
    }

    /// Returns whether a full mailbox must keep the event, because the session or its player waits for it.
    pub fn is_vital(&self) -> bool {
        match self {
            Self::Contest(_) => false,
            Self::Race(event) => event.is_vital(),
            Self::Sprint(_) => true,
        }
    }

    /// Returns whether `newer` makes this event obsolete.
    pub fn is_superseded_by(&self, newer: &Self) -> bool {
        matches!((self, newer), (Self::Race(older), Self::Race(newer)) if older.is_superseded_by(newer))
    }
}

/// The modes' fields in the first message on a WebSocket.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ModeWelcome {
    /// The race that the player is in.
    race: Option<race::SummaryJson>,
    /// The seconds left in the race, once it has begun.
    seconds: Option<u64>,
    /// The contest that is open or coming.
    contest: Option<contest::SummaryJson>,
}

impl ModeWelcome {
    pub fn new(cx: Context<'_>, activity: &Activity) -> Self {
        Self {
            race: activity.mode_as::<Racing>().map(|racing| (&racing.race.summary()).into()),
            seconds: activity.time_left(cx.now).map(|left| left.as_secs()),
            contest: contest::visible(cx).unended(cx.now.wall).as_ref().map(Into::into),
        }
    }
}

/// The modes' part of the state that a browser draws its screens from.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ModeState {
    race: Option<race::RaceView>,
    /// The contests that are open or coming, with the first to end first.
    contests: Vec<contest::ScheduleJson>,
}

impl ModeState {
    pub fn new(call: &Call<'_>, voice: Voice) -> Self {
        let now = call.cx.now.wall;
        let contests = contest::visible(call.cx).live(now);
        Self {
            race: race::RaceView::of(call, voice),
            contests: contests
                .iter()
                .map(|contest| contest::ScheduleJson::new(contest, now))
                .collect(),
        }
    }
}
