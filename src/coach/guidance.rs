//! Follows a game that has a stage or an exercise, and tells the player how that stands.

use std::sync::Arc;

use serde::Serialize;

use super::{drill, exercise, stage};
use crate::model::{Exercise, Guide, PlannedStage, Series, StageStatus, Verdict};
use crate::puzzle::{Cell, Counts, Layout, Metric, PieceId, Target};
use crate::render::json::{self, Json};
use crate::render::{GameView, Guidance, Page, Voice, phrases, say, tr};
use crate::session::{Context, Player, Playthrough};

/// The symbols that mark a stage's first and second targets on the board.
pub const MARKS: [u8; 2] = *b"@%";

/// What the last line has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    stage: bool,
    /// Whether the stage has been dropped, as the moves before it were undone.
    is_stage_undone: bool,
    verdict: bool,
}

/// Brings the guide of `play` up to date with its moves.
pub fn follow(cx: Context<'_>, player: &Player, play: &mut Playthrough) -> Changes {
    let mut changes = Changes::default();
    let Some(mut guide) = play.guide.take() else { return changes };
    let game = play.game();
    changes.is_stage_undone =
        guide.stage.take_if(|planned| stage::is_undone(planned, game)).is_some();
    if let Some(planned) = &mut guide.stage {
        let distance = cx.services.analysis.cached_distance(&play.level.subject, game.position());
        let status = stage::status(planned, game, distance);
        changes.stage = std::mem::replace(&mut planned.status, status) != status
            && status != StageStatus::Underway;
    }
    if let Some(asked) = &mut guide.exercise {
        let verdict = exercise::verdict(asked, game);
        changes.verdict = std::mem::replace(&mut asked.verdict, verdict) != verdict;
        asked.misses += u32::from(changes.verdict && verdict == Verdict::Missed);
        let is_helped = play.facts().is_assisted;
        if (is_helped || matches!(verdict, Verdict::Found | Verdict::Missed))
            && !std::mem::replace(&mut asked.is_answered, true)
            && let Series::Drill { .. } = asked.series
        {
            drill::reschedule(cx, player, asked.mistake, verdict == Verdict::Found && !is_helped);
        }
    }
    play.guide = Some(guide);
    changes
}

/// Adds the guide of `play` to `game`, if that is a view of it. `is_announced` is whether the reply is the one
/// that sets the stage or the exercise.
pub fn annotate(play: &Playthrough, game: &mut GameView, changes: Changes, is_announced: bool) {
    if let Some(guide) = play.guide.as_deref().filter(|_| game.revision == Some(play.revision())) {
        let (layout, counts, is_solved) =
            (Arc::clone(play.level.layout()), play.game().counts(), game.is_solved);
        let standing =
            Standing { guide: guide.clone(), layout, counts, is_solved, changes, is_announced };
        game.annotations.get_or_insert_default().guidance = Some(Arc::new(standing));
    }
}

/// How a guide stands at one moment of its game.
#[derive(Debug)]
struct Standing {
    guide: Guide,
    layout: Arc<Layout>,
    counts: Counts,
    is_solved: bool,
    changes: Changes,
    is_announced: bool,
}

impl Guidance for Standing {
    fn marks(&self) -> Vec<(Vec<Cell>, u8)> {
        let targets = self
            .stage()
            .filter(|stage| !stage.is_reached())
            .into_iter()
            .flat_map(|stage| &stage.targets);
        targets.map(|target| target.cells(&self.layout).collect()).zip(MARKS).collect()
    }

    fn reminder(&self, page: &mut Page<'_>) {
        match (self.stage(), &self.guide.exercise) {
            (Some(stage), _) if !stage.is_reached() => self.write_aim(page, stage),
            (Some(stage @ PlannedStage { status: StageStatus::Reached(at), .. }), _)
                if at.moves == self.counts.moves =>
            {
                self.write_status(page, stage)
            }
            (_, Some(exercise)) if self.counts.moves <= 1 => write_verdict(page, exercise),
            _ => {}
        }
    }

