//! Temporal as the driver of scans, for an orchestrator with several replicas.
//!
//! A scan is a workflow named for its run, whose activity [advances](advance) through the steps.
//! Queueing, retries and failover are Temporal's. All that a scan knows stays in the store, so any
//! replica can go on from its journal.

mod activities;
mod advance;
mod policy;
mod scan_workflow;
mod sweep_workflow;
mod worker;

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use smith_finding::error_chain;
use smith_kit::{OrStatus, describe};
use smith_proto::RunState;
use temporalio_client::errors::{WorkflowInteractionError, WorkflowStartError};
use temporalio_client::{
    Client, ClientOptions, Connection, ConnectionOptions, TlsOptions, UntypedWorkflow,
    WorkflowCancelOptions, WorkflowDescribeOptions, WorkflowExecutionInfo, WorkflowIdReusePolicy,
    WorkflowStartOptions, WorkflowTerminateOptions,
};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::{Code, Status};
use url::Url;

use self::activities::Activities;
use self::policy::{ENDING_QUEUE, SCAN_QUEUE, SWEEP_QUEUE};
use self::scan_workflow::{ScanOrder, ScanWorkflow};
use self::sweep_workflow::{SweepOrder, SweepWorkflow};
use self::worker::QueueWorker;
use crate::fleet::SweepId;
use crate::slots::Urgency;
use crate::{Context, OrchestratorService, RunId};

/// Where releases up to 0.3.0 ran scans, with an activity for each step.
const FORMER_SCAN_QUEUE: &str = "agent-smith-scans";

/// Of one replica.
const SWEEPS_AT_ONCE: u32 = 64;
const ENDINGS_AT_ONCE: u32 = 16;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// How often a replica looks for runs that another stored but died before starting, or that an
/// earlier release began.
const ADOPTION_INTERVAL: Duration = Duration::from_secs(5 * 60);

/// Temporal could not be reached.
#[derive(Debug, thiserror::Error)]
#[error("cannot reach Temporal: {0}")]
pub struct TemporalError(String);

/// A connection to one namespace of a Temporal service.
pub struct Temporal(Client);

impl Temporal {
    /// Connects to `url`, with TLS if that is `https`.
    pub async fn connect(
        url: Url,
        namespace: &str,
        api_key: Option<String>,
    ) -> Result<Self, TemporalError> {
        let tls = (url.scheme() == "https").then(TlsOptions::default);
        let options = ConnectionOptions::new(url)
            .maybe_tls_options(tls)
            .maybe_api_key(api_key)
            .connect_timeout(CONNECT_TIMEOUT);
        let connection = Connection::connect(options.build()).await;
        let connection = connection.map_err(|error| TemporalError(error_chain(&error)))?;
        let client = Client::new(connection, ClientOptions::new(namespace).build());
        client.map(Self).map_err(|error| TemporalError(error_chain(&error)))
    }
}

