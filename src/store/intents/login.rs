//! Returning to a name.

use super::saves::Overwrite;
use super::{Intent, Transaction};
use crate::clock::Timestamp;
use crate::model::{
    Account, Attempt, Credential, Epoch, FairPlay, HeldSprint, KeyHash, League, Lists, PlayerId,
    Preferences, RaceId, Save, Slot,
};
use crate::store::{StoreError, reads};

/// Joins what a session has won, and the help it has had, to a name's. Being in the queue, it sees
/// every mark and game that an earlier session left there. It has no outcome if the key is not the
/// player's any more.
pub struct LogIn {
    pub player: PlayerId,
    /// A guest has none.
    pub key: Option<KeyHash>,
    /// Who the session was until now.
    pub from: Account,
    pub from_epoch: Epoch,
    pub fair_play: FairPlay,
    pub lists: Lists,
    /// A guest's unfinished game, to be saved if another is resumed.
    pub unfinished: Option<Save>,
    pub credential: Option<Credential>,
    pub at: Timestamp,
}

pub struct Arrival {
    pub account: Account,
    pub epoch: Epoch,
    pub fair_play: FairPlay,
    pub preferences: Option<Preferences>,
    pub lists: Lists,
    pub league: League,
    /// The game to resume.
    pub game: Option<Save>,
    pub aside: Vec<Save>,
    /// It comes before any other game.
    pub attempt: Option<Attempt>,
    pub race_games: Vec<(RaceId, String)>,
    pub sprint: Option<HeldSprint>,
    /// The guest's wins on layouts whose solution the name had seen.
    pub struck: usize,
}

impl Intent for LogIn {
    type Outcome = Option<Arrival>;

    async fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> Result<Option<Arrival>, StoreError> {
        let player = transaction.player(self.player).await?;
        let Some((account, _)) = player.filter(|(_, key)| *key == self.key) else {
            return Ok(None);
        };
        let mut fair_play = transaction.fair_play(self.player).await?;
        let has_had_help = !(fair_play.records().is_empty() && self.fair_play.records().is_empty());
        let (mut lists, mut struck) = (transaction.lists(self.player).await?, 0);
        if self.from.is_named || self.from.id == self.player {
            // These may be the same hints, carried to another name and back.
            fair_play.merge(&self.fair_play, self.at);
        } else {
            struck = transaction.adopt_results(self.from.id, self.player, &fair_play).await?;
            fair_play.add(&self.fair_play, self.at);
            if self.lists != Lists::default() {
                lists.add(&self.lists);
                transaction.keep_lists(self.player, &lists).await?;
            }
        }
        if !account.is_named {
            transaction.note_visit(self.player, None, self.at).await?;
        }
        if has_had_help {
            transaction.keep_fair_play(self.player, &fair_play).await?;
        }
        transaction.tie(self.player, self.credential.as_ref()).await?;

        let mut game = reads::saved(transaction.db, self.player, &Slot::in_hand()).await?;
        if let Some(unfinished) = &self.unfinished {
            game.take_if(|kept| kept.summary.moves == 0);
            if game.is_some() {
                // This one slot may go over the limit, as the player did not choose to lose a game.
                transaction.save(self.player, unfinished, Overwrite::Anything).await?;
            }
        }
        let preferences = transaction.preferences(self.player).await?;
        let league = transaction.league(self.player).await?;
        let mut aside = Vec::new();
        for slot in Slot::aside() {
            let Some(game) = reads::saved(transaction.db, self.player, &slot).await? else { break };
            aside.push(game);
        }
        let attempt = transaction.resume_attempt(self.player).await?;
        let holds = (self.from.id == self.player).then_some(self.from_epoch);
        Ok(Some(Arrival {
            account,
            epoch: transaction.raise_epoch(self.player, holds).await?,
            race_games: transaction.race_games(self.player).await?,
            sprint: transaction.take_held_sprint(self.player).await?,
            fair_play,
            preferences,
            lists,
            league,
            game,
            aside,
            attempt,
            struck,
        }))
    }
}
