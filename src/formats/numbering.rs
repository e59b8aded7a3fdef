//! Gives pieces the numbers and glyphs by which players address them.

use crate::puzzle::{CLASSIC_GLYPHS, DraftPiece, Label, Shape};
use crate::text;

/// The second characters of the generals' names, and traditional forms, with the glyph each means.
const SAME_PIECE: [(char, char); 13] = [
    ('操', '曹'),
    ('飞', '张'),
    ('飛', '张'),
    ('張', '张'),
    ('羽', '关'),
    ('關', '关'),
    ('云', '赵'),
    ('雲', '赵'),
    ('趙', '赵'),
    ('忠', '黄'),
    ('黃', '黄'),
    ('超', '马'),
    ('馬', '马'),
];
const FIRST_SOLDIER: u8 = 6;

/// Returns the glyph of the general whose name contains `c`, or else `c` itself.
pub fn general(c: char) -> char {
    SAME_PIECE.iter().find(|&&(part, _)| part == c).map_or(c, |&(_, glyph)| glyph)
}

/// Returns whether Chinese grids commonly use `c` for a piece.
pub fn is_usual_glyph(c: char) -> bool {
    character_number(general(c)).is_some() || "甲乙丙丁戊己庚辛".contains(c)
}

fn character_number(glyph: char) -> Option<u8> {
    (0..).zip(&CLASSIC_GLYPHS).find(|&(_, &known)| known == glyph).map(|(number, _)| number)
}

/// Labels `pieces`, which are in reading order and were written as `symbols`.
pub fn label(pieces: &mut [DraftPiece], symbols: &[&str]) {
    let glyphs: Vec<_> =
        symbols.iter().map(|symbol| symbol.chars().next().filter(|&c| text::is_han(c))).collect();
    let written: Option<Vec<u8>> = symbols.iter().map(|symbol| symbol.parse().ok()).collect();
    let of_characters: Option<Vec<u8>> =
        glyphs.iter().map(|&glyph| character_number(glyph?)).collect();
    let numbers = written.or(of_characters).map_or_else(|| goal_first(pieces), without_repeats);
    for ((piece, number), glyph) in pieces.iter_mut().zip(numbers).zip(&glyphs) {
        piece.label = Label { number, glyph: *glyph };
    }
    if glyphs.iter().all(Option::is_none) {
        name_generals(pieces);
    }
}

/// Labels pieces that were written without symbols.
pub fn label_in_order(pieces: &mut [DraftPiece]) {
    pieces.sort_by_key(|piece| piece.cells.iter().min().copied());
    label(pieces, &vec![""; pieces.len()]);
}

fn goal_first(pieces: &[DraftPiece]) -> Vec<u8> {
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by_key(|&index| pieces[index].goal.is_empty());
    let mut numbers = vec![0; pieces.len()];
    for (index, number) in order.into_iter().zip(0..=u8::MAX) {
        numbers[index] = number;
    }
    numbers
}

/// Gives pieces that share a number, such as soldiers with one glyph, the free numbers in turn.
fn without_repeats(written: Vec<u8>) -> Vec<u8> {
    let is_unique = |number: u8| written.iter().filter(|&&other| other == number).count() == 1;
    let mut free = (FIRST_SOLDIER..=u8::MAX).filter(|&number| !is_unique(number));
    written
        .iter()
        .map(|&number| if is_unique(number) { number } else { free.next().unwrap_or(number) })
        .collect()
}

/// Gives the pieces the glyphs of the classic's characters, if there are one 2x2, five dominoes and
/// four singles. Otherwise only a 2x2 that is the sole goal piece gets one, as Cao Cao.
pub fn name_generals(pieces: &mut [DraftPiece]) {
    const GUAN_YU: u8 = 2;
    let role = |piece: &DraftPiece| match Shape::of(&piece.cells).0 {
        shape if shape.is_rectangle(2, 2) => Some(0..=0),
        shape if shape.area() == 2 => Some(1..=5),
        shape if shape.area() == 1 => Some(FIRST_SOLDIER..=9),
        _ => None,
    };
    let mut parts: Vec<_> = pieces.iter().map(|piece| piece.label.number).collect();
    let is_wide = |piece: &&DraftPiece| Shape::of(&piece.cells).0.is_rectangle(1, 2);
    let wide: Vec<_> = pieces.iter().filter(is_wide).map(|piece| piece.label.number).collect();
    let fits = |piece: &DraftPiece| {
        role(piece).is_some_and(|numbers| numbers.contains(&piece.label.number))
    };
    if !(pieces.iter().all(fits) && (wide.is_empty() || wide.contains(&GUAN_YU))) {
        // Guan Yu is traditionally the wide piece that lies across Cao Cao's way.
        let guan_yu = pieces.iter().position(|piece| Shape::of(&piece.cells).0.is_rectangle(1, 2));
        let mut unplayed: Vec<_> =
            (0..10).filter(|&part| part != GUAN_YU || guan_yu.is_none()).collect();
        let assigned = pieces.iter().enumerate().filter_map(|(index, piece)| {
            if guan_yu == Some(index) {
                return Some(GUAN_YU);
            }
            let numbers = role(piece)?;
            Some(unplayed.remove(unplayed.iter().position(|part| numbers.contains(part))?))
        });
        parts = assigned.collect();
    }
    if parts.len() == CLASSIC_GLYPHS.len() && pieces.len() == CLASSIC_GLYPHS.len() {
        for (piece, part) in pieces.iter_mut().zip(parts) {
            piece.label.glyph = Some(CLASSIC_GLYPHS[usize::from(part)]);
        }
        return;
    }
    let mut goal_pieces = pieces.iter_mut().filter(|piece| !piece.goal.is_empty());
    if let (Some(only), None) = (goal_pieces.next(), goal_pieces.next())
        && role(only) == Some(0..=0)
    {
        only.label.glyph = Some(CLASSIC_GLYPHS[0]);
    }
}
