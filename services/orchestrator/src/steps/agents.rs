//! Steps 15, 16 and 18: asking the scout, the master and the refuter.

use backon::{ConstantBuilder, Retryable};
use futures::TryStreamExt;
use prost::Message;
use smith_finding::{Coverage, Finding, Novelty, Severity, Standing, Verdict, counted};
use smith_kit::{OrStatus, gather, is_transient, pages};
use smith_proto::{
    self as proto, CiteRequest, CodeMap, Metered, ModelAccess, ProjectNotes, ReviewRequest,
    ScoutRequest, SubstantiateRequest, Usage, to_wire,
};
use tonic::{Code, Response, Status, Streaming};

use super::{StepResult, thread};
use crate::metrics::METRICS;
use crate::policy::refutation;
use crate::scan::Scan;
use crate::state::{Output, examinations_by_finding};
use crate::{Step, masking};

/// Giving up on the store would abandon calls that are paid for, so its restart is waited out.
const STORE_OUTAGE_SECONDS: usize = 60;

pub(super) async fn analyze_code(scan: &Scan) -> Result<StepResult, Status> {
    if !scan.plan.has_agent() {
        return Ok(Coverage::skipped("no agent needs a map").into());
    }
    if scan.request.reviews_change() {
        let count = scan.peers().workspace().count_changed_files(scan.workspace_ref()).await?;
        let files = counted(count.into_inner().files as usize, "changed file");
        return Ok(Coverage::satisfied(format!("{files} of code or configuration")).into());
    }
    let response = scan.peers().workspace().map_code(scan.workspace_ref()).await?;
    let mapped = Coverage::satisfied(size_of_map(&gather(response.into_inner()).await?));

    let request = ScoutRequest {
        workspace: scan.workspace(),
        access: Some(model_access(scan)),
        skill: scan.state.skills()?.scout.clone(),
    };
    let response = scan.peers().master_agent().scout(request).await?;
    let scout = gather_and_charge(scan, response).await?;
    let coverage = mapped.and(proto::Coverage::required(scout.coverage)?);
    Ok(StepResult::new(coverage, Output::Scouted(scout.areas)))
}

fn size_of_map(map: &CodeMap) -> String {
    let imports = map.files.iter().map(|file| file.imports.len()).sum();
    let entry_points = map.files.iter().map(|file| file.entry_points.len()).sum();
    format!(
        "{}, {} and {}",
        counted(map.files.len(), "source file"),
        counted(imports, "import"),
        counted(entry_points, "entry point"),
    )
}

pub(super) async fn run_master(scan: &Scan) -> Result<StepResult, Status> {
    let (conversation, unread) = thread::conversation(scan).await?;
    let request = ReviewRequest {
        workspace: scan.workspace(),
        access: Some(model_access(scan)),
        skill: scan.state.skills()?.master.clone(),
        notes: Some(scan.state.notes.clone()),
        areas: scan.state.areas.clone(),
        conversation,
        facts: to_wire(facts_to_reconcile(scan)),
        of_change: scan.request.reviews_change(),
        can_remember: scan.checkout()?.is_writable,
    };
    let response = scan.peers().master_agent().review(pages(request)).await?;
    let mut review = gather_and_charge(scan, response).await?;
    let mut coverage = proto::Coverage::required(review.coverage.take())?;
    if let Some(unread) = unread {
        coverage = coverage.and(unread);
    }

    // Citing comes first: it teaches the scanner the credentials that only the model has found.
    let request = CiteRequest { workspace: scan.workspace(), findings: review.findings };
    let response = scan.peers().workspace().cite(pages(request)).await?;
    review.findings = gather(response.into_inner()).await?.findings;
    let mut prose = vec![&mut coverage.note];
    prose.extend(coverage.gaps.iter_mut().map(|gap| &mut gap.reason));
    prose.extend(review.decisions.iter_mut().map(|decision| &mut decision.reason));
    masking::prose(scan, prose).await?;
    Ok(StepResult::new(coverage, Output::Reviewed(review)))
}

/// The facts that are put to the master. Nothing is paid for those that policy or people have settled.
fn facts_to_reconcile(scan: &Scan) -> Vec<Finding> {
    let (facts, effects) = scan.facts_and_effects();
    let dismissals = scan.dismissals_of(&facts);
    let (facts, _removed) = effects.split(facts);
    let (mut facts, _dismissed) = dismissals.split(facts);
    facts.retain(|fact| is_under_review(scan, fact));
    facts
}

