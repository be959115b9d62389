//! Letting an earlier scan stand for a repository that has not changed.
//!
//! A scan's findings follow from the repository's branches and tags, the rules, the policy, the request
//! and the agent. Those make up its reuse key. Two more things change by themselves: advisories, which
//! are asked for again, and the dates on which dismissals and acceptances expire. Whenever it is in
//! doubt, a sweep scans.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use smith_catalog::Catalog;
use smith_finding::{Finding, Identity, Origin, UsageState, join_package_copies};
use smith_kit::{describe, gather, pages};
use smith_policy::{Policies, files_of};
use smith_proto::source::Kind;
use smith_proto::{
    Dismissal, DismissedBy, Findings, Job, Malformed, RecheckRequest, RemoteRequest, Reusable, Run,
    ScanRequest, from_wire, to_wire,
};
use tonic::Status;

use crate::policy::counts::severity_counts;
use crate::policy::dismissal;
use crate::policy::effects::Effects;
use crate::record::{self, Observation, Owners, Scope, Sighting};
use crate::scan::Scan;
use crate::store::{NewRun, RecordChange, RunEnd};
use crate::{Context, RunId, Step, submission};

/// What a sweep has to do about a repository.
pub(super) enum ReuseDecision {
    /// It has no commit.
    Empty,
    /// This run stands for it.
    Unchanged(Box<Run>),
    /// The key is empty if the scan can never stand for a later one.
    ToScan { reuse_key: String },
}

/// Decides without cloning. If anything cannot be learnt, the scan will tell why.
pub(super) async fn decide(context: &Context, job: &Job) -> Result<ReuseDecision, Status> {
    let request = job.request.as_ref().ok_or(Malformed("request"))?;
    let never_reused = ReuseDecision::ToScan { reuse_key: String::new() };
    let Some(Kind::Url(url)) = request.source.as_ref().and_then(|source| source.kind.clone())
    else {
        return Ok(never_reused);
    };
    let Ok(remote) = context.peers.scanner().describe_remote(RemoteRequest { url }).await else {
        return Ok(never_reused);
    };
    let remote = remote.into_inner();
    if remote.is_empty {
        return Ok(ReuseDecision::Empty);
    }
    let Ok(catalog) = Catalog::load(&context.config, request.offline).await else {
        return Ok(never_reused);
    };
    let agent =
        request.agent.as_ref().map(|choice| submission::agent_settings(&context.config, choice));
    // A succeeded scan was not cut short, so its cap made no difference.
    let asked = ScanRequest { max_cost_usd: None, no_cache: false, ..request.clone() };
    let policies = files_of(&context.config);
    let settings = (asked, &job.principles_path, &context.config.exclude, policies, agent, catalog);
    let tools = (context.config.dependencies.tools, context.config.dependencies.deprecations);
    let parts = [env!("CARGO_PKG_VERSION"), &remote.digest, &format!("{settings:?} {tools:?}")];
    let reuse_key = String::from(Identity::of(&parts));

    if !request.no_cache
        && let Some((id, reusable)) = context.store.reusable(&reuse_key).await?
        && let Some(run) = bring_up_to_date(context, job, &id, reusable).await?
    {
        context.store.mark_unchanged(&reuse_key, Timestamp::now().as_millisecond()).await?;
        return Ok(ReuseDecision::Unchanged(run.into()));
    }
    Ok(ReuseDecision::ToScan { reuse_key })
}

