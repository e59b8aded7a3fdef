//! The game in hand, from the greeting to the goodbye.

use super::board;
use crate::formats::{code, notation};
use crate::lobby::GameView;
use crate::model::{Lang, LevelId, LevelKind, Name};
use crate::puzzle::{Direction, Metric, PieceId, Step};
use crate::view::page::{Page, say};
use crate::view::phrases;

pub fn welcome(page: &mut Page<'_>, name: &Name, motd: &[String]) {
    say!(page, "Welcome to Klotski (华容道). You are {name}.", "欢迎来到华容道！你现在是 {name}。");
    for line in motd.iter() {
        page.paragraph(line);
    }
    page.end_line();
}

pub fn first_steps(page: &mut Page<'_>, game: &GameView, easiest: Option<&LevelId>) {
    page.end_line();
    rules(page, game);
    if let Some(id) = easiest {
        say!(
            page,
            "New to the game? Start with an easy one: \"play {id}\".",
            "第一次玩？先来一关简单的：\"玩 {id}\"。"
        );
    }
    say!(
        page,
        "Also: undo, hint, layouts, top, keys, help, quit.   中文请输入 \"lang zh\"。",
        "命令：撤销、提示、关卡、排行、全屏、帮助、退出。  For English, type \"lang en\"."
    );
}

/// The goal, and how to move by a step that can be taken right now. The full screen has its own
/// words for both, beside the board.
pub fn rules(page: &mut Page<'_>, game: &GameView) {
    if page.is_full_screen {
        return;
    }
    let layout = game.level.layout();
    board::goal(page, layout);
    let openings = layout.pieces().filter_map(|(id, piece)| {
        Some((piece.label.number, game.position.openings(layout, id).next()?))
    });
    if let Some((number, direction)) =
        openings.min_by_key(|&(number, _)| number).filter(|_| !game.is_solved)
    {
        let (letter, word) = (direction.letter(), phrases::direction(page.voice.lang, direction));
        say!(
            page,
            "Move: type a piece and a direction, then Enter. \"{number}{letter}\" slides piece {number} {word}.",
            "走法：输入棋子编号和方向后回车，如 \"{number}{word}\" 或 \"{number}{letter}\" 把 {number} 号向{word}移一格。"
        );
    }
}

pub fn picked(page: &mut Page<'_>, game: &GameView, id: PieceId) {
    let (lang, layout) = (page.voice.lang, game.level.layout());
    let piece = page.voice.label(layout.piece(id));
    let way = |direction: Direction| {
        format!("{} ({})", phrases::direction(lang, direction), direction as u8 + 1)
    };
    let ways = game
        .position
        .openings(layout, id)
        .map(way)
        .collect::<Vec<String>>()
        .join(if lang == Lang::En { " or " } else { "、" });
    if ways.is_empty() {
        say!(
            page,
            "{piece} is boxed in and cannot move. Try another piece.",
            "{piece} 被包围了,不能移动。换一枚棋子试试。"
        );
    } else {
        say!(page, "Which way for {piece}? It can go {ways}.", "{piece} 往哪边走？可选：{ways}。");
    }
}

fn spoiled(page: &mut Page<'_>, game: &GameView) {
    if game.is_assisted && game.level.key().is_some() {
        say!(
            page,
            "You were shown this layout's solution, or four hints, in the last 24 hours, so this game is assisted and will not be ranked.",
            "你在 24 小时内看过本关的答案或四次提示，所以本局算求助局，不计入排行。"
        );
    }
}

/// What sets a daily or a practice game apart.
fn stakes(page: &mut Page<'_>, game: &GameView) {
    let layout = game.level.layout();
    match (game.level.kind, code::write(layout, layout.start())) {
        (LevelKind::Daily(_), _) => say!(
            page,
            "Everyone has this puzzle until midnight UTC, with no hints. See \"top daily\".",
            "今天 (UTC) 所有人都玩这一题，没有提示。输入 \"排行 每日\" 查看名次。"
        ),
        (LevelKind::Practice, Some(code)) => say!(
            page,
            "This is practice, and not ranked. A friend can try it: \"play {code}\".",
            "这是练习，不计入排行。朋友输入 \"玩 {code}\" 就能玩同一局。"
        ),
        (LevelKind::Practice, None) => {
            say!(page, "This is practice, and not ranked.", "这是练习，不计入排行。")
        }
        (LevelKind::Listed | LevelKind::Race, _) => {}
    }
}

pub fn started(page: &mut Page<'_>, game: &GameView) {
    rules(page, game);
    stakes(page, game);
    spoiled(page, game);
}

pub fn loaded(page: &mut Page<'_>, game: &GameView) {
    say!(page, "Loaded.", "已读档。");
    still_assisted(page, game);
}

pub fn restarted(page: &mut Page<'_>, game: &GameView) {
    say!(page, "Back at the start.", "已重新开始。");
    spoiled(page, game);
}

pub fn undone(page: &mut Page<'_>, game: &GameView, moves: usize) {
    let moves = phrases::amount(page.voice.lang, moves as u32, Metric::Moves);
    say!(page, "Took back {moves}.", "已撤销 {moves}。");
    still_assisted(page, game);
}

pub fn redone(page: &mut Page<'_>, moves: usize) {
    let moves = phrases::amount(page.voice.lang, moves as u32, Metric::Moves);
    say!(page, "Played {moves} again.", "已重做 {moves}。");
}

fn still_assisted(page: &mut Page<'_>, game: &GameView) {
    if game.is_assisted {
        say!(page, "The game is still assisted.", "本局仍算求助局。");
    }
}

pub fn history(page: &mut Page<'_>, game: &GameView, path: &[Step]) {
    if path.is_empty() {
        return say!(page, "No moves yet.", "还没有走棋。");
    }
    let [moves, steps] =
        Metric::BOTH.map(|metric| phrases::amount(page.voice.lang, game.counts[metric], metric));
    say!(page, "{moves}, {steps}:", "共 {moves}，{steps}：");
    page.paragraph(&notation::write(game.level.layout(), path));
}

pub fn goodbye(page: &mut Page<'_>) {
    say!(page, "Goodbye.", "游戏退出.");
}
