//! Cuts a typed line into pieces, numbers and directions.

use super::NotationError;
use crate::formats::numbering;
use crate::puzzle::{CLASSIC_GLYPHS, Direction, Layout, PieceId};
use crate::text::{self, Plain};

const DIRECTION_WORDS: [(&str, &str); 4] =
    [("up", "上↑"), ("down", "下↓"), ("left", "左←"), ("right", "右→")];
/// Words and signs that may pad out a move, and are ignored.
const FILLERS: [&str; 8] = ["move", "slide", "piece", "and", "then", "to", "the", "by"];
const FILLER_SIGNS: &str = "*([把将号向往朝移动走折再然后";
const UNITS: [&str; 5] = ["cell", "step", "square", "space", "time"];
const NUMERALS: &str = "一二三四五六七八九";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Number(&'a str),
    Glyph(char),
    Lettered(PieceId),
    /// A direction. `is_terse` is set for a letter that stands alone or touches its piece, as in
    /// `6d`.
    Direction {
        direction: Direction,
        is_terse: bool,
    },
    /// A number that can only be a count of cells.
    Distance(&'a str),
}

/// What stands between a token and the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Nothing,
    Space,
    Comma,
    /// Punctuation that may follow the number of a list item, such as `.` or `)`.
    Stop,
    StopAndSpace,
}

pub struct Scanner<'a> {
    rest: &'a str,
    layout: &'a Layout,
    letters: &'a [Option<char>],
    gap: Gap,
    tokens: Vec<(Gap, Token<'a>)>,
}

