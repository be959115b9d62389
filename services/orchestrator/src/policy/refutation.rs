//! What the refuter's verdicts do to the findings.

use std::collections::HashMap;

use smith_finding::{Finding, Fingerprint, Origin, Severity, Verdict};

/// What the refuter made of one finding.
#[derive(Clone, Debug)]
pub(crate) struct Examination {
    pub(crate) verdict: Verdict,
    /// The finding cites a place that the scan does not hold.
    pub(crate) unresolved: bool,
}

/// Whether a refuter's call on `finding` is worth its price. A refuted finding drops only to
/// Medium, so refuting a scanner's lesser hit would change nothing, unless it trips the gate.
pub(crate) fn is_worth_examining(finding: &Finding, fail_on: Option<Severity>) -> bool {
    let floor = fail_on.map_or(Severity::High, |threshold| threshold.min(Severity::High));
    finding.origin == Origin::Master || finding.package.is_some() || finding.severity >= floor
}

/// Downgrades what was refuted or overrated, and drops only scanner facts that point at nothing.
pub(crate) fn apply(
    findings: Vec<Finding>,
    examinations: &HashMap<Fingerprint, Examination>,
) -> Vec<Finding> {
    let mut delivered = Vec::new();
    for mut finding in findings {
        match examinations.get(&finding.fingerprint) {
            Some(Examination { unresolved: true, .. }) if rests_on_its_citation(&finding) => {
                continue;
            }
            Some(Examination { unresolved: false, verdict }) => {
                give_verdict(&mut finding, verdict.clone());
            }
            _ => {}
        }
        delivered.push(finding);
    }
    delivered
}

/// Whether the cited code is all that speaks for `finding`. The master vouches for its own findings,
/// and a secret or a package was matched by value, whether or not there is a line to show for it.
fn rests_on_its_citation(finding: &Finding) -> bool {
    finding.origin != Origin::Master && finding.secret.is_none() && finding.package.is_none()
}

/// A verdict can only lower the severity. It keeps the one before, by which the gate goes.
fn give_verdict(finding: &mut Finding, mut verdict: Verdict) {
    match &mut verdict {
        Verdict::Refuted { severity_before, .. } => {
            *severity_before = finding.severity;
            finding.severity = finding.severity.min(Severity::Medium);
        }
        Verdict::Overrated { severity_before, severity, .. } => {
            *severity_before = finding.severity;
            finding.severity = finding.severity.min(*severity);
        }
        Verdict::NotExamined | Verdict::Upheld { .. } => {}
    }
    finding.verdict = verdict;
}

#[cfg(test)]
mod tests {
    use smith_finding::Severity::{Critical, High, Low, Medium};

    use super::super::samples::{authored, committed, hit, titles};
    use super::*;

    fn examined(findings: Vec<Finding>, examination: &Examination) -> Vec<Finding> {
        let all =
            findings.iter().map(|finding| (finding.fingerprint, examination.clone())).collect();
        apply(findings, &all)
    }

    #[test]
    fn a_refuted_finding_drops_to_medium_and_never_rises_to_it() {
        let verdict = Verdict::Refuted {
            reason: "guarded".into(),
            quote: "if ok".into(),
            severity_before: Low,
        };
        let findings = vec![hit("a", 1, Critical), hit("b", 2, Low)];
        let judged = examined(findings, &Examination { verdict, unresolved: false });
        assert_eq!(
            judged.iter().map(|finding| finding.severity).collect::<Vec<_>>(),
            [Medium, Low]
        );
        assert!(matches!(judged[0].verdict, Verdict::Refuted { severity_before: Critical, .. }));
    }

    #[test]
    fn only_a_fact_that_nobody_vouched_for_is_dropped_for_citing_nothing() {
        let findings =
            vec![hit("fact", 1, High), authored("own", 2, High), committed("old", 3, false)];
        let unresolved = Examination { verdict: Verdict::NotExamined, unresolved: true };
        assert_eq!(titles(&examined(findings, &unresolved)), ["own", "old"]);
    }

    #[test]
    fn a_scanners_lesser_hit_is_examined_only_if_it_could_trip_the_gate() {
        assert!(!is_worth_examining(&hit("a", 1, Medium), None));
        assert!(!is_worth_examining(&hit("a", 1, Medium), Some(Critical)));
        assert!(is_worth_examining(&hit("a", 1, Medium), Some(Medium)));
        assert!(is_worth_examining(&hit("a", 1, High), Some(Critical)));
        assert!(is_worth_examining(&authored("own", 2, Low), None));
    }

    #[test]
    fn with_no_answer_every_finding_stands() {
        let findings = vec![hit("a", 1, High)];
        assert_eq!(apply(findings.clone(), &HashMap::new()), findings);
    }
}
