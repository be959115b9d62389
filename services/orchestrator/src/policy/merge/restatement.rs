//! Which of the master's findings say what a scanner's fact says.

use std::collections::HashMap;

use smith_finding::{Category, Finding, Fingerprint, Location, Novelty, Origin, RepoPath};

/// The master's findings, while facts are held against them.
pub(super) struct Authored {
    /// Empty where a finding has been taken as a fact's restatement.
    slots: Vec<Option<Finding>>,
    by_file: HashMap<RepoPath, Vec<usize>>,
}

impl Authored {
    pub(super) fn new(findings: Vec<Finding>) -> Self {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for (index, finding) in findings.iter().enumerate() {
            if let Some(path) = finding.path() {
                by_file.entry(path.clone()).or_default().push(index);
            }
        }
        Self { slots: findings.into_iter().map(Some).collect(), by_file }
    }

    /// For each fact that a finding says it covers, where that finding is.
    pub(super) fn covering(&self) -> HashMap<Fingerprint, Location> {
        let mut covering = HashMap::new();
        for finding in self.slots.iter().flatten() {
            let Some(location) = &finding.location else { continue };
            covering.extend(finding.covers.iter().map(|&fact| (fact, location.clone())));
        }
        covering
    }

    /// For each of `facts`, takes out the finding that restates it.
    ///
    /// A finding restates one fact, and the surest matches are made first. Otherwise a wide range or
    /// a shared source would draw a finding away from its own sink.
    pub(super) fn take_restatements(&mut self, facts: &[Finding]) -> Vec<Option<Finding>> {
        // First, findings that start on the very line of a fact.
        let mut restatements = Vec::new();
        for fact in facts {
            restatements.push(self.take(fact, &fact.location, start_together));
        }

        // Then those that say they cover a fact, and share its lines or else its weakness.
        let slot_covering = self.slots_by_covered_fact();
        for suits in [is_along, is_same_weakness] {
            for (fact, restatement) in facts.iter().zip(&mut restatements) {
                // A finding about code that uses a leaked key or a vulnerable package stands beside it.
                if restatement.is_some() || fact.secret.is_some() || fact.package.is_some() {
                    continue;
                }
                if let Some(&index) = slot_covering.get(&fact.fingerprint) {
                    *restatement = self.slots[index].take_if(|own| suits(own, fact));
                }
            }
        }

        // Last, those that are anywhere along a fact's flow.
        for (fact, restatement) in facts.iter().zip(&mut restatements) {
            if restatement.is_none() {
                *restatement = self.take(fact, places_of(fact), overlap);
            }
        }
        restatements
    }

    fn slots_by_covered_fact(&self) -> HashMap<Fingerprint, usize> {
        let mut slots = HashMap::new();
        for (index, slot) in self.slots.iter().enumerate() {
            let Some(finding) = slot else { continue };
            slots.extend(finding.covers.iter().map(|&fact| (fact, index)));
        }
        slots
    }

    /// Takes out the first finding that has the weakness of `fact`, at one of `places`.
    fn take<'a>(
        &mut self,
        fact: &Finding,
        places: impl IntoIterator<Item = &'a Location>,
        is_there: impl Fn(&Location, &Location) -> bool,
    ) -> Option<Finding> {
        // A secret that left the tree is on no line of today's files.
        if fact.secret.as_ref().is_some_and(|secret| !secret.in_tree) {
            return None;
        }
        for place in places {
            for &index in self.by_file.get(&place.path).into_iter().flatten() {
                let Some(own) = &self.slots[index] else { continue };
                let is_at_place = own.location.as_ref().is_some_and(|own| is_there(own, place));
                if is_at_place && is_same_weakness(own, fact) {
                    return self.slots[index].take();
                }
            }
        }
        None
    }

    /// The findings that restate no fact.
    pub(super) fn into_rest(self) -> impl Iterator<Item = Finding> {
        self.slots.into_iter().flatten()
    }
}

fn places_of(fact: &Finding) -> impl Iterator<Item = &Location> {
    fact.location.iter().chain(fact.flow.iter().map(|step| &step.location))
}

/// Whether `authored` is on the lines of `fact`, or on a step of its flow.
fn is_along(authored: &Finding, fact: &Finding) -> bool {
    let Some(own) = &authored.location else { return false };
    places_of(fact).any(|place| own.path == place.path && overlap(own, place))
}

fn start_together(one: &Location, other: &Location) -> bool {
    one.start_line() == other.start_line()
}

fn overlap(one: &Location, other: &Location) -> bool {
    let (Some(one), Some(other)) = (&one.region, &other.region) else { return false };
    one.start_line <= other.end_line && other.start_line <= one.end_line
}

fn is_same_weakness(authored: &Finding, fact: &Finding) -> bool {
    if fact.origin == Origin::Dependency && fact.package.is_some() {
        // Nothing else is on a lockfile's line.
        return authored.start_line() == fact.start_line();
    }
    if fact.secret.is_some() && authored.category == Category::secrets() {
        return true;
    }
    match (authored.cwe, fact.cwe) {
        (Some(one), Some(other)) => one.is_related_to(other),
        _ => authored.category == fact.category,
    }
}

/// If the master and a scanner report the same flaw, the master's `restatement` is kept. It takes the
/// fingerprint and the place of the scanner's `fact`, so one dismissal holds with and without a model.
pub(super) fn in_place_of(fact: Finding, restatement: Finding) -> Finding {
    let mut details = restatement.details;
    if restatement.severity < fact.severity {
        let rating = format!("The scanner rates this {}, and a gate goes by that.", fact.severity);
        details = format!("{details}\n\n{rating}").trim_start().to_owned();
    }
    // An old flaw that the master rates higher in changed code may be the worse for that change.
    let is_worsened =
        restatement.severity > fact.severity && restatement.novelty == Some(Novelty::New);
    Finding {
        origin: restatement.origin,
        rule: restatement.rule,
        category: restatement.category,
        severity: restatement.severity,
        confidence: restatement.confidence,
        cwe: restatement.cwe.or(fact.cwe),
        title: restatement.title,
        description: restatement.description,
        details,
        suggestion: restatement.suggestion,
        fix: restatement.fix,
        evidence_mode: restatement.evidence_mode,
        pass: restatement.pass,
        novelty: if is_worsened { restatement.novelty } else { fact.novelty },
        ..fact
    }
}

/// `fact`, with the words of the master's `restatement` in its details.
pub(super) fn with_words_of(mut fact: Finding, restatement: &Finding) -> Finding {
    let parts = [fact.details.as_str(), &restatement.description, &restatement.details];
    let written: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    fact.details = written.join("\n\n");
    fact.fix.clone_from(&restatement.fix);
    fact
}
