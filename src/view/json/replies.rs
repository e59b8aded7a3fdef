//! The object for each reply.

use serde::Serialize;

use super::events::login_line;
use super::fields::{Error, Fields, News, Paging};
use super::game::{Advice, Game, RatingChange, Review, WinResult};
use super::message;
use super::picture::Picture;
use super::rows::{LayoutRow, Ranking, ResultRow, SprintRecord, Stats};
use crate::formats::{code, notation};
use crate::lobby::{GameView, Ghost, PlayerList, Scene};
use crate::model::LevelKind;
use crate::session::{GameReply, Listing, Reply, Selection, Standing};
use crate::view::page::Paged;
use crate::view::voice::Voice;
use crate::view::{phrases, text};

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

            Reply::Layouts(listing) => Self::layouts(listing),
            Reply::Contest(page) => Self::Contest {
                contest: (&page.summary).into(),
                rows: page.boards.iter().map(LayoutRow::with_picture).collect(),
                table: Ranking::new(&page.table, Into::into),
            },
            Reply::Top { level, metric, table } => {
                let optimal = level.optimum.counts();
                Self::Top {
                    layout: level.id.to_string(),
                    metric: *metric,
                    optimal,
                    best_known: level.optimum.best_known(),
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
            Reply::TopPack(pack, table) => Self::TopPack {
                pack: pack.id.to_string(),
                ranking: Ranking::new(table, Into::into),
            },
            Reply::TopContest(summary, table) => Self::TopContest {
                contest: (&**summary).into(),
                ranking: Ranking::new(table, Into::into),
            },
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

            Reply::Who(PlayerList { rows, page, players, .. }) => Self::Who {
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

    fn layouts(Listing { selection, rows, packs, page, has_pictures, .. }: &Listing) -> Self {
        const PICTURES_A_PAGE: usize = 60;
        let (mut rows, packs) =
            (rows.iter().collect::<Vec<_>>(), packs.iter().map(Into::into).collect());
        let is_one_course = *selection == Selection::OnePack
            || (*selection == Selection::Overview && *has_pictures);
        if !is_one_course {
            rows.sort_by_cached_key(|row| row.level.difficulty());
        }
        if !has_pictures {
            return Self::Layouts {
                rows: rows.into_iter().map(Into::into).collect(),
                packs,
                paging: None,
            };
        }
        let Paged { rows: shown, number, pages } = Paged::new(&rows, PICTURES_A_PAGE, *page);
        let solved = rows.iter().filter(|row| row.best.is_some()).count();
        Self::Layouts {
            rows: shown.iter().map(|row| LayoutRow::with_picture(row)).collect(),
            packs,
            paging: Some(Paging { page: number, pages, layouts: rows.len(), solved }),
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
            GameReply::Started => Self::Started {
                code: code::write(layout, layout.start()),
                tip: phrases::tip(voice, &game.level).map(str::to_owned),
            },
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
            GameReply::Review { review, path, cost, .. } => Self::Review {
                review: Review::new(review, layout),
                history: notation::write(layout, path),
                cost: cost.into(),
            },
            GameReply::ReviewAt { next, advice, cost, .. } => Self::ReviewAt {
                advice: Advice::new(advice, layout),
                played: notation::write(layout, next),
                cost: cost.into(),
            },
            GameReply::Replay { name, level, path, cost } => Self::Replay {
                name: name.to_string(),
                layout: level.id.to_string(),
                start: Picture::of_start(level.layout()),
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
            GameReply::Lang
            | GameReply::OutputFormat(_)
            | GameReply::Color(_)
            | GameReply::Charset(_) => Self::Set,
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
            Some(Scene::Race(_) | Scene::Contest { .. }) | None => Self::Board,
        }
    }

    /// Not where it would only repeat the fields at length.
    #[rustfmt::skip]
    fn wants_message(&self) -> bool {
        use Fields::*;
        match self {
            Refused { .. } | Layouts { .. } | Top { .. } | TopAll(_) | TopRace(_) | Exported { .. }
            | Saves { .. } | Who { .. } | TopPuzzle(_) | TopSprint { .. }
            | Shared { .. } | Contest { .. } | TopPack { .. } | TopContest { .. } => false,
            Board | Picked { .. } | Started { .. } | Restarted | Undone { .. } | Redone { .. }
            | History { .. } | Won { .. } | Hint { .. } | Solution { .. } | Review { .. }
            | ReviewAt { .. } | Replay { .. } | Stats { .. } | Named { .. } | LoggedIn { .. }
            | ConfirmForget { .. } | Forgotten | Saved { .. } | Loaded | Said | Watching { .. }
            | Unwatched | RaceOpened { .. } | Joined { .. } | Going { .. } | LeftRace | Set | Help
            | Bye { .. } | Puzzle { .. } | Sprint { .. } | Challenge { .. }
            | GaveUp { .. } | Resumed | HintPiece { .. } | News(_) | Told { .. }
            | Reported { .. } => true,
        }
    }
}
