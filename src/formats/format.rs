//! The formats in which a layout can be written, and what an admin may declare about them.

use serde::Deserialize;

use super::ambiguity::{Question, Reading, Selector};
use super::readers::{self, Claim, Input};
use super::{Document, Fault, Legend, ReadError};

/// What has been declared about how boards are written, in `pack.toml` or on the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    pub form: Option<Form>,
    pub legend: Legend,
    /// Whether a grid is the expected format, as it is in `layouts` and under the key `grid`.
    pub expects_grid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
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

impl Form {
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

    fn claim(self, input: &Input<'_>) -> Option<Claim> {
        match self {
            Self::Save => readers::json::save(input),
            Self::Console => readers::json::console(input),
            Self::Blocks => readers::blocks::claim(input),
            Self::Toml => readers::toml(input),
            Self::Code => readers::code(input),
            Self::Positions => readers::positions(input),
            Self::Screen => readers::screen::claim(input),
            Self::Gnome => readers::gnome::claim(input),
            Self::RushHour => readers::rush_hour::claim(input),
            Self::Bricks => readers::bricks::claim(input),
            Self::Grid => readers::grid::claim(input),
            Self::Digits => readers::courses::digits(input),
            Self::Arrows => readers::courses::arrows(input),
            Self::Shapes => readers::courses::shapes(input),
        }
    }
}

/// Reads `input` in its declared format, or else in whichever of `forms` claims it.
pub(super) fn read(input: &Input<'_>, forms: &[Form]) -> Result<Document, ReadError> {
    let Convention { form: declared, expects_grid, .. } = input.convention;
    let is_asked = |form: &&Form| match *declared {
        None => true,
        // A layout file names its own format, and a legend says more about a picture than a format.
        Some(_) if **form == Form::Toml => true,
        Some(declared) if **form == Form::Grid && Form::PICTURES.contains(&declared) => {
            declared == Form::Grid || input.has_declared_shapes()
        }
        Some(declared) => **form == declared,
    };
    let (mut readings, mut unlikely, mut fault) = (Vec::new(), Vec::new(), None);
    for &form in forms.iter().filter(is_asked) {
        match form.claim(input) {
            Some(Claim::Certain(reading)) => return reading,
            Some(Claim::Possible(found)) => readings.extend(found),
            Some(Claim::Unlikely(found)) => unlikely.extend(found),
            Some(Claim::Failed(error)) => fault = fault.or(Some(error)),
            None => {}
        }
    }
    let is_grid = |reading: &Reading| reading.selector == Selector::Format(Form::Grid);
    if !(*expects_grid && readings.iter().any(is_grid)) {
        readings.extend(unlikely);
    }
    let unclaimed = || declared.map_or(Fault::UnknownForm, Fault::NotInForm).into();
    Question::Pieces.resolve(readings).unwrap_or_else(|| Err(fault.unwrap_or_else(unclaimed)))
}
