//! The text of free play's replies, from the greeting to the goodbye.

pub mod bad_moves;
pub mod faults;
mod games;
pub mod layouts;
mod saves;
pub mod victory;

pub use games::games;
pub use saves::{exported, safe_word, save_deleted, saved, saves};

use std::cmp::Reverse;

use super::reply::GameReply;
use crate::formats::{code, notation};
use crate::model::{Lang, LevelId, LevelKind, Name};
use crate::modes;
use crate::puzzle::{Counts, Direction, Metric, PieceId, Step};
use crate::render::{self, GameView, Note, Page, board, phrases, say, tr};
use crate::session::GuestLogin;

/// Writes the sentences of a reply that comes with `game`.
pub fn about_game(page: &mut Page<'_>, game: &GameView, reply: &GameReply) {
    match reply {
        GameReply::Refused(refused) => bad_moves::explain(page, game, refused),
        GameReply::Greeting { easiest, has_lessons, invitation, .. } => {
            first_steps(page, game, easiest.as_ref(), *has_lessons, invitation.as_deref())
        }
        GameReply::Board => {}
        GameReply::Arrows => arrows(page, game),
        GameReply::Picked { piece, .. } => picked(page, game, *piece),
        GameReply::Started => started(page, game),
        GameReply::Restarted => restarted(page, game),
        GameReply::Resumed => resumed(page, game),
        GameReply::Loaded => loaded(page, game),
        GameReply::Undone(moves) => undone(page, game, *moves),
        GameReply::Redone(moves) => redone(page, *moves),
        GameReply::History(path) => history(page, game, path),
        GameReply::Won(won) => victory::announce(page, game, won),
    }
}

pub fn welcome(page: &mut Page<'_>, name: &Name, motd: &[String]) {
    say!(page, "Welcome to Klotski (华容道). You are {name}.", "欢迎来到华容道！你现在是 {name}。");
    for line in motd.iter() {
        page.paragraph(line);
    }
    page.end_line();
}

fn first_steps(
    page: &mut Page<'_>,
    game: &GameView,
    easiest: Option<&LevelId>,
    has_lessons: bool,
    invitation: Option<&dyn Note>,
) {
    page.end_line();
    rules(page, game);
    if let Some(id) = easiest.filter(|_| has_lessons) {
        say!(
            page,
            "New to the game? Type \"tutorial\", or try an easy one: \"play {id}\".",
            "第一次玩？输入 \"教程\"，或先来一关简单的：\"玩 {id}\"。"
        );
    } else if let Some(id) = easiest {
        say!(
            page,
            "New to the game? Start with an easy one: \"play {id}\".",
            "第一次玩？先来一关简单的：\"玩 {id}\"。"
        );
    }
    match invitation {
        Some(invitation) => invitation.text(page),
        None => say!(
            page,
            "Played before? \"daily\" is today's board for all, and \"puzzle\" is rated.",
            "玩过？\"每日\" 是今天大家同玩的一题，\"解题\" 可赢取等级分。"
        ),
    }
    say!(
        page,
        "Help unranks a game. If you want it anyway, type \"plan\" or \"hint\".",
        "求助过的对局不计入排行；需要时可输入 \"思路\" 或 \"提示\"。"
    );
    say!(
        page,
        "Also: undo, layouts, top, keys, help, quit.   中文请输入 \"lang zh\"。",
        "命令：撤销、关卡、排行、全屏、帮助、退出。  For English, type \"lang en\"."
    );
}

fn arrows(page: &mut Page<'_>, game: &GameView) {
    say!(
        page,
        "Arrow keys work in the full screen: type \"keys\". Here, moves are typed.",
        "方向键只能在全屏下使用，请输入 \"全屏\"。这里要输入走法。"
    );
    example(page, game);
}

/// Writes the goal and an example move, except on the full screen, which shows both beside the board.
pub fn rules(page: &mut Page<'_>, game: &GameView) {
    if page.is_full_screen() {
        return;
    }
    board::goal(page, game.level.layout());
    example(page, game);
}

/// Explains how to move, using a step that is legal now. A lesson uses the movable piece furthest from
/// the goal piece, because any useful move would give away much of the answer.
fn example(page: &mut Page<'_>, game: &GameView) {
    let (layout, position) = (game.level.layout(), &game.position);
    let is_lesson = game.level.tips.iter().any(Option::is_some);
    let goal = layout.goal_cells().next().filter(|_| is_lesson).map(|(_, id)| position.anchor(id));
    let openings = layout.pieces().filter_map(|(id, piece)| {
        let at = position.anchor(id);
        let distance = goal.map(|goal| goal.row.abs_diff(at.row) + goal.col.abs_diff(at.col));
        Some((Reverse(distance), piece.label.number, position.openings(layout, id).next()?))
    });
    if let Some((_, number, direction)) =
        openings.min_by_key(|&(distance, number, _)| (distance, number)).filter(|_| !game.is_solved)
    {
        let (letter, word) = (direction.letter(), phrases::direction(page.voice.lang, direction));
        if is_lesson {
            say!(
                page,
                "Move: type a piece and a direction, then Enter. \"{number}{letter}\" would slide piece {number} {word}, and more directions, such as \"dr\", slide a piece further.",
                "走法：输入棋子编号和方向后回车。例如 \"{number}{word}\" 或 \"{number}{letter}\" 会把 {number} 号向{word}移一格；多写几个方向，如 \"下右\"，就接着走。"
            );
        } else {
            say!(
                page,
                "Move: type a piece and a direction, then Enter. \"{number}{letter}\" slides piece {number} {word}.",
                "走法：输入棋子编号和方向后回车，如 \"{number}{word}\" 或 \"{number}{letter}\" 把 {number} 号向{word}移一格。"
            );
        }
    }
}

