//! Finds levels by what a player types.

use std::collections::HashMap;
use std::sync::Arc;

use super::level::Level;
use super::lineup::Replacement;
use crate::model::LevelId;
use crate::text::{self, Plain};

/// Words that `play` and `top` reserve. A level in a pack with such a name is found only with the pack's
/// id.
const COMMAND_WORDS: [&str; 8] =
    ["all", "contest", "daily", "dailyeasy", "puzzle", "race", "sprint", "steps"];

#[derive(Default)]
pub struct Index {
    ids: HashMap<LevelId, Arc<Level>>,
    /// Each level under the [`letters`] of each of its names, sorted.
    names: Vec<(String, Arc<Level>)>,
}

impl Index {
    /// Indexes `levels`. The id and names of a replaced built-in level lead to its replacement.
    pub fn new(levels: &[Arc<Level>], replacements: &[Replacement]) -> Self {
        let ids = levels.iter().map(|level| (level.id.clone(), Arc::clone(level)));
        let mut index = Self { ids: ids.collect(), names: Vec::new() };
        let aliases = replacements.iter().map(|Replacement { built_in, own }| (built_in, own));
        for (level, offered) in levels.iter().zip(levels).chain(aliases) {
            let (pack, stem) = level.id.split();
            let is_free = |name: &String| {
                let is_taken = || name.parse::<u64>().is_ok() || COMMAND_WORDS.contains(&&**name);
                !name.is_empty() && (pack.is_none() || !is_taken())
            };
            let names = level.name.iter().chain(&level.name_zh).map(Plain::as_str);
            let names = names.chain([stem]).chain(pack.map(|_| level.id.as_str()));
            let names = names.map(letters).filter(is_free);
            index.names.extend(names.map(|name| (name, Arc::clone(offered))));
        }
        index.names.sort_by(|(a, _), (b, _)| a.cmp(b));
        index.names.dedup_by(|a, b| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1));
        index
    }

    pub fn with_id(&self, typed: &str) -> Option<&Arc<Level>> {
        self.ids.get(&*text::fold(typed.trim()))
    }

    /// Returns the level with this id, or else all with this English or Chinese name. Copies of one
    /// position count as one.
    pub fn matches(&self, typed: &str) -> Vec<&Arc<Level>> {
        if let Some(level) = self.with_id(typed) {
            return vec![level];
        }
        let wanted = letters(typed);
        let from = &self.names[self.names.partition_point(|(name, _)| *name < wanted)..];
        let named = from.iter().take_while(|(name, _)| *name == wanted);
        let mut levels: Vec<_> = named.map(|(_, level)| level).collect();
        if levels.windows(2).all(|pair| pair[0].key() == pair[1].key()) {
            levels.truncate(1);
        }
        levels
    }

    /// Returns the level that `typed` names, or `None` if it names none or several.
    pub fn find(&self, typed: &str) -> Option<&Arc<Level>> {
        if let [level] = self.matches(typed)[..] { Some(level) } else { None }
    }
}

/// Normalises a name for comparison, ignoring case, spacing, punctuation and script.
pub fn letters(name: &str) -> String {
    text::keyword(name).chars().filter(|c| c.is_alphanumeric()).collect()
}
