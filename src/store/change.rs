//! Every write the server makes, and its SQL. Each may safely be applied twice.

use sqlx::SqliteConnection;

use super::{BoardId, PlayerId, PlayerRow, ResultRow, Spoiler};
use crate::puzzle::Metric;

pub enum Change {
    Player(PlayerRow),
    Board {
        id: BoardId,
        layout: String,
    },
    Result {
        row: ResultRow,
        history: String,
    },
    /// Hands a result to another player, in place of theirs.
    MoveResult {
        from: PlayerId,
        to: PlayerId,
        board: BoardId,
        metric: Metric,
    },
    DeleteResult {
        player: PlayerId,
        board: BoardId,
        metric: Metric,
    },
    /// Deletes a player with all that is theirs.
    DeletePlayer(PlayerId),
    /// Replaces all of a player's spoilers.
    Spoilers(PlayerId, Vec<Spoiler>),
}

/// Runs one statement with its parameters.
macro_rules! execute {
    ($db:expr, $sql:expr $(, $parameter:expr)* $(,)?) => {{
        sqlx::query($sql)$(.bind($parameter))*.execute(&mut *$db).await?;
    }};
}

impl Change {
    pub(super) async fn apply(&self, db: &mut SqliteConnection) -> Result<(), sqlx::Error> {
        match self {
            Self::Player(PlayerRow { id, name, name_key, key_hash }) => execute!(
                db,
                "INSERT INTO players (id, name, name_key, key_hash) VALUES ($1, $2, $3, $4) \
                 ON CONFLICT (id) DO UPDATE SET name = $2, name_key = $3, key_hash = $4",
                id.0,
                name,
                name_key,
                key_hash,
            ),
            Self::Board { id, layout } => {
                execute!(
                    db,
                    "INSERT INTO boards VALUES ($1, $2) ON CONFLICT DO NOTHING",
                    id.to_string(),
                    layout
                );
            }
            Self::Result { row: ResultRow { player, board, metric, best }, history } => execute!(
                db,
                "INSERT INTO results VALUES ($1, $2, $3, $4, $5, $6, $7, $8) \
                 ON CONFLICT (player, board, metric) DO UPDATE \
                 SET moves = $4, steps = $5, millis = $6, achieved_at = $7, history = $8",
                player.0,
                board.to_string(),
                metric.word(),
                best.counts.moves,
                best.counts.steps,
                best.millis,
                best.at.0,
                history,
            ),
            Self::MoveResult { from, to, board, metric } => execute!(
                db,
                "INSERT INTO results \
                 SELECT $2, board, metric, moves, steps, millis, achieved_at, history FROM results \
                 WHERE player = $1 AND board = $3 AND metric = $4 \
                 ON CONFLICT (player, board, metric) DO UPDATE \
                 SET moves = excluded.moves, steps = excluded.steps, millis = excluded.millis, \
                 achieved_at = excluded.achieved_at, history = excluded.history",
                from.0,
                to.0,
                board.to_string(),
                metric.word(),
            ),
            Self::DeleteResult { player, board, metric } => execute!(
                db,
                "DELETE FROM results WHERE player = $1 AND board = $2 AND metric = $3",
                player.0,
                board.to_string(),
                metric.word(),
            ),
            Self::DeletePlayer(player) => {
                for statement in [
                    "DELETE FROM results WHERE player = $1",
                    "DELETE FROM spoilers WHERE player = $1",
                    "DELETE FROM players WHERE id = $1",
                ] {
                    execute!(db, statement, player.0);
                }
            }
            Self::Spoilers(player, spoilers) => {
                execute!(db, "DELETE FROM spoilers WHERE player = $1", player.0);
                for Spoiler { family, hints, expires } in spoilers {
                    execute!(
                        db,
                        "INSERT INTO spoilers VALUES ($1, $2, $3, $4)",
                        player.0,
                        family.0.to_string(),
                        hints,
                        expires.0,
                    );
                }
            }
        }
        Ok(())
    }
}
