//! The rows of `games`: how they are written, and the ways in which a player's games are looked up.

use std::collections::HashSet;
use std::sync::LazyLock;

use futures::FutureExt as _;

use super::query::{Query, tuples};
use super::rows::{Columns as _, SqlRow};
use super::{Connection, Store, StoreError};
use crate::clock::Timestamp;
use crate::model::{
    Daily, Epoch, GameId, GameKind, GameState, GameSummary, LevelId, LevelKey, PlayerId, RankingId,
    Slot, StoredGame,
};
use crate::puzzle::Counts;

/// The columns that [`summary`] reads.
const SUMMARY: &str =
    "id, kind, layout, board, state, moves, steps, optimum, assisted, hints, played_at";
/// The columns that [`whole`] reads after those of [`SUMMARY`].
const REST: &str = "origin, revision, allows_hints, millis, begun_at, start, history, redo, times, guide, shown_at";
/// The condition for the games that the player `$1` has moved in. Saves are left out.
pub const PLAYED: &str = "player = $1 AND slot IS NULL AND moves > 0";
/// The condition for games that no mode has dealt.
pub(super) const FREE_PLAY: &str = "kind IN ('listed', 'daily', 'practice')";

/// The most rows in one statement. SQLite takes time in the square of the number of parameters.
pub(super) const ROWS_A_STATEMENT: usize = 32;

/// A game on its way to the database.
#[derive(Clone, Copy)]
pub struct GameRow<'a> {
    pub player: PlayerId,
    /// The epoch of the session that played the game.
    pub epoch: Epoch,
    pub game: &'a StoredGame,
    pub slot: Option<&'a Slot>,
}

