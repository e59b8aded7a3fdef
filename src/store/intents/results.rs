//! Records and removes results.

use tracing::error;

use crate::formats;
use crate::model::{
    Account, Best, Epoch, FairPlay, GameId, GameKind, League, LevelKey, Measure, PlayerId,
    RankingId, ResultRow, StoredGame,
};
use crate::modes;
use crate::puzzle::Family;
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::games::{self, GameRow, Lookup};
use crate::store::transaction::{Intent, Transaction};
use crate::store::{Scope, rows, sql};

/// Stores a won game, and makes it the player's result in each measure in which it is their best.
pub struct RecordWin {
    pub account: Account,
    pub family: Family,
    pub best: Best,

    /// Whether the game was faster than any hand, whatever its player has declared.
    pub is_too_fast: bool,
    pub game: StoredGame,
}

/// A stored game that may become its player's result.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub player: PlayerId,
    pub level: LevelKey,
    pub best: Best,
    /// See [`RecordWin::is_too_fast`].
    pub is_too_fast: bool,
    pub game: GameId,
}

/// Whether a win was ranked.
pub enum Verdict {
    Ranked,
    /// The win is not ranked, as the player had this help in another session.
    Assisted(FairPlay),
    /// The win is only practice, as the player already has a result on this daily.
    Repeated,
    /// The win was dropped, as the player has been deleted.
    Ownerless,
}

impl Intent for RecordWin {
    type Outcome = Verdict;

    fn scope(&self) -> Scope {
        Scope::of(self.account.id)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Verdict, StoreError> {
        let player = self.account.id;
        if self.account.is_named {
            // Only a deletion takes a name's row, and a win that was on its way must not bring the player back.
            if transaction.player(player).await?.is_none() {
                return Ok(Verdict::Ownerless);
            }
            let fair_play = transaction.fair_play(player).await?;
            if fair_play.has_penalty(self.family, self.best.at) {
                let mut game = self.game.clone();
                game.summary.is_assisted = true;
                transaction.keep_won_game(player, &game).await?;
                return Ok(Verdict::Assisted(fair_play));
            }
        } else {
            transaction.ensure_player_row(player).await?;
        }
        let Self { best, is_too_fast, game: StoredGame { ref summary, begun, .. }, .. } = *self;
        let level = summary.board;
        if transaction.is_repeat(player, level, summary.id).await? {
            let mut game = self.game.clone();
            game.summary.kind = GameKind::Practice;
            transaction.keep_won_game(player, &game).await?;
            return Ok(Verdict::Repeated);
        }
        let game = transaction.keep_won_game(player, &self.game).await?;
        let entry = Candidate { player, level, best, is_too_fast, game };
        let measures =
            if best.is_timed { &Measure::ALL[..] } else { &[Measure::Moves, Measure::Steps] };
        let improved = transaction.record_if_better(entry, measures).await?;
        (0..improved).for_each(|_| transaction.note_row(0));
        modes::record_win(transaction, entry, begun).await?;
        Ok(Verdict::Ranked)
    }

    fn log_loss(&self) {
        let Self { account, best: Best { counts, .. }, game, .. } = self;
        error!(
            player = account.id.0, name = %account.name, board = %game.summary.board, moves = counts.moves,
            steps = counts.steps, history = game.history, "unwritten win"
        );
    }
}

/// Deletes a player's results on one level or on all, including those that modes hold. The outcome is how
/// many were deleted.
pub struct RemoveResults {
    pub player: PlayerId,
    pub level: Option<LevelKey>,
}

impl Intent for RemoveResults {
    type Outcome = usize;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<usize, StoreError> {
        let query = sql!(
            "DELETE FROM results WHERE player = $1 AND board = COALESCE($2, board) \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, timed, program",
            self.player.0,
            self.level.map(|level| level.to_string()),
        );
        let removed = transaction.fetch(query, rows::result).await?;
        transaction.announce_removal(&removed);
        Ok(removed.len() + modes::remove_results(transaction, self.player, self.level).await?)
    }
}

impl Transaction<'_> {
    /// Stores a won game, and returns its id. If the player has won the same game with other moves in another
    /// session, this one is stored under a new id.
    async fn keep_won_game(
        &mut self,
        player: PlayerId,
        game: &StoredGame,
    ) -> Result<GameId, StoreError> {
        let row = GameRow { player, epoch: Epoch::ANY, game, slot: None };
        if games::write(self.db, row).await? {
            return Ok(game.summary.id);
        }
        let mut twin = game.clone();
        twin.summary.id = GameId::derived_from(game.summary.id.0 ^ game.summary.played.0);
        games::write(self.db, GameRow { game: &twin, ..row }).await.map(|_| twin.summary.id)
    }

