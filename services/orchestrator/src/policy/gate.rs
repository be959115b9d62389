//! What trips `--fail-on`.

use std::collections::{HashMap, HashSet};

use smith_finding::{Finding, Fingerprint, Gap, GapKind, Novelty, Origin, Severity};
use smith_proto::DismissedBy;

use super::dismissal::Dismissed;

/// A finding that is new and severe enough for the gate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate<'a> {
    pub(crate) finding: &'a Finding,
    /// The severity that it counts at.
    pub(crate) severity: Severity,
}

/// What the gate makes of a scan.
#[derive(Debug, Default)]
pub(crate) struct Ruling<'a> {
    pub(crate) failures: Vec<Candidate<'a>>,
    /// What a model has cleared, each with the reason that it stated.
    pub(crate) cleared: Vec<(Candidate<'a>, &'a str)>,
}

/// The gate's one rule. A new finding counts at the severity that its author gave it, unless a
/// person dismissed it or a model cleared it with a reason. No model clears a token or an advisory.
///
/// It starts from the scanners' `facts` and not from what is `delivered`, so nothing that happens
/// to a fact on its way there can clear it: not silence, not a collision, not a lower rating.
pub(crate) fn judge<'a>(
    threshold: Severity,
    facts: &'a [Finding],
    delivered: &'a [Finding],
    dismissed: &'a [Dismissed],
) -> Ruling<'a> {
    let dismissed_by_people: HashSet<_> = dismissed
        .iter()
        .filter(|entry| entry.by != DismissedBy::Master)
        .map(|entry| entry.finding.fingerprint)
        .collect();
    let models_reasons = reasons_of_models(threshold, delivered, dismissed);

    // A package's other places count through the finding that names them, which ranks no lower.
    let mut judged = HashSet::new();
    for package in delivered.iter().flat_map(|finding| &finding.package) {
        judged.extend(package.also_in.iter().map(|place| place.fingerprint));
    }

    let authored = delivered.iter().filter(|finding| finding.origin == Origin::Master);
    let mut ruling = Ruling::default();
    for finding in facts.iter().chain(authored) {
        let Some(severity) = new_severity(finding) else { continue };
        if severity < threshold || dismissed_by_people.contains(&finding.fingerprint) {
            continue;
        }
        // A master's finding that restates a fact has its fingerprint, and the two count once.
        if !judged.insert(finding.fingerprint) {
            continue;
        }
        let candidate = Candidate { finding, severity };
        match models_reasons.get(&finding.fingerprint) {
            Some(reason) if !reason.trim().is_empty() && !finding.is_beyond_doubt() => {
                ruling.cleared.push((candidate, reason));
            }
            _ => ruling.failures.push(candidate),
        }
    }
    ruling
}

/// Why the master dismissed a finding, or why the refuter took it below `threshold`.
fn reasons_of_models<'a>(
    threshold: Severity,
    delivered: &'a [Finding],
    dismissed: &'a [Dismissed],
) -> HashMap<Fingerprint, &'a str> {
    let mut reasons = HashMap::new();
    for entry in dismissed.iter().filter(|entry| entry.by == DismissedBy::Master) {
        reasons.insert(entry.finding.fingerprint, entry.reason.as_str());
    }
    for finding in delivered {
        // A refuted finding drops only to Medium, so a stricter gate still stops at it.
        if let Some(downgrade) = finding.verdict.downgrade()
            && finding.severity < threshold
        {
            reasons.insert(finding.fingerprint, downgrade.reason);
        }
    }
    reasons
}

/// How severe what is new about `finding` is, before any refutation; `None` if nothing is.
pub(crate) fn new_severity(finding: &Finding) -> Option<Severity> {
    if finding.novelty == Some(Novelty::Existing) {
        return None;
    }
    let severity = finding.verdict.downgrade().map_or(finding.severity, |downgrade| downgrade.from);
    // A package counts at its worst new advisory.
    let advisories = finding.package.iter().flat_map(|package| &package.advisories);
    let new_advisories = advisories.filter(|advisory| advisory.novelty != Some(Novelty::Existing));
    let worst = new_advisories.map(|advisory| advisory.severity).max();
    Some(worst.map_or(severity, |worst| worst.min(severity)))
}

