//! Writing a run's progress, at once or in batches.
//!
//! Most steps take less time than a transaction does. A driver that has a run to itself therefore
//! lets their writes gather. A crash loses only the last few steps, which no watcher has heard of
//! and which are run again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use smith_proto::event::Kind;
use smith_proto::{Coverage, Format, StepRecord};
use tokio_util::sync::CancellationToken;

use super::{Entry, Store, StoreError};
use crate::RunId;

/// Short enough that progress still looks live.
const BATCH_INTERVAL: Duration = Duration::from_millis(100);

/// On PostgreSQL a batch takes several round trips, and most small scans should need only two.
const SHARED_BATCH_INTERVAL: Duration = Duration::from_millis(500);

/// One piece of a run's progress.
#[derive(Debug)]
pub(super) enum Progress {
    Event(Box<Kind>),
    /// A step's outcome, with the documents that it rendered.
    Step(Entry, Vec<(Format, Vec<u8>)>),
}

/// What is not written yet, for each run whose writes are batched.
#[derive(Clone, Debug, Default)]
pub(super) struct Batches(Arc<Mutex<HashMap<RunId, Vec<Progress>>>>);

impl Batches {
    fn lock(&self) -> MutexGuard<'_, HashMap<RunId, Vec<Progress>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a run's writes batched until it is dropped.
struct Batching<'a> {
    batches: &'a Batches,
    id: &'a RunId,
}

impl<'a> Batching<'a> {
    /// Fails if the run's writes are batched already: two drivers would take each other's.
    fn begin(batches: &'a Batches, id: &'a RunId) -> Result<Self, StoreError> {
        let mut unwritten = batches.lock();
        if unwritten.contains_key(id) {
            return Err(StoreError::Abandoned("this run is being driven already".to_owned()));
        }
        unwritten.insert(id.clone(), Vec::new());
        Ok(Self { batches, id })
    }
}

impl Drop for Batching<'_> {
    fn drop(&mut self) {
        self.batches.lock().remove(self.id);
    }
}

impl Store {
    /// Runs `work` with the progress of `id` written in batches, the last when `work` has ended.
    /// Dropping it loses what a crash would.
    pub(crate) async fn batched<T>(
        &self,
        id: &RunId,
        work: impl Future<Output = T>,
    ) -> Result<T, StoreError> {
        let _batching = Batching::begin(&self.batches, id)?;
        let interval = if self.owner.is_some() { BATCH_INTERVAL } else { SHARED_BATCH_INTERVAL };
        let ended = CancellationToken::new();
        let working = async {
            let _ends = ended.drop_guard_ref();
            Ok(work.await)
        };
        let writing = async {
            loop {
                let pause = tokio::time::sleep(interval);
                let is_last = ended.run_until_cancelled(pause).await.is_none();
                let batch = self.batches.lock().get_mut(id).map(std::mem::take).unwrap_or_default();
                if !batch.is_empty() && !self.write(id, batch).await? {
                    return Err(StoreError::Abandoned("another process has this run".to_owned()));
                }
                if is_last {
                    return Ok(());
                }
            }
        };
        let (output, ()) = tokio::try_join!(working, writing)?;
        Ok(output)
    }

    /// Returns false if `progress` comes too late: its step is settled, or its run has finished.
    pub(super) async fn record(&self, id: &RunId, progress: Progress) -> Result<bool, StoreError> {
        if let Some(batch) = self.batches.lock().get_mut(id) {
            batch.push(progress);
            return Ok(true);
        }
        self.write(id, vec![progress]).await
    }

    /// Writes all of `batch` or none of it.
    async fn write(&self, id: &RunId, batch: Vec<Progress>) -> Result<bool, StoreError> {
        let (mut events, mut entries, mut reports) = (Vec::new(), Vec::new(), Vec::new());
        for progress in batch {
            match progress {
                Progress::Event(event) => events.push(*event),
                Progress::Step(entry, documents) => {
                    let formats = documents.iter().map(|&(format, _)| format.into());
                    events.extend(formats.map(Kind::ReportReady));
                    let coverage = entry.record.coverage.as_ref().map(Coverage::without_gaps);
                    events
                        .push(Kind::StepFinished(StepRecord { coverage, ..entry.record.clone() }));
                    entries.push(entry);
                    reports.extend(documents);
                }
            }
        }
        let Some(mut change) = self.change(id, events.len()).await? else { return Ok(false) };
        if !change.settle(entries).await? {
            return Ok(false);
        }
        for (format, document) in reports {
            change.add_report(format, document).await?;
        }
        change.commit(events).await?;
        Ok(true)
    }
}
