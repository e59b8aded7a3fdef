//! The queries that need not wait their turn behind writes.

use std::collections::HashMap;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use sqlx::any::AnyArguments;
use sqlx::{Any, Row as _};

use super::rows::{Columns, Row};
use super::{Connection, Store, StoreError, feed, rows};
use crate::clock::Timestamp;
use crate::model::{
    Account, Attempt, Contest, ContestSerial, Credential, Daily, GameId, Grade, HeadToHead,
    KeyHash, League, LevelId, Message, MessageContent, NameKey, PlayerId, PlayerReport, RaceId,
    RaceRecord, RankingId, Sanction, Save, SaveSummary, Slot,
};
use crate::puzzle::Fingerprint;
use crate::solver::Group;
use crate::sync::detached;

type Query = sqlx::query::Query<'static, Any, AnyArguments>;

impl Store {
    /// There are few readers, so none is held by a session while that awaits a turn.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Connection) -> BoxFuture<'_, Result<T, StoreError>> + Send + 'static,
    ) -> Result<T, StoreError> {
        let readers = Arc::clone(&self.readers);
        detached(async move { readers.read(read).await }).await
    }

    async fn all<T>(
        &self,
        query: Query,
        read: impl Fn(&Row) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let rows = self.read(|db| async { Ok(query.fetch_all(db).await?) }.boxed()).await?;
        rows.iter().map(read).collect()
    }

    async fn first<T>(
        &self,
        query: Query,
        read: impl Fn(&Row) -> Result<T, StoreError>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(query, read).await?.into_iter().next())
    }

    /// Whoever has this name, or one that looks like it.
    pub async fn player_called(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let query = sqlx::query(
            "SELECT id, name, key_hash FROM players WHERE name_key IN ($1, $2) \
             ORDER BY CASE WHEN name_key = $1 THEN 0 ELSE 1 END LIMIT 1",
        );
        // PostgreSQL takes no such character.
        let typed = &typed.replace('\0', "");
        let (stand_in, key) = (rows::stand_in_key(typed.trim()), NameKey::of(typed));
        self.first(query.bind(stand_in).bind(key.as_str()), rows::account).await
    }

    /// The name that has this key, or the guest who was given it on leaving.
    pub async fn owner_of_key(&self, key: &KeyHash) -> Result<Option<Account>, StoreError> {
        let query = sqlx::query(
            "SELECT id, name, key_hash FROM players WHERE key_hash = $1 UNION ALL \
             SELECT id, name, players.key_hash FROM players JOIN guests ON player = id \
             WHERE guests.key_hash = $1 AND players.key_hash IS NULL",
        );
        self.first(query.bind(&*key.0), rows::account).await
    }

    /// The player whom `credential` logs in, and the hash of their key unless they are a guest.
    pub async fn owner_of_credential(
        &self,
        credential: &Credential,
    ) -> Result<Option<(Account, Option<KeyHash>)>, StoreError> {
        let query = sqlx::query(
            "SELECT id, name, key_hash FROM players JOIN ssh_keys ON player = id \
             WHERE fingerprint = $1",
        );
        self.first(query.bind(&*credential.0), rows::account_and_key).await
    }

    /// Newest first, and without the games in hand and aside.
    pub async fn saves(&self, player: PlayerId) -> Result<Vec<SaveSummary>, StoreError> {
        self.read(move |db| saves(db, player).boxed()).await
    }

    pub async fn saved(&self, player: PlayerId, slot: &Slot) -> Result<Option<Save>, StoreError> {
        let slot = slot.clone();
        self.read(move |db| async move { saved(db, player, &slot).await }.boxed()).await
    }

    pub async fn daily(&self, Daily { day, grade }: Daily) -> Result<Option<String>, StoreError> {
        let query = sqlx::query(match grade {
            Grade::Usual => "SELECT layout FROM dailies WHERE day = $1",
            Grade::Easy => "SELECT layout FROM easy_dailies WHERE day = $1",
        });
        self.first(query.bind(day.0), |row| Ok(row.try_get(0)?)).await
    }

    /// A player's moves in their best game.
    pub async fn history(
        &self,
        player: PlayerId,
        RankingId { level, metric }: RankingId,
    ) -> Result<Option<String>, StoreError> {
        let query = sqlx::query(
            "SELECT history FROM results WHERE player = $1 AND board = $2 AND metric = $3",
        );
        self.first(query.bind(player.0).bind(level.to_string()).bind(metric.word()), |row| {
            Ok(row.try_get(0)?)
        })
        .await
    }

    /// Oldest first.
    pub async fn reports(&self) -> Result<Vec<PlayerReport>, StoreError> {
        self.all(sqlx::query("SELECT report FROM reports ORDER BY made_at"), rows::json).await
    }

    /// The guests who have a result from before `oldest`, or none and no later visit. A contest's
    /// record keeps those who are in it.
    pub async fn lapsed_guests(&self, oldest: Timestamp) -> Result<Vec<PlayerId>, StoreError> {
        let query = sqlx::query(
            "SELECT id FROM players WHERE key_hash IS NULL \
             AND COALESCE((SELECT MIN(achieved_at) FROM results WHERE player = id), \
             (SELECT $1 FROM contest_results WHERE player = id LIMIT 1), \
             (SELECT seen_at FROM guests WHERE player = id), -1) < $1",
        );
        self.all(query.bind(oldest.0), |row| row.integer(0).map(PlayerId)).await
    }

    pub async fn lapsed_attempts(
        &self,
        oldest: Timestamp,
    ) -> Result<Vec<(PlayerId, GameId)>, StoreError> {
        let query = sqlx::query("SELECT player, id FROM trials WHERE dealt_at < $1");
        self.all(query.bind(oldest.0), |row| {
            Ok((PlayerId(row.integer(0)?), GameId(row.integer(1)?)))
        })
        .await
    }

    /// Whether a puzzle, a challenge or a held sprint in `group` is open, on any server.
    pub async fn is_on_attempt(&self, group: Group, now: Timestamp) -> Result<bool, StoreError> {
        let query = sqlx::query(
            "SELECT 1 FROM trials WHERE board_group = $1 UNION ALL \
             SELECT 1 FROM held_sprints WHERE board_group = $1 AND ends_at > $2 UNION ALL \
             SELECT 1 FROM challenges WHERE board_group = $1 LIMIT 1",
        );
        Ok(self.first(query.bind(group.0).bind(now.0), |_| Ok(())).await?.is_some())
    }

    /// The league of `player`, and how `viewer` has done against them.
    pub async fn rivalry(
        &self,
        viewer: PlayerId,
        player: PlayerId,
    ) -> Result<(League, HeadToHead), StoreError> {
        let query = sqlx::query(
            "SELECT (SELECT COUNT(*) FROM bots WHERE player = $2), \
             COALESCE((SELECT wins FROM duels WHERE winner = $1 AND loser = $2), 0), \
             COALESCE((SELECT wins FROM duels WHERE winner = $2 AND loser = $1), 0)",
        );
        let read = |row: &Row| {
            let league = if row.integer(0)? == 0 { League::People } else { League::Programs };
            Ok((league, HeadToHead { wins: row.count(1)?, losses: row.count(2)? }))
        };
        Ok(self.first(query.bind(viewer.0).bind(player.0), read).await?.unwrap_or_default())
    }

    /// The challenges that wait, then the letters that are unread or were read after `read_since`.
    pub async fn news(
        &self,
        player: PlayerId,
        now: Timestamp,
        read_since: Option<Timestamp>,
    ) -> Result<Vec<Message>, StoreError> {
        self.read(move |db| {
            Box::pin(async move {
                let offer = |(from, attempt): (Account, Attempt)| {
                    Message::new(
                        player,
                        from,
                        MessageContent::Challenge { optimum: attempt.board.optimum.moves },
                        attempt.dealt_at,
                    )
                };
                let offers = challenges(db, player, now).await?.into_iter().map(offer);
                Ok(offers.chain(messages(db, player, now, read_since).await?).collect())
            })
        })
        .await
    }

    pub async fn feed_position(&self) -> Result<i64, StoreError> {
        self.read(|db| async { Ok(feed::head(db).await?) }.boxed()).await
    }
}

