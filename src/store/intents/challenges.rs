//! A challenge, from the end of the first run to the end of the second.

use super::{CloseAttempt, Closed, Declined, Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::formats::save;
use crate::model::{Account, Attempt, Duel, GameId, Message, MessageContent, PlayerId, Run, Stake};
use crate::store::rows::Columns;
use crate::store::{StoreError, reads};

/// The challenges that may wait for one player from one other.
pub const MAX_CHALLENGES: i64 = 3;
/// And those that may wait from one player, or for one, in all.
const MAX_IN_ALL: i64 = 20;

/// Takes up the oldest challenge that waits, or the oldest `from` one player.
pub struct AcceptChallenge {
    pub player: PlayerId,
    pub from: Option<PlayerId>,
    pub at: Timestamp,
}

impl Intent for AcceptChallenge {
    type Outcome = Result<Attempt, Declined>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        let Self { player, from, at } = *self;
        if let Some(open) = transaction.resume_attempt(player).await? {
            return Ok(Ok(open));
        }
        let ignored = transaction.lists(player).await?.ignored;
        let is_meant = |id| from.map_or(!ignored.contains(&id), |from| from == id);
        let waiting = reads::challenges(transaction.db, player, at).await?;
        let Some((_, attempt)) = waiting.into_iter().find(|(sender, _)| is_meant(sender.id)) else {
            return Ok(Err(Declined::NoChallenge));
        };
        transaction.execute(sql!("DELETE FROM challenges WHERE id = $1", attempt.id.0)).await?;
        let attempt = Attempt { dealt_at: at, ..attempt };
        transaction.add_attempt(player, &attempt).await?;
        Ok(Ok(attempt))
    }
}

impl Transaction<'_> {
    pub(super) async fn has_room_to_challenge(
        &mut self,
        challenger: PlayerId,
        rival: PlayerId,
        now: Timestamp,
    ) -> Result<bool, StoreError> {
        let query = sql!(
            "SELECT challenger, rival FROM challenges WHERE (challenger = $1 OR rival = $2) AND sent_at > $3",
            challenger.0,
            rival.0,
            (now - Message::LIFE).0
        );
        let (mut sent, mut received, mut between) = (0, 0, 0);
        for (from, to) in self.fetch(query, |row| Ok((row.integer(0)?, row.integer(1)?))).await? {
            sent += i64::from(from == challenger.0);
            received += i64::from(to == rival.0);
            between += i64::from((from, to) == (challenger.0, rival.0));
        }
        Ok(between < MAX_CHALLENGES && sent.max(received) < MAX_IN_ALL)
    }

    /// Giving up loses, or a challenger could deal again until a board suited them.
    pub(super) async fn send_challenge(
        &mut self,
        challenger: Account,
        rival: Account,
        played: Attempt,
        ending: &CloseAttempt,
    ) -> Result<Closed, StoreError> {
        let is_welcome = self.is_named(rival.id).await?
            && !self.lists(rival.id).await?.ignored.contains(&challenger.id);
        let optimum = played.board.optimum.moves;
        let run = match ending.run {
            _ if !is_welcome => return Ok(Closed::default()),
            None => {
                return self
                    .end_duel([(challenger, None), (rival, None)], optimum, ending.at)
                    .await;
            }
            Some(run) => run,
        };
        let content = MessageContent::Challenge { optimum };
        let stake =
            Stake::Answer { challenger: challenger.clone(), run, trace: ending.trace.clone() };
        let mut attempt = Attempt::new(GameId::random(), stake, played.board, ending.at);
        attempt.board.game =
            save::start_of(&attempt.board.game).ok_or(StoreError::Malformed("trials"))?;
        self.execute(sql!(
            "INSERT INTO challenges (id, challenger, rival, board_group, sent_at, trial) \
             VALUES ($1, $2, $3, $4, $5, $6)",
            attempt.id.0,
            challenger.id.0,
            rival.id.0,
            attempt.board.group.0,
            ending.at.0,
            json(&attempt)?
        ))
        .await?;
        let messages = vec![Message::new(rival.id, challenger, content, ending.at)];
        Ok(Closed { messages, ..Closed::default() })
    }

    pub(super) async fn end_duel(
        &mut self,
        mut sides: [(Account, Option<Run>); 2],
        optimum: u32,
        at: Timestamp,
    ) -> Result<Closed, StoreError> {
        // The challenger may have been renamed, or forgotten.
        let challenger = self.player(sides[0].0.id).await?;
        let is_known = challenger.is_some();
        if let Some((account, _)) = challenger {
            sides[0].0 = account;
        }
        let duel = Duel { sides: sides.clone().map(|(account, run)| (account.name, run)), optimum };
        let [first, second] = sides.map(|(account, _)| account);
        if let Some(winner) = duel.counted_winner().filter(|_| is_known) {
            let ids = [first.id, second.id];
            self.count_duel(ids[winner], ids[1 - winner]).await?;
        }
        let message = |to: &Account, from: &Account| {
            Message::new(to.id, from.clone(), MessageContent::ChallengeOver(duel.clone()), at)
        };
        let mut messages = vec![message(&second, &first)];
        messages.extend(is_known.then(|| message(&first, &second)));
        for message in &messages {
            self.add_message(message).await?;
        }
        Ok(Closed { messages, rating: None })
    }

    async fn count_duel(&mut self, winner: PlayerId, loser: PlayerId) -> Result<(), StoreError> {
        let count = sql!(
            "INSERT INTO duels (winner, loser, wins) VALUES ($1, $2, 1) \
             ON CONFLICT (winner, loser) DO UPDATE SET wins = duels.wins + 1",
            winner.0,
            loser.0
        );
        self.execute(count).await.map(drop)
    }
}
