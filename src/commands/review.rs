//! The `review` command, which analyses the current game or one of the player's stored games.

use crate::coach::{self, CoachReply};
use crate::model::LevelKind;
use crate::modes::daily::{self, WhichDaily};
use crate::play::games::{self, WhichGame};
use crate::session::{Answer, Call, Need, arguments};
use crate::text;

/// What `review` is asked to analyse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reviewed<'a> {
    Game,
    /// The position after this many moves of the game.
    AfterMove(usize),
    /// A page of the detours of the game that was last reviewed.
    Page(usize),
    /// The player's best game of a daily.
    Daily(WhichDaily),
    Stored(WhichGame<'a>),
}

pub fn parse(rest: &str) -> Reviewed<'_> {
    let Some(which) = WhichGame::parse(rest) else { return Reviewed::Game };
    let rest = rest.trim();
    let folded = text::keyword(rest);
    if let Some(page) =
        ["page ", "页"].iter().find_map(|word| arguments::number(folded.strip_prefix(word)?))
    {
        return Reviewed::Page(page);
    }
    let of_daily =
        || WhichDaily::named(rest).or_else(|| WhichDaily::parse(rest)).map(Reviewed::Daily);
    arguments::number(rest)
        .map(Reviewed::AfterMove)
        .or_else(of_daily)
        .unwrap_or(Reviewed::Stored(which))
}

pub async fn review(mut call: Call<'_>, reviewed: Reviewed<'_>) -> Answer<CoachReply> {
    let play = &call.activity.play;
    match (reviewed, play.level.kind) {
        (Reviewed::Game, LevelKind::Archive(of)) if play.game().path().is_empty() => {
            daily::review(call, of).await
        }
        (Reviewed::Game, _) => coach::review(call, None).await,
        (Reviewed::Page(page), _) => coach::review_page(call, page).await,
        (Reviewed::AfterMove(moves), _) => coach::review(call, Some(moves)).await,
        (Reviewed::Daily(which), _) => {
            call.activity.permits(Need::OwnGame)?;
            let of = which.on(call.cx.now.day());
            daily::review(call, of).await
        }
        (Reviewed::Stored(WhichGame::Id(Some(id))), _) if id == play.id && !play.has_ended() => {
            coach::review(call, None).await
        }
        (Reviewed::Stored(which), _) => {
            call.activity.permits(Need::OwnGame)?;
            let past = games::to_review(call.reborrow(), which).await?;
            coach::review_past(call, past).await
        }
    }
}
