//! Confirms what a player has chosen.

use super::play;
use crate::charset::Charset;
use crate::lobby::GameView;
use crate::session::OutputFormat;
use crate::view::page::{Page, say};

pub fn lang(page: &mut Page<'_>, game: &GameView) {
    if page.voice.is_ascii() {
        return page.paragraph("ASCII has only English. For Chinese, type \"charset utf8\" too.");
    }
    say!(page, "Now in English.", "已切换为中文。");
    play::rules(page, game);
}

pub fn format(page: &mut Page<'_>, format: OutputFormat) {
    if format == OutputFormat::Text {
        say!(page, "Text mode.", "已切换到文本模式。");
    }
}

pub fn color(page: &mut Page<'_>, is_on: bool) {
    if is_on {
        say!(page, "Colour in line mode is on.", "行模式已开启颜色。");
    } else {
        say!(page, "Colour in line mode is off.", "行模式已关闭颜色。");
    }
}

pub fn charset(page: &mut Page<'_>, charset: Charset) {
    if charset == Charset::Ascii {
        return page.paragraph("Now in plain ASCII, and so in English.");
    }
    say!(
        page,
        "If you can read 曹操 as two Chinese characters, this is right. If not, try \"charset utf8\".",
        "字符集已切换。If this line is garbled, type \"charset utf8\"."
    );
}

pub fn quiet(page: &mut Page<'_>, is_on: bool) {
    if is_on {
        say!(
            page,
            "Chat, records and race calls are off. \"quiet off\" brings them back.",
            "已关闭聊天、纪录和比赛通知。输入 \"免打扰 关\" 可恢复。"
        );
    } else {
        say!(page, "Chat, records and race calls are on.", "已开启聊天、纪录和比赛通知。");
    }
}

pub fn private(page: &mut Page<'_>, is_on: bool) {
    if is_on {
        say!(
            page,
            "Nobody can watch your board. \"private off\" allows it.",
            "别人现在不能观看你的棋盘。输入 \"隐私 关\" 可允许。"
        );
    } else {
        say!(page, "Others may watch your board.", "别人现在可以观看你的棋盘。");
    }
}
