//! The text of hints, stages, solutions and exercises, and of what they cost.

use super::guidance::MARKS;
use super::purpose::Purpose;
use super::reply::Aim;
use crate::analysis::Advice;
use crate::formats::notation;
use crate::model::{Cost, Daily, Exercise, Lang, PlannedStage, Quote, Series};
use crate::puzzle::{Cell, Direction, Layout, Metric, Move, PieceId, Step, Target};
use crate::render::{GameView, Page, board, phrases, say, tr};

pub fn hint(
    page: &mut Page<'_>,
    game: &GameView,
    advice: &Advice,
    aim: Aim,
    continues: bool,
    cost: Cost,
) {
    let (voice, layout) = (page.voice, game.level.layout());
    let typed = notation::write(layout, &advice.path);
    let spelled: String =
        Move::split(&advice.path).map(|one| phrases::spelled_move(voice, layout, one)).collect();
    let left = aim.stage_moves.unwrap_or(advice.remaining).saturating_sub(u32::from(continues));
    let left = phrases::amount(voice.lang, left, Metric::Moves);
    let left = if aim.stage_moves.is_some() {
        tr!(voice.lang, "{left} to go in this stage.", "本阶段还要 {left}。")
    } else if advice.is_proved {
        tr!(voice.lang, "{left} to go at best.", "最少还要 {left}。")
    } else {
        tr!(voice.lang, "At most {left} to go.", "至多还要 {left}。")
    };
    if page.is_full_screen() {
        say!(page, "Hint: {spelled}. {left}", "提示：{spelled}。{left}");
    } else {
        say!(
            page,
            "Hint: \"{typed}\" ({spelled}). {left}",
            "提示：\"{typed}\"（{spelled}）。{left}"
        );
    }
    if let Some(purpose) = aim.purpose {
        write_purpose(page, layout, purpose);
    }
    if continues {
        say!(
            page,
            "It carries on your last move, so it adds nothing to your count.",
            "这是接着上一步走，步数不会增加。"
        );
    }
    write_cost(page, cost);
}

fn write_purpose(page: &mut Page<'_>, layout: &Layout, purpose: Purpose) {
    let (Purpose::Arrives(piece) | Purpose::Advances(piece) | Purpose::MakesRoomFor(piece)) =
        purpose;
    let piece = phrases::piece(page.voice, layout.piece(piece));
    match purpose {
        Purpose::Arrives(_) => say!(page, "This puts {piece} in place.", "这一步让 {piece}到位。"),
        Purpose::Advances(_) => say!(
            page,
            "This takes {piece} toward where it must go.",
            "这一步让 {piece}更靠近目标。"
        ),
        Purpose::MakesRoomFor(_) => {
            say!(page, "This makes room for {piece}.", "这一步是给 {piece}腾地方。")
        }
    }
}

/// Names a stage that takes this many `moves` from the position of `game`.
pub fn stage(page: &mut Page<'_>, game: &GameView, stage: &PlannedStage, moves: u32, cost: Cost) {
    let (voice, lang, layout) = (page.voice, page.voice.lang, game.level.layout());
    let task = |(target, mark): (&Target, u8)| {
        let (piece, mark) = (phrases::piece(voice, layout.piece(target.piece)), char::from(mark));
        match shift(lang, game.position.anchor(target.piece), target.anchor) {
            None => {
                tr!(lang, "end with {piece} where it is, on {mark}", "最后 {piece}仍在原处 {mark}")
            }
            Some(shift) => {
                tr!(lang, "bring {piece} {shift}, onto {mark}", "把 {piece}{shift}，移到 {mark}")
            }
        }
    };
    let tasks = stage
        .targets
        .iter()
        .zip(MARKS)
        .map(task)
        .collect::<Vec<_>>()
        .join(lang.pick([", and ", "；"]));
    let (PlannedStage { number, of, .. }, moves) =
        (stage, phrases::amount(lang, moves, Metric::Moves));
    say!(
        page,
        "Stage {number} of {of}: {tasks}. It takes {moves}.",
        "第 {number} 阶段 (共 {of} 个)：{tasks}。最少要 {moves}。"
    );
    if stage.number == 1 && stage.moves > 1 {
        say!(
            page,
            "Other pieces must make way first. If you are lost, \"hint\" shows a move.",
            "别的棋子得先让路。找不到走法时可输入 \"提示\"。"
        );
    }
    write_cost(page, cost);
}

