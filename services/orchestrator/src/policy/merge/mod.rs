//! The master's findings, with the scanners' facts as a safety net.

mod restatement;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use smith_finding::{EvidenceMode, Finding, Fingerprint, Location, RepoPath, Severity};
use smith_proto::DismissedBy;

use self::restatement::Authored;
use super::dismissal::Dismissed;
use super::gate;

/// What the master answered, and what it had seen.
#[derive(Debug, Default)]
pub(crate) struct MasterAnswer {
    pub(crate) findings: Vec<Finding>,
    /// The lines that it was shown.
    pub(crate) shown: Vec<Location>,
    /// The facts that were put to it in a turn that succeeded.
    pub(crate) reconciled: HashSet<Fingerprint>,
    /// The facts that it called true.
    pub(crate) confirmed: HashSet<Fingerprint>,
    /// Why it dismissed a fact, where it said.
    pub(crate) reasons: HashMap<Fingerprint, String>,
}

/// What became of the review and the facts. Every fact is in one of the two lists.
#[derive(Debug, Default)]
pub(crate) struct Merged {
    pub(crate) findings: Vec<Finding>,
    pub(crate) dismissed: Vec<Dismissed>,
    /// Facts that were delivered although the master did not report them.
    pub(crate) promoted: usize,
}

/// Decides what goes forward from a review that answered. `fail_on` is the gate's threshold.
pub(crate) fn merge(
    answer: MasterAnswer,
    facts: Vec<Finding>,
    fail_on: Option<Severity>,
) -> Merged {
    let MasterAnswer { mut findings, shown, reconciled, confirmed, mut reasons } = answer;
    let shown = ShownLines::new(&shown);
    // A claim about a file that the master never read is only a suspicion.
    for finding in &mut findings {
        if finding.path().is_none_or(|path| !shown.has_file(path)) {
            finding.evidence_mode = EvidenceMode::Potential;
        }
    }
    let mut authored = Authored::new(findings);
    let covering = authored.covering();
    let restatements = authored.take_restatements(&facts);
    let mut merged = Merged::default();
    for (mut fact, restatement) in facts.into_iter().zip(restatements) {
        let trips_gate = fail_on.is_some() && gate::new_severity(&fact) >= fail_on;
        let must_stand = must_stand(&fact, trips_gate);
        match restatement {
            Some(restatement) if must_stand => {
                fact = restatement::with_words_of(fact, &restatement)
            }
            Some(restatement) => {
                merged.findings.push(restatement::in_place_of(fact, restatement));
                continue;
            }
            None => {}
        }
        let stated = reasons.remove(&fact.fingerprint).filter(|reason| !reason.trim().is_empty());
        // The master's word counts only on a fact that was put to it, and whose line it has seen.
        let was_judged = reconciled.contains(&fact.fingerprint) && shown.has_line_of(&fact);
        let reason_to_dismiss =
            if must_stand || !was_judged || confirmed.contains(&fact.fingerprint) {
                None
            } else if let Some(place) = covering.get(&fact.fingerprint) {
                // Being covered is no reason against a fact, so it clears nothing at the gate.
                (!trips_gate).then(|| format!("its finding at {place} covers this one too"))
            } else {
                stated.or_else(|| reason_in_silence(&fact, trips_gate))
            };
        match reason_to_dismiss {
            Some(reason) => {
                merged.dismissed.push(Dismissed { finding: fact, by: DismissedBy::Master, reason });
            }
            None => {
                merged.promoted += 1;
                merged.findings.push(fact);
            }
        }
    }
    merged.findings.extend(authored.into_rest());
    merged
}

/// Whether `fact` is delivered as it is, whatever the master says. Reading today's source cannot
/// disprove an advisory, a vendor's token or a secret in history.
fn must_stand(fact: &Finding, trips_gate: bool) -> bool {
    let matters = fact.severity >= Severity::High || trips_gate;
    fact.package.is_some() || (matters && (fact.is_beyond_doubt() || fact.has_own_evidence()))
}

/// Silence dismisses a pattern's hit, which is only a suspicion. It says nothing against a secret, a
/// traced flow or whatever would stop a merge.
fn reason_in_silence(fact: &Finding, trips_gate: bool) -> Option<String> {
    let needs_a_reason = fact.secret.is_some() || !fact.flow.is_empty() || trips_gate;
    (!needs_a_reason).then(|| "the master read this line and did not flag it".to_owned())
}

/// The lines that the master was shown, by file.
struct ShownLines<'a>(HashMap<&'a RepoPath, Vec<&'a Location>>);

impl<'a> ShownLines<'a> {
    fn new(locations: &'a [Location]) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for location in locations {
            by_path.entry(&location.path).or_default().push(location);
        }
        Self(by_path)
    }

    fn has_file(&self, path: &RepoPath) -> bool {
        self.0.contains_key(path)
    }

    fn has_line_of(&self, fact: &Finding) -> bool {
        let (Some(path), Some(line)) = (fact.path(), fact.start_line()) else { return false };
        let mut regions = self.0.get(path).into_iter().flatten().flat_map(|shown| &shown.region);
        regions.any(|region| region.has_line(line))
    }
}
