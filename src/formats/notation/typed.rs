//! Interprets a typed line as moves. A number may be a piece, a direction, a distance or the number
//! of a list item. Where its neighbours do not settle which, the line is refused.

use std::borrow::Cow;

use super::tokens::{self, Gap, Scanner, Token};
use super::{Focus, NotationError, Typed};
use crate::puzzle::{Direction, Layout, MAX_SIDE, MAX_STEPS, PieceId, Step};
use crate::text::{self, Plain};

type Tokens<'a> = [(Gap, Token<'a>)];

/// Reads a typed line. `letters` has each piece's letter, if the player knows the pieces by letter.
pub fn read(
    line: &str,
    layout: &Layout,
    letters: &[Option<char>],
    focus: Focus,
) -> Result<Typed, NotationError> {
    let narrow = |c| if c == '、' { c } else { text::narrow(c) };
    let line =
        if line.is_ascii() { Cow::Borrowed(line) } else { line.chars().map(narrow).collect() };
    let tokens = Scanner::scan(&line, layout, letters)?;
    let picked_zero =
        focus.awaits_direction && focus.piece.is_some() && focus.piece == layout.numbered(0);
    match tokens.as_slice() {
        [(_, Token::Number("0")), (_, Token::Number("0"))] => return Ok(Typed::Quit),
        [(_, Token::Number("0"))] if picked_zero => return Ok(Typed::Quit),
        _ => {}
    }
    // After `6`, a `2` is its direction, but `2d` and `2 1` are whole moves of another piece.
    let alone = interpret(&tokens, layout, Focus { awaits_direction: false, ..focus });
    if !focus.awaits_direction || matches!(alone, Ok(Typed::Steps { picked: None, .. })) {
        return alone;
    }
    interpret(&tokens, layout, focus).or_else(|error| alone.map_err(|_| error))
}

fn interpret(
    tokens: &Tokens<'_>,
    layout: &Layout,
    mut focus: Focus,
) -> Result<Typed, NotationError> {
    let (mut steps, mut is_list) = (Vec::new(), false);
    let pick = |piece| Focus { piece: Some(piece), awaits_direction: true };
    for (index, &(gap, token)) in tokens.iter().enumerate() {
        let (before, after) =
            (index.checked_sub(1).map(|index| tokens[index].1), &tokens[index + 1..]);
        let direction = match (token, focus.piece.filter(|_| focus.awaits_direction)) {
            (Token::Direction { direction, .. }, _) => direction,
            (Token::Number(code), Some(_)) => match (before, after) {
                (
                    Some(Token::Glyph(glyph)),
                    [(Gap::Nothing | Gap::Space, Token::Direction { .. }), ..],
                ) => {
                    return Err(NotationError::GlyphAndNumber(glyph, Plain::quote(code)));
                }
                _ => coded(code)?,
            },
            (_, Some(piece)) => return Err(NotationError::NoDirection(piece)),
            (Token::Distance(cells), None) => {
                repeat_last_step(&mut steps, cells)?;
                continue;
            }
            (Token::Number(number), None) => {
                let is_item = numbers_an_item(after);
                let ends_item = is_list
                    && matches!(after, [(_, Token::Number(_)), next @ ..] if numbers_an_item(next));
                let ends_move = after.is_empty() || begins_with_a_move(after) || ends_item;
                if may_be_distance(before, gap) && ends_move && !(is_list && is_item) {
                    repeat_last_step(&mut steps, number)?;
                } else if is_item {
                    is_list = true;
                } else {
                    focus = pick(numbered(number, layout)?);
                }
                continue;
            }
            (Token::Glyph(glyph), None) => {
                focus = pick(named(glyph, layout)?);
                continue;
            }
            (Token::Lettered(piece), None) => {
                focus = pick(piece);
                continue;
            }
        };
        steps.push(Step { piece: focus.piece.ok_or(NotationError::NoPiece)?, direction });
        focus.awaits_direction = false;
    }
    Ok(Typed::Steps { steps, picked: focus.piece.filter(|_| focus.awaits_direction) })
}

fn begins_with_a_move(tokens: &Tokens<'_>) -> bool {
    matches!(
        tokens,
        [(_, Token::Glyph(_) | Token::Lettered(_)), ..]
            | [(_, Token::Number(_)), (_, Token::Direction { .. }), ..]
    )
}

/// Returns whether a number after `before` may be a distance, as in `9 left 2` and `9l2`. In
/// `6d 9`, it is a piece.
fn may_be_distance(before: Option<Token<'_>>, gap: Gap) -> bool {
    let Some(Token::Direction { is_terse, .. }) = before else { return false };
    gap == Gap::Nothing || (gap == Gap::Space && !is_terse)
}

/// Returns whether the number before `after` numbers a list item, as in `1. 9l` and `1. 9 3`, but
/// not `6.2` or `6: down`.
fn numbers_an_item(after: &Tokens<'_>) -> bool {
    match after {
        [(gap, _), ..] if *gap < Gap::Stop => false,
        [(Gap::StopAndSpace, Token::Number(_)), (Gap::Space, Token::Number(_)), rest @ ..] => {
            rest.first().is_none_or(|&(gap, _)| gap < Gap::Stop)
        }
        _ => begins_with_a_move(after),
    }
}

/// Repeats the last step until it has gone `cells` cells.
fn repeat_last_step(steps: &mut Vec<Step>, cells: &str) -> Result<(), NotationError> {
    let count = tokens::value(cells)
        .filter(|count| (1..MAX_SIDE).contains(count) && steps.len() < MAX_STEPS);
    let (count, &last) =
        count.zip(steps.last()).ok_or_else(|| NotationError::BadDistance(Plain::quote(cells)))?;
    steps.extend(std::iter::repeat_n(last, count - 1));
    Ok(())
}

/// Converts the console game's codes 1 to 4 to a direction.
fn coded(code: &str) -> Result<Direction, NotationError> {
    let index = code.parse::<usize>().ok().and_then(|code| code.checked_sub(1));
    index
        .and_then(|index| Direction::ALL.get(index).copied())
        .ok_or_else(|| NotationError::BadDirection(Plain::quote(code)))
}

fn numbered(number: &str, layout: &Layout) -> Result<PieceId, NotationError> {
    number
        .parse()
        .ok()
        .and_then(|number| layout.numbered(number))
        .ok_or_else(|| NotationError::NoSuchPiece(Plain::quote(number)))
}

fn named(glyph: char, layout: &Layout) -> Result<PieceId, NotationError> {
    let mut bearers = layout.pieces().filter(|(_, piece)| piece.label.glyph == Some(glyph));
    match (bearers.next(), bearers.next()) {
        (Some((id, _)), None) => Ok(id),
        (None, _) => Err(NotationError::NoSuchPiece(Plain::quote(&glyph.to_string()))),
        _ => Err(NotationError::Ambiguous(glyph)),
    }
}
