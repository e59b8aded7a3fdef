//! Challenges: one player solves a fresh board, and another then has a week to do better on it.

mod duel;
mod json;
mod reply;
pub mod sql;
#[cfg(test)]
mod tests;

pub use duel::{HeadToHead, Trace};
pub use reply::{ChallengeMessage, ChallengeRefusal, ChallengeReply};

use std::time::Duration;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::attempt::{self, Run, Stake};
use super::reply::ModeReply;
use crate::clock;
use crate::model::{Account, BoardRules, GameId, Progress};
use crate::session::{Answer, Call, Refusal, Rematch};
use crate::solver::{Deck, Length};
use crate::text::Plain;
use reply::{ChallengeScene, Ghost};
use sql::AcceptChallenge;

#[cfg(test)]
pub use json::{ChallengeEventJson, ChallengeJson, GhostJson, SceneJson};

pub const BOARDS: BoardRules = BoardRules {
    id: "challenge",
    name_zh: "挑战",
    counts_every_move: true,
    next_command: "next",
    returns_to_own_game: false,
};

/// The first side of a challenge: the run that `rival` will have to beat. It is stored as part of its
/// `Attempt`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Challenge {
    pub rival: Account,
}

/// The second side of a challenge, which is played against the challenger's run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Acceptance {
    pub challenger: Account,
    /// The challenger's game.
    #[serde(default)]
    pub game: Option<GameId>,
    pub run: Run,
    pub trace: Trace,
}

impl Challenge {
    pub fn scene(&self) -> ChallengeScene {
        ChallengeScene { rival: self.rival.name.clone(), ghost: None }
    }
}

impl Acceptance {
    /// Returns the scene as of `time` after the deal.
    pub fn scene(&self, time: Duration) -> ChallengeScene {
        let has_finished = clock::millis(time) >= self.run.millis;
        let (moves, progress) =
            if has_finished { (self.run.moves, Progress::DONE) } else { self.trace.after(time) };
        ChallengeScene {
            rival: self.challenger.name.clone(),
            ghost: Some(Ghost { moves, progress, run: self.run }),
        }
    }
}

impl Rematch for Challenge {
    fn start<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Answer<ModeReply>> {
        Box::pin(deal(call, self.rival.clone()))
    }
}

/// Carries out `challenge`.
pub async fn challenge(call: Call<'_>, name: &str) -> Answer<ModeReply> {
    let rival = call.cx.find_player(name).await?;
    deal(call, rival).await
}

async fn deal(call: Call<'_>, rival: Account) -> Answer<ModeReply> {
    call.player.require_name()?;
    if rival.id == call.player.account.id {
        return Err(Refusal::Yourself);
    } else if !call.cx.clubs().circle(call.cx.player).has(rival.id) {
        // The rival of a rematch may have been hidden since.
        return Err(Refusal::NoSuchPlayer(Plain::quote(rival.name.as_str())));
    } else if !rival.is_named {
        return Err(ChallengeRefusal::RivalIsGuest(rival.name).into());
    }
    call.cx.require_storage()?;
    call.player.try_speak(call.cx)?;
    let card = Deck::get().deal(Length::among(10..=16), &mut rand::rng());
    attempt::open(call, Stake::Challenge(Challenge { rival }), card).await
}

/// Carries out `accept`. `typed` is a challenger's name, and then the id of one of their challenges. What
/// is left out means the oldest.
pub async fn accept(call: Call<'_>, typed: Option<&str>) -> Answer<ModeReply> {
    call.player.require_name()?;
    let (name, id) = match typed.and_then(|typed| typed.split_once(char::is_whitespace)) {
        Some((name, id)) => {
            (Some(name), Some(GameId::parse(id).ok_or(ChallengeRefusal::NoneWaiting)?))
        }
        None => (typed, None),
    };
    // An id is enough, and the challenger may have changed their name since it was given.
    let from = match name.filter(|_| id.is_none()) {
        Some(name) => Some(call.cx.find_player(name).await?.id),
        None => None,
    };
    let intent = AcceptChallenge { player: call.player.account.id, from, id, at: call.cx.now.wall };
    call.player.decide(call.cx, intent).await??.begin(call)
}