    fn is_topical(&self) -> bool {
        self.is_announced || self.changes.stage || self.changes.verdict
    }

    fn news(&self, page: &mut Page<'_>) {
        if let Some(exercise) =
            self.guide.exercise.as_ref().filter(|_| self.changes.verdict && !self.is_announced)
        {
            write_verdict(page, exercise);
        }
        if self.changes.is_stage_undone {
            say!(
                page,
                "That is before your stage began. \"plan\" gives one from here.",
                "已经退到这个阶段开始之前了。输入 \"思路\" 可从这里另定阶段。"
            );
        }
        if let Some(stage) = self.stage().filter(|_| self.changes.stage) {
            self.write_status(page, stage);
        }
    }

    fn json(&self) -> [Option<Json>; 2] {
        let stage = self
            .stage()
            .map(|stage| json::raw(&StageJson::new(stage, stage.moves, &self.layout, self.counts)));
        [
            stage,
            self.guide.exercise.as_ref().map(|exercise| json::raw(&ExerciseJson::from(exercise))),
        ]
    }
}

impl Standing {
    /// Returns the stage, unless the game is won.
    fn stage(&self) -> Option<&PlannedStage> {
        self.guide.stage.as_ref().filter(|_| !self.is_solved)
    }

    fn write_aim(
        &self,
        page: &mut Page<'_>,
        stage @ PlannedStage { number, of, moves, .. }: &PlannedStage,
    ) {
        let (voice, lang) = (page.voice, page.voice.lang);
        let aim = |(target, mark): (&Target, u8)| {
            let (piece, mark) = (target_name(voice, &self.layout, target), char::from(mark));
            tr!(lang, "{piece} onto {mark}", "{piece}到 {mark}")
        };
        let aims = stage
            .targets
            .iter()
            .zip(MARKS)
            .map(aim)
            .collect::<Vec<_>>()
            .join(lang.pick([", ", "，"]));
        let made = moves_made(stage, self.counts);
        say!(
            page,
            "Stage {number} of {of}: {aims}. It takes {moves}; you have made {made}.",
            "第 {number} 阶段 (共 {of} 个)：{aims}。已走 {made} 步，最少 {moves} 步。"
        );
    }

    fn write_status(
        &self,
        page: &mut Page<'_>,
        stage @ PlannedStage { number, of, moves, .. }: &PlannedStage,
    ) {
        let made = moves_made(stage, self.counts);
        let amount = phrases::amount(page.voice.lang, made, Metric::Moves);
        match stage.status {
            StageStatus::Underway => {}
            StageStatus::Strayed => say!(
                page,
                "You have wandered far off. \"undo {made}\" goes back to where this stage began, and \"plan\" gives a new stage from here.",
                "你走远了。输入 \"撤销 {made}\" 回到本阶段的起点，或输入 \"思路\" 从这里另定一个阶段。"
            ),
            StageStatus::Reached(_) if made <= *moves => say!(
                page,
                "You have reached stage {number} of {of} by a shortest way. \"plan\" gives the next.",
                "第 {number} 阶段 (共 {of} 个) 完成，一步也没多走。输入 \"思路\" 看下一阶段。"
            ),
            StageStatus::Reached(_) => say!(
                page,
                "You have reached stage {number} of {of}, in {amount}. \"plan\" gives the next.",
                "第 {number} 阶段 (共 {of} 个) 完成，用了 {amount}。输入 \"思路\" 看下一阶段。"
            ),
        }
    }
}

/// Returns the moves that have been made in the stage, in a game that has these `counts`.
fn moves_made(stage: &PlannedStage, counts: Counts) -> u32 {
    let end = if let StageStatus::Reached(at) = stage.status { at } else { counts };
    end.moves.saturating_sub(stage.began.moves)
}

fn target_name(voice: Voice, layout: &Layout, target: &Target) -> String {
    phrases::piece(voice, layout.piece(target.piece))
}

