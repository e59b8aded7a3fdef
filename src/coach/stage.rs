//! `plan`, which gives the player a nearer goal, and the watch that is kept on their way to it.

use super::reply::{CoachRefusal, CoachReply, Coaching};
use super::{cost, full_access};
use crate::analysis::Unavailable;
use crate::model::{Cost, Help, PlannedStage, StageStatus};
use crate::puzzle::{Counts, Family, Game, Position, Step};
use crate::session::{Answer, Call, Context, Player, Playthrough};
use crate::solver::{DistanceTable, LONGEST_STAGE, Stage};

/// A player who is this many moves further from the goal than when the stage began has strayed.
const FAR_OFF: u32 = 4;

/// So has one who has made this many moves more than the stage takes, and is not near its end.
const PATIENCE: u32 = 4;

/// The next stage from a position, and its place among all the stages.
struct Forecast {
    stage: Stage,
    distance: u32,
    /// How many stages come before this one, and how many after.
    earlier: usize,
    later: usize,
}

impl Forecast {
    /// If the number of `earlier` stages is not known, they are those that end no nearer the goal than `from`.
    fn new(
        table: &DistanceTable,
        start: &Position,
        from: &Position,
        earlier: Option<usize>,
    ) -> Option<Self> {
        let (distance, mut stages) = (table.distance(from)?, table.stages(from));
        let count_earlier =
            || table.stages(start).take_while(|stage| stage.remaining >= distance).count();
        Some(Self {
            stage: stages.next()?,
            distance,
            earlier: earlier.unwrap_or_else(count_earlier),
            later: stages.count(),
        })
    }
}

/// Carries out `plan`. Asking again within a stage repeats it, at no more cost.
pub async fn plan(Call { cx, player, activity, .. }: Call<'_>) -> Answer<CoachReply> {
    let play = &mut activity.play;
    if play.game().is_solved() {
        return Err(CoachRefusal::GameOver.into());
    }
    full_access(cx, play).await?;
    let is_underway = play.stage().is_some_and(|stage| stage.status == StageStatus::Underway);
    let way = if is_underway { way_to_stage(cx, play).await? } else { None };
    let (way, cost) = match way.filter(|way| Counts::of(way).moves <= LONGEST_STAGE) {
        Some(way) => {
            (way, cost::charge(cx, player, play, Help::SameHint, vec![play.level.family]).await?)
        }
        None => begin_stage(cx, player, play).await?,
    };
    let mut stage = play.stage().cloned().ok_or(CoachRefusal::TooLargeToPlan)?;
    // From here, the nearest piece may be another of those that are alike.
    let end = after(play.game(), &way);
    for target in &mut stage.targets {
        let arrived = target.alike.iter().find(|&&piece| end.anchor(piece) == target.anchor);
        target.piece = *arrived.unwrap_or(&target.piece);
    }
    play.guide.get_or_insert_default().stage = Some(stage.clone());
    let help = Coaching::Stage { stage, moves: Counts::of(&way).moves, cost };
    Ok(CoachReply { game: player.view(cx, play), help })
}

/// Sets the game's next stage, and charges for it. Returns a way to it, and the cost.
async fn begin_stage(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
) -> Answer<(Vec<Step>, Cost)> {
    let (game, analysis) = (play.game(), cx.analysis());
    let (start, from) = (game.layout().start().clone(), game.position().clone());
    let earlier = match play.stage() {
        Some(last) => Some(last.number.saturating_sub(usize::from(!last.is_reached()))),
        None => game.path().is_empty().then_some(0),
    };
    let forecast = analysis
        .with_table(&play.level.subject, move |table| Forecast::new(table, &start, &from, earlier));
    let Forecast { stage, distance, earlier, later } = match cx.unless_dismissed(forecast).await? {
        Err(Unavailable::TooHard) => return Err(CoachRefusal::TooLargeToPlan.into()),
        forecast => forecast?.ok_or(Unavailable::Unsolvable)?,
    };
    let revealed = cost::starts_along(&play.level, game.position(), &stage.path);
    super::check_revealed(cx, play, &revealed).await?;
    let (here, began) = (Family::of(game.layout(), game.position()), game.counts());
    let cost = cost::charge_hint(cx, player, play, here, revealed).await?;
    play.guide.get_or_insert_default().stage = Some(PlannedStage {
        number: earlier + 1,
        of: earlier + 1 + later,
        targets: stage.targets,
        moves: stage.moves,
        began,
        distance,
        status: StageStatus::Underway,
    });
    Ok((stage.path, cost))
}

/// Returns a shortest way to the game's stage, if it has one that is not yet reached and is not too far off.
pub async fn way_to_stage(cx: Context<'_>, play: &Playthrough) -> Answer<Option<Vec<Step>>> {
    let Some(stage) = play.stage().filter(|stage| !stage.is_reached()) else { return Ok(None) };
    let (from, targets, analysis) =
        (play.game().position().clone(), stage.targets.clone(), cx.analysis());
    let way = analysis.with_table(&play.level.subject, move |table| table.way_to(&from, &targets));
    Ok(cx.unless_dismissed(way).await??)
}

fn after(game: &Game, way: &[Step]) -> Position {
    let mut position = game.position().clone();
    for &step in way {
        position.slide(game.layout(), step);
    }
    position
}

/// Returns whether the player has undone so much that the stage no longer lies ahead of them. The stage's first
/// move may have carried on the one before it, and `undo` takes back both.
pub fn is_undone(stage: &PlannedStage, game: &Game) -> bool {
    game.counts().moves + 1 < stage.began.moves
}

/// Returns how the stage stands in `game`. `distance` is the fewest moves to the goal, if that is at hand.
pub fn status(stage: &PlannedStage, game: &Game, distance: Option<u32>) -> StageStatus {
    if let StageStatus::Reached(at) = stage.status
        && at.steps <= game.counts().steps
    {
        return stage.status;
    }
    // One line may take the pieces onto their targets and off again, so every step is looked at.
    let (path, mut position, mut reached) = (game.path(), game.position().clone(), None);
    for length in ((stage.began.steps as usize).min(path.len())..=path.len()).rev() {
        if stage.targets.iter().all(|target| target.is_met(&position)) {
            reached = Some(length);
        }
        if let Some(last) = path[..length].last() {
            position.slide(game.layout(), last.reversed());
        }
    }
    let spent = game.counts().moves.saturating_sub(stage.began.moves);
    let distance = distance.unwrap_or(stage.distance);
    let is_near_the_end = distance + stage.moves.div_ceil(2) <= stage.distance;
    match reached {
        Some(length) => StageStatus::Reached(Counts::of(&path[..length])),
        None if distance >= stage.distance + FAR_OFF => StageStatus::Strayed,
        None if spent > stage.moves + PATIENCE * if is_near_the_end { 4 } else { 1 } => {
            StageStatus::Strayed
        }
        None => StageStatus::Underway,
    }
}
