//! The formats used in programming courses, in which one symbol stands for several pieces.
//!
//! Each reader proposes legends. It keeps those that the board does not contradict, and never
//! chooses among them.

use super::{Claim, Input};
use crate::formats::ambiguity::AmbiguityKind;
use crate::formats::legend::{Legend, Role};
use crate::formats::picture::Picture;
use crate::formats::reading::Reading;
use crate::formats::{Document, Format, ReadError};
use crate::puzzle::{Direction, Layout, Shape};

/// Rows and columns of the board that courses use.
const SIZE: (usize, usize) = (5, 4);
/// A reading with fewer dominoes than this is unlike any board that a course sets.
const FEWEST_DOMINOES: usize = 3;
/// The pairs of symbols that draw the two halves of a domino.
const ARROWS: [(Role, [&str; 2], Direction); 4] = [
    (Role::Wide, ["<", ">"], Direction::Right),
    (Role::Wide, ["[", "]"], Direction::Right),
    (Role::Tall, ["^", "v"], Direction::Down),
    (Role::Tall, ["^", "V"], Direction::Down),
];

/// Reads the format in which 0 is empty, 1 the 2x2, 7 every single, and each other digit a domino.
pub fn digits(input: &Input<'_>) -> Option<Claim> {
    let (picture, declared) = (input.bare_picture()?, &input.convention.legend);
    let count = |digit: &str| picture.cells_of(digit).len();
    let fits = |digit: &&str| match *digit {
        "0" | "7" => true,
        "1" => count(digit) == 4,
        _ => is_digit(digit) && count(digit) == 2,
    };
    let is_own = picture.size() == SIZE
        && picture.alphabet().iter().all(fits)
        && count("7") > 1
        && !declared.gives_shapes_to(picture);
    if !is_own {
        return None;
    }
    let legend = declared.clone().with(Role::Single, "7");
    let read = legend.read(picture);
    Some(match (count("7"), count("0")) {
        (4, 2) => Claim::Certain(read),
        (2, _) => Claim::Unlikely(vec![Reading::by_legend(legend, read)?]),
        _ => Claim::Possible(vec![Reading::by_legend(legend, read)?]),
    })
}

/// Reads the format in which `<>` is a wide piece, and `^` over `v` a tall one. Usually `.` is
/// empty, 1 the 2x2 and 2 every single.
pub fn arrows(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture()?;
    let mut legend = with_arrows(picture, &input.convention.legend, |role| role)?;
    let others = unexplained(picture, &legend);
    let is_usual = others.iter().all(|symbol| [".", "1", "2"].contains(symbol));
    if is_usual && others.contains(&"2") {
        legend = legend.with(Role::Single, "2");
    }
    // Up to three other symbols may be the 2x2, the singles and the empty cells, in any order.
    let roles = [Role::Big, Role::Single, Role::Empty];
    let readings = if is_usual { Vec::new() } else { mappings(picture, &legend, &others, &roles) };
    Some(Claim::Certain(
        AmbiguityKind::Pieces.resolve(readings).unwrap_or_else(|| legend.read(picture)),
    ))
}

/// Reads a grid with arrows that comes with a goal. Only our own format has goals, so the arrows
/// may be either dominoes or singles.
pub fn arrows_beside_a_goal(
    picture: &Picture,
    declared: &Legend,
) -> Option<Result<Document, ReadError>> {
    let joined = with_arrows(picture, declared, |role| role)?;
    let apart = with_arrows(picture, declared, |_| Role::Single)?;
    AmbiguityKind::Pieces
        .resolve([joined, apart].into_iter().filter_map(|legend| legend.reading(picture)).collect())
}

/// Adds each pair of [`ARROWS`] that `picture` has only as pairs, in the role that `choose` makes
/// of its usual one. Returns `None` if there is no such pair.
fn with_arrows(picture: &Picture, declared: &Legend, choose: fn(Role) -> Role) -> Option<Legend> {
    picture
        .symbols()
        .find(|(_, symbol)| ARROWS.iter().any(|(_, halves, _)| halves[0] == *symbol))?;
    let mut legend = declared.clone();
    for (role, halves, toward) in ARROWS {
        let [firsts, seconds] = halves.map(|half| picture.cells_of(half));
        let are_paired = firsts.iter().map(|cell| cell.toward(toward)).eq(seconds);
        if are_paired && !firsts.is_empty() && halves.iter().all(|half| legend.role(half).is_none())
        {
            legend = legend.with(choose(role), halves[0]).with(choose(role), halves[1]);
        }
    }
    (legend != *declared).then_some(legend)
}

