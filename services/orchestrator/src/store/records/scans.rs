//! What scans and sweeps do to a record, and need from it.

use prost::Message;
use smith_config::RepositoryKey;
use smith_proto::{Dismissal, Finding, LatestScan, PackageUse, Reusable, Run, Shortfall};
use sqlx::AnyConnection;

use super::edit::{RecordEdit, decode_tracked, read_findings};
use super::packages;
use crate::RunId;
use crate::record::Observation;
use crate::store::{Store, StoreError};

/// How a run changes its repository's record.
pub(crate) struct RecordChange {
    /// The repository's URL or folder.
    pub(crate) address: String,
    pub(crate) observation: Observation,
    /// All its packages from now on; `None` to leave them as they are.
    pub(crate) packages: Option<Vec<PackageUse>>,
    /// What to say if the record is incomplete after this run.
    pub(crate) shortfall: String,
    pub(crate) reusable: Option<Reusable>,
}

/// Brings `run` into its repository's record, in the transaction that ends it.
pub(in crate::store) async fn apply(
    connection: &mut AnyConnection,
    run: &Run,
    change: RecordChange,
) -> Result<(), StoreError> {
    let mut edit = RecordEdit::open_or_create(connection, &change.address, &run.repository).await?;
    change.observation.apply(&mut edit.findings);
    let is_whole = change.observation.scope.leaves_record_whole(edit.was_whole());
    let shortfall = Shortfall { reason: change.shortfall, run_id: Some(run.run_id.clone()) };
    edit.repository.shortfall = (!is_whole).then_some(shortfall);
    edit.repository.scan = Some(latest_scan(run));
    edit.repository.checked_ms = run.started_ms;
    edit.reusable = change.reusable;
    if let Some(listed) = change.packages {
        packages::replace(connection, &edit.repository, listed).await?;
    }
    if change.observation.scope.has_audited() {
        packages::set_lacking(connection, &edit.key, false).await?;
    }
    edit.save(connection).await
}

pub(super) fn latest_scan(run: &Run) -> LatestScan {
    LatestScan {
        run_id: run.run_id.clone(),
        started_ms: run.started_ms,
        branch: run.branch.clone(),
        commit: run.commit.clone(),
    }
}

impl Store {
    /// The findings of a record that are not fixed; `None` if the repository has no record.
    pub(crate) async fn recorded_findings(
        &self,
        key: &RepositoryKey,
    ) -> Result<Option<Vec<Finding>>, StoreError> {
        let mut connection = self.pool.acquire().await?;
        let query = sqlx::query("SELECT key FROM repositories WHERE key = $1").bind(key.as_str());
        if query.fetch_optional(&mut *connection).await?.is_none() {
            return Ok(None);
        }
        let tracked = read_findings(&mut connection, key).await?.into_iter();
        Ok(Some(tracked.filter(|one| !one.is_fixed()).map(|one| one.finding).collect()))
    }

    /// The dismissals that were made through this server, for any scan of the repository.
    pub(crate) async fn dismissals(
        &self,
        key: &RepositoryKey,
    ) -> Result<Vec<Dismissal>, StoreError> {
        let query = "SELECT tracked FROM tracked_findings
                     WHERE repository = $1 AND has_dismissals = 1 ORDER BY number";
        let rows: Vec<Vec<u8>> =
            sqlx::query_scalar(query).bind(key.as_str()).fetch_all(&self.pool).await?;
        let mut dismissals = Vec::new();
        for row in rows {
            dismissals.extend(decode_tracked(&row)?.dismissals);
        }
        Ok(dismissals)
    }

    /// Records that a sweep could not scan the repository at `address`. Its findings stay, but no
    /// longer pass for the whole truth.
    pub(crate) async fn mark_unscanned(
        &self,
        address: &str,
        alias: &str,
        shortfall: Shortfall,
    ) -> Result<(), StoreError> {
        let mut transaction = self.pool.begin().await?;
        let mut edit = RecordEdit::open_or_create(&mut transaction, address, alias).await?;
        edit.repository.shortfall = Some(shortfall);
        edit.save(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Records that the scan with this reuse key still stood at `now_ms`.
    pub(crate) async fn mark_unchanged(
        &self,
        reuse_key: &str,
        now_ms: i64,
    ) -> Result<(), StoreError> {
        let update = "UPDATE repositories SET checked_ms = $2 WHERE reuse_key = $1";
        sqlx::query(update).bind(reuse_key).bind(now_ms).execute(&self.pool).await?;
        Ok(())
    }

    /// The latest scan of a repository, if it was made under this reuse key and is still stored.
    pub(crate) async fn reusable(
        &self,
        reuse_key: &str,
    ) -> Result<Option<(RunId, Reusable)>, StoreError> {
        let query = "SELECT run_id, reusable FROM repositories JOIN runs ON runs.id = run_id
                     WHERE reuse_key = $1";
        let row: Option<(String, Vec<u8>)> =
            sqlx::query_as(query).bind(reuse_key).fetch_optional(&self.pool).await?;
        let Some((run_id, reusable)) = row else { return Ok(None) };
        Ok(Some((run_id.into(), Reusable::decode(reusable.as_slice())?)))
    }
}
