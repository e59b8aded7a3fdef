//! What features draw with: the board, tables, wrapping, the two languages, JSON and HTML.
//!
//! A feature's handlers return plain data. The feature then implements [`Render`] for it, which is where
//! its sentences and its JSON are.

mod admin;
pub mod board;
mod canvas;
pub mod charts;
pub mod csv;
mod game_view;
pub mod html;
pub mod json;
mod page;
mod palette;
pub mod phrases;
pub mod printed;
pub mod stencil;
pub mod tables;
mod voice;

pub use admin::AdminReply;
pub use game_view::{Annotations, GameRef, GameView, Resumable};
pub use page::{NARROW, Page, Paged, cells, clip, wrap};
pub(crate) use page::{say, tr};
pub use palette::Palette;
pub use voice::{Voice, WIDTH};

use std::fmt::Debug;
use std::time::Duration;

use crate::model::Name;
use crate::puzzle::{Cell, Metric};
use json::Json;

/// A reply or an event, which can be shown as text, as JSON or on the full screen.
pub trait Render {
    /// Writes the sentences, without the board.
    fn text(&self, page: &mut Page<'_>);

    /// Returns the JSON object, built with one of the functions in [`json`].
    fn json(&self, voice: Voice) -> Json;

    /// Returns the game that this reply or event is about, if any.
    fn game(&self) -> Option<&GameView> {
        None
    }

    /// Returns the game that this leaves the player in. It differs from [`Self::game`] only if another game
    /// follows at once.
    fn latest_game(&self) -> Option<&GameView> {
        self.game()
    }

    /// Returns the game mutably, if it may be the player's own, so that the session can annotate it.
    fn game_mut(&mut self) -> Option<&mut GameView> {
        None
    }

    /// Returns the board that line mode draws above the text. Return `None` for a board that has neither
    /// changed nor been asked for, as it would only push the text away.
    fn board(&self) -> Option<&GameView> {
        self.game()
    }

    fn cue(&self) -> Cue {
        Cue::Message
    }
}

/// What kind of moment a reply or an event is, which decides how a screen treats it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Message,
    /// The player has begun a game, so earlier messages are cleared.
    NewGame,
    /// A game has begun without being asked for, and takes over the screen.
    Interruption,
    /// A game has been won or has ended. A key that slides may still be held down.
    GameOver,
    /// An update that the full screen already shows beside the board. Line mode prints it only when the
    /// number has changed.
    Progress(u64),
}

/// A mode's addition to a reply that belongs to another feature.
pub trait Note: Debug + Send + Sync {
    fn text(&self, page: &mut Page<'_>);

    fn json(&self) -> Json;
}

/// What a game is being played for, and the state of play. A scene's text is one line under the board.
pub trait Scene: Note {
    /// Writes the terms on which the board was dealt.
    fn terms(&self, _: &mut Page<'_>) {}

    /// Tells a player who has logged in that the game goes on. Returns whether it wrote anything.
    fn welcome_back(&self, _: &mut Page<'_>) -> bool {
        false
    }

    /// Writes the part of the full screen's side panel that is below the counts. Returns whether there is
    /// room left for anything else.
    fn side_panel(&self, page: &mut Page<'_>) -> bool {
        self.text(page);
        page.end_line();
        true
    }

    /// Returns the time left, if the text counts it down by the second.
    fn countdown(&self) -> Option<Duration> {
        None
    }

    /// Returns the `ghost` field of the game's JSON.
    fn ghost(&self) -> Option<Json> {
        None
    }
}

/// What the coach has asked of the player in their game, and how that stands.
pub trait Guidance: Debug + Send + Sync {
    /// Returns the cells of each place that a piece is to be brought to, with the symbol that marks them.
    fn marks(&self) -> Vec<(Vec<Cell>, u8)>;

    /// Writes a reminder of what is asked.
    fn reminder(&self, page: &mut Page<'_>);

    /// Returns whether the reply itself speaks of what is asked, so that line mode needs no reminder.
    fn is_topical(&self) -> bool;

    /// Writes what the last line has changed, if anything.
    fn news(&self, page: &mut Page<'_>);

    /// Returns the `stage` and `exercise` fields of the game's JSON.
    fn json(&self) -> [Option<Json>; 2];
}

/// Writes the sentences of `shown` and of the coach, and then offers any game that `resume` would bring back.
pub fn words(page: &mut Page<'_>, shown: &dyn Render) {
    shown.text(page);
    if let Some(guidance) = shown.game().and_then(GameView::guidance) {
        guidance.news(page);
    }
    if let Some(Resumable { title, moves, .. }) = shown.game().and_then(GameView::resumable) {
        let title = phrases::title(page.voice, title);
        let moves = phrases::amount(page.voice.lang, *moves, Metric::Moves);
        say!(
            page,
            "\"resume\" brings back your {moves} on {title}.",
            "输入 \"继续\" 可回到 {title} 走了 {moves}的那一局。"
        );
    }
}

/// Ends a question by saying how to answer it.
pub fn ask_to_confirm(page: &mut Page<'_>) {
    let colon = if page.is_full_screen() { ":" } else { "" };
    say!(
        page,
        "Type \"{colon}yes\" to confirm; anything else cancels.",
        "输入 \"{colon}确认\" 继续，输入其他内容则取消。"
    );
}

/// Tells someone who may be using another player's connection how to leave it.
pub fn not_you(page: &mut Page<'_>, name: &Name) {
    say!(page, "Not {name}? Type \"logout\" first.", "你不是 {name}？请先输入 \"退出登录\"。");
}

/// Tells the player that a result is waiting for the database.
pub fn not_yet_recorded(page: &mut Page<'_>) {
    say!(
        page,
        "This is not yet recorded: the server cannot write to its database just now, and keeps trying.",
        "尚未记录：服务器暂时无法写入数据库，正在不断重试。"
    );
}