/// Reads the format in which 0 is empty and each other digit names a shape. Which digit names which
/// shape varies from course to course.
pub fn shapes(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture().filter(|picture| picture.size() == SIZE)?;
    let mut legend = input.convention.legend.clone();
    let alphabet = picture.alphabet();
    let has_dots = alphabet.contains(&".") && legend.role(".").is_none();
    let empty = if has_dots { "." } else { "0" };
    let has_empty = alphabet.iter().any(|symbol| legend.role(symbol) == Some(Role::Empty));
    if (has_dots || !has_empty) && legend.role(empty).is_none() {
        legend = legend.with(Role::Empty, empty);
    }
    let digits = unexplained(picture, &legend);
    let is_one_piece = |digit: &&str| Shape::of(&picture.cells_of(digit)).0.is_traditional();
    let is_plain_grid =
        digits.iter().all(is_one_piece) && input.convention.format != Some(Format::Shapes);
    if is_plain_grid || !digits.iter().all(|digit| is_digit(digit)) {
        return None;
    }
    let readings = mappings(picture, &legend, &digits, &Role::SHAPES);
    let dominoes = |reading: &Reading| count_of(&reading.document.layout, 2);
    let are_sparse = readings.iter().all(|one| dominoes(one) < FEWEST_DOMINOES);
    // Digits and dots are also how this program writes a grid.
    let is_like_our_own = has_dots && digits.iter().all(|digit| picture.is_one_piece(digit));
    Some(match &readings[..] {
        [] => return None,
        _ if is_like_our_own && are_sparse => return None,
        _ if is_like_our_own => Claim::Unlikely(readings),
        // Only one mapping fits, and it gives the traditional ten pieces, so it is no coincidence.
        [only] if dominoes(only) == 5 && count_of(&only.document.layout, 1) == 4 => {
            Claim::Certain(AmbiguityKind::Pieces.resolve(readings)?)
        }
        [_] if are_sparse => Claim::Unlikely(readings),
        _ => Claim::Possible(readings),
    })
}

/// Returns the readings in which letters or other symbols name shapes. They are only offered in a
/// refusal, and never chosen.
pub fn shapes_by_any_symbol(picture: &Picture, declared: &Legend) -> Vec<Reading> {
    let mut symbols = unexplained(picture, declared);
    symbols.retain(|symbol| !picture.means_empty(symbol));
    if picture.size() == SIZE && picture.is_bare() {
        mappings(picture, declared, &symbols, &Role::SHAPES)
    } else {
        Vec::new()
    }
}

fn is_digit(symbol: &str) -> bool {
    symbol.parse::<u8>().is_ok()
}

/// Returns how many pieces of `layout` cover `area` cells.
fn count_of(layout: &Layout, area: usize) -> usize {
    layout.pieces().filter(|(_, piece)| piece.shape.area() == area).count()
}

/// Returns the symbols of `picture` to which `legend` gives no role.
fn unexplained<'a>(picture: &'a Picture, legend: &Legend) -> Vec<&'a str> {
    let mut symbols = picture.alphabet();
    symbols.retain(|symbol| legend.role(symbol).is_none());
    symbols
}

/// Tries every way to give each of `symbols` a different one of `roles`, on top of `legend`, and
/// returns those that give a valid board.
fn mappings(picture: &Picture, legend: &Legend, symbols: &[&str], roles: &[Role]) -> Vec<Reading> {
    let Some((symbol, others)) = symbols.split_first() else {
        return legend.clone().reading(picture).into_iter().collect();
    };
    let mut readings = Vec::new();
    for &role in roles.iter().filter(|_| symbols.len() <= roles.len()) {
        let extended = legend.clone().with(role, symbol);
        if extended.pieces(picture, role).is_ok() {
            let left: Vec<_> = roles.iter().copied().filter(|&other| other != role).collect();
            readings.extend(mappings(picture, &extended, others, &left));
        }
    }
    readings
}
