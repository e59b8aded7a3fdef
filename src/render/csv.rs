//! Tables for spreadsheets.

use std::borrow::Cow;
use std::io::Write;

use serde::Serialize;

/// Without this at its start, Excel reads a file in the machine's own code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Starts a table in `out` with a heading of `columns`. The heading is not derived from the rows, as an empty table
/// needs it too.
pub fn writer<W: Write>(out: W, columns: &[&str]) -> csv::Result<csv::Writer<W>> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    writer.write_record(columns)?;
    Ok(writer)
}

/// Returns `rows` under a heading of `columns`.
pub fn write(
    columns: &[&str],
    rows: impl IntoIterator<Item = impl Serialize>,
) -> csv::Result<String> {
    let mut writer = writer(Vec::new(), columns)?;
    for row in rows {
        writer.serialize(row)?;
    }
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Prefixes `'` to a cell that a spreadsheet would misread: what begins with a sign as a formula, `007` or `1e5` as a
/// number, `3-mar` or `May5` as a date, and `True` as a boolean. `7b/1` is safe as it is.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_word = cell.starts_with(char::is_alphabetic) && !is_date(cell) && !is_boolean(cell);
    let is_class = rest.starts_with(char::is_alphabetic) && rest.chars().nth(1) == Some('/');
    if is_word || is_class { cell.into() } else { format!("'{cell}").into() }
}

/// Returns whether `cell` is a month's name, or three or more of its letters, followed by numbers.
fn is_date(cell: &str) -> bool {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit() || "-./".contains(c));
    let (has_number, word) =
        (cell[word.len()..].contains(|c: char| c.is_ascii_digit()), word.to_lowercase());
    has_number && word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word))
}

fn is_boolean(cell: &str) -> bool {
    ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_marked() {
        for plain in ["Ada", "小明", "7b/1", "cars/jam", "May", "Maya5", "Ma5", "Truest"] {
            assert_eq!(as_text(plain), plain);
        }
        let dates = ["3-mar", "7/1", "1mar/2", "May5", "Sept2", "JUNE-12", "dec.25", "march/1"];
        for risky in ["-A1", "_x", "007", "1e5", "True", "FALSE"].into_iter().chain(dates) {
            assert_eq!(as_text(risky), format!("'{risky}"));
        }
    }
}
