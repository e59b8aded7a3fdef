//! The players who are online, indexed by id, by name, and in the order of `who`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::online::OnlinePlayer;
use crate::model::{Account, Name, NameKey, PlayerId};

#[derive(Default)]
pub(super) struct Directory {
    by_id: HashMap<PlayerId, SortKey>,
    by_name: BTreeSet<(NameKey, PlayerId)>,
    in_order: BTreeMap<SortKey, Arc<OnlinePlayer>>,
    /// How many of the players are at this server.
    own: usize,
}

/// Orders players by name, with guests last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    is_guest: bool,
    name: Name,
    id: PlayerId,
}

impl Directory {
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn own(&self) -> usize {
        self.own
    }

    pub fn get(&self, id: PlayerId) -> Option<&Arc<OnlinePlayer>> {
        self.in_order.get(self.by_id.get(&id)?)
    }

    pub fn called(&self, name: NameKey) -> Option<&Arc<OnlinePlayer>> {
        let first = (name, PlayerId(i64::MIN));
        let (_, id) = self.by_name.range(&first..).next().filter(|(found, _)| *found == first.0)?;
        self.get(*id)
    }

    /// Iterates over the players in the order of `who`.
    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Arc<OnlinePlayer>)> {
        self.in_order.iter().map(|(key, online)| (key.id, online))
    }

    /// Lists a player, and returns the earlier entry that this replaces.
    pub fn insert(
        &mut self,
        account: &Account,
        online: Arc<OnlinePlayer>,
    ) -> Option<Arc<OnlinePlayer>> {
        let Account { id, name, is_named } = account.clone();
        let earlier = self.remove(id);
        self.by_name.insert((name.key(), id));
        let key = SortKey { is_guest: !is_named, name, id };
        self.by_id.insert(id, key.clone());
        self.own += usize::from(online.home.is_none());
        self.in_order.insert(key, online);
        earlier
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Arc<OnlinePlayer>> {
        let key = self.by_id.remove(&id)?;
        self.by_name.remove(&(key.name.key(), id));
        self.in_order.remove(&key).inspect(|online| self.own -= usize::from(online.home.is_none()))
    }
}
