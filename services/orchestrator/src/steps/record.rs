//! What a finished scan means for its repository's record.

use std::collections::{BTreeSet, HashMap, HashSet};

use smith_config::RepositoryKey;
use smith_finding::{Check, Standing};
use smith_kit::{describe, gather, pages};
use smith_proto::{
    DismissalNote, FindUnseenRequest, Finding, Origin, Reusable, Run, RunState, Shortfall,
    UnseenPaths,
};
use tonic::Status;

use super::workspace;
use crate::policy::{account, dismissal};
use crate::record::{self, Observation, Owners, Scope, Search, Sighting, packages, paths_of};
use crate::scan::Scan;
use crate::store::RecordChange;
use crate::{Step, fleet, submission};

/// Whether `scan` is of the default branch as a whole.
pub(super) fn may_change(scan: &Scan) -> bool {
    scan.checkout().is_ok_and(|checkout| checkout.on_default_branch) && !scan.has_baseline()
}

/// The key of the scanned repository. A folder that has an `origin` goes by that, once it is known.
pub(super) fn repository_key(scan: &Scan) -> Option<RepositoryKey> {
    match scan.checkout() {
        Ok(checkout) => Some(RepositoryKey::of(&checkout.repository)),
        Err(_) => Some(RepositoryKey::of(&submission::source_name(scan.request.source_kind()?))),
    }
}

/// How `scan`, which ends as `run`, changes the record; `None` if it does not. The workspace must
/// not be closed yet.
pub(super) async fn change(
    scan: &Scan,
    run: &Run,
    delivered: &[Finding],
) -> Result<Option<RecordChange>, Status> {
    let store = &scan.context.store;
    if !scan.has_answered(Step::DeliverFindings) {
        let has_failed_in_sweep = scan.job.sweep.is_some() && run.state() == RunState::Failed;
        if has_failed_in_sweep && let Some(source) = scan.request.source_kind() {
            let shortfall =
                Shortfall { reason: record::shortfall(run), run_id: Some(run.run_id.clone()) };
            store
                .mark_unscanned(&submission::source_name(source), &run.repository, shortfall)
                .await?;
        }
        return Ok(None);
    }
    if !may_change(scan) {
        return Ok(None);
    }
    let checkout = scan.checkout()?;
    // A subfolder has a record of its own, unless that would list its findings twice.
    if let Some(whole) = checkout.whole_repository()
        && store.recorded_findings(&RepositoryKey::of(whole)).await?.is_some()
    {
        return Ok(None);
    }
    let key = RepositoryKey::of(&checkout.repository);
    let earlier = store.recorded_findings(&key).await?.unwrap_or_default();
    let earlier_packages = store.recorded_packages(&key).await?;
    let sightings = sightings(scan, delivered);

    let seen = sightings.iter().flat_map(|sighting| paths_of(&sighting.finding));
    let all_packages = earlier_packages.iter().flat_map(|used| &used.package);
    let lockfiles = all_packages.chain(&scan.state.packages).flat_map(packages::paths_of);
    let question = question(scan, &Vec::from_iter(&earlier), seen.chain(lockfiles).collect());
    let mut change = RecordChange {
        address: checkout.repository.clone(),
        observation: Observation {
            run_id: run.run_id.clone(),
            at_ms: run.started_ms,
            commit: run.commit.clone(),
            scope: Scope::nothing(),
            sightings,
            owners: None,
        },
        packages: None,
        shortfall: record::shortfall(run),
        reusable: None,
    };
    let mut unseen = match find_unseen(scan, &question).await {
        Ok(unseen) => unseen,
        Err(status) => {
            // Nothing is then known to be gone: the scan only adds to the record.
            tracing::warn!(run = %scan.id, error = describe(&status), "cannot compare with the commit");
            return Ok(Some(change));
        }
    };
    let listed_owners = std::mem::take(&mut unseen.owners);
    let (search, owners) = (search(scan, question.paths, unseen), Owners::new(&listed_owners));
    change.packages =
        Some(packages::after_scan(earlier_packages, &scan.state.packages, &search, &owners));
    change.observation.scope = Scope::Scan(Box::new(search));
    change.observation.owners = Some(owners);
    let reusable = fleet::reusable(scan).filter(|_| run.state() == RunState::Succeeded);
    change.reusable = reusable.map(|reusable| Reusable { owners: listed_owners, ..reusable });
    Ok(Some(change))
}

/// Every finding that `scan` saw: those that it `delivered`, and those that it dismissed.
fn sightings(scan: &Scan, delivered: &[Finding]) -> Vec<Sighting> {
    let (dismissed, started_ms) = (scan.state.dismissed(), scan.started.as_millisecond());
    // A dismissal's own record also says who made it, and until when.
    let findings: Vec<_> = dismissed.iter().map(|entry| &entry.finding).collect();
    let recorded = dismissal::recorded(&findings, &scan.state.dismissals, scan.day());
    let records: HashMap<_, _> =
        recorded.into_iter().map(|(finding, record)| (finding.fingerprint, record)).collect();

    let mut sightings: Vec<_> = delivered.iter().cloned().map(Sighting::from).collect();
    for entry in dismissed {
        let note = match records.get(&entry.finding.fingerprint) {
            Some(record) => record::note_of(record, started_ms),
            None => DismissalNote {
                by: entry.by.into(),
                at_ms: started_ms,
                reason: entry.reason.clone(),
                ..DismissalNote::default()
            },
        };
        sightings.push(Sighting { finding: entry.finding.clone().into(), dismissal: Some(note) });
    }
    sightings
}

/// What `scan` looked for, as far as it bears on these `earlier` findings.
pub(super) async fn search_of(scan: &Scan, earlier: &[&Finding]) -> Result<Search, Status> {
    let question = question(scan, earlier, HashSet::new());
    let unseen = find_unseen(scan, &question).await?;
    Ok(search(scan, question.paths, unseen))
}

/// Asks about `paths`, and about the paths and rules that decide what becomes of `earlier`.
fn question<'a>(
    scan: &Scan,
    earlier: &[&'a Finding],
    mut paths: HashSet<&'a str>,
) -> FindUnseenRequest {
    paths.extend(earlier.iter().copied().flat_map(paths_of));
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
