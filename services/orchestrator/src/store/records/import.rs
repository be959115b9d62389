//! Moving the records that releases up to 0.3.0 kept into today's tables.
//!
//! Those releases had a row in `latest` for each repository, and in `findings` the positions of its
//! findings among those that its latest run stores. They kept no dates, but their runs tell when
//! each finding was first seen.

use std::collections::{HashMap, HashSet};

use prost::Message;
use smith_config::RepositoryKey;
use smith_proto::{Job, Run, Shortfall};
use sqlx::AnyConnection;

use super::edit::RecordEdit;
use super::packages;
use super::scans::latest_scan;
use crate::record::{self, Observation, Scope, Sighting, Tracked};
use crate::store::runs::stored_findings;
use crate::store::sql::for_rows;
use crate::store::{Store, StoreError};
use crate::submission;

/// A run that an earlier release stored.
struct OldRun {
    id: String,
    started_ms: i64,
    branch: String,
    /// Whether it scanned a branch as a whole, and not a change.
    is_plain_scan: bool,
}

/// The old runs, by the key of the source that they were asked to scan.
#[derive(Default)]
struct OldRuns {
    by_source: HashMap<RepositoryKey, Vec<OldRun>>,
    source_of: HashMap<String, RepositoryKey>,
}

impl Store {
    /// Moves whatever old records there are. Each takes one transaction, so this can be stopped at
    /// any point, and several processes may do it at once.
    pub(in crate::store) async fn import_old_records(&self) -> Result<(), StoreError> {
        let names: Vec<String> =
            sqlx::query_scalar("SELECT name FROM latest").fetch_all(&self.pool).await?;
        if names.is_empty() {
            return Ok(());
        }
        let old_runs = self.old_runs().await?;
        for name in names {
            let mut transaction = self.pool.begin().await?;
            import(&mut transaction, &name, &old_runs).await?;
            transaction.commit().await?;
        }
        // What is left had no record: it was only scanned for pull requests, say.
        let mut connection = self.pool.acquire().await?;
        for (source, runs) in &old_runs.by_source {
            set_keys(&mut connection, source, runs).await?;
        }
        Ok(())
    }

    async fn old_runs(&self) -> Result<OldRuns, StoreError> {
        let query = "SELECT job, run FROM runs WHERE repository_key IS NULL ORDER BY started_ms";
        let rows: Vec<(Vec<u8>, Vec<u8>)> = sqlx::query_as(query).fetch_all(&self.pool).await?;
        let mut old_runs = OldRuns::default();
        for (job, run) in rows {
            let (job, run) = (Job::decode(job.as_slice())?, Run::decode(run.as_slice())?);
            let source = submission::repository_key(&job);
            let request = job.request.unwrap_or_default();
            old_runs.source_of.insert(run.run_id.clone(), source.clone());
            old_runs.by_source.entry(source).or_default().push(OldRun {
                id: run.run_id,
                started_ms: run.started_ms,
                branch: run.branch,
                is_plain_scan: request.baseline.is_empty() && !request.staged,
            });
        }
        Ok(old_runs)
    }
}

async fn import(
    connection: &mut AnyConnection,
    name: &str,
    old_runs: &OldRuns,
) -> Result<(), StoreError> {
    let delete = sqlx::query_as("DELETE FROM latest WHERE name = $1 RETURNING run_id, whole");
    let row: Option<(String, i64)> = delete.bind(name).fetch_optional(&mut *connection).await?;
    let Some((run_id, whole)) = row else { return Ok(()) };
    let select = sqlx::query_scalar("SELECT run FROM runs WHERE id = $1").bind(&run_id);
    let run: Vec<u8> = select.fetch_one(&mut *connection).await?;
    let run = Run::decode(run.as_slice())?;
    let source = old_runs.source_of.get(&run_id);
    let runs = source.and_then(|key| old_runs.by_source.get(key)).map_or(&[][..], Vec::as_slice);

    let mut edit = RecordEdit::open_or_create(connection, name, &run.repository).await?;
    let found = old_findings(connection, &run, runs).await?;
    if edit.findings.is_empty() {
        edit.findings = found;
    } else {
        // Two old records differed only in letter case, or an old replica wrote during an upgrade.
        let observation = Observation {
            run_id: run_id.clone(),
            at_ms: run.started_ms,
            commit: run.commit.clone(),
            scope: Scope::nothing(),
            sightings: found.into_iter().map(|old| Sighting::from(old.finding)).collect(),
            owners: None,
        };
        observation.apply(&mut edit.findings);
    }
    for earlier in runs.iter().filter(|other| other.is_plain_scan && other.branch == run.branch) {
        let delivered = stored_findings(connection, &earlier.id).await?.findings;
        record::backdate(&mut edit.findings, &earlier.id, earlier.started_ms, &delivered);
    }

    let shortfall = Shortfall { reason: record::shortfall(&run), run_id: Some(run_id) };
    edit.repository.shortfall = (whole == 0).then_some(shortfall);
    edit.repository.scan = Some(latest_scan(&run));
    edit.repository.checked_ms = run.started_ms;
    set_keys(connection, &edit.key, runs).await?;
    packages::set_lacking(connection, &edit.key, true).await?;
    edit.save(connection).await
}

/// Takes the old record that hangs on `run` out of the table `findings`.
async fn old_findings(
    connection: &mut AnyConnection,
    run: &Run,
    runs: &[OldRun],
) -> Result<Vec<Tracked>, StoreError> {
    let delete = sqlx::query_scalar("DELETE FROM findings WHERE run_id = $1 RETURNING position");
    let positions: Vec<i64> = delete.bind(&run.run_id).fetch_all(&mut *connection).await?;
    let positions: HashSet<i64> = positions.into_iter().collect();

    // The positions count the run's own findings, and then those that it kept of earlier runs.
    let stored = stored_findings(connection, &run.run_id).await?;
    let own = stored.findings.into_iter().map(|finding| (run.run_id.clone(), finding));
    let kept = stored.kept.into_iter().filter_map(|kept| Some((kept.run_id, kept.finding?)));
    let mut record = Vec::new();
    for (position, (run_id, finding)) in (0..).zip(own.chain(kept)) {
        if !positions.contains(&position) {
            continue;
        }
        let seen_by = runs.iter().find(|other| other.id == run_id);
        let seen_ms = seen_by.map_or(run.started_ms, |other| other.started_ms);
        let mut tracked = Tracked::found(finding, record.len() as u32 + 1, &run_id, seen_ms);
        if run_id == run.run_id {
            tracked.life.commit.clone_from(&run.commit);
        }
        record.push(tracked);
    }
    Ok(record)
}

/// Gives `key` to those of `runs` that have none.
async fn set_keys(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
    runs: &[OldRun],
) -> Result<(), StoreError> {
    let rows = runs.iter().map(|run| [run.id.as_str().into(), key.as_str().into()]).collect();
    let update = "UPDATE runs SET repository_key = keyed.column2 FROM (VALUES {rows}) AS keyed
         WHERE id = keyed.column1 AND repository_key IS NULL";
    for_rows(connection, update, rows).await?;
    Ok(())
}
