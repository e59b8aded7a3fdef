//! Free play: choosing a level, moving, winning, and saving or exporting a game.

pub mod course;
pub mod games;
mod json;
pub mod levels;
pub mod listing;
pub mod moves;
mod refusal;
mod reply;
pub mod saves;
pub mod sentences;
mod sql;
#[cfg(test)]
mod tests;
pub mod transfer;
pub mod winning;

pub use json::{LayoutJson, PlayJson, WinResult};
pub use reply::{GameReply, LevelRow, Listing, PlayReply, Selection};

use crate::modes;
use crate::session::{Answer, Call};

/// Greets the player again.
pub async fn hello(call: Call<'_>) -> Answer<PlayReply> {
    Ok(greeting(&call))
}

/// Makes the first reply of a connection.
pub fn greeting(call: &Call<'_>) -> PlayReply {
    let snapshot = call.cx.services.catalog.snapshot();
    PlayReply::Game(
        call.view(),
        GameReply::Greeting {
            name: call.player.account.name.clone(),
            motd: snapshot.motd.clone(),
            easiest: snapshot.easiest(),
            has_lessons: snapshot.lessons().is_some(),
            invitation: modes::invitation(call.cx),
        },
    )
}

pub async fn quit(Call { cx, player, activity, .. }: Call<'_>) -> Answer<PlayReply> {
    Ok(PlayReply::Bye(player.issue_guest_login(cx, activity)))
}