/// A review of the change pays nothing for the backlog, which is delivered as the scanners found it.
fn is_under_review(scan: &Scan, finding: &Finding) -> bool {
    !scan.request.reviews_change() || finding.novelty != Some(Novelty::Existing)
}

pub(super) async fn substantiate(scan: &Scan) -> Result<StepResult, Status> {
    if scan.standing(Step::AgenticMaster) == Some(Standing::Skipped) {
        return Ok(Coverage::skipped("the change needed no review").into());
    }
    let candidates = scan.delivered();
    let threshold = scan.request.gate_threshold();
    let under_review = candidates.iter().filter(|finding| is_under_review(scan, finding));
    let (to_examine, passed_over): (Vec<_>, Vec<_>) =
        under_review.partition(|finding| refutation::is_worth_examining(finding, threshold));
    let passed_over = passed_over.len();

    let mut notes = scan.state.notes.clone();
    if !masking::late_credentials(scan)?.is_empty() {
        let ProjectNotes { context, principles, memory_index } = &mut notes;
        masking::prose(scan, vec![context, principles, memory_index]).await?;
    }
    let request = SubstantiateRequest {
        workspace: scan.workspace(),
        access: Some(model_access(scan)),
        skill: scan.state.skills()?.refuter.clone(),
        notes: Some(notes),
        findings: to_wire(to_examine.into_iter().cloned()),
    };
    let response = scan.peers().refuter().substantiate(pages(request)).await?;
    let proto::SubstantiateResponse { mut examinations, coverage, .. } =
        gather_and_charge(scan, response).await?;
    let verdicts = examinations.iter_mut().filter_map(|examination| examination.verdict.as_mut());
    masking::prose(scan, verdicts.map(|verdict| &mut verdict.reason).collect()).await?;

    let put_forward = candidates.len();
    let delivered = refutation::apply(candidates, &examinations_by_finding(examinations.clone())?);
    let mut coverage = proto::Coverage::required(coverage)?;
    let mut note = result_line(&delivered, put_forward);
    if !coverage.note.is_empty() {
        note += &format!("; {}", coverage.note);
    }
    if passed_over > 0 {
        note += &format!("; {} below High not examined", counted(passed_over, "scanner fact"));
    }
    coverage.note = note;
    Ok(StepResult::new(coverage, Output::Examined(examinations)))
}

fn result_line(delivered: &[Finding], put_forward: usize) -> String {
    let critical =
        delivered.iter().filter(|finding| finding.severity == Severity::Critical).count();
    let (mut refuted, mut upheld, mut overrated) = (0, 0, 0);
    for finding in delivered {
        match finding.verdict {
            Verdict::Refuted { .. } => refuted += 1,
            Verdict::Upheld { .. } => upheld += 1,
            Verdict::Overrated { .. } => overrated += 1,
            Verdict::NotExamined => {}
        }
    }
    let findings = counted(delivered.len(), "finding");
    let mut line =
        format!("{findings} delivered, {critical} critical, {refuted} refuted, {upheld} upheld");
    if overrated > 0 {
        line += &format!(", {overrated} overrated");
    }
    if put_forward > delivered.len() {
        line += &format!(", {} dropped for citing nothing", put_forward - delivered.len());
    }
    line
}

fn model_access(scan: &Scan) -> ModelAccess {
    ModelAccess {
        agent: scan.request.agent.clone(),
        max_cost_usd: scan.request.max_cost_usd,
        spent: scan.spending.totals(),
        no_cache: scan.request.no_cache,
        offline: scan.request.offline,
    }
}

/// An agent's whole answer. The model use that it reports is taken out and charged page by page, so
/// an answer that breaks off has still been paid for.
async fn gather_and_charge<M: Message + Metered + Default>(
    scan: &Scan,
    response: Response<Streaming<M>>,
) -> Result<M, Status> {
    let mut pages = response.into_inner();
    let mut whole = M::default();
    while let Some(mut page) = pages.try_next().await? {
        for usage in std::mem::take(page.usage_mut()) {
            charge(scan, usage).await?;
        }
        whole.merge(page.encode_to_vec().as_slice()).or_status(Code::Internal)?;
    }
    Ok(whole)
}

async fn charge(scan: &Scan, usage: Usage) -> Result<(), Status> {
    let store = || async { Ok(scan.context.store.add_spending(&scan.id, &usage).await?) };
    let every_second = ConstantBuilder::new().with_max_times(STORE_OUTAGE_SECONDS);
    store.retry(every_second).when(is_transient).await?;
    METRICS.model_used(&usage);
    scan.spending.add(usage);
    Ok(())
}
