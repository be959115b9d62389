//! Sweeps, and the outcome of each of their repositories.

use std::time::Duration;

use futures::{Stream, stream};
use jiff::Timestamp;
use prost::Message;
use smith_proto::{Job, Sweep, SweepRequest, SweepState, SweptList, SweptRepository};
use sqlx::{Any, AnyConnection, Transaction};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;

use super::runs::decode_all;
use super::sql::{Bindings, Window};
use super::{Notice, Store, StoreError};
use crate::RunId;
use crate::fleet::SweepId;

/// How often a watcher looks at its sweep.
const POLL: Duration = Duration::from_millis(250);

const LISTED_SWEEPS: i64 = 100;

/// One repository of a sweep.
pub(crate) struct Member {
    /// Absent if it was refused.
    pub(crate) job: Option<Job>,
    /// Absent until it has an outcome.
    pub(crate) swept: Option<SweptRepository>,
}

/// A transaction on one sweep, which no other can change meanwhile.
struct Change {
    transaction: Transaction<'static, Any>,
    sweep: Sweep,
    is_cancelled: bool,
    is_resumable: bool,
}

impl Change {
    fn count(&mut self, swept: &SweptRepository) {
        self.sweep.ended += 1;
        self.sweep.failed += u32::from(swept.outcome().is_failure());
    }

    async fn commit(mut self) -> Result<Sweep, StoreError> {
        sqlx::query("UPDATE sweeps SET sweep = $2, finished = $3, cancelled = $4 WHERE id = $1")
            .bind(&self.sweep.sweep_id)
            .bind(self.sweep.encode_to_vec())
            .bind(i64::from(self.sweep.has_ended()))
            .bind(i64::from(self.is_cancelled))
            .execute(&mut *self.transaction)
            .await?;
        self.transaction.commit().await?;
        Ok(self.sweep)
    }
}