impl<'a> Scanner<'a> {
    /// Splits `line` into tokens. Its full-width characters, except `、`, must already be in ASCII.
    pub fn scan(
        line: &'a str,
        layout: &'a Layout,
        letters: &'a [Option<char>],
    ) -> Result<Vec<(Gap, Token<'a>)>, NotationError> {
        let mut scanner =
            Self { rest: line, layout, letters, gap: Gap::Nothing, tokens: Vec::new() };
        while let Some(c) = scanner.rest.chars().next() {
            match c {
                '0'..='9' => scanner.number(),
                'a'..='z' | 'A'..='Z' => scanner.word()?,
                _ => scanner.sign(c)?,
            }
        }
        Ok(scanner.tokens)
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (run, rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    fn push(&mut self, token: Token<'a>) {
        self.tokens.push((std::mem::replace(&mut self.gap, Gap::Nothing), token));
    }

    fn last(&self) -> Option<Token<'a>> {
        self.tokens.last().map(|&(_, token)| token)
    }

    fn follows_a_direction(&self) -> bool {
        matches!(self.last(), Some(Token::Direction { .. }))
    }

    fn unknown(&self, word: &str) -> NotationError {
        NotationError::Word { word: Plain::quote(&text::fold(word)), first: self.tokens.is_empty() }
    }

    fn number(&mut self) {
        let digits = self.take(|c| c.is_ascii_digit());
        let is_distance = self.follows_a_direction() && self.unit();
        self.push(if is_distance { Token::Distance(digits) } else { Token::Number(digits) });
    }

    /// Consumes a unit such as "cells" or 格, and returns whether there was one.
    fn unit(&mut self) -> bool {
        let rest = self.rest.trim_start();
        let word = leading_word(rest);
        let is_english =
            UNITS.iter().any(|unit| word.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(unit));
        // Without a piece before it, 上一步 means "go back".
        let signs: &[char] = if self.tokens.len() > 1 { &['格', '步', '次'] } else { &['格'] };
        let after = if is_english { Some(&rest[word.len()..]) } else { rest.strip_prefix(signs) };
        after.map(|after| self.rest = after).is_some()
    }

    fn word(&mut self) -> Result<(), NotationError> {
        let word = self.take(|c| c.is_ascii_alphabetic());
        if let Some(direction) = direction_word(word) {
            self.push(Token::Direction { direction, is_terse: false });
        } else if FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word)) {
        } else if word.eq_ignore_ascii_case("step")
            && self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            self.take(char::is_whitespace);
            self.take(|c| c.is_ascii_digit());
        } else if let Some(piece) = self.lettered(word)? {
            self.push(Token::Lettered(piece));
            self.directions(&word[1..]);
        } else if !self.directions(word) {
            return Err(self.unknown(word));
        }
        Ok(())
    }

    /// Adds a direction for each letter of `word`, if all are direction letters. Returns whether
    /// they are.
    fn directions(&mut self, word: &str) -> bool {
        let is_terse = self.gap == Gap::Nothing || self.tokens.is_empty();
        let are_letters = word.chars().all(|letter| direction_letter(letter).is_some());
        for direction in word.chars().filter(|_| are_letters).filter_map(direction_letter) {
            self.push(Token::Direction { direction, is_terse });
        }
        are_letters
    }

    /// Returns the piece whose letter begins `word`. A letter that is also a direction is a piece
    /// only where what follows shows it.
    fn lettered(&self, word: &str) -> Result<Option<PieceId>, NotationError> {
        let are_letters =
            |word: &str| word.chars().all(|letter| direction_letter(letter).is_some());
        let needs_direction =
            matches!(self.last(), Some(Token::Number(_) | Token::Glyph(_) | Token::Lettered(_)));
        let Some(letter) = word.chars().next() else { return Ok(None) };
        if self.letters.is_empty()
            || !are_letters(&word[1..])
            || (needs_direction && self.gap < Gap::Stop)
        {
            return Ok(None);
        }
        let written = |letter: char| {
            let mut pieces = self.layout.pieces().zip(self.letters);
            pieces.find_map(|((id, _), &own)| (own == Some(letter)).then_some(id))
        };
        let exact = written(letter);
        let piece = exact
            .or_else(|| written(letter.to_ascii_uppercase()))
            .or_else(|| written(letter.to_ascii_lowercase()));
        let after = self.rest.trim_start_matches([' ', ',', ':']);
        let next = if word.len() > 1 { &word[1..] } else { leading_word(after) };
        let is_spelt_out = word.len() == 1
            && (direction_word(next).is_some()
                || after.starts_with(|c| direction_sign(c).is_some()));
        if direction_letter(letter).is_none() || is_spelt_out {
            Ok(piece)
        } else if exact.is_none() || next.is_empty() || !are_letters(next) {
            Ok(None)
        } else if letter.is_ascii_uppercase() && next.bytes().all(|byte| byte.is_ascii_lowercase())
        {
            Ok(exact)
        } else if word.len() == 1 && self.tokens.is_empty() {
            Err(NotationError::PieceOrDirection(letter))
        } else {
            Ok(None)
        }
    }

    fn sign(&mut self, c: char) -> Result<(), NotationError> {
        let (whole, (sign, rest)) = (self.rest, self.rest.split_at(c.len_utf8()));
        self.rest = rest;
        let (simple, is_numeral) =
            (text::simplified(c), |c| NUMERALS.contains(c) || "两兩".contains(c));
        if c.is_whitespace() {
            self.gap =
                if self.gap == Gap::Stop { Gap::StopAndSpace } else { self.gap.max(Gap::Space) };
        } else if ",;".contains(c) {
            self.gap = self.gap.max(Gap::Comma);
        } else if ".、:)]".contains(c) {
            self.gap = self.gap.max(Gap::Stop);
        } else if let Some(direction) = direction_sign(c) {
            self.push(Token::Direction { direction, is_terse: false });
        } else if let Some(glyph) = glyph(c, self.layout) {
            if !self.is_repeat(c, glyph) {
                self.push(Token::Glyph(glyph));
            }
        } else if FILLER_SIGNS.contains(simple) || c == '後' {
        } else if is_numeral(c) && self.follows_a_direction() {
            self.unit();
            self.push(Token::Distance(sign));
        } else if c == '第'
            && let Some((_, after)) = rest.split_once('步').filter(|(number, _)| {
                number.chars().all(|c| c.is_ascii_digit() || is_numeral(c) || " 十百".contains(c))
            })
        {
            self.rest = after;
        } else {
            return Err(self.unknown(whole.split_whitespace().next().unwrap_or(sign)));
        }
        Ok(())
    }

    /// Returns whether a character names the same piece as the token before it, as in `6兵` and
    /// `曹操`.
    fn is_repeat(&self, written: char, glyph: char) -> bool {
        match self.last() {
            Some(Token::Glyph(previous)) => previous == glyph && written != glyph,
            Some(Token::Number(number)) if self.gap == Gap::Nothing => {
                let piece = number.parse().ok().and_then(|number| self.layout.numbered(number));
                piece.is_some_and(|id| self.layout.piece(id).label.glyph == Some(glyph))
            }
            _ => false,
        }
    }
}

/// Returns the value of a [`Token::Distance`], or of a number.
pub fn value(written: &str) -> Option<usize> {
    let numeral = || NUMERALS.chars().position(|numeral| written.starts_with(numeral));
    written
        .parse()
        .ok()
        .or_else(|| if written.starts_with(['两', '兩']) { Some(2) } else { Some(numeral()? + 1) })
}

fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len())]
}

fn direction_word(word: &str) -> Option<Direction> {
    let index =
        DIRECTION_WORDS.iter().position(|(english, _)| english.eq_ignore_ascii_case(word))?;
    Some(Direction::ALL[index])
}

fn direction_sign(sign: char) -> Option<Direction> {
    Some(Direction::ALL[DIRECTION_WORDS.iter().position(|(_, signs)| signs.contains(sign))?])
}

fn direction_letter(letter: char) -> Option<Direction> {
    Direction::from_letter(letter.to_ascii_lowercase())
}

/// Returns the glyph that `c` stands for, if it is on this board or is one of the classic's
/// characters.
fn glyph(c: char, layout: &Layout) -> Option<char> {
    let is_known =
        |glyph: &char| layout.pieces().any(|(_, piece)| piece.label.glyph == Some(*glyph));
    let general = numbering::general(c);
    let classic = CLASSIC_GLYPHS.into_iter().find(|&glyph| glyph == general);
    Some(c).filter(|&c| text::is_han(c)).filter(is_known).or(classic)
}
