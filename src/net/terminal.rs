//! What a connection keeps while it is in full-screen play.

use std::pin::Pin;

use tokio::time::Sleep;

use super::screen::FullScreen;
use crate::throttle::RateLimiter;

pub struct Terminal {
    pub screen: FullScreen,
    /// For the clock, animation and a lone Escape.
    pub tick: Pin<Box<Sleep>>,
    pub frames: RateLimiter,
    pub keys: KeysBy,
}

/// How single keys come to be sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeysBy {
    /// Only this can be handed back its line editing.
    Telnet,
    RawTerminal,
}
