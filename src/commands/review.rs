//! The `review` command, which analyses either the current game or the player's game of a daily.

use crate::coach::{self, CoachReply};
use crate::model::LevelKind;
use crate::modes::daily::{self, WhichDaily};
use crate::session::arguments::{self, given};
use crate::session::{Answer, Call, Need};

/// What `review` is asked to analyse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reviewed {
    Game,
    /// The position after this many moves of the game.
    AfterMove(usize),
    /// The player's best game of a daily.
    Daily(WhichDaily),
}

pub fn parse(rest: &str) -> Option<Reviewed> {
    let Some(rest) = given(rest) else { return Some(Reviewed::Game) };
    let of_daily =
        || WhichDaily::named(rest).or_else(|| WhichDaily::parse(rest)).map(Reviewed::Daily);
    arguments::number(rest).map(Reviewed::AfterMove).or_else(of_daily)
}

pub async fn review(call: Call<'_>, reviewed: Reviewed) -> Answer<CoachReply> {
    let play = &call.activity.play;
    match (reviewed, play.level.kind) {
        (Reviewed::Game, LevelKind::Archive(of)) if play.game().path().is_empty() => {
            daily::review(call, of).await
        }
        (Reviewed::Game, _) => coach::review(call, None).await,
        (Reviewed::AfterMove(moves), _) => coach::review(call, Some(moves)).await,
        (Reviewed::Daily(which), _) => {
            call.activity.permits(Need::OwnGame)?;
            let of = which.on(call.cx.now.day());
            daily::review(call, of).await
        }
    }
}
