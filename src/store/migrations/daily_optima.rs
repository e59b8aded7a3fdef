//! The part of migration 12 that SQL cannot do: it solves each daily, for the games that were stored without
//! their optimum.

use crate::formats;
use crate::puzzle::{Counts, Metric};
use crate::solver::{self, Budget};
use crate::store::rows::Columns as _;
use crate::store::{Connection, StoreError, sql};

/// Ample for any traditional board.
const SEARCH_BYTES: usize = 16 << 20;

pub async fn run(db: &Connection) -> Result<(), StoreError> {
    db.run("CREATE TABLE daily_optima (board TEXT PRIMARY KEY, moves BIGINT NOT NULL)").await?;
    for row in sql!("SELECT day, grade, layout FROM dailies").fetch_all(db).await? {
        let board = format!("{}:{}", row.text(1)?, row.integer(0)?);
        if let Some(moves) = optimum(row.text(2)?) {
            sql!("INSERT INTO daily_optima VALUES ($1, $2)", board, i64::from(moves))
                .execute(db)
                .await?;
        }
    }
    db.run(
        "UPDATE games SET optimum = (SELECT moves FROM daily_optima WHERE daily_optima.board = games.board) \
         WHERE optimum IS NULL AND board LIKE 'daily%'; DROP TABLE daily_optima",
    )
    .await?;
    Ok(())
}

fn optimum(grid: &str) -> Option<u32> {
    let layout = formats::read(grid).ok()?.layout;
    let report = solver::solve_breadth_first(
        &layout,
        layout.start(),
        Metric::Moves,
        &Budget::bytes(SEARCH_BYTES),
    );
    Some(Counts::of(report.outcome.way()?).moves)
}
