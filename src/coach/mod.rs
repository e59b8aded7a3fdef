//! The solver's help: hints, stages, solutions, reviews and exercises. [`FairPlay`] says what may be helped and
//! what it costs.

pub mod cost;
pub mod drill;
pub mod exercise;
pub mod guidance;
pub mod insight;
mod json;
mod purpose;
mod reply;
mod review;
pub mod sentences;
mod sql;
pub mod stage;
#[cfg(test)]
mod tests;

pub use json::CostJson;
pub use reply::{CoachReply, Coaching};

use crate::analysis::{Advice, Plan, Unavailable};
use crate::model::{Access, Cost, FairPlay, GameId, Help};
use crate::modes;
use crate::puzzle::{Counts, Family, Game, Move, Step};
use crate::render::GameRef;
use crate::session::guard::{self, Guarded};
use crate::session::{Answer, Call, Context, Player, Playthrough, Refusal};
use crate::store::Quota;
use purpose::Purpose;
use reply::{Aim, CoachRefusal};

#[cfg(test)]
pub use {guidance::ExerciseJson, guidance::StageJson, json::CoachJson};

/// How many moves are looked at to say what the first is for.
const LOOKAHEAD: usize = 8;

/// Returns the next best move or, with `is_piece_only`, only the piece that makes it.
pub async fn hint(
    Call { cx, player, activity, .. }: Call<'_>,
    is_piece_only: bool,
) -> Answer<CoachReply> {
    let play = &mut activity.play;
    let (advice, aim, cost) = best_move(cx, player, play).await?;
    let piece = advice.path.first().map(|step| step.piece);
    let reply = if is_piece_only {
        Coaching::HintPiece { piece: piece.ok_or(CoachRefusal::GameOver)?, cost }
    } else {
        Coaching::Hint { advice, aim, continues: piece == play.game().last_piece(), cost }
    };
    Ok(CoachReply { game: player.view(cx, play), help: reply })
}

/// Returns the next move toward the game's stage if it has one, and otherwise toward the goal.
async fn best_move(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
) -> Answer<(Advice, Aim, Cost)> {
    exercise::drop_if_guarded(cx, play).await;
    // An exercise's answer goes by the level that it comes from, whatever else its board may lead to.
    if play.exercise().is_some() && play.game().path().is_empty() {
        let (cost, game, analysis) = (cost::free(cx)?, play.game(), cx.analysis());
        let (mut advice, _) = cx
            .unless_dismissed(analysis.advise(&play.level.subject, game, LOOKAHEAD, &[]))
            .await??;
        let purpose = Purpose::of(game.layout(), game.position(), &advice.path, &[]);
        advice.path = first_move(&advice.path);
        play.note_help();
        return Ok((advice, Aim { purpose, stage_moves: None }, cost));
    }
    let mut advice = advice_now(cx, play, LOOKAHEAD).await?;
    let (way, game) = (stage::way_to_stage(cx, play).await?, play.game());
    let stage_moves = way.as_deref().map(|way| Counts::of(way).moves);
    let targets = play.stage().filter(|_| way.is_some()).map_or(&[][..], |stage| &stage.targets);
    let way = way.unwrap_or(advice.path);
    let aim =
        Aim { purpose: Purpose::of(game.layout(), game.position(), &way, targets), stage_moves };
    advice.path = first_move(&way);
    let revealed = revealed_by(cx, play, game, &advice).await?;
    let here = Family::of(play.level.layout(), game.position());
    Ok((advice, aim, cost::charge_hint(cx, player, play, here, revealed).await?))
}

fn first_move(path: &[Step]) -> Vec<Step> {
    Move::split(path).take(1).flat_map(Move::steps).copied().collect()
}

/// Returns whether the player has had a hint at the current position, so that another is free.
pub fn has_hint_here(Call { cx, player, activity, .. }: &Call<'_>) -> bool {
    let play = &activity.play;
    let here = Family::of(play.level.layout(), play.game().position());
    play.facts().is_assisted && cost::is_repeat(cx, player, play, here)
}

