//! The replies and scene of rated puzzles, and the web page of their ratings.

use serde::Serialize;

use super::rating::PuzzleRating;
use crate::leaderboard::Table;
use crate::model::{League, RatingChange};
use crate::modes::attempt::Ending;
use crate::modes::league;
use crate::play::sentences;
use crate::render::html::{HtmlTable, Link, PageContext, RankingPage};
use crate::render::json::{self, Json, RankingJson};
use crate::render::{Cue, GameView, Note, Page, Render, Scene, Voice, say, tables, tr};

#[derive(Debug)]
pub enum PuzzleReply {
    Dealt {
        game: GameView,
        scene: PuzzleScene,
        is_again: bool,
    },
    /// The puzzle has ended. `rating` is `None` if it has yet to be stored, or had been rated already.
    Ended {
        ending: Ending,
        rating: Option<RatingChange>,
        is_named: bool,
    },
    Top(League, Table<PuzzleRating>),
}

impl Render for PuzzleReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Dealt { is_again: true, .. } => say!(
                page,
                "This is still your puzzle. \"leave\" gives it up, as a loss.",
                "这道题还没做完。输入 \"放弃\" 可结束，按输计。"
            ),
            Self::Dealt { game, .. } => sentences::dealt(page, game),
            Self::Ended { ending, rating, is_named } => {
                ending.text(page, |page| rated(page, *rating, ending.is_too_fast, *is_named));
                match ending.is_perfect() {
                    Some(true) => {
                        say!(page, "\"puzzle\" deals the next.", "输入 \"解题\" 做下一题。")
                    }
                    Some(false) => say!(
                        page,
                        "\"review\" shows what you missed; then \"puzzle\" deals the next.",
                        "输入 \"复盘\" 看看哪里多走了，再输入 \"解题\" 做下一题。"
                    ),
                    None => {}
                }
            }
            Self::Top(league, table) => top(page, *league, table),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        match self {
            &Self::Dealt { scene: PuzzleScene { rating, difficulty }, .. } => {
                json::reply(self, voice, PuzzleJson::Puzzle { rating, difficulty })
            }
            Self::Ended { ending, rating, .. } => json::reply(self, voice, ending.json(*rating)),
            Self::Top(_, table) => {
                json::data(PuzzleJson::TopPuzzle(RankingJson::new(table, Into::into)))
            }
        }
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Dealt { game, .. } | Self::Ended { ending: Ending { game, .. }, .. } => {
                Some(game)
            }
            Self::Top(..) => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Dealt { game, .. } | Self::Ended { ending: Ending { game, .. }, .. } => {
                Some(game)
            }
            Self::Top(..) => None,
        }
    }

    fn board(&self) -> Option<&GameView> {
        if let Self::Ended { ending, .. } = self { ending.board() } else { self.game() }
    }

    fn cue(&self) -> Cue {
        match self {
            Self::Dealt { .. } => Cue::NewGame,
            Self::Ended { ending, .. } => ending.cue(),
            Self::Top(..) => Cue::Message,
        }
    }
}

fn rated(page: &mut Page<'_>, rating: Option<RatingChange>, is_too_fast: bool, is_named: bool) {
    let Some(RatingChange { before, after }) = rating else {
        return say!(
            page,
            "This puzzle has been rated already: from another login, or as lost after a day.",
            "这道题已经计过分：或是在别处登录时做完了，或是超过一天已按输计。"
        );
    };

    let change = after - before;
    if is_too_fast {
        league::too_fast(page, &tr!(page.voice.lang, "puzzle", "解题"));
    }
    say!(page, "Puzzle rating: {after} ({change:+}).", "解题等级分：{after} ({change:+})。");
    if !is_named {
        league::unlisted(page);
    }
}

fn top(page: &mut Page<'_>, league: League, table: &Table<PuzzleRating>) {
    let (lang, (whose, word)) = (page.voice.lang, league::words(page.voice.lang, league));
    say!(
        page,
        "Puzzle ratings{whose}: everyone starts at 1500. \"puzzle\" deals one.",
        "解题等级分{whose}：起始分为 1500。输入 \"解题\" 开始。"
    );
    let cells =
        |rating: &PuzzleRating| vec![rating.shown().to_string(), rating.puzzles.to_string()];
    tables::ranking(
        page,
        table,
        &tr!(lang, "rating|puzzles", "等级分|题数"),
        &tr!(lang, "puzzle{word}", "解题{word}"),
        cells,
    );
    league::names_only(page);
}

/// Returns the web page of the ratings in `table`.
pub fn top_html<'a>(
    frame: PageContext<'a>,
    table: &Table<PuzzleRating>,
) -> RankingPage<'a, 'static> {
    RankingPage {
        title: ["Puzzle ratings", "计分题等级分"],
        about: [
            "From one attempt at each new board. Guests are left out until they take a name.",
            "每道新题只有一次机会。游客起名后才会上榜。",
        ],
        table: HtmlTable::ranking(frame, table, ["Rating|Puzzles", "等级分|题数"], |row| {
            vec![Link::plain(row.entry.shown()), Link::plain(row.entry.puzzles)]
        }),
        variants: league::tabs(frame, "puzzle"),
    }
}

/// The player's rating, and the board's difficulty on the same scale.
#[derive(Clone, Copy, Debug)]
pub struct PuzzleScene {
    pub rating: i64,
    pub difficulty: i32,
}

impl Note for PuzzleScene {
    fn text(&self, page: &mut Page<'_>) {
        let Self { rating, difficulty } = self;
        say!(
            page,
            "Your rating {rating}, this board's {difficulty}.",
            "你的等级分 {rating}，本题难度 {difficulty}。"
        );
    }

    fn json(&self) -> Json {
        json::raw(&SceneJson::Puzzle { rating: self.rating, difficulty: self.difficulty })
    }
}

impl Scene for PuzzleScene {
    fn terms(&self, page: &mut Page<'_>) {
        say!(
            page,
            "One attempt, no hints, and no hurry. Every move counts, even if you undo it. \"leave\" gives up.",
            "只有一次机会，没有提示，不比速度。每一步都算，撤销的也算。输入 \"放弃\" 可认输。"
        );
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum PuzzleJson {
    /// The reply to `puzzle`. `rating` is the player's, and `difficulty` is the board's on the same scale.
    Puzzle {
        rating: i64,
        difficulty: i32,
    },
    TopPuzzle(RankingJson<PuzzleRow>),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    Puzzle { rating: i64, difficulty: i32 },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PuzzleRow {
    rating: i64,
    puzzles: u32,
}

impl From<PuzzleRating> for PuzzleRow {
    fn from(rating: PuzzleRating) -> Self {
        Self { rating: rating.shown(), puzzles: rating.puzzles }
    }
}
