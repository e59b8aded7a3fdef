//! Opening, keeping and closing a player's one attempt.

use super::{Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::model::{
    Attempt, GameId, League, Message, PlayerId, PuzzleRating, RatingChange, Run, Stake, Trace,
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
pub struct OpenAttempt {
    pub player: PlayerId,
    pub attempt: Attempt,
}

impl Intent for OpenAttempt {
    type Outcome = Result<Attempt, Declined>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        let (player, mut attempt) = (self.player, self.attempt.clone());
        if let Some(open) = transaction.resume_attempt(player).await? {
            return Ok(Ok(open));
        }
        transaction.note_visit(player, None, attempt.dealt_at).await?;
        match &mut attempt.stake {
            Stake::Puzzle { league, before, .. } => {
                *league = transaction.league(player).await?;
                *before = transaction.puzzle_rating(player, *league).await?;
            }
            Stake::Challenge { rival } => {
                if !transaction.has_room_to_challenge(player, rival.id, attempt.dealt_at).await? {
                    return Ok(Err(Declined::TooManyChallenges));
                }
            }
            Stake::Answer { .. } => {}
        }
        transaction.add_attempt(player, &attempt).await?;
        Ok(Ok(attempt))
    }
}

/// Keeps a trial as it stands, unless it has been closed.
pub struct KeepAttempt {
    pub player: PlayerId,
    pub attempt: Attempt,
    /// A puzzle counts as lost from then on, unless the player comes back to it.
    pub left_at: Option<Timestamp>,
}

impl Intent for KeepAttempt {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, attempt, left_at } = self;
        let keep = sql!(
            "UPDATE trials SET trial = $3 WHERE player = $1 AND id = $2",
            player.0,
            attempt.id.0,
            json(attempt)?
        );
        if transaction.execute(keep).await?
            && let (Some(at), Stake::Puzzle { .. }) = (*left_at, &attempt.stake)
        {
            transaction.rate_puzzle(*player, attempt, None, at).await?;
        }
        Ok(())
    }
}

/// Settles what a trial was played for. With no `run`, it was given up.
pub struct CloseAttempt {
    pub player: PlayerId,
    pub id: GameId,
    pub run: Option<Run>,
    pub trace: Trace,
    pub at: Timestamp,
}

impl CloseAttempt {
    pub fn given_up(player: PlayerId, id: GameId, at: Timestamp) -> Self {
        Self { player, id, run: None, trace: Trace::default(), at }
    }
}

#[derive(Debug, Default)]
pub struct Closed {
    pub rating: Option<RatingChange>,
    /// Stored already, and worth passing to those who are here.
    pub messages: Vec<Message>,
}

impl Intent for CloseAttempt {
    type Outcome = Closed;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Closed, StoreError> {
        let Self { player, id, run, at, .. } = *self;
        let close = sql!(
            "DELETE FROM trials WHERE player = $1 AND id = $2 RETURNING trial",
            player.0,
            id.0
        );
        let attempt = transaction.fetch(close, rows::json::<Attempt>).await?.pop();
        let Some((attempt, (account, _))) = attempt.zip(transaction.player(player).await?) else {
            return Ok(Closed::default());
        };
        match attempt.stake.clone() {
            Stake::Puzzle { .. } => {
                let rating = transaction.rate_puzzle(player, &attempt, run, at).await?;
                Ok(Closed { rating, ..Closed::default() })
            }
            Stake::Challenge { rival } => {
                transaction.send_challenge(account, rival, attempt, self).await
            }
            Stake::Answer { challenger, run: first, .. } => {
                let sides = [(challenger, Some(first)), (account, run)];
                transaction.end_duel(sides, attempt.board.optimum.moves, at).await
            }
        }
    }
}

impl Transaction<'_> {
    pub(super) async fn add_attempt(
        &mut self,
        player: PlayerId,
        attempt: &Attempt,
    ) -> Result<(), StoreError> {
        let add = sql!(
            "INSERT INTO trials (player, id, board_group, dealt_at, trial) VALUES ($1, $2, $3, $4, $5)",
            player.0,
            attempt.id.0,
            attempt.board.group.0,
            attempt.dealt_at.0,
            json(attempt)?
        );
        self.execute(add).await.map(drop)
    }

    async fn open_attempt(&mut self, player: PlayerId) -> Result<Option<Attempt>, StoreError> {
        let query = sql!("SELECT trial FROM trials WHERE player = $1", player.0);
        Ok(self.fetch(query, rows::json).await?.pop())
    }

    /// It holds the rating from before it, and would bring that back.
    pub(super) async fn drop_open_puzzle(&mut self, player: PlayerId) -> Result<(), StoreError> {
        if let Some(Attempt { stake: Stake::Puzzle { .. }, .. }) = self.open_attempt(player).await?
        {
            self.execute(sql!("DELETE FROM trials WHERE player = $1", player.0)).await?;
        }
        Ok(())
    }

    /// The player's open trial. Any loss that leaving it had cost them is given back.
    pub(super) async fn resume_attempt(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<Attempt>, StoreError> {
        let attempt = self.open_attempt(player).await?;
        if let Some(Attempt { stake: Stake::Puzzle { league, before, .. }, .. }) = attempt {
            self.keep_puzzle_rating(player, league, before).await?;
        }
        Ok(attempt)
    }

    /// A person's run that is too fast is rated among the programs.
    async fn rate_puzzle(
        &mut self,
        player: PlayerId,
        attempt: &Attempt,
        run: Option<Run>,
        at: Timestamp,
    ) -> Result<Option<RatingChange>, StoreError> {
        let Stake::Puzzle { difficulty, mut league, mut before } = attempt.stake else {
            return Ok(None);
        };
        let (optimum, moves) = (attempt.board.optimum.moves, run.map(|run| run.moves));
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
