//! Stores a challenge from the end of the first run to the end of the second.

use std::collections::HashSet;

use futures::FutureExt;

use super::Acceptance;
use super::duel::{Duel, HeadToHead};
use super::reply::{ChallengeMessage, ChallengeRefusal};
use crate::clock::Timestamp;
use crate::model::{Account, GameId, League, Message, MessageContent, PlayerId};
use crate::modes::attempt::sql::{CloseAttempt, Closed};
use crate::modes::attempt::{Attempt, Run, Stake};
use crate::store::rows::{self, Columns, SqlRow};
use crate::store::{Connection, Intent, Scope, Store, StoreError, Transaction, sql, to_json};

/// The most challenges that may wait for one player from one other.
pub const MAX_CHALLENGES: i64 = 3;

/// The most challenges that may wait from one player, or for one player, in all.
const MAX_IN_ALL: i64 = 20;

/// Accepts the oldest waiting challenge that is `from` this player and has this `id`, where those are given.
pub struct AcceptChallenge {
    pub player: PlayerId,
    pub from: Option<PlayerId>,
    pub id: Option<GameId>,
    pub at: Timestamp,
}

impl Intent for AcceptChallenge {
    type Outcome = Result<Attempt, ChallengeRefusal>;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Self::Outcome, StoreError> {
        let Self { player, from, id, at } = *self;
        if let Some(open) = transaction.resume_attempt(player).await? {
            return Ok(Ok(open));
        }
        let ignored = transaction.lists(player).await?.ignored;
        let is_meant = |(sender, attempt): &(Account, Attempt)| {
            from.map_or(!ignored.contains(&sender.id), |from| from == sender.id)
                && id.is_none_or(|id| id == GameId::derived_from(attempt.id.0))
        };
        let waiting = waiting_for(transaction.db, player, at).await?;
        let Some((_, attempt)) = waiting.into_iter().find(is_meant) else {
            return Ok(Err(ChallengeRefusal::NoneWaiting));
        };
        transaction.execute(sql!("DELETE FROM challenges WHERE id = $1", attempt.id.0)).await?;
        let attempt = Attempt { id: GameId::derived_from(attempt.id.0), dealt_at: at, ..attempt };
        transaction.add_attempt(player, &attempt).await?;
        Ok(Ok(attempt))
    }
}