/// What is known of the file that a gap is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GapFile {
    /// The branch adds or edits it.
    pub(crate) changed: bool,
    /// The base has a gap in it too.
    pub(crate) had_gap: bool,
}

/// Whether the branch has put code out of the scan's sight, which the gate cannot pass.
pub(crate) fn is_opened_by_branch(gap: &Gap, file: GapFile) -> bool {
    match gap.kind {
        GapKind::Limit => false,
        // The rest of such a file is analysed, so an edit beside an old gap can be judged.
        GapKind::PartlyAnalysed => !file.had_gap,
        GapKind::Unanalysed => file.changed,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use smith_finding::Severity::{Critical, High, Low, Medium};
    use smith_finding::Verdict;
    use strum::VariantArray;

    use super::super::samples::{
        authored, hit, secret, seeded, titles, vulnerable, with_advisories,
    };
    use super::*;

    fn failing<'a>(ruling: &Ruling<'a>) -> Vec<&'a str> {
        titles(ruling.failures.iter().map(|candidate| candidate.finding))
    }

    fn refuted(finding: &Finding, reason: &str) -> Finding {
        let (reason, severity_before) = (reason.into(), finding.severity);
        let verdict = Verdict::Refuted { reason, quote: "if ok".into(), severity_before };
        Finding { verdict, severity: Medium, ..finding.clone() }
    }

    #[test]
    fn only_new_findings_at_the_threshold_trip_it() {
        let marked = |title, severity, novelty| Finding { novelty, ..hit(title, 1, severity) };
        let facts = [
            marked("old", High, Some(Novelty::Existing)),
            marked("new", High, Some(Novelty::New)),
            marked("mild", Medium, Some(Novelty::New)),
            marked("no baseline", High, None),
        ];
        let delivered = [authored("own", 1, High), authored("own and mild", 1, Low)];
        assert_eq!(failing(&judge(High, &facts, &delivered, &[])), ["new", "no baseline", "own"]);
    }

    #[test]
    fn a_stated_reason_clears_a_pattern_but_not_a_token_or_an_advisory() {
        let facts =
            [hit("a", 1, High), secret("b", 2), vulnerable("c", 3, High), hit("d", 4, High)];
        let reasons = ["guarded", "revoked", "unused", " "];
        let delivered: Vec<_> =
            facts.iter().zip(reasons).map(|(fact, why)| refuted(fact, why)).collect();
        let dismissal = |(fact, reason): (&Finding, &str)| Dismissed {
            finding: fact.clone(),
            by: DismissedBy::Master,
            reason: reason.into(),
        };
        let dismissed: Vec<_> = facts.iter().zip(reasons).map(dismissal).collect();
        for ruling in [judge(High, &facts, &delivered, &[]), judge(High, &facts, &[], &dismissed)] {
            assert_eq!(failing(&ruling), ["b", "c", "d"]);
            assert_eq!(
                Vec::from_iter(ruling.cleared.iter().map(|(_, reason)| *reason)),
                ["guarded"]
            );
        }
    }

    #[test]
    fn a_package_counts_at_its_worst_new_advisory() {
        let mut finding = with_advisories("1", &[("old", Critical), ("new", Low)]);
        finding.package.as_mut().unwrap().advisories[0].novelty = Some(Novelty::Existing);
        assert_eq!(new_severity(&finding), Some(Low));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_rating_or_silence_of_a_models_clears_a_fact(
            facts in prop::collection::vec(
                (prop::sample::select(Severity::VARIANTS), prop::option::of(prop::sample::select(Severity::VARIANTS))),
                0..10,
            ),
        ) {
            let scanned: Vec<_> = (facts.iter().enumerate())
                .map(|(index, (severity, _))| hit(&index.to_string(), 1, *severity))
                .collect();
            let restated = scanned.iter().zip(&facts).filter_map(|(fact, (_, rating))| {
                Some(Finding { origin: Origin::Master, severity: (*rating)?, ..fact.clone() })
            });
            let delivered: Vec<_> = restated.collect();
            let severe = facts.iter().filter(|(own, rating)| Some(*own).max(*rating) >= Some(High));
            prop_assert_eq!(judge(High, &scanned, &delivered, &[]).failures.len(), severe.count());
        }
    }
}
