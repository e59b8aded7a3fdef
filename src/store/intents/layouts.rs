//! Stores what is known of a layout apart from its results: optima, solutions, arrival and play counts.

use crate::clock::Timestamp;
use crate::model::{Fewest, Plays};
use crate::puzzle::{Counts, Fingerprint, Metric};
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::transaction::{Intent, Transaction};
use crate::store::{Query, Scope, sql};

/// The value that is stored as the optimum of a layout with no solution.
pub const UNSOLVABLE: i64 = -1;

pub struct KeepOptima(pub Vec<(Fingerprint, Fewest)>);

impl Intent for KeepOptima {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::NOBODY
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let keep = |(board, fewest): &(Fingerprint, Fewest)| {
            let counts = Counts::from_fn(|metric| match fewest {
                Fewest::Counts(counts) => counts[metric].map(i64::from),
                Fewest::Unsolvable => Some(UNSOLVABLE),
            });
            sql!(
                "INSERT INTO optima (board, moves, steps) VALUES ($1, $2, $3) \
                 ON CONFLICT (board) DO UPDATE \
                 SET moves = COALESCE($2, optima.moves), steps = COALESCE($3, optima.steps)",
                board.to_string(),
                counts.moves,
                counts.steps
            )
        };
        transaction.db.execute_all(self.0.iter().map(keep)).await
    }
}

/// Records when some boards were first offered as levels, unless another server has done so.
pub struct NoteArrivals(pub Vec<Fingerprint>, pub Timestamp);

impl NoteArrivals {
    /// The most boards in one intent, which is one statement with a parameter for each.
    pub const MOST: usize = 500;
}

impl Intent for NoteArrivals {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::NOBODY
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(boards, at) = self;
        let rows: Vec<_> =
            (2..).zip(boards).map(|(number, _)| format!("(${number}, $1)")).collect();
        let insert = format!(
            "INSERT INTO arrivals (board, offered_at) VALUES {} ON CONFLICT DO NOTHING",
            rows.join(", ")
        );
        let query = Query::new(insert).uncached().bind(at.0);
        let query = boards.iter().fold(query, |query, board| query.bind(board.to_string()));
        transaction.execute(query).await.map(drop)
    }
}

/// Stores a solution of a board, unless one as short is already stored.
pub struct KeepSolution {
    pub board: Fingerprint,
    pub metric: Metric,
    pub length: u32,
    pub way: String,
}

impl Intent for KeepSolution {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::NOBODY
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let query = sql!(
            "INSERT INTO ways (board, metric, length, way) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (board, metric) DO UPDATE SET length = $3, way = $4 WHERE ways.length > $3",
            self.board.to_string(),
            self.metric.word(),
            i64::from(self.length),
            self.way.as_str()
        );
        if transaction.execute(query).await? {
            transaction.changes.push(Change::Way(self.board.to_string()));
        }
        Ok(())
    }
}

/// Adds to the counts of games begun and finished. `id` keeps a retry from adding them twice.
pub struct AddPlays {
    pub id: i64,
    pub plays: Vec<(Fingerprint, Plays)>,
    pub at: Timestamp,
}

impl Intent for AddPlays {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::NOBODY
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if !transaction.is_first_time(self.id, self.at).await? {
            return Ok(());
        }
        let add = |(board, Plays { began, finished }): &(Fingerprint, Plays)| {
            sql!(
                "INSERT INTO plays (board, began, finished) VALUES ($1, $2, $3) \
                 ON CONFLICT (board) DO UPDATE \
                 SET began = plays.began + $2, finished = plays.finished + $3",
                board.to_string(),
                i64::from(*began),
                i64::from(*finished)
            )
        };
        transaction.db.execute_all(self.plays.iter().map(add)).await
    }
}
