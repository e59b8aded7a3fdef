//! How one player is written to.

use crate::charset::Charset;
use crate::model::{Lang, Preferences};
use crate::puzzle::{Label, Piece};
use crate::text::Plain;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    pub lang: Lang,
    pub has_color: bool,
    pub charset: Charset,
}

impl From<Preferences> for Voice {
    fn from(Preferences { lang, has_color, charset, .. }: Preferences) -> Self {
        Self { lang: if charset == Charset::Ascii { Lang::En } else { lang }, has_color, charset }
    }
}

impl Voice {
    /// Whether Chinese is left out wherever a number or an id says the same.
    pub(super) fn is_ascii(self) -> bool {
        self.charset == Charset::Ascii
    }

    pub(super) fn label(self, piece: &Piece) -> Label {
        Label { glyph: piece.label.glyph.filter(|_| !self.is_ascii()), ..piece.label }
    }

    /// A layout's name, if it can be shown.
    pub(super) fn name(self, name: &Option<Plain>) -> Option<&str> {
        name.as_ref().map(Plain::as_str).filter(|name| !self.is_ascii() || name.is_ascii())
    }
}
