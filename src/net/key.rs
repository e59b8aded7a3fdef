//! A key press or a mouse action, as the full screen is given it.

use crate::puzzle::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// A character of a paste, which is text and never a shortcut. A line ends in `\n`.
    Pasted(char),
    Control(char),
    Arrow(Direction),
    /// The mouse button went down at this column and row, counted from 0.
    Click(u16, u16),
    /// The mouse button came up at this column and row.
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
