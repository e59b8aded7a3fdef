//! A key press or a mouse action, as the full screen is given it.

use std::fmt::Debug;

use crate::puzzle::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// Part of a paste, and so text rather than an order. A line ends in `\n`.
    Pasted(char),
    Control(char),
    Arrow(Direction),
    /// Column and row, from 0.
    Click(u16, u16),
    /// Where the button came up again.
    Release(u16, u16),
    Enter,
    Escape,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
}
