//! Taking a scan as far as it goes without a wait.
//!
//! Most steps cost less than Temporal's record of an activity would, so one activity runs them all.
//! It never retries. When a step fails it stops, and Temporal decides when and where to go on.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use tonic::Status;
use tracing::Instrument;

use super::policy::LAST_ATTEMPT;
use crate::attempt::{Outcome, Turn, attempt};
use crate::scan::Scan;
use crate::{Step, StoreError, steps};

/// How far an activity took its scan.
#[derive(Serialize, Deserialize)]
pub(crate) enum Progress {
    Ended,
    /// It settled some steps, and then one failed. That step gets a new activity, so that
    /// Temporal's count of attempts, and its growing delay, are the step's own.
    Stalled,
}

/// Runs the steps that are due, and ends the run after the last. `number` counts the activity's
/// attempts from 1. A transient error asks Temporal for another.
pub(super) async fn advance(mut scan: Scan, number: u32) -> Result<Progress, Status> {
    let (context, id) = (scan.context.clone(), scan.id.clone());
    let progress = match context.store.batched(&id, run_due_steps(&mut scan, number)).await {
        Ok(progress) => progress?,
        // Another attempt at this run is still alive. The next one reads what it has written.
        Err(StoreError::Abandoned(reason)) => return Err(Status::unavailable(reason)),
        Err(error) => return Err(error.into()),
    };
    if matches!(progress, Progress::Ended) {
        steps::finish(&scan).await?;
    }
    Ok(progress)
}

async fn run_due_steps(scan: &mut Scan, number: u32) -> Result<Progress, Status> {
    // The first steps that are due are those at which the attempt before this one stopped.
    let mut is_first_stage = true;
    for stage in scan.plan.clone().stages() {
        let due: Vec<Step> = stage.iter().copied().filter(|&step| scan.is_due(step)).collect();
        if due.is_empty() {
            continue;
        }
        let turn =
            Turn { is_repeat: is_first_stage, is_last: is_first_stage && number >= LAST_ATTEMPT };
        if !settle_stage(scan, &due, turn).await? {
            if is_first_stage {
                return Err(Status::unavailable("a step failed; the journal says why"));
            }
            return Ok(Progress::Stalled);
        }
        is_first_stage = false;
    }
    Ok(Progress::Ended)
}

/// Attempts `steps` side by side, and returns whether all of them are settled.
async fn settle_stage(scan: &mut Scan, steps: &[Step], turn: Turn) -> Result<bool, Status> {
    let attempts = steps.iter().map(|&step| attempt(scan, step, turn).instrument(scan.span(step)));
    let outcomes = try_join_all(attempts).await?;
    let mut is_settled = true;
    for outcome in outcomes {
        match outcome {
            Outcome::Settled(entry) => scan.absorb(entry)?,
            Outcome::Again | Outcome::Overtaken => is_settled = false,
        }
    }
    Ok(is_settled)
}
