//! Choosing which hits to report, and wording them.

mod folding;

use rustc_hash::{FxHashMap, FxHashSet};
use smith_finding::{Confidence, EvidenceMode, Finding, Identity, Location, Origin, Severity};
use smith_source::{Role, Tree};

use self::folding::{Group, fold};
use crate::evidence::{Evidence, Hit};
use crate::guess::{Guess, Reason, Weight};
use crate::rules::Rule;

/// The most places that a finding lists of the paths that it stands for.
const MAX_PLACES_LISTED: usize = 10;

impl Hit {
    /// Its rule's severity, lowered by what it guesses.
    pub(crate) fn severity(&self, rules: &[Rule]) -> Severity {
        let severity = rules[self.rule].severity;
        self.weight().map_or(severity, |weight| severity.min(weight.ceiling()))
    }
}

/// Lowers the hits in examples and documentation, which nobody may ever deploy.
pub(crate) fn lower_samples(evidence: &mut Evidence, rules: &[Rule], tree: &Tree) {
    for hit in evidence.hits.values_mut() {
        let start = hit.flow.first().map_or(&hit.location, |source| &source.location);
        if hit.severity(rules) > Severity::Medium && tree.role(&start.path) != Role::Product {
            hit.guesses.push(Guess::unsure(Reason::Sample, ""));
        }
    }
}

/// The findings for `hits`, in the order of files and lines. The hits are in the order of their sinks.
pub(crate) fn findings(mut hits: Vec<Hit>, rules: &[Rule], tree: &Tree) -> Vec<Finding> {
    // Samples leave hardening out on purpose.
    hits.retain(|hit| {
        hit.severity(rules) > Severity::Low || tree.role(&hit.location.path) == Role::Product
    });
    drop_yielding(&mut hits, rules);
    keep_worst_rule_of_each_sink(&mut hits, rules);
    drop_parts_of_reported_statements(&mut hits);
    hits.sort_by_cached_key(|hit| (hit.location.path.clone(), hit.line()));
    fold(hits, rules).into_iter().map(|group| finding(group, rules)).collect()
}

/// Drops each hit whose rule yields to another that reports the same data in the same file.
fn drop_yielding(hits: &mut Vec<Hit>, rules: &[Rule]) {
    let mut reported = FxHashSet::default();
    for hit in hits.iter() {
        reported.insert((&rules[hit.rule].id, hit.route.source, hit.location.path.clone()));
    }
    hits.retain(|hit| match &rules[hit.rule].yields_to {
        Some(id) => !reported.contains(&(id, hit.route.source, hit.location.path.clone())),
        None => true,
    });
}

/// Of two rules for one weakness at one sink, the worse stands; and then the one listed first.
fn keep_worst_rule_of_each_sink(hits: &mut Vec<Hit>, rules: &[Rule]) {
    let mut worst = FxHashMap::default();
    for hit in hits.iter() {
        let severity = hit.severity(rules);
        let key = (hit.sink.clone(), rules[hit.rule].cwe);
        let (worst_severity, worst_rule) = worst.entry(key).or_insert((severity, hit.rule));
        if severity > *worst_severity {
            (*worst_severity, *worst_rule) = (severity, hit.rule);
        }
    }
    hits.retain(|hit| {
        let (_, worst_rule) = worst[&(hit.sink.clone(), rules[hit.rule].cwe)];
        worst_rule == hit.rule
    });
}

/// A rule that needs no flow can match both a call and what is inside it, as in
/// `csrf(c -> c.disable())`. That is one flaw.
fn drop_parts_of_reported_statements(hits: &mut Vec<Hit>) {
    let mut ends = FxHashMap::default();
    hits.retain(|hit| {
        if !hit.flow.is_empty() {
            return true;
        }
        let span = hit.sink.span;
        let key = (hit.sink.path.clone(), hit.rule, span.line, hit.weight());
        let end = (span.end_line, span.end_column);
        // A template's outputs have no end, and each of them counts.
        if span.end_column > 0 && ends.get(&key).is_some_and(|outer_end| end <= *outer_end) {
            return false;
        }
        ends.insert(key, end);
        true
    });
}

fn finding(group: Group, rules: &[Rule]) -> Finding {
    let details = details(&group);
    let hit = group.hit;
    let rule = &rules[hit.rule];
    let severity = hit.severity(rules);
    let identity = Identity::of(&[rule.id.as_str(), &hit.location.to_string()]);
    let percent_kept = u32::from(hit.weight().map_or(100, Weight::confidence_kept));
    let evidence_mode = if hit.flow.is_empty() {
        EvidenceMode::Potential
    } else {
        EvidenceMode::AnalyzedFromSource
    };
    Finding {
        confidence: Confidence::percent(u32::from(rule.confidence.get()) * percent_kept / 100),
        cwe: Some(rule.cwe),
        description: rule.description.clone(),
        details,
        suggestion: rule.advice.clone(),
        evidence_mode,
        location: Some(hit.location),
        flow: hit.flow,
        ..Finding::new(
            identity,
            Origin::Flow,
            rule.id.clone(),
            rule.category.clone(),
            severity,
            &rule.title,
        )
    }
}

fn details(Group { hit, repeats, other_sources, other_sinks }: &Group) -> String {
    let mut sentences = Vec::new();
    if let (Some(source), Some(sink)) = (hit.flow.first(), hit.flow.last()) {
        sentences.push(format!("At {}, {}.", source.location, source.note));
        sentences.push(format!("At {}, it {}.", sink.location, sink.note));
    }
    if !hit.guesses.is_empty() {
        let guesses: Vec<_> = hit.guesses.iter().map(ToString::to_string).collect();
        sentences.push(format!("Rated lower on a guess: {}.", guesses.join("; ")));
    }
    if !repeats.is_empty() {
        let lines: Vec<_> = repeats.iter().map(u32::to_string).collect();
        let noun = if repeats.len() == 1 { "line" } else { "lines" };
        sentences.push(format!("The same happens on {noun} {}.", lines.join(", ")));
    }
    if !other_sources.is_empty() {
        sentences.push(format!("Data also gets here from {}.", listed(other_sources)));
    }
    if !other_sinks.is_empty() {
        sentences.push(format!("The same data also reaches {}.", listed(other_sinks)));
    }
    sentences.join(" ")
}

/// Such as `a.py:1, a.py:9 and 30 more`.
fn listed(places: &[Location]) -> String {
    let first: Vec<_> = places.iter().take(MAX_PLACES_LISTED).map(ToString::to_string).collect();
    match places.len() - first.len() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}
