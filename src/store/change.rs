//! Every write the server makes, and its SQL. Each may safely be applied twice.

use sqlx::SqliteConnection;

use super::rows::RATING_SCALE;
use super::{
    BoardId, GameId, PlayerId, PlayerRow, Rating, ResultRow, Sanction, SavedGame, Spoiler,
};
use crate::clock::Day;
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
    Save {
        player: PlayerId,
        game: SavedGame,
        text: String,
    },
    DeleteSave {
        player: PlayerId,
        slot: String,
    },
    /// Marks the saves made earlier in a game that has now had help.
    Assisted(PlayerId, GameId),
    Preferences(PlayerId, String),
    SshKey {
        player: PlayerId,
        fingerprint: String,
    },
    DeleteSshKeys(PlayerId),
    Rating(PlayerId, Rating),
    Sanction {
        sanction: Sanction,
        is_imposed: bool,
    },
    Daily {
        day: Day,
        layout: String,
    },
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
                    "DELETE FROM ssh_keys WHERE player = $1",
                    "DELETE FROM preferences WHERE player = $1",
                    "DELETE FROM ratings WHERE player = $1",
                    "DELETE FROM saves WHERE player = $1",
                    "DELETE FROM spoilers WHERE player = $1",
                    "DELETE FROM players WHERE id = $1",
                ] {
                    execute!(db, statement, player.0);
                }
            }
            Self::Save { player, game, text } => execute!(
                db,
                "INSERT INTO saves VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) \
                 ON CONFLICT (player, slot) DO UPDATE \
                 SET game_id = $3, layout_id = $4, board = $5, hints = $6, assisted = $7, \
                 moves = $8, millis = $9, saved_at = $10, game = $11",
                player.0,
                &game.slot,
                game.game_id.0,
                &game.layout,
                game.board.map(|board| board.to_string()),
                i64::from(game.has_hints),
                i64::from(game.is_assisted),
                game.moves,
                game.millis,
                game.at.0,
                text,
            ),
            Self::DeleteSave { player, slot } => {
                execute!(db, "DELETE FROM saves WHERE player = $1 AND slot = $2", player.0, slot)
            }
            Self::Assisted(player, game) => execute!(
                db,
                "UPDATE saves SET assisted = 1 WHERE player = $1 AND game_id = $2",
                player.0,
                game.0
            ),
            Self::Daily { day, layout } => execute!(
                db,
                "INSERT INTO dailies VALUES ($1, $2) ON CONFLICT DO NOTHING",
                day.0,
                layout
            ),
            Self::Preferences(player, json) => execute!(
                db,
                "INSERT INTO preferences VALUES ($1, $2) \
                 ON CONFLICT (player) DO UPDATE SET preferences = $2",
                player.0,
                json,
            ),
            Self::Rating(player, Rating { skill, uncertainty, races, wins, at }) => execute!(
                db,
                "INSERT INTO ratings VALUES ($1, $2, $3, $4, $5, $6) \
                 ON CONFLICT (player) DO UPDATE \
                 SET skill = $2, uncertainty = $3, races = $4, wins = $5, rated_at = $6",
                player.0,
                (skill * RATING_SCALE).round() as i64,
                (uncertainty * RATING_SCALE).round() as i64,
                races,
                wins,
                at.0,
            ),
            Self::Sanction { sanction: Sanction { penalty, target, label }, is_imposed } => {
                let (penalty, target) = (penalty.word(), target.to_string());
                execute!(
                    db,
                    "DELETE FROM sanctions WHERE penalty = $1 AND target = $2",
                    penalty,
                    &target
                );
                if *is_imposed {
                    execute!(
                        db,
                        "INSERT INTO sanctions VALUES ($1, $2, $3)",
                        penalty,
                        &target,
                        label
                    );
                }
            }
            Self::SshKey { player, fingerprint } => execute!(
                db,
                "INSERT INTO ssh_keys VALUES ($1, $2) \
                 ON CONFLICT (fingerprint) DO UPDATE SET player = $2",
                fingerprint,
                player.0,
            ),
            Self::DeleteSshKeys(player) => {
                execute!(db, "DELETE FROM ssh_keys WHERE player = $1", player.0)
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
