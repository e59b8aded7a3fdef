//! The object for each reply.

use serde::Serialize;

use super::codes::ErrorCode;
use super::events::{EventObject, login_line};
use super::game::{Advice, Cost, Game, RatingChange, Review, WinResult};
use super::message;
use super::rows::{
    LayoutRow, PointsRow, PuzzleRow, Race, Ranking, RatingRow, ResultRow, SaveRow, SprintRecord,
    SprintRow, Stats, VisitorRow,
};
use crate::formats::{code, notation};
use crate::lobby::{GameView, Ghost, Scene, Visitors};
use crate::model::LevelKind;
use crate::puzzle::{Counts, Metric};
use crate::session::{self, GameReply, Reply, Standing};
use crate::view::text;
use crate::view::voice::Voice;

/// The one answer to a line.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Reply"))]
pub struct ReplyObject {
    ok: bool,
    #[serde(flatten)]
    fields: Fields,
    /// What text mode says beside the board, unless that is a table or an export. Its wording may
    /// change.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// In any reply about the board, a refused move too.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Game>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Error {
    code: ErrorCode,
    message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "reply", rename_all = "snake_case")]
enum Fields {
    Refused {
        error: Error,
    },
    /// To a move, `board` or an empty line.
    Board,
    /// To a piece with no direction.
    Picked {
        picked: u8,
    },
    /// A new game. `code` is its start as a hex code, if it has one.
    Started {
        code: Option<String>,
    },
    /// `rating` is the player's, and `difficulty` the board's on the same scale.
    Puzzle {
        rating: i64,
        difficulty: i32,
    },
    Sprint {
        seconds: u64,
    },
    /// To `challenge` and `accept`. `name` is the other player.
    Challenge {
        name: String,
    },
    /// To `leave` in a puzzle, a challenge or a sprint.
    GaveUp {
        rating: Option<RatingChange>,
    },
    Resumed,
    Restarted,
    /// `count` is in moves.
    Undone {
        count: usize,
    },
    Redone {
        count: usize,
    },
    History {
        history: String,
    },
    /// In a sprint, `next` is the following game.
    Won {
        result: WinResult,
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<Box<Game>>,
    },
    HintPiece {
        piece: u8,
        cost: Cost,
    },
    /// With `continues`, the move carries on the player's last, and adds none to the count.
    Hint {
        #[serde(flatten)]
        advice: Advice,
        continues: bool,
        cost: Cost,
    },
    Solution {
        #[serde(flatten)]
        advice: Advice,
        cost: Cost,
    },
    Review {
        review: Review,
        cost: Cost,
    },
    /// `game` is as it stood after the move asked about, and `played` the move that followed.
    ReviewAt {
        #[serde(flatten)]
        advice: Advice,
        played: String,
        cost: Cost,
    },
    /// `game` is still the player's own.
    Replay {
        name: String,
        layout: String,
        solution: String,
        cost: Cost,
    },

    Layouts {
        rows: Vec<LayoutRow>,
    },
    /// Only the daily has a `day`.
    Top {
        layout: String,
        metric: Metric,
        optimal: Counts<Option<u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        day: Option<String>,
        #[serde(flatten)]
        ranking: Ranking<ResultRow>,
    },
    TopAll(Ranking<PointsRow>),
    TopRace(Ranking<RatingRow>),
    TopPuzzle(Ranking<PuzzleRow>),
    /// `record` is the best of all time.
    TopSprint {
        record: Option<SprintRecord>,
        #[serde(flatten)]
        ranking: Ranking<SprintRow>,
    },
    Shared {
        text: String,
    },
    News(News),
    /// `here` is whether the other player is connected.
    Told {
        name: String,
        here: bool,
    },
    Reported {
        name: String,
    },
    Stats {
        stats: Stats,
    },

    /// To `name` and `key`.
    Named {
        name: String,
        key: String,
        recorded: bool,
    },
    /// `seconds` is the time left, if `game` is a race's. `displaced` is the slot to which the
    /// guest's unfinished game was saved, and `struck` counts the guest's wins on layouts whose
    /// solution the name had seen.
    LoggedIn {
        name: String,
        resumed: bool,
        seconds: Option<u64>,
        displaced: Option<String>,
        struck: usize,
        #[serde(flatten)]
        news: News,
    },
    /// `confirm` is the line that must come next.
    ConfirmForget {
        confirm: &'static str,
    },
    Forgotten,
    /// `text` is what `import` takes.
    Exported {
        text: String,
    },
    Saved {
        slot: String,
        recorded: bool,
    },
    Loaded,
    Saves {
        rows: Vec<SaveRow>,
    },

    /// 1,000 rows a page.
    Who {
        rows: Vec<VisitorRow>,
        page: usize,
        players: usize,
    },
    Said,
    /// `game` is theirs.
    Watching {
        name: String,
    },
    Unwatched,
    RaceOpened {
        race: Race,
        announced: bool,
    },
    Joined {
        race: Race,
    },
    /// The countdown has begun.
    Going {
        race: Race,
    },
    LeftRace,

