//! Finds levels by what a player types.

use std::collections::HashMap;
use std::sync::Arc;

use super::level::Level;
use super::lineup::Replacement;
use crate::model::LevelId;
use crate::text::{self, Plain};

/// Nothing in a pack answers to these without the pack's id, as `play` and `top` have them.
const COMMAND_WORDS: [&str; 8] =
    ["all", "contest", "daily", "dailyeasy", "puzzle", "race", "sprint", "steps"];

#[derive(Default)]
pub struct Index {
    ids: HashMap<LevelId, Arc<Level>>,
    /// By the letters of each name, in order.
    names: Vec<(String, Arc<Level>)>,
}

impl Index {
    /// A built-in level that has been replaced lends its id and names to the level in its place.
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

    /// The level with this id, or else all with this English or Chinese name. Copies of one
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

    /// The one level that `typed` names.
    pub fn find(&self, typed: &str) -> Option<&Arc<Level>> {
        if let [level] = self.matches(typed)[..] { Some(level) } else { None }
    }
}

/// What is compared of a name: not its case, spacing, punctuation or script.
pub fn letters(name: &str) -> String {
    text::keyword(name).chars().filter(|c| c.is_alphanumeric()).collect()
}
