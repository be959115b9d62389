//! The workflow of one scan. It knows whether the scan has ended, and nothing of what it finds.
//!
//! Temporal replays this code against the history of scans that an earlier release began, so a
//! change to the calls made here needs `WorkflowContext::patched`.

use serde::{Deserialize, Serialize};
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::{ActivityExecutionError, WorkflowContext, WorkflowResult};

use super::activities::Activities;
use super::advance::Progress;
use super::policy;
use crate::slots::Urgency;

/// What to run, and how urgently.
#[derive(Serialize, Deserialize)]
pub(crate) struct ScanOrder {
    pub(crate) run: String,
    pub(crate) urgency: Urgency,
}

#[workflow]
#[derive(Default)]
pub(crate) struct ScanWorkflow;

#[workflow_methods]
impl ScanWorkflow {
    #[run(name = "scan")]
    pub(crate) async fn run(
        ctx: &mut WorkflowContext<Self>,
        order: ScanOrder,
    ) -> WorkflowResult<()> {
        let mut outcome = advance_to_end(ctx, &order).await;
        if outcome.is_err() && ctx.cancellation_token().is_cancelled() {
            outcome = wind_up(ctx, &order).await;
        }
        let Err(failure) = outcome else { return Ok(()) };
        ctx.execute_activity(Activities::abandon, order.run, policy::abandoning()).await?;
        Err(failure.into())
    }
}

/// Takes one activity, and another for each step that has to be repeated.
async fn advance_to_end(
    ctx: &WorkflowContext<ScanWorkflow>,
    order: &ScanOrder,
) -> Result<(), ActivityExecutionError> {
    let mut has_begun = false;
    loop {
        let options = policy::advancing(order.urgency, has_begun);
        match ctx.execute_activity(Activities::advance, order.run.clone(), options).await? {
            Progress::Ended => return Ok(()),
            Progress::Stalled => has_begun = true,
        }
    }
}

/// A cancelled scan still gives its account.
async fn wind_up(
    ctx: &WorkflowContext<ScanWorkflow>,
    order: &ScanOrder,
) -> Result<(), ActivityExecutionError> {
    loop {
        let options = policy::winding_up();
        match ctx.execute_activity(Activities::wind_up, order.run.clone(), options).await? {
            Progress::Ended => return Ok(()),
            Progress::Stalled => {}
        }
    }
}