pub async fn solve(
    Call { cx, player, activity, .. }: Call<'_>,
    shows_boards: bool,
) -> Answer<CoachReply> {
    let play = &mut activity.play;
    let advice = advice_now(cx, play, usize::MAX).await?;
    let revealed = revealed_by(cx, play, play.game(), &advice).await?;
    let cost = cost::charge(cx, player, play, Help::WholeSolution, revealed).await?;
    Ok(CoachReply {
        game: player.view(cx, play),
        help: Coaching::Solution { advice, shows_boards, cost },
    })
}

/// Reviews the player's game or, if `moves` is given, shows the position after that many moves.
pub async fn review(
    Call { cx, player, activity, .. }: Call<'_>,
    moves: Option<usize>,
) -> Answer<CoachReply> {
    if moves.is_none() {
        activity.set_reviewed(None);
    }
    let play = activity.game_to_review()?;
    let reply = match moves {
        None => review_game(cx, player, play).await,
        Some(moves) => review_at(cx, player, play, moves).await,
    };
    if let Some(origin) = assisted_origin(play) {
        activity.mark_assisted(origin);
    }
    reply
}

/// Shows a page of the detours of the game that was last reviewed.
pub async fn review_page(
    Call { cx, player, activity, .. }: Call<'_>,
    wanted: usize,
) -> Answer<CoachReply> {
    let current = activity.play.id;
    let play = activity.game_to_review()?;
    let mut reply = review_game(cx, player, play).await?;
    if let Coaching::Review { is_past, page, .. } = &mut reply.help {
        (*is_past, *page) = (play.id != current, wanted);
    }
    if let Some(origin) = assisted_origin(play) {
        activity.mark_assisted(origin);
    }
    Ok(reply)
}

/// Reviews a game other than the current one. `review N` then applies to it too.
pub async fn review_past(
    Call { cx, player, activity, .. }: Call<'_>,
    mut past: Playthrough,
) -> Answer<CoachReply> {
    let mut reply = review_game(cx, player, &mut past).await?;
    if let Coaching::Review { is_past, .. } = &mut reply.help {
        *is_past = true;
    }
    if let Some(origin) = assisted_origin(&past) {
        activity.mark_assisted(origin);
    }
    activity.set_reviewed(Some(past));
    Ok(reply)
}

/// Returns the origin of `play` if it is assisted and unfinished, as the help then carries over to its copies.
fn assisted_origin(play: &Playthrough) -> Option<GameId> {
    (play.facts().is_assisted && !play.game().is_solved()).then_some(play.origin)
}

pub async fn review_game(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
) -> Answer<CoachReply> {
    let game = play.game();
    let revealed = cost::starts_along(&play.level, game.layout().start(), game.path());
    let access = access(cx, play).await?;
    // A daily's verdicts name no better move, so they reveal no solution.
    if access == Access::Full {
        check_revealed(cx, play, &revealed).await?;
    }
    if game.path().is_empty() {
        let refusal = if play.counts().moves == 0 {
            CoachRefusal::NothingToReview(0)
        } else {
            CoachRefusal::AllTakenBack
        };
        return Err(refusal.into());
    }
    let mut review = cx.unless_dismissed(cx.analysis().review(&play.level.subject, game)).await??;
    let withheld = if let Access::Verdicts(daily) = access { Some(daily) } else { None };
    for detour in review.detours.iter_mut().filter(|_| withheld.is_some()) {
        detour.better.clear();
    }
    let here = Family::of(game.layout(), game.position());
    let cost = cost::charge_hint(cx, player, play, here, revealed).await?;
    let path = play.game().path().to_vec();
    Ok(CoachReply {
        game: player.view(cx, play),
        help: Coaching::Review { review, path, cost, withheld, is_past: false, page: 1 },
    })
}

async fn review_at(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    moves: usize,
) -> Answer<CoachReply> {
    let game = play.game();
    if moves > game.counts().moves as usize {
        return Err(CoachRefusal::NothingToReview(game.counts().moves).into());
    }
    let (then, later) = (game.after(moves), game.after(moves + 1));
    let (after, _) = advice(cx, play, &later, 0).await?;
    let (advice, _) = advice(cx, play, &then, 1).await?;
    // Two unproved distances cannot tell a good move from a bad one.
    if !(advice.is_proved && after.is_proved) {
        return Err(Unavailable::TooLargeToReview.into());
    }
    let revealed = revealed_by(cx, play, &then, &advice).await?;
    let was_best = after.remaining < advice.remaining;
    let next = later.path()[then.path().len()..].to_vec();
    let there = Family::of(then.layout(), then.position());
    let cost = cost::charge_hint(cx, player, play, there, revealed).await?;
    let shown =
        GameRef { game: &then, counts: then.counts(), ..play.view(&player.fair_play, cx.now) };
    Ok(CoachReply { game: shown.into(), help: Coaching::ReviewAt { next, advice, was_best, cost } })
}

