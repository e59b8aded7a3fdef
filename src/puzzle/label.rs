//! What players call the pieces.

use std::fmt;

/// A piece's number, and the character drawn beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub number: u8,
    pub glyph: Option<char>,
}

impl Label {
    pub fn character(self) -> Option<&'static Character> {
        CHARACTERS.iter().find(|character| Some(character.glyph) == self.glyph)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.glyph.map_or(Ok(()), |glyph| write!(f, "{glyph}"))
    }
}

#[derive(Debug)]
pub struct Character {
    pub glyph: char,
    pub name_zh: &'static str,
    pub name_en: &'static str,
}

/// The classic's ten pieces, by number.
pub const CHARACTERS: [Character; 10] = [
    character('曹', "曹操", "Cao Cao"),
    character('张', "张飞", "Zhang Fei"),
    character('关', "关羽", "Guan Yu"),
    character('赵', "赵云", "Zhao Yun"),
    character('黄', "黄忠", "Huang Zhong"),
    character('马', "马超", "Ma Chao"),
    character('兵', "兵", "soldier"),
    character('卒', "卒", "soldier"),
    character('勇', "勇", "soldier"),
    character('士', "士", "soldier"),
];

const fn character(glyph: char, name_zh: &'static str, name_en: &'static str) -> Character {
    Character { glyph, name_zh, name_en }
}
