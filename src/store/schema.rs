//! The migrations, and which servers may use a database.
//!
//! Each migration records the oldest schema whose servers can go on beside it. One that only adds can go
//! through a site's servers one at a time.

use sqlx::{Connection as _, Executor as _};
use tracing::info;

use super::Connection;
use super::database::Database;
use super::error::StoreError;
use super::heartbeat::is_alive;

#[path = "migrations/daily_optima.rs"]
mod daily_optima;
#[path = "migrations/gather_games.rs"]
mod gather_games;

/// The schema's version is the number of these applied. Add to the end; never edit a released one.
const MIGRATIONS: [&str; 13] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
    include_str!("migrations/5.sql"),
    include_str!("migrations/6.sql"),
    include_str!("migrations/7.sql"),
    include_str!("migrations/8.sql"),
    include_str!("migrations/9.sql"),
    include_str!("migrations/10.sql"),
    include_str!("migrations/11.sql"),
    include_str!("migrations/12.sql"),
    include_str!("migrations/13.sql"),
];
pub const KNOWN: i64 = MIGRATIONS.len() as i64;

/// The oldest schema whose servers can run beside this one. The latest migration records the same, for
/// those servers to read.
const OLDEST_BESIDE: i64 = 13;
/// The first schema in which servers write heartbeats.
const FIRST_SHARED: usize = 8;

/// Takes the migration lock, waiting as long as need be. The lock's number spells "klotski".
const LOCK_POSTGRES: &str = "BEGIN; SET LOCAL lock_timeout = 0; \
                             SET LOCAL idle_in_transaction_session_timeout = '60s'; \
                             SELECT pg_advisory_xact_lock(30236949046717289)";

/// Returns the schema version, or 0 if the database is empty. Fails if it is too new for this server.
pub async fn version(database: &Database, db: &mut Connection) -> Result<i64, StoreError> {
    let tables = if database.is_shared() {
        "SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema()"
    } else {
        "SELECT COUNT(*) FROM sqlite_master"
    };
    if sqlx::query_scalar::<_, i64>(tables).fetch_one(&mut *db).await? == 0 {
        return Ok(0);
    }
    let found =
        sqlx::query_scalar("SELECT version FROM schema_version").fetch_one(&mut *db).await?;
    if found > KNOWN && !oldest_beside(db, found).await.is_ok_and(|oldest| oldest <= KNOWN) {
        return Err(StoreError::Newer(found));
    }
    Ok(found)
}

async fn oldest_beside(db: &mut Connection, version: i64) -> Result<i64, sqlx::Error> {
    let query = sqlx::query_scalar("SELECT oldest FROM schema_compatibility WHERE version = $1");
    query.bind(version).fetch_one(db).await
}

/// Begins a transaction during which no other server can change the schema.
pub async fn lock<'a>(
    database: &Database,
    db: &'a mut Connection,
) -> Result<sqlx::Transaction<'a, sqlx::Any>, sqlx::Error> {
    db.begin_with(if database.is_shared() { LOCK_POSTGRES } else { "BEGIN IMMEDIATE" }).await
}

/// Applies the missing migrations. The caller must hold the [`lock`].
pub async fn migrate(database: &Database, db: &mut Connection) -> Result<(), StoreError> {
    if database.is_shared() {
        let encoding: String =
            sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut *db).await?;
        if encoding != "UTF8" {
            return Err(StoreError::Encoding(encoding));
        }
    }
    let applied = usize::try_from(version(database, db).await?)
        .map_err(|_| StoreError::Malformed("schema_version"))?;
    let has_neighbours =
        database.is_shared() && (FIRST_SHARED..MIGRATIONS.len()).contains(&applied);
    if has_neighbours {
        refuse_older_servers(db).await?;
    }
    if (1..MIGRATIONS.len()).contains(&applied) {
        info!("bringing the database from schema {applied} to {KNOWN}, which may take a while");
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(applied) {
        db.execute(migration).await?;
        if version == 10 {
            gather_games::run(db).await?;
            let secret = format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
            sqlx::query("INSERT INTO secrets VALUES ('cookies', $1)")
                .bind(secret)
                .execute(&mut *db)
                .await?;
        } else if version == 12 {
            daily_optima::run(db).await?;
        }
        db.execute("UPDATE schema_version SET version = version + 1").await?;
    }
    // One may have started while the migrations ran.
    if has_neighbours {
        refuse_older_servers(db).await?;
    }
    Ok(())
}

async fn refuse_older_servers(db: &mut Connection) -> Result<(), StoreError> {
    let too_old =
        format!("SELECT COUNT(*) FROM servers WHERE known_schema < $1 AND {}", is_alive());
    match sqlx::query_scalar(sqlx::AssertSqlSafe(too_old)).bind(OLDEST_BESIDE).fetch_one(db).await?
    {
        0 => Ok(()),
        running => Err(StoreError::OlderServers(running)),
    }
}