    /// To a change of language, mode or other choice.
    Set,
    Help,
    /// `login` is the line that brings a guest back.
    Bye {
        login: Option<String>,
    },
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct News {
    /// The events that were missed. A lost record is a `record`.
    news: Vec<EventObject>,
    /// Whether today's daily is solved, and its easy sister.
    daily_solved: bool,
    easy_daily_solved: bool,
    daily_streak: usize,
    /// What `next` would start.
    next_layout: Option<String>,
}

impl News {
    fn new(news: &session::News, voice: Voice) -> Self {
        let [daily_solved, easy_daily_solved] = news.has_solved_daily;
        Self {
            news: news.missed.iter().map(|event| EventObject::new(event, voice)).collect(),
            daily_solved,
            easy_daily_solved,
            daily_streak: news.streak,
            next_layout: news.next.as_ref().map(|title| title.id.to_string()),
        }
    }
}

impl ReplyObject {
    pub fn new(reply: &Reply, voice: Voice) -> Self {
        let words = || message(voice, |page| text::replies::words(page, reply));
        let fields = Fields::new(reply, voice, words);
        let game =
            if let Reply::Game(game, _) = reply { Some(Game::new(game, voice)) } else { None };
        Self {
            ok: !matches!(fields, Fields::Refused { .. }),
            message: fields.wants_message().then(words).filter(|words| !words.is_empty()),
            fields,
            game,
        }
    }
}

impl Fields {
    fn new(reply: &Reply, voice: Voice, words: impl FnOnce() -> String) -> Self {
        match reply {
            Reply::Refused(refusal) => {
                Self::Refused { error: Error { code: refusal.into(), message: words() } }
            }
            Reply::Game(game, reply) => Self::about_game(game, reply, voice, words),

            Reply::Layouts { rows, .. } => {
                Self::Layouts { rows: rows.iter().map(Into::into).collect() }
            }
            Reply::Top { level, metric, table } => {
                let optimal = level.optimum.counts();
                Self::Top {
                    layout: level.id.to_string(),
                    metric: *metric,
                    optimal,
                    day: if let LevelKind::Daily(daily) = level.kind {
                        Some(daily.day.to_string())
                    } else {
                        None
                    },
                    ranking: Ranking::new(table, |best| {
                        ResultRow::new(best, *metric, optimal[*metric])
                    }),
                }
            }
            Reply::TopAll(table) => Self::TopAll(Ranking::new(table, Into::into)),
            Reply::TopRace(table) => Self::TopRace(Ranking::new(table, Into::into)),
            Reply::TopPuzzle(_, table) => Self::TopPuzzle(Ranking::new(table, Into::into)),
            Reply::TopSprint { sprints, .. } => Self::TopSprint {
                record: sprints
                    .record
                    .as_ref()
                    .map(|(name, solved)| SprintRecord { name: name.to_string(), solved: *solved }),
                ranking: Ranking::new(&sprints.table, Into::into),
            },
            Reply::Stats(profile) => Self::Stats { stats: Stats::new(profile) },
            Reply::Shared(_) => Self::Shared { text: words() },
            Reply::News(news) => Self::News(News::new(news, voice)),
            Reply::Reported(name) => Self::Reported { name: name.to_string() },
            Reply::Told { name, is_here } => Self::Told { name: name.to_string(), here: *is_here },

            // What the database has not recorded is refused.
            Reply::Named { name, key, .. } => {
                Self::Named { name: name.to_string(), key: key.reveal(), recorded: true }
            }
            Reply::Saved { slot, .. } => {
                Self::Saved { slot: slot.as_str().to_owned(), recorded: true }
            }
            Reply::ConfirmForget(_) => Self::ConfirmForget { confirm: "yes" },
            Reply::Forgotten(_) => Self::Forgotten,
            Reply::Exported(text) => Self::Exported { text: text.clone() },
            Reply::Saves(saves) => Self::Saves { rows: saves.iter().map(Into::into).collect() },

            Reply::Who(Visitors { rows, page, players, .. }) => Self::Who {
                rows: rows.iter().map(Into::into).collect(),
                page: *page,
                players: *players,
            },
            Reply::Said { .. } => Self::Said,
            Reply::RaceOpened { race, is_announced, .. } => {
                Self::RaceOpened { race: race.into(), announced: *is_announced }
            }
            Reply::Joined(race) => Self::Joined { race: race.into() },
            Reply::Going(race) => Self::Going { race: race.into() },

            Reply::Ignoring(_)
            | Reply::Unignoring(_)
            | Reply::Quiet(_)
            | Reply::Private(_)
            | Reply::Bot
            | Reply::Keys(_) => Self::Set,
            Reply::Help(_) => Self::Help,
            Reply::Bye(pass) => Self::Bye { login: pass.as_ref().and_then(login_line) },
        }
    }

