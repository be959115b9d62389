//! Having the scanner check the master's fixes, as the last part of step 17.

use std::collections::BTreeMap;

use smith_finding::counted;
use smith_kit::{describe, gather, pages};
use smith_proto::{CheckFixesRequest, Delivery, Finding, FixRuling};
use tonic::Status;

use crate::scan::Scan;

/// Leaves `delivery` with only the fixes that pass. Returns what became of them, if there were any.
pub(super) async fn check(scan: &Scan, delivery: &mut Delivery) -> Option<String> {
    for dismissed in delivery.dismissed.iter_mut().flat_map(|dismissed| &mut dismissed.finding) {
        dismissed.fix = None;
    }
    let mut proposing: Vec<_> =
        delivery.findings.iter_mut().filter(|finding| finding.fix.is_some()).collect();
    if proposing.is_empty() {
        return None;
    }
    let findings = proposing.iter().map(|finding| (**finding).clone()).collect();
    // No fix stays unless the scanner passes it.
    for finding in &mut proposing {
        finding.fix = None;
    }
    let proposed = counted(proposing.len(), "fix");
    // The findings matter more than their fixes, so a failure here does not fail the step.
    let rulings = match ask(scan, findings).await {
        Ok(rulings) => rulings,
        Err(status) => return Some(format!("{proposed} not checked: {}", describe(&status))),
    };
    let mut offered = 0;
    let mut refusals: BTreeMap<String, usize> = BTreeMap::new();
    for (finding, FixRuling { fix, refusal }) in proposing.into_iter().zip(rulings) {
        match fix {
            Some(_) => offered += 1,
            None => *refusals.entry(refusal).or_default() += 1,
        }
        finding.fix = fix;
    }
    let mut outcome = format!("{proposed} proposed: {offered} offered");
    for (refusal, count) in refusals {
        outcome += &format!(", {count} {refusal}");
    }
    Some(outcome)
}

async fn ask(scan: &Scan, findings: Vec<Finding>) -> Result<Vec<FixRuling>, Status> {
    let request = CheckFixesRequest { workspace: scan.workspace(), findings };
    let response = scan.peers().scanner().check_fixes(pages(request)).await?;
    Ok(gather(response.into_inner()).await?.rulings)
}
