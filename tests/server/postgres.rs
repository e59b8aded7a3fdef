//! Databases in the PostgreSQL server that `KLOTSKI_TEST_POSTGRES` names, as `postgres://USER@HOST:PORT`.

use std::sync::Arc;

use super::Database;

/// It is dropped with its last user.
pub struct Postgres {
    server: String,
    name: String,
}

impl Postgres {
    /// An empty one, if the tests are to run on PostgreSQL.
    pub fn create() -> Option<Arc<Self>> {
        Self::with("")
    }

    pub fn with(options: &str) -> Option<Arc<Self>> {
        let server = std::env::var("KLOTSKI_TEST_POSTGRES").ok()?;
        let name = format!("klotski_{:x}", rand::random::<u64>());
        Database::at(&format!("{server}/postgres"))
            .run(&format!("CREATE DATABASE {name} {options}"));
        Some(Arc::new(Self { server, name }))
    }

    pub fn url(&self) -> String {
        format!("{}/{}", self.server, self.name)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let drop = format!("DROP DATABASE {} WITH (FORCE)", self.name);
        Database::at(&format!("{}/postgres", self.server)).run(&drop);
    }
}
