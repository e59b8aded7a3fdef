//! The interface between a session and the mode that its player is in.

use std::any::Any;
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

/// What a command requires of the player's activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// The current game must be the player's own, to replace or save. A mode may be waiting to start.
    OwnGame,
    /// The player must be in no mode at all.
    FreePlay,
}

/// One player's state in a mode, which has rules of its own. A player with no mode is in free play.
///
/// A method that takes `self: Box<Self>` is called after the mode has been taken out of the
/// [`Activity`]. To go on, the mode enters the activity again.
pub trait Mode: Any + Send + Sync {
    /// Refuses a command with this `need`, or lets it run. Never called with [`Need::Nothing`].
    fn permits(&self, need: Need) -> Result<(), Refusal>;

    /// Returns the state of the mode, to be shown beside the board.
    fn scene(&self, now: Now) -> Option<Arc<dyn Scene>>;

    /// Settles the current game, which has just been won in `time`.
    fn win<'a>(self: Box<Self>, call: Call<'a>, time: Duration) -> BoxFuture<'a, ModeReply>;

    /// Handles the `leave` command.
    fn give_up<'a>(self: Box<Self>, call: Call<'a>) -> BoxFuture<'a, ModeReply>;

    /// Queues what the player needs in order to come back, as their connection ends. The mode is resumed
    /// by [`modes::resume`](crate::modes::resume).
    fn suspend(self: Box<Self>, cx: Context<'_>, player: &Player, activity: &mut Activity);

    /// Returns whether the mode has dealt the current game. Before that, the player continues their own.
    fn has_dealt(&self) -> bool {
        true
    }

    /// Returns the player's own game, if the mode is holding it until the mode ends.
    fn own_game(&self) -> Option<&Playthrough> {
        None
    }

    /// Called after anything that may have changed the current game.
    fn observe(&mut self, _: Context<'_>, _: &Player, _: &Playthrough) {}

    /// Queues whatever the mode must keep beside its game, each time that the game is stored.
    fn autosave(&self, _: Context<'_>, _: &Player) {}

    /// Returns how long after a move to store the game, if that is sooner than usual.
    fn autosave_delay(&self) -> Option<Duration> {
        None
    }

    /// Returns the time that the game has taken, if the mode does not count it from the first step.
    fn time(&self, _: Now) -> Option<Duration> {
        None
    }

    /// Returns the time left, if that is to be shown in place of the time taken.
    fn time_left(&self, _: Now) -> Option<Duration> {
        None
    }

    /// Returns when the session should call [`Self::time_out`].
    fn deadline(&self) -> Option<Instant> {
        None
    }

    fn time_out(self: Box<Self>, _: Context<'_>, _: &Player, _: &mut Activity) {}
}

/// A mode that has ended, and can be played again with the same rivals.
pub trait Rematch: Any + Send + Sync {
    /// Handles the `rematch` command.
    fn start<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Answer<ModeReply>>;

    /// Returns the game that `review` should analyse in place of the current one, if there is one.
    fn game_to_review(&mut self, _current: &Playthrough) -> Option<Answer<&mut Playthrough>> {
        None
    }
}
