//! What a finished scan means for its repository's record.

use std::collections::{BTreeSet, HashSet};

use smith_finding::{Check, Standing};
use smith_kit::{describe, gather, pages};
use smith_proto::{FindUnseenRequest, Finding, Origin, RunState, UnseenPaths};
use tonic::Status;

use super::workspace;
use crate::fleet::record::{Scope, Search, paths_of};
use crate::policy::account;
use crate::scan::Scan;
use crate::store::Latest;
use crate::{Step, fleet, submission};

/// How `scan` changes the record; `None` if it does not. The workspace must not be closed yet.
pub(super) async fn change(
    scan: &Scan,
    state: RunState,
    delivered: &[Finding],
) -> Result<Option<Latest>, Status> {
    let store = &scan.context.store;
    if !scan.has_answered(Step::DeliverFindings) {
        let has_failed_in_sweep = scan.job.sweep.is_some() && state == RunState::Failed;
        if has_failed_in_sweep && let Some(source) = scan.request.source_kind() {
            store.mark_unscanned(&submission::source_name(source), &scan.id).await?;
        }
        return Ok(None);
    }
    let checkout = scan.checkout()?;
    if !checkout.on_default_branch || scan.has_baseline() {
        return Ok(None);
    }
    // A subfolder has a record of its own, unless that would list its findings twice.
    if let Some(whole) = checkout.whole_repository()
        && store.record_of(whole).await?.is_some()
    {
        return Ok(None);
    }
    let earlier = store.record_of(&checkout.repository).await?.unwrap_or_default();
    let earlier: Vec<_> = earlier.findings.iter().flat_map(|kept| &kept.finding).collect();
    let search = match search_of(scan, &earlier, delivered).await {
        Ok(search) => search,
        Err(status) => {
            // Nothing is then known to be gone: the scan only adds to the record.
            tracing::warn!(run = %scan.id, error = describe(&status), "cannot compare with the commit");
            Search::default()
        }
    };
    Ok(Some(Latest {
        repository: checkout.repository.clone(),
        scope: Scope::Scan(Box::new(search)),
        reusable: fleet::reusable(scan).filter(|_| state == RunState::Succeeded),
    }))
}

/// What `scan` looked for, as far as it bears on these findings.
pub(super) async fn search_of(
    scan: &Scan,
    earlier: &[&Finding],
    delivered: &[Finding],
) -> Result<Search, Status> {
    let question = question(scan, earlier, delivered);
    let unseen = find_unseen(scan, &question).await?;
    Ok(search(scan, question.paths, unseen))
}

/// The paths and rules that decide what becomes of these findings.
fn question(scan: &Scan, earlier: &[&Finding], delivered: &[Finding]) -> FindUnseenRequest {
    let paths: HashSet<&str> =
        earlier.iter().copied().chain(delivered).flat_map(paths_of).collect();
    // A rule can be missing only if custom rules replace built-in ones. Any other rule that is gone
    // was withdrawn, and its findings go with it.
    let mut rules = HashSet::new();
    if !scan.state.replaced_rules.is_empty() {
        for old in earlier {
            if !matches!(old.origin(), Origin::Master | Origin::Dependency) {
                rules.insert(old.rule.as_str());
            }
        }
    }
    FindUnseenRequest {
        workspace: scan.workspace(),
        paths: paths.into_iter().map(str::to_owned).collect(),
        rules: rules.into_iter().map(str::to_owned).collect(),
    }
}

async fn find_unseen(scan: &Scan, question: &FindUnseenRequest) -> Result<UnseenPaths, Status> {
    if question.paths.is_empty() {
        return Ok(UnseenPaths::default());
    }
    if let Ok(unseen) = ask(scan, question).await {
        return Ok(unseen);
    }
    // This is no step, so nothing else repeats it for a scanner that has lost the workspace.
    workspace::reopen(scan).await?;
    ask(scan, question).await
}

async fn ask(scan: &Scan, question: &FindUnseenRequest) -> Result<UnseenPaths, Status> {
    let response = scan.peers().scanner().find_unseen(pages(question.clone())).await?;
    gather(response.into_inner()).await
}

fn search(scan: &Scan, paths: Vec<String>, unseen: UnseenPaths) -> Search {
    let excluded: HashSet<String> = unseen.excluded.into_iter().collect();
    let (mut checks, mut gaps) = (BTreeSet::new(), HashSet::new());
    for (&step, coverage) in &scan.trail {
        for check in scan.plan.checks_of(step) {
            if has_searched(scan, check, coverage.standing) {
                checks.insert(check);
            }
            gaps.extend(coverage.gaps.iter().map(|gap| (check, gap.subject.clone())));
        }
    }
    Search {
        checks,
        gaps,
        is_reviewed: scan.standing(Step::AgenticMaster) == Some(Standing::Satisfied),
        is_full: scan.plan.checks_left_out().is_empty()
            && scan.request.excludes.is_empty()
            && excluded.is_empty()
            && unseen.missing_rules.is_empty(),
        missing_rules: unseen.missing_rules.into_iter().collect(),
        is_satisfied: account::failure(&scan.plan, &scan.trail, true).is_none(),
        included: paths.into_iter().filter(|path| !excluded.contains(path)).collect(),
        differing: unseen.differing.into_iter().collect(),
    }
}

/// Whether `check` looked everywhere but at the paths that its gaps name.
fn has_searched(scan: &Scan, check: Check, standing: Standing) -> bool {
    match check {
        // A commit that was not read may hold a secret in any path.
        Check::History => standing == Standing::Satisfied && scan.request.history_limit().is_none(),
        _ => standing < Standing::Outstanding,
    }
}
