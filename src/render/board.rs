//! Draws the board as text, with its counts, key and goal.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::canvas::Canvas;
use super::game_view::GameView;
use super::page::Page;
use super::stencil::{Stencil, goal_brackets, has_exit};
use super::voice::Voice;
use super::{phrases, say, tr};
use crate::formats::notation;
use crate::puzzle::{Counts, Label, Layout, Move, Position, Step, Tile};

/// How many stencils each thread offers to connections that need the same.
const SHARED_STENCILS: usize = 32;

/// A stencil, and the layout that it is for.
type Fitted = (Arc<Layout>, Stencil);

thread_local! {
    /// The stencils that were last made on this thread, newest first. Most players are on a few layouts.
    static RECENT: RefCell<VecDeque<Weak<Fitted>>> = const { RefCell::new(VecDeque::new()) };
}

/// Draws games, reusing one stencil for as long as the layout and the voice stay the same.
#[derive(Default)]
pub struct BoardWriter(Option<Arc<Fitted>>);

fn fits((drawn, stencil): &Fitted, layout: &Arc<Layout>, voice: Voice) -> bool {
    Arc::ptr_eq(drawn, layout) && stencil.voice == voice
}

/// Returns a stencil that another connection is using, or else a new one.
fn shared_stencil(layout: &Arc<Layout>, voice: Voice) -> Arc<Fitted> {
    RECENT.with_borrow_mut(|recent| {
        let known =
            recent.iter().filter_map(Weak::upgrade).find(|fitted| fits(fitted, layout, voice));
        known.unwrap_or_else(|| {
            let fitted = Arc::new((Arc::clone(layout), Stencil::new(layout, voice)));
            recent.truncate(SHARED_STENCILS - 1);
            recent.push_front(Arc::downgrade(&fitted));
            fitted
        })
    })
}

impl BoardWriter {
    /// Draws the status line, the board with its key, and any scene.
    pub fn draw(&mut self, page: &mut Page<'_>, game: &GameView) {
        let layout = game.level.layout();
        self.0.take_if(|fitted| !fits(fitted, layout, page.voice));
        let (_, stencil) = &**self.0.get_or_insert_with(|| shared_stencil(layout, page.voice));
        status(page, game);
        let marks = game.guidance().map(|guidance| guidance.marks()).unwrap_or_default();
        with_key(page, stencil, Canvas::draw(stencil, layout, &game.position, &marks));
        if let Some(guidance) = game.guidance().filter(|guidance| !guidance.is_topical()) {
            guidance.reminder(page);
        }
        if let Some(scene) = game.scene() {
            scene.text(page);
        }
    }
}

/// Writes the title and the counts. This runs for every move, so it avoids temporary strings.
fn status(page: &mut Page<'_>, game: &GameView) {
    let (lang, start) = (page.voice.lang, page.out.len());
    phrases::write_level(page.out, page.voice, &game.level);
    let mut gaps = Counts::default();
    for &metric in page.voice.metrics() {
        gaps[metric] = page.out.len();
        page.out.push_str("   ");
        page.out.push_str(phrases::metric(lang, metric));
        page.out.push(' ');
        page.number(game.counts[metric]);
        let par = game.level.optimum.par(metric);
        page.out.push_str(" (");
        page.out.push_str(phrases::par_word(lang, par));
        if let Some(par) = par {
            page.number(par.length());
        }
        page.out.push(')');
    }
    if game.is_assisted {
        page.out.push_str(&tr!(lang, "   assisted", "   已求助"));
    } else if game.is_practice() {
        page.out.push_str(&tr!(lang, "   practice", "   练习"));
    }
    // A line that is too long breaks after the title, and then if need be between the counts.
    let is_too_long = |page: &Page<'_>, from: usize| {
        page.out.len() - from > page.width
            && page.voice.charset.width(&page.out[from..]) > page.width
    };
    if is_too_long(page, start) {
        if page.voice.shows_steps && is_too_long(page, gaps.moves + 3) {
            page.out.replace_range(gaps.steps..gaps.steps + 3, "\r\n");
        }
        page.out.replace_range(gaps.moves..gaps.moves + 3, "\r\n");
    }
    page.end_line();
}

