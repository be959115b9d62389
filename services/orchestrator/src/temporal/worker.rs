//! Taking work from Temporal.

use std::error::Error;
use std::pin::pin;
use std::time::Duration;

use smith_finding::error_chain;
use temporalio_client::Client;
use temporalio_common::worker::WorkerDeploymentOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::activities::Activities;
use super::policy::HEARTBEAT;
use super::scan_workflow::ScanWorkflow;
use super::sweep_workflow::SweepWorkflow;

/// How long a stopping replica lets its scans run, before it hands them to another.
const GRACE: Duration = Duration::from_secs(15);
const RESTART_DELAY: Duration = Duration::from_secs(5);

/// Workflow tasks only decide what comes next, so they never wait for a scan to end.
const WORKFLOW_SLOTS: usize = 100;

/// Takes this replica's share of the work on one task queue.
pub(super) struct QueueWorker {
    pub(super) client: Client,
    pub(super) queue: &'static str,
    /// How many activities it runs at a time.
    pub(super) slots: u32,
    pub(super) activities: Activities,
}

impl QueueWorker {
    /// Works until `stop`, as one of `tasks`.
    pub(super) fn spawn(self, stop: CancellationToken, tasks: &TaskTracker) {
        // Workflows cannot move between threads, so the worker has one of its own.
        tasks.spawn_blocking(move || Handle::current().block_on(self.keep_working(&stop)));
    }

    async fn keep_working(&self, stop: &CancellationToken) {
        while let Err(error) = self.work(stop).await {
            tracing::error!(error = error_chain(&*error), "the Temporal worker stopped");
            if stop.run_until_cancelled(tokio::time::sleep(RESTART_DELAY)).await.is_none() {
                break;
            }
        }
    }

    async fn work(&self, stop: &CancellationToken) -> Result<(), Box<dyn Error>> {
        let slots = TunerHolder::builder()
            .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(WORKFLOW_SLOTS))
            .activity_task_slot_supplier(FixedSizeSlotSupplier::new(self.slots as usize))
            .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(1))
            .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(1));
        let release = WorkerDeploymentOptions::from_build_id(env!("CARGO_PKG_VERSION").to_owned());
        let options = WorkerOptions::new(self.queue)
            .register_workflow::<ScanWorkflow>()?
            .register_workflow::<SweepWorkflow>()?
            .register_activities(self.activities.clone())
            .deployment_options(release)
            .tuner(slots.build())
            .max_heartbeat_throttle_interval(HEARTBEAT)
            .graceful_shutdown_period(GRACE)
            .build();
        let runtime = Runtime::from_current_tokio(Default::default())?;
        let mut worker = Worker::new(&runtime, self.client.clone(), options)?;
        let shut_down = worker.shutdown_handle();
        let mut running = pin!(worker.run());
        if let Some(outcome) = stop.run_until_cancelled(&mut running).await {
            return Ok(outcome?);
        }
        shut_down();
        Ok(running.await?)
    }
}