impl Transaction<'_> {
    pub async fn has_room_to_challenge(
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

    /// Sends the challenge once its first run has ended. Giving up counts as a loss, or a challenger
    /// could deal again until a board suited them.
    pub async fn send_challenge(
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
                    .end_duel(
                        [(challenger, None), (rival, None)],
                        [Some(played.id), None],
                        optimum,
                        ending.at,
                    )
                    .await;
            }
            Some(run) => run,
        };
        let waiting = waiting_for(self.db, rival.id, ending.at).await?;
        let is_oldest = waiting.iter().all(|(sender, _)| sender.id != challenger.id);
        let stake = Stake::Acceptance(Acceptance {
            challenger: challenger.clone(),
            game: Some(played.id),
            run,
            trace: ending.trace.clone(),
        });
        let attempt = Attempt::new(GameId::random(), stake, played.board, ending.at);
        let stored = to_json(&attempt)?;
        self.note_row(stored.len());
        self.execute(sql!(
            "INSERT INTO challenges (id, challenger, rival, board_group, sent_at, attempt) \
             VALUES ($1, $2, $3, $4, $5, $6)",
            attempt.id.0,
            challenger.id.0,
            rival.id.0,
            attempt.board.group.0,
            ending.at.0,
            stored
        ))
        .await?;
        let messages = Vec::from_iter(offer(rival.id, challenger, &attempt, is_oldest));
        Ok(Closed { messages, ..Closed::default() })
    }

    pub async fn end_duel(
        &mut self,
        mut sides: [(Account, Option<Run>); 2],
        games: [Option<GameId>; 2],
        optimum: u32,
        at: Timestamp,
    ) -> Result<Closed, StoreError> {
        // The challenger may have been renamed or deleted since their run.
        let challenger = self.player(sides[0].0.id).await?;
        let is_known = challenger.is_some();
        if let Some((account, _)) = challenger {
            sides[0].0 = account;
        }
        let duel =
            Duel { sides: sides.clone().map(|(account, run)| (account.name, run)), optimum, games };
        let [first, second] = sides.map(|(account, _)| account);
        if let Some(winner) = duel.counted_winner().filter(|_| is_known) {
            let ids = [first.id, second.id];
            self.count_duel(ids[winner], ids[1 - winner]).await?;
        }
        let message = |to: &Account, from: &Account| {
            Message::new(
                to.id,
                from.clone(),
                MessageContent::Mode(ChallengeMessage::ChallengeOver(duel.clone())),
                at,
            )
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

impl Store {
    /// Returns the league of `player`, and the wins and losses of `viewer` against them.
    pub async fn rivalry(
        &self,
        viewer: PlayerId,
        player: PlayerId,
    ) -> Result<(League, HeadToHead), StoreError> {
        let query = sql!(
            "SELECT (SELECT COUNT(*) FROM bots WHERE player = $2), \
             COALESCE((SELECT wins FROM duels WHERE winner = $1 AND loser = $2), 0), \
             COALESCE((SELECT wins FROM duels WHERE winner = $2 AND loser = $1), 0)",
        );
        let read = |row: &SqlRow| {
            let league = if row.integer(0)? == 0 { League::People } else { League::Programs };
            Ok((league, HeadToHead { wins: row.count(1)?, losses: row.count(2)? }))
        };
        Ok(self.first(query.bind(viewer.0).bind(player.0), read).await?.unwrap_or_default())
    }

    /// Returns a message for each challenge that waits for `rival`, oldest first.
    pub async fn waiting_challenges(
        &self,
        rival: PlayerId,
        now: Timestamp,
    ) -> Result<Vec<Message>, StoreError> {
        let waiting = self.read(move |db| waiting_for(db, rival, now).boxed()).await?;
        let mut senders = HashSet::new();
        let offers = waiting.into_iter().filter_map(|(from, attempt)| {
            let is_oldest = senders.insert(from.id);
            offer(rival, from, &attempt, is_oldest)
        });
        Ok(offers.collect())
    }
}

/// Returns the message that offers `attempt` to `rival`. `is_oldest` is whether no earlier challenge of the
/// sender's waits for them.
fn offer(rival: PlayerId, from: Account, attempt: &Attempt, is_oldest: bool) -> Option<Message> {
    let Stake::Acceptance(Acceptance { run, .. }) = &attempt.stake else { return None };
    let content = ChallengeMessage::Challenge {
        id: GameId::derived_from(attempt.id.0),
        optimum: attempt.board.optimum.moves,
        to_beat: run.moves,
        is_oldest,
    };
    Some(Message::new(rival, from, MessageContent::Mode(content), attempt.dealt_at))
}

/// Reads the challenges that wait for `rival`, oldest first, each with its challenger.
async fn waiting_for(
    db: &Connection,
    rival: PlayerId,
    now: Timestamp,
) -> Result<Vec<(Account, Attempt)>, StoreError> {
    let query = sql!(
        "SELECT players.id, name, key_hash, attempt FROM challenges JOIN players \
         ON players.id = challenger WHERE rival = $1 AND sent_at > $2 ORDER BY sent_at",
    );
    let found = query.bind(rival.0).bind((now - Message::LIFE).0).fetch_all(db).await?;
    found.iter().map(|row| Ok((rows::account(row)?, rows::json_at(row, 3)?))).collect()
}

/// Deletes the challenges that nobody has accepted in time.
pub async fn expire(transaction: &mut Transaction<'_>, now: Timestamp) -> Result<(), StoreError> {
    transaction
        .execute(sql!("DELETE FROM challenges WHERE sent_at < $1", (now - Message::LIFE).0))
        .await?;
    Ok(())
}
