//! The interface between a session and the mode that its player is in.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::BoxFuture;

use super::activity::Activity;
use super::player::Player;
use super::playthrough::Playthrough;
use super::refusal::Refusal;
use super::services::Context;
use super::{Answer, Call};
use crate::clock::Now;
use crate::modes::ModeReply;
use crate::render::Scene;
use crate::store::WriteError;

/// What a command requires of the player's activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// The current game must be the player's own, to replace or to save. They may be waiting for a mode to start.
    OwnGame,
    /// The player must be in no mode at all.
    FreePlay,
}

/// One player's part in a way to play that has rules of its own. Without one, they are in free play.
///
/// A method that takes `self: Box<Self>` is called after the mode has been taken out of the
/// [`Activity`]. To go on, the mode enters the activity again.
pub trait Mode: Any + Send + Sync {
    /// Refuses a command with this `need`, or lets it run. [`Need::Nothing`] is never asked about.
    fn permits(&self, need: Need) -> Result<(), Refusal>;

    /// Describes how things stand, to be shown beside the board.
    fn scene(&self, now: Now) -> Option<Arc<dyn Scene>>;

    /// Settles the current game, which has just been won in `time`.
    fn win<'a>(self: Box<Self>, call: Call<'a>, time: Duration) -> BoxFuture<'a, ModeReply>;

    /// Carries out `leave`.
    fn give_up<'a>(self: Box<Self>, call: Call<'a>) -> BoxFuture<'a, ModeReply>;

    /// Queues what the player needs in order to come back, as their connection ends. The mode is resumed
    /// by [`modes::resume`](crate::modes::resume).
    fn suspend(self: Box<Self>, cx: Context<'_>, player: &Player, activity: &mut Activity);

    /// Whether the current game is the mode's. Until it is, the player goes on with their own.
    fn has_dealt(&self) -> bool {
        true
    }

    /// The player's own game, if the mode is holding it until its end.
    fn own_game(&self) -> Option<&Playthrough> {
        None
    }

    /// Called after anything that may have changed the current game.
    fn observe(&mut self, _: Context<'_>, _: &Player, _: &Playthrough) {}

    /// Queues the mode's game to be stored, so that it survives a crash.
    fn autosave(&self, _: Context<'_>, _: &Player, _: &Playthrough) -> Result<(), WriteError> {
        Ok(())
    }

    /// How long after a move [`Self::autosave`] is called, if that is sooner than usual.
    fn autosave_delay(&self) -> Option<Duration> {
        None
    }

    /// The time that the game has taken, if the mode does not count it from the first step.
    fn time(&self, _: Now) -> Option<Duration> {
        None
    }

    /// The time left, if that is to be shown in place of the time taken.
    fn time_left(&self, _: Now) -> Option<Duration> {
        None
    }

    /// When the session is to call [`Self::time_out`].
    fn deadline(&self) -> Option<Instant> {
        None
    }

    fn time_out(self: Box<Self>, _: Context<'_>, _: &Player, _: &mut Activity) {}
}

/// A mode that has ended, and can be played again with the same rivals.
pub trait Rematch: Send + Sync {
    /// Carries out `rematch`.
    fn start<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Answer<ModeReply>>;

    /// The game that `review` means in place of the `current` one, if there is such a game.
    fn game_to_review(&mut self, _current: &Playthrough) -> Option<Answer<&mut Playthrough>> {
        None
    }
}
