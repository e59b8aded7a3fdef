//! Small charts in plain text.

use super::Page;
use crate::leaderboard::Histogram;

const TREND_ROWS: usize = 4;
const TREND_COLUMNS: usize = 60;

/// The marks that stand low, half way and high in their row, which triples a chart's resolution.
const LEVELS: [char; 3] = ['.', '-', '\''];

/// Writes each bar's count above its range.
pub fn distribution(page: &mut Page<'_>, histogram: &Histogram) {
    let range = |(least, most, _)| match most {
        Some(most) if most == least => format!("+{least}"),
        Some(most) => format!("{least}-{most}"),
        None => format!("{least}+"),
    };
    let count = |(.., results): (_, _, usize)| results.to_string();
    let indented = |cells: &mut dyn Iterator<Item = String>| {
        [String::new()].into_iter().chain(cells).collect()
    };
    let rows: [Vec<_>; 2] = [
        indented(&mut histogram.ranges().map(range)),
        indented(&mut histogram.ranges().map(count)),
    ];
    page.table(&">".repeat(rows[0].len()), &rows);
}

/// Draws `values` from left to right, with the highest and the lowest on the axis.
pub fn trend(page: &mut Page<'_>, values: &[i64]) {
    let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) else { return };
    let columns = values.len().min(TREND_COLUMNS).min(page.width.saturating_sub(9)).max(2);
    let top = (TREND_ROWS * LEVELS.len() - 1) as i64;
    let height = |column: usize| {
        let value = values[column * (values.len() - 1) / (columns - 1)];
        ((value - low) * top / (high - low).max(1)) as usize
    };
    for row in (0..TREND_ROWS).rev() {
        let label = [(0, low), (TREND_ROWS - 1, high)].into_iter().find(|&(at, _)| at == row);
        let label = label.map(|(_, value)| value.to_string()).unwrap_or_default();
        let mark = |height: usize| {
            if height / LEVELS.len() == row { LEVELS[height % LEVELS.len()] } else { ' ' }
        };
        let marks: String = (0..columns).map(height).map(mark).collect();
        page.line(format!("{label:>6} |{marks}").trim_end());
    }
}
