//! The board with its counts, key and goal.

use super::canvas::{Canvas, has_exit};
use super::page::{Page, WIDTH, say, tr};
use super::phrases;
use crate::catalog::Kind;
use crate::formats::notation;
use crate::lobby::GameView;
use crate::puzzle::{Cell, Character, Label, Layout, Metric, Move, Position, Step, Tile};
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
    let (lang, optimum) = (page.voice.lang, game.level.optimum.counts());
    let start: usize = page.out.len();
    phrases::write_level(page.out, page.voice, &game.level);
    let title_end: usize = page.out.len();
    for metric in Metric::BOTH {
        page.out.push_str("   ");
        page.out.push_str(phrases::metric(lang, metric));
        page.out.push(' ');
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
    let canvas: Canvas = Canvas::draw(layout, position, page.voice);
    let has_room: bool = canvas.columns + LEGEND_MARGIN + 2 * LEGEND_COLUMN <= WIDTH;
    let mut named: [Option<(u8, &Character)>; 2 * LEGEND_ROWS] = [None; 2 * LEGEND_ROWS];
    let cast = layout
        .pieces_by_number()
        .filter_map(|(_, piece)| Some((piece.label.number, piece.label.character()?)));
    let count: usize =
        named.iter_mut().zip(cast).map(|(entry, found)| *entry = Some(found)).count();
    // The names start on the second row, and a blank row parts them from the directions.
    let directions: usize = if count == 0 { 1 } else { count.min(LEGEND_ROWS) + 2 };
    for (index, row) in canvas.rows().enumerate() {
        row.write(page.out);
        if has_room && (directions..directions + 2).contains(&index) {
            page.spaces(LEGEND_MARGIN);
            page.out.push_str(direction_key(page.voice.lang)[index - directions]);
        } else if has_room && (1..=LEGEND_ROWS).contains(&index) {
            let mut gap: usize = LEGEND_MARGIN;
            for &(number, character) in named[index - 1..].iter().step_by(LEGEND_ROWS).flatten() {
                page.spaces(gap);
                gap = LEGEND_COLUMN.saturating_sub(name(page, number, character));
            }
        }
        page.end_line();
    }
}

/// Writes one entry of the key, and gives its width.
fn name(page: &mut Page<'_>, number: u8, character: &Character) -> usize {
    let start: usize = page.out.len();
    let chinese: &str = if page.voice.is_ascii { "" } else { character.name_zh };
    page.number(number.into());
    for name in [chinese, if page.voice.lang == Lang::En { character.name_en } else { "" }] {
        if !name.is_empty() {
            page.out.push(' ');
            page.out.push_str(name);
        }
    }
    // Each Chinese character is three bytes and two columns.
    page.out.len() - start - chinese.len() / 3
}

fn direction_key(lang: Lang) -> [&'static str; 2] {
    match lang {
        Lang::En => ["u up (1)     d down (2)", "l left (3)   r right (4)"],
        Lang::Zh => ["上 u 1    下 d 2", "左 l 3    右 r 4"],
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
            Canvas::draw(layout, &position, page.voice),
        )
    };
    let frames: Vec<(String, Canvas)> =
        (1..).zip(Move::split(path)).take(shown).map(frame).collect();
    let Some((rows, pitch)) =
        frames.first().map(|(_, canvas)| (canvas.rows().count(), canvas.columns + GAP))
    else {
        return;
    };
    for strip in frames.chunks(((WIDTH + GAP) / pitch).max(1)) {
        page.line(
            &strip.iter().map(|(caption, _)| format!("{caption:<pitch$}")).collect::<String>(),
        );
        let mut boards: Vec<_> = strip.iter().map(|(_, canvas)| canvas.rows()).collect();
        for _ in 0..rows {
            for row in boards.iter_mut().filter_map(Iterator::next) {
                row.write(page.out);
                page.spaces(GAP);
            }
            page.end_line();
        }
    }
    if Move::split(path).count() > shown {
        say!(page, "Only the first {shown} moves are drawn.", "只画出了前 {shown} 步。");
    }
}

/// What must be done to win, and what any marks on the floor mean.
pub fn goal(page: &mut Page<'_>, layout: &Layout) {
    let lang: Lang = page.voice.lang;
    let goals: Vec<(Label, Cell)> = layout
        .pieces()
        .filter_map(|(_, piece)| Some((page.voice.label(piece), piece.goal?)))
        .collect();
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
