//! Moves as players type them, and as they are printed to be typed back.

use std::fmt::Write;

use super::numbering;
use crate::puzzle::{CAST, Direction, Layout, Move, PieceId, Step};
use crate::text::{self, Plain};

/// What a bare direction refers to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// The piece last named or moved.
    pub piece: Option<PieceId>,
    /// Whether it was named with no direction, so that a 1 to 4 now gives one.
    pub awaits_direction: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    /// Steps to take, and perhaps a last piece still waiting for its direction.
    Steps { steps: Vec<Step>, picked: Option<PieceId> },
    /// The console game's `0 0`.
    Quit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotationError {
    /// Neither a piece nor a direction. `first` is set if the line begins with it.
    Word {
        word: Plain,
        first: bool,
    },
    NoSuchPiece(Plain),
    /// A glyph that several pieces share.
    Ambiguous(char),
    BadDirection(Plain),
    /// A direction before any piece.
    NoPiece,
    NoDirection(PieceId),
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Number(&'a str),
    Glyph(char),
    Direction(Direction),
}

const DIRECTION_WORDS: [(&str, &str); 4] =
    [("up", "上↑"), ("down", "下↓"), ("left", "左←"), ("right", "右→")];

/// Reads a line that has been through [`text::fold`].
pub fn read(line: &str, layout: &Layout, focus: Focus) -> Result<Typed, NotationError> {
    let tokens = tokenize(line, layout)?;
    let picked_zero =
        focus.awaits_direction && focus.piece.is_some() && focus.piece == layout.numbered(0);
    match tokens.as_slice() {
        [Token::Number("0"), Token::Number("0")] => return Ok(Typed::Quit),
        [Token::Number("0")] if picked_zero => return Ok(Typed::Quit),
        _ => {}
    }
    // After `6`, a `2` is its direction, but `2d` and `2 1` are whole moves of another piece.
    let alone = interpret(&tokens, layout, Focus { awaits_direction: false, ..focus });
    if !focus.awaits_direction || matches!(alone, Ok(Typed::Steps { picked: None, .. })) {
        return alone;
    }
    interpret(&tokens, layout, focus).or_else(|error| alone.map_err(|_| error))
}

fn tokenize<'a>(line: &'a str, layout: &Layout) -> Result<Vec<Token<'a>>, NotationError> {
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some(c) = rest.chars().next() {
        let run =
            |belongs: fn(&char) -> bool| &rest[..rest.find(|c| !belongs(&c)).unwrap_or(rest.len())];
        let unknown =
            |word: &str, first: bool| NotationError::Word { word: Plain::quote(word), first };
        let mut length = c.len_utf8();
        if c.is_ascii_digit() {
            length = run(char::is_ascii_digit).len();
            tokens.push(Token::Number(&rest[..length]));
        } else if c.is_ascii_alphabetic() {
            let word = run(char::is_ascii_alphabetic);
            length = word.len();
            if let Some(index) = DIRECTION_WORDS.iter().position(|&(english, _)| english == word) {
                tokens.push(Token::Direction(Direction::ALL[index]));
            } else if word.chars().all(|letter| Direction::from_letter(letter).is_some()) {
                tokens
                    .extend(word.chars().filter_map(Direction::from_letter).map(Token::Direction));
            } else if !(word == "move" && tokens.is_empty()) {
                return Err(unknown(word, tokens.is_empty()));
            }
        } else if c.is_whitespace() || ",.;向往移*".contains(c) {
            // These only pad a move out.
        } else if let Some(index) = DIRECTION_WORDS.iter().position(|(_, signs)| signs.contains(c))
        {
            tokens.push(Token::Direction(Direction::ALL[index]));
        } else if let Some(glyph) = glyph(c, layout) {
            // `6兵`, as on the board, and `曹操` each name one piece.
            let is_repeat = match tokens.last() {
                Some(&Token::Glyph(previous)) => previous == glyph && c != glyph,
                Some(&Token::Number(number)) => {
                    line[..line.len() - rest.len()].ends_with(number)
                        && numbered(number, layout)
                            .is_ok_and(|id| layout.piece(id).label.glyph == Some(glyph))
                }
                _ => false,
            };
            tokens.extend((!is_repeat).then_some(Token::Glyph(glyph)));
        } else {
            return Err(unknown(run(|c| !c.is_whitespace()), tokens.is_empty()));
        }
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// The glyph that `c` spells, if it is on this board or in the classic's cast.
fn glyph(c: char, layout: &Layout) -> Option<char> {
    let is_known =
        |glyph: &char| layout.pieces().any(|(_, piece)| piece.label.glyph == Some(*glyph));
    let general = numbering::general(c);
    let in_cast = CAST.iter().map(|character| character.glyph).find(|&glyph| glyph == general);
    Some(c).filter(|&c| text::is_han(c)).filter(is_known).or(in_cast)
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

fn interpret(
    tokens: &[Token<'_>],
    layout: &Layout,
    mut focus: Focus,
) -> Result<Typed, NotationError> {
    let mut steps = Vec::new();
    for &token in tokens {
        let waiting = focus.piece.filter(|_| focus.awaits_direction);
        let direction = match (token, waiting) {
            (Token::Direction(direction), _) => direction,
            (Token::Number(code), Some(_)) => {
                let index = code.parse::<usize>().ok().and_then(|code| code.checked_sub(1));
                *index
                    .and_then(|index| Direction::ALL.get(index))
                    .ok_or_else(|| NotationError::BadDirection(Plain::quote(code)))?
            }
            (Token::Glyph(_), Some(piece)) => return Err(NotationError::NoDirection(piece)),
            (Token::Number(number), None) => {
                focus = Focus { piece: Some(numbered(number, layout)?), awaits_direction: true };
                continue;
            }
            (Token::Glyph(glyph), None) => {
                focus = Focus { piece: Some(named(glyph, layout)?), awaits_direction: true };
                continue;
            }
        };
        steps.push(Step { piece: focus.piece.ok_or(NotationError::NoPiece)?, direction });
        focus.awaits_direction = false;
    }
    Ok(Typed::Steps { steps, picked: focus.piece.filter(|_| focus.awaits_direction) })
}

/// `path` as `6dr 9l ...`, one word a move.
pub fn write(layout: &Layout, path: &[Step]) -> String {
    let mut written = String::new();
    for one in Move::split(path) {
        let gap = if written.is_empty() { "" } else { " " };
        let _ = write!(written, "{gap}{}", layout.piece(one.piece()).label.number);
        written.extend(one.steps().iter().map(|step| step.direction.letter()));
    }
    written
}

/// `path` as it is stored: each move names its piece by the first cell that the piece starts on,
/// counted by rows from 0, so it survives any change of symbols.
pub fn write_stored(layout: &Layout, path: &[Step]) -> String {
    let mut written = String::new();
    for one in Move::split(path) {
        let _ = write!(written, "{}", starting_cell(layout, one.piece()).unwrap_or_default());
        written.extend(one.steps().iter().map(|step| step.direction.letter()));
    }
    written
}

fn starting_cell(layout: &Layout, piece: PieceId) -> Option<usize> {
    layout.index(layout.piece(piece).shape.at(layout.start().anchor(piece)).next()?)
}

/// The inverse of [`write_stored`]. The steps are not yet known to be legal.
pub fn read_stored(layout: &Layout, written: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    let mut piece = None;
    for run in written.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let cell = std::str::from_utf8(run).ok()?.parse().ok()?;
            piece = layout
                .pieces()
                .map(|(id, _)| id)
                .find(|&id| starting_cell(layout, id) == Some(cell));
            continue;
        }
        for &letter in run.iter().filter(|byte| !byte.is_ascii_whitespace()) {
            steps.push(Step { piece: piece?, direction: Direction::from_letter(letter.into())? });
        }
    }
    (!written.ends_with(|c: char| c.is_ascii_digit())).then_some(steps)
}
