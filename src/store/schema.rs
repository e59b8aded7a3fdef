//! The migrations, and which servers may use a database.
//!
//! Each migration records the oldest schema whose servers can go on beside it. One that only adds can go
//! through a site's servers one at a time.

use tokio_postgres::error::SqlState;
use tracing::info;

use super::database::Database;
use super::error::StoreError;
use super::heartbeat::is_alive;
use super::postgres::privileges;
use super::rows::Columns;
use super::{Connection, Query, sql};

#[path = "migrations/daily_optima.rs"]
mod daily_optima;
#[path = "migrations/gather_games.rs"]
mod gather_games;

/// The schema's version is the number of these applied. Add to the end; never edit a released one.
const MIGRATIONS: [&str; 14] = [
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
    include_str!("migrations/14.sql"),
];
/// The tables that the migrations leave. Other programs may keep theirs in the same schema.
pub const TABLES: &str = "applied arrivals attempts bots challenges clubs contest_boards contest_results contests \
    cookies dailies daily_repeats drills duels epochs extra_time feed feed_head games guests held_sprints \
    help_records host_keys lists members messages optima players plays preferences pupils puzzle_boards \
    puzzle_history puzzle_ratings race_places race_ratings races reports results sanctions schema_compatibility \
    schema_version secrets servers sprint_counts sprints ssh_keys time_zones turnout ways";

pub const KNOWN: i64 = MIGRATIONS.len() as i64;

/// The oldest schema whose servers can run beside this one. The latest migration records the same, for
/// those servers to read.
const OLDEST_BESIDE: i64 = 14;
/// The first schema in which servers write heartbeats.
const FIRST_SHARED: usize = 8;

/// Takes the migration lock, waiting as long as need be. The lock's number spells "klotski".
const LOCK_POSTGRES: &str = "BEGIN; SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; \
                             SET LOCAL idle_in_transaction_session_timeout = '60s'; \
                             SELECT pg_advisory_xact_lock(30236949046717289)";

/// Returns the schema version, or 0 if the database has none of our tables. Fails if it is too new for this server.
pub async fn version(database: &Database, db: &Connection) -> Result<i64, StoreError> {
    let tables = if database.is_shared() {
        // The other tables have names that another program may well use.
        sql!(
            "SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'feed_head'"
        )
    } else {
        sql!("SELECT COUNT(*) FROM sqlite_master")
    };
    if tables.integer(db).await? == 0 {
        if database.is_shared() {
            refuse_hidden_game(db).await?;
        }
        return Ok(0);
    }
    let found = sql!("SELECT version FROM schema_version").integer(db).await?;
    let oldest_beside = sql!("SELECT oldest FROM schema_compatibility WHERE version = $1", found);
    if found > KNOWN && !oldest_beside.integer(db).await.is_ok_and(|oldest| oldest <= KNOWN) {
        return Err(StoreError::Newer(found));
    }
    Ok(found)
}

/// Fails if our tables are in a later schema of the search path, where new ones would hide them. That happens when
/// someone creates a schema with the user's name, which the default path tries first.
async fn refuse_hidden_game(db: &Connection) -> Result<(), StoreError> {
    let later = sql!(
        "SELECT schemaname::text FROM pg_tables WHERE tablename = 'feed_head' \
         AND schemaname = ANY (current_schemas(false)) AND schemaname <> current_schema()"
    );
    match later.fetch_all(db).await?.first() {
        Some(row) => Err(StoreError::HiddenSchema(row.text(0)?.to_owned())),
        None => Ok(()),
    }
}

/// Begins a transaction during which no other server can change the schema.
pub async fn lock(database: &Database, db: &Connection) -> Result<(), StoreError> {
    db.run(if database.is_shared() { LOCK_POSTGRES } else { "BEGIN IMMEDIATE" }).await
}

/// Applies the missing migrations. The caller must hold the [`lock`].
pub async fn migrate(database: &Database, db: &Connection) -> Result<(), StoreError> {
    if database.is_shared() {
        let encoding = sql!("SHOW server_encoding").text(db).await?;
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
    if applied == 0 && database.is_shared() {
        info!("making the tables of a new game in {database}");
    } else if (1..MIGRATIONS.len()).contains(&applied) {
        info!("bringing the database from schema {applied} to {KNOWN}, which may take a while");
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(applied) {
        db.run(migration).await.map_err(|cause| match cause.state() {
            Some(&SqlState::DUPLICATE_TABLE) => StoreError::ForeignTable(cause.to_string()),
            Some(&SqlState::INVALID_SCHEMA_NAME) => StoreError::NoSchema,
            _ => cause,
        })?;
        match version {
            10 => {
                gather_games::run(db).await?;
                add_secret(db, "cookies").await?;
            }
            12 => daily_optima::run(db).await?,
            14 => add_secret(db, "channel").await?,
            _ => {}
        }
        db.run("UPDATE schema_version SET version = version + 1").await?;
    }
    if database.is_shared() {
        privileges::close_tables(db).await?;
    }
    // One may have started while the migrations ran.
    if has_neighbours {
        refuse_older_servers(db).await?;
    }
    Ok(())
}

async fn add_secret(db: &Connection, name: &str) -> Result<(), StoreError> {
    let secret = format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
    sql!("INSERT INTO secrets VALUES ($1, $2)", name, secret).execute(db).await.map(drop)
}

async fn refuse_older_servers(db: &Connection) -> Result<(), StoreError> {
    let too_old =
        format!("SELECT COUNT(*) FROM servers WHERE known_schema < $1 AND {}", is_alive());
    match Query::new(too_old).bind(OLDEST_BESIDE).integer(db).await? {
        0 => Ok(()),
        running => Err(StoreError::OlderServers(running)),
    }
}
