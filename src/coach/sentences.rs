//! The text of hints, solutions and reviews.

use crate::analysis::{Advice, Detour, Review};
use crate::formats::notation;
use crate::model::{Cost, Daily, Quote};
use crate::puzzle::{Layout, Metric, Move, PieceId, Step};
use crate::render::{GameView, Page, board, phrases, say, tr};

pub fn hint(page: &mut Page<'_>, game: &GameView, advice: &Advice, continues: bool, cost: Cost) {
    let (voice, layout) = (page.voice, game.level.layout());
    let typed = notation::write(layout, &advice.path);
    let spelled: String =
        Move::split(&advice.path).map(|one| phrases::spelled_move(voice, layout, one)).collect();
    let left = advice.remaining.saturating_sub(u32::from(continues));
    let left = phrases::amount(voice.lang, left, Metric::Moves);
    let left = if advice.is_proved {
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
    if continues {
        say!(
            page,
            "It carries on your last move, so your count stays as it is.",
            "这是接着上一步走，步数不会增加。"
        );
    }
    write_cost(page, cost);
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

pub fn review(page: &mut Page<'_>, game: &GameView, review: &Review, withheld: Option<Daily>) {
    summary(page, game.level.layout(), review);
    if let back @ 1.. = game.counts.moves.saturating_sub(review.moves() as u32) {
        let back = phrases::amount(page.voice.lang, back, Metric::Moves);
        say!(page, "You also made {back} that you took back.", "另有 {back}是走了又撤销的。");
    }
    match (review.detours.first().map(|detour| detour.first - 1), withheld) {
        (None, _) => say!(page, "Not one detour.", "一步弯路都没走。"),
        (_, Some(daily)) => not_until_tomorrow(page, daily),
        (Some(before), None) => say!(
            page,
            "\"review {before}\" shows the board before the worst.",
            "输入 \"复盘 {before}\" 可查看损失最大处之前的局面。"
        ),
    }
}

pub fn not_until_tomorrow(page: &mut Page<'_>, daily: Daily) {
    let words = phrases::daily_words(page.voice.lang, daily);
    say!(
        page,
        "The better moves wait until tomorrow (UTC). Then type \"review {words}\".",
        "更好的走法要到明天 (UTC) 才公布，届时请输入 \"复盘 {words}\"。"
    );
}

fn summary(page: &mut Page<'_>, layout: &Layout, review: &Review) {
    let (moves, optimal) = (review.moves(), review.optimal_moves());
    let share = optimal * 100 / moves.max(1);
    say!(
        page,
        "{optimal} of your {moves} moves were optimal ({share}%). Distance to the goal:",
        "{moves} 步里有 {optimal} 步是最佳 ({share}%)。离终点的距离："
    );
    chart(page, &review.distances);
    for Detour { first, length, cost, played, better } in &review.detours {
        let span = if *length == 1 {
            first.to_string()
        } else {
            format!("{first}-{}", first + length - 1)
        };
        let plural = if *length == 1 { "" } else { "s" };
        let (played, better) = (notation::write(layout, played), notation::write(layout, better));
        if better.is_empty() {
            say!(page, "Move{plural} {span} cost {cost} extra.", "第 {span} 步多花了 {cost} 步。");
        } else {
            say!(
                page,
                "Move{plural} {span} cost {cost} extra: instead of {played}, play {better}.",
                "第 {span} 步多花了 {cost} 步：应走 {better}，而不是 {played}。"
            );
        }
    }
}

/// Plots `distances`, which is not empty, from the first move on the left to the last on the right.
fn chart(page: &mut Page<'_>, distances: &[u32]) {
    const ROWS: u32 = 8;
    const COLUMNS: usize = 64;
    let (last, top) = (distances.len() - 1, distances.iter().copied().max().unwrap_or(0).max(1));
    let (columns, steps) =
        (distances.len().min(COLUMNS).min(page.width.saturating_sub(15).max(2)), top.min(ROWS - 1));
    let height =
        |column: usize| (distances[column * last / (columns - 1).max(1)] * steps + top / 2) / top;
    for row in (0..=steps).rev() {
        let label =
            if row == 0 || row == steps { (row * top / steps).to_string() } else { String::new() };
        let dots: String =
            (0..columns).map(|column| if height(column) == row { '*' } else { ' ' }).collect();
        page.line(&format!("{label:>4} |{dots}"));
    }
    let axis = tr!(page.voice.lang, "move {last}", "第 {last} 步");
    page.line(&format!("     +{} {axis}", "-".repeat(columns)));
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
                    "One more hint, or \"solve\", makes all your games on this layout assisted for 24 hours.",
                    "再要一次提示或 \"求解\"，24 小时内你在本关的对局都会算求助局。"
                );
            } else {
                let hints = hints_left + 1;
                say!(
                    page,
                    "{hints} more hints, or \"solve\", would unrank this layout for 24 hours.",
                    "再要 {hints} 次提示或 \"求解\"，本关 24 小时内都不计入排行。"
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
