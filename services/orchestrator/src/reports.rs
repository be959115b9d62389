//! A run's reports, also in the formats that it was not asked for.

use smith_kit::{gather, pages};
use smith_proto::{
    Check, Format, Job, Malformed, RenderRequest, Run, RunState, ScanSummary, StepRecord,
};
use tonic::Status;

use crate::scan::plan_of;
use crate::{Context, RunId};

/// The report of the run `id` in `format`.
///
/// One that the run did not render is made now, from what the store keeps. It then has no trend,
/// and no measures of the review.
pub(crate) async fn report(
    context: &Context,
    id: &RunId,
    format: Format,
) -> Result<Vec<u8>, Status> {
    let store = &context.store;
    if let Some(document) = store.report(id, format).await? {
        return Ok(document);
    }
    let (job, run) = store.run(id).await?;
    if run.state() == RunState::Running {
        return Err(Status::not_found(format!(
            "the run `{id}` has not ended, and has no such report yet"
        )));
    }
    if matches!(format, Format::Unspecified | Format::Cyclonedx | Format::Comment) {
        let name = format.as_str_name();
        return Err(Status::not_found(format!(
            "the run `{id}` has no {name}, which only a scan can make"
        )));
    }
    let scanned_by = if run.copy_of.is_empty() { id.clone() } else { run.copy_of.clone().into() };
    let trail: Vec<StepRecord> =
        store.journal(&scanned_by).await?.into_iter().map(|entry| entry.record).collect();
    // A run's own account leaves the gaps out, and its journal has them.
    let mut account = run.account.clone();
    for criterion in &mut account {
        if let Some(record) = trail.iter().find(|record| record.name == criterion.step) {
            criterion.coverage.clone_from(&record.coverage);
        }
    }
    let stored = store.stored_findings(id).await?;
    let request = RenderRequest {
        formats: vec![format.into()],
        scan: Some(summary(job, run)?),
        findings: stored.findings,
        dismissed: stored.dismissed,
        account,
        trail,
        usage: store.spending(id).await?,
        verbose: true,
        ..RenderRequest::default()
    };
    let response = context.peers.reporter().render(pages(request)).await?;
    let parts = gather(response.into_inner()).await?.parts;
    Ok(parts.into_iter().flat_map(|part| part.data).collect())
}

fn summary(job: Job, run: Run) -> Result<ScanSummary, Malformed> {
    let request = job.request.ok_or(Malformed("request"))?;
    let omissions = run.omissions.unwrap_or_default();
    Ok(ScanSummary {
        checks_left_out: plan_of(&request)?
            .checks_left_out()
            .into_iter()
            .map(Check::field)
            .collect(),
        run_id: run.run_id,
        started_ms: run.started_ms,
        duration_ms: run.duration_ms,
        repository: run.repository,
        branch: run.branch,
        commit: run.commit,
        triage: run.triage,
        failure: run.failure,
        baseline: request.baseline,
        fail_on: request.fail_on,
        gate_failures: run.gate_failures,
        excludes: omissions.excludes,
        replaced_rules: omissions.replaced_rules,
        policy: omissions.policy,
        ..ScanSummary::default()
    })
}
