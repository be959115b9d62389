//! The store on PostgreSQL, which all replicas share.

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, Connection};

use super::{MIGRATIONS, Store, StoreError, migrator};

/// Of one replica. No connection is held while a step runs, so a few serve many scans.
const CONNECTIONS: u32 = 10;

/// Short, so that callers hear of an outage, and retry in their own way.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);

/// A connection that worked this recently is not tested before use. On a busy replica, the test
/// would cost as much as most queries.
const TRUSTED_FOR: Duration = Duration::from_millis(100);

/// The server ends a transaction whose replica has frozen, which would keep its run locked.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '15s'";

impl Store {
    /// Opens the database at `url`, which [`Store::migrate_postgres`] has brought up to date.
    pub async fn postgres(url: &str) -> Result<Self, StoreError> {
        let pool = connect(url).await?;
        let is_migrated = "SELECT to_regclass('_sqlx_migrations') IS NOT NULL";
        let mut version = 0;
        if sqlx::query_scalar(is_migrated).fetch_one(&pool).await? {
            let latest = "SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations WHERE success";
            version = sqlx::query_scalar(latest).fetch_one(&pool).await?;
        }
        // A later version is fine: during an upgrade, the old release runs on the new schema.
        if version < MIGRATIONS.len() as i64 {
            return Err(StoreError::NotMigrated);
        }
        let store = Self::on(pool);
        // An earlier release's replica may have written records since the migration.
        store.import_old_records().await?;
        Ok(store)
    }

    /// Applies the migrations that the database at `url` lacks. Several processes may at once.
    pub async fn migrate_postgres(url: &str) -> Result<(), StoreError> {
        let scripts = MIGRATIONS.map(|script| {
            script.replace(" BLOB", " BYTEA").replace("COLLATE BINARY", "COLLATE \"C\"")
        });
        // Missing migrations are a later release's, met when rolling back.
        let pool = connect(url).await?;
        migrator(scripts).set_ignore_missing(true).run(&pool).await?;
        Self::on(pool).import_old_records().await
    }
}

async fn connect(url: &str) -> Result<AnyPool, StoreError> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(StoreError::NotPostgres);
    }
    sqlx::any::install_default_drivers();
    let options = AnyPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(|connection, metadata| {
            Box::pin(async move {
                if metadata.idle_for > TRUSTED_FOR {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
        .after_connect(|connection, _| {
            Box::pin(async move { sqlx::query(SETTINGS).execute(connection).await.map(drop) })
        });
    Ok(options.connect(url).await?)
}