/// The earlier run if today's advisories change nothing, and else a copy of it that has them.
async fn bring_up_to_date(
    context: &Context,
    job: &Job,
    id: &RunId,
    reusable: Reusable,
) -> Result<Option<Run>, Status> {
    let Context { store, peers, .. } = context;
    let Reusable { pins, dismissals, policies, .. } = reusable.clone();
    let ((_, run), today) = (store.run(id).await?, day(Timestamp::now()));
    if dismissals.iter().any(|record| !dismissal::holds(record, today)) {
        return Ok(None);
    }
    let Ok(policies) = Policies::read(&policies) else { return Ok(None) };
    let scanned_on = day(Timestamp::from_millisecond(run.started_ms).unwrap_or_default());
    if policies.has_expired_since(scanned_on, today) {
        return Ok(None);
    }
    if pins.is_empty() {
        return Ok(Some(run));
    }
    let offline = job.request.as_ref().is_some_and(|request| request.offline);
    let recheck = async {
        let request = pages(RecheckRequest { pins, offline });
        gather(peers.scanner().recheck_advisories(request).await?.into_inner()).await
    };
    let mut vulnerable = match recheck.await {
        Ok(response) => from_wire(response.findings)?,
        Err(status) => {
            tracing::debug!(run = %id, reason = describe(&status), "the audit cannot be reused");
            return Ok(None);
        }
    };
    let earlier: Vec<Finding> = from_wire(store.findings(id).await?.unwrap_or_default().findings)?;
    let mut effects = Effects::default();
    effects.apply(&policies, &mut vulnerable, today);
    let (vulnerable, _) = dismissal::apply(effects.split(vulnerable).0, &dismissals, today);
    let findings = with_advisories(&earlier, vulnerable);
    if findings == earlier {
        return Ok(Some(run));
    }
    let run = Run {
        findings: Some(severity_counts(&findings)),
        duration_ms: 0,
        cost_usd: Some(0.0),
        copy_of: if run.copy_of.is_empty() { run.run_id.clone() } else { run.copy_of.clone() },
        ..run
    };
    let (run, _) = store.create(NewRun { job, run, resumable: false, position: 0 }).await?;
    let findings = Findings { findings: to_wire(findings) };
    let record = RecordChange {
        address: submission::address(job),
        observation: Observation {
            run_id: run.run_id.clone(),
            at_ms: run.started_ms,
            commit: run.commit.clone(),
            scope: Scope::CopyOf(id.clone()),
            sightings: findings.findings.iter().cloned().map(Sighting::from).collect(),
            owners: Some(Owners::new(&reusable.owners)),
        },
        packages: None,
        shortfall: record::shortfall(&run),
        reusable: Some(reusable),
    };
    let dismissed = store.stored_findings(id).await?.dismissed;
    let end =
        RunEnd { run: run.clone(), findings, dismissed, record: Some(record), ..RunEnd::default() };
    store.finish(&run.run_id.clone().into(), end).await?;
    Ok(Some(run))
}

fn day(moment: Timestamp) -> Date {
    moment.to_zoned_datetime(TimeZone::UTC).date()
}

/// The `earlier` findings with `vulnerable` in place of their packages. A package whose advisories
/// are the same keeps its finding, and with it the refuter's verdict.
fn with_advisories(earlier: &[Finding], mut vulnerable: Vec<Finding>) -> Vec<Finding> {
    let (packages, mut findings): (Vec<_>, Vec<_>) = earlier
        .iter()
        .cloned()
        .partition(|old| old.origin == Origin::Dependency && old.package.is_some());
    let mut known: HashMap<_, _> = packages.into_iter().map(|old| (old.fingerprint, old)).collect();
    // A recheck has no tree to look for uses in, and the tree has not changed.
    for fresh in &mut vulnerable {
        let old = known.get(&fresh.fingerprint).and_then(|old| old.package.as_ref());
        if let Some((package, old)) = fresh.package.as_mut().zip(old) {
            package.usage.clone_from(&old.usage);
            let unsearched =
                package.usage.as_mut().filter(|_| package.advisories != old.advisories);
            if let Some(usage) = unsearched.filter(|usage| usage.state == UsageState::NoCallFound) {
                usage.state = UsageState::Imported;
            }
        }
    }
    for fresh in join_package_copies(vulnerable) {
        findings.push(match known.remove(&fresh.fingerprint) {
            Some(same) if same.package == fresh.package => same,
            other => Finding { excerpt: other.and_then(|other| other.excerpt), ..fresh },
        });
    }
    findings.sort_by(Finding::by_urgency);
    findings
}

/// What a later sweep needs to let this succeeded scan stand; `None` if it never can.
pub(crate) fn reusable(scan: &Scan) -> Option<Reusable> {
    let key = scan.job.sweep.as_ref().map(|part| &part.reuse_key).filter(|key| !key.is_empty())?;
    let pins = scan.state.pins.clone();
    if scan.plan.steps().contains(&Step::DependencyAudit) && pins.is_empty() {
        return None;
    }
    let mut dismissals = scan.state.dismissals.clone();
    dismissals.retain(|record| dismissal::holds(record, scan.day()));
    for dismissed in scan.state.dismissed() {
        if dismissed.by == DismissedBy::Comment {
            let fingerprint = dismissed.finding.fingerprint.to_string();
            dismissals.push(Dismissal { fingerprint, ..Dismissal::default() });
        }
    }
    let policies = scan.state.policy_files.clone();
    Some(Reusable { key: key.clone(), pins, dismissals, policies, owners: Vec::new() })
}