pub fn position(page: &mut Page<'_>, layout: &Layout, position: &Position) {
    let stencil = Stencil::new(layout, page.voice);
    with_key(page, &stencil, Canvas::draw(&stencil, layout, position, &[]));
}

fn with_key(page: &mut Page<'_>, stencil: &Stencil, canvas: Canvas<'_>) {
    for (row, end) in canvas.rows().zip(stencil.line_ends()) {
        row.write(page.out);
        page.out.push_str(end);
    }
}

/// Draws the board after each move of `path`, with as many side by side as fit.
pub fn each_move(page: &mut Page<'_>, layout: &Layout, from: &Position, path: &[Step]) {
    /// Enough for any traditional solution, and a bound on what one command can send.
    const MAX_CELLS: usize = 10_000;
    const GAP: usize = 2;
    let shown = MAX_CELLS / layout.cells().count();
    let (stencil, mut position) = (Stencil::new(layout, page.voice), from.clone());
    let frame = |(number, one): (usize, Move<'_>)| {
        for &step in one.steps().iter() {
            position.slide(layout, step);
        }
        (
            format!("{number}. {}", notation::write(layout, one.steps())),
            Canvas::draw(&stencil, layout, &position, &[]),
        )
    };
    let frames: Vec<_> = (1..).zip(Move::split(path)).take(shown).map(frame).collect();
    let (rows, pitch) = (2 * layout.height() + 1, stencil.columns + GAP);
    for strip in frames.chunks(((page.voice.width() + GAP) / pitch).max(1)) {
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

/// Writes what must be done to win, and what the symbols for axes, walls and gates mean.
pub fn goal(page: &mut Page<'_>, layout: &Layout) {
    let lang = page.voice.lang;
    let goals: Vec<_> = goal_brackets(layout)
        .map(|(piece, _, symbols)| (page.voice.label(piece), symbols.map(char::from)))
        .collect();
    match goals.as_slice() {
        [(piece, _)] if has_exit(layout) => say!(
            page,
            "Goal: get the big piece, {piece}, to the exit at the bottom centre.",
            "目标：把大块 {piece} 移到底边正中的出口。"
        ),
        [(piece, _)] => say!(
            page,
            "Goal: slide piece {piece} onto the cells marked ( ).",
            "目标：把棋子 {piece} 移到标有 ( ) 的格子上。"
        ),
        _ if !page.is_full_screen() && Stencil::new(layout, page.voice).has_goal_picture => say!(
            page,
            "Goal: slide the pieces marked * to where the small picture shows their numbers.",
            "目标：把带 * 的棋子移到右边小图中它们的编号所在的位置。"
        ),
        _ => {
            let place = |&(piece, [left, right]): &(Label, [char; 2])| {
                tr!(lang, "{piece} onto {left} {right}", "{piece} 到 {left} {right}")
            };
            let places = goals.iter().map(place).collect::<Vec<String>>().join(", ");
            say!(
                page,
                "Goal: slide each piece onto the cells with its marks: {places}.",
                "目标：把棋子移到各自标记的格子上：{places}。"
            );
        }
    }
    if layout.has_axes() {
        say!(
            page,
            "A piece marked < > slides only left and right, and ^ v only up and down.",
            "标有 < > 的棋子只能左右移动，标有 ^ v 的只能上下移动。"
        );
    }
    if layout.cells().any(|cell| layout.tile(cell) == Some(Tile::Gate)) {
        say!(
            page,
            "# is a wall. ~ is a gate, which only a goal piece may cross.",
            "# 是墙。~ 是门，只有目标棋子才能通过。"
        );
    }
}
