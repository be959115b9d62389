//! Making one finding of each secret, at the sighting that matters most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use smith_finding::{Commit, Finding, Gap, Origin};
use smith_matching::{FoundSecret, RuleSet, SecretValue};

use super::sightings::{SearchedText, Searcher, Sighting};
use super::versions::{Provenance, Relation};
use super::{HistoryOptions, run_batches};
use crate::repository::commit_id;
use crate::{Error, Repository};

/// One text, and the secrets that are to be reported there.
struct Report<'a> {
    text: SearchedText<'a>,
    provenance: Provenance,
    values: Vec<SecretValue>,
}

#[derive(Default)]
pub(super) struct HistoryFindings {
    /// Sorted by place.
    pub(super) secrets: Vec<FoundSecret>,
    pub(super) gaps: Vec<Gap>,
}

pub(super) fn make<'a>(
    repository: &'a Repository,
    rules: &'a RuleSet,
    mut pending: HashMap<SecretValue, Vec<Sighting<'a>>>,
    options: &HistoryOptions<'a>,
) -> Result<HistoryFindings, Error> {
    for sightings in pending.values_mut() {
        // The best comes last, where it is popped from: the heaviest, and among equals the oldest.
        sightings
            .sort_by_cached_key(|seen| (seen.weight, Reverse((seen.provenance, seen.text.path()))));
    }
    let mut found = Vec::new();
    let mut gaps = Vec::new();
    // A search of the whole text may explain a sighting away. The secret's next one then counts.
    while !pending.is_empty() {
        let reports = next_reports(&mut pending);
        let results = run_batches(
            &reports,
            || (Searcher::new(repository, rules, options), Vec::new()),
            |(searcher, made), report| {
                made.push((report.make(searcher), report.provenance));
                Error::check(options.interrupt)
            },
            |(_, made)| made,
        )?;
        for (made, provenance) in results.into_iter().flatten() {
            for secret in made.secrets {
                pending.remove(&secret.value);
                found.push((secret, provenance));
            }
            gaps.extend(made.gaps);
        }
        pending.retain(|_, sightings| !sightings.is_empty());
    }
    found.sort_by(|(a, a_provenance), (b, b_provenance)| {
        a.finding.by_place(&b.finding).then(a_provenance.cmp(b_provenance))
    });
    Ok(HistoryFindings { secrets: found.into_iter().map(|(secret, _)| secret).collect(), gaps })
}

/// Takes the best sighting of each secret, and groups them by text.
fn next_reports<'a>(pending: &mut HashMap<SecretValue, Vec<Sighting<'a>>>) -> Vec<Report<'a>> {
    let mut reports = BTreeMap::new();
    for (value, sightings) in pending {
        let Some(Sighting { provenance, text, .. }) = sightings.pop() else { continue };
        let report = reports.entry((text.path(), provenance));
        report
            .or_insert(Report { text, provenance, values: Vec::new() })
            .values
            .push(value.clone());
    }
    reports.into_values().collect()
}

impl Report<'_> {
    fn make(&self, searcher: &mut Searcher<'_>) -> HistoryFindings {
        let mut matches = searcher.secrets_in(self.text);
        matches.secrets.sort_by_key(|secret| Reverse(secret.finding.weight()));
        let mut best = HashMap::new();
        for secret in matches.secrets {
            best.entry(secret.value.clone()).or_insert(secret);
        }
        let mut secrets: Vec<_> =
            self.values.iter().filter_map(|value| best.remove(value)).collect();
        for secret in &mut secrets {
            attribute(&mut secret.finding, self.provenance);
        }
        let gaps = matches.gaps.into_iter().map(|gap| self.provenance.locate_gap(gap));
        HistoryFindings { secrets, gaps: gaps.collect() }
    }
}

/// Turns a finding in a text into a finding in history.
fn attribute(finding: &mut Finding, provenance: Provenance) {
    let id = commit_id(provenance.commit);
    let mut description = vec![std::mem::take(&mut finding.description)];
    match provenance.relation {
        Relation::MaybeInherited => {
            description.push(format!("Commit {} holds it, and may have inherited it.", id.short()))
        }
        Relation::Annotation => description.push(format!("`git show {}` shows it.", id.short())),
        Relation::Added | Relation::ReferenceName => {}
    }
    if provenance.is_other_branch
        && matches!(provenance.relation, Relation::Added | Relation::MaybeInherited)
    {
        description.push("The commit belongs to another branch, a tag or a stash.".to_owned());
    }
    finding.description = description.join(" ").trim_start().to_owned();
    finding.title += " in git history";
    finding.origin = Origin::History;
    if let Some(secret) = &mut finding.secret {
        let date = Timestamp::from_second(provenance.authored).unwrap_or_default();
        secret.commit = (provenance.relation == Relation::Added).then_some(Commit { id, date });
        secret.in_tree = false;
    }
}