pub(super) async fn saves(
    db: &mut Connection,
    player: PlayerId,
) -> Result<Vec<SaveSummary>, StoreError> {
    let query = sqlx::query(
        "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at, \
         begun_at FROM saves WHERE player = $1 AND TRIM(slot) <> '' ORDER BY saved_at DESC",
    );
    query.bind(player.0).fetch_all(db).await?.iter().map(rows::save_summary).collect()
}

pub(super) async fn saved(
    db: &mut Connection,
    player: PlayerId,
    slot: &Slot,
) -> Result<Option<Save>, StoreError> {
    let query = sqlx::query(
        "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at, \
         begun_at, game FROM saves WHERE player = $1 AND slot = $2",
    );
    query
        .bind(player.0)
        .bind(slot.as_str())
        .fetch_optional(db)
        .await?
        .as_ref()
        .map(rows::save)
        .transpose()
}

/// Those that wait for `rival`, oldest first, each with its challenger.
pub(super) async fn challenges(
    db: &mut Connection,
    rival: PlayerId,
    now: Timestamp,
) -> Result<Vec<(Account, Attempt)>, StoreError> {
    let query = sqlx::query(
        "SELECT players.id, name, key_hash, trial FROM challenges JOIN players \
         ON players.id = challenger WHERE rival = $1 AND sent_at > $2 ORDER BY sent_at",
    );
    let rows = query.bind(rival.0).bind((now - Message::LIFE).0).fetch_all(db).await?;
    rows.iter().map(rows::challenge).collect()
}

