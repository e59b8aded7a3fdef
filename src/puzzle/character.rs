//! The names of the characters that the classic's pieces stand for.

use super::{CLASSIC_GLYPHS, Label};

#[derive(Debug)]
pub struct Character {
    pub name_zh: &'static str,
    pub name_en: &'static str,
}

/// The character of each of [`CLASSIC_GLYPHS`], in the same order.
const CHARACTERS: [Character; 10] = [
    Character { name_zh: "曹操", name_en: "Cao Cao" },
    Character { name_zh: "张飞", name_en: "Zhang Fei" },
    Character { name_zh: "关羽", name_en: "Guan Yu" },
    Character { name_zh: "赵云", name_en: "Zhao Yun" },
    Character { name_zh: "黄忠", name_en: "Huang Zhong" },
    Character { name_zh: "马超", name_en: "Ma Chao" },
    Character { name_zh: "兵", name_en: "soldier" },
    Character { name_zh: "卒", name_en: "soldier" },
    Character { name_zh: "勇", name_en: "soldier" },
    Character { name_zh: "士", name_en: "soldier" },
];

impl Label {
    pub fn character(self) -> Option<&'static Character> {
        let index = CLASSIC_GLYPHS.iter().position(|&glyph| Some(glyph) == self.glyph)?;
        Some(&CHARACTERS[index])
    }
}
