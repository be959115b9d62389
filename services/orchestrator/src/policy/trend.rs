//! This scan's raw findings against an earlier scan's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use smith_finding::{Category, Check, Finding, Fingerprint, Identity, Snapshot, Standing};
use smith_proto::Churn;
use strum::VariantArray;

use super::account::Trail;
use super::counts::severity_counts;
use crate::Plan;

const TOP_CATEGORIES: usize = 5;

/// The counts and fingerprints of `facts`; the caller says when and where they were found.
pub(crate) fn snapshot(plan: &Plan, trail: &Trail, facts: &[Finding]) -> Snapshot {
    // A check that did not finish gets no entry, so that the next scan does not call its findings new.
    let mut fingerprints = BTreeMap::new();
    for &check in plan.checks().iter().filter(|&&check| has_finished(trail, check)) {
        let found = facts.iter().filter(|fact| check_of(fact) == check);
        fingerprints.insert(check, found.map(|fact| fact.fingerprint).collect());
    }
    let steps = plan.steps().iter();
    let scanners =
        steps.filter(|step| step.checks().iter().any(|&check| has_finished(trail, check)));
    let counts = severity_counts(facts);
    Snapshot {
        findings_critical: counts.critical as usize,
        findings_high: counts.high as usize,
        findings_medium: counts.medium as usize,
        findings_retained: facts.len(),
        scan_types: scanners.map(ToString::to_string).collect(),
        top_categories: top_categories(facts),
        checks: plan.checks().to_vec(),
        fingerprints,
        ..Snapshot::default()
    }
}

/// The categories with the most facts, the fullest first.
fn top_categories(facts: &[Finding]) -> Vec<Category> {
    let mut counts = BTreeMap::new();
    for fact in facts {
        *counts.entry(&fact.category).or_insert(0) += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked.into_iter().take(TOP_CATEGORIES).map(|(category, _)| category.clone()).collect()
}

fn has_finished(trail: &Trail, check: Check) -> bool {
    standing(trail, check).is_some_and(|standing| standing < Standing::Outstanding)
}

fn check_of(fact: &Finding) -> Check {
    fact.check().unwrap_or(Check::Patterns)
}

fn standing(trail: &Trail, check: Check) -> Option<Standing> {
    let (_, coverage) = trail.iter().find(|(step, _)| step.checks().contains(&check))?;
    Some(coverage.standing)
}

/// The snapshots of `earlier` that ran the same checks as `current`, oldest first.
pub(crate) fn comparable(mut earlier: Vec<Snapshot>, current: &Snapshot) -> Vec<Snapshot> {
    earlier.retain(|snapshot| match snapshot.checks.as_slice() {
        [] => current.checks == Check::VARIANTS,
        checks => current.checks == checks,
    });
    earlier.sort_by_key(|snapshot| snapshot.date);
    earlier
}

/// The newest of `series` on `branch`, or else the newest on any.
pub(crate) fn previous<'a>(series: &'a [Snapshot], branch: &str) -> Option<&'a Snapshot> {
    series.iter().rfind(|snapshot| snapshot.branch == branch).or(series.last())
}

/// The findings compared one by one, and which were fixed; `None` if `previous` holds only counts.
pub(crate) fn churn(
    previous: &Snapshot,
    facts: &[Finding],
    trail: &Trail,
) -> Option<(Churn, Vec<Fingerprint>)> {
    if previous.fingerprints.is_empty() {
        return None;
    }
    let mut unmatched = Unmatched::among(facts, previous);
    let mut churn = Churn::default();
    let mut fixed = Vec::new();
    for (&check, fingerprints) in &previous.fingerprints {
        let ran_again = match check {
            // Commits that were not read may hold the secret still.
            Check::History => standing(trail, check) == Some(Standing::Satisfied),
            _ => has_finished(trail, check),
        };
        for fingerprint in fingerprints {
            match unmatched.take(fingerprint.identity) {
                true => churn.persisting += 1,
                false if ran_again => fixed.push(*fingerprint),
                false => churn.unknown += 1,
            }
        }
    }
    // A snapshot keeps nothing of a check that did not finish, so it cannot call those findings new.
    for fact in facts {
        let check = check_of(fact);
        if previous.checks.contains(&check) && !previous.fingerprints.contains_key(&check) {
            unmatched.take(fact.fingerprint.identity);
        }
    }
    Some((Churn { new: unmatched.0.values().sum(), fixed: fixed.len() as u32, ..churn }, fixed))
}

/// How many of today's facts have each identity. Places are left out, so that a moved finding is
/// neither fixed nor new.
struct Unmatched(HashMap<Identity, u32>);

impl Unmatched {
    /// The `facts`, as the release that wrote `previous` would have known them.
    fn among(facts: &[Finding], previous: &Snapshot) -> Self {
        let stored: Vec<_> = previous.fingerprints.values().flatten().collect();
        let is_of_first_release = stored.iter().any(|fingerprint| !fingerprint.names_a_place());
        let identities: HashSet<_> =
            stored.iter().map(|fingerprint| fingerprint.identity).collect();
        let mut lines = HashSet::new();
        let mut counts = HashMap::new();
        for fact in facts {
            // Release 0.2.0 knew a finding in infrastructure by its text.
            let by_text =
                fact.anchor.text_identity.filter(|identity| identities.contains(identity));
            let mut identity = by_text.unwrap_or(fact.fingerprint.identity);
            if is_of_first_release {
                // It reported a sink once, from however many sources.
                identity = fact.first_release_identity();
                if !lines.insert((identity, fact.path(), fact.start_line())) {
                    continue;
                }
            }
            *counts.entry(identity).or_default() += 1;
        }
        Self(counts)
    }

    /// Uses up one fact with `identity`, if there is one left.
    fn take(&mut self, identity: Identity) -> bool {
        match self.0.get_mut(&identity) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use smith_finding::Coverage;
    use smith_finding::Severity::High;

    use super::super::samples::{hit, vulnerable};
    use super::*;
    use crate::Step;

    fn trail(audit: Coverage) -> Trail {
        Trail::from([
            (Step::StaticPatternScan, Coverage::satisfied("")),
            (Step::DependencyAudit, audit),
        ])
    }

    #[test]
    fn a_finding_is_fixed_only_if_its_check_ran_again() {
        let before = [hit("stays", 1, High), hit("goes", 2, High), vulnerable("package", 3, High)];
        let previous = snapshot(&Plan::new(&[], false), &trail(Coverage::satisfied("")), &before);
        let now = [hit("stays", 7, High), hit("comes", 8, High)];
        let churn = churn(&previous, &now, &trail(Coverage::outstanding("no network")));
        let counts = Churn { new: 1, fixed: 1, persisting: 1, unknown: 1 };
        assert_eq!(churn, Some((counts, vec![before[1].fingerprint])));
    }

    #[test]
    fn the_previous_scan_has_the_same_checks_and_if_possible_the_same_branch() {
        let taken = |second, branch: &str, checks: &[Check]| Snapshot {
            date: Timestamp::from_second(second).unwrap(),
            branch: branch.into(),
            checks: checks.to_vec(),
            ..Snapshot::default()
        };
        let earlier = vec![
            taken(3, "main", &[Check::Secrets]),
            taken(2, "topic", &[]),
            taken(1, "main", &[]),
        ];
        let series = comparable(earlier, &taken(4, "main", Check::VARIANTS));
        let second = |branch| previous(&series, branch).unwrap().date.as_second();
        assert_eq!([second("main"), second("other")], [1, 2]);
    }
}
