//! `pack.toml`, which says what a pack is called, how it is ordered and how its files are written.

use serde::Deserialize;

use super::source::{self, Encoding};
use super::{Convention, Format, Legend, ReadError, layout_file};
use crate::text::Plain;

const VERSION: u64 = 1;
const MAX_CREDIT_CHARS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Manifest {
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    pub author: Option<Plain>,
    pub licence: Option<Plain>,
    pub order: Option<Order>,
    /// How the boards in the folder are written.
    pub convention: Convention,
    /// The encoding of the folder's other files.
    pub encoding: Encoding,
    /// Whether the built-in levels and packs are offered. Used only in `layouts/pack.toml`.
    pub shipped: Option<bool>,
    /// The levels and packs that are not offered. Used only in `layouts/pack.toml`.
    pub hide: Vec<String>,
    /// Whether the real file is invalid and declares how boards are written, so that they cannot be
    /// read safely.
    pub is_unreadable: bool,
}

impl Manifest {
    /// Returns the manifest to use in place of the invalid `text`, when no earlier version was
    /// loaded.
    ///
    /// If `text` declares how boards are written, they could be misread without it.
    pub fn standing_in_for(text: &str) -> Self {
        let keys = ["legend", "format", "encoding"];
        let is_one =
            |line: &str| keys.iter().any(|key| line.trim_start().to_lowercase().starts_with(key));
        Self { is_unreadable: text.lines().any(is_one), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Hash, Deserialize)]
#[serde(
    untagged,
    expecting = "order must be \"difficulty\", \"file\", a list of file names, or a number for the pack's place among packs"
)]
pub enum Order {
    Rule(Rule),
    /// The files or boards that come first, in order.
    Listed(Vec<String>),
    /// The pack's rank in the list of packs.
    PackRank(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Difficulty,
    File,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u64>,
    name: Option<String>,
    name_zh: Option<String>,
    author: Option<String>,
    #[serde(alias = "license")]
    licence: Option<String>,
    order: Option<Order>,
    format: Option<Format>,
    #[serde(default)]
    legend: Legend,
    #[serde(default)]
    encoding: Encoding,
    shipped: Option<bool>,
    hide: Option<Hide>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "hide must list ids or packs, as in hide = [\"hughes\", \"cars\"]")]
enum Hide {
    One(String),
    Several(Vec<String>),
}

pub fn read(text: &str) -> Result<Manifest, ReadError> {
    let file: File =
        layout_file::parse(&source::unwrapped(&text.replace('\u{a0}', "  ")), VERSION)?;
    let credit = |raw: Option<String>| Plain::new(&raw?, MAX_CREDIT_CHARS).unless_empty();
    Ok(Manifest {
        name: file.name.as_deref().and_then(super::name),
        name_zh: file.name_zh.as_deref().and_then(super::name),
        author: credit(file.author),
        licence: credit(file.licence),
        order: file.order,
        convention: Convention { format: file.format, legend: file.legend, expects_grid: false },
        encoding: file.encoding,
        shipped: file.shipped,
        hide: match file.hide {
            None => Vec::new(),
            Some(Hide::One(entry)) => vec![entry],
            Some(Hide::Several(entries)) => entries,
        },
        is_unreadable: false,
    })
}