/// Starts and cancels workflows, and works on them together with the other replicas.
pub(crate) struct Workflows {
    client: Client,
    context: Arc<Context>,
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Workflows {
    pub(crate) fn new(Temporal(client): Temporal, context: Arc<Context>) -> Arc<Self> {
        let (stop, tasks) = Default::default();
        Arc::new(Self { client, context, stop, tasks })
    }

    /// Has `service` begin to take scans and sweeps from the queues.
    pub(crate) fn join(self: &Arc<Self>, service: &OrchestratorService) {
        let queues = [
            (SCAN_QUEUE, self.context.config.server.max_concurrent_scans),
            (SWEEP_QUEUE, SWEEPS_AT_ONCE),
            (ENDING_QUEUE, ENDINGS_AT_ONCE),
        ];
        for (queue, slots) in queues {
            let activities = Activities { service: service.clone() };
            let worker = QueueWorker { client: self.client.clone(), queue, slots, activities };
            worker.spawn(self.stop.clone(), &self.tasks);
        }
        let adopting = self.clone().keep_adopting();
        self.tasks.spawn(self.stop.clone().run_until_cancelled_owned(adopting));
    }

    /// Takes no further scans, and ends once those under way are done or handed on.
    pub(crate) async fn drain(&self) {
        self.stop.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Starts the workflow of a run, unless it has one or has ended.
    pub(crate) async fn start(&self, id: &RunId) -> Result<(), Status> {
        let (job, run) = self.context.store.run(id).await?;
        if run.state() != RunState::Running {
            return Ok(());
        }
        let start = || {
            let order = ScanOrder { run: id.to_string(), urgency: Urgency::of(&job) };
            self.client.start_workflow(ScanWorkflow::run, order, once(SCAN_QUEUE, id.as_str()))
        };
        let outcome = start().await;
        if matches!(outcome, Err(WorkflowStartError::AlreadyStarted { .. }))
            && self.end_former_workflow(id).await.or_status(Code::Unavailable)?
        {
            return started(start().await);
        }
        started(outcome)
    }

    /// Ends the run's workflow if it is on the former queue, where no replica of this release works,
    /// and returns whether it was. Nothing is lost, since a new workflow goes on from the journal.
    async fn end_former_workflow(&self, id: &RunId) -> Result<bool, WorkflowInteractionError> {
        let latest = self.client.get_workflow_handle::<UntypedWorkflow>(id.as_str());
        let workflow = latest.describe(WorkflowDescribeOptions::default()).await?;
        if workflow.task_queue() != FORMER_SCAN_QUEUE {
            return Ok(false);
        }
        // Named exactly, since another replica may have started its successor by now.
        let former = WorkflowExecutionInfo::builder()
            .namespace(self.client.options().namespace.clone())
            .workflow_id(id.as_str())
            .run_id(workflow.run_id())
            .build()
            .bind_untyped(self.client.clone());
        match former.terminate(WorkflowTerminateOptions::default()).await {
            Ok(()) | Err(WorkflowInteractionError::NotFound(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Starts the workflow of a sweep, unless it has one or has ended.
    pub(crate) async fn start_sweep(&self, id: &SweepId) -> Result<(), Status> {
        let sweep = self.context.store.sweep(id).await?;
        if sweep.has_ended() {
            return Ok(());
        }
        let due = UNIX_EPOCH + Duration::from_millis(sweep.start_ms.unsigned_abs());
        let order = SweepOrder { sweep: sweep.sweep_id, due };
        let options = once(SWEEP_QUEUE, id.as_str());
        started(self.client.start_workflow(SweepWorkflow::run, order, options).await)
    }

    /// Asks the workflow of a run or sweep to wind up, unless it has ended.
    pub(crate) async fn cancel(&self, id: &RunId) -> Result<(), Status> {
        let workflow = self.client.get_workflow_handle::<UntypedWorkflow>(id.as_str());
        match workflow.cancel(WorkflowCancelOptions::default()).await {
            Err(WorkflowInteractionError::NotFound(_)) => Ok(()),
            other => other.or_status(Code::Unavailable),
        }
    }

    async fn keep_adopting(self: Arc<Self>) {
        loop {
            if let Err(status) = self.adopt().await {
                tracing::warn!(error = describe(&status), "cannot look for runs with no workflow");
            }
            tokio::time::sleep(ADOPTION_INTERVAL).await;
        }
    }

    async fn adopt(&self) -> Result<(), Status> {
        for id in self.context.store.interrupted().await? {
            self.start(&id).await?;
        }
        for id in self.context.store.interrupted_sweeps().await? {
            self.start_sweep(&id).await?;
        }
        Ok(())
    }
}

/// The options that start the workflow `id`, unless it runs or has completed.
fn once(queue: &str, id: &str) -> WorkflowStartOptions {
    WorkflowStartOptions::new(queue, id)
        .id_reuse_policy(WorkflowIdReusePolicy::AllowDuplicateFailedOnly)
        // Temporal hands the first task back with its answer, which saves a trip through its queue.
        .enable_eager_workflow_start(true)
        .build()
}

fn started<Handle>(outcome: Result<Handle, WorkflowStartError>) -> Result<(), Status> {
    match outcome {
        Ok(_) | Err(WorkflowStartError::AlreadyStarted { .. }) => Ok(()),
        Err(error) => Err(error).or_status(Code::Unavailable),
    }
}
