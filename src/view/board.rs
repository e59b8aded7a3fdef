//! The board with its counts, key and goal.

use super::canvas::{Canvas, has_exit};
use super::page::{Page, WIDTH, say, tr};
use super::phrases;
use crate::catalog::Kind;
use crate::formats::notation;
use crate::lobby::GameView;
use crate::puzzle::{
    Cell, Character, Label, Layout, Metric, Move, Piece, PieceId, Position, Step, Tile,
};
use crate::session::Lang;

const LEGEND_MARGIN: usize = 4;
const LEGEND_COLUMN: usize = 21;
const LEGEND_ROWS: usize = 5;

/// The line above the board, the board, and the key beside it.
pub fn game(page: &mut Page<'_>, game: &GameView) {
    status(page, game);
    position(page, game.level.layout(), &game.position);
}

/// This is written for every move, so it avoids temporary strings.
fn status(page: &mut Page<'_>, game: &GameView) {
    let (lang, optimum) = (page.lang, game.level.optimum.counts());
    let start: usize = page.out.len();
    phrases::write_level(page.out, lang, &game.level);
    let title_end: usize = page.out.len();
    for metric in Metric::BOTH {
        page.out.extend(["   ", phrases::metric(lang, metric), " "]);
        page.number(game.counts[metric]);
        page.out.push_str(match (lang, optimum[metric]) {
            (Lang::En, Some(_)) => " (optimal ",
            (Lang::Zh, Some(_)) => " (最优 ",
            (Lang::En, None) => " (optimum unknown",
            (Lang::Zh, None) => " (最优解未知",
        });
        optimum[metric].into_iter().for_each(|optimum| page.number(optimum));
        page.out.push(')');
    }
    if game.is_assisted {
        page.out.push_str(&tr!(lang, "   assisted", "   已求助"));
    } else if game.level.kind == Kind::Practice {
        page.out.push_str(&tr!(lang, "   practice", "   练习"));
    }
    if page.out.len() - start > WIDTH
        && unicode_width::UnicodeWidthStr::width(&page.out[start..]) > WIDTH
    {
        page.out.replace_range(title_end..title_end + 3, "\r\n");
    }
    page.end_line();
}

pub fn position(page: &mut Page<'_>, layout: &Layout, position: &Position) {
    let canvas: Canvas = Canvas::draw(layout, position, page.lang, page.has_color);
    let has_room: bool = canvas.columns + LEGEND_MARGIN + 2 * LEGEND_COLUMN <= WIDTH;
    let character = |(_, piece): (PieceId, &Piece)| {
        Some((piece.label.number, piece.label.character().filter(|_| has_room)?))
    };
    let mut named: Vec<(u8, &Character)> = Vec::with_capacity(2 * LEGEND_ROWS);
    named.extend(layout.pieces().filter_map(character));
    named.sort_unstable_by_key(|&(number, _)| number);
    for row in 0..canvas.rows() {
        canvas.write_row(page.out, row);
        if has_room {
            page.spaces(LEGEND_MARGIN);
            legend(page, &named, row);
        }
        page.end_line();
    }
}

/// The board after each move of `path`, as many abreast as fit.
pub fn filmstrip(page: &mut Page<'_>, layout: &Layout, from: &Position, path: &[Step]) {
    /// Enough for any traditional solution, and a bound on what one command can send.
    const MAX_CELLS: usize = 10_000;
    const GAP: usize = 2;
    let shown: usize = MAX_CELLS / layout.cells().count();
    let mut position: Position = from.clone();
    let frame = |(number, one): (usize, Move<'_>)| {
        one.steps().iter().for_each(|&step| position.slide(layout, step));
        (
            format!("{number}. {}", notation::write(layout, one.steps())),
            Canvas::draw(layout, &position, page.lang, page.has_color),
        )
    };
    let frames: Vec<(String, Canvas)> =
        (1..).zip(Move::split(path)).take(shown).map(frame).collect();
    let Some((rows, pitch)) =
        frames.first().map(|(_, canvas)| (canvas.rows(), canvas.columns + GAP))
    else {
        return;
    };
    for strip in frames.chunks(((WIDTH + GAP) / pitch).max(1)) {
        page.line(
            &strip.iter().map(|(caption, _)| format!("{caption:<pitch$}")).collect::<String>(),
        );
        for row in 0..rows {
            for (_, canvas) in strip {
                canvas.write_row(page.out, row);
                page.spaces(GAP);
            }
            page.end_line();
        }
    }
    if Move::split(path).count() > shown {
        say!(page, "Only the first {shown} moves are drawn.", "只画出了前 {shown} 步。");
    }
}

fn legend(page: &mut Page<'_>, named: &[(u8, &Character)], row: usize) {
    let names_end: usize = if named.is_empty() { 0 } else { named.len().min(LEGEND_ROWS) + 1 };
    if (1..names_end).contains(&row) {
        for &(number, character) in
            [row - 1, row - 1 + LEGEND_ROWS].iter().filter_map(|&index| named.get(index))
        {
            let start: usize = page.out.len();
            page.number(number.into());
            page.out.push(' ');
            page.out.push_str(character.name_zh);
            if page.lang == Lang::En {
                page.out.push(' ');
                page.out.push_str(character.name_en);
            }
            // Each Chinese character is three bytes and two columns.
            page.spaces(
                LEGEND_COLUMN.saturating_sub(page.out.len() - start - character.name_zh.len() / 3),
            );
        }
    }
    page.out.push_str(match (row.checked_sub(names_end + 1), page.lang) {
        (Some(0), Lang::En) => "u up (1)     d down (2)",
        (Some(1), Lang::En) => "l left (3)   r right (4)",
        (Some(0), Lang::Zh) => "上 u 1    下 d 2",
        (Some(1), Lang::Zh) => "左 l 3    右 r 4",
        _ => "",
    });
}

/// What must be done to win, and what any marks on the floor mean.
pub fn goal(page: &mut Page<'_>, layout: &Layout) {
    let lang: Lang = page.lang;
    let goals: Vec<(Label, Cell)> =
        layout.pieces().filter_map(|(_, piece)| Some((piece.label, piece.goal?))).collect();
    match goals.as_slice() {
        [(piece, _)] if has_exit(layout) => say!(
            page,
            "Goal: slide the big piece, {piece}, down to the exit.",
            "目标：把大块 {piece} 移到下方的出口。"
        ),
        [(piece, _)] => say!(
            page,
            "Goal: slide piece {piece} onto the cells marked ( ).",
            "目标：把棋子 {piece} 移到标有 ( ) 的格子上。"
        ),
        _ => {
            let place = |&(piece, cell): &(Label, Cell)| {
                let cell: String = phrases::cell(lang, cell);
                tr!(lang, "{piece} to {cell}", "{piece} 到{cell}")
            };
            let places: String = goals.iter().map(place).collect::<Vec<String>>().join("; ");
            say!(
                page,
                "Goal: fill the cells marked ( ). By their top-left corners, slide {places}.",
                "目标：把棋子移到标有 ( ) 的格子上。以左上角为准：{places}。"
            );
        }
    }
    if layout.cells().any(|cell| layout.tile(cell) == Some(Tile::Gate)) {
        say!(
            page,
            "# is a wall. ~ is a gate, which only a goal piece may cross.",
            "# 是墙。~ 是门，只有目标棋子才能通过。"
        );
    }
}
