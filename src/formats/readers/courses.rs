//! The forms that programming courses set, in which one symbol marks several pieces.

use std::collections::HashMap;

use super::{Claim, Input};
use crate::formats::picture::Picture;
use crate::formats::{Document, Form, ReadError, form};
use crate::puzzle::{Cell, Direction, Shape};

/// Rows and columns.
type Size = (u8, u8);

const SQUARE: Size = (2, 2);
const SINGLE: Size = (1, 1);
const TALL: Size = (2, 1);
const WIDE: Size = (1, 2);

/// 0 is empty, 1 the 2x2, 2 to 6 the dominoes and 7 each of four singles.
pub fn digits(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture().filter(|picture| picture.size() == (5, 4))?;
    let counts =
        ["0", "1", "2", "3", "4", "5", "6", "7"].map(|digit| picture.cells_of(digit).len());
    let respell = |cell, symbol: &str| match symbol {
        "0" => ".".to_owned(),
        "7" => own_symbol(cell),
        domino => format!("d{domino}"),
    };
    (counts == [2, 4, 2, 2, 2, 2, 2, 4])
        .then(|| Claim::Certain(picture.respelt(respell).document()))
}

/// `.` is empty, 1 the 2x2, 2 each single, `<>` a wide piece and `^` over `v` a tall one.
pub fn arrows(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture()?;
    let anchor = |(cell, symbol): (Cell, &str)| {
        let (toward, partner) = match symbol {
            "." | "1" | "2" => return Some(cell),
            "<" => (Direction::Right, ">"),
            ">" => (Direction::Left, "<"),
            "^" => (Direction::Down, "v"),
            "v" => (Direction::Up, "^"),
            _ => return None,
        };
        (picture.symbol(cell.toward(toward))? == partner).then(|| cell.min(cell.toward(toward)))
    };
    let has_arrows = picture.symbols().any(|(_, symbol)| matches!(symbol, "<" | "^"));
    let respell = |cell, symbol: &str| match symbol {
        "." => ".".to_owned(),
        "1" => "A".to_owned(),
        _ => own_symbol(anchor((cell, symbol)).unwrap_or(cell)),
    };
    (has_arrows && picture.symbols().all(|one| anchor(one).is_some()))
        .then(|| Claim::Certain(picture.respelt(respell).document()))
}

/// 0 is empty, and each other digit names a shape. Which names which varies from course to course.
pub fn shapes(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture().filter(|picture| picture.size() == (5, 4))?;
    let mut digits: Vec<_> =
        picture.symbols().map(|(_, symbol)| symbol).filter(|&symbol| symbol != "0").collect();
    digits.sort_unstable();
    digits.dedup();
    let is_one_piece = |digit: &&str| {
        let (shape, _) = Shape::of(&picture.cells_of(digit));
        [SQUARE, SINGLE, TALL, WIDE].iter().any(|&(rows, cols)| shape.is_rectangle(rows, cols))
    };
    // If each digit is one piece, it is a plain grid.
    if digits.len() > 4
        || digits.iter().any(|digit| digit.parse::<u8>().is_err())
        || digits.iter().all(is_one_piece)
    {
        return None;
    }
    let mut tilings = tilings(picture, &digits, &[SQUARE, SINGLE, TALL, WIDE]);
    let count = |tiling: &Tiling, sizes: &[Size]| {
        tiling.iter().filter(|(size, _)| sizes.contains(size)).count()
    };
    tilings.retain(|tiling| count(tiling, &[SQUARE]) == 1);
    let is_usual =
        |tiling: &Tiling| count(tiling, &[TALL, WIDE]) == 5 && count(tiling, &[SINGLE]) == 4;
    let is_settled = tilings.iter().any(is_usual);
    tilings.retain(|tiling| !is_settled || is_usual(tiling));
    let read = |tiling: &Tiling| Some((Form::Shapes, document(picture, tiling).ok()?));
    let reading = form::agreed(tilings.iter().filter_map(read).collect())?;
    Some(if is_settled { Claim::Certain(reading) } else { Claim::Possible(reading) })
}

/// Pieces, each by its size and anchor.
type Tiling = Vec<(Size, Cell)>;

/// Every way to give each of `digits` a size of its own, and cut its cells into pieces of that.
fn tilings(picture: &Picture, digits: &[&str], sizes: &[Size]) -> Vec<Tiling> {
    let Some((digit, others)) = digits.split_first() else { return vec![Vec::new()] };
    let mut all = Vec::new();
    for &size in sizes {
        let Some(own) = tile(picture.cells_of(digit), size) else { continue };
        let rest: Vec<_> = sizes.iter().copied().filter(|&other| other != size).collect();
        all.extend(
            tilings(picture, others, &rest)
                .into_iter()
                .map(|tiling| [own.clone(), tiling].concat()),
        );
    }
    all
}

/// Equal rectangles fill an area in one way at most, as the first cell left must be an anchor.
fn tile(mut cells: Vec<Cell>, size: Size) -> Option<Tiling> {
    let mut tiling = Vec::new();
    while let Some(&anchor) = cells.first() {
        for cell in Shape::rectangle(size.0, size.1).at(anchor) {
            cells.remove(cells.binary_search(&cell).ok()?);
        }
        tiling.push((size, anchor));
    }
    Some(tiling)
}

fn document(picture: &Picture, tiling: &Tiling) -> Result<Document, ReadError> {
    let mut anchors = HashMap::new();
    for &((rows, cols), anchor) in tiling {
        anchors.extend(Shape::rectangle(rows, cols).at(anchor).map(|cell| (cell, anchor)));
    }
    picture
        .respelt(|cell, _| {
            anchors.get(&cell).map_or_else(|| ".".to_owned(), |&anchor| own_symbol(anchor))
        })
        .document()
}

/// One that no piece with another anchor has.
fn own_symbol(Cell { row, col }: Cell) -> String {
    [
        'p',
        char::from_digit(row.into(), 36).unwrap_or('z'),
        char::from_digit(col.into(), 36).unwrap_or('z'),
    ]
    .iter()
    .collect()
}
