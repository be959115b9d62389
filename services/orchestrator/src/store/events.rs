//! A run's events, numbered without gaps.

use std::time::Duration;

use futures::{Stream, TryStreamExt, stream};
use prost::Message;
use smith_proto::Event;
use smith_proto::event::Kind;
use sqlx::{Any, Transaction};
use tokio::sync::broadcast;
use tokio::time::timeout;

use super::progress::Progress;
use super::runs::decode_all;
use super::sql::for_rows;
use super::{Notice, Store, StoreError};
use crate::RunId;

/// How soon a watcher notices the events that another process appends.
const POLL: Duration = Duration::from_millis(250);

/// A transaction on one unfinished run, which no other can change meanwhile.
pub(super) struct Change<'a> {
    pub(super) transaction: Transaction<'a, Any>,
    store: &'a Store,
    pub(super) id: &'a RunId,
    last_event: i64,
}

impl Change<'_> {
    /// Commits the change together with the events, one at least, that tell of it.
    pub(super) async fn commit(mut self, events: Vec<Kind>) -> Result<(), StoreError> {
        let mut rows = Vec::new();
        for (kind, sequence) in events.into_iter().zip(self.last_event + 1..) {
            let event = Event { sequence: sequence as u64, kind: Some(kind) };
            rows.push([self.id.as_str().into(), sequence.into(), event.encode_to_vec().into()]);
        }
        let insert = "INSERT INTO events (run_id, sequence, event) VALUES {rows}";
        for_rows(&mut self.transaction, insert, rows).await?;
        self.transaction.commit().await?;
        // Nobody may be watching.
        let _ = self.store.changes.send((self.id.clone(), Notice::Appended));
        Ok(())
    }
}

impl Store {
    /// Begins a change that will add `events` events; `None` if the run has finished.
    pub(super) async fn change<'a>(
        &'a self,
        id: &'a RunId,
        events: usize,
    ) -> Result<Option<Change<'a>>, StoreError> {
        self.change_in(self.pool.begin().await?, id, events).await
    }

    /// The same, in a transaction that has begun.
    pub(super) async fn change_in<'a>(
        &'a self,
        mut transaction: Transaction<'a, Any>,
        id: &'a RunId,
        events: usize,
    ) -> Result<Option<Change<'a>>, StoreError> {
        let reserved: Option<i64> = sqlx::query_scalar(
            "UPDATE runs SET last_event = last_event + $2 WHERE id = $1 AND finished = 0
             RETURNING last_event - $2",
        )
        .bind(id.as_str())
        .bind(events as i64)
        .fetch_optional(&mut *transaction)
        .await?;
        Ok(reserved.map(|last_event| Change { transaction, store: self, id, last_event }))
    }

    /// Appends one event, unless the run has finished.
    pub(crate) async fn announce(&self, id: &RunId, event: Kind) -> Result<(), StoreError> {
        self.record(id, Progress::Event(Box::new(event))).await.map(drop)
    }

    /// Fails the watchers of a run that has stopped where it cannot say so: on a full disk, say.
    pub(crate) fn abandon(&self, id: &RunId, reason: String) {
        let _ = self.changes.send((id.clone(), Notice::Abandoned(reason)));
    }

    /// The events that a run has had so far, past the sequence number `after`.
    pub(crate) async fn events(&self, id: &RunId, after: u64) -> Result<Vec<Event>, StoreError> {
        let query =
            "SELECT event FROM events WHERE run_id = $1 AND sequence > $2 ORDER BY sequence";
        let query = sqlx::query_scalar(query).bind(id.as_str());
        decode_all(
            &query.bind(i64::try_from(after).unwrap_or(i64::MAX)).fetch_all(&self.pool).await?,
        )
    }

    /// The events of a run past the sequence number `after`, as they come, up to its last.
    pub(crate) fn watch(
        &self,
        id: RunId,
        after: u64,
    ) -> impl Stream<Item = Result<Event, StoreError>> + use<> {
        let changes = self.changes.subscribe();
        let watcher = Watcher { store: self.clone(), id, after, changes };
        let batches = stream::try_unfold(watcher, |mut watcher| async move {
            let events = watcher.next_events().await?;
            let batch = (!events.is_empty()).then(|| stream::iter(events.into_iter().map(Ok)));
            Ok::<_, StoreError>(batch.map(|batch| (batch, watcher)))
        });
        batches.try_flatten()
    }
}

struct Watcher {
    store: Store,
    id: RunId,
    after: u64,
    changes: broadcast::Receiver<(RunId, Notice)>,
}

impl Watcher {
    /// Waits for further events; none means that the run has ended.
    async fn next_events(&mut self) -> Result<Vec<Event>, StoreError> {
        loop {
            // One statement, so that `finished` and the events are of the same moment.
            let rows: Vec<(i64, Option<Vec<u8>>)> = sqlx::query_as(
                "SELECT finished, event FROM runs
                 LEFT JOIN events ON run_id = id AND sequence > $2
                 WHERE id = $1 ORDER BY sequence",
            )
            .bind(self.id.as_str())
            .bind(i64::try_from(self.after).unwrap_or(i64::MAX))
            .fetch_all(&self.store.pool)
            .await?;
            let (finished, _) = rows.first().ok_or(StoreError::UnknownRun(self.id.clone()))?;
            let events = rows.iter().filter_map(|(_, event)| event.as_deref()).map(Event::decode);
            let events = events.collect::<Result<Vec<_>, _>>()?;
            self.after = events.last().map_or(self.after, |last| last.sequence);
            if *finished == 1 || !events.is_empty() {
                return Ok(events);
            }
            if let Ok(Notice::Abandoned(reason)) = timeout(POLL, self.next_notice()).await {
                return Err(StoreError::Abandoned(reason));
            }
        }
    }

    /// The latest notice about its run, waiting for one if there is none.
    async fn next_notice(&mut self) -> Notice {
        let mut latest = None;
        loop {
            match self.changes.recv().await {
                Ok((id, notice)) if id == self.id => latest = Some(notice),
                Ok(_) => {}
                // Notices were missed, so the table must tell.
                Err(_) => latest = latest.or(Some(Notice::Appended)),
            }
            if let Some(notice) = latest.take_if(|_| self.changes.is_empty()) {
                return notice;
            }
        }
    }
}
