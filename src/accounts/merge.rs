//! Moves what a guest has done to the account that they log in to.

use crate::model::{Best, FairPlay, GameId, League, LevelKey, Measure, PlayerId};
use crate::modes;
use crate::session::ParkedGames;
use crate::store::intents::Candidate;
use crate::store::rows::{self, Columns as _, SqlRow};
use crate::store::{StoreError, Transaction, games, sql};

impl Transaction<'_> {
    /// Gives `owner` the games, results, scores and messages of `guest`, and deletes the guest. Returns how
    /// many wins are not ranked, because `owner` had already seen the solution or attempted the daily.
    pub(super) async fn merge_guest(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<usize, StoreError> {
        // Most guests who log in have only just connected, and so have no rows.
        if self.player(guest).await?.is_none() {
            return Ok(0);
        }
        let take = sql!(
            "DELETE FROM results WHERE player = $1 \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, timed, program, game",
            guest.0
        );
        let read = |row: &SqlRow| Ok((rows::result(row)?, GameId(row.integer(9)?)));
        let mut results = self.fetch(take, read).await?;
        let repeated = self.demote_second_attempts(guest, owner).await?;
        let mut struck = 0;
        for (row, _) in results.extract_if(.., |(row, _)| repeated.contains(&row.ranking.level)) {
            if let (LevelKey::Daily(daily), Measure::Moves) =
                (row.ranking.level, row.ranking.measure)
            {
                self.keep_daily_repeat(owner, daily.day, row.best.at).await?;
                struck += 1;
            }
        }
        self.move_games(guest, owner).await?;
        let is_bot = self.league(owner).await? == League::Programs;
        for (row, game) in results {
            if self.was_assisted(owner, row.ranking.level, row.best, fair_play).await? {
                struck += usize::from(row.ranking.measure == Measure::Moves);
                let flag = sql!(
                    "UPDATE games SET assisted = 1 WHERE player = $1 AND id = $2",
                    owner.0,
                    game.0
                );
                self.execute(flag).await?;
            } else {
                let is_too_fast = row.best.is_program;
                let best = Best { is_program: is_too_fast || is_bot, ..row.best };
                let entry =
                    Candidate { player: owner, level: row.ranking.level, best, is_too_fast, game };
                self.record_if_better(entry, &[row.ranking.measure]).await?;
            }
        }
        modes::adopt_guest(self, guest, owner, fair_play).await?;
        // A hidden pupil does not take on what a guest has said to strangers, or it would bear the pupil's name.
        if !self
            .exists(sql!("SELECT 1 FROM pupils WHERE player = $1 AND hidden = 1", owner.0))
            .await?
        {
            self.execute(sql!(
                "UPDATE messages SET player = $2 WHERE player = $1",
                guest.0,
                owner.0
            ))
            .await?;
            self.execute(sql!(
                "UPDATE messages SET sender = $2 WHERE sender = $1",
                guest.0,
                owner.0
            ))
            .await?;
        }
        self.delete_player(guest).await?;
        Ok(struck)
    }

    /// Makes practice of a guest's games on the dailies that `owner` has attempted too, and returns those.
    async fn demote_second_attempts(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
    ) -> Result<Vec<LevelKey>, StoreError> {
        let demote = sql!(
            "UPDATE games SET kind = 'practice' WHERE player = $1 AND kind = 'daily' AND board IN \
             (SELECT board FROM games WHERE player = $2 AND slot IS NULL AND moves > 0) RETURNING board",
            guest.0,
            owner.0
        );
        self.fetch(demote, |row| row.text(0)?.parse().map_err(|_| StoreError::Malformed("games")))
            .await
    }

    /// Moves a guest's games. The owner's games in progress stay in progress, even on a layout that the
    /// guest has played since.
    async fn move_games(&mut self, guest: PlayerId, owner: PlayerId) -> Result<(), StoreError> {
        let in_progress = games::in_progress(self.db, owner, ParkedGames::MOST).await?;
        let change_hands = sql!(
            "UPDATE games SET player = $2 WHERE player = $1 AND moves > 0 \
             AND id NOT IN (SELECT id FROM games WHERE player = $2) RETURNING board, played_at",
            guest.0,
            owner.0
        );
        let read = |row: &SqlRow| Ok((row.text(0)?.parse().ok(), row.integer(1)?));
        let moved = self.fetch(change_hands, read).await?;
        for own in in_progress {
            let there = moved.iter().filter(|(board, _)| *board == Some(own.board));
            if let Some(latest) =
                there.map(|&(_, played)| played).max().filter(|&at| at >= own.played.0)
            {
                let bring_forward = sql!(
                    "UPDATE games SET played_at = $3 WHERE player = $1 AND id = $2",
                    owner.0,
                    own.id.0,
                    latest + 1
                );
                self.execute(bring_forward).await?;
            }
        }
        Ok(())
    }
}
