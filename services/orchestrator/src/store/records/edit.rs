//! Changing one repository's record.

use std::collections::BTreeSet;

use prost::Message;
use smith_config::{RepositoryKey, repository_name};
use smith_proto::{Repository, Reusable, TrackedFinding};
use sqlx::AnyConnection;

use super::counts;
use crate::record::tally::{Sign, Tally};
use crate::record::{Tracked, labels};
use crate::store::StoreError;
use crate::store::sql::{Value, for_rows};

/// A record that has been read in order to change it. No other transaction can meanwhile.
pub(super) struct RecordEdit {
    pub(super) key: RepositoryKey,
    pub(super) repository: Repository,
    /// In the order of their numbers. They may be changed and added to, but never removed.
    pub(super) findings: Vec<Tracked>,
    /// What lets its latest scan stand for a later one. Any change ends that, unless it sets this.
    pub(super) reusable: Option<Reusable>,
    stored_findings: Vec<Tracked>,
    /// `None` for a new record.
    was_whole: Option<bool>,
}

/// One row of `finding_labels`, less its repository.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LabelRow {
    label: String,
    state: i32,
    severity: i32,
    number: u32,
    first_seen_ms: i64,
}

impl RecordEdit {
    /// The record of the repository at `address`, which is created if there is none. `alias` is the
    /// repository's name in its project.
    pub(super) async fn open_or_create(
        connection: &mut AnyConnection,
        address: &str,
        alias: &str,
    ) -> Result<Self, StoreError> {
        let key = RepositoryKey::of(address);
        let repository = Repository {
            key: key.to_string(),
            name: repository_name(address),
            ..Default::default()
        };
        // A second scan of the repository waits at one of these two statements, and then builds on
        // what the first one wrote.
        let inserted = sqlx::query(
            "INSERT INTO repositories (key, whole, checked_ms, repository) VALUES ($1, 0, 0, $2)
             ON CONFLICT DO NOTHING",
        )
        .bind(key.as_str())
        .bind(repository.encode_to_vec())
        .execute(&mut *connection)
        .await?;
        let existing =
            if inserted.rows_affected() == 0 { Self::open(connection, &key).await? } else { None };
        add_names(connection, &key, alias).await?;
        Ok(existing.unwrap_or(Self {
            key,
            repository,
            findings: Vec::new(),
            reusable: None,
            stored_findings: Vec::new(),
            was_whole: None,
        }))
    }

    /// The record of `key`, if there is one.
    pub(super) async fn open(
        connection: &mut AnyConnection,
        key: &RepositoryKey,
    ) -> Result<Option<Self>, StoreError> {
        // Writing to the row is the way to lock it that both databases know.
        let row: Option<(Vec<u8>, i64)> = sqlx::query_as(
            "UPDATE repositories SET whole = whole WHERE key = $1 RETURNING repository, checked_ms",
        )
        .bind(key.as_str())
        .fetch_optional(&mut *connection)
        .await?;
        let Some((stored, checked_ms)) = row else { return Ok(None) };
        let repository = decode_repository(&stored, checked_ms)?;
        let stored_findings = read_findings(connection, key).await?;
        let mut findings = stored_findings.clone();
        for tracked in &mut findings {
            extend_last_seen(tracked, &repository);
        }
        let was_whole = Some(repository.shortfall.is_none());
        let key = key.clone();
        Ok(Some(Self { key, repository, findings, reusable: None, stored_findings, was_whole }))
    }

    /// Whether every check had looked at everything before this change.
    pub(super) fn was_whole(&self) -> bool {
        self.was_whole == Some(true)
    }

    /// Writes what has changed.
    pub(super) async fn save(self, connection: &mut AnyConnection) -> Result<(), StoreError> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (position, tracked) in self.findings.iter().enumerate() {
            let stored = self.stored_findings.get(position);
            if stored != Some(tracked) {
                before.extend(stored);
                after.push(tracked);
            }
        }
        let is_whole = self.repository.shortfall.is_none();
        sqlx::query(
            "UPDATE repositories
             SET whole = $2, checked_ms = $3, run_id = $4, reuse_key = $5, reusable = $6,
                 repository = $7
             WHERE key = $1",
        )
        .bind(self.key.as_str())
        .bind(i64::from(is_whole))
        .bind(self.repository.checked_ms)
        .bind(self.repository.scan.as_ref().map(|scan| scan.run_id.clone()))
        .bind(self.reusable.as_ref().map(|reusable| reusable.key.clone()))
        .bind(self.reusable.as_ref().map(Reusable::encode_to_vec))
        .bind(self.repository.encode_to_vec())
        .execute(&mut *connection)
        .await?;
        write_findings(connection, &self.key, &after).await?;
        self.write_derived(connection, &before, &after, Some(is_whole)).await
    }

    /// Deletes the record, and takes it out of the counts.
    pub(super) async fn delete(self, connection: &mut AnyConnection) -> Result<(), StoreError> {
        self.write_derived(connection, &Vec::from_iter(&self.stored_findings), &[], None).await?;
        for statement in [
            "DELETE FROM repositories WHERE key = $1",
            "DELETE FROM repository_names WHERE repository = $1",
            "DELETE FROM tracked_findings WHERE repository = $1",
            "DELETE FROM packages WHERE repository = $1",
            "DELETE FROM totals WHERE repository = $1",
            "DELETE FROM daily_counts WHERE repository = $1",
        ] {
            sqlx::query(statement).bind(self.key.as_str()).execute(&mut *connection).await?;
        }
        Ok(())
    }

    /// Takes `before` out of the labels and counts, and puts `after` in. `is_whole` is `None` if
    /// the repository goes too.
    async fn write_derived(
        &self,
        connection: &mut AnyConnection,
        before: &[&Tracked],
        after: &[&Tracked],
        is_whole: Option<bool>,
    ) -> Result<(), StoreError> {
        write_labels(connection, &self.key, before, after).await?;
        // This makes every other change wait, so it comes last.
        let deadlines = counts::lock(connection).await?;
        let mut tally = Tally::new(&self.key, &deadlines);
        for (findings, is_whole, sign) in
            [(before, self.was_whole, Sign::Remove), (after, is_whole, Sign::Add)]
        {
            if let Some(is_whole) = is_whole {
                tally.count_repository(is_whole, sign);
            }
            for tracked in findings {
                tally.count_finding(tracked, sign);
            }
        }
        counts::add(connection, tally).await
    }
}