    /// Returns whether `level` is a daily on which the player has a result from another game than this one.
    async fn is_repeat(
        &mut self,
        player: PlayerId,
        level: LevelKey,
        game: GameId,
    ) -> Result<bool, StoreError> {
        let LevelKey::Daily(_) = level else { return Ok(false) };
        let other = sql!(
            "SELECT 1 FROM results WHERE player = $1 AND board = $2 AND game <> $3",
            player.0,
            level.to_string(),
            game.0
        );
        self.exists(other).await
    }

    /// Makes a game its player's result in each of the `measures` in which it beats their own, or equals it and is
    /// older. A person's game beats any program's. Returns in how many measures it did.
    pub async fn record_if_better(
        &mut self,
        Candidate { player, level, best, is_too_fast, game }: Candidate,
        measures: &[Measure],
    ) -> Result<usize, StoreError> {
        let row = |measure: &Measure| {
            format!("($1, $2, '{}', $3, $4, $5, $6, $7, $8, $9, $10)", measure.word())
        };
        let rows = measures.iter().map(row).collect::<Vec<_>>().join(", ");
        let upsert = format!(
            "INSERT INTO results (player, board, metric, moves, steps, millis, achieved_at, game, timed, \
             program, too_fast) VALUES {rows} ON CONFLICT (player, board, metric) DO UPDATE \
             SET moves = $3, steps = $4, millis = $5, achieved_at = $6, game = $7, timed = $8, \
             program = $9, too_fast = $10 \
             WHERE CASE results.metric \
             WHEN 'moves' THEN ($9, $3, $6) < (results.program, results.moves, results.achieved_at) \
             WHEN 'steps' THEN ($9, $4, $6) < (results.program, results.steps, results.achieved_at) \
             ELSE ($9, $5, $6) < (results.program, results.millis, results.achieved_at) END"
        );
        let query = games::about(player, upsert)
            .bind(level.to_string())
            .bind(i64::from(best.counts.moves))
            .bind(i64::from(best.counts.steps))
            .bind(best.millis)
            .bind(best.at.0)
            .bind(game.0)
            .bind(i64::from(best.is_timed))
            .bind(i64::from(best.is_program))
            .bind(i64::from(is_too_fast));
        let result = |&measure| ResultRow { player, ranking: RankingId { level, measure }, best };
        // Rows that come back cost more than the write, and the count usually says which were written.
        let improved = match query.execute(self.db).await? as usize {
            0 => Vec::new(),
            written if written == measures.len() => measures.iter().map(result).collect(),
            _ => {
                let query = sql!(
                    "SELECT player, board, metric, moves, steps, millis, achieved_at, timed, program \
                     FROM results WHERE player = $1 AND board = $2 AND game = $3",
                    player.0,
                    level.to_string(),
                    game.0
                );
                self.fetch(query, rows::result).await?
            }
        };
        self.changes.extend(improved.iter().copied().map(Change::Result));
        Ok(improved.len())
    }

    /// Marks a player's results for the `league` that they have moved to. A game that was too fast stays a program's.
    pub async fn mark_results(
        &mut self,
        player: PlayerId,
        league: League,
    ) -> Result<(), StoreError> {
        let query = sql!(
            "UPDATE results SET program = $2 WHERE player = $1 AND too_fast = 0 \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, timed, program",
            player.0,
            i64::from(league == League::Programs)
        );
        let marked = self.fetch(query, rows::result).await?;
        self.changes.extend(marked.into_iter().map(Change::Result));
        Ok(())
    }

    /// Returns whether `win` came after help that `fair_play` still holds against its level. The level's layout
    /// is read from a game that `player` has won on it.
    pub async fn was_assisted(
        &mut self,
        player: PlayerId,
        level: LevelKey,
        win: Best,
        fair_play: &FairPlay,
    ) -> Result<bool, StoreError> {
        if fair_play.records().is_empty() {
            return Ok(false);
        }
        let game = games::find(self.db, player, &Lookup::Solved(level, GameKind::Listed)).await?;
        let document = game.and_then(|game| formats::read(&game.start).ok());
        Ok(document
            .is_some_and(|document| fair_play.had_penalty_at(document.layout.family(), win.at)))
    }

    pub(super) fn announce_removal(&mut self, removed: &[ResultRow]) {
        self.changes.extend(removed.iter().map(|row| Change::ResultGone(row.player, row.ranking)));
    }
}
