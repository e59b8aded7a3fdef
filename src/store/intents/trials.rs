//! Opening, keeping and closing a player's one attempt.

use super::{Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::model::{
    GameId, League, Letter, PlayerId, PuzzleRating, RatingChange, Run, Stake, Trace, Trial,
};
use crate::store::{StoreError, rows};

/// Why there is no trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// As many challenges as may wait are waiting already.
    TooManyChallenges,
    NoChallenge,
}

/// Its outcome is the trial to play, which is an earlier one if that is still open.
pub struct OpenTrial {
    pub player: PlayerId,
    pub trial: Trial,
}

impl Intent for OpenTrial {
    type Outcome = Result<Trial, Declined>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        let (player, mut trial) = (self.player, self.trial.clone());
        if let Some(open) = transaction.resume_trial(player).await? {
            return Ok(Ok(open));
        }
        transaction.note_visit(player, None, trial.dealt_at).await?;
        match &mut trial.stake {
            Stake::Puzzle { league, before, .. } => {
                *league = transaction.league(player).await?;
                *before = transaction.puzzle_rating(player, *league).await?;
            }
            Stake::Challenge { rival } => {
                if !transaction.has_room_to_challenge(player, rival.id, trial.dealt_at).await? {
                    return Ok(Err(Declined::TooManyChallenges));
                }
            }
            Stake::Answer { .. } => {}
        }
        transaction.add_trial(player, &trial).await?;
        Ok(Ok(trial))
    }
}

/// Keeps a trial as it stands, unless it has been closed.
pub struct KeepTrial {
    pub player: PlayerId,
    pub trial: Trial,
    /// A puzzle counts as lost from then on, unless the player comes back to it.
    pub left_at: Option<Timestamp>,
}

impl Intent for KeepTrial {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, trial, left_at } = self;
        let keep = sql!(
            "UPDATE trials SET trial = $3 WHERE player = $1 AND id = $2",
            player.0,
            trial.id.0,
            json(trial)?
        );
        if transaction.execute(keep).await?
            && let (Some(at), Stake::Puzzle { .. }) = (*left_at, &trial.stake)
        {
            transaction.rate_puzzle(*player, trial, None, at).await?;
        }
        Ok(())
    }
}

/// Settles what a trial was played for. With no `run`, it was given up.
pub struct CloseTrial {
    pub player: PlayerId,
    pub id: GameId,
    pub run: Option<Run>,
    pub trace: Trace,
    pub at: Timestamp,
}

impl CloseTrial {
    pub fn given_up(player: PlayerId, id: GameId, at: Timestamp) -> Self {
        Self { player, id, run: None, trace: Trace::default(), at }
    }
}

#[derive(Debug, Default)]
pub struct Closed {
    pub rating: Option<RatingChange>,
    /// Stored already, and worth passing to those who are here.
    pub letters: Vec<Letter>,
}

impl Intent for CloseTrial {
    type Outcome = Closed;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Closed, StoreError> {
        let Self { player, id, run, at, .. } = *self;
        let close = sql!(
            "DELETE FROM trials WHERE player = $1 AND id = $2 RETURNING trial",
            player.0,
            id.0
        );
        let trial = transaction.fetch(close, rows::json::<Trial>).await?.pop();
        let Some((trial, (account, _))) = trial.zip(transaction.player(player).await?) else {
            return Ok(Closed::default());
        };
        match trial.stake.clone() {
            Stake::Puzzle { .. } => {
                let rating = transaction.rate_puzzle(player, &trial, run, at).await?;
                Ok(Closed { rating, ..Closed::default() })
            }
            Stake::Challenge { rival } => {
                transaction.send_challenge(account, rival, trial, self).await
            }
            Stake::Answer { challenger, run: first, .. } => {
                let sides = [(challenger, Some(first)), (account, run)];
                transaction.end_duel(sides, trial.board.optimum.moves, at).await
            }
        }
    }
}

impl Transaction<'_> {
    pub(super) async fn add_trial(
        &mut self,
        player: PlayerId,
        trial: &Trial,
    ) -> Result<(), StoreError> {
        let add = sql!(
            "INSERT INTO trials (player, id, board_group, dealt_at, trial) VALUES ($1, $2, $3, $4, $5)",
            player.0,
            trial.id.0,
            trial.board.group.0,
            trial.dealt_at.0,
            json(trial)?
        );
        self.execute(add).await.map(drop)
    }

    async fn open_trial(&mut self, player: PlayerId) -> Result<Option<Trial>, StoreError> {
        let query = sql!("SELECT trial FROM trials WHERE player = $1", player.0);
        Ok(self.fetch(query, rows::json).await?.pop())
    }

    /// It holds the rating from before it, and would bring that back.
    pub(super) async fn drop_open_puzzle(&mut self, player: PlayerId) -> Result<(), StoreError> {
        if let Some(Trial { stake: Stake::Puzzle { .. }, .. }) = self.open_trial(player).await? {
            self.execute(sql!("DELETE FROM trials WHERE player = $1", player.0)).await?;
        }
        Ok(())
    }

    /// The player's open trial. Any loss that leaving it had cost them is given back.
    pub(super) async fn resume_trial(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<Trial>, StoreError> {
        let trial = self.open_trial(player).await?;
        if let Some(Trial { stake: Stake::Puzzle { league, before, .. }, .. }) = trial {
            self.keep_puzzle_rating(player, league, before).await?;
        }
        Ok(trial)
    }

    /// A person's run that is too fast is rated among the programs.
    async fn rate_puzzle(
        &mut self,
        player: PlayerId,
        trial: &Trial,
        run: Option<Run>,
        at: Timestamp,
    ) -> Result<Option<RatingChange>, StoreError> {
        let Stake::Puzzle { difficulty, mut league, mut before } = trial.stake else {
            return Ok(None);
        };
        let (optimum, moves) = (trial.board.optimum.moves, run.map(|run| run.moves));
        let rated = |old: PuzzleRating| old.after(difficulty, optimum, moves, at);
        if league == League::People && run.is_some_and(|run| run.is_too_fast) {
            // A loss still stands, or pasting in idle moves would be a way out of one.
            let own = before.map(|old| std::cmp::min_by_key(old, rated(old), |own| own.rating));
            self.keep_puzzle_rating(player, league, own).await?;
            league = League::Programs;
            before = self.puzzle_rating(player, league).await?;
        }
        let before = before.unwrap_or(PuzzleRating::newcomer(at));
        let after = rated(before);
        self.keep_puzzle_rating(player, league, Some(after)).await?;
        Ok(Some(RatingChange { before: before.shown(), after: after.shown() }))
    }
}
