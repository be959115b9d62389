//! From the hits of rules to findings.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use smith_finding::{
    Anchor, Confidence, Finding, Identity, Location, Origin, RepoPath, Severity,
    assign_fingerprints, counted, printable, truncated,
};

use crate::node::Node;
use crate::place::TrailStep;
use crate::rules::{Hit, OncePer};
use crate::subject::SeverityCap;

const MAX_NAME_CHARACTERS: usize = 200;
/// The confidence of a finding that a cap has ranked down.
const CAPPED_CONFIDENCE_PERCENT: u32 = 40;
/// How many values of a subject its outline holds.
const MAX_OUTLINE_NODES: usize = 500;

/// A finding that may yet prove to be a copy of another.
pub(crate) struct Candidate {
    pub(crate) finding: Finding,
    once_per_file: bool,
    /// It was reached from another file or through a module.
    is_from_other_file: bool,
}

impl Candidate {
    /// Sorts the worst first, and of equals the one that is most particular to its place.
    fn rank(&self) -> impl Ord {
        (Reverse(self.finding.severity), self.once_per_file, self.is_from_other_file)
    }

    /// Its identity and anchor come from the parsed values alone, so that no layout, quoting or
    /// order of keys changes them.
    pub(crate) fn new(hit: &Hit<'_>) -> Self {
        let Hit { rule, check, subject, place, .. } = hit;
        let mut severity = check.severity.unwrap_or(rule.severity);
        let mut confidence = Confidence::percent(rule.confidence * 10);
        // The console shows only the description, so the reasons for the rank go there.
        let mut description = vec![rule.description.as_str()];
        description.extend(subject.remark.as_deref());
        description.extend(check.remark.as_deref());
        for cap in subject.caps.iter().chain(hit.is_uncertain.then_some(&SeverityCap::CONDITIONAL))
        {
            if cap.at_most < severity {
                severity = cap.at_most;
                confidence = Confidence::percent(CAPPED_CONFIDENCE_PERCENT);
                description.push(cap.remark);
            }
        }

        let mut flow: Vec<_> = subject.trail.iter().map(TrailStep::flow_step).collect();
        flow.extend(
            hit.origin
                .iter()
                .map(|origin| TrailStep::new(origin, "the value is set here").flow_step()),
        );
        if !flow.is_empty() {
            flow.push(TrailStep::new(place, "it takes effect here").flow_step());
        }
        let id = rule.id.as_str();
        let once_per_file = check.once_per == Some(OncePer::File);
        let (identity, anchor) = if once_per_file {
            (Identity::of(&[id]), Anchor::default())
        } else {
            let anchor = Anchor {
                scope: Some(Identity::of(&[subject.name.as_deref().unwrap_or_default()])),
                neighbours: Some(outline(&subject.node)),
                ..Anchor::default()
            };
            (Identity::of(&[id, &hit.identity_key]), anchor)
        };
        let (id, category) = (rule.id.clone(), rule.category.clone());
        let details = match &subject.name {
            Some(name) => format!("In `{}`.", printable(&truncated(name, MAX_NAME_CHARACTERS))),
            None => String::new(),
        };
        let finding = Finding {
            confidence,
            cwe: Some(rule.cwe),
            description: description.join(" "),
            details,
            suggestion: rule.advice.clone(),
            location: Some(place.location()),
            flow,
            anchor,
            ..Finding::new(identity, Origin::Pattern, id, category, severity, &rule.title)
        };
        let is_from_other_file =
            subject.trail.iter().any(|step| step.place.file.path != place.file.path);
        Self { finding, once_per_file, is_from_other_file }
    }
}

/// A hash of a subject's keys, by which it is known again under another name. Its values are left
/// out, since a hash that is stored must not help to guess a password.
fn outline(node: &Node) -> Identity {
    let mut keys = Vec::new();
    let mut waiting = vec![node];
    // In a larger subject, which keys come first would depend on their order.
    let is_small = node.weight <= MAX_OUTLINE_NODES;
    while is_small && let Some(node) = waiting.pop() {
        keys.extend(node.fields().iter().map(|field| &*field.key));
        waiting.extend(node.children());
    }
    keys.sort_unstable();
    Identity::of(&keys)
}

/// What is equal in two findings that say the same thing.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct DuplicateKey {
    identity: Identity,
    scope: Option<Identity>,
    location: Option<Location>,
    source: Option<RepoPath>,
}

impl DuplicateKey {
    pub(crate) fn of(finding: &Finding) -> Self {
        Self {
            identity: finding.fingerprint.identity,
            scope: finding.anchor.scope,
            location: finding.location.clone(),
            source: finding.source_path().cloned(),
        }
    }
}

/// Drops the candidates that repeat another, and gives the rest their fingerprints.
pub(crate) fn into_findings(mut candidates: Vec<Candidate>) -> Vec<Finding> {
    candidates.sort_by(|one, other| {
        one.rank().cmp(&other.rank()).then_with(|| one.finding.by_place(&other.finding))
    });
    let (once, others): (Vec<_>, Vec<_>) =
        without_duplicates(candidates).into_iter().partition(|candidate| candidate.once_per_file);
    let mut findings: Vec<_> = others.into_iter().map(|candidate| candidate.finding).collect();
    findings.extend(first_in_each_file(once));
    assign_fingerprints(&mut findings);
    findings
}

/// `candidates` come worst first, so what is kept ranks no lower than what it stands for.
fn without_duplicates(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut copies = HashSet::new();
    let mut sites = HashSet::new();
    let mut own_sites = HashSet::new();
    candidates.retain(|Candidate { finding, once_per_file, is_from_other_file }| {
        let site = (finding.rule.clone(), finding.location.clone());
        let is_first_at_site = sites.insert(site.clone());
        // A flaw that a module has on its own is not repeated for each example that calls it.
        if *is_from_other_file && own_sites.contains(&site) {
            return false;
        }
        if !is_from_other_file {
            own_sites.insert(site);
        }
        // Nor is a minor one repeated for each caller.
        let is_minor = finding.severity <= Severity::Low && (*once_per_file || *is_from_other_file);
        (is_first_at_site || !is_minor) && copies.insert(DuplicateKey::of(finding))
    });
    candidates
}

/// Each rule's first finding in each file, which says how many more there are.
fn first_in_each_file(candidates: Vec<Candidate>) -> Vec<Finding> {
    let mut by_file: HashMap<_, (Finding, usize)> = HashMap::new();
    for Candidate { finding, .. } in candidates {
        let key = (finding.rule.clone(), finding.path().cloned());
        by_file.entry(key).and_modify(|(_, more)| *more += 1).or_insert((finding, 0));
    }
    let mut findings = Vec::new();
    for (mut finding, more) in by_file.into_values() {
        if more > 0 {
            let more = counted(more, "more such place");
            finding.details = format!("{} The file has {more}.", finding.details).trim().to_owned();
        }
        findings.push(finding);
    }
    findings
}