/// Adds or updates `rows` in one statement, and returns the keys of those that were written. No two may
/// have the same key.
///
/// A row is skipped if its player has no row or has logged in since its epoch, or if the game is solved
/// already with other moves. A game that is stored as assisted stays so.
pub(super) async fn write_many(
    db: &Connection,
    rows: &[GameRow<'_>],
) -> Result<Vec<(PlayerId, GameId)>, StoreError> {
    if let [row] = *rows {
        return Ok(Vec::from_iter(
            write(db, row).await?.then_some((row.player, row.game.summary.id)),
        ));
    }
    let upsert = upsert(rows.len()) + " RETURNING player, id";
    // Only a full statement is worth a place among the connection's prepared ones.
    let query = Query::new(upsert);
    let query = if rows.len() == ROWS_A_STATEMENT { query } else { query.uncached() };
    let key = |row: &SqlRow| Ok((PlayerId(row.integer(0)?), GameId(row.integer(1)?)));
    rows.iter().fold(query, bind).fetch_all(db).await?.iter().map(key).collect()
}

/// Adds or updates one row as [`write_many`] does, and returns whether it was written.
pub async fn write(db: &Connection, row: GameRow<'_>) -> Result<bool, StoreError> {
    static UPSERT: LazyLock<String> = LazyLock::new(|| upsert(1));
    Ok(bind(Query::new(UPSERT.as_str()), &row).execute(db).await? > 0)
}

/// Returns the statement that writes this many `rows`.
fn upsert(rows: usize) -> String {
    const WIDTH: usize = 25;
    let tuples = tuples(rows, WIDTH);
    format!(
        "WITH arriving (epoch, player, slot, {SUMMARY}, {REST}) AS (VALUES {tuples}) \
         INSERT INTO games (player, slot, {SUMMARY}, {REST}) \
         SELECT player, slot, {SUMMARY}, {REST} FROM arriving \
         WHERE EXISTS (SELECT 1 FROM players WHERE players.id = arriving.player) AND NOT EXISTS \
         (SELECT 1 FROM epochs WHERE epochs.player = arriving.player AND epochs.epoch > arriving.epoch) \
         ON CONFLICT (player, id) DO UPDATE SET kind = excluded.kind, layout = excluded.layout, \
         board = excluded.board, state = excluded.state, moves = excluded.moves, steps = excluded.steps, \
         optimum = excluded.optimum, hints = excluded.hints, played_at = excluded.played_at, \
         assisted = CASE WHEN games.assisted = 1 AND games.origin = excluded.origin \
         THEN 1 ELSE excluded.assisted END, \
         origin = excluded.origin, revision = excluded.revision, allows_hints = excluded.allows_hints, \
         millis = excluded.millis, begun_at = excluded.begun_at, start = excluded.start, \
         history = excluded.history, redo = excluded.redo, times = excluded.times, \
         guide = excluded.guide, shown_at = excluded.shown_at \
         WHERE games.state <> 'solved' OR games.history = excluded.history"
    )
}

fn bind(query: Query, &GameRow { player, epoch, game, slot }: &GameRow<'_>) -> Query {
    let summary = &game.summary;
    query
        .bind(epoch.0)
        .bind(player.0)
        .bind(slot.map(Slot::as_str))
        .bind(summary.id.0)
        .bind(summary.kind.word())
        .bind(summary.layout.as_str())
        .bind(summary.board.to_string())
        .bind(summary.state.word())
        .bind(i64::from(summary.counts.moves))
        .bind(i64::from(summary.counts.steps))
        .bind(summary.optimum.map(i64::from))
        .bind(i64::from(summary.is_assisted))
        .bind(i64::from(summary.hints))
        .bind(summary.played.0)
        .bind(game.origin.0)
        .bind(i64::from(game.revision))
        .bind(i64::from(game.allows_hints))
        .bind(game.millis)
        .bind(game.begun.0)
        .bind(&*game.start)
        .bind(&game.history)
        .bind(&game.redo)
        .bind(game.times.as_deref())
        .bind(game.guide.as_deref())
        .bind(game.shown.0)
}

fn summary(row: &SqlRow) -> Result<GameSummary, StoreError> {
    let (malformed, word) = (|| StoreError::Malformed("games"), row.text(4)?);
    let state = GameState::ALL.into_iter().find(|state| state.word() == word);
    Ok(GameSummary {
        id: GameId(row.integer(0)?),
        kind: GameKind::from_word(row.text(1)?).ok_or_else(malformed)?,
        layout: LevelId::known(row.text(2)?),
        board: row.text(3)?.parse().map_err(|_| malformed())?,
        state: state.ok_or_else(malformed)?,
        counts: Counts { moves: row.count(5)?, steps: row.count(6)? },
        optimum: row.optional_integer(7)?.and_then(|moves| moves.try_into().ok()),
        is_assisted: row.integer(8)? != 0,
        hints: row.count(9)?,
        played: Timestamp(row.integer(10)?),
    })
}

fn whole(row: &SqlRow) -> Result<StoredGame, StoreError> {
    Ok(StoredGame {
        summary: summary(row)?,
        origin: GameId(row.integer(11)?),
        revision: row.count(12)?,
        allows_hints: row.integer(13)? != 0,
        millis: row.integer(14)?,
        begun: Timestamp(row.integer(15)?),
        start: row.text(16)?.into(),
        history: row.text(17)?.to_owned(),
        redo: row.text(18)?.to_owned(),
        times: row.optional_text(19)?.map(str::to_owned),
        guide: row.optional_text(20)?.map(str::to_owned),
        shown: Timestamp(row.integer(21)?),
    })
}

/// Begins a query about `player`, who is its first parameter. `sql` holds no player's text.
pub fn about(player: PlayerId, sql: String) -> Query {
    Query::new(sql).bind(player.0)
}

/// Which of a player's games is wanted. If several fit, it is the latest.
#[derive(Clone, Debug)]
pub enum Lookup {
    Id(GameId),
    /// The save in this slot, or in any.
    Save(Option<Slot>),
    Unfinished(LevelKey, GameKind),
    Solved(LevelKey, GameKind),
    /// The game that is the player's result in a ranking.
    Best(RankingId),
    /// The game that has used up the player's one attempt at a daily.
    Attempt(Daily),
    /// The game that the player last had open in free play, even if they have not moved in it.
    FreePlay,
    OfKind(GameKind),
    /// Any game that has a move in it, on this board or on any.
    Played(Option<LevelKey>),
}

pub async fn find(
    db: &Connection,
    player: PlayerId,
    lookup: &Lookup,
) -> Result<Option<StoredGame>, StoreError> {
    let latest = |condition: &str| {
        let order = "ORDER BY played_at DESC LIMIT 1";
        about(player, format!("SELECT {SUMMARY}, {REST} FROM games WHERE {condition} {order}"))
    };
    let on = |board: LevelKey, kind: GameKind, state: &str| {
        let place = "board = $2 AND (kind = $3 OR board LIKE 'daily%')";
        latest(&format!("{PLAYED} AND {place} AND {state}"))
            .bind(board.to_string())
            .bind(kind.word())
    };
    let query = match *lookup {
        Lookup::Id(id) => latest("player = $1 AND id = $2 AND slot IS NULL").bind(id.0),
        Lookup::Save(Some(ref slot)) => latest("player = $1 AND slot = $2").bind(slot.as_str()),
        Lookup::Save(None) => latest("player = $1 AND slot IS NOT NULL"),
        Lookup::Unfinished(board, kind) => on(board, kind, "state <> 'solved'"),
        Lookup::Solved(board, kind) => on(board, kind, "state = 'solved'"),
        Lookup::Best(RankingId { level, measure }) => {
            let best = "SELECT game FROM results WHERE player = $1 AND board = $2 AND metric = $3";
            latest(&format!("player = $1 AND id = ({best})"))
                .bind(level.to_string())
                .bind(measure.word())
        }
        Lookup::Attempt(daily) => {
            let order = "ORDER BY kind <> 'daily', state <> 'solved', begun_at LIMIT 1";
            let query = format!("SELECT {SUMMARY}, {REST} FROM games WHERE {PLAYED}");
            about(player, format!("{query} AND board = $2 {order}"))
                .bind(LevelKey::Daily(daily).to_string())
        }
        Lookup::Played(None) => latest(PLAYED),
        Lookup::Played(Some(board)) => {
            latest(&format!("{PLAYED} AND board = $2")).bind(board.to_string())
        }
        Lookup::FreePlay => latest(&format!("player = $1 AND slot IS NULL AND {FREE_PLAY}")),
        Lookup::OfKind(kind) => {
            latest("player = $1 AND slot IS NULL AND kind = $2").bind(kind.word())
        }
    };
    query.fetch_optional(db).await?.as_ref().map(whole).transpose()
}

/// Returns a player's saves, newest first.
pub async fn saves(
    db: &Connection,
    player: PlayerId,
) -> Result<Vec<(Slot, GameSummary)>, StoreError> {
    let query = format!(
        "SELECT {SUMMARY}, slot FROM games WHERE player = $1 AND slot IS NOT NULL ORDER BY played_at DESC"
    );
    let save = |row: &SqlRow| Ok((Slot::stored(row.text(11)?.to_owned()), summary(row)?));
    about(player, query).fetch_all(db).await?.iter().map(save).collect()
}

/// Returns the latest `most` of a player's games in progress, in which practice comes last. Of the games on
/// one layout, only the latest can be in progress.
pub async fn in_progress(
    db: &Connection,
    player: PlayerId,
    most: usize,
) -> Result<Vec<GameSummary>, StoreError> {
    let condition = format!(
        "state = 'playing' AND played_at IN \
         (SELECT MAX(played_at) FROM games WHERE {PLAYED} AND {FREE_PLAY} GROUP BY board, kind)"
    );
    latest_in_free_play(db, player, &condition, "kind = 'practice', played_at DESC", most).await
}

/// Returns the latest `most` of a player's unfinished games in free play.
pub async fn unfinished(
    db: &Connection,
    player: PlayerId,
    most: usize,
) -> Result<Vec<GameSummary>, StoreError> {
    latest_in_free_play(db, player, "state <> 'solved'", "played_at DESC", most).await
}

async fn latest_in_free_play(
    db: &Connection,
    player: PlayerId,
    condition: &str,
    order: &str,
    most: usize,
) -> Result<Vec<GameSummary>, StoreError> {
    let query = format!(
        "SELECT {SUMMARY} FROM games WHERE {PLAYED} AND {FREE_PLAY} AND {condition} \
         ORDER BY {order} LIMIT $2"
    );
    about(player, query).bind(most as i64).fetch_all(db).await?.iter().map(summary).collect()
}

/// Returns the levels that a player has solved, but on which they have no ranked result.
pub async fn solved_without_rank(
    db: &Connection,
    player: PlayerId,
) -> Result<HashSet<LevelKey>, StoreError> {
    let query = format!(
        "SELECT board FROM games WHERE {PLAYED} AND state = 'solved' AND kind = 'listed' \
         EXCEPT SELECT board FROM results WHERE player = $1"
    );
    let boards = about(player, query).fetch_all(db).await?;
    Ok(boards.iter().filter_map(|row| row.text(0).ok()?.parse().ok()).collect())
}

/// How many games a player has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// All of the player's rows, including saves and games with no moves.
    pub rows: u32,
    /// The games that the player has moved in. `solved` counts those among them that were won.
    pub played: u32,
    pub solved: u32,
    pub last_played: Timestamp,
    /// When the latest game with moves in it was played.
    pub last_moved: Timestamp,
}

