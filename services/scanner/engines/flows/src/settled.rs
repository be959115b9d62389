//! The lines on which the analysis answers for a weakness, so that a pattern's hit there can go.

use rustc_hash::{FxHashMap, FxHashSet};
use smith_finding::{Coverage, Cwe, Finding, Origin, RepoPath, Severity};

use crate::evidence::Evidence;
use crate::rules::{Rule, RuleSet};

#[derive(Debug, Default)]
pub(crate) struct Settled {
    lines: FxHashMap<RepoPath, FxHashMap<u32, Line>>,
    /// The rules that answer for each weakness number.
    rules_by_cwe: FxHashMap<Cwe, RuleSet>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    /// The rules for which its data is proved harmless, or that report it with no guess.
    answered: RuleSet,
    /// Those that report it at Medium on a guess, which is no reason to drop a worse hit.
    guessed: RuleSet,
}

impl Settled {
    pub(crate) fn new(evidence: &Evidence, coverage: &Coverage, rules: &[Rule]) -> Self {
        let mut settled = Self::default();
        for (index, rule) in rules.iter().enumerate() {
            for cwe in rule.replaces.iter().chain([&rule.cwe]) {
                *settled.rules_by_cwe.entry(*cwe).or_default() |= RuleSet::of(index);
            }
        }
        // Data is proved harmless only in a file that was understood in full.
        let provable = RuleSet::matching(rules, Rule::is_provable);
        let gaps: FxHashSet<_> = coverage.gaps.iter().map(|gap| gap.subject.as_str()).collect();
        for (path, lines) in &evidence.observations {
            if gaps.contains(path.as_str()) || is_component(path) {
                continue;
            }
            let harmless = lines.iter().map(|(number, seen)| {
                (*number, Line { answered: seen.harmless() & provable, ..Line::default() })
            });
            settled.lines.insert(path.clone(), harmless.collect());
        }
        for hit in evidence.hits.values() {
            let (rule, sink) = (RuleSet::of(hit.rule), hit.flow.last().map(|step| &step.location));
            let severity = hit.severity(rules);
            // Such a hit has seen all that a pattern sees, and more.
            let is_understood = hit.guesses.iter().all(|guess| {
                guess.reason.is_about_reach()
                    || (guess.reason.is_obstacle() && severity == Severity::Medium)
            });
            for location in hit.builds.iter().chain(sink).chain([&hit.location]) {
                let lines = settled.lines.entry(location.path.clone()).or_default();
                for number in
                    location.region.iter().flat_map(|region| region.start_line..=region.end_line)
                {
                    let line = lines.entry(number).or_default();
                    // With no flow, the hit and the pattern's are one observation.
                    if severity == rules[hit.rule].severity || hit.flow.is_empty() || is_understood
                    {
                        line.answered |= rule;
                    } else if severity == Severity::Medium {
                        line.guessed |= rule;
                    }
                }
            }
        }
        settled
    }

    pub(crate) fn covers(&self, finding: &Finding) -> bool {
        if finding.origin != Origin::Pattern || finding.secret.is_some() {
            return false;
        }
        let rules = finding.cwe.and_then(|cwe| self.rules_by_cwe.get(&cwe));
        let line =
            finding.path().and_then(|path| self.lines.get(path)?.get(&finding.start_line()?));
        let (Some(rules), Some(line)) = (rules, line) else { return false };
        let guessed =
            if finding.severity <= Severity::Medium { line.guessed } else { RuleSet::NONE };
        (line.answered | guessed) & *rules != RuleSet::NONE
    }
}

/// A component's markup is not followed, and may set its script's variables or call its functions.
fn is_component(path: &RepoPath) -> bool {
    use smith_source::Language::{self, Astro, Svelte, Vue};
    matches!(Language::of(path, ""), Some(Astro | Svelte | Vue))
}
