//! What players call the pieces.

use std::fmt;

/// A piece's number, and the character drawn beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub number: u8,
    pub glyph: Option<char>,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.glyph.map_or(Ok(()), |glyph| write!(f, "{glyph}"))
    }
}

/// The glyphs of the classic's ten pieces, by number: six generals, then four soldiers.
pub const CLASSIC_GLYPHS: [char; 10] = ['曹', '张', '关', '赵', '黄', '马', '兵', '卒', '勇', '士'];
