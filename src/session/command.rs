//! What a line asks for.

use std::time::Duration;

use crate::charset::Charset;
use crate::model::{Lang, Slot};
use crate::solver::Length;

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Anything that does not begin with a command word.
    Moves(&'a str),
    Board,
    Undo(usize),
    Redo(usize),
    Restart,
    History,
    Hint,
    Solve {
        shows_boards: bool,
    },
    Review(Option<usize>),
    Layouts {
        page: usize,
    },
    Play(&'a str),
    Next,
    Random(Length),
    Daily,
    Export(Form),
    Import(&'a str),
    Save(Option<Slot>),
    Load(Option<Slot>),
    Saves,
    /// What its words mean depends on the layouts' ids.
    Top(&'a str),
    Name(&'a str),
    Login {
        name: &'a str,
        key: &'a str,
    },
    Key,
    /// Asks first.
    Forget,
    /// A yes on the very next line.
    ConfirmForget,
    Stats(Option<&'a str>),
    Replay {
        name: &'a str,
        layout: &'a str,
    },
    Who {
        page: usize,
    },
    Say(&'a str),
    Ignore(&'a str),
    Unignore(&'a str),
    Watch(&'a str),
    Unwatch,
    /// With a pace, it is against the solver.
    Race(Length, Option<Duration>),
    Join(Option<&'a str>),
    Go(Duration),
    Leave,
    Prefer(Choice),
    Mode(Mode),
    Keys(Keys),
    Help(Option<&'a str>),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    Txt,
    Grid,
    Code,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Text,
    Json,
}

/// How `keys` was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Negotiated,
    /// The player has made their terminal raw themselves.
    Raw,
    Off,
}

/// A change to one preference. `None` switches it to its other value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Lang(Option<Lang>),
    Color(Option<bool>),
    Charset(Charset),
    Quiet(Option<bool>),
    Private(Option<bool>),
}

/// What a command asks of the player's activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// The game in hand must be the player's own, to replace or to save.
    OwnGame,
    /// The player must have entered nothing.
    Leisure,
}

impl Command<'_> {
    #[rustfmt::skip]
    pub fn need(&self) -> Need {
        use Command::*;
        match self {
            Play(_) | Next | Random(_) | Daily | Import(_) | Save(_) | Load(_) => Need::OwnGame,
            Login { .. } | Forget | ConfirmForget | Watch(_) | Race(..) | Join(_) => Need::Leisure,
            Moves(_) | Board | Undo(_) | Redo(_) | Restart | History | Hint | Solve { .. }
            | Review(_) | Layouts { .. } | Export(_) | Saves | Top(_) | Stats(_) | Replay { .. }
            | Name(_) | Key | Who { .. } | Say(_) | Ignore(_) | Unignore(_) | Unwatch | Go(_)
            | Leave | Prefer(_) | Mode(_) | Keys(_) | Help(_) | Quit => Need::Nothing,
        }
    }
}
