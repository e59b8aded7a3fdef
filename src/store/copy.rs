//! Copies an SQLite database into an empty PostgreSQL one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use futures::TryStreamExt;
use sqlx::{AssertSqlSafe, Connection as _, Executor as _, Row as _};

use super::database::{Database, PostgresUrl};
use super::error::StoreError;
use super::open::{self, OpenError};
use super::rows::SqlRow;
use super::{Connection, schema};

/// PostgreSQL takes 65,535 parameters in a statement, and no table has thirty columns.
const ROWS_A_STATEMENT: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0} is not empty. Create a new database, and start no server on it before the copy")]
    NotEmpty(PostgresUrl),
    #[error("the copy failed, and the target is still empty: {0}")]
    Failed(#[from] StoreError),
    #[error("the copy of the table {0} differs from the original, so the target is left empty")]
    Differs(String),
}

impl From<sqlx::Error> for CopyError {
    fn from(cause: sqlx::Error) -> Self {
        Self::Failed(cause.into())
    }
}

/// A column's value. The schema has only integer and text columns.
#[derive(Hash)]
enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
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
    let (from, target) = (Database::Sqlite(draft.to_owned()), Database::Postgres(to.clone()));
    let mut original = from.connect().await?;
    open::prepare(&from, &mut original).await?;
    open::verify(&mut original).await?;
    for (name, key) in host_keys {
        let insert = sqlx::query("INSERT INTO host_keys VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(*name).bind(key).execute(&mut original).await?;
    }
    let mut db = target.connect().await.map_err(|cause| OpenError::new(&target, cause))?;
    let mut copy = schema::lock(&target, &mut db).await?;
    if !matches!(schema::version(&target, &mut copy).await, Ok(0)) {
        return Err(CopyError::NotEmpty(to.clone()));
    }
    schema::migrate(&target, &mut copy).await?;
    let mut counts = Vec::new();
    for table in Table::all(&mut original).await? {
        let written = table.copy(&mut original, &mut copy).await?;
        if table.checksum(&mut copy).await? != written {
            return Err(CopyError::Differs(table.name));
        }
        counts.push(written.rows);
    }
    copy.commit().await?;
    let _ = tokio::join!(db.close(), original.close());
    Ok(counts)
}

impl Table {
    /// Lists the tables, with those that others refer to first.
    async fn all(sqlite: &mut Connection) -> Result<Vec<Self>, sqlx::Error> {
        let query = sqlx::query_as(
            "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c \
             WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' \
             ORDER BY t.name <> 'players', t.name <> 'games', t.name, c.cid",
        );
        let columns: Vec<(String, String, String)> = query.fetch_all(sqlite).await?;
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

    fn select(&self) -> AssertSqlSafe<String> {
        AssertSqlSafe(format!("SELECT {} FROM {}", self.names(), self.name))
    }

    fn read(&self, row: &SqlRow) -> Result<Vec<Value>, sqlx::Error> {
        let value = |(place, &(_, is_text)): (usize, &(String, bool))| {
            if is_text {
                row.try_get(place).map(Value::Text)
            } else {
                row.try_get(place).map(Value::Integer)
            }
        };
        self.columns.iter().enumerate().map(value).collect()
    }

    async fn copy(
        &self,
        from: &mut Connection,
        to: &mut Connection,
    ) -> Result<Checksum, sqlx::Error> {
        // The migrations put a row in some tables.
        to.execute(AssertSqlSafe(format!("DELETE FROM {}", self.name))).await?;
        let mut checksum = Checksum::default();
        let mut batches = sqlx::query(self.select()).fetch(from).try_chunks(ROWS_A_STATEMENT);
        while let Some(rows) = batches.try_next().await.map_err(|failed| failed.1)? {
            let width = self.columns.len();
            let tuple = |row| {
                let numbers: Vec<_> =
                    (1..=width).map(|column| format!("${}", row * width + column)).collect();
                format!("({})", numbers.join(", "))
            };
            let tuples: Vec<_> = (0..rows.len()).map(tuple).collect();
            let insert = format!(
                "INSERT INTO {} ({}) VALUES {}",
                self.name,
                self.names(),
                tuples.join(", ")
            );
            let mut insert = sqlx::query(AssertSqlSafe(insert));
            for row in &rows {
                let values = self.read(row)?;
                checksum.add(&values);
                for value in values {
                    insert = match value {
                        Value::Integer(integer) => insert.bind(integer),
                        Value::Text(text) => insert.bind(text),
                    };
                }
            }
            insert.execute(&mut *to).await?;
        }
        Ok(checksum)
    }

    async fn checksum(&self, db: &mut Connection) -> Result<Checksum, sqlx::Error> {
        let (mut checksum, mut rows) = (Checksum::default(), sqlx::query(self.select()).fetch(db));
        while let Some(row) = rows.try_next().await? {
            checksum.add(&self.read(&row)?);
        }
        Ok(checksum)
    }
}
