//! One attempt at a step, and its entry in the journal. Whoever drives a scan only decides when.

use std::time::Instant;

use smith_finding::Coverage;
use smith_kit::{BUSY_DELAY, describe, is_busy, is_transient};
use smith_proto::StepRecord;
use smith_proto::event::Kind;
use tonic::{Code, Status};

use crate::metrics::METRICS;
use crate::scan::Scan;
use crate::steps::{self, StepResult};
use crate::store::Entry;
use crate::{Step, masking};

/// Where an attempt stands among those that its step may have.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// An earlier attempt failed or was lost, perhaps together with the workspace.
    pub(crate) is_repeat: bool,
    /// A failure now is the step's outcome.
    pub(crate) is_last: bool,
}

/// What came of an attempt.
pub(crate) enum Outcome {
    /// The step has ended, well or not, and this is its entry.
    Settled(Entry),
    /// It failed in a way that another attempt may not.
    Again,
    /// Another process settled the step first, or ended the run.
    Overtaken,
}

/// Makes one attempt at `step` and journals it. An error is the store's, never the step's.
pub(crate) async fn attempt(scan: &Scan, step: Step, turn: Turn) -> Result<Outcome, Status> {
    let store = &scan.context.store;
    let named = StepRecord { number: step.number(), name: step.to_string(), ..Default::default() };
    store.announce(&scan.id, Kind::StepStarted(named.clone())).await?;
    tracing::debug!(%step, "step started");
    let started = Instant::now();
    let record = |coverage: Coverage| StepRecord {
        coverage: Some(coverage.into()),
        duration_ms: started.elapsed().as_millis() as u64,
        ..named.clone()
    };
    let result = match once_there_is_room(scan, step, turn).await {
        Ok(result) => StepResult { coverage: masking::addresses(result.coverage), ..result },
        Err(status) => {
            let failed = masking::addresses(Coverage::outstanding(describe(&status)));
            if !turn.is_last && is_worth_repeating(&status) {
                tracing::warn!(error = failed.note, "step will be repeated");
                store.note_attempt(&scan.id, &record(failed)).await?;
                return Ok(Outcome::Again);
            }
            failed.into()
        }
    };
    let StepResult { coverage, output, documents } = result;
    tracing::info!(standing = %coverage.standing, note = coverage.note, "step finished");
    let standing = coverage.standing;
    let entry = Entry::new(record(coverage), &output.into());
    if !store.settle(&scan.id, &entry, documents).await? {
        return Ok(Outcome::Overtaken);
    }
    METRICS.step_ended(step, standing, started.elapsed());
    Ok(Outcome::Settled(entry))
}

/// A service that is full has done nothing, so waiting for it uses up no attempt.
async fn once_there_is_room(scan: &Scan, step: Step, turn: Turn) -> Result<StepResult, Status> {
    loop {
        match perform(scan, step, turn).await {
            Err(status) if is_busy(&status) => tokio::time::sleep(BUSY_DELAY).await,
            outcome => return outcome,
        }
    }
}

async fn perform(scan: &Scan, step: Step, turn: Turn) -> Result<StepResult, Status> {
    let needs_reopening = turn.is_repeat && !step.is_closing();
    let reopened = if needs_reopening { steps::reopen_workspace(scan).await } else { Ok(()) };
    // Not every step needs the workspace. One that does fails with the reason why there is none.
    steps::attempt(scan, step).await.map_err(|status| match reopened {
        Err(cause) if status.code() == Code::FailedPrecondition => cause,
        _ => status,
    })
}

/// A scanner that comes back without the workspace answers `FAILED_PRECONDITION`.
fn is_worth_repeating(status: &Status) -> bool {
    is_transient(status) || status.code() == Code::FailedPrecondition
}