/// Returns up to `moves` good moves from the current position.
async fn advice_now(cx: Context<'_>, play: &mut Playthrough, moves: usize) -> Answer<Advice> {
    if play.game().is_solved() {
        return Err(CoachRefusal::GameOver.into());
    }
    let (advice, plan) = advice(cx, play, play.game(), moves).await?;
    if let Some(plan) = plan {
        play.plan = Some(Box::new(plan));
    }
    Ok(advice)
}

/// Asks the solver for up to `moves` moves from `game`. Also returns the plan for later hints to follow.
async fn advice(
    cx: Context<'_>,
    play: &Playthrough,
    game: &Game,
    moves: usize,
) -> Result<(Advice, Option<Plan>), Refusal> {
    full_access(cx, play).await?;
    let (level, analysis) = (&play.level, cx.analysis());
    let from_start = level.optimum.plan();
    let plans: Vec<_> = play.plan.as_deref().into_iter().chain(&from_start).collect();
    let (advice, plan) =
        cx.unless_dismissed(analysis.advise(&level.subject, game, moves, &plans)).await??;
    if let Some(plan) = &plan {
        cx.services.catalog.offer(level, &plan.path);
    }
    // The game keeps a copy of the level's plan, which a shorter one may replace before the game ends.
    let followed = from_start
        .filter(|plan| plan.advice(game, 0).is_some_and(|own| own.remaining <= advice.remaining));
    Ok((advice, plan.or(followed)))
}

async fn revealed_by(
    cx: Context<'_>,
    play: &Playthrough,
    game: &Game,
    advice: &Advice,
) -> Result<Vec<Family>, Refusal> {
    let revealed = cost::starts_along(&play.level, game.position(), &advice.path);
    check_revealed(cx, play, &revealed).await?;
    Ok(revealed)
}

/// Returns how much help `play` may have, or refuses if it may have none.
async fn access(cx: Context<'_>, play: &Playthrough) -> Result<Access, Refusal> {
    let access = FairPlay::access(play.facts(), cx.now);
    if access == Access::Nothing {
        return Err(CoachRefusal::HintsOff.into());
    }
    modes::permit_help(cx, &play.level)?;
    if play.has_ended() {
        if play.level.kind.is_dealt() && play.level.kind.counts_every_move() {
            // Wait for the attempt's end to be stored, or a crash would reopen it after the help.
            cx.services.store.flush_quota(Quota::Departures).await?;
        }
        return Ok(access);
    } else if access != Access::Full {
        return Ok(access);
    }
    match guard::check(cx, &play.level).await? {
        Some(Guarded::Level | Guarded::Dealt) => Err(CoachRefusal::HintsOff.into()),
        Some(Guarded::WithinReach) => Err(CoachRefusal::WithinReach.into()),
        None => Ok(access),
    }
}

async fn full_access(cx: Context<'_>, play: &Playthrough) -> Result<(), Refusal> {
    match access(cx, play).await? {
        Access::Full => Ok(()),
        Access::Verdicts(daily) => Err(CoachRefusal::NotUntilTomorrow(daily).into()),
        Access::Nothing => Err(CoachRefusal::HintsOff.into()),
    }
}

/// Refuses help on a practice board if it would reveal the solution from a guarded level's start.
async fn check_revealed(
    cx: Context<'_>,
    play: &Playthrough,
    revealed: &[Family],
) -> Result<(), Refusal> {
    if play.level.kind.is_practice() && !play.has_ended() {
        let guarded = guard::guarded_levels(cx).await?;
        if guarded.iter().any(|level| revealed.contains(&level.family)) {
            return Err(CoachRefusal::WithinReach.into());
        }
    }
    Ok(())
}
