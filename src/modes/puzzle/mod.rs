//! Rated puzzles: one attempt at a fresh board that suits the player's rating.

mod history;
mod rating;
mod reply;
pub mod sql;
#[cfg(test)]
mod tests;

pub use rating::{Difficulty, PuzzleRating};
pub use reply::{PuzzleReply, top_html};

use serde::{Deserialize, Serialize};

use super::attempt::{self, Attempt, Stake};
use super::reply::ModeReply;
use crate::clock::Now;
use crate::leaderboard::{Rankings, Scope};
use crate::model::{BoardRules, League};
use crate::session::{Answer, Call, Context, Need};
use crate::solver::{BoardKey, Deck, PuzzleOrder};
use reply::PuzzleScene;

#[cfg(test)]
pub use reply::{PuzzleJson, SceneJson};

pub const BOARDS: BoardRules = BoardRules {
    id: "puzzle",
    name_zh: "解题",
    counts_every_move: true,
    next_command: "puzzle",
    returns_to_own_game: false,
};

/// What a puzzle is played for. It is stored as part of its [`Attempt`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PuzzleStake {
    pub difficulty: Difficulty,
    pub league: League,
    /// The player's rating when the board was dealt.
    pub before: Option<PuzzleRating>,
    /// The board that is being dealt. It is stored when the attempt opens, and not with it.
    #[serde(skip)]
    pub board: Option<BoardKey>,
}

impl PuzzleStake {
    pub fn scene(&self, now: Now) -> PuzzleScene {
        let rating = self.before.unwrap_or(PuzzleRating::newcomer(now.wall)).shown();
        PuzzleScene { rating, difficulty: self.difficulty.0 }
    }
}

/// Carries out `puzzle`. Asking again shows the same puzzle, so that a stray line loses nothing.
pub async fn deal(call: Call<'_>) -> Answer<ModeReply> {
    let cx = call.cx;
    if let Some(Attempt { stake: Stake::Puzzle(stake), .. }) = call.activity.mode_as() {
        let scene = stake.scene(cx.now);
        return Ok(PuzzleReply::Dealt { game: call.view(), scene, is_again: true }.into());
    }
    call.activity.permits(Need::FreePlay)?;
    call.player.register(cx)?;
    cx.require_storage()?;
    let (id, league) = (call.player.account.id, call.player.league);
    let before = cx
        .services
        .leaderboard
        .query(move |rankings| rankings.modes.puzzles.get(id, league))
        .await?;
    let rating = before.unwrap_or(PuzzleRating::newcomer(cx.now.wall));
    let hardness = rating.next_difficulty(&mut rand::rng()).hardness();
    let (dealt, seen) = cx.services.store.puzzle_boards(id).await?;
    let (key, card) =
        Deck::get().deal_puzzle(&PuzzleOrder { hardness, dealt, seen }, &mut rand::rng());
    let stake =
        PuzzleStake { difficulty: Difficulty::of(card.hardness), league, before, board: Some(key) };
    attempt::open(call, Stake::Puzzle(stake), card).await
}

/// Reads a page of the puzzle ratings.
pub async fn top(cx: Context<'_>, league: League, page: usize, scope: Scope) -> Answer<ModeReply> {
    let read = move |rankings: &Rankings| {
        rankings.modes.puzzles.page(&rankings.players, (league, ()), page, &scope)
    };
    Ok(PuzzleReply::Top(league, cx.services.leaderboard.query(read).await?).into())
}
