//! What a connection keeps while it is in full-screen play.

use std::pin::Pin;

use tokio::time::Sleep;

use super::screen::FullScreen;
use crate::throttle::RateLimiter;

pub struct Terminal {
    pub screen: FullScreen,
    /// The timer for the clock, animation and a lone Escape.
    pub tick: Pin<Box<Sleep>>,
    pub frames: RateLimiter,
    pub keys: KeysBy,
}

/// How the client was made to send single keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeysBy {
    /// Telnet negotiation, which alone can be undone to go back to line mode.
    Telnet,
    RawTerminal,
}
