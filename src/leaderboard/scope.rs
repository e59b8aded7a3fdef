//! Whose results a ranking is made of.

use std::borrow::Cow;
use std::sync::Arc;

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use crate::model::{Club, PlayerId};

/// Who is looking at a ranking, and the club that it is narrowed to, if any.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub viewer: Option<PlayerId>,
    pub club: Option<Arc<Club>>,
}

impl Scope {
    /// Returns the `public` ranking, or else ranks the club's members by their `key`. A club is small, so its
    /// rankings are made when they are asked for.
    pub fn narrow<'a>(
        &self,
        players: &Players,
        public: Option<&'a Ranking>,
        key: impl Fn(PlayerId, &RankedPlayer) -> Option<RankKey>,
    ) -> Cow<'a, Ranking> {
        let Some(club) = &self.club else { return public.map(Cow::Borrowed).unwrap_or_default() };
        let keys: Vec<_> =
            club.members.keys().filter_map(|id| key(*id, players.get(id)?)).collect();
        Cow::Owned(keys.into())
    }
}