/// Adds `sweep` under a fresh id, and says so. If its key is known, returns that sweep instead.
async fn insert(
    connection: &mut AnyConnection,
    request: &SweepRequest,
    mut sweep: Sweep,
    resumable: bool,
    owner: Option<&str>,
) -> Result<(Sweep, bool), StoreError> {
    let key = Some(request.idempotency_key.as_str()).filter(|key| !key.is_empty());
    let due = Timestamp::from_millisecond(sweep.start_ms).unwrap_or(Timestamp::MAX);
    loop {
        sweep.sweep_id = format!("sweep-{}", RunId::at(due));
        let inserted = sqlx::query(
            "INSERT INTO sweeps (id, start_ms, resumable, idempotency_key, request, sweep, owner)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        )
        .bind(&sweep.sweep_id)
        .bind(sweep.start_ms)
        .bind(i64::from(resumable))
        .bind(key)
        .bind(request.encode_to_vec())
        .bind(sweep.encode_to_vec())
        .bind(owner)
        .execute(&mut *connection)
        .await?;
        if inserted.rows_affected() == 1 {
            return Ok((sweep, true));
        }
        let query = sqlx::query_scalar("SELECT sweep FROM sweeps WHERE idempotency_key = $1");
        if let Some(earlier) =
            decode_all(&query.bind(key).fetch_all(&mut *connection).await?)?.pop()
        {
            return Ok((earlier, false));
        }
    }
}

/// The schedule's first time after `now_ms`. Times that were missed are not made up for.
fn next_start_ms(sweep: &Sweep, now_ms: i64) -> i64 {
    let interval_ms = sweep.every_seconds as i64 * 1000;
    sweep.start_ms + ((now_ms - sweep.start_ms).max(0) / interval_ms + 1) * interval_ms
}

impl Store {
    /// Adds a sweep, and says so. If its request was submitted before, returns that sweep instead.
    pub(crate) async fn create_sweep(
        &self,
        request: &SweepRequest,
        sweep: Sweep,
        resumable: bool,
    ) -> Result<(Sweep, bool), StoreError> {
        insert(&mut *self.pool.acquire().await?, request, sweep, resumable, self.owner_name()).await
    }

    async fn sweep_message<M: Message + Default>(
        &self,
        query: &'static str,
        id: &SweepId,
    ) -> Result<M, StoreError> {
        let rows = sqlx::query_scalar(query).bind(id.as_str()).fetch_all(&self.pool).await?;
        decode_all(&rows)?.pop().ok_or_else(|| StoreError::UnknownRun(id.clone()))
    }

    /// A sweep as it stands.
    pub(crate) async fn sweep(&self, id: &SweepId) -> Result<Sweep, StoreError> {
        self.sweep_message("SELECT sweep FROM sweeps WHERE id = $1", id).await
    }

    /// What a sweep was asked to do.
    pub(crate) async fn sweep_request(&self, id: &SweepId) -> Result<SweepRequest, StoreError> {
        self.sweep_message("SELECT request FROM sweeps WHERE id = $1", id).await
    }

    pub(crate) async fn is_sweep_cancelled(&self, id: &SweepId) -> Result<bool, StoreError> {
        let query = sqlx::query("SELECT id FROM sweeps WHERE id = $1 AND cancelled = 1");
        Ok(query.bind(id.as_str()).fetch_optional(&self.pool).await?.is_some())
    }

    /// The sweeps that have not ended, then the latest others.
    pub(crate) async fn sweeps(&self) -> Result<Vec<Sweep>, StoreError> {
        let query = "SELECT sweep FROM sweeps ORDER BY finished, start_ms DESC LIMIT $1";
        decode_all(&sqlx::query_scalar(query).bind(LISTED_SWEEPS).fetch_all(&self.pool).await?)
    }

    /// The sweeps that a server left running or waiting.
    pub(crate) async fn interrupted_sweeps(&self) -> Result<Vec<SweepId>, StoreError> {
        let query = "SELECT id FROM sweeps WHERE finished = 0 AND resumable = 1";
        let ids: Vec<String> = sqlx::query_scalar(query).fetch_all(&self.pool).await?;
        Ok(ids.into_iter().map(SweepId::from).collect())
    }

    /// The repositories of a sweep, in their order.
    pub(crate) async fn members(&self, id: &SweepId) -> Result<Vec<Member>, StoreError> {
        type Row = (Option<Vec<u8>>, Option<Vec<u8>>);
        let query = "SELECT job, swept FROM sweep_members WHERE sweep_id = $1 ORDER BY position";
        let rows: Vec<Row> = sqlx::query_as(query).bind(id.as_str()).fetch_all(&self.pool).await?;
        let member = |(job, swept): Row| {
            let job = job.as_deref().map(Job::decode).transpose()?;
            Ok(Member { job, swept: swept.as_deref().map(SweptRepository::decode).transpose()? })
        };
        rows.into_iter().map(member).collect()
    }

    /// A sweep with some of the outcomes that it has so far, failures first.
    pub(crate) async fn swept(
        &self,
        id: &SweepId,
        window: Window,
    ) -> Result<SweptList, StoreError> {
        let sweep = Some(self.sweep(id).await?);
        let mut bindings = Bindings::default();
        let statement = format!(
            "SELECT swept FROM sweep_members WHERE sweep_id = {} AND swept IS NOT NULL
             ORDER BY outcome, position {}",
            bindings.bind(id.as_str()),
            window.clause()
        );
        let (mut repositories, has_more) =
            bindings.page::<SweptRepository>(statement, window, &self.pool).await?;
        for swept in &mut repositories {
            // With these, a page could pass the size of a gRPC message.
            (swept.worst_findings, swept.omissions) = (Vec::new(), None);
        }
        Ok(SweptList { sweep, repositories, has_more })
    }

    async fn change_sweep(&self, id: &SweepId) -> Result<Change, StoreError> {
        let mut transaction = self.pool.begin().await?;
        // Writing to the row is the way to lock it that both databases know.
        let row: Option<(Vec<u8>, i64, i64)> = sqlx::query_as(
            "UPDATE sweeps SET finished = finished WHERE id = $1
             RETURNING sweep, cancelled, resumable",
        )
        .bind(id.as_str())
        .fetch_optional(&mut *transaction)
        .await?;
        let (sweep, cancelled, resumable) =
            row.ok_or_else(|| StoreError::UnknownRun(id.clone()))?;
        let sweep = Sweep::decode(sweep.as_slice())?;
        Ok(Change {
            transaction,
            sweep,
            is_cancelled: cancelled == 1,
            is_resumable: resumable == 1,
        })
    }

    /// Gives a waiting sweep its repositories.
    pub(crate) async fn begin_sweep(
        &self,
        id: &SweepId,
        members: &[Member],
    ) -> Result<(), StoreError> {
        let mut change = self.change_sweep(id).await?;
        if change.sweep.state() != SweepState::Waiting {
            return Ok(());
        }
        for (position, Member { job, swept }) in members.iter().enumerate() {
            sqlx::query(
                "INSERT INTO sweep_members (sweep_id, position, job, swept, outcome)
                 VALUES ($1, $2, $3, $4, $5)",
            )
            .bind(id.as_str())
            .bind(position as i64)
            .bind(job.as_ref().map(Job::encode_to_vec))
            .bind(swept.as_ref().map(SweptRepository::encode_to_vec))
            .bind(swept.as_ref().map(|swept| i64::from(swept.outcome)))
            .execute(&mut *change.transaction)
            .await?;
            swept.iter().for_each(|swept| change.count(swept));
        }
        change.sweep.set_state(SweepState::Running);
        change.sweep.repositories = members.len() as u32;
        change.commit().await.map(drop)
    }

    /// Makes `swept` the outcome of the repository at `position`, unless it has one.
    pub(crate) async fn record_swept(
        &self,
        id: &SweepId,
        position: usize,
        swept: &SweptRepository,
    ) -> Result<(), StoreError> {
        let mut change = self.change_sweep(id).await?;
        let updated = sqlx::query(
            "UPDATE sweep_members SET swept = $3, outcome = $4
             WHERE sweep_id = $1 AND position = $2 AND swept IS NULL",
        )
        .bind(id.as_str())
        .bind(position as i64)
        .bind(swept.encode_to_vec())
        .bind(i64::from(swept.outcome))
        .execute(&mut *change.transaction)
        .await?;
        if updated.rows_affected() == 1 {
            change.count(swept);
        }
        change.commit().await.map(drop)
    }

    /// Asks whoever drives a sweep to stop it.
    pub(crate) async fn cancel_sweep(&self, id: &SweepId) -> Result<Sweep, StoreError> {
        Change { is_cancelled: true, ..self.change_sweep(id).await? }.commit().await
    }

    /// Ends a sweep unless it has ended, and adds the next of its schedule in the same transaction.
    pub(crate) async fn end_sweep(
        &self,
        id: &SweepId,
        failure: String,
    ) -> Result<Sweep, StoreError> {
        let request = self.sweep_request(id).await?;
        let mut change = self.change_sweep(id).await?;
        let (sweep, now_ms) = (&mut change.sweep, Timestamp::now().as_millisecond());
        if sweep.has_ended() {
            return Ok(change.sweep);
        }
        if sweep.every_seconds > 0 && !change.is_cancelled {
            let next = Sweep {
                state: SweepState::Waiting.into(),
                start_ms: next_start_ms(sweep, now_ms),
                repositories: 0,
                ended: 0,
                failed: 0,
                ..sweep.clone()
            };
            let request = SweepRequest { idempotency_key: String::new(), ..request };
            let (resumable, owner) = (change.is_resumable, self.owner_name());
            let (next, _) =
                insert(&mut change.transaction, &request, next, resumable, owner).await?;
            sweep.next_sweep_id = next.sweep_id;
        }
        sweep.set_state(match failure.as_str() {
            _ if change.is_cancelled => SweepState::Cancelled,
            "" => SweepState::Finished,
            _ => SweepState::Failed,
        });
        sweep.failure = failure;
        sweep.duration_ms = u64::try_from(now_ms - sweep.start_ms).unwrap_or(0);
        change.commit().await
    }

    /// Ends a sweep that nobody is driving as failed, and its schedule with it.
    pub(super) async fn fail_schedule(&self, id: &SweepId, reason: &str) -> Result<(), StoreError> {
        let mut change = self.change_sweep(id).await?;
        if !change.sweep.has_ended() {
            change.sweep.set_state(SweepState::Failed);
            change.sweep.failure = reason.to_owned();
        }
        change.commit().await.map(drop)
    }

    /// A sweep as it stands and after each change, up to its end.
    pub(crate) fn watch_sweep(
        &self,
        id: SweepId,
    ) -> impl Stream<Item = Result<Sweep, StoreError>> + use<> {
        let watcher =
            Watcher { store: self.clone(), id, seen: None, notices: self.changes.subscribe() };
        stream::try_unfold(watcher, |mut watcher| async move {
            Ok::<_, StoreError>(watcher.next_change().await?.map(|sweep| (sweep, watcher)))
        })
    }
}

/// Polls, since a sweep changes far more often than a person can read.
struct Watcher {
    store: Store,
    id: SweepId,
    seen: Option<Sweep>,
    notices: Receiver<(RunId, Notice)>,
}

impl Watcher {
    async fn next_change(&mut self) -> Result<Option<Sweep>, StoreError> {
        loop {
            match &self.seen {
                Some(seen) if seen.has_ended() => return Ok(None),
                Some(_) => tokio::time::sleep(POLL).await,
                None => {}
            }
            self.check_not_abandoned()?;
            let current = Some(self.store.sweep(&self.id).await?);
            if current != self.seen {
                self.seen.clone_from(&current);
                return Ok(current);
            }
        }
    }

    fn check_not_abandoned(&mut self) -> Result<(), StoreError> {
        loop {
            match self.notices.try_recv() {
                Ok((id, Notice::Abandoned(reason))) if id == self.id => {
                    return Err(StoreError::Abandoned(reason));
                }
                Ok(_) | Err(TryRecvError::Lagged(_)) => {}
                Err(_) => return Ok(()),
            }
        }
    }
}