    fn about_game(
        game: &GameView,
        reply: &GameReply,
        voice: Voice,
        words: impl FnOnce() -> String,
    ) -> Self {
        let layout = game.level.layout();
        match reply {
            GameReply::Refused(refusal) => {
                Self::Refused { error: Error { code: refusal.into(), message: words() } }
            }
            GameReply::Greeting { .. } | GameReply::Board | GameReply::Arrows => Self::Board,
            GameReply::Dealt { .. } => Self::dealt(game),
            GameReply::GaveUp(settled) => Self::GaveUp { rating: RatingChange::of(settled) },
            GameReply::LeftSprint => Self::GaveUp { rating: None },
            GameReply::Resumed => Self::Resumed,
            GameReply::HintPiece { piece, cost } => {
                Self::HintPiece { piece: layout.piece(*piece).label.number, cost: cost.into() }
            }
            GameReply::Picked { piece, .. } => {
                Self::Picked { picked: layout.piece(*piece).label.number }
            }
            GameReply::Started => Self::Started { code: code::write(layout, layout.start()) },
            GameReply::Restarted => Self::Restarted,
            GameReply::Undone(count) => Self::Undone { count: *count },
            GameReply::Redone(count) => Self::Redone { count: *count },
            GameReply::History(path) => Self::History { history: notation::write(layout, path) },
            GameReply::Won(victory) => Self::Won {
                result: WinResult::new(victory, game),
                next: if let Standing::Sprinted { next } = &victory.standing {
                    Some(Box::new(Game::new(next, voice)))
                } else {
                    None
                },
            },

            GameReply::Hint { advice, continues, cost } => Self::Hint {
                advice: Advice::new(advice, layout),
                continues: *continues,
                cost: cost.into(),
            },
            GameReply::Solution { advice, cost, .. } => {
                Self::Solution { advice: Advice::new(advice, layout), cost: cost.into() }
            }
            GameReply::Review { review, cost, .. } => {
                Self::Review { review: Review::new(review, layout), cost: cost.into() }
            }
            GameReply::ReviewAt { next, advice, cost, .. } => Self::ReviewAt {
                advice: Advice::new(advice, layout),
                played: notation::write(layout, next),
                cost: cost.into(),
            },
            GameReply::Replay { name, level, path, cost } => Self::Replay {
                name: name.to_string(),
                layout: level.id.to_string(),
                solution: notation::write(level.layout(), path),
                cost: cost.into(),
            },

            GameReply::LoggedIn {
                name, is_resumed, race_left, displaced, struck, news, ..
            } => Self::LoggedIn {
                name: name.to_string(),
                resumed: *is_resumed,
                seconds: race_left.map(|left| left.as_secs()),
                displaced: displaced.as_ref().map(|slot| slot.as_str().to_owned()),
                struck: *struck,
                news: news.as_ref().map(|news| News::new(news, voice)).unwrap_or_default(),
            },
            GameReply::Loaded => Self::Loaded,
            GameReply::Watching(name) => Self::Watching { name: name.to_string() },
            GameReply::Unwatched => Self::Unwatched,
            GameReply::LeftRace => Self::LeftRace,
            GameReply::Lang | GameReply::Mode(_) | GameReply::Color(_) | GameReply::Charset(_) => {
                Self::Set
            }
        }
    }

    fn dealt(game: &GameView) -> Self {
        match game.scene() {
            Some(&Scene::Puzzle { rating, difficulty }) => {
                Self::Puzzle { rating, difficulty: difficulty.0 }
            }
            Some(Scene::Sprint { left, .. }) => Self::Sprint { seconds: left.as_secs() },
            Some(Scene::Challenge { rival: name } | Scene::Answer(Ghost { name, .. })) => {
                Self::Challenge { name: name.to_string() }
            }
            Some(Scene::Race(_)) | None => Self::Board,
        }
    }

    /// Not where it would only repeat the fields at length.
    #[rustfmt::skip]
    fn wants_message(&self) -> bool {
        use Fields::*;
        match self {
            Refused { .. } | Layouts { .. } | Top { .. } | TopAll(_) | TopRace(_) | Exported { .. }
            | Saves { .. } | Who { .. } | TopPuzzle(_) | TopSprint { .. }
            | Shared { .. } => false,
            Board | Picked { .. } | Started { .. } | Restarted | Undone { .. } | Redone { .. }
            | History { .. } | Won { .. } | Hint { .. } | Solution { .. } | Review { .. }
            | ReviewAt { .. } | Replay { .. } | Stats { .. } | Named { .. } | LoggedIn { .. }
            | ConfirmForget { .. } | Forgotten | Saved { .. } | Loaded | Said | Watching { .. }
            | Unwatched | RaceOpened { .. } | Joined { .. } | Going { .. } | LeftRace | Set | Help | Bye { .. } | Puzzle { .. } | Sprint { .. } | Challenge { .. }
            | GaveUp { .. } | Resumed | HintPiece { .. } | News(_) | Told { .. }
            | Reported { .. } => true,
        }
    }
}
