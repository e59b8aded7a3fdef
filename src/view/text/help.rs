//! `help`, drawn from the command table.

use crate::model::Lang;
use crate::session::{COMMANDS, Command, HelpSection};
use crate::view::page::{Page, WIDTH, cells, say, tr, wrap};

pub fn overview(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    say!(
        page,
        "Slide the pieces, never lifting one, until the goal piece gets home.",
        "滑动棋子，不能跳跃，把目标棋子送到终点就算胜利。"
    );
    let examples = [
        [
            tr!(lang, "  6d   6 down   6 2", "  6下   兵下   6d   6 2"),
            tr!(
                lang,
                "piece 6 one cell down (u d l r, or 1 2 3 4)",
                "6 号向下一格 (上下左右 = u d l r = 1 2 3 4)"
            ),
        ],
        [
            tr!(lang, "  6dr", "  6下右"),
            tr!(lang, "down, then right: one move of two steps", "先下再右：算 1 步，2 格"),
        ],
        [
            tr!(lang, "  6d 9l 5d", "  6下 9左 5下"),
            tr!(lang, "several moves on one line", "一行走好几步"),
        ],
        [tr!(lang, "  d", "  下"), tr!(lang, "the last piece again", "接着走上一枚棋子")],
    ];
    page.table("<<", &examples.map(Vec::from));
    page.end_line();
    let mut rows = Vec::new();
    for commands in COMMANDS.chunk_by(|a, b| a.section == b.section) {
        let words: Vec<_> = commands.iter().map(|command| command.word(lang)).collect();
        let mut heading = heading(lang, commands[0].section);
        rows.extend(
            wrap(
                &words.join("  "),
                page.width.min(WIDTH).saturating_sub(13).max(14),
                page.voice.charset,
            )
            .map(|line| vec![std::mem::take(&mut heading), line.to_owned()]),
        );
    }
    page.table("<<", &rows);
    page.end_line();
    say!(
        page,
        "\"help COMMAND\" explains one, as in \"help hint\".",
        "输入 \"帮助 命令\" 查看详情，如 \"帮助 提示\"。英文命令同样可用。"
    );
}

pub fn keys(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    let rows = [
        tr!(lang, "number, Tab, click|pick a piece", "数字、Tab、鼠标|选棋子"),
        tr!(
            lang,
            "arrows, WASD, hjkl|slide it, or else the only piece that can go that way",
            "方向键、WASD、hjkl|移动；它走不了而只有另一枚能走时，就走那一枚"
        ),
        tr!(lang, "drag, or click an empty cell|slide it there", "拖动，或点击空格|把棋子移过去"),
        tr!(lang, "u, r, R|undo, redo, restart", "u、r、R|撤销、重做、重来"),
        tr!(
            lang,
            "i|hint (the game is then assisted, and not ranked)",
            "i|提示 (本局将算求助局，不计入排行)"
        ),
        tr!(
            lang,
            "p, n, t|choose a layout, go to the next, see the top results",
            "p、n、t|选关、下一关、排行榜"
        ),
        tr!(lang, "c, m|chat, see earlier messages", "c、m|聊天、查看之前的消息"),
        tr!(
            lang,
            ":|any command, such as :name Ada, :race, :solve or :help",
            ":|输入任意命令，如 :起名 小明、:比赛、:求解、:帮助"
        ),
        tr!(lang, "Ctrl-L, q|redraw, quit", "Ctrl-L、q|重绘、退出"),
    ];
    page.table("<<", &rows.map(|row| cells(&row)));
}

fn heading(lang: Lang, section: HelpSection) -> String {
    match section {
        HelpSection::Game => tr!(lang, "Game", "[对局]"),
        HelpSection::Coach => tr!(lang, "Coach", "[教练]"),
        HelpSection::Puzzles => tr!(lang, "Puzzles", "[选题]"),
        HelpSection::Contests => tr!(lang, "Contests", "[竞技]"),
        HelpSection::Keeping => tr!(lang, "Saving", "[存档]"),
        HelpSection::Scores => tr!(lang, "Scores", "[成绩]"),
        HelpSection::Company => tr!(lang, "Company", "[社交]"),
        HelpSection::Races => tr!(lang, "Races", "[竞速]"),
        HelpSection::You => tr!(lang, "You", "[账号]"),
        HelpSection::Screen => tr!(lang, "Other", "[其他]"),
    }
}

/// Explains the command of this `name`.
pub fn command(page: &mut Page<'_>, name: &str) {
    let Some((command, _)) = Command::find(name) else { return };
    let lang = page.voice.lang;
    let (arguments, meaning) = (lang.pick(command.arguments), lang.pick(command.help));
    let (english, chinese) = (command.word(Lang::En), command.word(Lang::Zh));
    let aside =
        if page.voice.is_ascii() { String::new() } else { format!("   (in Chinese, {chinese})") };
    let gap = if arguments.is_empty() { "" } else { " " };
    say!(
        page,
        "Usage: {english}{gap}{arguments}{aside}",
        "用法：{chinese}{gap}{arguments}   (英文命令 {english})"
    );
    page.paragraph(meaning);
}
