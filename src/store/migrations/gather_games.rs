//! The part of migration 10 that SQL cannot do: it moves into `games` the games that were stored as JSON,
//! in `saves`, `race_games`, attempts and held sprints.
//!
//! A migration must do the same in every later release, so this has its own statements, and reads the
//! modes' JSON as plain values.

use serde_json::Value;
use tracing::warn;

use crate::formats::{self, notation, save};
use crate::model::GameId;
use crate::puzzle::{Counts, Game};
use crate::store::rows::{Columns as _, SqlRow};
use crate::store::{Connection, StoreError, sql};

const MILLIS_A_DAY: i64 = 24 * 3600 * 1000;

/// A game in its old form, with what its table knew of it.
#[derive(Default)]
struct OldGame<'a> {
    player: i64,
    id: i64,
    origin: Option<i64>,
    kind: &'a str,
    layout: &'a str,
    /// The board's key, if the game was ranked or on a daily.
    board: Option<&'a str>,
    /// The counts with undone moves, where those count.
    made: Option<Counts>,
    optimum: Option<i64>,
    is_assisted: bool,
    is_parked: bool,
    allows_hints: bool,
    millis: i64,
    begun: i64,
    played: i64,
    slot: Option<&'a str>,
}

pub async fn run(db: &Connection) -> Result<(), StoreError> {
    let mut last = i64::MIN;
    loop {
        // A player's parked games come oldest first, and their current game last.
        let page = sql!(
            "SELECT player, slot, game_id, layout_id, board, hints, assisted, millis, saved_at, begun_at, \
             game FROM saves WHERE player IN (SELECT id FROM players WHERE id > $1 \
             AND id IN (SELECT player FROM saves) ORDER BY id LIMIT 1000) \
             ORDER BY player, slot = '', LENGTH(slot)",
            last
        );
        let saves = page.fetch_all(db).await?;
        let Some(end) = saves.last() else { break };
        last = end.integer(0)?;
        for own in saves.chunk_by(|a, b| a.integer(0).ok() == b.integer(0).ok()) {
            gather_saves(db, own).await?;
        }
    }
    gather_races(db).await?;
    gather_attempts(db).await?;
    gather_sprints(db).await?;
    db.run("DROP TABLE saves; DROP TABLE race_games").await?;
    Ok(())
}

/// Moves one player's saves. The slots with blank names held their parked games and their current game.
async fn gather_saves(db: &Connection, saves: &[SqlRow]) -> Result<(), StoreError> {
    let mut latest = 0;
    for row in saves {
        let (slot, saved_at) = (row.text(1)?, row.integer(8)?);
        let slot = Some(slot).filter(|slot| !slot.trim().is_empty());
        if slot.is_none() {
            latest = saved_at.max(latest + 1);
        }
        let board = row.optional_text(4)?;
        let day = board.and_then(|board| board.split_once(':')).map(|(_, day)| day.parse());
        let old = OldGame {
            player: row.integer(0)?,
            id: GameId::random().0,
            origin: Some(row.integer(2)?),
            kind: match (board, day) {
                (Some(_), None) => "listed",
                (_, Some(day)) if day == Ok(saved_at / MILLIS_A_DAY) => "daily",
                _ => "practice",
            },
            layout: row.text(3)?,
            board,
            allows_hints: row.integer(5)? != 0,
            is_assisted: row.integer(6)? != 0,
            millis: row.integer(7)?,
            begun: row.integer(9)?,
            is_parked: slot.is_none() && !row.text(1)?.is_empty(),
            played: if slot.is_some() { saved_at } else { latest },
            slot,
            ..OldGame::default()
        };
        old.insert(db, row.text(10)?).await?;
    }
    Ok(())
}

async fn gather_races(db: &Connection) -> Result<(), StoreError> {
    let query = sql!(
        "SELECT player, races.id, races.race, game FROM race_games JOIN races \
         ON races.id = race_games.race WHERE player IN (SELECT id FROM players)"
    );
    for row in query.fetch_all(db).await? {
        let race = json(&row, 2)?;
        let id = GameId::derived_from(row.integer(1)?).0;
        let old = OldGame::dealt(row.integer(0)?, id, "race", &race, &race["opened"]);
        old.insert(db, row.text(3)?).await?;
    }
    Ok(())
}

async fn gather_attempts(db: &Connection) -> Result<(), StoreError> {
    for row in sql!("SELECT player, id, attempt FROM attempts").fetch_all(db).await? {
        let (player, id) = (row.integer(0)?, GameId::derived_from(row.integer(1)?).0);
        let mut attempt = json(&row, 2)?;
        let kind = if attempt["stake"]["puzzle"].is_null() { "challenge" } else { "puzzle" };
        let made = attempt.as_object_mut().and_then(|fields| fields.remove("made"));
        let made = made.and_then(|made| serde_json::from_value(made).ok());
        let old =
            OldGame { made, ..OldGame::dealt(player, id, kind, &attempt, &attempt["dealt_at"]) };
        if old.take_moves(db, &mut attempt).await? {
            attempt["id"] = id.into();
            let update = sql!(
                "UPDATE attempts SET id = $2, attempt = $3 WHERE player = $1",
                player,
                id,
                attempt.to_string()
            );
            update.execute(db).await?;
        }
    }
    Ok(())
}

