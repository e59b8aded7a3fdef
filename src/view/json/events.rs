//! The object for each event.

use serde::Serialize;

use super::contests::{Contest, ContestRow};
use super::game::Game;
use super::message;
use super::rows::{DuelRow, RacerRow, Ranked};
use super::welcome::Welcome;
use crate::lobby::{Dismissal, Notice, SprintResult, WatchEnd};
use crate::model::{Message, MessageContent, Name, Phase};
use crate::puzzle::Metric;
use crate::session::{Event, GuestLogin};
use crate::view::voice::Voice;
use crate::view::{phrases, text};

/// Something that the server says unasked.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Event"))]
pub struct EventObject {
    #[serde(flatten)]
    fields: Fields,
    /// The line that brings a guest back, as they are sent away.
    #[serde(skip_serializing_if = "Option::is_none")]
    login: Option<String>,
    /// What text mode says. Its wording may change.
    message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
enum Fields {
    /// The first message on a WebSocket.
    Welcome(Box<Welcome>),
    /// Every two seconds while a command is slow.
    Working,
    /// The answer to telnet's Are You There.
    Here,
    Bye,
    Shutdown,
    TakenOver,
    Kicked,
    Banned,
    Flooded,
    Idle,
    Full,
    Chat {
        name: String,
        text: String,
    },
    Announcement {
        text: String,
    },
    /// The admin has given this player another name.
    Renamed {
        name: String,
    },
    /// A message for this player alone.
    Tell {
        name: String,
        text: String,
    },
    /// `moves` is the optimum of its board.
    Challenge {
        name: String,
        moves: u32,
    },
    /// The challenger's row is first. In a draw there is no `winner`.
    ChallengeOver {
        winner: Option<String>,
        optimal: u32,
        rows: Vec<DuelRow>,
    },
    /// `recorded` is whether it is on disk, and `program` whether it was faster than any hand.
    SprintOver {
        solved: u32,
        recorded: bool,
        program: bool,
        week_best: Option<u32>,
        best: Option<u32>,
    },
    ContestAnnounced(Contest),
    ContestOpen(Contest),
    /// `rows` are its first three. With no `winner`, nobody solved a board.
    ContestOver {
        contest: String,
        winner: Option<String>,
        rows: Vec<Ranked<ContestRow>>,
    },
    ContestCalledOff {
        contest: String,
    },
    Record {
        name: String,
        layout: String,
        metric: Metric,
        moves: u32,
        steps: u32,
    },
    /// Where the optimum is unknown, a player has found a shorter way than the solver or anyone else.
    BestKnown {
        name: String,
        layout: String,
        metric: Metric,
        length: u32,
        before: u32,
    },
    /// A slow reader gets only the newest.
    Watch {
        name: String,
        game: Game,
    },
    WatchEnded {
        name: String,
        reason: WatchEndReason,
    },
    RaceOpened {
        race_id: String,
        name: String,
        moves: u32,
        rematch: bool,
    },
    /// The first of `racers` is the host.
    RaceLineup {
        race_id: String,
        racers: Vec<String>,
    },
    Countdown {
        seconds: u32,
    },
    /// `seconds` is the limit.
    RaceStart {
        race_id: String,
        seconds: u64,
        game: Game,
    },
    RaceProgress {
        race_id: String,
        rows: Vec<RacerRow>,
    },
    RaceFinish {
        race_id: String,
        #[serde(flatten)]
        row: RacerRow,
    },
    /// With no rows, it never started. If it is not yet `recorded`, it is rated later.
    RaceOver {
        race_id: String,
        recorded: bool,
        rows: Vec<RacerRow>,
    },
    /// The game that was put aside for a race.
    Returned {
        game: Game,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum WatchEndReason {
    Left,
    Hidden,
    /// The player is at another server, which cannot be heard.
    Unreachable,
}

impl From<WatchEnd> for WatchEndReason {
    fn from(reason: WatchEnd) -> Self {
        match reason {
            WatchEnd::Left => Self::Left,
            WatchEnd::Hidden => Self::Hidden,
            WatchEnd::Unreachable => Self::Unreachable,
        }
    }
}

impl EventObject {
    pub fn new(event: &Event, voice: Voice) -> Self {
        let fields = match event {
            Event::Welcome(welcome) => Fields::Welcome(Box::new(Welcome::new(welcome, voice))),
            Event::Working => Fields::Working,
            Event::Here => Fields::Here,
            Event::Dismissed(reason) | Event::SeenOff(reason, _) => (*reason).into(),
            Event::Notice(notice) => notice.into(),
            Event::Watched { name, game } => {
                Fields::Watch { name: name.to_string(), game: Game::new(game, voice) }
            }
            Event::RaceStart { race, game, limit } => Fields::RaceStart {
                race_id: race.to_string(),
                seconds: limit.as_secs(),
                game: Game::new(game, voice),
            },
            Event::Returned(game) => Fields::Returned { game: Game::new(game, voice) },
        };
        let login = if let Event::SeenOff(_, pass) = event { login_line(pass) } else { None };
        Self { fields, login, message: message(voice, |page| text::events::words(page, event)) }
    }
}

impl From<Dismissal> for Fields {
    fn from(reason: Dismissal) -> Self {
        match reason {
            Dismissal::Left => Self::Bye,
            Dismissal::Shutdown => Self::Shutdown,
            Dismissal::TakenOver => Self::TakenOver,
            Dismissal::Kicked => Self::Kicked,
            Dismissal::Banned(_) => Self::Banned,
            Dismissal::Flooded => Self::Flooded,
            Dismissal::Idle => Self::Idle,
            Dismissal::Full | Dismissal::Crowded => Self::Full,
        }
    }
}

impl From<&Notice> for Fields {
    fn from(notice: &Notice) -> Self {
        match notice {
            Notice::Chat { from, text } => {
                Self::Chat { name: from.name.to_string(), text: text.to_string() }
            }
            Notice::Renamed(_, name) => Self::Renamed { name: name.to_string() },
            Notice::Announcement(text) => Self::Announcement { text: text.to_string() },
            Notice::Record { name, level, counts, metric } => Self::Record {
                name: name.to_string(),
                layout: level.id.to_string(),
                metric: *metric,
                moves: counts.moves,
                steps: counts.steps,
            },
            &Notice::BestKnown { ref name, ref level, metric, length, before } => Self::BestKnown {
                name: name.to_string(),
                layout: level.id.to_string(),
                metric,
                length,
                before,
            },
            Notice::WatchEnded { name, reason } => {
                Self::WatchEnded { name: name.to_string(), reason: (*reason).into() }
            }
            Notice::Contest(summary, winners) => match summary.phase {
                Phase::Coming => Self::ContestAnnounced((&**summary).into()),
                Phase::Open => Self::ContestOpen((&**summary).into()),
                Phase::Over => Self::ContestOver {
                    contest: summary.id.to_string(),
                    winner: winners.first().map(|row| row.name.to_string()),
                    rows: winners.iter().map(|row| Ranked::new(row, Into::into)).collect(),
                },
            },
            Notice::ContestCalledOff(id) => Self::ContestCalledOff { contest: id.to_string() },
            Notice::Message(message) => (&**message).into(),
            Notice::SprintOver(SprintResult { solved, bests, is_too_fast, .. }) => {
                Self::SprintOver {
                    solved: *solved,
                    recorded: bests.is_some(),
                    program: *is_too_fast,
                    week_best: bests.map(|bests| bests.of_week.solved),
                    best: bests.map(|bests| bests.ever.solved),
                }
            }
            Notice::RaceOpened { race, host, moves, is_rematch } => Self::RaceOpened {
                race_id: race.to_string(),
                name: host.name.to_string(),
                moves: *moves,
                rematch: *is_rematch,
            },
            Notice::RaceLineup { race, racers, .. } => Self::RaceLineup {
                race_id: race.to_string(),
                racers: racers.iter().map(Name::to_string).collect(),
            },
            Notice::Countdown(seconds) => Self::Countdown { seconds: *seconds },
            Notice::RaceProgress(race, rows) => Self::RaceProgress {
                race_id: race.to_string(),
                rows: rows.iter().map(|row| RacerRow::new(row, None)).collect(),
            },
            Notice::RaceFinish { race, row, optimum } => Self::RaceFinish {
                race_id: race.to_string(),
                row: RacerRow::new(row, Some(*optimum)),
            },
            Notice::RaceOver { race, optimum, rows, is_durable } => Self::RaceOver {
                race_id: race.to_string(),
                recorded: *is_durable,
                rows: rows.iter().map(|row| RacerRow::new(row, Some(*optimum))).collect(),
            },
        }
    }
}

impl From<&Message> for Fields {
    fn from(message: &Message) -> Self {
        let name = message.from.name.to_string();
        match &message.content {
            MessageContent::Tell(text) => Self::Tell { name, text: text.to_string() },
            MessageContent::Challenge { optimum } => Self::Challenge { name, moves: *optimum },
            MessageContent::ChallengeOver(duel) => Self::ChallengeOver {
                winner: duel.winner().map(|side| duel.sides[side].0.to_string()),
                optimal: duel.optimum,
                rows: duel.sides.iter().map(Into::into).collect(),
            },
            MessageContent::RecordLost { layout, counts, metric } => Self::Record {
                name,
                layout: layout.to_string(),
                metric: *metric,
                moves: counts.moves,
                steps: counts.steps,
            },
        }
    }
}

pub fn login_line(GuestLogin { name, key, .. }: &GuestLogin) -> Option<String> {
    key.as_ref().map(|key| phrases::login_line(name, key))
}
