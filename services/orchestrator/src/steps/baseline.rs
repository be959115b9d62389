//! Comparing findings and gaps with the merge base.

use std::collections::{HashMap, HashSet};

use smith_finding::{Coverage, Finding, Gap, Novelty, RepoPath, Standing, counted};
use smith_kit::{gather, pages};
use smith_proto::{
    self as proto, BaseComparison, CompareWithBaseRequest, Malformed, Rename, ScanResponse,
    from_wire, to_wire,
};
use tonic::Status;

use super::StepResult;
use crate::policy::baseline::{self, BaseFinding, Comparison, Place, ReviewBasis};
use crate::policy::gate::{self, GapFile};
use crate::scan::Scan;
use crate::state::Output;

/// How many files a message names.
const FILES_NAMED: usize = 3;

/// The result of a scanner's step, from what it found in the source and in the merge base.
pub(super) fn compare_scans(scan: &Scan, response: ScanResponse) -> Result<StepResult, Status> {
    let mut coverage = proto::Coverage::required(response.coverage)?;
    let base_coverage = proto::Coverage::required(response.base_coverage)?;
    if base_coverage.standing == Standing::Outstanding && coverage.standing != Standing::Outstanding
    {
        // What the base could not show counts as new, which errs on the side of the gate.
        coverage.note += &format!("; on the baseline: {}", base_coverage.note);
    }

    let mut findings: Vec<Finding> = from_wire(response.findings)?;
    let comparison = Comparison {
        places: places(&findings, response.comparisons)?,
        renames: renames(response.renames),
        base: base_findings(scan, response.base_findings, response.vacated)?,
    };
    let not_obeyed = mark_at_policy_rank(scan, &mut findings, |findings| {
        baseline::mark_against_scan(findings, &comparison)
    });

    // A finding in a file whose earlier version is missing only seems to be new.
    if !response.unreadable.is_empty() && findings.iter().any(is_new) {
        for finding in findings.iter_mut().filter(|finding| is_new(finding)) {
            finding.novelty = None;
        }
        coverage = unreadable_base(response.unreadable).and(coverage);
    }
    let changed = response.paths_changed;
    let opened = opened_gaps(response.file_gaps, changed, response.base_file_gaps, &comparison)?;
    if !opened.is_empty() && scan.request.gate_threshold().is_some() {
        coverage = unanalysed_code(opened, &scan.request.baseline).and(coverage);
    }
    let output = Output::Scanned {
        findings: to_wire(findings),
        not_obeyed,
        pins: response.pins,
        packages: response.packages,
    };
    Ok(StepResult::new(coverage, output))
}

fn is_new(finding: &Finding) -> bool {
    finding.novelty == Some(Novelty::New)
}

/// Marks the master's `findings` as new or existing. Returns the ignore comments that are not obeyed.
pub(super) async fn compare_review(
    scan: &Scan,
    findings: &mut [Finding],
) -> Result<Vec<String>, Status> {
    let checkout = scan.checkout()?;
    let stored = scan.context.store.review_of(&checkout.repository, &checkout.base_commit).await?;
    // What release 0.1.0 stored has no anchors and other identities, and would make every finding new.
    let stored =
        stored.filter(|stored| stored.findings.iter().all(|finding| finding.anchor.is_some()));
    let has_stored_review = stored.is_some();
    let stored_findings = stored.unwrap_or_default().findings;

    let request = CompareWithBaseRequest {
        workspace: scan.workspace(),
        findings: to_wire(findings.iter().cloned()),
        base_findings: stored_findings.clone(),
        paths: Vec::new(),
    };
    let response = scan.peers().scanner().compare_with_base(pages(request)).await?;
    let response = gather(response.into_inner()).await?;
    let comparison = Comparison {
        places: places(findings, response.comparisons)?,
        renames: renames(response.renames),
        base: base_findings(scan, stored_findings, response.vacated)?,
    };
    let basis = if scan.request.reviews_change() {
        ReviewBasis::Change
    } else if has_stored_review && response.changes_code {
        ReviewBasis::StoredReview
    } else {
        ReviewBasis::Code
    };
    Ok(mark_at_policy_rank(scan, findings, |findings| {
        baseline::mark_review(findings, &comparison, basis)
    }))
}

/// Has `mark` say which of `findings` are new, while each has the severity that policy gives it. The
/// journal keeps the scanner's own severity. Returns the ignore comments that are not obeyed.
fn mark_at_policy_rank(
    scan: &Scan,
    findings: &mut [Finding],
    mark: impl FnOnce(&mut [Finding]) -> Vec<String>,
) -> Vec<String> {
    let policies = &scan.state.policies;
    let mut originals = Vec::new();
    for finding in findings.iter_mut() {
        policies.drop_unwanted_comment(finding);
        originals.push((finding.severity, finding.inline_ignore.clone()));
        finding.severity = policies.rank(finding);
    }
    let not_obeyed = mark(findings);

    // A developer's hook obeys the ignore comments that the commit adds.
    let obeys_new_comments = scan.request.own_dismissals;
    for (finding, (severity, comment)) in findings.iter_mut().zip(originals) {
        finding.severity = severity;
        if obeys_new_comments {
            finding.inline_ignore = comment;
        }
    }
    if obeys_new_comments { Vec::new() } else { not_obeyed }
}

