//! The queries for a few rows at a time.

use super::{
    BoardId, GameId, PlayerId, Rating, Sanction, SavedGame, Spoiler, Store, StoreError, rows,
};
use crate::clock::{Day, Timestamp};
use crate::puzzle::Family;

impl Store {
    pub async fn spoilers(&self, player: PlayerId) -> Result<Vec<Spoiler>, StoreError> {
        let rows: Vec<(String, u32, i64)> =
            sqlx::query_as("SELECT family, hints, expires_at FROM spoilers WHERE player = $1")
                .bind(player.0)
                .fetch_all(&self.readers)
                .await?;
        let spoiler = |(family, hints, expires): (String, u32, i64)| {
            let family = Family(family.parse().map_err(|_| StoreError::Malformed("spoilers"))?);
            Ok(Spoiler { family, hints, expires: Timestamp(expires) })
        };
        rows.into_iter().map(spoiler).collect()
    }

    /// Newest first.
    pub async fn saves(&self, player: PlayerId) -> Result<Vec<SavedGame>, StoreError> {
        type Row = (String, i64, String, Option<String>, i64, i64, u32, i64, i64);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at \
             FROM saves WHERE player = $1 ORDER BY saved_at DESC",
        )
        .bind(player.0)
        .fetch_all(&self.readers)
        .await?;
        let saved =
            |(slot, game_id, layout, board, hints, assisted, moves, millis, at): Row| SavedGame {
                slot,
                game_id: GameId(game_id),
                layout,
                board: board.as_deref().and_then(BoardId::parse),
                has_hints: hints != 0,
                is_assisted: assisted != 0,
                moves,
                millis,
                at: Timestamp(at),
            };
        Ok(rows.into_iter().map(saved).collect())
    }

    pub async fn saved_text(&self, player: PlayerId, slot: &str) -> Result<String, StoreError> {
        let query = sqlx::query_scalar("SELECT game FROM saves WHERE player = $1 AND slot = $2");
        Ok(query.bind(player.0).bind(slot).fetch_one(&self.readers).await?)
    }

    pub async fn daily(&self, day: Day) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT layout FROM dailies WHERE day = $1");
        Ok(query.bind(day.0).fetch_optional(&self.readers).await?)
    }

    /// A player's moves in their best game by moves.
    pub async fn history(
        &self,
        player: PlayerId,
        board: BoardId,
    ) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT history FROM results WHERE player = $1 AND board = $2 AND metric = 'moves'",
        );
        Ok(query.bind(player.0).bind(board.to_string()).fetch_optional(&self.readers).await?)
    }

    pub async fn preferences(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT preferences FROM preferences WHERE player = $1");
        Ok(query.bind(player.0).fetch_optional(&self.readers).await?)
    }

    pub async fn ssh_key_owner(&self, fingerprint: &str) -> Result<Option<PlayerId>, StoreError> {
        let query = sqlx::query_scalar("SELECT player FROM ssh_keys WHERE fingerprint = $1");
        Ok(query.bind(fingerprint).fetch_optional(&self.readers).await?.map(PlayerId))
    }

    pub async fn ratings(&self) -> Result<Vec<(PlayerId, Rating)>, StoreError> {
        type Row = (i64, i64, i64, u32, u32, i64);
        let rows: Vec<Row> =
            sqlx::query_as("SELECT player, skill, uncertainty, races, wins, rated_at FROM ratings")
                .fetch_all(&self.readers)
                .await?;
        let rating = |(player, skill, uncertainty, races, wins, at): Row| {
            let [skill, uncertainty] =
                [skill, uncertainty].map(|parts| parts as f64 / rows::RATING_SCALE);
            (PlayerId(player), Rating { skill, uncertainty, races, wins, at: Timestamp(at) })
        };
        Ok(rows.into_iter().map(rating).collect())
    }

    pub async fn sanctions(&self) -> Result<Vec<Sanction>, StoreError> {
        let rows = sqlx::query_as("SELECT penalty, target, label FROM sanctions")
            .fetch_all(&self.readers)
            .await?;
        rows.into_iter()
            .map(Sanction::parse)
            .collect::<Option<_>>()
            .ok_or(StoreError::Malformed("sanctions"))
    }
}
