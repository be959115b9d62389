//! The workflow of one sweep: a durable timer until its time, and then the sweep.
//!
//! A sweep that is on a schedule stores its successor as it ends, which gets a workflow in turn.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::{WorkflowContext, WorkflowResult};

use super::activities::Activities;
use super::policy;

/// Which sweep, and when.
#[derive(Serialize, Deserialize)]
pub(crate) struct SweepOrder {
    pub(crate) sweep: String,
    pub(crate) due: SystemTime,
}

#[workflow]
#[derive(Default)]
pub(crate) struct SweepWorkflow;

#[workflow_methods]
impl SweepWorkflow {
    #[run(name = "sweep")]
    pub(crate) async fn run(
        ctx: &mut WorkflowContext<Self>,
        order: SweepOrder,
    ) -> WorkflowResult<()> {
        if let Some(wait) = ctx.workflow_time().and_then(|now| order.due.duration_since(now).ok()) {
            // A cancellation only cuts the wait short: the activity reads of it in the store.
            ctx.timer(wait).await;
        }
        Ok(ctx.execute_activity(Activities::sweep, order.sweep, policy::sweeping()).await?)
    }
}