fn places(findings: &[Finding], answers: Vec<BaseComparison>) -> Result<Vec<Place>, Malformed> {
    if answers.len() != findings.len() {
        return Err(Malformed("comparison for each finding"));
    }
    Ok(answers.into_iter().map(Place::from).collect())
}

impl From<BaseComparison> for Place {
    fn from(comparison: BaseComparison) -> Self {
        Self {
            changed: comparison.changed,
            same_code: comparison.same_code,
            lost_guard: comparison.lost_guard,
            within_reach: comparison.within_reach,
            base_line: Some(comparison.base_line).filter(|&line| line > 0),
            ignored_in_base: comparison.ignored_in_base,
            in_kept_submodule: comparison.in_kept_submodule,
        }
    }
}

/// The earlier path of each renamed file, by its path today.
fn renames(renames: Vec<Rename>) -> HashMap<RepoPath, RepoPath> {
    let mut earlier_paths = HashMap::new();
    for Rename { from, to } in renames {
        if let (Ok(from), Ok(to)) = (RepoPath::new(&from), RepoPath::new(&to)) {
            earlier_paths.insert(to, from);
        }
    }
    earlier_paths
}

/// The base's findings, as today's policy and dismissals see them.
fn base_findings(
    scan: &Scan,
    findings: Vec<proto::Finding>,
    vacated: Vec<bool>,
) -> Result<Vec<BaseFinding>, Malformed> {
    if vacated.len() != findings.len() {
        return Err(Malformed("comparison for each finding of the base"));
    }
    let findings: Vec<Finding> = from_wire(findings)?;
    let dismissals = scan.dismissals_of(&findings);
    let mut base = Vec::new();
    for (mut finding, vacated) in findings.into_iter().zip(vacated) {
        finding.severity = scan.state.policies.rank(&finding);
        base.push(BaseFinding { dismissed: dismissals.cover(&finding), finding, vacated });
    }
    Ok(base)
}

/// Those of `gaps` that are the branch's doing. `changed` says for each whether its file is.
fn opened_gaps(
    gaps: Vec<proto::Gap>,
    changed: Vec<bool>,
    base_gaps: Vec<proto::Gap>,
    comparison: &Comparison,
) -> Result<Vec<Gap>, Malformed> {
    if changed.len() != gaps.len() {
        return Err(Malformed("comparison for each gap"));
    }
    let files_in_base: HashSet<_> = base_gaps.into_iter().map(|gap| gap.subject).collect();
    let mut opened = Vec::new();
    for (gap, changed) in gaps.into_iter().map(Gap::from).zip(changed) {
        let path = RepoPath::new(&gap.subject).map_err(|_| Malformed("path"))?;
        let had_gap = files_in_base.contains(comparison.base_path(&path).as_str());
        if gate::is_opened_by_branch(&gap, GapFile { changed, had_gap }) {
            opened.push(gap);
        }
    }
    Ok(opened)
}

fn unreadable_base(gaps: Vec<proto::Gap>) -> Coverage {
    let gaps: Vec<Gap> = gaps.into_iter().map(Gap::from).collect();
    let files = first_few(&gaps, |gap| gap.subject.clone());
    let note = format!(
        "cannot tell what is new, since this clone lacks the merge base's version of {files}: run \
         `git fetch --refetch --no-filter`, or have CI clone with no filter"
    );
    Coverage { gaps, ..Coverage::outstanding(note) }
}

fn unanalysed_code(gaps: Vec<Gap>, baseline: &str) -> Coverage {
    let files = first_few(&gaps, |gap| format!("{} ({})", gap.subject, gap.reason));
    let note = format!(
        "the gate cannot pass code that was not analysed, and this branch has some in {files}: \
         split or correct the file, or have its path added to `.agentsmith/exclude` on {baseline}"
    );
    Coverage { gaps, ..Coverage::outstanding(note) }
}

/// Such as `a.py, b.py, c.py, 2 more files`.
fn first_few(gaps: &[Gap], name: impl Fn(&Gap) -> String) -> String {
    let mut names: Vec<_> = gaps.iter().take(FILES_NAMED).map(name).collect();
    if gaps.len() > FILES_NAMED {
        names.push(counted(gaps.len() - FILES_NAMED, "more file"));
    }
    names.join(", ")
}
