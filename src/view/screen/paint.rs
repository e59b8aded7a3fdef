//! Writes to a buffer of cells, and sends those that have changed.

use std::fmt::Write;

use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BAR: Style = Style::new().reversed();

/// Writes what fits of `text`.
pub fn put(buffer: &mut Buffer, column: u16, row: u16, text: &str, style: Style) {
    if buffer.area.contains((column, row).into()) {
        buffer.set_string(column, row, text, Style::reset().patch(style));
    }
}

/// Writes over a whole row.
pub fn fill(buffer: &mut Buffer, row: u16, text: &str, style: Style) {
    put(buffer, 0, row, &format!("{text}{}", " ".repeat(buffer.area.width.into())), style);
}

pub fn send_changes(out: &mut String, shown: &Buffer, wanted: &Buffer) {
    let look = |cell: &Cell| (cell.fg, cell.bg, cell.modifier);
    let (mut cursor, mut current) = (None, None);
    for (column, row, cell) in shown.diff(wanted) {
        if cursor != Some((column, row)) {
            let _ = write!(out, "\x1b[{};{}H", row + 1, column + 1);
        }
        if current.replace(look(cell)) != Some(look(cell)) {
            out.push_str("\x1b[0");
            for (modifier, code) in [(Modifier::BOLD, ";1"), (Modifier::REVERSED, ";7")] {
                out.push_str(if cell.modifier.contains(modifier) { code } else { "" });
            }
            for (color, code) in [(cell.fg, 38), (cell.bg, 48)] {
                if let Color::Indexed(index) = color {
                    let _ = write!(out, ";{code};5;{index}");
                }
            }
            out.push('m');
        }
        out.push_str(cell.symbol());
        cursor = Some((column + cell.symbol().width() as u16, row));
    }
}
