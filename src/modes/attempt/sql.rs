//! Opening, keeping and closing a player's one attempt.

use super::{Attempt, Run, Stake};
use crate::clock::Timestamp;
use crate::model::{GameId, Message, PlayerId, RatingChange};
use crate::modes::challenge::{Acceptance, Challenge, ChallengeRefusal, Trace};
use crate::modes::puzzle::PuzzleStake;
use crate::presence::Presence;
use crate::store::games::{self, Lookup};
use crate::store::rows::{self, Columns};
use crate::store::{Intent, Scope, Store, StoreError, Transaction, sql, to_json};

/// Opens an attempt. The outcome is the attempt to play, which is an earlier one if that is still open.
pub struct OpenAttempt {
    pub player: PlayerId,
    pub attempt: Attempt,
}

impl Intent for OpenAttempt {
    type Outcome = Result<Attempt, ChallengeRefusal>;

    fn scope(&self) -> Scope {
        self.attempt.stake.scope(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        let (player, mut attempt) = (self.player, self.attempt.clone());
        if let Some(open) = transaction.resume_attempt(player).await? {
            return Ok(Ok(open));
        }
        transaction.note_visit(player, None, attempt.dealt_at).await?;
        match &mut attempt.stake {
            Stake::Puzzle(PuzzleStake { league, before, board, .. }) => {
                if let Some(board) = *board {
                    transaction.note_puzzle_board(player, board).await?;
                }
                *league = transaction.league(player).await?;
                *before = transaction.puzzle_rating(player, *league).await?;
            }
            Stake::Challenge(Challenge { rival }) => {
                if !transaction.has_room_to_challenge(player, rival.id, attempt.dealt_at).await? {
                    return Ok(Err(ChallengeRefusal::TooMany));
                }
            }
            Stake::Acceptance(_) => {}
        }
        transaction.add_attempt(player, &attempt).await?;
        Ok(Ok(attempt))
    }
}

/// Stores an attempt's trace, unless it has been closed.
pub struct KeepAttempt {
    pub player: PlayerId,
    pub attempt: Attempt,
    /// When the player disconnected. A puzzle counts as lost from then on, unless they come back to it.
    pub left_at: Option<Timestamp>,
}

impl Intent for KeepAttempt {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, attempt, left_at } = self;
        let keep = sql!(
            "UPDATE attempts SET attempt = $3 WHERE player = $1 AND id = $2",
            player.0,
            attempt.id.0,
            to_json(attempt)?
        );
        if transaction.execute(keep).await?
            && let (Some(at), Stake::Puzzle(stake)) = (*left_at, &attempt.stake)
        {
            transaction.rate_puzzle(*player, stake, &attempt.board, None, at).await?;
        }
        Ok(())
    }
}

/// Closes an attempt and settles its stake. `run` is `None` if the attempt was given up.
pub struct CloseAttempt {
    pub player: PlayerId,
    pub id: GameId,
    pub run: Option<Run>,
    pub trace: Trace,
    pub at: Timestamp,
    /// The [scope](Stake::scope) of the attempt's stake, or `Everything` if that is not known.
    pub scope: Scope,
}

impl CloseAttempt {
    pub fn given_up(player: PlayerId, id: GameId, at: Timestamp, scope: Scope) -> Self {
        Self { player, id, run: None, trace: Trace::default(), at, scope }
    }
}

impl Stake {
    /// Returns whose rows are written when `player` opens or closes an attempt with this stake.
    pub fn scope(&self, player: PlayerId) -> Scope {
        match self {
            Self::Puzzle(_) => Scope::of(player),
            Self::Challenge(Challenge { rival })
            | Self::Acceptance(Acceptance { challenger: rival, .. }) => {
                Scope::of_both(player, rival.id)
            }
        }
    }
}

/// The outcome of [`CloseAttempt`].
#[derive(Debug, Default)]
pub struct Closed {
    pub rating: Option<RatingChange>,
    /// The messages to deliver to players who are online. They need no further write.
    pub messages: Vec<Message>,
}

impl Closed {
    /// Passes each message to its recipient, if they are online.
    pub fn deliver(&self, presence: &Presence) {
        for message in &self.messages {
            presence.deliver(message.clone());
        }
    }
}

impl Intent for CloseAttempt {
    type Outcome = Closed;

    fn scope(&self) -> Scope {
        self.scope
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Closed, StoreError> {
        let Self { player, id, run, at, .. } = *self;
        let close = sql!(
            "DELETE FROM attempts WHERE player = $1 AND id = $2 RETURNING attempt",
            player.0,
            id.0
        );
        let attempt = transaction.fetch(close, rows::json::<Attempt>).await?.pop();
        let Some((attempt, (account, _))) = attempt.zip(transaction.player(player).await?) else {
            return Ok(Closed::default());
        };
        match attempt.stake.clone() {
            Stake::Puzzle(stake) => {
                let rating =
                    transaction.rate_puzzle(player, &stake, &attempt.board, run, at).await?;
                Ok(Closed { rating: Some(rating), ..Closed::default() })
            }
            Stake::Challenge(Challenge { rival }) => {
                transaction.send_challenge(account, rival, attempt, self).await
            }
            Stake::Acceptance(Acceptance { challenger, run: first, game, .. }) => {
                let sides = [(challenger, Some(first)), (account, run)];
                transaction.end_duel(sides, [game, Some(id)], attempt.board.optimum.moves, at).await
            }
        }
    }
}

impl Transaction<'_> {
    pub async fn add_attempt(
        &mut self,
        player: PlayerId,
        attempt: &Attempt,
    ) -> Result<(), StoreError> {
        let add = sql!(
            "INSERT INTO attempts (player, id, board_group, dealt_at, attempt) VALUES ($1, $2, $3, $4, $5)",
            player.0,
            attempt.id.0,
            attempt.board.group.0,
            attempt.dealt_at.0,
            to_json(attempt)?
        );
        self.execute(add).await.map(drop)
    }

    /// Reads the player's open attempt, if they have one.
    pub async fn current_attempt(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<Attempt>, StoreError> {
        let query = sql!("SELECT attempt FROM attempts WHERE player = $1", player.0);
        Ok(self.fetch(query, rows::json).await?.pop())
    }

    /// Returns the player's open attempt with its game, and undoes the loss that leaving a puzzle had cost them.
    pub async fn resume_attempt(
        &mut self,
        player: PlayerId,
    ) -> Result<Option<Attempt>, StoreError> {
        let Some(mut attempt) = self.current_attempt(player).await? else { return Ok(None) };
        if let Stake::Puzzle(PuzzleStake { league, before, .. }) = attempt.stake {
            self.keep_puzzle_rating(player, league, before).await?;
        }
        attempt.game = games::find(self.db, player, &Lookup::Id(attempt.id)).await?.map(Box::new);
        Ok(Some(attempt))
    }
}

impl Store {
    pub async fn lapsed_attempts(
        &self,
        oldest: Timestamp,
    ) -> Result<Vec<(PlayerId, GameId)>, StoreError> {
        let query = sql!("SELECT player, id FROM attempts WHERE dealt_at < $1");
        self.all(query.bind(oldest.0), |row| {
            Ok((PlayerId(row.integer(0)?), GameId(row.integer(1)?)))
        })
        .await
    }
}