fn picked(page: &mut Page<'_>, game: &GameView, id: PieceId) {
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

/// Warns that a new game is already assisted, because its layout is under a penalty.
fn write_penalty(page: &mut Page<'_>, game: &GameView) {
    if game.is_assisted && game.level.key().is_some() {
        say!(
            page,
            "You were shown this layout's solution, or four hints, in the last 24 hours, so this game is assisted and will not be ranked.",
            "你在 24 小时内看过本关的答案或四次提示，所以本局算求助局，不计入排行。"
        );
    }
}

/// Writes what sets this game apart from an ordinary level.
fn stakes(page: &mut Page<'_>, game: &GameView) {
    let layout = game.level.layout();
    if game.level.kind != LevelKind::Practice {
        return modes::introduce(page, &game.level);
    }
    match code::write(layout, layout.start()) {
        Some(code) => say!(
            page,
            "This is practice, and not ranked. A friend can try it: \"play {code}\".",
            "这是练习，不计入排行。朋友输入 \"玩 {code}\" 就能玩同一局。"
        ),
        None => {
            say!(page, "This is practice, and not ranked.", "这是练习，不计入排行。")
        }
    }
}

fn started(page: &mut Page<'_>, game: &GameView) {
    rules(page, game);
    if let Some(tip) = phrases::tip(page.voice, &game.level) {
        say!(page, "Tip: {tip}", "窍门：{tip}");
    }
    if let Some(author) = page.voice.name(&game.level.author) {
        say!(page, "By {author}.", "作者：{author}。");
    }
    stakes(page, game);
    write_penalty(page, game);
}

fn resumed(page: &mut Page<'_>, game: &GameView) {
    say!(page, "This is the game you left.", "这是你之前没下完的一局。");
    still_assisted(page, game);
}

fn loaded(page: &mut Page<'_>, game: &GameView) {
    say!(page, "Loaded.", "已读档。");
    still_assisted(page, game);
}

fn restarted(page: &mut Page<'_>, game: &GameView) {
    say!(page, "Back at the start.", "已重新开始。");
    still_counted(page, game);
    write_penalty(page, game);
}

fn undone(page: &mut Page<'_>, game: &GameView, moves: usize) {
    let moves = phrases::amount(page.voice.lang, moves as u32, Metric::Moves);
    say!(page, "Took back {moves}.", "已撤销 {moves}。");
    still_counted(page, game);
    still_assisted(page, game);
}

fn redone(page: &mut Page<'_>, moves: usize) {
    let moves = phrases::amount(page.voice.lang, moves as u32, Metric::Moves);
    say!(page, "Played {moves} again.", "已重做 {moves}。");
}

fn still_counted(page: &mut Page<'_>, game: &GameView) {
    if game.level.kind.counts_every_move() {
        say!(
            page,
            "Here every move that you have made still counts.",
            "本局走过的每一步仍然计入步数。"
        );
    }
}

fn still_assisted(page: &mut Page<'_>, game: &GameView) {
    if game.is_assisted {
        say!(page, "The game is still assisted.", "本局仍算求助局。");
    }
}

fn history(page: &mut Page<'_>, game: &GameView, path: &[Step]) {
    if path.is_empty() {
        return say!(page, "No moves yet.", "还没有走棋。");
    }
    let lang = page.voice.lang;
    let amount = |&metric: &Metric| phrases::amount(lang, Counts::of(path)[metric], metric);
    let counts =
        page.voice.metrics().iter().map(amount).collect::<Vec<_>>().join(lang.pick([", ", "，"]));
    say!(page, "{counts}:", "共 {counts}：");
    page.paragraph(&notation::write(game.level.layout(), path));
}

/// Explains a board that a mode has just dealt.
pub fn dealt(page: &mut Page<'_>, game: &GameView) {
    rules(page, game);
    if let Some(scene) = game.scene() {
        scene.terms(page);
    }
}

pub fn goodbye(page: &mut Page<'_>) {
    say!(page, "Goodbye.", "游戏退出.");
}

/// Tells a departing guest how to come back to their game.
pub fn guest_login(page: &mut Page<'_>, GuestLogin { name, key, days, is_in_doubt }: &GuestLogin) {
    let lang = page.voice.lang;
    let span = phrases::counted(lang, (*days).into(), "day", "天");
    let within = if *days == 0 { String::new() } else { tr!(lang, " within {span}", " {span}内") };
    match key {
        Some(key) => {
            say!(
                page,
                "To come back to your game and results, type this{within}:",
                "想找回对局和成绩，请{within}再来时输入："
            );
            page.line(&format!("  {}", phrases::login_line(name, key)));
        }
        None => say!(
            page,
            "Your SSH key brings you back to your game and results{within}.",
            "只要{within}用同一把 SSH 密钥连接，就能找回对局和成绩。"
        ),
    }
    if *is_in_doubt {
        render::not_yet_recorded(page);
    }
}

pub fn back_at_own_game(page: &mut Page<'_>) {
    say!(page, "You are back at your own game.", "已回到你自己的对局。");
}
