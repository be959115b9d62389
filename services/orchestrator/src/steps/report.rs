//! Telling the reporter about a scan.

use std::collections::{BTreeMap, HashSet};

use smith_finding::{Finding, Severity};
use smith_kit::{gather, pages};
use smith_proto::{
    self as proto, Check, Decision, Format, GateEntry, RenderRequest, ScanSummary, Trend, Triage,
    to_wire,
};
use tonic::Status;

use super::trend;
use crate::policy::acceptances;
use crate::policy::account::{self, Trail};
use crate::policy::gate::{self, Candidate, Ruling};
use crate::scan::Scan;
use crate::{Step, thread};

/// How many of the findings that trip the gate a report names, and how many that were cleared.
const GATE_ENTRIES: usize = 100;

/// What the reporter needs to render `scan` in `formats`. `trail` is the scan's own, with the step
/// that renders the report added to it.
pub(super) fn request(
    scan: &Scan,
    formats: &[Format],
    findings: Vec<Finding>,
    trail: &Trail,
) -> Result<RenderRequest, Status> {
    let state = &scan.state;
    let current: Option<proto::Snapshot> =
        trend::current(scan)?.map(trend::counts_only).map(Into::into);
    let mut request = RenderRequest {
        formats: to_wire(formats.iter().copied()),
        scan: Some(summary(scan, &findings, trail)?),
        findings: to_wire(findings),
        dismissed: to_wire(state.dismissed().iter().cloned()),
        decisions: other_decisions(scan),
        account: account(scan, trail),
        series: state.series.iter().chain(&current).cloned().collect(),
        trend: state.trend.clone().map(|trend| Trend { current, ..trend }),
        trail: scan.records.values().cloned().collect(),
        measures: state.review.response().and_then(|review| review.measures),
        usage: scan.spending.totals(),
        comment_limit: thread::of_job(&scan.job)?.map_or(0, |thread| thread.comment_limit()),
        verbose: scan.request.verbose,
        ..RenderRequest::default()
    };
    if formats.contains(&Format::Cyclonedx) {
        request.packages.clone_from(&state.packages);
        request.accepted = to_wire(acceptances::of(&state.scanned, &state.policies, scan.day()));
    }
    Ok(request)
}

/// The master's decisions, but for those that a report already shows as a reason for a dismissal.
fn other_decisions(scan: &Scan) -> Vec<Decision> {
    let Some(review) = scan.state.review.response() else { return Vec::new() };
    let dismissed = scan.state.dismissed().iter();
    let listed: HashSet<_> = dismissed.map(|entry| entry.finding.fingerprint.to_string()).collect();
    review.decisions.iter().filter(|decision| !listed.contains(&decision.fact)).cloned().collect()
}

/// The documents that the reporter makes of `request`.
pub(super) async fn render(
    scan: &Scan,
    request: RenderRequest,
) -> Result<Vec<(Format, Vec<u8>)>, Status> {
    let response = scan.peers().reporter().render(pages(request)).await?;
    let mut documents: BTreeMap<Format, Vec<u8>> = BTreeMap::new();
    for part in gather(response.into_inner()).await?.parts {
        documents.entry(part.format()).or_default().extend(part.data);
    }
    Ok(documents.into_iter().collect())
}

/// Each criterion, with how `trail` answers it.
pub(super) fn account(scan: &Scan, trail: &Trail) -> Vec<proto::Criterion> {
    to_wire(account::account(&scan.plan, trail))
}

impl From<account::Criterion> for proto::Criterion {
    fn from(account::Criterion { step, statement, coverage }: account::Criterion) -> Self {
        Self {
            statement: statement.to_owned(),
            step: step.to_string(),
            activity: step.activity().to_owned(),
            coverage: Some(coverage.into()),
        }
    }
}

/// What a report says of the scan as a whole.
pub(super) fn summary(
    scan: &Scan,
    delivered: &[Finding],
    trail: &Trail,
) -> Result<ScanSummary, Status> {
    let checkout = scan.checkout().cloned().unwrap_or_default();
    let triage = scan.triage();
    let triage_reason = match (triage, trail.get(&Step::AgenticMaster)) {
        (Triage::Degraded, Some(review)) => review.note.clone(),
        (Triage::Degraded, None) => "the review never ran".to_owned(),
        _ => String::new(),
    };
    let mut summary = ScanSummary {
        run_id: scan.id.to_string(),
        started_ms: scan.started.as_millisecond(),
        duration_ms: scan.elapsed_ms(),
        repository: scan.job.repository.clone(),
        branch: checkout.branch,
        commit: checkout.commit,
        ticket: thread::of_job(&scan.job)?.map(|thread| thread.to_string()).unwrap_or_default(),
        triage: triage.into(),
        triage_reason,
        checks_left_out: scan.plan.checks_left_out().into_iter().map(Check::field).collect(),
        failure: scan.failure(trail).unwrap_or_default(),
        baseline: scan.request.baseline.clone(),
        excludes: checkout.excludes,
        replaced_rules: scan.state.replaced_rules.clone(),
        not_obeyed: scan.state.not_obeyed.iter().cloned().collect(),
        fail_on: scan.request.fail_on,
        own_dismissals: scan.request.own_dismissals,
        policy: scan.state.policy_effects(),
        ..ScanSummary::default()
    };
    if let Some(threshold) = scan.request.gate_threshold()
        && scan.state.delivery.is_some()
    {
        add_gate_ruling(&mut summary, scan, threshold, delivered);
    }
    Ok(summary)
}

fn add_gate_ruling(
    summary: &mut ScanSummary,
    scan: &Scan,
    threshold: Severity,
    delivered: &[Finding],
) {
    let mut facts = scan.facts();
    // A fact is neither new nor existing if the base cannot be read, which fails the run.
    facts.retain(|fact| fact.novelty.is_some() == scan.has_baseline());
    let Ruling { failures, cleared } =
        gate::judge(threshold, &facts, delivered, scan.state.dismissed());
    summary.gate_failures = failures.len() as u32;
    summary.gate_tripped_by = failures.iter().take(GATE_ENTRIES).map(gate_entry).collect();
    for (candidate, reason) in cleared.iter().take(GATE_ENTRIES) {
        summary
            .gate_cleared
            .push(GateEntry { reason: reason.to_string(), ..gate_entry(candidate) });
    }
}

fn gate_entry(&Candidate { finding, severity }: &Candidate<'_>) -> GateEntry {
    GateEntry {
        fingerprint: finding.fingerprint.to_string(),
        severity: proto::Severity::field(severity),
        title: finding.title.clone(),
        location: finding.location.clone().map(Into::into),
        ..GateEntry::default()
    }
}
