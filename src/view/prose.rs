//! A reply as a person reads it.

use super::page::{Page, say};
use super::{board, coach, company, help, phrases, refusal, tables, victory};
use crate::catalog::{Kind, LevelId};
use crate::charset::Charset;
use crate::formats::code;
use crate::formats::notation;
use crate::leaderboard::Name;
use crate::lobby::GameView;
use crate::puzzle::{Direction, Label, Layout, Metric, PieceId};
use crate::session::{Body, Lang, Mode, Refusal, Reply, Slot};

pub fn reply(page: &mut Page<'_>, reply: &Reply) {
    if let Body::Greeting { name, motd, .. } = &reply.body {
        welcome(page, name, motd);
    }
    if let Some(game) = reply.game.as_ref().filter(|_| shows_board(&reply.body)) {
        board::game(page, game);
    }
    words(page, reply);
}

/// Whether the board has changed or was asked for. Otherwise it would only push the words away.
fn shows_board(body: &Body) -> bool {
    match body {
        Body::Refused(Refusal::Blocked { taken: steps, .. })
        | Body::Picked { moved: steps, .. } => *steps > 0,
        Body::Refused(_)
        | Body::History(_)
        | Body::Replay { .. }
        | Body::Review { .. }
        | Body::Hint { .. }
        | Body::Solution { .. } => false,
        _ => true,
    }
}

/// All of a reply but its board.
pub fn words(page: &mut Page<'_>, Reply { body, game }: &Reply) {
    match body {
        Body::Refused(refused) => refusal::explain(page, refused, game.as_ref()),
        Body::Layouts { rows, page: number } => tables::layouts(page, rows, *number),
        Body::Top { level, metric, table } => tables::top(page, level, *metric, table),
        Body::Named { name, key, was_named, is_durable } => {
            say!(
                page,
                "You are now {name}, and your results are kept for good.",
                "你现在是 {name}，成绩会永久保留。"
            );
            say!(
                page,
                "Write down this line. It logs you back in, and is shown only once:",
                "请记下这一行，下次凭它登录。密钥只显示这一次："
            );
            page.line(&format!("  login {name} {}", key.reveal()));
            if *was_named {
                say!(page, "Your old key no longer works.", "旧密钥已失效。");
            }
            not_yet_written(page, *is_durable);
        }
        Body::LoggedIn { name, is_resumed, displaced } => {
            say!(page, "Welcome back, {name}.", "欢迎回来，{name}。");
            if *is_resumed {
                say!(page, "This is the game you left.", "这是你上次没下完的一局。");
            }
            if let Some(slot) = displaced.as_ref().map(Slot::as_str) {
                say!(
                    page,
                    "\"load {slot}\" brings back the one you had just begun.",
                    "输入 \"读档 {slot}\" 可找回刚才那一局。"
                );
            }
        }
        Body::Exported(text) => exported(page, text),
        Body::Saved { slot, is_replacing, is_durable } => {
            let slot: &str = slot.as_str();
            if *is_replacing {
                say!(
                    page,
                    "Saved over {slot}. \"load {slot}\" brings it back.",
                    "已覆盖存档 {slot}。输入 \"读档 {slot}\" 可恢复。"
                );
            } else {
                say!(
                    page,
                    "Saved as {slot}. \"load {slot}\" brings it back.",
                    "已存为 {slot}。输入 \"读档 {slot}\" 可恢复。"
                );
            }
            not_yet_written(page, *is_durable);
        }
        Body::Saves(rows) => tables::saves(page, rows),
        Body::Mode(Mode::Json) | Body::Board | Body::Keys(_) => {}
        Body::Color(true) => say!(page, "Colour in line mode is on.", "行模式已开启颜色。"),
        Body::Color(false) => say!(page, "Colour in line mode is off.", "行模式已关闭颜色。"),
        Body::Charset(Charset::Ascii) => page.paragraph("Now in plain ASCII, and so in English."),
        Body::Charset(_) => say!(
            page,
            "If you can read 曹操 as two Chinese characters, this is right. If not, try \"charset utf8\".",
            "字符集已切换。If this line is garbled, type \"charset utf8\"."
        ),
        Body::Mode(Mode::Text) => say!(page, "Text mode.", "已切换到文本模式。"),
        Body::Help(None) => help::overview(page),
        Body::Help(Some(verb)) => help::command(page, *verb),
        Body::Bye => goodbye(page),
        _ => {
            company::words(page, body);
            game.iter().for_each(|game| about_game(page, body, game));
        }
    }
}

