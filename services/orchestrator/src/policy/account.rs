//! Each criterion of the contract, held against the steps that really ran.

use std::collections::BTreeMap;

use smith_finding::{Coverage, Standing};

use crate::{Plan, Step};

/// What each finished step said of its own work.
pub(crate) type Trail = BTreeMap<Step, Coverage>;

/// One promise of the contract, and how it was kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Criterion {
    pub(crate) step: Step,
    pub(crate) statement: &'static str,
    pub(crate) coverage: Coverage,
}

/// The account of a scan that has left `trail`.
pub(crate) fn account(plan: &Plan, trail: &Trail) -> Vec<Criterion> {
    let mut criteria = Vec::new();
    for (step, statement) in plan.contract() {
        let coverage = trail.get(&step).cloned().unwrap_or_else(|| never_ran(step, trail));
        criteria.push(Criterion { step, statement, coverage });
    }
    criteria
}

fn never_ran(step: Step, trail: &Trail) -> Coverage {
    match essential_failure(trail) {
        Some((cause, _)) => Coverage::outstanding(format!("{step} never ran: {cause} failed")),
        None => Coverage::outstanding(format!("{step} never ran")),
    }
}

/// The first step that failed and that the rest cannot do without, with its note.
pub(crate) fn essential_failure(trail: &Trail) -> Option<(Step, &str)> {
    for (&step, coverage) in trail {
        // The account's own step only repeats what the criteria say.
        let counts = step.is_essential() && step != Step::AccountScanCoverage;
        if counts && coverage.standing == Standing::Outstanding {
            return Some((step, &coverage.note));
        }
    }
    None
}

/// Why the run has failed, if it has. Under `strict`, a partial criterion fails it too.
pub(crate) fn failure(plan: &Plan, trail: &Trail, strict: bool) -> Option<String> {
    if let Some((_, reason)) = essential_failure(trail) {
        return Some(reason.to_owned());
    }
    let mut reasons = Vec::new();
    for Criterion { statement, coverage, .. } in account(plan, trail) {
        let verdict = match coverage.standing {
            Standing::Outstanding => "is not met",
            Standing::Partial if strict => "is only partly met",
            _ => continue,
        };
        reasons.push(format!("\"{statement}\" {verdict} ({})", coverage.note));
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

#[cfg(test)]
mod tests {
    use smith_finding::Gap;

    use super::*;

    fn plan() -> Plan {
        Plan::new(&[], false)
    }

    fn trail_with(step: Step, coverage: Coverage) -> Trail {
        let all = plan().steps().iter().map(|&step| (step, Coverage::satisfied("done"))).collect();
        let mut trail: Trail = all;
        trail.insert(step, coverage);
        trail
    }

    #[test]
    fn an_audit_that_died_fails_the_run_and_is_named() {
        let trail = trail_with(Step::DependencyAudit, Coverage::outstanding("no network"));
        let expected = "\"Known-vulnerable dependencies are identified\" is not met (no network)";
        assert_eq!(failure(&plan(), &trail, false).as_deref(), Some(expected));
    }

    #[test]
    fn a_step_that_never_ran_is_outstanding_and_says_why() {
        let trail = Trail::from([(Step::CheckoutSource, Coverage::outstanding("no such branch"))]);
        let first = account(&plan(), &trail).remove(0).coverage;
        assert_eq!(
            first,
            Coverage::outstanding("StaticPatternScan never ran: CheckoutSource failed")
        );
        assert_eq!(failure(&plan(), &trail, false).as_deref(), Some("no such branch"));
    }

    #[test]
    fn a_gap_fails_only_a_strict_run_and_a_skip_fails_none() {
        let shallow = Coverage::done("1 commit", vec![Gap::new("history", "shallow")]);
        let partial = trail_with(Step::GitHistoryScan, shallow);
        assert_eq!(failure(&plan(), &partial, false), None);
        assert!(failure(&plan(), &partial, true).is_some());
        let skipped = trail_with(Step::GitHistoryScan, Coverage::skipped("no repository"));
        assert_eq!(failure(&plan(), &skipped, true), None);
    }
}