/// A sweep that finds a repository unchanged updates only the column `checked_ms`.
pub(super) fn decode_repository(stored: &[u8], checked_ms: i64) -> Result<Repository, StoreError> {
    Ok(Repository { checked_ms, ..Repository::decode(stored)? })
}

/// What the latest scan saw is still there for as long as sweeps find the repository unchanged.
pub(super) fn extend_last_seen(tracked: &mut Tracked, repository: &Repository) {
    let latest_run = repository.scan.as_ref().map(|scan| &scan.run_id);
    if latest_run == Some(&tracked.life.run_id) {
        tracked.life.last_seen_ms = tracked.life.last_seen_ms.max(repository.checked_ms);
    }
}

pub(super) fn decode_tracked(stored: &[u8]) -> Result<Tracked, StoreError> {
    Ok(TrackedFinding::decode(stored)?.into())
}

/// Every finding of a record, in the order of their numbers.
pub(super) async fn read_findings(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
) -> Result<Vec<Tracked>, StoreError> {
    let query = "SELECT tracked FROM tracked_findings WHERE repository = $1 ORDER BY number";
    let rows: Vec<Vec<u8>> =
        sqlx::query_scalar(query).bind(key.as_str()).fetch_all(connection).await?;
    rows.iter().map(|row| decode_tracked(row)).collect()
}

async fn add_names(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
    alias: &str,
) -> Result<(), StoreError> {
    let whole = key.as_str();
    let endings = whole.match_indices('/').map(|(slash, _)| &whole[slash + 1..]);
    let alias = RepositoryKey::of(alias);
    let names: BTreeSet<_> = endings.chain([whole, alias.as_str()]).map(labels::folded).collect();
    let rows = names.into_iter().map(|name| [name.into(), whole.into()]).collect();
    let insert =
        "INSERT INTO repository_names (name, repository) VALUES {rows} ON CONFLICT DO NOTHING";
    for_rows(connection, insert, rows).await?;
    Ok(())
}

async fn write_findings(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
    findings: &[&Tracked],
) -> Result<(), StoreError> {
    let rows = findings.iter().map(|&tracked| {
        [
            key.as_str().into(),
            tracked.life.number.into(),
            Value::Number(tracked.reopens().map(|day| day.0)),
            (!tracked.dismissals.is_empty()).into(),
            TrackedFinding::from(tracked.clone()).encode_to_vec().into(),
        ]
    });
    let upsert =
        "INSERT INTO tracked_findings (repository, number, reopens_day, has_dismissals, tracked)
         VALUES {rows} ON CONFLICT (repository, number) DO UPDATE
         SET reopens_day = excluded.reopens_day, has_dismissals = excluded.has_dismissals,
             tracked = excluded.tracked";
    for_rows(connection, upsert, rows.collect()).await?;
    Ok(())
}

async fn write_labels(
    connection: &mut AnyConnection,
    key: &RepositoryKey,
    before: &[&Tracked],
    after: &[&Tracked],
) -> Result<(), StoreError> {
    let (before, after) = (label_rows(before), label_rows(after));
    let gone = before.difference(&after).map(|row| {
        let LabelRow { label, state, severity, number, .. } = row;
        let (label, repository) = (label.as_str().into(), key.as_str().into());
        [label, (*state).into(), (*severity).into(), repository, (*number).into()]
    });
    // Without the inner SELECT, SQLite would read the whole table.
    let delete = "DELETE FROM finding_labels WHERE (label, state, severity, repository, number)
         IN (SELECT * FROM (VALUES {rows}) AS gone)";
    for_rows(connection, delete, gone.collect()).await?;

    let added = after.difference(&before).map(|row| {
        let LabelRow { label, state, severity, number, first_seen_ms } = row;
        let (label, repository) = (label.as_str().into(), key.as_str().into());
        let (state, severity) = ((*state).into(), (*severity).into());
        [label, state, severity, repository, (*number).into(), (*first_seen_ms).into()]
    });
    let insert =
        "INSERT INTO finding_labels (label, state, severity, repository, number, first_seen_ms)
         VALUES {rows}";
    for_rows(connection, insert, added.collect()).await?;
    Ok(())
}

fn label_rows(findings: &[&Tracked]) -> BTreeSet<LabelRow> {
    let mut rows = BTreeSet::new();
    for tracked in findings {
        rows.extend(labels::of(tracked).into_iter().map(|label| LabelRow {
            label,
            state: tracked.life.state,
            severity: tracked.finding.severity,
            number: tracked.life.number,
            first_seen_ms: tracked.life.first_seen_ms,
        }));
    }
    rows
}
