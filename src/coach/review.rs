//! A review, as text and as JSON.

use serde::Serialize;

use super::sentences;
use crate::analysis::{Detour, Review, StagePlayed};
use crate::formats::notation;
use crate::model::Daily;
use crate::puzzle::{Layout, Metric};
use crate::render::{GameView, Page, Paged, phrases, say, tables, tr};
use crate::solver::LONGEST_STAGE;

/// The detours on a page of text. With the chart and the stages, they fill a screen of 24 lines.
const TEXT_PAGE: usize = 5;
const JSON_PAGE: usize = 500;

/// Writes a page of `review`. The better moves of a `withheld` daily have been left out of it.
pub fn write(
    page: &mut Page<'_>,
    game: &GameView,
    review: &Review,
    withheld: Option<Daily>,
    wanted: usize,
) {
    let (lang, Paged { rows, number, pages }) =
        (page.voice.lang, Paged::new(&review.detours, TEXT_PAGE, wanted));
    if number == 1 {
        let (moves, optimal) = (review.moves(), review.optimal_moves());
        let verb = if optimal == 1 { "was" } else { "were" };
        let (share, all) =
            (optimal * 100 / moves.max(1), phrases::amount(lang, moves as u32, Metric::Moves));
        say!(
            page,
            "{optimal} of your {all} {verb} optimal ({share}%). Distance to the goal:",
            "{moves} 步里有 {optimal} 步是最佳 ({share}%)。离终点的距离："
        );
        chart(page, &review.distances);
        if let back @ 1.. = game.counts.moves.saturating_sub(moves as u32) {
            let back = phrases::amount(lang, back, Metric::Moves);
            say!(page, "You also made {back} that you took back.", "另有 {back}是走了又撤销的。");
        }
        totals(page, review);
    }
    for one in rows {
        detour(page, game.level.layout(), one);
    }
    tables::page_footer(page, number, pages, &tr!(lang, "review page", "复盘 页"));
    match (rows.first().map(|worst| worst.first - 1), withheld) {
        (None, _) => say!(page, "Not one detour.", "一步弯路都没走。"),
        (_, Some(daily)) => sentences::not_until_tomorrow(page, daily),
        (_, None) if review.detours.len() == 1 => say!(
            page,
            "\"retry\" puts you just before it, to find the better way.",
            "输入 \"重试\" 回到失误之前，自己找出更好的走法。"
        ),
        (Some(before), None) => say!(
            page,
            "\"retry\" takes you to each in turn, and \"retry {before}\" to the worst of these.",
            "输入 \"重试\" 逐一重走这些失误，或输入 \"重试 {before}\" 重走本页损失最大的一处。"
        ),
    }
}

/// Writes how the wasted moves divide between circles and wrong turns, and among the stages.
fn totals(page: &mut Page<'_>, review: &Review) {
    let (lang, wasted) = (page.voice.lang, review.wasted());
    if review.detours.len() > 1 {
        let circling: u32 = review
            .detours
            .iter()
            .filter(|detour| detour.circle.is_some())
            .map(|detour| detour.cost)
            .sum();
        let turning = wasted - circling;
        say!(
            page,
            "You wasted {wasted} moves: {circling} by going in circles, and {turning} by wrong turns.",
            "共多走 {wasted} 步：兜圈子 {circling} 步，走错方向 {turning} 步。"
        );
    }
    let mut worst: Vec<_> =
        (1..).zip(&review.stages).filter(|(_, stage)| stage.wasted > 0).collect();
    worst.sort_by_key(|(_, stage)| std::cmp::Reverse(stage.wasted));
    let describe = |&(number, StagePlayed { moves, wasted }): &(usize, &StagePlayed)| {
        let (first, last) = (moves.start + 1, moves.end);
        tr!(
            lang,
            "stage {number} (moves {first}-{last}) wasted {wasted}",
            "第 {number} 阶段 (第 {first}-{last} 步) 多走 {wasted} 步"
        )
    };
    // A player thinks of a short layout as a whole, and not in stages.
    if review.distances[0] > LONGEST_STAGE && !worst.is_empty() {
        let worst =
            worst.iter().take(3).map(describe).collect::<Vec<_>>().join(lang.pick([", ", "，"]));
        say!(page, "By the stages of \"plan\", {worst}.", "按 \"思路\" 的阶段来看，{worst}。");
    }
}

