//! The answer of a check: masked, and compared with the merge base if that was asked for.

use smith_finding::RepoPath;
use smith_proto::{self as proto, CompareWithBaseResponse, Malformed, ScanResponse, to_wire};
use tonic::Status;

use crate::check_result::CheckResult;
use crate::masking::Masker;
use crate::secrets::WaitFor;
use crate::workspace::{Side, Workspace};

/// The side that a request for `sides` is first of all about.
pub(super) fn first_side(sides: proto::Side) -> Side {
    match sides {
        proto::Side::Unspecified | proto::Side::Both => Side::Head,
        proto::Side::Base => Side::Base,
    }
}

/// Whether the merge base is to be checked too, now that the first side has given `result`.
pub(super) fn needs_base(sides: proto::Side, result: &CheckResult) -> bool {
    sides == proto::Side::Both && result.may_have_news()
}

/// Runs `check` on the `sides` that a request names.
pub(super) fn run(
    workspace: &Workspace,
    sides: proto::Side,
    check: impl Fn(Side) -> Result<CheckResult, Status>,
) -> Result<ScanResponse, Status> {
    let result = check(first_side(sides))?;
    let base = if needs_base(sides, &result) { Some(check(Side::Base)?) } else { None };
    of(workspace, result, base)
}

/// The answer that gives `result`, and how it compares with that of the `base`.
pub(super) fn of(
    workspace: &Workspace,
    result: CheckResult,
    base: Option<CheckResult>,
) -> Result<ScanResponse, Status> {
    let Some(base) = base else {
        return Ok(masked(&workspace.masker(searches_for(&result)), result));
    };
    // The comparison reads the files, so it is made while the findings have their real paths.
    let gap_paths: Result<Vec<_>, _> =
        result.file_gaps().map(|gap| RepoPath::new(&gap.subject)).collect();
    let gap_paths = gap_paths.map_err(|_| Malformed("path"))?;
    let mut compared = workspace.compare_with_base(&result.findings, &base.findings, &gap_paths)?;

    let masker = workspace.masker(searches_for(&result).max(searches_for(&base)));
    mask_comparison(&masker, &mut compared);
    let base = masked(&masker, base);
    Ok(ScanResponse {
        base_coverage: base.coverage.as_ref().map(proto::Coverage::without_gaps),
        base_findings: base.findings,
        base_file_gaps: base.file_gaps,
        comparisons: compared.comparisons,
        renames: compared.renames,
        vacated: compared.vacated,
        paths_changed: compared.paths_changed,
        unreadable: compared.unreadable,
        ..masked(&masker, result)
    })
}

pub(super) fn mask_comparison(masker: &Masker<'_>, comparison: &mut CompareWithBaseResponse) {
    for rename in &mut comparison.renames {
        rename.from = masker.path_or_name(&rename.from);
        rename.to = masker.path_or_name(&rename.to);
    }
    for gap in &mut comparison.unreadable {
        gap.subject = masker.path_or_name(&gap.subject);
    }
}

/// A finding shows source, a gap only names a file, and a clean result need not wait at all.
fn searches_for(result: &CheckResult) -> WaitFor {
    if !result.findings.is_empty() {
        WaitFor::All
    } else if !result.coverage.gaps.is_empty() {
        WaitFor::Planned
    } else {
        WaitFor::Nothing
    }
}

fn masked(masker: &Masker<'_>, mut result: CheckResult) -> ScanResponse {
    masker.findings(&mut result.findings);
    masker.coverage(&mut result.coverage);
    ScanResponse {
        file_gaps: to_wire(result.file_gaps().cloned()),
        findings: to_wire(result.findings),
        coverage: Some(result.coverage.into()),
        ..ScanResponse::default()
    }
}
