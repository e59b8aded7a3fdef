//! The objects that describe a game: the board, a win and the solver's help.

use serde::Serialize;

use super::contests::ContestWin;
use super::picture::Picture;
use super::rows::RacerRow;
use crate::analysis;
use crate::clock;
use crate::formats::notation;
use crate::lobby::{self, GameView, Scene};
use crate::model::{self, LevelKind};
use crate::puzzle::{Counts, Layout, Metric};
use crate::session::{Settled, Settlement, Standing, Victory};
use crate::text::Plain;
use crate::view::phrases;
use crate::view::voice::Voice;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Game {
    /// The layout's id.
    layout: String,
    /// What the text shows above the board, in the player's language.
    title: String,
    kind: GameKind,
    /// The layout's own names, where it has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_zh: Option<String>,
    /// Of a daily.
    #[serde(skip_serializing_if = "Option::is_none")]
    day: Option<String>,
    #[serde(flatten)]
    picture: Picture,
    /// In a puzzle or a challenge, with those taken back.
    moves: u32,
    steps: u32,
    solved: bool,
    assisted: bool,
    /// Whether fair play lets a win of this game be ranked.
    ranked: bool,
    /// Each is `null` if it is not known.
    optimal: Counts<Option<u32>>,
    /// Where the optimum is not known: the shortest that the solver or any player has found.
    #[serde(skip_serializing_if = "Option::is_none")]
    best_known: Option<Counts<Option<u32>>>,
    /// In the answer to a challenge.
    #[serde(skip_serializing_if = "Option::is_none")]
    ghost: Option<Ghost>,
    /// What the game in hand is being played for.
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<Stakes>,
    /// What `resume` would bring back, when that is news.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumable: Option<Resumable>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Resumable {
    layout: String,
    moves: u32,
    /// Whether it is on the layout in hand.
    same: bool,
}

/// `seconds` is the time left.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Stakes {
    Race {
        rows: Vec<RacerRow>,
    },
    Puzzle {
        rating: i64,
        difficulty: i32,
    },
    Sprint {
        solved: u32,
        seconds: u64,
    },
    /// With this player, from either side.
    Challenge {
        name: String,
    },
    /// A game that was begun `early` does not count.
    Contest {
        contest: String,
        seconds: u64,
        early: bool,
    },
}

impl From<&Scene> for Stakes {
    fn from(scene: &Scene) -> Self {
        match scene {
            Scene::Race(rows) => {
                Self::Race { rows: rows.iter().map(|row| RacerRow::new(row, None)).collect() }
            }
            &Scene::Puzzle { rating, difficulty } => {
                Self::Puzzle { rating, difficulty: difficulty.0 }
            }
            &Scene::Sprint { solved, left } => Self::Sprint { solved, seconds: left.as_secs() },
            Scene::Challenge { rival: name } | Scene::Answer(lobby::Ghost { name, .. }) => {
                Self::Challenge { name: name.to_string() }
            }
            Scene::Contest { id, left, is_early } => {
                Self::Contest { contest: id.to_string(), seconds: left.as_secs(), early: *is_early }
            }
        }
    }
}

/// The challenger's run, as it stood this long after their deal.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Ghost {
    name: String,
    moves: u32,
    /// Roughly how many quarters of the way they had come. At 4 they had finished.
    progress: u8,
    /// What the whole run took.
    final_moves: u32,
    final_millis: i64,
}

