//! Step 17: deciding which findings go forward.

use std::collections::{BTreeMap, HashMap};

use smith_finding::{Coverage, Finding, counted, join_package_copies};
use smith_proto::{self as proto, Malformed, ReviewResponse, from_wire};
use tonic::Status;

use super::{StepResult, baseline, fixes};
use crate::masking;
use crate::policy::merge::{self, MasterAnswer, Merged};
use crate::scan::Scan;
use crate::state::{Delivery, Output, Review};

pub(super) async fn merge_findings(scan: &Scan) -> Result<StepResult, Status> {
    let (facts, mut effects) = scan.facts_and_effects();
    let mut not_obeyed = Vec::new();
    let (dismissals, merged, mut note);
    if let Review::Answered(response) = &scan.state.review {
        let mut answer = answer_in(response)?;
        if scan.has_baseline() && !answer.findings.is_empty() {
            not_obeyed = baseline::compare_review(scan, &mut answer.findings).await?;
        }
        effects.apply(&scan.state.policies, &mut answer.findings, scan.day());
        // Records are matched before the merge, while each finding is still at its own place.
        dismissals = scan.dismissals_of(facts.iter().chain(&answer.findings));
        let from_review = count_by_pass(&answer.findings);
        merged = merge::merge(answer, facts, scan.request.gate_threshold());
        note = format!("{from_review}; {} promoted", counted(merged.promoted, "scanner fact"));
    } else {
        dismissals = scan.dismissals_of(&facts);
        note = format!("{}, not triaged", counted(facts.len(), "scanner finding"));
        merged = Merged { findings: facts, ..Merged::default() };
    }

    let (findings, removed_by_policy) = effects.split(merged.findings);
    let policy = Some(effects.summary(&findings, &removed_by_policy));
    let (findings, mut dismissed) = dismissals.split(findings);
    dismissed.extend(merged.dismissed);
    dismissed.extend(removed_by_policy);
    if !dismissed.is_empty() {
        note += &format!("; {} dismissed", dismissed.len());
    }

    let findings = join_package_copies(findings);
    let mut delivery = proto::Delivery::from(Delivery { findings, dismissed, policy });
    masking::delivery(scan, &mut delivery).await?;
    if let Some(outcome) = fixes::check(scan, &mut delivery).await {
        note += &format!("; {outcome}");
    }
    Ok(StepResult::new(Coverage::satisfied(note), Output::Merged { delivery, not_obeyed }))
}

/// A model may name a fact that does not exist, so a fingerprint that does not parse is passed over.
fn answer_in(response: &ReviewResponse) -> Result<MasterAnswer, Malformed> {
    let mut reasons = HashMap::new();
    for decision in &response.decisions {
        if let Ok(fact) = decision.fact.parse() {
            reasons.insert(fact, decision.reason.clone());
        }
    }
    Ok(MasterAnswer {
        findings: from_wire(response.findings.clone())?,
        shown: from_wire(response.shown.clone())?,
        reconciled: response.reconciled.iter().filter_map(|fact| fact.parse().ok()).collect(),
        confirmed: response.confirmed.iter().filter_map(|fact| fact.parse().ok()).collect(),
        reasons,
    })
}

/// Such as `3 findings from the review (2 first pass, 1 reconciliation)`.
fn count_by_pass(findings: &[Finding]) -> String {
    let mut counts = BTreeMap::new();
    for pass in findings.iter().filter_map(|finding| finding.pass) {
        *counts.entry(pass).or_insert(0) += 1;
    }
    let mut text = format!("{} from the review", counted(findings.len(), "finding"));
    if !counts.is_empty() {
        let parts: Vec<_> = counts.iter().map(|(pass, count)| format!("{count} {pass}")).collect();
        text += &format!(" ({})", parts.join(", "));
    }
    text
}
