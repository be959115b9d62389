//! Steps 11 to 13: the deterministic scanners.

use smith_kit::gather;
use smith_proto::{
    AuditDependenciesRequest, Check, Coverage, Format, ScanHistoryRequest, ScanResponse,
    ScanTreeRequest, Side,
};
use tonic::{Response, Status, Streaming};

use super::{StepResult, baseline, record};
use crate::Step;
use crate::scan::Scan;
use crate::state::Output;

pub(super) async fn scan_tree(scan: &Scan) -> Result<StepResult, Status> {
    let request = ScanTreeRequest {
        workspace: scan.workspace(),
        side: side(scan).into(),
        checks: scan.plan.checks_of(Step::StaticPatternScan).map(Check::field).collect(),
    };
    result_of(scan, scan.peers().scanner().scan_tree(request).await?).await
}

pub(super) async fn scan_history(scan: &Scan) -> Result<StepResult, Status> {
    let request = ScanHistoryRequest {
        workspace: scan.workspace(),
        side: side(scan).into(),
        depth: scan.request.history_limit(),
    };
    result_of(scan, scan.peers().scanner().scan_history(request).await?).await
}

pub(super) async fn audit_dependencies(scan: &Scan) -> Result<StepResult, Status> {
    let request = AuditDependenciesRequest {
        workspace: scan.workspace(),
        side: side(scan).into(),
        offline: scan.request.offline,
        keep_pins: scan.job.sweep.is_some(),
        list_packages: record::may_change(scan)
            || scan.request.formats().any(|format| format == Format::Cyclonedx),
    };
    result_of(scan, scan.peers().scanner().audit_dependencies(request).await?).await
}

/// To learn what is new, the merge base is scanned afresh, with today's rules and advisories. Against
/// a stored scan, an advisory that was published since would count as the branch's doing.
fn side(scan: &Scan) -> Side {
    if scan.has_baseline() { Side::Both } else { Side::default() }
}

async fn result_of(
    scan: &Scan,
    pages: Response<Streaming<ScanResponse>>,
) -> Result<StepResult, Status> {
    let response = gather(pages.into_inner()).await?;
    let has_something_to_compare = !response.findings.is_empty() || !response.file_gaps.is_empty();
    if scan.has_baseline() && has_something_to_compare {
        return baseline::compare_scans(scan, response);
    }
    let ScanResponse { findings, coverage, pins, packages, .. } = response;
    let output = Output::Scanned { findings, not_obeyed: Vec::new(), pins, packages };
    Ok(StepResult::new(Coverage::required(coverage)?, output))
}
