//! Games kept on the server for a named player.

use std::sync::Arc;
use std::time::Duration;

use super::play::Play;
use super::{Answer, Body, Refusal, SaveRow, Session};
use crate::catalog::{Kind, Level, LevelId};
use crate::clock;
use crate::formats::{self, Document, save};
use crate::store::{BoardId, Change, SavedGame, StoreError};
use crate::text::{self, Plain};

pub const MAX_SAVES: usize = 20;
const MAX_SLOT_CHARS: usize = 20;

/// The name of a save. It is only ever a value in the database, never a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot(String);

impl Slot {
    pub fn new(typed: &str) -> Option<Self> {
        let name = text::fold(typed.trim()).into_owned();
        let is_allowed = |c: char| text::is_word_character(c, "-_");
        (name.chars().all(is_allowed) && (1..=MAX_SLOT_CHARS).contains(&name.chars().count()))
            .then_some(Self(name))
    }

    fn usual() -> Self {
        Self("1".to_owned())
    }

    /// Where the game in hand is kept between connections. No player can name it.
    fn current() -> Self {
        Self(String::new())
    }

    /// Where a guest's unfinished game goes when logging in brings back another.
    fn displaced() -> Self {
        Self("before-login".to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Session {
    fn saved(&self, play: &Play, slot: Slot) -> Change {
        let game = SavedGame {
            slot: slot.0,
            game_id: play.id,
            layout: play.level.id.to_string(),
            board: play.level.board(),
            has_hints: play.level.hints,
            is_assisted: play.is_assisted,
            moves: play.game.counts().moves,
            millis: clock::millis(play.time(self.now)),
            at: self.now,
        };
        Change::Save { player: self.account.id, game, text: save::write(&play.game) }
    }

    /// The player's saves, newest first, once their pending writes have landed.
    async fn slots(&self) -> Result<Vec<SavedGame>, Refusal> {
        self.named()?;
        self.services
            .leaderboard
            .keep(self.account.id, Vec::new())
            .await?
            .if_durable()
            .ok_or(Refusal::Storage)?;
        let mut saves = self.services.store.saves(self.account.id).await?;
        saves.retain(|game| game.slot != Slot::current().0);
        Ok(saves)
    }

    pub(super) async fn save(&self, slot: Option<Slot>) -> Answer {
        let slot = slot.unwrap_or_else(Slot::usual);
        let saves = self.slots().await?;
        let is_replacing = saves.iter().any(|game| game.slot == slot.0);
        if saves.len() >= MAX_SAVES && !is_replacing {
            return Err(Refusal::SavesFull);
        }
        let change = self.saved(&self.play, slot.clone());
        let is_durable = self.keep(change).await?.is_durable;
        Ok(Body::Saved { slot, is_replacing, is_durable }.into())
    }

    pub(super) async fn list_saves(&self) -> Answer {
        let row = |game: SavedGame| SaveRow {
            slot: Plain::quote(&game.slot),
            layout: Plain::new(&game.layout, 40),
            moves: game.moves,
            is_assisted: game.is_assisted,
            day: game.at.day(),
        };
        Ok(Body::Saves(self.slots().await?.into_iter().map(row).collect()).into())
    }

    /// With no slot named, the usual one, or failing that the newest.
    pub(super) async fn load(&mut self, slot: Option<Slot>) -> Answer {
        let saves = self.slots().await?;
        let wanted = slot.clone().unwrap_or_else(Slot::usual);
        let found = saves
            .iter()
            .find(|game| game.slot == wanted.0)
            .or(saves.first().filter(|_| slot.is_none()));
        let play = self.restore(found.ok_or(Refusal::NoSuchSave)?).await?;
        self.begin(play);
        Ok(self.with_game(Body::Loaded))
    }

    async fn restore(&self, saved: &SavedGame) -> Result<Play, Refusal> {
        let malformed = || StoreError::Malformed("saves");
        let text = self.services.store.saved_text(self.account.id, &saved.slot).await?;
        let mut document = formats::read(&text).map_err(|_| malformed())?;
        let stored = document.game.take().ok_or_else(malformed)?;
        let level = self.level_for(saved, document).await?;
        // The level may have been lettered afresh, but its pieces count the same.
        let game = save::replay(Arc::clone(level.layout()), stored.path(), &stored.redoable())
            .map_err(|_| malformed())?;
        let mut play = Play::new(level).resumed(game);
        play.id = saved.game_id;
        play.is_assisted = saved.is_assisted || (self.play.id == play.id && self.play.is_assisted);
        play.began = (saved.moves > 0)
            .then(|| self.now - Duration::from_millis(saved.millis.unsigned_abs()));
        Ok(play)
    }

    /// A game finishes on the layout it began with, even if that has gone. An old daily is practice.
    async fn level_for(
        &self,
        saved: &SavedGame,
        document: Document,
    ) -> Result<Arc<Level>, Refusal> {
        let snapshot = self.services.catalog.snapshot();
        let same = snapshot.levels.iter().filter(|level| level.board() == saved.board);
        let offered = match saved.board {
            Some(BoardId::Daily(day)) if day == self.now.day() => {
                self.services.dailies.dealt(day).await?
            }
            _ => same.max_by_key(|level| level.id.as_str() == saved.layout).cloned(),
        };
        if let Some(level) = offered {
            return Ok(level);
        }
        let level = match saved.board {
            Some(BoardId::Layout(_)) => Level::new(
                LevelId::known(&saved.layout),
                Kind::Listed,
                Document { hints: saved.has_hints, ..document },
            ),
            _ => Level::practice(document),
        };
        level.appraise(&self.services.analysis).await;
        Ok(Arc::new(level))
    }

    /// Keeps a named player's game for their next login.
    pub(super) async fn keep_current(&self) {
        if !self.account.is_named {
            return;
        }
        let change = if self.play.game.is_solved() {
            Change::DeleteSave { player: self.account.id, slot: Slot::current().0 }
        } else {
            self.saved(&self.play, Slot::current())
        };
        if self.keep(change).await.is_err() {
            tracing::warn!(name = %self.account.name, "the game in hand could not be kept");
        }
    }

    /// Brings back the game kept at the last disconnect, and says whether there was one. A guest's
    /// unfinished game moves to a save of its own, whose slot is given too.
    pub(super) async fn resume(
        &mut self,
        was_guest: bool,
    ) -> Result<(bool, Option<Slot>), Refusal> {
        let is_under_way = self.play.game.counts().moves > 0 && !self.play.game.is_solved();
        let saves = self.services.store.saves(self.account.id).await?;
        let is_worth_it = |game: &&SavedGame| game.moves > 0 || !(is_under_way && was_guest);
        let Some(current) =
            saves.iter().find(|game| game.slot == Slot::current().0).filter(is_worth_it)
        else {
            return Ok((false, None));
        };
        let play = self.restore(current).await?;
        let mut displaced = None;
        if is_under_way && was_guest {
            // This one slot may go over the limit, as the player did not choose to lose a game.
            self.keep(self.saved(&self.play, Slot::displaced())).await?;
            displaced = Some(Slot::displaced());
        }
        self.begin(play);
        Ok((true, displaced))
    }
}
