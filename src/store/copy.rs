//! Copies an SQLite database into an empty PostgreSQL one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use futures::TryStreamExt;

use super::error::StoreError;
use super::open::{self, OpenError};
use super::query::{Query, Value, sql, tuples};
use super::rows::{Columns, SqlRow};
use super::{Connection, Database, PostgresUrl, schema};

/// PostgreSQL takes 65,535 parameters in a statement, and no table has thirty columns.
const ROWS_A_STATEMENT: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0} is not empty. Create a new database, and start no server on it before the copy")]
    NotEmpty(Database),
    #[error("the copy failed, and the target is still empty: {0}")]
    Failed(#[from] StoreError),
    #[error("the copy of the table {0} differs from the original, so the target is left empty")]
    Differs(String),
}

struct Table {
    name: String,
    /// Each column's quoted name, and whether it holds text.
    columns: Vec<(String, bool)>,
}

/// A digest of a table's rows that does not depend on their order.
#[derive(Default, PartialEq, Eq)]
struct Checksum {
    rows: u64,
    sum: u64,
}

impl Checksum {
    fn add(&mut self, row: &[Value]) {
        let mut hasher = DefaultHasher::new();
        row.hash(&mut hasher);
        self.rows += 1;
        self.sum = self.sum.wrapping_add(hasher.finish());
    }
}

/// Copies the SQLite file `draft` into `to` in one transaction, and returns each table's row count.
/// `draft` is migrated first, so it must be a scratch copy that nothing else uses.
pub async fn copy(
    draft: &Path,
    host_keys: &[(&str, String)],
    to: &PostgresUrl,
) -> Result<Vec<u64>, CopyError> {
    let (from, target) =
        (Database::Sqlite(draft.to_owned()), Database::Postgres(Box::new(to.clone())));
    let original = from.connect().await?;
    open::prepare(&from, &original).await?;
    open::verify(&original).await?;
    for (name, key) in host_keys {
        let insert = sql!("INSERT INTO host_keys VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(*name).bind(key).execute(&original).await?;
    }
    let copy = target.connect_first().await.map_err(|cause| OpenError::new(&target, cause))?;
    schema::lock(&target, &copy).await?;
    if !matches!(schema::version(&target, &copy).await, Ok(0)) {
        return Err(CopyError::NotEmpty(target));
    }
    schema::migrate(&target, &copy).await?;
    let mut counts = Vec::new();
    for table in Table::all(&original).await? {
        let written = table.copy(&original, &copy).await?;
        if table.checksum(&copy).await? != written {
            return Err(CopyError::Differs(table.name));
        }
        counts.push(written.rows);
    }
    copy.run("COMMIT").await?;
    tokio::join!(copy.close(), original.close());
    Ok(counts)
}

impl Table {
    /// Lists the tables, with those that others refer to first.
    async fn all(sqlite: &Connection) -> Result<Vec<Self>, StoreError> {
        let query = sql!(
            "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c \
             WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' \
             ORDER BY t.name <> 'players', t.name <> 'games', t.name, c.cid",
        );
        let read =
            |row: &SqlRow| Ok((row.text(0)?.into(), row.text(1)?.into(), row.text(2)?.into()));
        let columns = query
            .fetch_all(sqlite)
            .await?
            .iter()
            .map(read)
            .collect::<Result<Vec<_>, StoreError>>()?;
        let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
        let table = |columns: &[(String, String, String)]| Self {
            name: quoted(&columns[0].0),
            columns: columns.iter().map(|(_, name, kind)| (quoted(name), kind == "TEXT")).collect(),
        };
        Ok(columns.chunk_by(|a, b| a.0 == b.0).map(table).collect())
    }

    fn names(&self) -> String {
        self.columns.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn select(&self) -> Query {
        Query::new(format!("SELECT {} FROM {}", self.names(), self.name))
    }

    fn read(&self, row: &SqlRow) -> Result<Vec<Value>, StoreError> {
        let value = |(place, &(_, is_text)): (usize, &(String, bool))| {
            if is_text {
                row.optional_text(place).map(Value::from)
            } else {
                row.optional_integer(place).map(Value::from)
            }
        };
        self.columns.iter().enumerate().map(value).collect()
    }

    async fn copy(&self, from: &Connection, to: &Connection) -> Result<Checksum, StoreError> {
        // The migrations put a row in some tables.
        to.run(&format!("DELETE FROM {}", self.name)).await?;
        let mut checksum = Checksum::default();
        let mut batches = from.stream(self.select()).try_chunks(ROWS_A_STATEMENT);
        while let Some(rows) = batches.try_next().await.map_err(|failed| failed.1)? {
            let tuples = tuples(rows.len(), self.columns.len());
            let insert = format!("INSERT INTO {} ({}) VALUES {tuples}", self.name, self.names());
            let mut insert = Query::new(insert);
            for row in &rows {
                let values = self.read(row)?;
                checksum.add(&values);
                insert = values.into_iter().fold(insert, Query::bind);
            }
            insert.execute(to).await?;
        }
        Ok(checksum)
    }

    async fn checksum(&self, db: &Connection) -> Result<Checksum, StoreError> {
        let (mut checksum, mut rows) = (Checksum::default(), db.stream(self.select()));
        while let Some(row) = rows.try_next().await? {
            checksum.add(&self.read(&row)?);
        }
        Ok(checksum)
    }
}
