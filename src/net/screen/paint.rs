//! Sends the parts of a frame that have changed.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};

use super::cells::{Buffer, Glyph, Rect, Style};
use crate::charset::Charset;

/// The columns that are compared, and sent, together.
const STRETCH: u16 = 8;

/// What the terminal shows, as a hash of each stretch. That takes a twelfth of the memory of the cells.
#[derive(Default)]
pub struct Shown {
    pub area: Rect,
    hashes: Box<[u64]>,
}

impl Shown {
    /// Appends to `out` the output that makes the terminal show `wanted`.
    pub fn update(&mut self, out: &mut String, wanted: &Buffer) {
        let area = wanted.area;
        if self.area != area {
            out.push_str("\x1b[0m\x1b[2J");
            let count = usize::from(area.width.div_ceil(STRETCH)) * usize::from(area.height);
            *self = Self { area, hashes: vec![0; count].into() };
            self.each_change(&Buffer::blank(area, Charset::Utf8), |_, _| {});
        }
        let (mut cursor, mut style) = (None, None);
        self.each_change(wanted, |row, glyph| {
            if cursor != Some((glyph.column, row)) {
                let _ = write!(out, "\x1b[{};{}H", row + 1, glyph.column + 1);
            }
            if style.replace(glyph.style) != Some(glyph.style) {
                set_style(out, glyph.style);
            }
            out.push_str(glyph.text);
            cursor = Some((glyph.column + glyph.width, row));
        });
    }

    /// Notes `wanted` as shown, and gives `send` each glyph of a stretch that differs, with its row.
    fn each_change(&mut self, wanted: &Buffer, mut send: impl FnMut(u16, Glyph<'_>)) {
        let (mut glyphs, mut bytes) = (Vec::new(), Vec::new());
        let rows = self.hashes.chunks_mut(self.area.width.div_ceil(STRETCH).into());
        for (row, hashes) in (0..).zip(rows) {
            glyphs.clear();
            glyphs.extend(wanted.glyphs(row));
            let mut rest = glyphs.as_slice();
            for (index, shown) in (1..).zip(hashes) {
                let length = rest.iter().take_while(|glyph| glyph.column < index * STRETCH).count();
                let stretch = rest.split_off(..length).unwrap_or_default();
                let hash = hash(stretch, &mut bytes);
                if std::mem::replace(shown, hash) != hash {
                    for &glyph in stretch {
                        send(row, glyph);
                    }
                }
            }
        }
    }
}

/// Hashes a stretch. One write from `scratch` is much quicker than a write for each field.
fn hash(stretch: &[Glyph<'_>], scratch: &mut Vec<u8>) -> u64 {
    scratch.clear();
    for Glyph { column, text, style: Style { fg, bg, is_bold, is_reversed }, .. } in stretch {
        scratch.extend([*column as u8, *fg, *bg, u8::from(*is_bold) << 1 | u8::from(*is_reversed)]);
        scratch.extend(text.bytes());
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(scratch);
    hasher.finish()
}

fn set_style(out: &mut String, Style { fg, bg, is_bold, is_reversed }: Style) {
    out.push_str("\x1b[0");
    out.push_str(if is_bold { ";1" } else { "" });
    out.push_str(if is_reversed { ";7" } else { "" });
    for (color, code) in [(fg, 38), (bg, 48)] {
        if color > 0 {
            let _ = write!(out, ";{code};5;{color}");
        }
    }
    out.push('m');
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::screen::cells::{BAR, PLAIN};

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn changes_leave_the_terminal_as_a_fresh_start_would(
            puts in prop::collection::vec((0..18_u16, 0..2_u16, "(a|曹|e\u{301}| ){0,5}", any::<bool>()), 0..12),
        ) {
            let terminal = || vt100::Parser::new(2.try_into().unwrap(), 17.try_into().unwrap(), 0);
            let show = |terminal: &mut vt100::Parser, shown: &mut Shown, buffer: &Buffer| {
                let mut out = String::new();
                shown.update(&mut out, buffer);
                terminal.process(out.as_bytes());
                let cells = (0..2).flat_map(|row| (0..17).map(move |column| (row, column)));
                let cells = cells.map(|(row, column)| terminal.screen().cell(row, column).unwrap());
                let cells = cells.filter(|cell| !cell.is_wide_continuation());
                cells.map(|cell| (cell.contents().trim().to_owned(), cell.inverse())).collect::<Vec<_>>()
            };
            let (mut running, mut shown) = (terminal(), Shown::default());
            let mut buffer = Buffer::blank(Rect::new(0, 0, 17, 2), Charset::Utf8);
            for (column, row, text, is_bar) in puts {
                buffer.put(column, row, &text, if is_bar { BAR } else { PLAIN });
                let fresh = show(&mut terminal(), &mut Shown::default(), &buffer);
                prop_assert_eq!(show(&mut running, &mut shown, &buffer), fresh);
            }
        }
    }
}
