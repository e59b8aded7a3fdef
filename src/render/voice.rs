//! The language, colour, character set and width in which text is written for one player.

use crate::calendar::Zone;
use crate::charset::Charset;
use crate::model::{Lang, Preferences};
use crate::puzzle::{Label, Metric, Piece};
use crate::text::Plain;

/// The usual line width. One short of 80, as some terminals wrap on filling the last column.
pub const WIDTH: usize = 79;

/// The output settings of one player's connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    pub lang: Lang,
    pub has_color: bool,
    pub charset: Charset,
    pub shows_steps: bool,
    /// The zone in which dates and times are written.
    pub zone: Zone,
    /// How many columns narrower than [`WIDTH`] the player's window is known to be.
    narrower_by: u8,
}

impl From<Preferences> for Voice {
    fn from(Preferences { lang, has_color, charset, shows_steps, .. }: Preferences) -> Self {
        Self {
            lang: if charset == Charset::Ascii { Lang::En } else { lang },
            has_color,
            charset,
            shows_steps,
            zone: Zone::default(),
            narrower_by: 0,
        }
    }
}

impl Voice {
    pub fn speaking(lang: Lang) -> Self {
        Self { lang, ..Self::default() }
    }

    pub fn in_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// Fits the voice to a window of `columns`. A window too narrow to read gets the usual width.
    pub fn within(self, columns: u16) -> Self {
        let lack = (WIDTH + 1).saturating_sub(columns.into());
        Self { narrower_by: if columns > 20 { lack as u8 } else { 0 }, ..self }
    }

    /// Returns the ways of counting that the player wants to see.
    pub fn metrics(self) -> &'static [Metric] {
        if self.shows_steps { &Metric::BOTH } else { &[Metric::Moves] }
    }

    pub fn without_color(self) -> Self {
        Self { has_color: false, ..self }
    }

    /// Returns the number of columns that a line may take.
    pub fn width(self) -> usize {
        WIDTH - usize::from(self.narrower_by)
    }

    /// Returns whether output is ASCII, which drops Chinese wherever a number or an id says the same.
    pub fn is_ascii(self) -> bool {
        self.charset == Charset::Ascii
    }

    pub fn label(self, piece: &Piece) -> Label {
        Label { glyph: piece.label.glyph.filter(|_| !self.is_ascii()), ..piece.label }
    }

    /// Returns `name`, unless it is missing or the player's character set is ASCII and the name is not.
    pub fn name(self, name: &Option<Plain>) -> Option<&str> {
        name.as_ref().map(Plain::as_str).filter(|name| !self.is_ascii() || name.is_ascii())
    }
}
