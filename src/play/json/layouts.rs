//! The objects in a list of layouts.

use serde::Serialize;

use crate::formats::manifest::Manifest;
use crate::play::reply::{LevelRow, PackRow};
use crate::puzzle::Counts;
use crate::render::json::Picture;
use crate::text::Plain;

/// The page numbers and totals in the reply to `layouts`.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Paging {
    pub page: usize,
    pub pages: usize,
    /// The number of layouts on all pages together.
    pub layouts: usize,
    pub solved: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "LayoutRow"))]
pub struct LayoutJson {
    id: String,
    name: String,
    name_zh: Option<String>,
    optimal: Counts<Option<u32>>,
    /// The shortest lengths found by the solver or any player. Present only if the optimum is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    best_known: Option<Counts<Option<u32>>>,
    /// The player's fewest moves in a ranked game on this layout.
    best: Option<u32>,
    /// Whether the player has solved the layout, even with help.
    solved: bool,
    /// The moves made in the player's game in progress on this layout. Present only if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    playing: Option<u32>,
    /// The number that `play` accepts in place of the id. Boards from outside the catalog have none.
    number: Option<usize>,
    /// The pack or other set that the layout belongs to.
    pack: Option<String>,
    author: Option<String>,
    /// The starting position. Present only in replies that have pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<Box<Picture>>,
}

impl LayoutJson {
    pub fn with_picture(row: &LevelRow) -> Self {
        Self { picture: Some(Box::new(Picture::of_start(row.level.layout()))), ..row.into() }
    }
}

impl From<&LevelRow> for LayoutJson {
    fn from(LevelRow { level, number, best, is_solved, playing }: &LevelRow) -> Self {
        Self {
            id: level.id.to_string(),
            name: level.english_name().to_owned(),
            name_zh: level.name_zh.as_ref().map(Plain::to_string),
            optimal: level.optimum.counts(),
            best_known: level.optimum.best_known(),
            best: *best,
            solved: *is_solved,
            playing: *playing,
            number: *number,
            pack: level.id.split().0.map(str::to_owned),
            author: level.author.as_ref().map(Plain::to_string),
            picture: None,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "PackRow"))]
pub struct PackJson {
    id: String,
    name: Option<String>,
    name_zh: Option<String>,
    author: Option<String>,
    licence: Option<String>,
    layouts: usize,
    /// How many of the pack's layouts the player has solved.
    solved: usize,
}

impl From<&PackRow> for PackJson {
    fn from(PackRow { pack, solved, levels }: &PackRow) -> Self {
        let Manifest { name, name_zh, author, licence, .. } = &pack.manifest;
        let [name, name_zh, author, licence] =
            [name, name_zh, author, licence].map(|text| text.as_ref().map(Plain::to_string));
        Self {
            id: pack.id.to_string(),
            name,
            name_zh,
            author,
            licence,
            layouts: *levels,
            solved: *solved,
        }
    }
}
