//! Steps 19, 21 and 22, and the end of the run.

use smith_finding::{Coverage, Finding, counted};
use smith_kit::describe;
use smith_proto::{self as proto, Findings, Format, Run, RunState, to_wire};
use tonic::Status;
use tracing::Instrument;

use super::{StepResult, record, report, thread, workspace};
use crate::metrics::METRICS;
use crate::policy::counts::severity_counts;
use crate::scan::Scan;
use crate::state::Output;
use crate::store::RunEnd;
use crate::{Step, fleet, masking, spending};

pub(super) async fn deliver(scan: &Scan) -> Result<StepResult, Status> {
    let formats: Vec<_> = scan.request.formats().collect();
    let names: Vec<_> = formats.iter().map(format_name).collect();
    let findings = scan.delivered();
    let note = format!("{} as {}", counted(findings.len(), "finding"), names.join(", "));
    render_as(scan, Step::DeliverFindings, Coverage::satisfied(note), &formats, findings).await
}

fn format_name(format: &Format) -> String {
    format.as_str_name().trim_start_matches("FORMAT_").to_lowercase()
}

pub(super) fn account_for_coverage(scan: &Scan) -> StepResult {
    if let Some(failure) = scan.failure(&scan.trail) {
        return Coverage::outstanding(failure).into();
    }
    let criteria = scan.plan.contract().count();
    Coverage::satisfied(format!("all {criteria} criteria were answered")).into()
}

pub(super) async fn write_result(scan: &Scan) -> Result<StepResult, Status> {
    let coverage = match thread::comment(scan).await {
        Ok((note, gaps)) => Coverage::done(format!("result.md{note}"), gaps),
        Err(status) => Coverage::outstanding(format!("cannot comment: {}", describe(&status))),
    };
    let mut formats = vec![Format::Result];
    if !scan.has_answered(Step::DeliverFindings) {
        // A job that uploads a report must find one, which says that the scan failed.
        let requested = scan.request.formats();
        formats.extend(
            requested.filter(|format| !matches!(format, Format::Console | Format::Summary)),
        );
    }
    render_as(scan, Step::WriteRunResult, coverage, &formats, scan.delivered()).await
}

/// Renders the reports of `step`. They show it as ended with `coverage`, which is true for anyone who
/// gets to read them.
async fn render_as(
    scan: &Scan,
    step: Step,
    coverage: Coverage,
    formats: &[Format],
    findings: Vec<Finding>,
) -> Result<StepResult, Status> {
    let mut trail = scan.trail.clone();
    trail.insert(step, coverage.clone());
    let request = report::request(scan, formats, findings, &trail)?;
    let documents = report::render(scan, request).await?;
    Ok(StepResult { coverage, output: Output::Nothing, documents })
}

/// Gives the workspace back and records how the run ended.
pub(crate) async fn finish(scan: &Scan) -> Result<(), Status> {
    let findings = scan.delivered();
    let run = ended_run(scan, &findings)?;
    METRICS.scan_ended(&run, &findings);

    // A later gate compares its review with this one, so it must be of a whole commit.
    let was_reviewed = !scan.request.reviews_change()
        && scan.has_answered(Step::AgenticMaster)
        && scan.has_answered(Step::MergeMasterFindings);
    let reviewed = scan.checkout().ok().filter(|checkout| checkout.committed && was_reviewed);
    let findings = Findings { findings: to_wire(findings) };
    let record = record::change(scan, &run, &findings.findings);
    let record = record.instrument(scan.span("Finish")).await?;
    let dismissed = to_wire(scan.state.dismissed().iter().cloned());
    workspace::close(scan).await;
    let has_late_secrets = !masking::late_credentials(scan)?.is_empty();
    let end = RunEnd { run, findings, dismissed, reviewed, record, has_late_secrets };
    Ok(scan.context.store.finish(&scan.id, end).await?)
}

fn ended_run(scan: &Scan, delivered: &[Finding]) -> Result<Run, Status> {
    let state = if scan.is_cancelled {
        RunState::Cancelled
    } else if scan.failure(&scan.trail).is_some() {
        RunState::Failed
    } else {
        RunState::Succeeded
    };
    // Runs are listed by the hundred, so they leave the gaps to `result.md`.
    let mut account = report::account(scan, &scan.trail);
    for criterion in &mut account {
        criterion.coverage = criterion.coverage.as_ref().map(proto::Coverage::without_gaps);
    }
    let summary = report::summary(scan, delivered, &scan.trail)?;
    Ok(Run {
        run_id: summary.run_id,
        repository: summary.repository,
        state: state.into(),
        started_ms: summary.started_ms,
        duration_ms: summary.duration_ms,
        steps: scan.plan.steps().iter().map(Step::to_string).collect(),
        failure: summary.failure,
        account,
        findings: Some(severity_counts(delivered)),
        gate_failures: summary.gate_failures,
        triage: summary.triage,
        branch: summary.branch,
        commit: summary.commit,
        cost_usd: spending::cost_usd(&scan.spending.totals()),
        copy_of: String::new(),
        repository_key: record::repository_key(scan).map(String::from),
        omissions: Some(fleet::omissions(scan)),
    })
}
