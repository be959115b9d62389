//! Runs, from their submission to their end.

use jiff::Timestamp;
use prost::Message;
use smith_config::{RepositoryKey, repository_name};
use smith_proto::event::Kind;
use smith_proto::{Checkout, DismissedFinding, Findings, Job, Run, RunState, StoredFindings};
use sqlx::{AnyConnection, Connection, Executor};

use super::records::{self, RecordChange};
use super::{Store, StoreError};
use crate::{RunId, spending, submission};

/// A run to add.
pub(crate) struct NewRun<'a> {
    pub(crate) job: &'a Job,
    /// Its id is the store's to choose.
    pub(crate) run: Run,
    /// Whether a server picks it up again after a restart.
    pub(crate) resumable: bool,
    /// Its place among the runs of its request.
    pub(crate) position: usize,
}

/// How a run ended.
#[derive(Default)]
pub(crate) struct RunEnd<'a> {
    pub(crate) run: Run,
    pub(crate) findings: Findings,
    pub(crate) dismissed: Vec<DismissedFinding>,
    /// The checkout, if a model reviewed exactly its commit to the end.
    pub(crate) reviewed: Option<&'a Checkout>,
    /// Set if it changes its repository's record.
    pub(crate) record: Option<RecordChange>,
    /// Whether the master found a credential that earlier steps may have journalled.
    pub(crate) has_late_secrets: bool,
}

fn review_key(repository: &str, commit: &str) -> String {
    format!("{repository} {commit}")
}

pub(super) fn decode_all<M: Message + Default>(rows: &[Vec<u8>]) -> Result<Vec<M>, StoreError> {
    Ok(rows.iter().map(|row| M::decode(row.as_slice())).collect::<Result<_, _>>()?)
}

pub(super) async fn stored_findings(
    connection: &mut AnyConnection,
    run_id: &str,
) -> Result<StoredFindings, StoreError> {
    let query =
        sqlx::query_scalar("SELECT findings FROM runs WHERE id = $1 AND findings IS NOT NULL");
    let stored: Option<Vec<u8>> = query.bind(run_id).fetch_optional(connection).await?;
    Ok(StoredFindings::decode(stored.unwrap_or_default().as_slice())?)
}

impl Store {
    /// Adds a run, and says so. If its request was submitted before, returns that run instead.
    pub(crate) async fn create(&self, new: NewRun<'_>) -> Result<(Run, bool), StoreError> {
        let key = new.job.request.as_ref().map(|request| request.idempotency_key.as_str());
        let key = key.filter(|key| !key.is_empty());
        let repository_key = new.run.repository_key.clone();
        let repository_key = repository_key.or(Some(submission::repository_key(new.job).into()));
        loop {
            let now = Timestamp::now();
            let (run_id, started_ms) = (RunId::at(now).to_string(), now.as_millisecond());
            let run = Run {
                run_id,
                started_ms,
                repository_key: repository_key.clone(),
                ..new.run.clone()
            };
            let inserted = sqlx::query(
                "INSERT INTO runs
                     (id, started_ms, resumable, idempotency_key, position, job, run, repository,
                      owner, repository_key)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
            )
            .bind(&run.run_id)
            .bind(started_ms)
            .bind(i64::from(new.resumable))
            .bind(key)
            .bind(new.position as i64)
            .bind(new.job.encode_to_vec())
            .bind(run.encode_to_vec())
            .bind(repository_name(&run.repository).to_lowercase())
            .bind(self.owner_name())
            .bind(run.repository_key())
            .execute(&self.pool)
            .await?;
            if inserted.rows_affected() == 1 {
                return Ok((run, true));
            }
            // With no earlier run it was the id that was taken, and the next round draws another.
            if let Some((_, earlier)) =
                self.run_by_key(key.unwrap_or_default(), new.position).await?
            {
                return Ok((earlier, false));
            }
        }
    }

    /// The run at `position` among those that were submitted under `key`.
    pub(crate) async fn run_by_key(
        &self,
        key: &str,
        position: usize,
    ) -> Result<Option<(Job, Run)>, StoreError> {
        let query = "SELECT id FROM runs WHERE idempotency_key = $1 AND position = $2";
        let query = sqlx::query_scalar(query).bind(key).bind(position as i64);
        let id: Option<String> = query.fetch_optional(&self.pool).await?;
        let Some(id) = id else { return Ok(None) };
        self.run(&id.into()).await.map(Some)
    }

    /// What a run was asked to do, and how it stands.
    pub(crate) async fn run(&self, id: &RunId) -> Result<(Job, Run), StoreError> {
        let query = sqlx::query_as("SELECT job, run FROM runs WHERE id = $1").bind(id.as_str());
        let row: Option<(Vec<u8>, Vec<u8>)> = query.fetch_optional(&self.pool).await?;
        let (job, run) = row.ok_or_else(|| StoreError::UnknownRun(id.clone()))?;
        Ok((Job::decode(job.as_slice())?, Run::decode(run.as_slice())?))
    }

    /// The repository that the run `id` is of; `None` if there is no such run, or that is not known.
    pub(crate) async fn repository_of_run(
        &self,
        id: &RunId,
    ) -> Result<Option<RepositoryKey>, StoreError> {
        let query = "SELECT repository_key FROM runs WHERE id = $1 AND repository_key IS NOT NULL";
        let key: Option<String> =
            sqlx::query_scalar(query).bind(id.as_str()).fetch_optional(&self.pool).await?;
        Ok(key.map(RepositoryKey::from))
    }