fn about_game(page: &mut Page<'_>, body: &Body, game: &GameView) {
    let (lang, layout) = (page.lang, game.level.layout());
    let moves = |count: usize| phrases::amount(lang, count as u32, Metric::Moves);
    match body {
        Body::Greeting { easiest, .. } => first_steps(page, game, easiest.as_ref()),
        Body::Lang => {
            say!(page, "Now in English.", "已切换为中文。");
            board::goal(page, layout);
            how_to_move(page, game);
        }
        Body::Picked { piece, .. } => picked(page, game, *piece),
        Body::Started => {
            board::goal(page, layout);
            how_to_move(page, game);
            stakes(page, game);
            still_assisted(page, game);
        }
        Body::Loaded => {
            say!(page, "Loaded.", "已读档。");
            if game.is_assisted {
                say!(page, "The game is still assisted.", "本局仍算求助局。");
            }
        }
        Body::Restarted => {
            say!(page, "Back at the start.", "已重新开始。");
            still_assisted(page, game);
        }
        Body::Undone(count) => {
            let moves: String = moves(*count);
            say!(page, "Took back {moves}.", "已撤销 {moves}。");
            if game.is_assisted {
                say!(page, "The game is still assisted.", "本局仍算求助局。");
            }
        }
        Body::Redone(count) => {
            let moves: String = moves(*count);
            say!(page, "Played {moves} again.", "已重做 {moves}。");
        }
        Body::History(path) if path.is_empty() => say!(page, "No moves yet.", "还没有走棋。"),
        Body::History(path) => {
            let (moves, steps) = (
                moves(game.counts.moves as usize),
                phrases::amount(lang, game.counts.steps, Metric::Steps),
            );
            say!(page, "{moves}, {steps}:", "共 {moves}，{steps}：");
            page.paragraph(&notation::write(layout, path));
        }
        Body::Won(won) => victory::announce(page, game, won),
        _ => coach::advise(page, body, game),
    }
}

pub fn goodbye(page: &mut Page<'_>) {
    say!(page, "Goodbye.", "游戏退出.");
}

pub fn not_yet_written(page: &mut Page<'_>, is_durable: bool) {
    if !is_durable {
        say!(
            page,
            "This is not yet recorded: the server cannot write to its disk just now, and keeps trying.",
            "尚未存盘：服务器暂时无法写入磁盘，正在不断重试。"
        );
    }
}

fn welcome(page: &mut Page<'_>, name: &Name, motd: &[String]) {
    say!(page, "Welcome to Klotski (华容道). You are {name}.", "欢迎来到华容道！你现在是 {name}。");
    motd.iter().for_each(|line| page.paragraph(line));
    page.end_line();
}

fn first_steps(page: &mut Page<'_>, game: &GameView, easiest: Option<&LevelId>) {
    page.end_line();
    board::goal(page, game.level.layout());
    how_to_move(page, game);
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

/// Shows how to move by a step that can be taken right now.
fn how_to_move(page: &mut Page<'_>, game: &GameView) {
    let layout: &Layout = game.level.layout();
    let openings = layout.pieces().filter_map(|(id, piece)| {
        Some((piece.label.number, game.position.openings(layout, id).next()?))
    });
    if let Some((number, direction)) =
        openings.min_by_key(|&(number, _)| number).filter(|_| !game.is_solved)
    {
        let (letter, word) = (direction.letter(), phrases::direction(page.lang, direction));
        say!(
            page,
            "Move: type a piece and a direction, then Enter. \"{number}{letter}\" slides piece {number} {word}.",
            "走法：输入棋子编号和方向后回车，如 \"{number}{word}\" 或 \"{number}{letter}\" 把 {number} 号向{word}移一格。"
        );
    }
}

fn picked(page: &mut Page<'_>, game: &GameView, id: PieceId) {
    let (lang, layout) = (page.lang, game.level.layout());
    let piece: Label = phrases::piece(layout, id);
    let way = |direction: Direction| {
        format!("{} ({})", phrases::direction(lang, direction), direction as u8 + 1)
    };
    let ways: String = game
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

fn still_assisted(page: &mut Page<'_>, game: &GameView) {
    if game.is_assisted && game.level.board().is_some() {
        say!(
            page,
            "You were shown this layout's solution, or four hints, in the last 24 hours, so this game is assisted and will not be ranked.",
            "你在 24 小时内看过本关的答案或四次提示，所以本局算求助局，不计入排行。"
        );
    }
}

/// What sets a daily or a practice game apart.
pub fn stakes(page: &mut Page<'_>, game: &GameView) {
    let layout: &Layout = game.level.layout();
    match (game.level.kind, code::write(layout, layout.start())) {
        (Kind::Daily(_), _) => say!(
            page,
            "Everyone has this puzzle until midnight UTC, with no hints. See \"top daily\".",
            "今天 (UTC) 所有人都玩这一题，没有提示。输入 \"排行 每日\" 查看名次。"
        ),
        (Kind::Practice, Some(code)) => say!(
            page,
            "This is practice, and not ranked. A friend can try it: \"play {code}\".",
            "这是练习，不计入排行。朋友输入 \"玩 {code}\" 就能玩同一局。"
        ),
        (Kind::Practice, None) => {
            say!(page, "This is practice, and not ranked.", "这是练习，不计入排行。")
        }
        _ => {}
    }
}

/// Terminals cut a pasted line at about 1,000 bytes, so a longer export is printed in parts.
fn exported(page: &mut Page<'_>, mut text: &str) {
    const LONGEST_PASTE: usize = 900;
    say!(
        page,
        "To bring this back, type \"import \" and paste:",
        "想恢复时，输入 \"导入 \" 再粘贴以下内容："
    );
    while text.len() > LONGEST_PASTE {
        let (part, rest) = text.split_at(text.floor_char_boundary(LONGEST_PASTE));
        page.line(&format!("{part}\\"));
        text = rest;
    }
    page.line(text);
}
