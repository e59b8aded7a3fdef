//! A position from an earlier game, set up for the player to find the best move in: `retry`, and the verdict.

use super::reply::{CoachRefusal, CoachReply, Coaching};
use super::{assisted_origin, cost, full_access};
use crate::catalog::Level;
use crate::formats::{Document, notation};
use crate::model::{Cost, Exercise, Guide, LevelId, LevelKind, Mistake, Series, Verdict};
use crate::play::games::{self, WhichGame};
use crate::play::levels;
use crate::puzzle::{Cell, Game, Move, Step};
use crate::session::{Answer, Call, Context, Player, Playthrough, guard};

/// Which position of a game `retry` is to set up.
#[derive(Clone, Copy)]
enum Wanted {
    AfterMove(usize),
    /// The first mistake that was made after at least this many moves.
    MistakeFrom(usize),
}

/// Carries out `retry`. During a retry, it repeats the position until the player has found the move.
pub async fn retry(call: Call<'_>, moves: Option<usize>) -> Answer<CoachReply> {
    let current = call.activity.play.exercise().filter(|_| !call.activity.has_reviewed_past());
    let Some(exercise) = current else {
        return set_up(call, None, moves.map_or(Wanted::MistakeFrom(0), Wanted::AfterMove)).await;
    };
    let mistake = exercise.mistake;
    match (moves, exercise.verdict, &exercise.series) {
        (Some(moves), ..) => set_up(call, Some(mistake), Wanted::AfterMove(moves)).await,
        (None, Verdict::Found, Series::Retry { later: 1.., .. }) => retry_next(call, mistake).await,
        (None, ..) => repeat(call),
    }
}

/// Sets up the mistake that came after `last` in its game.
pub async fn retry_next(call: Call<'_>, last: Mistake) -> Answer<CoachReply> {
    set_up(call, Some(last), Wanted::MistakeFrom(last.after as usize + 1)).await
}

/// Begins the current exercise again.
fn repeat(call: Call<'_>) -> Answer<CoachReply> {
    cost::free(call.cx)?;
    let play = call.activity.play.restarted();
    begin(call, play, Cost::Nothing)
}

/// Makes `play`, which has an exercise, the current game.
pub fn begin(mut call: Call<'_>, play: Playthrough, cost: Cost) -> Answer<CoachReply> {
    let exercise = play.exercise().cloned().ok_or(CoachRefusal::NothingToReview(0))?;
    call.begin(play);
    Ok(CoachReply { game: call.view(), help: Coaching::Exercise { exercise, cost } })
}

/// Sets up a position from the game of the mistake `source`, or else from the game that `review` would analyse.
async fn set_up(mut call: Call<'_>, source: Option<Mistake>, wanted: Wanted) -> Answer<CoachReply> {
    let mut stored = match source {
        Some(Mistake { game, .. }) => {
            Some(games::to_review(call.reborrow(), WhichGame::Id(Some(game))).await?)
        }
        None => None,
    };
    let source = match &mut stored {
        Some(stored) => stored,
        None => call.activity.game_to_review()?,
    };
    let (play, cost) = retry_in(call.cx, call.player, source, wanted).await?;
    if let Some(origin) = assisted_origin(source) {
        call.activity.mark_assisted(origin);
    }
    begin(call, play, cost)
}

