//! Opening the scan's workspace at the scanner, and giving it back.

use smith_kit::{describe, pages};
use smith_proto::{Check, Checkout, LoadRulesRequest, OpenRequest};
use tonic::Status;
use tracing::Instrument;

use crate::masking;
use crate::scan::Scan;

/// Has the scanner check the source out. If it has done so already, it only repeats its answer.
pub(super) async fn open(scan: &Scan) -> Result<Checkout, Status> {
    let request = scan.request.clone();
    // The branch may have moved since the first checkout, and the scan must not move with it.
    let commit = match scan.checkout() {
        Ok(earlier) => &earlier.commit,
        Err(_) => &scan.job.commit,
    };
    let configured_excludes = scan.context.config.exclude.clone();
    let open = OpenRequest {
        workspace: scan.workspace(),
        source: request.source,
        branch: request.branch,
        baseline: request.baseline,
        excludes: [configured_excludes, request.excludes, request.own_files].concat(),
        advisories_upload_id: request.advisories_upload_id,
        commit: commit.clone(),
        compare_with_commit: scan.plan.has_agent(),
        staged: request.staged,
        no_cache: request.no_cache,
        default_branch: scan.job.default_branch.clone(),
        checks: scan.plan.checks().iter().copied().map(Check::field).collect(),
        history_depth: scan.request.history_limit(),
        is_reviewed: scan.plan.has_agent(),
        awaits_rules: scan.state.custom_rules.is_some(),
        own_dismissals: request.own_dismissals,
    };
    let checkout = scan.peers().workspace().open(open).await?.into_inner();
    if let Some(rules) = scan.state.custom_rules.clone() {
        let rules = LoadRulesRequest { workspace: scan.workspace(), ..rules };
        scan.peers().scanner().load_rules(pages(rules)).await?;
    }
    Ok(checkout)
}

/// Has the scanner rebuild the workspace, if the scan had one and the scanner has lost it.
pub(crate) async fn reopen(scan: &Scan) -> Result<(), Status> {
    if scan.checkout().is_ok() {
        open(scan).await?;
        masking::remind_scanner(scan).await?;
    }
    Ok(())
}

/// A failure is only logged: the scanner removes a workspace that nobody closes.
pub(super) async fn close(scan: &Scan) {
    let mut client = scan.peers().workspace();
    let closed = client.close(scan.workspace_ref()).instrument(scan.span("Finish")).await;
    if let Err(status) = closed {
        tracing::warn!(run = %scan.id, error = describe(&status), "cannot close the workspace");
    }
}

/// Whether the name of a branch can be stored before the checks have run. Any other name may hold a
/// password that they have yet to find, and waits for [`masked_branch`].
pub(super) fn is_only_words(branch: &str) -> bool {
    branch.bytes().all(|byte| byte.is_ascii_lowercase() || b"/-_.".contains(&byte))
}

/// The scanned branch, for a step after the checks. It is empty if there is none.
pub(super) async fn masked_branch(scan: &Scan) -> Result<String, Status> {
    let checkout = scan.checkout()?;
    let may_be_withheld = checkout.branch().is_none() && checkout.commit().is_some();
    if !may_be_withheld {
        return Ok(checkout.branch.clone());
    }
    let mut branch = open(scan).await?.branch;
    masking::names(scan, vec![&mut branch]).await?;
    Ok(branch)
}
