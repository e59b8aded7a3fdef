//! The formats in which a layout can be written, and what an admin may declare about them.

use serde::Deserialize;

use super::Legend;

/// What has been declared about how boards are written, in `pack.toml` or on the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    pub format: Option<Format>,
    pub legend: Legend,
    /// Whether a grid is the expected format, as it is in `layouts` and under the key `grid`.
    pub expects_grid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Save,
    Console,
    Blocks,
    Toml,
    Code,
    Positions,
    Screen,
    Gnome,
    RushHour,
    Bricks,
    Grid,
    Digits,
    Arrows,
    Shapes,
}

impl Format {
    /// Every format, in the order tried. Where readings agree, the first gives the pieces their
    /// numbers.
    pub const ALL: [Self; 14] = [
        Self::Save,
        Self::Console,
        Self::Blocks,
        Self::Toml,
        Self::Code,
        Self::Positions,
        Self::Screen,
        Self::Gnome,
        Self::RushHour,
        Self::Bricks,
        Self::Grid,
        Self::Digits,
        Self::Arrows,
        Self::Shapes,
    ];

    /// The formats allowed under a layout file's `grid` key.
    pub(super) const PICTURES: [Self; 6] =
        [Self::RushHour, Self::Bricks, Self::Grid, Self::Digits, Self::Arrows, Self::Shapes];

    pub fn word(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Console => "console",
            Self::Blocks => "blocks",
            Self::Toml => "toml",
            Self::Code => "code",
            Self::Positions => "positions",
            Self::Screen => "screen",
            Self::Gnome => "gnome",
            Self::RushHour => "rush-hour",
            Self::Bricks => "bricks",
            Self::Grid => "grid",
            Self::Digits => "digits",
            Self::Arrows => "arrows",
            Self::Shapes => "shapes",
        }
    }

    pub fn list() -> String {
        Self::ALL.map(Self::word).join(", ")
    }
}
