//! What a connection is told unasked.

#[derive(Clone, Debug)]
pub enum Event {
    /// A slow command is still running.
    Working,
    /// The last event of a connection.
    Dismissed(Dismissal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dismissal {
    /// The player closed their input.
    Left,
    Shutdown,
    /// The player logged in somewhere else.
    TakenOver,
}
