//! Solver help. What may be helped, and what it costs, is for `FairPlay` to say.

use super::{Call, daily, guarding};
use crate::analysis::{Advice, Plan, Unavailable};
use crate::catalog::Level;
use crate::lobby::GameRef;
use crate::model::{Access, Cost, GameId, Help, LevelKind};
use crate::puzzle::{Family, Game, Move, Position, Step};
use crate::session::activity::Need;
use crate::session::arguments::Reviewed;
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Refusal, Reply};
use crate::store::Quota;
use crate::store::intents::NoteHelp;

/// Asking again at one of this many last positions is free.
const REMEMBERED_HINTS: usize = 32;

/// Gives the next best move or, with `is_piece_only`, only the piece that makes it.
pub async fn hint(Call { cx, player, activity, .. }: Call<'_>, is_piece_only: bool) -> Answer {
    let play = &mut activity.play;
    let (advice, cost) = best_move(cx, player, play).await?;
    let piece = advice.path.first().map(|step| step.piece);
    let reply = if is_piece_only {
        GameReply::HintPiece { piece: piece.ok_or(Refusal::GameOver)?, cost }
    } else {
        GameReply::Hint { advice, continues: piece == play.game().last_piece(), cost }
    };
    Ok(player.reply(cx, play, reply))
}

async fn best_move(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
) -> Result<(Advice, Cost), Refusal> {
    let (advice, revealed) = advice_now(cx, play, 1).await?;
    let here = Family::of(play.level.layout(), play.game().position());
    Ok((advice, charge_hint(cx, player, play, here, revealed).await?))
}

pub async fn solve(Call { cx, player, activity, .. }: Call<'_>, shows_boards: bool) -> Answer {
    let play = &mut activity.play;
    let (advice, revealed) = advice_now(cx, play, usize::MAX).await?;
    let cost = charge(cx, player, play, Help::WholeSolution, revealed).await?;
    Ok(player.reply(cx, play, GameReply::Solution { advice, shows_boards, cost }))
}

pub async fn review(Call { cx, player, activity, .. }: Call<'_>, reviewed: Reviewed) -> Answer {
    match (reviewed, activity.play.level.kind) {
        (Reviewed::Game, LevelKind::Archive(of)) if activity.play.game().path().is_empty() => {
            daily::review(cx, player, activity, of).await
        }
        (Reviewed::Game, _) => review_game(cx, player, activity.reviewed()?).await,
        (Reviewed::AfterMove(moves), _) => review_at(cx, player, activity.reviewed()?, moves).await,
        (Reviewed::Daily(which), _) => {
            activity.permits(Need::OwnGame)?;
            daily::review(cx, player, activity, which.on(cx.now.day())).await
        }
    }
}

pub(super) async fn review_game(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
) -> Answer {
    let game = play.game();
    let revealed = starts_along(&play.level, game.layout().start(), game.path());
    let access = guarding::access(cx, play).await?;
    guarding::check_revealed(cx, play, &revealed).await?;
    if game.path().is_empty() {
        return Err(Refusal::NothingToReview(0));
    }
    let mut review = cx.unless_dismissed(cx.analysis().review(&play.level.subject, game)).await??;
    let withheld = if let Access::Verdicts(daily) = access { Some(daily) } else { None };
    for detour in review.detours.iter_mut().filter(|_| withheld.is_some()) {
        detour.better.clear();
    }
    let cost = charge(cx, player, play, Help::Hint, revealed).await?;
    let path = play.game().path().to_vec();
    Ok(player.reply(cx, play, GameReply::Review { review, path, cost, withheld }))
}

async fn review_at(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    moves: usize,
) -> Answer {
    let game = play.game();
    if moves > game.counts().moves as usize {
        return Err(Refusal::NothingToReview(game.counts().moves));
    }
    let (then, later) = (game.after(moves), game.after(moves + 1));
    let (after, _) = advice(cx, play, &later, 0).await?;
    let (advice, _) = advice(cx, play, &then, 1).await?;
    // Two guesses cannot tell a good move from a bad one.
    if !(advice.is_proved && after.is_proved) {
        return Err(Unavailable::TooLargeToReview.into());
    }
    let revealed = revealed_by(cx, play, &then, &advice).await?;
    let was_best = after.remaining < advice.remaining;
    let next = later.path()[then.path().len()..].to_vec();
    let there = Family::of(then.layout(), then.position());
    let cost = charge_hint(cx, player, play, there, revealed).await?;
    let shown =
        GameRef { game: &then, counts: then.counts(), ..play.seen(&player.fair_play, cx.now) };
    Ok(Reply::Game(shown.into(), GameReply::ReviewAt { next, advice, was_best, cost }))
}

/// Up to `moves` good moves in the game as it stands, and the starts that they give away.
async fn advice_now(
    cx: Context<'_>,
    play: &mut Playthrough,
    moves: usize,
) -> Result<(Advice, Vec<Family>), Refusal> {
    if play.game().is_solved() {
        return Err(Refusal::GameOver);
    }
    let (advice, plan) = advice(cx, play, play.game(), moves).await?;
    if let Some(plan) = plan {
        play.plan = Some(Box::new(plan));
    }
    let revealed = revealed_by(cx, play, play.game(), &advice).await?;
    Ok((advice, revealed))
}