/// Those that are unread or were read after `read_since`, oldest first.
pub(super) async fn messages(
    db: &mut Connection,
    player: PlayerId,
    now: Timestamp,
    read_since: Option<Timestamp>,
) -> Result<Vec<Message>, StoreError> {
    let query = sqlx::query(
        "SELECT id, player, sender_account, content, sent_at FROM letters WHERE player = $1 \
         AND sent_at > $2 AND (read_at IS NULL OR read_at > $3) ORDER BY sent_at",
    );
    let query = query
        .bind(player.0)
        .bind((now - Message::LIFE).0)
        .bind(read_since.map_or(i64::MAX, |since| since.0));
    query.fetch_all(db).await?.iter().map(rows::message).collect()
}

pub(super) async fn sanctions(db: &mut Connection) -> Result<Vec<Sanction>, StoreError> {
    let query = sqlx::query("SELECT penalty, target, label, ends_at FROM sanctions");
    query.fetch_all(db).await?.iter().map(rows::sanction).collect()
}

/// The last to end comes first.
pub(super) async fn contests(db: &mut Connection) -> Result<Arc<[Arc<Contest>]>, StoreError> {
    let query = sqlx::query(
        "SELECT serial, id, starts_at, ends_at, fresh FROM contests ORDER BY ends_at DESC, id",
    );
    let contests = query.fetch_all(&mut *db).await?;
    let mut boards = HashMap::<_, Vec<_>>::new();
    let query = sqlx::query("SELECT contest, copy FROM contest_boards ORDER BY place");
    for row in query.fetch_all(db).await? {
        boards.entry(row.integer(0)?).or_default().push(rows::json_at(&row, 1)?);
    }
    let contest = |row: &Row| {
        Ok(Arc::new(Contest {
            serial: ContestSerial(row.integer(0)?),
            id: LevelId::known(row.text(1)?),
            starts: Timestamp(row.integer(2)?),
            ends: Timestamp(row.integer(3)?),
            is_fresh: row.integer(4)? != 0,
            boards: boards.remove(&row.integer(0)?).unwrap_or_default(),
        }))
    };
    contests.iter().map(contest).collect()
}

/// Those that cannot be read are left out, as they should keep no server from starting.
pub(super) async fn races(db: &mut Connection) -> Result<Vec<RaceRecord>, StoreError> {
    let stored = sqlx::query("SELECT race FROM races").fetch_all(db).await?;
    let mut races: Vec<RaceRecord> = stored.iter().flat_map(rows::json).collect();
    races.sort_by_key(|race| race.opened);
    Ok(races)
}

pub(super) async fn race(
    db: &mut Connection,
    id: RaceId,
) -> Result<Option<RaceRecord>, StoreError> {
    let stored =
        sqlx::query("SELECT race FROM races WHERE id = $1").bind(id.0).fetch_all(db).await?;
    Ok(stored.iter().flat_map(rows::json).next())
}

pub(super) async fn ways(
    db: &mut Connection,
    board: &str,
) -> Result<Vec<(Fingerprint, String)>, StoreError> {
    let query = sqlx::query_scalar("SELECT way FROM ways WHERE board = $1").bind(board);
    let ways = query.fetch_all(db).await?;
    Ok(ways.into_iter().filter_map(|way| Some((board.parse().ok()?, way))).collect())
}
