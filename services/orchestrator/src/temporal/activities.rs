//! The work that workflows ask for. Each activity reads its run from the store and writes back to
//! it, so any replica can take it, and Temporal sees only ids: not even the text of an error.

use std::convert::Infallible;
use std::sync::Arc;

use smith_kit::{describe, is_transient};
use smith_proto::RunState;
use temporalio_client::{ActivityIdentifier, RpcOptions};
use temporalio_macros::activities;
use temporalio_sdk::ApplicationFailure;
use temporalio_sdk::activities::{ActivityContext, ActivityError};
use tonic::Status;
use tracing::Instrument;

use super::advance::{Progress, advance};
use super::policy::HEARTBEAT;
use crate::scan::Scan;
use crate::{OrchestratorService, RunId};

#[derive(Clone)]
pub(crate) struct Activities {
    pub(crate) service: OrchestratorService,
}

#[activities]
impl Activities {
    /// Takes a scan on from where its journal ends.
    #[activity(name = "advance")]
    pub(crate) async fn advance(
        self: Arc<Self>,
        ctx: ActivityContext,
        run: String,
    ) -> Result<Progress, ActivityError> {
        let work = async {
            let Some(scan) = self.unfinished(run.into()).await? else { return Ok(Progress::Ended) };
            advance(scan, ctx.info().attempt).await
        };
        with_heartbeats(&ctx, work).await
    }

    /// Runs the closing steps of a scan that was cancelled.
    #[activity(name = "wind_up")]
    pub(crate) async fn wind_up(
        self: Arc<Self>,
        ctx: ActivityContext,
        run: String,
    ) -> Result<Progress, ActivityError> {
        let work = async {
            let Some(scan) = self.unfinished(run.into()).await? else { return Ok(Progress::Ended) };
            advance(Scan { is_cancelled: true, ..scan }, ctx.info().attempt).await
        };
        with_heartbeats(&ctx, work).await
    }

    /// Takes a sweep to its end, and sees to the next of its schedule.
    #[activity(name = "sweep")]
    pub(crate) async fn sweep(
        self: Arc<Self>,
        ctx: ActivityContext,
        id: String,
    ) -> Result<(), ActivityError> {
        let (service, span) = (&self.service, tracing::info_span!("sweep", sweep = id));
        let work = async {
            tracing::debug!("sweep taken up");
            let Some(next) = service.sweep_or_fail(&id.into()).await? else { return Ok(()) };
            service.engine.start_sweep(service, next, true).await
        };
        with_heartbeats(&ctx, work).instrument(span).await
    }

    /// Fails a run that cannot be taken to its end, so that nobody waits for it.
    #[activity(name = "abandon")]
    pub(crate) async fn abandon(
        self: Arc<Self>,
        ctx: ActivityContext,
        run: String,
    ) -> Result<(), ActivityError> {
        let reason = "the scan could not go on; the orchestrators' logs say why";
        let work = async { Ok(self.service.context.store.fail(&run.into(), reason).await?) };
        with_heartbeats(&ctx, work).await
    }
}

impl Activities {
    /// `None` if the run has ended: an earlier attempt may have died before it could say so.
    async fn unfinished(&self, id: RunId) -> Result<Option<Scan>, Status> {
        let context = &self.service.context;
        let (_, run) = context.store.run(&id).await?;
        if run.state() != RunState::Running {
            return Ok(None);
        }
        Scan::load(context.clone(), id).await.map(Some)
    }
}

/// Does `work`, unless the activity is cancelled or given to another replica first.
async fn with_heartbeats<T>(
    ctx: &ActivityContext,
    work: impl Future<Output = Result<T, Status>>,
) -> Result<T, ActivityError> {
    check_still_ours(ctx).await?;
    tokio::select! {
        outcome = work => outcome.map_err(failure),
        () = ctx.cancelled() => Err(ActivityError::cancelled()),
        Err(error) = beat(ctx) => Err(error),
    }
}

/// A replica that was frozen wakes up with tasks that have since been given to another. The first
/// heartbeat would tell it so, but only after both had paid for the same model calls.
async fn check_still_ours(ctx: &ActivityContext) -> Result<(), ActivityError> {
    // A task that has only just begun cannot have timed out, which saves nearly every scan a call.
    let age = ctx.info().started_time.and_then(|time| time.elapsed().ok());
    if age.is_some_and(|age| age < HEARTBEAT) {
        return Ok(());
    }
    let task = ActivityIdentifier::from_task_token(ctx.info().task_token.clone().into());
    let task = ctx.client().get_async_activity_handle(task);
    task.heartbeat(None::<()>, RpcOptions::default()).await?;
    Ok(())
}

async fn beat(ctx: &ActivityContext) -> Result<Infallible, ActivityError> {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        ctx.record_heartbeat(()).await?;
    }
}

/// Gives Temporal the kind of an error, and keeps its text, which may name a repository.
fn failure(status: Status) -> ActivityError {
    tracing::warn!(error = describe(&status), "an activity failed");
    let kind = status.code().description();
    if is_transient(&status) {
        return ApplicationFailure::new(kind).into();
    }
    ApplicationFailure::non_retryable(kind).into()
}
