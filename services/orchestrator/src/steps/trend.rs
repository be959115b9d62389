//! Steps 14 and 20: reading earlier snapshots, and writing this scan's.

use std::collections::BTreeMap;

use smith_finding::{CommitId, Coverage, Snapshot, counted};
use smith_kit::{describe, gather};
use smith_proto::{Churn, Malformed, Trend, WriteSnapshotRequest, from_wire, to_wire};
use tonic::Status;

use super::{StepResult, workspace};
use crate::policy::trend;
use crate::scan::Scan;
use crate::state::Output;

/// Keeps a trend far below the size limit of a gRPC message.
const MAX_FIXED_NAMED: usize = 5000;

pub(super) async fn compare(scan: &Scan) -> Result<StepResult, Status> {
    let (checkout, facts) = (scan.checkout()?, scan.facts());
    let branch = workspace::masked_branch(scan).await?;
    let mut current = Snapshot {
        date: scan.started,
        branch: branch.clone(),
        commit: checkout.commit().map(CommitId::new),
        ..trend::snapshot(&scan.plan, &scan.trail, &facts)
    };
    let response = scan.peers().workspace().list_snapshots(scan.workspace_ref()).await?;
    let in_repository = gather(response.into_inner()).await?;
    let stored = scan.context.store.snapshots(&checkout.repository, &current).await?;
    let earlier = from_wire(in_repository.snapshots.into_iter().chain(stored))?;
    let series = trend::comparable(earlier, &current);
    let previous = trend::previous(&series, &current.branch);
    let compared = previous.and_then(|previous| trend::churn(previous, &facts, &scan.trail));
    let (churn, fixed) = compared.unzip();
    let fixed = to_wire(fixed.into_iter().flatten().take(MAX_FIXED_NAMED));
    if let Some(before) = previous.map(|previous| previous.findings_retained) {
        current.new_since_last = facts.len().saturating_sub(before);
        current.resolved_since_last = before.saturating_sub(facts.len());
    }
    let note = note(previous, &current, churn);
    let gaps = in_repository.unreadable.into_iter().map(Into::into).collect();
    let previous = previous.cloned().map(counts_only).map(Into::into);
    let output = Output::Trend {
        trend: Trend { previous, current: Some(current.into()), churn, fixed },
        series: to_wire(series.into_iter().map(counts_only)),
        masked_branch: branch,
    };
    Ok(StepResult::new(Coverage::done(note, gaps), output))
}

/// Reports show no fingerprints of a snapshot, and they are nearly all of its size.
pub(super) fn counts_only(snapshot: Snapshot) -> Snapshot {
    Snapshot { fingerprints: BTreeMap::new(), ..snapshot }
}

fn note(previous: Option<&Snapshot>, current: &Snapshot, churn: Option<Churn>) -> String {
    let now = counted(current.findings_retained, "raw finding");
    let Some(previous) = previous else {
        return format!("{now}; no previous snapshot to compare with");
    };
    let (before, day) = (previous.findings_retained, previous.date.strftime("%Y-%m-%d"));
    let mut note = format!("{now}, against {before} on {day}");
    if let Some(Churn { new, fixed, persisting, unknown }) = churn {
        note += &format!(": {new} new, {fixed} fixed, {persisting} persisting");
        if unknown > 0 {
            note += &format!(", {unknown} unknown");
        }
    }
    note
}

/// This scan's snapshot, with what its model calls have cost so far.
pub(super) fn current(scan: &Scan) -> Result<Option<Snapshot>, Malformed> {
    let current = scan.state.trend.as_ref().and_then(|trend| trend.current.clone());
    let costs = scan.spending.totals().into_iter().filter_map(|usage| usage.cost_usd);
    let cost_usd = costs.fold(0.0, |total, cost| total + cost);
    current.map(|current| Ok(Snapshot { cost_usd, ..current.try_into()? })).transpose()
}

pub(super) async fn write_snapshot(scan: &Scan) -> Result<StepResult, Status> {
    let Some(snapshot) = current(scan)? else {
        return Ok(Coverage::skipped("SecurityTrend took no snapshot").into());
    };
    let checkout = scan.checkout()?;
    let mut note = "kept in the run store".to_owned();
    if checkout.keeps_snapshots && scan.plan.checks_left_out().is_empty() {
        let snapshot = Some(snapshot.clone().into());
        let request = WriteSnapshotRequest { workspace: scan.workspace(), snapshot };
        match scan.peers().workspace().write_snapshot(request).await {
            Ok(written) => return Ok(Coverage::satisfied(written.into_inner().path).into()),
            Err(refusal) => note = format!("{note}, not in the checkout: {}", describe(&refusal)),
        }
    }
    scan.context.store.keep_snapshot(&scan.id, &checkout.repository, snapshot).await?;
    Ok(Coverage::satisfied(note).into())
}
