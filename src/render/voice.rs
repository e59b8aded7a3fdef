//! How one player is written to.

use crate::charset::Charset;
use crate::model::{Lang, Preferences};
use crate::puzzle::{Label, Piece};
use crate::text::Plain;

/// One short of 80, as some terminals wrap on filling the last column.
pub const WIDTH: usize = 79;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    pub lang: Lang,
    pub has_color: bool,
    pub charset: Charset,
    /// What a window that is known to be narrow lacks of the usual width.
    narrower_by: u8,
}

impl From<Preferences> for Voice {
    fn from(Preferences { lang, has_color, charset, .. }: Preferences) -> Self {
        Self {
            lang: if charset == Charset::Ascii { Lang::En } else { lang },
            has_color,
            charset,
            narrower_by: 0,
        }
    }
}

impl Voice {
    pub fn speaking(lang: Lang) -> Self {
        Self { lang, ..Self::default() }
    }

    /// For a window of `columns`. One too narrow to read is written for as if it will be widened.
    pub fn within(self, columns: u16) -> Self {
        let lack = (WIDTH + 1).saturating_sub(columns.into());
        Self { narrower_by: if columns > 20 { lack as u8 } else { 0 }, ..self }
    }

    pub fn without_color(self) -> Self {
        Self { has_color: false, ..self }
    }

    /// The columns that a line may take.
    pub fn width(self) -> usize {
        WIDTH - usize::from(self.narrower_by)
    }

    /// Whether Chinese is left out wherever a number or an id says the same.
    pub fn is_ascii(self) -> bool {
        self.charset == Charset::Ascii
    }

    pub fn label(self, piece: &Piece) -> Label {
        Label { glyph: piece.label.glyph.filter(|_| !self.is_ascii()), ..piece.label }
    }

    /// A layout's name, if it can be shown.
    pub fn name(self, name: &Option<Plain>) -> Option<&str> {
        name.as_ref().map(Plain::as_str).filter(|name| !self.is_ascii() || name.is_ascii())
    }
}
