//! A player's one ranked attempt at a daily.
//!
//! The attempt is the player's first game on the board, so nothing is stored for it but that game. Every way of
//! starting a daily leads back to it while it is unfinished, and to practice once it is solved.

use std::sync::Arc;

use crate::catalog::Level;
use crate::model::{GameKind, GameState, GameSummary, LevelKey, LevelKind, StoredGame};
use crate::play::{GameReply, PlayReply, games, levels};
use crate::session::{Answer, Call, Context, Player, Playthrough};
use crate::store::games::Lookup;

/// How a player stands with the attempt at a daily.
enum Attempt {
    Unused,
    /// The attempt is unfinished, and is now the current game.
    Resumed,
    Over,
}

/// Starts `level` as `play` does. For a daily that is still open, that is the player's attempt, or else practice.
pub async fn start(mut call: Call<'_>, level: Arc<Level>) -> Answer<PlayReply> {
    match resume_attempt(call.reborrow(), &level).await? {
        Attempt::Unused => levels::start(call, level),
        Attempt::Over => levels::start(call, level.as_practice()),
        Attempt::Resumed => {
            let is_begun = call.activity.play.counts().moves > 0;
            Ok(PlayReply::Game(
                call.view(),
                if is_begun { GameReply::Resumed } else { GameReply::Started },
            ))
        }
    }
}

/// Makes `play`, which is a copy of a game or has no moves, the current game. On a daily that would forgive the moves
/// made since, so an unfinished attempt is taken up instead. Returns whether it was.
pub async fn begin_copy(mut call: Call<'_>, mut play: Playthrough) -> Answer<bool> {
    if let LevelKind::Daily(_) = play.level.kind {
        match resume_attempt(call.reborrow(), &play.level).await? {
            Attempt::Unused => {}
            Attempt::Resumed => return Ok(true),
            Attempt::Over => play.move_to(play.level.as_practice()),
        }
    }
    call.begin(play);
    Ok(false)
}

/// Takes up the player's unfinished attempt, if `level` is an open daily and they have one.
async fn resume_attempt(mut call: Call<'_>, level: &Level) -> Answer<Attempt> {
    let Some(daily) = level.kind.daily().filter(|daily| daily.is_open(call.cx.now)) else {
        return Ok(Attempt::Unused);
    };
    let current = &call.activity.play;
    if current.level.kind == LevelKind::Daily(daily) {
        if current.game().is_solved() {
            return Ok(Attempt::Over);
        }
        call.activity.tells_history = true;
        return Ok(Attempt::Resumed);
    }
    match games::find(call.reborrow(), Lookup::Attempt(daily)).await? {
        None => Ok(Attempt::Unused),
        Some(game) if is_unfinished(&game.summary) => {
            let play = games::restore(call.cx, &game).await?;
            call.begin(play);
            Ok(Attempt::Resumed)
        }
        Some(_) => Ok(Attempt::Over),
    }
}

fn is_unfinished(attempt: &GameSummary) -> bool {
    attempt.kind == GameKind::Daily && attempt.state != GameState::Solved
}

/// Holds a player who has logged in to their one attempt. `play` is their game as a guest, and `last_open` the game
/// that the account had open. Returns the game to take up.
pub async fn attempt_at_login(
    cx: Context<'_>,
    player: &Player,
    play: &mut Playthrough,
    last_open: Option<StoredGame>,
) -> Option<StoredGame> {
    let find = async |daily| {
        cx.services.store.game(player.account.id, Lookup::Attempt(daily)).await.ok().flatten()
    };
    if let LevelKind::Daily(daily) = play.level.kind
        && let Some(attempt) = find(daily).await.filter(|attempt| attempt.summary.id != play.id)
    {
        play.move_to(play.level.as_practice());
        if is_unfinished(&attempt.summary) {
            return Some(attempt);
        }
    }
    // A daily that was only looked at must not become a second attempt.
    if let Some(GameSummary {
        board: LevelKey::Daily(daily), kind: GameKind::Daily, counts, ..
    }) = last_open.as_ref().map(|game| &game.summary)
        && counts.moves == 0
        && let Some(attempt) = find(*daily).await
    {
        return (is_unfinished(&attempt.summary) && attempt.summary.id != play.id)
            .then_some(attempt);
    }
    last_open
}

/// Returns the level on which `restart` begins, if `play` is an attempt that is over.
pub fn practice_after(cx: Context<'_>, play: &Playthrough) -> Option<Arc<Level>> {
    let LevelKind::Daily(daily) = play.level.kind else { return None };
    (play.game().is_solved() || !daily.is_open(cx.now)).then(|| play.level.as_practice())
}
