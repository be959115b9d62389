//! Runs, with their journals, events, reports and snapshots; sweeps; and each repository's record.
//!
//! Every change to a run is one transaction that also appends its events, so a watcher never hears
//! of something that a crash then takes back.

mod events;
mod journal;
mod owners;
#[cfg(feature = "cluster")]
mod postgres;
mod progress;
mod records;
mod run_lists;
mod runs;
mod sessions;
mod snapshots;
mod spending;
mod sql;
mod sweeps;
#[cfg(test)]
mod tests;

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smith_config::RepositoryKey;
use smith_finding::error_chain;
use smith_kit::Caller;
use smith_proto::Malformed;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, Executor, SqlSafeStr};
use tokio::sync::broadcast;
use tonic::Status;
use url::Url;

pub(crate) use journal::Entry;
pub(crate) use records::{RecordChange, Selection, Triage};
pub(crate) use runs::{NewRun, RunEnd};
pub(crate) use sql::Window;
pub(crate) use sweeps::Member;

use self::owners::Owner;
use self::progress::Batches;
use crate::RunId;

/// A released migration never changes, and leaves a schema that the release before it can still use.
const MIGRATIONS: [&str; 4] = [
    include_str!("../../migrations/0001_runs.sql"),
    include_str!("../../migrations/0002_model_cache.sql"),
    include_str!("../../migrations/0003_owners_and_spending.sql"),
    include_str!("../../migrations/0004_records.sql"),
];

/// With a write-ahead log, scans that share the file do not block each other's reads, and a commit
/// needs no flush: a power cut can lose the last of them, but not damage the file. What is deleted is
/// overwritten, since a journal may hold a value that a later step found to be secret. `LIKE` is
/// made to work as PostgreSQL's does.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 60000; PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON; PRAGMA case_sensitive_like = ON";

