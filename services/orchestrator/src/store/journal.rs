//! The attempts at a run's steps, and the documents that they rendered.

use prost::Message;
use smith_proto::{Format, Outputs, StepRecord};

use super::events::Change;
use super::progress::Progress;
use super::sql::for_rows;
use super::{Store, StoreError};
use crate::RunId;

/// The attempt at a step that counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub(crate) record: StepRecord,
    /// Encoded [`Outputs`], ready to be merged into the run's.
    pub(crate) outputs: Vec<u8>,
}

impl Entry {
    pub(crate) fn new(record: StepRecord, outputs: &Outputs) -> Self {
        Self { record, outputs: outputs.encode_to_vec() }
    }
}

impl Change<'_> {
    /// Adds the outcomes of some steps. Returns false if any has one already.
    pub(super) async fn settle(&mut self, entries: Vec<Entry>) -> Result<bool, StoreError> {
        let mut rows = Vec::new();
        for Entry { record, outputs } in entries {
            let (id, step) = (self.id.as_str().into(), record.number.into());
            rows.push([id, step, true.into(), record.encode_to_vec().into(), outputs.into()]);
        }
        let count = rows.len() as u64;
        let insert = "INSERT INTO journal (run_id, step, settled, record, outputs)
                      VALUES {rows} ON CONFLICT DO NOTHING";
        Ok(for_rows(&mut self.transaction, insert, rows).await? == count)
    }

    pub(super) async fn add_report(
        &mut self,
        format: Format,
        document: Vec<u8>,
    ) -> Result<(), StoreError> {
        sqlx::query("INSERT INTO reports (run_id, format, document) VALUES ($1, $2, $3)")
            .bind(self.id.as_str())
            .bind(format as i64)
            .bind(document)
            .execute(&mut *self.transaction)
            .await?;
        Ok(())
    }
}

impl Store {
    /// Journals an attempt that failed and will be made again.
    pub(crate) async fn note_attempt(
        &self,
        id: &RunId,
        record: &StepRecord,
    ) -> Result<(), StoreError> {
        sqlx::query("INSERT INTO journal (run_id, step, record) VALUES ($1, $2, $3)")
            .bind(id.as_str())
            .bind(i64::from(record.number))
            .bind(record.encode_to_vec())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// Makes `entry` the outcome of its step. Returns false, and changes nothing, if the step
    /// has one already or the run has finished.
    pub(crate) async fn settle(
        &self,
        id: &RunId,
        entry: &Entry,
        documents: Vec<(Format, Vec<u8>)>,
    ) -> Result<bool, StoreError> {
        self.record(id, Progress::Step(entry.clone(), documents)).await
    }

    /// The settled steps of a run, in the list's order.
    pub(crate) async fn journal(&self, id: &RunId) -> Result<Vec<Entry>, StoreError> {
        let rows: Vec<(Vec<u8>, Option<Vec<u8>>)> = sqlx::query_as(
            "SELECT record, outputs FROM journal WHERE run_id = $1 AND settled = 1 ORDER BY step",
        )
        .bind(id.as_str())
        .fetch_all(&self.pool)
        .await?;
        let entry = |(record, outputs): (Vec<u8>, Option<Vec<u8>>)| {
            let record = StepRecord::decode(record.as_slice())?;
            Ok(Entry { record, outputs: outputs.unwrap_or_default() })
        };
        rows.into_iter().map(entry).collect()
    }

    /// A document of a run, if it was rendered.
    pub(crate) async fn report(
        &self,
        id: &RunId,
        format: Format,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let query =
            sqlx::query_scalar("SELECT document FROM reports WHERE run_id = $1 AND format = $2");
        Ok(query.bind(id.as_str()).bind(format as i64).fetch_optional(&self.pool).await?)
    }
}