async fn advice(
    cx: Context<'_>,
    play: &Playthrough,
    game: &Game,
    moves: usize,
) -> Result<(Advice, Option<Plan>), Refusal> {
    guarding::full_access(cx, play).await?;
    let (level, analysis) = (&play.level, cx.analysis());
    let from_start = level.optimum.plan();
    let plans: Vec<_> = play.plan.as_deref().into_iter().chain(&from_start).collect();
    let (advice, plan) =
        cx.unless_dismissed(analysis.advise(&level.subject, game, moves, &plans)).await??;
    if let Some(plan) = &plan {
        cx.services.catalog.offer(level, &plan.path);
    }
    // The level's own may be replaced by a shorter one before this game has followed it to the end.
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
    let revealed = starts_along(&play.level, game.position(), &advice.path);
    guarding::check_revealed(cx, play, &revealed).await?;
    Ok(revealed)
}

/// The start that help gives away. A practice game can be set up a little way before another
/// layout's start, so there every position along `path` counts too.
fn starts_along(level: &Level, from: &Position, path: &[Step]) -> Vec<Family> {
    /// Bounds the hashing, and covers any traditional solution.
    const MAX_CELLS: usize = 4000;
    let (layout, mut families) = (level.layout(), vec![level.family]);
    if level.kind == LevelKind::Practice {
        let mut position = from.clone();
        let moves = Move::split(path).take(MAX_CELLS / layout.cells().count());
        for steps in moves.map(Move::steps).chain([&[][..]]) {
            let family = Family::of(layout, &position);
            if !families.contains(&family) {
                families.push(family);
            }
            for &step in steps {
                position.slide(layout, step);
            }
        }
    }
    families
}

/// A hint that has been had already at `position` tells nothing new, and so marks only the game.
async fn charge_hint(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    position: Family,
    revealed: Vec<Family>,
) -> Result<Cost, Refusal> {
    let (family, at) = (play.level.family, cx.now.wall);
    let is_repeat =
        player.hinted.contains(&[family, position]) && player.fair_play.has_had_help(family, at);
    let cost =
        charge(cx, player, play, if is_repeat { Help::SameHint } else { Help::Hint }, revealed)
            .await?;
    if !is_repeat && play.facts().is_assisted && !play.game().is_solved() {
        player.hinted.push([family, position]);
        player.hinted.drain(..player.hinted.len().saturating_sub(REMEMBERED_HINTS));
    }
    Ok(cost)
}

/// Marks the game as assisted, and counts the help against each ranked start that it reveals. A
/// finished game is past helping.
async fn charge(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    help: Help,
    mut revealed: Vec<Family>,
) -> Result<Cost, Refusal> {
    let facts = play.facts();
    if facts.is_solved || play.has_ended() {
        return Ok(Cost::Nothing);
    }
    let snapshot = cx.services.catalog.snapshot();
    revealed.retain(|&family| facts.level.is_some() || snapshot.has_family(family));
    let is_unranked = !revealed.contains(&facts.family);
    let newly_assisted = (!facts.is_assisted).then_some(play.id);
    let cost = note_help(cx, player, newly_assisted, revealed, help).await?;
    if is_unranked {
        player.fair_play.note_unranked(facts.family, help, cx.now.wall);
    }
    play.mark_assisted();
    Ok(cost)
}

/// Counts help against ranked starts. For a name, it is given only if its mark can be queued.
pub(super) async fn note_help(
    cx: Context<'_>,
    player: &mut Player,
    game: Option<GameId>,
    families: Vec<Family>,
    help: Help,
) -> Result<Cost, Refusal> {
    let (id, at) = (player.account.id, cx.now.wall);
    let mut receipt = None;
    if player.account.is_named && (game.is_some() || !families.is_empty()) {
        let new_records =
            families.iter().filter(|&&family| !player.fair_play.is_spoiled(family, at)).count();
        let new_records = if help == Help::SameHint { 0 } else { new_records };
        let changes_nothing = game.is_none() && new_records == 0;
        for _ in 0..new_records {
            cx.note_new_row(0);
        }
        let intent =
            NoteHelp { id: rand::random(), player: id, game, families: families.clone(), help, at };
        receipt = match cx.services.store.submit(Quota::Player(id), intent) {
            Err(_) if changes_nothing => None,
            queued => Some(queued?),
        };
    }
    for &family in &families {
        player.fair_play.note(family, help, at);
    }
    // If the disk is failing, the mark holds for this session, and the next waits behind it.
    if let Some(receipt) = receipt
        && let Ok(stored) = receipt.outcome().await
    {
        player.fair_play.merge(&stored, at);
    }
    Ok(families
        .iter()
        .map(|&family| player.fair_play.cost(family, at))
        .fold(Cost::Nothing, Cost::max))
}