impl From<&lobby::Ghost> for Ghost {
    fn from(lobby::Ghost { name, moves, progress, run }: &lobby::Ghost) -> Self {
        Self {
            name: name.to_string(),
            moves: *moves,
            progress: progress.quarters(),
            final_moves: run.moves,
            final_millis: run.millis,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RatingChange {
    before: i64,
    after: i64,
}

impl RatingChange {
    pub fn of(settled: &Settled) -> Option<Self> {
        let Settlement::Rated(change) = settled.settlement else { return None };
        change.map(|model::RatingChange { before, after }| Self { before, after })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum GameKind {
    Listed,
    Daily,
    Race,
    Puzzle,
    Sprint,
    Challenge,
    Practice,
}

impl Game {
    pub fn new(game: &GameView, voice: Voice) -> Self {
        let level = &game.level;
        let resumable =
            game.annotations.as_ref().and_then(|annotations| annotations.resumable.as_ref());
        Self {
            layout: level.id.to_string(),
            title: phrases::level(voice, level),
            kind: match level.kind {
                LevelKind::Listed => GameKind::Listed,
                LevelKind::Daily(_) => GameKind::Daily,
                LevelKind::Race => GameKind::Race,
                LevelKind::Puzzle => GameKind::Puzzle,
                LevelKind::Sprint => GameKind::Sprint,
                LevelKind::Challenge => GameKind::Challenge,
                LevelKind::Archive(_) | LevelKind::Practice => GameKind::Practice,
            },
            name: level.name.as_ref().map(Plain::to_string),
            name_zh: level.name_zh.as_ref().map(Plain::to_string),
            day: level.kind.daily().map(|daily| daily.day.to_string()),
            picture: Picture::new(level.layout(), &game.position),
            scene: game.scene().map(Into::into),
            resumable: resumable.map(|game| Resumable {
                layout: game.title.id.to_string(),
                moves: game.moves,
                same: game.is_same_layout,
            }),
            moves: game.counts.moves,
            steps: game.counts.steps,
            solved: game.is_solved,
            assisted: game.is_assisted,
            ranked: game.is_ranked,
            optimal: level.optimum.counts(),
            best_known: level.optimum.best_known(),
            ghost: if let Some(Scene::Answer(ghost)) = game.scene() {
                Some(ghost.into())
            } else {
                None
            },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WinResult {
    ranked: bool,
    /// Why not.
    unranked: Option<Unranked>,
    /// Whether it is on disk.
    recorded: bool,
    /// Of the player's best by moves, which may be an earlier game.
    rank: Option<usize>,
    /// In a race.
    place: Option<usize>,
    /// Whether that leaves out racers at servers that cannot be heard.
    #[serde(skip_serializing_if = "Option::is_none")]
    provisional: Option<bool>,
    rank_steps: Option<usize>,
    /// In either count.
    personal_best: bool,
    /// Whether it beats everyone before, in either count.
    record: bool,
    /// Beyond the optimum.
    gap: Counts<Option<u32>>,
    /// The best known before this game, in each count in which it did better.
    #[serde(skip_serializing_if = "Option::is_none")]
    beaten: Option<Counts<Option<u32>>>,
    /// The optimum as a share of the moves, in whole percent.
    efficiency: Option<u64>,
    millis: i64,
    /// Of a rated puzzle.
    rating: Option<RatingChange>,
    /// Whether a puzzle or a challenge was solved faster than any hand.
    program: bool,
    /// After a listed layout: how many the player has solved, and how many there are, of the main
    /// levels or in its pack or contest.
    levels_solved: Option<usize>,
    levels: Option<usize>,
    /// After a ranked game on a contest's board.
    #[serde(skip_serializing_if = "Option::is_none")]
    contest: Option<ContestWin>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum Unranked {
    Assisted,
    Practice,
    Race,
    Puzzle,
    Sprint,
    Challenge,
    /// It was an earlier day's daily.
    DailyOver,
    /// The address has had too many wins or new players.
    TooFast,
    /// The database could not take it.
    Storage,
}

impl WinResult {
    pub fn new(
        Victory { time, standing, tally, contest, beaten }: &Victory,
        game: &GameView,
    ) -> Self {
        let (placings, recorded, place, unranked) = match *standing {
            Standing::Ranked { placings, is_durable, .. } => {
                (Some(placings), is_durable, None, None)
            }
            Standing::Raced(finish) => {
                (None, false, finish.map(|finish| finish.place), Some(Unranked::Race))
            }
            Standing::Tried(Settled { settlement: Settlement::Rated(_), is_durable, .. }) => {
                (None, is_durable, None, Some(Unranked::Puzzle))
            }
            Standing::Tried(Settled { is_durable, .. }) => {
                (None, is_durable, None, Some(Unranked::Challenge))
            }
            Standing::Sprinted { .. } => (None, false, None, Some(Unranked::Sprint)),
            Standing::Unranked(why) => (None, false, None, Some(why.into())),
        };
        let each =
            || placings.iter().flat_map(|placings| Metric::BOTH.map(|metric| placings[metric]));
        let optimum = game.level.optimum.counts();
        let settled = if let Standing::Tried(settled) = standing { Some(settled) } else { None };
        let finish = if let Standing::Raced(finish) = standing { *finish } else { None };
        Self {
            ranked: placings.is_some(),
            unranked,
            recorded,
            rank: placings.map(|placings| placings.moves.rank),
            place,
            provisional: finish.map(|finish| finish.is_provisional),
            rank_steps: placings.map(|placings| placings.steps.rank),
            personal_best: each().any(|placing| placing.is_personal_best),
            record: each().any(|placing| placing.is_record),
            gap: Counts::from_fn(|metric| {
                optimum[metric].map(|best| game.counts[metric].saturating_sub(best))
            }),
            beaten: (*beaten != Counts::default()).then_some(*beaten),
            efficiency: optimum.moves.map(|best| phrases::efficiency(best, game.counts.moves)),
            millis: clock::millis(*time),
            rating: settled.and_then(RatingChange::of),
            program: settled.is_some_and(|settled| settled.is_too_fast),
            levels_solved: tally.as_ref().map(|tally| tally.solved),
            levels: tally.as_ref().map(|tally| tally.levels),
            contest: contest.as_ref().map(Into::into),
        }
    }
}

impl From<model::Unranked> for Unranked {
    fn from(why: model::Unranked) -> Self {
        match why {
            model::Unranked::Assisted => Self::Assisted,
            model::Unranked::Practice => Self::Practice,
            model::Unranked::DailyOver => Self::DailyOver,
            model::Unranked::Throttled => Self::TooFast,
            model::Unranked::QueueFull | model::Unranked::Rejected => Self::Storage,
        }
    }
}

/// What help has cost the player.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Cost {
    unranks: Unranks,
    /// With `game`, how many more hints leave a restart ranked.
    hints_left: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum Unranks {
    /// The game is over, or is practice.
    Nothing,
    /// This game, until a restart.
    Game,
    /// Every game on the layout, for 24 hours.
    Layout,
}

impl From<&model::Cost> for Cost {
    fn from(cost: &model::Cost) -> Self {
        let (unranks, hints_left) = match *cost {
            model::Cost::Nothing => (Unranks::Nothing, None),
            model::Cost::ThisGame { hints_left } => (Unranks::Game, Some(hints_left)),
            model::Cost::AllDay => (Unranks::Layout, None),
        };
        Self { unranks, hints_left }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Advice {
    /// Moves to type back.
    solution: String,
    /// The fewest moves from this position, or `null` if that is not known.
    remaining: Option<u32>,
    /// If it is not: the moves of the way that the hints follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<u32>,
}

impl Advice {
    pub fn new(advice: &analysis::Advice, layout: &Layout) -> Self {
        Self {
            solution: notation::write(layout, &advice.path),
            remaining: advice.is_proved.then_some(advice.remaining),
            at_most: (!advice.is_proved).then_some(advice.remaining),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Review {
    moves: usize,
    /// Those that brought the goal closer.
    optimal_moves: usize,
    /// The fewest moves to the goal at the start, and after each move.
    distances: Vec<u32>,
    /// The costliest, first.
    detours: Vec<Detour>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Detour {
    /// The number of its first move, from 1.
    r#move: usize,
    length: usize,
    /// The moves that it added to the game.
    cost: u32,
    played: String,
    /// `null` on today's daily.
    better: Option<String>,
}

impl Review {
    pub fn new(review: &analysis::Review, layout: &Layout) -> Self {
        let detour = |detour: &analysis::Detour| Detour {
            r#move: detour.first,
            length: detour.length,
            cost: detour.cost,
            played: notation::write(layout, &detour.played),
            better: (!detour.better.is_empty()).then(|| notation::write(layout, &detour.better)),
        };
        Self {
            moves: review.moves(),
            optimal_moves: review.optimal_moves(),
            distances: review.distances.clone(),
            detours: review.detours.iter().map(detour).collect(),
        }
    }
}