pub async fn tally(db: &Connection, player: PlayerId) -> Result<Tally, StoreError> {
    let query = format!(
        "SELECT COUNT(*), COUNT(CASE WHEN {PLAYED} THEN 1 END), \
         COUNT(CASE WHEN {PLAYED} AND state = 'solved' THEN 1 END), COALESCE(MAX(played_at), 0), \
         COALESCE(MAX(CASE WHEN {PLAYED} THEN played_at END), 0) \
         FROM games WHERE player = $1"
    );
    let row = about(player, query).fetch_one(db).await?;
    Ok(Tally {
        rows: row.count(0)?,
        played: row.count(1)?,
        solved: row.count(2)?,
        last_played: Timestamp(row.integer(3)?),
        last_moved: Timestamp(row.integer(4)?),
    })
}

impl Store {
    pub async fn game(
        &self,
        player: PlayerId,
        lookup: Lookup,
    ) -> Result<Option<StoredGame>, StoreError> {
        self.read(move |db| async move { find(db, player, &lookup).await }.boxed()).await
    }

    pub async fn saves(&self, player: PlayerId) -> Result<Vec<(Slot, GameSummary)>, StoreError> {
        self.read(move |db| saves(db, player).boxed()).await
    }

    pub async fn tally(&self, player: PlayerId) -> Result<Tally, StoreError> {
        self.read(move |db| tally(db, player).boxed()).await
    }

    /// Returns the latest `count` games that a player has won without help, and whose optimum is known.
    pub async fn unaided_wins(
        &self,
        player: PlayerId,
        count: usize,
    ) -> Result<Vec<StoredGame>, StoreError> {
        let query = format!(
            "SELECT {SUMMARY}, {REST} FROM games WHERE {PLAYED} AND state = 'solved' AND assisted = 0 \
             AND optimum IS NOT NULL AND guide IS NULL ORDER BY played_at DESC LIMIT $2"
        );
        self.all(about(player, query).bind(count as i64), whole).await
    }

    /// Returns up to `count` of the games that a player has moved in, newest first, after skipping `newer`.
    pub async fn games(
        &self,
        player: PlayerId,
        newer: usize,
        count: usize,
    ) -> Result<Vec<GameSummary>, StoreError> {
        let query = format!(
            "SELECT {SUMMARY} FROM games WHERE {PLAYED} ORDER BY played_at DESC LIMIT $2 OFFSET $3"
        );
        self.all(about(player, query).bind(count as i64).bind(newer as i64), summary).await
    }
}
