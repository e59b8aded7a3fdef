//! A connection to a server's database, from behind its back.

use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tokio::runtime::{Builder, Runtime};

pub struct Database {
    runtime: Runtime,
    connection: Option<SqliteConnection>,
}

impl Database {
    pub fn open(path: &Path) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let options = SqliteConnectOptions::new().filename(path);
        let connection = runtime.block_on(SqliteConnection::connect_with(&options)).unwrap();
        Self { runtime, connection: Some(connection) }
    }

    pub fn run(&mut self, statements: &str) {
        let run =
            sqlx::raw_sql(AssertSqlSafe(statements)).execute(self.connection.as_mut().unwrap());
        self.runtime.block_on(run).unwrap();
    }

    pub fn number(&mut self, query: &str) -> i64 {
        let fetch =
            sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(self.connection.as_mut().unwrap());
        self.runtime.block_on(fetch).unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.runtime.block_on(self.connection.take().unwrap().close()).unwrap();
    }
}
