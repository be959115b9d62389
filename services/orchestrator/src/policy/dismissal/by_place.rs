//! Keeping a dismissal on the finding that it was meant for, as code moves and copies come and go.

use std::collections::HashMap;

use smith_finding::{Finding, Fingerprint, Identity, Novelty, Origin, RepoPath};

use super::Record;

/// What a finding may have in common with the one that was dismissed, besides its identity.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    /// Its fingerprint and neighbours.
    Same,
    /// Its file, function and neighbours: a copy has come or gone above it in that function.
    Renumbered,
    /// Its fingerprint: the statement before it was edited, or the record has no more to say.
    Fingerprint,
    /// Its file and neighbours: the function has another name.
    Renamed,
    /// Its function, its neighbours and this many names at the end of its path: the file has moved.
    Moved(usize),
}

/// Surest first. What the branch adds comes last, so that it never takes an old finding's record,
/// and only a record that names it exactly dismisses it.
const ROUNDS: [(Likeness, Novelty); 10] = [
    (Likeness::Same, Novelty::Existing),
    (Likeness::Renumbered, Novelty::Existing),
    (Likeness::Fingerprint, Novelty::Existing),
    (Likeness::Renamed, Novelty::Existing),
    (Likeness::Moved(3), Novelty::Existing),
    (Likeness::Moved(2), Novelty::Existing),
    (Likeness::Moved(1), Novelty::Existing),
    (Likeness::Moved(0), Novelty::Existing),
    (Likeness::Same, Novelty::New),
    (Likeness::Fingerprint, Novelty::New),
];

/// What is compared of a finding and of a record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Traits<'a> {
    fingerprint: Fingerprint,
    file: Option<&'a str>,
    scope: Option<Identity>,
    neighbours: Option<Identity>,
}

impl<'a> Traits<'a> {
    fn of_finding(finding: &'a Finding) -> Self {
        Self {
            fingerprint: finding.fingerprint,
            file: finding.source_path().map(RepoPath::as_str),
            scope: finding.anchor.scope,
            neighbours: finding.anchor.neighbours,
        }
    }

    fn of_record(record: &Record<'a>) -> Self {
        let &Record { fingerprint, file, scope, context, .. } = record;
        Self { fingerprint, file, scope, neighbours: context }
    }

    /// Only those that `likeness` is about.
    fn narrowed_to(self, likeness: Likeness) -> Self {
        let any_occurrence = Self { fingerprint: self.fingerprint.identity.into(), ..self };
        match likeness {
            Likeness::Same => Self { file: None, scope: None, ..self },
            Likeness::Renumbered => any_occurrence,
            Likeness::Fingerprint => Self { file: None, scope: None, neighbours: None, ..self },
            Likeness::Renamed => Self { scope: None, ..any_occurrence },
            Likeness::Moved(names) => {
                Self { file: self.file.map(|file| last_names(file, names)), ..any_occurrence }
            }
        }
    }
}

fn last_names(path: &str, count: usize) -> &str {
    let Some(skipped) = count.checked_sub(1) else { return "" };
    path.rmatch_indices('/').nth(skipped).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// Each record that finds its finding, with that finding.
pub(super) fn pairs<'a, 'r, 's>(
    findings: &[&'a Finding],
    records: &'r [Record<'s>],
) -> Vec<(&'a Finding, &'r Record<'s>)> {
    // Only the findings that share a record's identity take part.
    let mut copies: HashMap<Identity, usize> =
        records.iter().map(|record| (record.fingerprint.identity, 0)).collect();
    let mut free_findings = Vec::new();
    for &finding in findings {
        if let Some(count) = copies.get_mut(&finding.fingerprint.identity) {
            *count += 1;
            free_findings.push(finding);
        }
    }
    let mut free_records: Vec<_> = records.iter().collect();
    let mut pairs = Vec::new();
    for (likeness, novelty) in ROUNDS {
        let mut groups: HashMap<Traits<'_>, Group<'a, 'r, 's>> = HashMap::new();
        for finding in std::mem::take(&mut free_findings) {
            // With no baseline, nothing is new.
            if finding.novelty.unwrap_or(Novelty::Existing) != novelty {
                free_findings.push(finding);
                continue;
            }
            let traits = Traits::of_finding(finding).narrowed_to(likeness);
            groups.entry(traits).or_default().findings.push(finding);
        }
        for record in std::mem::take(&mut free_records) {
            let traits = Traits::of_record(record).narrowed_to(likeness);
            groups.entry(traits).or_default().records.push(record);
        }
        for Group { mut findings, mut records } in groups.into_values() {
            // With more findings than records, nothing says which of them were meant.
            let is_clear = findings.len() <= records.len() || likeness == Likeness::Renumbered;
            // They are taken from the end, so the first in the file is put last.
            findings.sort_by(|one, other| other.by_place(one));
            records.sort_by_key(|record| record.fingerprint);
            for record in records {
                let copies = copies[&record.fingerprint.identity];
                let meant = findings
                    .pop_if(|finding| is_clear && is_sure(likeness, finding, record, copies));
                match meant {
                    Some(finding) => pairs.push((finding, record)),
                    None => free_records.push(record),
                }
            }
            free_findings.extend(findings);
        }
    }
    pairs
}

/// The findings and records that are alike in one round.
#[derive(Default)]
struct Group<'a, 'r, 's> {
    findings: Vec<&'a Finding>,
    records: Vec<&'r Record<'s>>,
}

/// Whether a finding that has `likeness` to `record` is the one that it was meant for, when the
/// scan has this many `copies`.
fn is_sure(likeness: Likeness, finding: &Finding, record: &Record<'_>, copies: usize) -> bool {
    match likeness {
        Likeness::Same | Likeness::Renumbered => true,
        // Another statement in the old one's place is not what a person has looked at.
        Likeness::Fingerprint if finding.novelty == Some(Novelty::New) => record.context.is_none(),
        // A secret that has left the tree is one finding, however many copies there were.
        _ if finding.origin == Origin::History => true,
        // With fewer copies than there were, this may be one that was there beside it.
        _ => copies >= record.copies,
    }
}