    /// The runs that a server left unfinished, oldest first.
    pub(crate) async fn interrupted(&self) -> Result<Vec<RunId>, StoreError> {
        let query = "SELECT id FROM runs WHERE finished = 0 AND resumable = 1 ORDER BY started_ms";
        let ids: Vec<String> = sqlx::query_scalar(query).fetch_all(&self.pool).await?;
        Ok(ids.into_iter().map(RunId::from).collect())
    }

    /// Counts that a server is taking the run up after a restart, and returns how many have.
    pub(crate) async fn count_restart(&self, id: &RunId) -> Result<u64, StoreError> {
        let query = "UPDATE runs SET restarts = restarts + 1 WHERE id = $1 RETURNING restarts";
        let count: i64 = sqlx::query_scalar(query).bind(id.as_str()).fetch_one(&self.pool).await?;
        Ok(count.unsigned_abs())
    }

    /// How many of a server's runs have not begun their first step.
    pub(crate) async fn queue_depth(&self) -> Result<u64, StoreError> {
        let query =
            "SELECT COUNT(*) FROM runs WHERE finished = 0 AND resumable = 1 AND last_event = 0";
        let count: i64 = sqlx::query_scalar(query).fetch_one(&self.pool).await?;
        Ok(count.unsigned_abs())
    }

    /// Ends a run, unless it has ended already. What only resuming it needed is dropped.
    pub(crate) async fn finish(&self, id: &RunId, end: RunEnd<'_>) -> Result<(), StoreError> {
        let mut connection = self.pool.acquire().await?;
        let transaction = connection.begin().await?;
        let Some(mut change) = self.change_in(transaction, id, 1).await? else { return Ok(()) };
        let findings = end.findings.findings;
        let stored = StoredFindings { findings, dismissed: end.dismissed, kept: Vec::new() };
        sqlx::query(
            "UPDATE runs SET finished = 1, run = $2, findings = $3, reviewed = $4,
                 repository_key = COALESCE($5, repository_key)
             WHERE id = $1",
        )
        .bind(id.as_str())
        .bind(end.run.encode_to_vec())
        .bind(stored.encode_to_vec())
        .bind(end.reviewed.map(|checkout| review_key(&checkout.repository, &checkout.commit)))
        .bind(end.run.repository_key.clone())
        .execute(&mut *change.transaction)
        .await?;
        sqlx::query("UPDATE journal SET outputs = NULL WHERE run_id = $1")
            .bind(id.as_str())
            .execute(&mut *change.transaction)
            .await?;
        if let Some(record) = end.record {
            records::apply(&mut change.transaction, &end.run, record).await?;
        }
        change.commit(vec![Kind::RunFinished(end.run)]).await?;
        if end.has_late_secrets && self.owner.is_some() {
            // SQLite's log still has the journal as it was. The only connection is held meanwhile,
            // so no watcher ends the process first.
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(())
    }

    /// Ends a run that nobody is driving as failed, with no findings.
    pub(crate) async fn fail(&self, id: &RunId, reason: &str) -> Result<(), StoreError> {
        let run = Run {
            state: RunState::Failed.into(),
            failure: reason.to_owned(),
            cost_usd: spending::cost_usd(&self.spending(id).await?),
            ..self.run(id).await?.1
        };
        self.finish(id, RunEnd { run, ..RunEnd::default() }).await
    }

    /// The findings that a run delivered; `None` until it has ended.
    pub(crate) async fn findings(&self, id: &RunId) -> Result<Option<Findings>, StoreError> {
        let query = sqlx::query_scalar("SELECT findings FROM runs WHERE id = $1").bind(id.as_str());
        let row: Option<Option<Vec<u8>>> = query.fetch_optional(&self.pool).await?;
        let findings = row.ok_or_else(|| StoreError::UnknownRun(id.clone()))?;
        Ok(findings.as_deref().map(Findings::decode).transpose()?)
    }

    /// What a run delivered and what it dismissed; nothing until it has ended.
    pub(crate) async fn stored_findings(&self, id: &RunId) -> Result<StoredFindings, StoreError> {
        stored_findings(&mut *self.pool.acquire().await?, id.as_str()).await
    }

    /// The findings of the latest whole review of a commit.
    pub(crate) async fn review_of(
        &self,
        repository: &str,
        commit: &str,
    ) -> Result<Option<Findings>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT findings FROM runs WHERE reviewed = $1 ORDER BY started_ms DESC LIMIT 1",
        );
        let rows = query.bind(review_key(repository, commit)).fetch_all(&self.pool).await?;
        Ok(decode_all(&rows)?.pop())
    }

    /// Deletes runs, snapshots and sweeps from before `cutoff`, but for what a server will resume.
    pub(crate) async fn prune(&self, cutoff: Timestamp) -> Result<(), StoreError> {
        for statement in [
            "DELETE FROM runs WHERE started_ms < $1 AND (finished = 1 OR resumable = 0)",
            "DELETE FROM snapshots WHERE date_ms < $1",
            "DELETE FROM sweeps WHERE start_ms < $1 AND (finished = 1 OR resumable = 0)",
        ] {
            sqlx::query(statement).bind(cutoff.as_millisecond()).execute(&self.pool).await?;
        }
        Ok(())
    }
}
