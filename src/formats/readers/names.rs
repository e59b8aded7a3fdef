//! Grids in Chinese characters, where two neighbours may spell the name of one piece, as 番頭 does.

use super::Input;
use crate::formats::legend::{Legend, Role};
use crate::formats::picture::Picture;
use crate::formats::reading::Reading;
use crate::formats::{Document, numbering};
use crate::puzzle::{Cell, Direction};
use crate::text;

/// The number of singles on a traditional board.
const USUAL_SINGLES: usize = 4;
/// The most pairs that a refusal offers to join one at a time.
const MAX_PAIRS: usize = 6;

/// Two characters side by side, with the shape that they would make.
type Pair<'a> = (Role, [&'a str; 2]);

/// Returns the readings of `picture`, which as a grid reads as `plain`. There are none unless two
/// neighbours could form a name.
///
/// The first keeps every character a single. The next join one pair each, and the last join every
/// pair that they can.
pub fn readings(input: &Input<'_>, picture: &Picture, plain: &Document) -> Vec<Reading> {
    let (layout, declared) = (&plain.layout, &input.convention.legend);
    let singles = layout.pieces().filter(|(_, piece)| piece.shape.area() == 1);
    let is_expected = input.convention.expects_grid && singles.clone().count() <= USUAL_SINGLES;
    let is_unusual = |c: char| text::is_han(c) && !numbering::is_usual_glyph(c);
    let halves: Vec<_> = singles
        .map(|(id, _)| layout.start().anchor(id))
        .filter_map(|cell| Some((cell, picture.symbol(cell)?)))
        .filter(|(_, symbol)| symbol.chars().count() == 1 && symbol.starts_with(is_unusual))
        .collect();
    let wide = pairs(&halves, Role::Wide, Direction::Right);
    let tall = pairs(&halves, Role::Tall, Direction::Down);
    if is_expected || picture.has_goal() || (wide.is_empty() && tall.is_empty()) {
        return Vec::new();
    }
    let apart =
        halves.iter().fold(declared.clone(), |legend, (_, half)| legend.with(Role::Single, half));
    let each = wide.iter().chain(&tall).take(MAX_PAIRS).map(|pair| joining(declared, [pair]));
    let all =
        [joining(declared, wide.iter().chain(&tall)), joining(declared, tall.iter().chain(&wide))];
    let legends = [apart].into_iter().chain(each).chain(all);
    legends.filter_map(|legend| legend.reading(picture)).collect()
}

fn pairs<'a>(halves: &[(Cell, &'a str)], role: Role, toward: Direction) -> Vec<Pair<'a>> {
    let pair = |&(cell, first): &(Cell, &'a str)| {
        let &(_, second) = halves.iter().find(|&&(other, _)| other == cell.toward(toward))?;
        Some((role, [first, second]))
    };
    halves.iter().filter_map(pair).collect()
}

/// Adds each of `pairs` to `declared`, unless one of its characters already has a role.
fn joining<'a>(declared: &Legend, pairs: impl IntoIterator<Item = &'a Pair<'a>>) -> Legend {
    pairs.into_iter().fold(declared.clone(), |legend, &(role, [first, second])| {
        let is_free = legend.role(first).is_none() && legend.role(second).is_none();
        if is_free { legend.with(role, first).with(role, second) } else { legend }
    })
}
