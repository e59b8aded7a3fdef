//! Names, keys and the games kept under them.

use std::time::Duration;

use crate::model::{LoginKey, Name, Slot};
use crate::view::page::{Page, say};
use crate::view::phrases;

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

pub fn logged_in(
    page: &mut Page<'_>,
    name: &Name,
    is_resumed: bool,
    race_left: Option<Duration>,
    displaced: Option<&Slot>,
) {
    say!(page, "Welcome back, {name}.", "欢迎回来，{name}。");
    if let Some(left) = race_left.map(phrases::clock) {
        say!(page, "Your race goes on, with {left} left.", "比赛还在进行，剩余 {left}。");
    } else if is_resumed {
        say!(page, "This is the game you left.", "这是你上次没下完的一局。");
    }
    if let Some(slot) = displaced.map(Slot::as_str) {
        say!(
            page,
            "\"load {slot}\" brings back the one you had just begun.",
            "输入 \"读档 {slot}\" 可找回刚才那一局。"
        );
    }
}

pub fn wins_struck(page: &mut Page<'_>, wins: usize) {
    say!(
        page,
        "You had been shown the solution, so {wins} of your wins as a guest will not be ranked.",
        "你此前看过答案，所以刚才以游客身份赢的 {wins} 局不计入排行。"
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
    let colon = if page.is_full_screen { ":" } else { "" };
    say!(
        page,
        "This deletes {name} with all results, saves and the rating, for good. Type \"{colon}yes\" to confirm; anything else cancels.",
        "这会永久删除 {name} 及其全部成绩、存档和等级分。输入 \"{colon}确认\" 继续，输入其他内容则取消。"
    );
}

pub fn forgotten(page: &mut Page<'_>, name: &Name) {
    say!(page, "{name} is deleted. You are a new guest.", "{name} 已删除，你现在是一名新游客。");
}

pub fn saved(page: &mut Page<'_>, slot: &Slot, is_replacing: bool) {
    let slot = slot.as_str();
    if is_replacing {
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
}

/// Terminals cut a pasted line at about 1,000 bytes, so a longer export is printed in parts. The
/// full screen does not wrap, so there each part fits a row.
pub fn exported(page: &mut Page<'_>, mut text: &str) {
    let longest = if page.is_full_screen { page.width - 1 } else { 900 };
    say!(
        page,
        "To bring this back, type \"import \" and paste:",
        "想恢复时，输入 \"导入 \" 再粘贴以下内容："
    );
    while text.len() > longest {
        let (part, rest) = text.split_at(text.floor_char_boundary(longest));
        page.line(&format!("{part}\\"));
        text = rest;
    }
    page.line(text);
}
