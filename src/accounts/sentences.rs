//! The text of the replies about names, logins and preferences.

use super::reply::LoggedIn;
use crate::charset::Charset;
use crate::model::{LoginKey, Name};
use crate::play;
use crate::render::{self, GameView, Page, phrases, say};
use crate::session::{GuestLogin, OutputFormat};

pub fn named(page: &mut Page<'_>, name: &Name, key: &LoginKey) {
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
    page.line(&format!("  {}", phrases::login_line(name, key)));
}

pub fn old_key_ended(page: &mut Page<'_>) {
    say!(page, "Your old login key no longer works.", "旧的登录密钥已失效。");
}

fn wins_struck(page: &mut Page<'_>, wins: usize) {
    say!(
        page,
        "{wins} of your wins as a guest will not be ranked: this name had been shown the solution, or had already begun that daily.",
        "刚才以游客身份赢的 {wins} 局不计入排行：这个名字此前看过答案，或已经开始过那道每日一题。"
    );
}

pub fn ssh_key_tied(page: &mut Page<'_>) {
    say!(
        page,
        "From now on, your SSH key logs you in by itself.",
        "今后用这把 SSH 密钥连接就会自动登录。"
    );
}

pub fn confirm_forget(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "This deletes {name} with all results, games, saves and ratings, for good.",
        "这会永久删除 {name} 及其全部成绩、对局、存档和等级分。"
    );
    render::ask_to_confirm(page);
}

pub fn confirm_rename(page: &mut Page<'_>, old: &Name, new: &Name) {
    say!(
        page,
        "This renames {old} to {new}, in every table too, and replaces {old}'s login key.",
        "这会把 {old} 改名为 {new} (所有排行榜上也一样)，并更换 {old} 的登录密钥。"
    );
    render::not_you(page, old);
    render::ask_to_confirm(page);
}

pub fn confirm_login(page: &mut Page<'_>, guest: &Name, name: &Name, wins: u32) {
    let wins = phrases::counted(page.voice.lang, wins.into(), "win", "局");
    say!(
        page,
        "{guest} has {wins} here. Logging in gives that guest's games to {name}.",
        "{guest} 在这里赢了 {wins}。登录后，这位游客的对局都会归到 {name} 名下。"
    );
    render::not_you(page, guest);
    render::ask_to_confirm(page);
}

pub fn confirm_logout(page: &mut Page<'_>, name: &Name) {
    say!(
        page,
        "Your SSH key will no longer log in as {name}, so coming back needs the login key. If you are {name} and have lost it, type \"key\" first.",
        "这把 SSH 密钥将不再自动登录为 {name}，再登录需要登录密钥。如果你就是 {name} 而密钥丢了，请先输入 \"密钥\"。"
    );
    render::ask_to_confirm(page);
}

pub fn logged_out(
    page: &mut Page<'_>,
    name: &Name,
    guest: &Name,
    login: Option<&GuestLogin>,
    unties_ssh_key: bool,
) {
    say!(
        page,
        "{name} is logged out. You are a new guest, {guest}.",
        "{name} 已退出登录。你现在是新游客 {guest}。"
    );
    if unties_ssh_key {
        say!(
            page,
            "Your SSH key no longer logs in as {name}.",
            "这把 SSH 密钥不会再自动登录为 {name}。"
        );
    }
    if let Some(login) = login {
        play::sentences::guest_login(page, login);
    }
}

pub fn forgotten(page: &mut Page<'_>, name: &Name) {
    say!(page, "{name} is deleted. You are a new guest.", "{name} 已删除，你现在是一名新游客。");
}

pub fn logged_in(page: &mut Page<'_>, game: &GameView, login: &LoggedIn) {
    /// The most lines of news that fit on a 24-line screen with the rest of a login reply.
    const NEWS_LINES: usize = 3;
    let LoggedIn { name, is_resumed, ties_ssh_key, displaced, struck, news, .. } = login;
    say!(page, "Welcome back, {name}.", "欢迎回来，{name}。");
    if !game.scene().is_some_and(|scene| scene.welcome_back(page)) && *is_resumed {
        say!(page, "This is the game you left.", "这是你上次没下完的一局。");
    }
    if let Some(game) = displaced {
        say!(
            page,
            "\"resume game {game}\" brings back the one you had just begun.",
            "输入 \"继续 对局 {game}\" 可找回刚才那一局。"
        );
    }
    if *struck > 0 {
        wins_struck(page, *struck);
    }
    if *ties_ssh_key {
        ssh_key_tied(page);
    }
    if let Some(scene) = game.scene() {
        scene.terms(page);
    }
    if let Some(news) = news {
        news.write_missed(page, NEWS_LINES - usize::from(news.due > 0));
        if !game.is_competitive() {
            news.write_suggestions(page);
        }
    }
}

pub fn lang(page: &mut Page<'_>, game: &GameView) {
    if page.voice.is_ascii() {
        return page.paragraph("ASCII has only English. For Chinese, type \"charset utf8\" too.");
    }
    say!(page, "Now in English.", "已切换为中文。");
    play::sentences::rules(page, game);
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

pub fn steps(page: &mut Page<'_>, is_on: bool) {
    if is_on {
        say!(
            page,
            "Steps are now counted too. A step is one cell, and \"top steps\" ranks by them.",
            "现在也显示格数：每移一格算一格。输入 \"排行 格数\" 可看格数榜。"
        );
    } else {
        say!(page, "Only moves are now counted.", "现在只显示步数。");
    }
}