/// Says how far `to` is from `from`, such as `down 1 row and left 2 columns`. Returns `None` if they are equal.
fn shift(lang: Lang, from: Cell, to: Cell) -> Option<String> {
    let leg = |from: u8, to: u8, ways: [Direction; 2], noun: &str| {
        let way = phrases::direction(lang, ways[usize::from(to > from)]);
        let far = phrases::counted(lang, from.abs_diff(to).into(), noun, "格");
        (from != to).then(|| tr!(lang, "{way} {far}", "向{way} {far}"))
    };
    let legs = [
        leg(from.row, to.row, [Direction::Up, Direction::Down], "row"),
        leg(from.col, to.col, [Direction::Left, Direction::Right], "column"),
    ];
    legs.into_iter()
        .flatten()
        .reduce(|first, second| tr!(lang, "{first} and {second}", "{first}、{second}"))
}

/// Introduces an exercise.
pub fn exercise(page: &mut Page<'_>, exercise: &Exercise, cost: Cost) {
    let number = exercise.mistake.after + 1;
    match &exercise.series {
        Series::Drill { due } => say!(
            page,
            "You once went wrong here, or in its mirror image. Find the best move. ({due} due)",
            "你曾在这个局面 (或它的镜像) 走错。请找出最佳走法。(待复习 {due} 道)"
        ),
        Series::Retry { played, .. } if played.is_empty() => say!(
            page,
            "Your game stands here. Find the best move.",
            "你的对局停在这里。请找出最佳走法。"
        ),
        Series::Retry { played, was_best: true, .. } => say!(
            page,
            "Here, at move {number}, you played {played}, which was a best move. Play on from here.",
            "第 {number} 步你在这里走了 {played}，正是最佳。可以从这里接着走。"
        ),
        Series::Retry { played, .. } => say!(
            page,
            "Here, at move {number}, you played {played}. Find the best move.",
            "第 {number} 步你在这里走了 {played}。请找出最佳走法。"
        ),
    }
    match cost {
        Cost::Nothing => {}
        Cost::ThisGame { .. } => say!(
            page,
            "This counts as a hint in the game that it comes from.",
            "这在原来那一局算一次提示。"
        ),
        Cost::AllDay => write_cost(page, cost),
    }
}

pub fn hint_piece(page: &mut Page<'_>, game: &GameView, piece: PieceId, cost: Cost) {
    let piece = page.voice.label(game.level.layout().piece(piece));
    say!(
        page,
        "Hint: move {piece}. \"hint\" now tells where, at no more cost.",
        "提示：该走 {piece}。再输入 \"提示\" 可看走法，不另计次数。"
    );
    write_cost(page, cost);
}

pub fn solution(
    page: &mut Page<'_>,
    game: &GameView,
    advice: &Advice,
    shows_boards: bool,
    cost: Cost,
) {
    let layout = game.level.layout();
    if shows_boards {
        board::each_move(page, layout, &game.position, &advice.path);
    }
    let moves = phrases::amount(page.voice.lang, advice.remaining, Metric::Moves);
    if advice.is_proved {
        say!(page, "The shortest way from here takes {moves}:", "从这里起最少要 {moves}：");
    } else {
        say!(
            page,
            "From here it takes at most {moves}. There may be a shorter way than this:",
            "从这里起至多要 {moves}，也许还有更短的走法："
        );
    }
    page.paragraph(&notation::write(layout, &advice.path));
    write_cost(page, cost);
}

