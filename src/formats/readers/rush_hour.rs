//! Rush Hour, as fogleman/rush writes it: 36 cells, where `o` or `.` is empty and `x` a wall.
//! Pieces move only lengthwise, and A must reach the right edge.

use super::{Claim, Input};
use crate::formats::picture::Picture;
use crate::puzzle::{Cell, Shape};

const SIDE: usize = 6;

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let picture = on_one_line(input).or_else(|| input.bare_picture().cloned())?;
    let is_car = |symbol: &str| {
        let (shape, _) = Shape::of(&picture.cells_of(symbol));
        let (rows, cols) = shape.extent();
        symbol.bytes().all(|byte| byte.is_ascii_uppercase())
            && rows.min(cols) == 1
            && rows != cols
            && shape.is_rectangle(rows, cols)
    };
    // The puzzle's own cards call the red car X, and may have an A as well.
    let symbol = if picture.cells_of("X").is_empty() { "A" } else { "X" };
    let red = picture.cells_of(symbol);
    let is_own = picture.size() == (SIDE, SIDE)
        && picture.symbols().all(|(_, symbol)| matches!(symbol, "o" | "." | "x") || is_car(symbol))
        && matches!(red[..], [first, second, ..] if first.row == second.row);
    if !is_own {
        return None;
    }
    let mut cars = picture.respelt(|_, symbol| match symbol {
        "o" => ".".to_owned(),
        "x" => "#".to_owned(),
        other => other.to_owned(),
    });
    cars.axes.are_lengthwise = true;
    let exit = Cell::new(red[0].row, SIDE as u8 - 1);
    Some(Claim::Certain(cars.aiming(symbol, |cells| cells.contains(&exit))?.document()))
}

/// Its database puts numbers before and after the board.
fn on_one_line(input: &Input<'_>) -> Option<Picture> {
    let (line, titles) = input.lines.split_last().filter(|(_, titles)| titles.len() <= 1)?;
    let mut words = line.words().filter(|word| !word.iter().all(|c| c.value.is_ascii_digit()));
    let board =
        words.next().filter(|board| board.len() == SIDE * SIDE && words.next().is_none())?;
    Some(Picture::of_chars(board.chunks(SIDE), titles.first()))
}