fn write_verdict(page: &mut Page<'_>, exercise: &Exercise) {
    match (exercise.verdict, exercise.later()) {
        (Verdict::Asked, _) => say!(page, "Find the best move.", "请找出最佳走法。"),
        (Verdict::Unfinished, _) => say!(
            page,
            "That is the right piece, but it must end somewhere else. Move it on.",
            "棋子选对了，但还没到位。接着移动它。"
        ),
        (Verdict::Missed, _) if exercise.misses > 1 => say!(
            page,
            "That is not it either. \"retry\" sets it up again, and \"hint\" then shows the move.",
            "这一步也不对。输入 \"重试\" 摆回原样，再输入 \"提示\" 可看答案。"
        ),
        (Verdict::Missed, _) => say!(
            page,
            "That is not it: it brings the goal no closer. \"retry\" sets it up again.",
            "不对，这一步没有离终点更近。输入 \"重试\" 再试一次。"
        ),
        (Verdict::Found, 0) => say!(
            page,
            "Yes, you have found it! That was the last one. Play on from here, or type \"next\" for a new level.",
            "对了，就是这一步！这是最后一处。可以接着走完，或输入 \"下一关\" 换一关。"
        ),
        (Verdict::Found, later) => say!(
            page,
            "Yes, you have found it! \"next\" goes on to the next mistake ({later} left).",
            "对了，就是这一步！输入 \"下一关\" 看下一处失误 (还有 {later} 处)。"
        ),
    }
}

/// A nearer goal: to bring one or two pieces onto certain cells.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Stage"))]
pub struct StageJson {
    /// The stage's number, from 1. `of` is how many there are, if the rest of the game goes as expected.
    number: usize,
    of: usize,
    /// The fewest moves to the targets: from the present position in the reply to `plan`, and in a game from
    /// where the stage began.
    moves: u32,
    /// The moves that have been made in the stage.
    made: u32,
    state: StageState,
    targets: Vec<TargetJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum StageState {
    Underway,
    /// The player has wandered far off.
    Strayed,
    Reached,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Target"))]
struct TargetJson {
    /// The cells, as `[row, column]` from 0, that are to be covered by one piece of exactly that shape.
    cells: Vec<[u8; 2]>,
    /// The number of a piece that gets there by a shortest way. `pieces` has all those that would do.
    piece: u8,
    pieces: Vec<u8>,
}

impl StageJson {
    pub fn new(stage: &PlannedStage, moves: u32, layout: &Layout, counts: Counts) -> Self {
        let number = |&piece: &PieceId| layout.piece(piece).label.number;
        let target = |target: &Target| TargetJson {
            cells: target.cells(layout).map(|cell| [cell.row, cell.col]).collect(),
            piece: number(&target.piece),
            pieces: target.alike.iter().map(number).collect(),
        };
        Self {
            number: stage.number,
            of: stage.of,
            moves,
            made: moves_made(stage, counts),
            state: match stage.status {
                StageStatus::Underway => StageState::Underway,
                StageStatus::Strayed => StageState::Strayed,
                StageStatus::Reached(_) => StageState::Reached,
            },
            targets: stage.targets.iter().map(target).collect(),
        }
    }
}

/// A position from an earlier game, in which the player is to find a best move.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Exercise"))]
pub struct ExerciseJson {
    /// Whether `drill` has dealt it, and not `retry`.
    drill: bool,
    /// The number of moves that had been played in the earlier game.
    after: u32,
    /// The move that the player made there. It is `null` in a drill.
    played: Option<String>,
    verdict: Verdict,
    /// How many wrong moves the player has tried.
    misses: u32,
    /// How many more exercises `next` leads to.
    later: usize,
}

impl From<&Exercise> for ExerciseJson {
    fn from(exercise: &Exercise) -> Self {
        let played = match &exercise.series {
            Series::Retry { played, .. } => Some(played.clone()),
            Series::Drill { .. } => None,
        };
        Self {
            drill: played.is_none(),
            after: exercise.mistake.after,
            played,
            verdict: exercise.verdict,
            misses: exercise.misses,
            later: exercise.later(),
        }
    }
}