async fn gather_sprints(db: &Connection) -> Result<(), StoreError> {
    for row in sql!("SELECT player, sprint FROM held_sprints").fetch_all(db).await? {
        let (player, id, mut sprint) = (row.integer(0)?, GameId::random().0, json(&row, 1)?);
        let old = OldGame::dealt(player, id, "sprint", &sprint, &sprint["began"]);
        if old.take_moves(db, &mut sprint).await? {
            sprint["game"] = id.into();
            let update = sql!(
                "UPDATE held_sprints SET sprint = $2 WHERE player = $1",
                player,
                sprint.to_string()
            );
            update.execute(db).await?;
        }
    }
    Ok(())
}

fn json(row: &SqlRow, column: usize) -> Result<Value, StoreError> {
    Ok(serde_json::from_str(row.text(column)?).unwrap_or_default())
}

impl<'a> OldGame<'a> {
    /// Describes the game on the board that `holder` has, which was dealt `at` some time.
    fn dealt(player: i64, id: i64, kind: &'a str, holder: &Value, at: &Value) -> Self {
        let (optimum, begun) =
            (holder["board"]["optimum"]["moves"].as_i64(), at.as_i64().unwrap_or(0));
        Self { player, id, kind, layout: kind, optimum, begun, played: begun, ..Self::default() }
    }

    /// Stores the game on the board that `holder` has, and leaves only its start there. Returns `false`
    /// if it cannot be read.
    async fn take_moves(&self, db: &Connection, holder: &mut Value) -> Result<bool, StoreError> {
        let text = holder["board"]["game"].as_str().unwrap_or_default();
        let Some(start) = self.insert(db, text).await? else { return Ok(false) };
        holder["board"]["game"] = start.into();
        Ok(true)
    }

    /// Stores the saved game `text`, and returns its start. One that cannot be read is logged instead.
    async fn insert(&self, db: &Connection, text: &str) -> Result<Option<String>, StoreError> {
        let Some(game) = formats::read(text).ok().and_then(|document| document.game) else {
            warn!(
                player = self.player,
                game = text,
                "a stored game cannot be read, and is dropped"
            );
            return Ok(None);
        };
        let (layout, counts) = (game.layout(), self.made.unwrap_or(game.counts()));
        let board = self.board.map_or_else(|| layout.fingerprint().to_string(), str::to_owned);
        let (start, history) =
            (save::write_start(layout), notation::write_stored(layout, game.path()));
        if self.merge_with_result(db, &game, &board, &history).await? {
            return Ok(Some(start));
        }
        let state = match game.is_solved() {
            true => "solved",
            false if self.is_parked && self.was_won_since(db, &board).await? => "left",
            false => "playing",
        };
        let insert = sql!(
            "INSERT INTO games VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0, $11, $12, 1, $13, $14, \
             $15, $16, $17, $18, NULL, $19) ON CONFLICT DO NOTHING",
            self.player,
            self.id,
            self.kind,
            self.layout,
            board,
            state,
            i64::from(counts.moves),
            i64::from(counts.steps),
            self.optimum,
            i64::from(self.is_assisted),
            self.played,
            self.origin.unwrap_or(self.id),
            i64::from(self.allows_hints),
            self.millis,
            self.begun,
            &start,
            history,
            notation::write_stored(layout, &game.redoable()),
            self.slot,
        );
        insert.execute(db).await?;
        Ok(Some(start))
    }

    /// Returns whether the player has had a result on `board` since this game began.
    async fn was_won_since(&self, db: &Connection, board: &str) -> Result<bool, StoreError> {
        let query = sql!(
            "SELECT 1 FROM results WHERE player = $1 AND board = $2 AND achieved_at >= $3",
            self.player,
            board,
            self.begun
        );
        Ok(query.fetch_optional(db).await?.is_some())
    }

    /// Returns whether `game` is a win that a browser was showing, and that is stored already as a
    /// result. If so, that becomes the player's latest game.
    async fn merge_with_result(
        &self,
        db: &Connection,
        game: &Game,
        board: &str,
        history: &str,
    ) -> Result<bool, StoreError> {
        if !game.is_solved() || self.slot.is_some() {
            return Ok(false);
        }
        let update = sql!(
            "UPDATE games SET played_at = $4 \
             WHERE player = $1 AND board = $2 AND history = $3 AND slot IS NULL",
            self.player,
            board,
            history,
            self.played
        );
        Ok(update.execute(db).await? > 0)
    }
}