fn detour(
    page: &mut Page<'_>,
    layout: &Layout,
    Detour { first, length, cost, circle, played, better, .. }: &Detour,
) {
    let lang = page.voice.lang;
    let (from, to) = circle
        .as_ref()
        .map_or((*first, first + length - 1), |circle| (circle.start + 1, circle.end));
    let span = if from == to {
        tr!(lang, "Move {from}", "第 {from} 步")
    } else {
        tr!(lang, "Moves {from}-{to}", "第 {from}-{to} 步")
    };
    let fault = match circle {
        Some(_) => tr!(
            lang,
            "{span} went in a circle, and cost {cost}.",
            "{span}兜了个圈子，多走 {cost} 步。"
        ),
        None => tr!(
            lang,
            "{span} took a wrong turn, and cost {cost}.",
            "{span}走错了方向，多走 {cost} 步。"
        ),
    };
    let [played, better] = [played, better].map(|path| notation::write(layout, path));
    if better.is_empty() {
        page.paragraph(&fault);
    } else if *first == from {
        say!(
            page,
            "{fault} {better} was better than {played}.",
            "{fault}当时 {better} 比 {played} 好。"
        );
    } else {
        say!(
            page,
            "{fault} At {first}, {better} was better than {played}.",
            "{fault}第 {first} 步 {better} 比 {played} 好。"
        );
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

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Review"))]
pub struct ReviewJson {
    moves: usize,
    /// How many of the moves brought the goal closer.
    optimal_moves: usize,
    /// How many moves the detours added to the game.
    wasted: u32,
    /// The fewest moves to the goal at the start, and after each move.
    distances: Vec<u32>,
    /// A page of the detours, worst first. The costs on all the `pages` add up to `wasted`.
    detours: Vec<DetourJson>,
    page: usize,
    pages: usize,
    /// The part of the game that was spent in each of the layout's stages, as far as the game went.
    stages: Vec<StagePlayedJson>,
}

impl ReviewJson {
    pub fn new(review: &Review, layout: &Layout, wanted: usize) -> Self {
        let detour = |detour: &Detour| DetourJson {
            r#move: detour.first,
            length: detour.length,
            cost: detour.cost,
            kind: if detour.circle.is_some() { DetourKind::Circle } else { DetourKind::WrongTurn },
            played: notation::write(layout, &detour.played),
            better: (!detour.better.is_empty()).then(|| notation::write(layout, &detour.better)),
        };
        let stage = |stage: &StagePlayed| StagePlayedJson {
            r#move: stage.moves.start + 1,
            length: stage.moves.len(),
            wasted: stage.wasted,
        };
        let Paged { rows, number, pages } = Paged::new(&review.detours, JSON_PAGE, wanted);
        Self {
            moves: review.moves(),
            optimal_moves: review.optimal_moves(),
            wasted: review.wasted(),
            distances: review.distances.clone(),
            detours: rows.iter().map(detour).collect(),
            page: number,
            pages,
            stages: review.stages.iter().map(stage).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Detour"))]
struct DetourJson {
    /// The number of the detour's first move, counting from 1.
    r#move: usize,
    length: usize,
    /// How many moves the detour added to the game.
    cost: u32,
    kind: DetourKind,
    played: String,
    /// The moves that would have been better, or `null` on today's daily.
    better: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum DetourKind {
    /// The moves were part of a way that led back to an earlier position.
    Circle,
    WrongTurn,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "StagePlayed"))]
struct StagePlayedJson {
    /// The number of the first move that was made in the stage, counting from 1.
    r#move: usize,
    length: usize,
    wasted: u32,
}
