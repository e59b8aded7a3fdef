//! A connection to a server's database, from behind its back.

use std::path::Path;

use tokio::runtime::{Builder, Runtime};
use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

pub enum Database {
    Sqlite(rusqlite::Connection),
    Postgres(Client, Runtime),
}

impl Database {
    pub fn open(path: &Path) -> Self {
        Self::Sqlite(rusqlite::Connection::open(path).unwrap())
    }

    pub fn at(url: &str) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let (client, socket) = runtime.block_on(tokio_postgres::connect(url, NoTls)).unwrap();
        runtime.spawn(socket);
        Self::Postgres(client, runtime)
    }

    #[track_caller]
    pub fn run(&mut self, statements: &str) {
        match self {
            Self::Sqlite(db) => db.execute_batch(statements).unwrap(),
            Self::Postgres(client, runtime) => {
                runtime.block_on(client.batch_execute(statements)).unwrap()
            }
        }
    }

    pub fn number(&mut self, query: &str) -> i64 {
        match self {
            Self::Sqlite(db) => db.query_row(query, [], |row| row.get(0)).unwrap(),
            Self::Postgres(client, runtime) => {
                let messages = runtime.block_on(client.simple_query(query)).unwrap();
                let first = messages.iter().find_map(|message| match message {
                    SimpleQueryMessage::Row(row) => row.get(0),
                    _ => None,
                });
                first.unwrap().parse().unwrap()
            }
        }
    }
}
