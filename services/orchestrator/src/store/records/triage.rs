//! What callers do to records, and the audit trail of it.

use std::collections::{BTreeMap, BTreeSet};

use prost::Message;
use smith_config::RepositoryKey;
use smith_proto::life_event::Cause;
use smith_proto::{
    Action, AuditEntry, AuditList, AuditedFinding, DismissalNote, LifeEvent, Repository,
};
use sqlx::AnyConnection;

use super::Selection;
use super::edit::RecordEdit;
use crate::record::{self, Day, Tracked};
use crate::store::sql::{Bindings, Window, for_rows};
use crate::store::{Store, StoreError};

/// What to do to some findings.
pub(crate) enum Triage {
    Dismiss(DismissalNote),
    Reopen { actor: String, at_ms: i64 },
}

impl Store {
    /// Applies `triage` to the findings with these numbers, or to none if any is unknown. Returns
    /// how many were in a state to be changed.
    pub(crate) async fn triage(
        &self,
        findings: &BTreeMap<RepositoryKey, BTreeSet<u32>>,
        triage: &Triage,
    ) -> Result<u32, StoreError> {
        let mut transaction = self.pool.begin().await?;
        // Like a scan, this locks its records before the counts, and it takes them in key order.
        let mut edits = Vec::new();
        for (key, numbers) in findings {
            let edit = RecordEdit::open(&mut transaction, key).await?;
            edits.push((edit.ok_or(StoreError::UnknownFinding)?, numbers));
        }
        let mut entries = Vec::new();
        for (mut edit, numbers) in edits {
            let earlier_entries = entries.len();
            for &number in numbers {
                let found = edit.findings.binary_search_by_key(&number, |one| one.life.number);
                let position = found.map_err(|_| StoreError::UnknownFinding)?;
                let is_changed = match triage {
                    Triage::Dismiss(note) => record::dismiss(&mut edit.findings, position, note)?,
                    Triage::Reopen { actor, at_ms } => {
                        edit.findings[position].withdraw_dismissal(actor, *at_ms)
                    }
                };
                if is_changed {
                    entries.push(entry_for(&edit.key, &edit.findings[position]));
                }
            }
            if entries.len() > earlier_entries {
                edit.save(&mut transaction).await?;
            }
        }
        log(&mut transaction, &entries).await?;
        transaction.commit().await?;
        Ok(entries.len() as u32)
    }

    /// Opens the findings whose dismissal has run out, without waiting for their next scan.
    pub(crate) async fn expire_dismissals(&self, today: Day) -> Result<(), StoreError> {
        let query = "SELECT DISTINCT repository FROM tracked_findings WHERE reopens_day <= $1";
        let keys: Vec<String> =
            sqlx::query_scalar(query).bind(today.0).fetch_all(&self.pool).await?;
        for key in keys {
            let mut transaction = self.pool.begin().await?;
            if let Some(mut edit) = RecordEdit::open(&mut transaction, &key.into()).await? {
                for tracked in &mut edit.findings {
                    tracked.expire(today);
                }
                edit.save(&mut transaction).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Deletes the record of `key`, and returns what it was.
    pub(crate) async fn forget(
        &self,
        key: &RepositoryKey,
        actor: &str,
        at_ms: i64,
    ) -> Result<Repository, StoreError> {
        let mut transaction = self.pool.begin().await?;
        let edit = RecordEdit::open(&mut transaction, key).await?;
        let edit = edit.ok_or_else(|| StoreError::UnknownRepository(key.clone()))?;
        let repository = edit.repository.clone();
        edit.delete(&mut transaction).await?;
        let (action, cause) = (Action::Forgotten.into(), Some(Cause::Actor(actor.to_owned())));
        let event = Some(LifeEvent { at_ms, action, cause, dismissal: None });
        let entry = AuditEntry { repository_key: key.to_string(), event, finding: None };
        log(&mut transaction, &[entry]).await?;
        transaction.commit().await?;
        Ok(repository)
    }

    /// The audit trail, newest first.
    pub(crate) async fn audit(
        &self,
        selection: &Selection,
        window: Window,
    ) -> Result<AuditList, StoreError> {
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT entry FROM audit WHERE {} ORDER BY at_ms DESC, repository DESC, number DESC {}",
            selection.condition("repository", &mut bindings),
            window.clause()
        );
        let (entries, has_more) = bindings.page(statement, window, &self.pool).await?;
        Ok(AuditList { entries, has_more })
    }
}

/// The entry for what has just been done to `tracked`.
fn entry_for(key: &RepositoryKey, Tracked { finding, life, .. }: &Tracked) -> AuditEntry {
    AuditEntry {
        repository_key: key.to_string(),
        event: life.history.last().cloned(),
        finding: Some(AuditedFinding {
            number: life.number,
            severity: finding.severity,
            title: finding.title.clone(),
            location: finding.location.clone(),
        }),
    }
}

async fn log(connection: &mut AnyConnection, entries: &[AuditEntry]) -> Result<(), StoreError> {
    let rows = entries.iter().map(|entry| {
        let at_ms = entry.event.as_ref().map_or(0, |event| event.at_ms);
        let number = entry.finding.as_ref().map_or(0, |finding| finding.number);
        let repository = entry.repository_key.as_str();
        [at_ms.into(), repository.into(), number.into(), entry.encode_to_vec().into()]
    });
    let insert = "INSERT INTO audit (at_ms, repository, number, entry) VALUES {rows}";
    for_rows(connection, insert, rows.collect()).await?;
    Ok(())
}