/// Makes the exercise, and charges for it as for `review N`.
async fn retry_in(
    cx: Context<'_>,
    player: &mut Player,
    source: &mut Playthrough,
    wanted: Wanted,
) -> Answer<(Playthrough, Cost)> {
    full_access(cx, source).await?;
    let game = source.game();
    let Some(last) = (game.counts().moves as usize).checked_sub(1) else {
        return Err(CoachRefusal::NothingToReview(0).into());
    };
    let review = cx.unless_dismissed(cx.analysis().review(&source.level.subject, game)).await??;

    let after = match wanted {
        Wanted::AfterMove(moves) if moves <= last || (moves == last + 1 && !game.is_solved()) => {
            moves
        }
        Wanted::AfterMove(_) => return Err(CoachRefusal::NothingToReview(last as u32).into()),
        Wanted::MistakeFrom(least) => match review.mistakes().filter(|&after| after >= least).min()
        {
            Some(after) => after,
            // That an open game has had no mistake is help too, so it is not told by a refusal, which is free.
            None if source.check_open().is_ok() => last + 1,
            None => return Err(CoachRefusal::NoMistakes.into()),
        },
    };
    let played =
        Move::split(game.path()).nth(after).map(|one| notation::write(game.layout(), one.steps()));
    let series = Series::Retry {
        played: played.unwrap_or_default(),
        was_best: review
            .distances
            .get(after + 1)
            .is_some_and(|&next| next < review.distances[after]),
        later: review.mistakes().filter(|&other| other > after).count(),
    };
    let play = make(cx, source, after, series, false).await?;
    let revealed = cost::starts_along(&source.level, game.after(after).position(), &[]);
    super::check_revealed(cx, source, &revealed).await?;
    let cost = cost::charge_hint(cx, player, source, play.level.family, revealed).await?;
    Ok((play, cost))
}

/// Makes a practice game from the position of `source` after this many moves.
pub async fn make(
    cx: Context<'_>,
    source: &Playthrough,
    after: usize,
    series: Series,
    is_mirrored: bool,
) -> Answer<Playthrough> {
    let (then, analysis) = (source.game().after(after), cx.analysis());
    let (layout, position) = (then.layout(), then.position().clone());
    let best =
        analysis.with_table(&source.level.subject, move |table| table.all_best_moves(&position));
    let best = cx.unless_dismissed(best).await??;
    let shown = layout
        .starting_at(then.position())
        .and_then(|shown| if is_mirrored { shown.mirrored() } else { Ok(shown) });
    let shown = shown.map_err(|_| CoachRefusal::NothingToReview(0))?;
    // Pieces have other ids on the new board, but keep their numbers.
    let answer = |steps: &Vec<Step>| {
        let id = steps.first()?.piece;
        let (piece, end) = (
            layout.piece(id),
            steps.iter().fold(then.position().anchor(id), |at, step| at.toward(step.direction)),
        );
        let col =
            if is_mirrored { layout.width() - piece.shape.extent().1 - end.col } else { end.col };
        Some((shown.numbered(piece.label.number.into())?, Cell::new(end.row, col)))
    };
    let id = LevelId::known(if let Series::Drill { .. } = series { "drill" } else { "retry" });
    let exercise = Exercise {
        mistake: Mistake { game: source.id, after: after as u32 },
        level: source.level.id.clone(),
        family: source.level.family.0.to_string(),
        is_open: source.check_open().is_ok() && matches!(series, Series::Retry { .. }),
        series,
        answers: best.iter().filter_map(answer).collect(),
        verdict: Verdict::Asked,
        misses: 0,
        is_answered: false,
    };
    let (name, name_zh) = (source.level.name.clone(), source.level.name_zh.clone());
    let level = Level::new(id, LevelKind::Practice, Document { name, name_zh, ..shown.into() });
    let level = levels::appraised(cx, level).await;
    let mut play = Playthrough::new(level);
    play.guide = Some(Box::new(Guide { stage: None, exercise: Some(exercise) }));
    Ok(play)
}

/// Makes an exercise ordinary practice, if the level that it comes from has since become guarded.
pub async fn drop_if_guarded(cx: Context<'_>, play: &mut Playthrough) {
    let Some(family) = play.exercise().map(Exercise::family) else { return };
    let guarded = guard::guarded_levels(cx).await;
    if guarded.is_ok_and(|guarded| guarded.iter().any(|level| Some(level.family) == family)) {
        play.guide = None;
    }
}

/// Judges the first move of `game`.
pub fn verdict(exercise: &Exercise, game: &Game) -> Verdict {
    let Some(first) = Move::split(game.path()).next() else { return Verdict::Asked };
    let start = game.layout().start().anchor(first.piece());
    let end = first.steps().iter().fold(start, |at, step| at.toward(step.direction));
    if exercise.answers.contains(&(first.piece(), end)) {
        Verdict::Found
    } else if game.counts().moves == 1
        && exercise.answers.iter().any(|&(piece, _)| piece == first.piece())
    {
        Verdict::Unfinished
    } else {
        Verdict::Missed
    }
}