/// Why the store could not be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The state folder is not writable.
    #[error("cannot use the state folder `{}`; set AGENTSMITH_STATE_DIR to another", .0.display())]
    Folder(PathBuf, #[source] io::Error),
    /// Two servers would each take up the other's runs.
    #[error(
        "another server is using the state folder `{}`; stop it, or set AGENTSMITH_STATE_DIR to another",
        .0.display()
    )]
    Served(PathBuf),
    /// The SQLite file is damaged, or its disk is full.
    #[error("cannot open `{}`; make room, or move it away to start a new one", .0.display())]
    File(PathBuf, #[source] Box<Self>),
    /// The schema could not be brought up to date, or is a later release's.
    #[error("cannot migrate the run store")]
    Migration(#[from] MigrateError),
    /// The database's address is not PostgreSQL's.
    #[error("the database URL must start with postgres://")]
    NotPostgres,
    /// The schema is an earlier release's, or absent.
    #[error("the database is not up to date: run `agent-smith migrate`")]
    NotMigrated,
    /// The database refused.
    #[error("the run store failed")]
    Database(#[from] sqlx::Error),
    /// A stored message is not one.
    #[error("the run store holds a damaged record")]
    Damaged(#[from] prost::DecodeError),
    /// A run could not be taken to its end, nor that fact be stored.
    #[error("{0}")]
    Abandoned(String),
    /// There is no such run or sweep.
    #[error("there is no run or sweep `{0}`")]
    UnknownRun(RunId),
    /// There is no such record.
    #[error("there is no record of `{0}`")]
    UnknownRepository(RepositoryKey),
    /// There is no such finding in any record.
    #[error("there is no such finding, or you may not see it")]
    UnknownFinding,
    /// A stored message lacks a part.
    #[error("the run store holds a damaged record")]
    Malformed(#[from] Malformed),
}

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::UnknownRun(_)
            | StoreError::UnknownRepository(_)
            | StoreError::UnknownFinding => Self::not_found(error.to_string()),
            StoreError::Database(ref cause) if is_about_a_value(cause) => {
                Self::invalid_argument(error_chain(&error))
            }
            StoreError::Database(_) => Self::unavailable(error_chain(&error)),
            _ => Self::internal(error_chain(&error)),
        }
    }
}

/// Whether PostgreSQL refused a value, such as a zero byte or an overlong key, as it always will.
fn is_about_a_value(error: &sqlx::Error) -> bool {
    let state = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
    state.len() == 5 && (state.starts_with("22") || state.starts_with("54"))
}

/// The run store. Clones share one pool.
#[derive(Clone, Debug)]
pub struct Store {
    pool: AnyPool,
    batches: Batches,
    changes: broadcast::Sender<(RunId, Notice)>,
    /// This process in the state folder; absent on PostgreSQL.
    owner: Option<Arc<Owner>>,
}

/// What this process tells the watchers of a run.
#[derive(Clone, Debug)]
enum Notice {
    /// There are further events.
    Appended,
    /// No further event will come from here, for this reason.
    Abandoned(String),
}

impl Store {
    /// Opens `runs.db` in `state_dir`, creating or migrating it as needed. Any number of commands
    /// may have it open, and one server.
    pub async fn sqlite(state_dir: &Path, caller: Caller) -> Result<Self, StoreError> {
        let unusable = |error| StoreError::Folder(state_dir.to_owned(), error);
        let SqliteFile { url, is_empty, _alone } = prepare_folder(state_dir).map_err(unusable)?;
        let owner = Some(Arc::new(Owner::enter(state_dir, caller)?));
        let opened = Self::open_sqlite(&url, is_empty).await;
        let unreadable = |error| StoreError::File(state_dir.join("runs.db"), Box::new(error));
        let store = Self { owner, ..opened.map_err(unreadable)? };
        if !is_empty {
            store.import_old_records().await.map_err(unreadable)?;
            store.end_orphans().await.map_err(unreadable)?;
        }
        Ok(store)
    }

    async fn open_sqlite(url: &str, is_empty: bool) -> Result<Self, StoreError> {
        sqlx::any::install_default_drivers();
        let pool = AnyPoolOptions::new()
            .max_connections(1)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                // The pool would answer a failure by trying for 30 seconds. It shows again below.
                Box::pin(
                    async move { connection.execute(SQLITE_SETTINGS).await.map(drop).or(Ok(())) },
                )
            })
            .connect(url)
            .await?;
        if is_empty {
            // There is nothing to lose yet, and two flushes would take longer than a small scan.
            pool.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL").await?;
        }
        migrator(MIGRATIONS.map(String::from)).run(&pool).await?;
        pool.execute(SQLITE_SETTINGS).await?;
        Ok(Self::on(pool))
    }

    fn on(pool: AnyPool) -> Self {
        let changes = broadcast::Sender::new(1024);
        Self { pool, batches: Batches::default(), changes, owner: None }
    }
}

fn migrator(scripts: impl IntoIterator<Item = String>) -> Migrator {
    let migration = |(version, script)| {
        let script = AssertSqlSafe(script).into_sql_str();
        Migration::new(version, "".into(), MigrationType::Simple, script, false)
    };
    Migrator::with_migrations((1..).zip(scripts).map(migration).collect())
}

struct SqliteFile {
    url: String,
    is_empty: bool,
    /// Keeps two processes from migrating it at once, which SQLite's driver does not prevent.
    _alone: File,
}

/// Creates the folder and the database file for their owner alone.
fn prepare_folder(state_dir: &Path) -> io::Result<SqliteFile> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folder.recursive(true).create(state_dir)?;
    file.append(true).create(true);
    let lock = file.open(state_dir.join("runs.lock"))?;
    lock.lock()?;
    let path = std::path::absolute(state_dir.join("runs.db"))?;
    // Closing any handle drops the process's SQLite locks on a file, so an existing one is left be.
    if !path.exists() {
        file.open(&path)?;
    }
    let is_empty = path.metadata()?.len() == 0;
    let url = Url::from_file_path(path).map_err(|()| io::ErrorKind::InvalidFilename)?;
    Ok(SqliteFile { url: format!("sqlite://{}", url.path()), is_empty, _alone: lock })
}
