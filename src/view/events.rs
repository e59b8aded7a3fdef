//! What the server says unasked.

use super::page::{Page, say};
use super::prose;
use crate::lobby::{Dismissal, Event};

/// The `event` of JSON mode. Programs rely on these, so none may change.
pub fn name(event: &Event) -> &'static str {
    match event {
        Event::Working => "working",
        Event::Dismissed(Dismissal::Left) => "bye",
        Event::Dismissed(Dismissal::Shutdown) => "shutdown",
        Event::Dismissed(Dismissal::TakenOver) => "taken_over",
    }
}

pub fn words(page: &mut Page<'_>, event: &Event) {
    match event {
        Event::Working => say!(page, "Still working...", "仍在处理，请稍候..."),
        Event::Dismissed(reason) => dismissal(page, *reason),
    }
}

fn dismissal(page: &mut Page<'_>, reason: Dismissal) {
    match reason {
        Dismissal::Left => prose::goodbye(page),
        Dismissal::Shutdown => {
            say!(page, "The server is shutting down. Goodbye.", "服务器即将关闭，再见。")
        }
        Dismissal::TakenOver => say!(
            page,
            "You logged in from another connection, which takes over from this one.",
            "你已在别处登录，对局由那边接手，这个连接将关闭。"
        ),
    }
}