pub fn review_at(
    page: &mut Page<'_>,
    game: &GameView,
    next: &[Step],
    advice: &Advice,
    was_best: bool,
    cost: Cost,
) {
    let number = game.counts.moves;
    let left = phrases::amount(page.voice.lang, advice.remaining, Metric::Moves);
    say!(
        page,
        "The board after move {number}, with {left} to go at best.",
        "这是第 {number} 步之后的局面，最少还要 {left}。"
    );
    let [next, best] = [next, &advice.path].map(|path| notation::write(game.level.layout(), path));
    if was_best {
        say!(page, "You played {next}, which was optimal.", "你走了 {next}，正是最佳。");
    } else if !next.is_empty() {
        say!(page, "You played {next}. Better was {best}.", "你走了 {next}，更好的是 {best}。");
    } else if !best.is_empty() {
        say!(page, "The best move here is {best}.", "这里最好走 {best}。");
    }
    say!(
        page,
        "Your game has not changed; \"board\" shows it.",
        "对局没有变动，输入 \"棋盘\" 可查看。"
    );
    write_cost(page, cost);
}

pub fn not_until_tomorrow(page: &mut Page<'_>, daily: Daily) {
    let words = phrases::daily_words(page.voice.lang, daily);
    say!(
        page,
        "The better moves wait until an hour after this daily's day has ended. Then type \"review {words}\".",
        "更好的走法要到这一天结束一小时后才公布，届时请输入 \"复盘 {words}\"。"
    );
}

/// Tells the player what the help has cost them.
pub fn write_cost(page: &mut Page<'_>, cost: Cost) {
    match cost {
        Cost::Nothing => {}
        Cost::ThisGame { hints_left } => {
            say!(
                page,
                "This game is now assisted and will not be ranked. \"restart\" clears that.",
                "本局现在算求助局，不计入排行。输入 \"重来\" 可清除。"
            );
            if hints_left == 0 {
                say!(
                    page,
                    "One more hint or stage, or \"solve\", makes all your games on this layout assisted for 24 hours.",
                    "再要一次提示或思路，或 \"求解\"，24 小时内你在本关的对局都会算求助局。"
                );
            } else {
                let hints = hints_left + 1;
                say!(
                    page,
                    "{hints} more hints or stages, or \"solve\", would unrank this layout for 24 hours.",
                    "再要 {hints} 次提示或思路，或 \"求解\"，本关 24 小时内都不计入排行。"
                );
            }
        }
        Cost::AllDay => say!(
            page,
            "Your games on this layout are assisted, and not ranked, for the next 24 hours.",
            "接下来 24 小时内，你在本关的对局都算求助局，不计入排行。"
        ),
    }
}

/// Tells the player what help would cost them.
pub fn quote(page: &mut Page<'_>, Quote { cost, is_loss }: Quote) {
    match (cost, is_loss) {
        (Cost::Nothing, _) => say!(page, "That would cost you nothing.", "这没有任何代价。"),
        (Cost::ThisGame { .. }, true) => say!(
            page,
            "That would make this game assisted, and not ranked. A restart would be ranked again.",
            "本局将算求助局，不计入排行；重来的一局仍可计入。"
        ),
        (Cost::ThisGame { .. }, false) => say!(
            page,
            "This game is assisted already, and a restart would still be ranked.",
            "本局已经是求助局；重来的一局仍可计入排行。"
        ),
        (Cost::AllDay, true) => say!(
            page,
            "That would make all your games on the layout assisted, and not ranked, for 24 hours.",
            "24 小时内，你在这一关的对局都将算求助局，不计入排行。"
        ),
        (Cost::AllDay, false) => say!(
            page,
            "Your games on the layout are unranked already. The 24 hours would begin again.",
            "你在这一关的对局已经不计入排行，24 小时将重新起算。"
        ),
    }
}
