//! A statement with its parameters, in the form that both databases take.

use std::borrow::Cow;

use super::Connection;
use super::error::StoreError;
use super::rows::{Columns, SqlRow};

/// A parameter's value, in which `None` is NULL. The schema has only integer and text columns.
#[derive(Clone, Debug, Hash)]
pub enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(Some(integer))
    }
}

impl From<Option<i64>> for Value {
    fn from(integer: Option<i64>) -> Self {
        Self::Integer(integer)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(Some(text))
    }
}

impl From<Option<String>> for Value {
    fn from(text: Option<String>) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Option<&str>> for Value {
    fn from(text: Option<&str>) -> Self {
        text.map(str::to_owned).into()
    }
}

/// Builds a [`Query`] from a statement and its parameters.
macro_rules! sql {
    ($sql:literal $(, $parameter:expr)* $(,)?) => {
        $crate::store::Query::new($sql)$(.bind($parameter))*
    };
}
pub(crate) use sql;

/// One SQL statement, and the values of its parameters `$1`, `$2` and so on.
pub struct Query {
    pub(super) sql: Cow<'static, str>,
    pub(super) parameters: Vec<Value>,
    /// Whether the connection keeps the statement prepared.
    pub(super) is_cached: bool,
}

impl Query {
    /// Begins a query. `sql` must hold no player's text, which is always [bound](Self::bind).
    pub fn new(sql: impl Into<Cow<'static, str>>) -> Self {
        Self { sql: sql.into(), parameters: Vec::new(), is_cached: true }
    }

    /// Gives the next parameter its value.
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.parameters.push(value.into());
        self
    }

    /// Marks a statement whose text varies, so that the connection does not keep every variant prepared.
    pub fn uncached(self) -> Self {
        Self { is_cached: false, ..self }
    }

    /// Runs the statement, and returns how many rows it changed.
    pub async fn execute(self, db: &Connection) -> Result<u64, StoreError> {
        match db {
            Connection::Sqlite(db) => db.execute(self).await,
            Connection::Postgres(db) => db.execute(&self).await,
        }
    }

    pub async fn fetch_all(self, db: &Connection) -> Result<Vec<SqlRow>, StoreError> {
        match db {
            Connection::Sqlite(db) => db.fetch_all(self).await,
            Connection::Postgres(db) => db.fetch_all(&self).await,
        }
    }

    pub async fn fetch_optional(self, db: &Connection) -> Result<Option<SqlRow>, StoreError> {
        Ok(self.fetch_all(db).await?.into_iter().next())
    }

    /// Returns the first row of a query that always has one.
    pub async fn fetch_one(self, db: &Connection) -> Result<SqlRow, StoreError> {
        self.fetch_optional(db).await?.ok_or(StoreError::MissingRow)
    }

    /// Returns the first column of the first row, which is an integer.
    pub async fn integer(self, db: &Connection) -> Result<i64, StoreError> {
        self.fetch_one(db).await?.integer(0)
    }

    /// Returns the first column of the first row, which is text.
    pub async fn text(self, db: &Connection) -> Result<String, StoreError> {
        Ok(self.fetch_one(db).await?.text(0)?.to_owned())
    }
}

/// Returns the placeholders for this many `rows` of `width` values each: `($1, $2), ($3, $4)`.
pub(super) fn tuples(rows: usize, width: usize) -> String {
    let tuple = |row| {
        let numbers: Vec<_> =
            (1..=width).map(|column| format!("${}", row * width + column)).collect();
        format!("({})", numbers.join(", "))
    };
    (0..rows).map(tuple).collect::<Vec<_>>().join(", ")
}
