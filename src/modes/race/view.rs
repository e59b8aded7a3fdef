//! The whole of a race as one of its racers sees it, for a client that draws itself from state.

use serde::Serialize;

use super::json::RacerJson;
use super::racing::{LastRace, Racing};
use super::record::RaceStage;
use super::state::{Race, RacerRow};
use crate::model::PlayerId;
use crate::render::Voice;
use crate::render::json::GameJson;
use crate::session::Call;
use crate::sync::lock;

/// The race that the player is in, or else the last one that they were in.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RaceState"))]
pub struct RaceView {
    /// The race's id, which `join` takes.
    id: String,
    phase: Phase,
    /// The optimum of the race's board.
    moves: u32,
    /// The racers, in the order in which they joined. The solver is last.
    rows: Vec<RacerView>,
    /// When the countdown ends, while the phase is `countdown` or `running`.
    starts_at: Option<i64>,
    /// When the race ends at the latest, in the same phases. The first finish brings this forward.
    ends_at: Option<i64>,
    /// How many of the last race's rivals a rematch is still waiting for.
    awaited: usize,
    /// Whether the result is stored. If not, the race is rated later.
    recorded: bool,
    /// The player's game as they left it, or `null` for as long as they are in the race.
    ended: Option<EndedGame>,
    /// The name of the racer who has opened a rematch, which `rematch` joins.
    rematch_by: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RacePhase"))]
#[serde(rename_all = "snake_case")]
enum Phase {
    Open,
    Countdown,
    Running,
    Over,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Racer"))]
struct RacerView {
    #[serde(flatten)]
    row: RacerJson,
    you: bool,
    /// Whether this racer's `go` starts the race.
    host: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct EndedGame {
    /// The id that `review game` takes.
    id: String,
    game: GameJson,
}

impl RaceView {
    /// Returns the view of the session's race, if it has one.
    pub fn of(Call { cx, player, activity, .. }: &Call<'_>, voice: Voice) -> Option<Self> {
        if let Some(racing) = activity.mode_as::<Racing>() {
            return Some(Self::new(&racing.race, player.account.id));
        }
        let LastRace { race, play, .. } = activity.rematch_as()?;
        let game = GameJson::new(&player.view(*cx, play), voice);
        let inviter = cx.services.modes.races.rematch_of(race.id).and_then(|race| race.inviter());
        Some(Self {
            ended: Some(EndedGame { id: play.id.to_string(), game }),
            rematch_by: inviter.filter(|host| player.hears(host)).map(|host| host.name.to_string()),
            ..Self::new(race, player.account.id)
        })
    }

    fn new(race: &Race, viewer: PlayerId) -> Self {
        let state = lock(&race.state);
        let record = &state.record;
        let racer = |row: &RacerRow| RacerView {
            row: RacerJson::new(row, Some(race.optimum)),
            you: row.id() == Some(viewer),
            host: record.is_open() && row.id() == record.host(),
        };
        Self {
            id: race.id.to_string(),
            phase: match record.stage {
                RaceStage::Open => Phase::Open,
                RaceStage::Starts(_) if state.elapsed.is_none() => Phase::Countdown,
                RaceStage::Starts(_) => Phase::Running,
                RaceStage::Over(_) => Phase::Over,
            },
            moves: race.optimum,
            rows: state.rows().iter().map(racer).collect(),
            starts_at: record.starts().map(|start| start.0),
            ends_at: record.starts().map(|start| (start + record.time_allowed()).0),
            awaited: record.awaited.iter().filter(|&&id| record.racer(id).is_none()).count(),
            recorded: state.stored.is_over(),
            ended: None,
            rematch_by: None,
        }
    }
}
