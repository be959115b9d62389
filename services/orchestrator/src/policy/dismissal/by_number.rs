//! The dismissals that release 0.1.0 wrote.
//!
//! Its fingerprint was a hash of a rule and a whole line, and then the number of the copy. A record
//! may also have the file, and a hash of the two lines above.

use std::collections::{BTreeMap, HashMap, VecDeque};

use smith_finding::{Finding, Identity, Novelty, RepoPath};

use super::Record;

/// The findings on one line, which 0.1.0 reported as one: the flows from each source to a sink.
type Line<'a> = Vec<&'a Finding>;

/// What a line may have in common with the one that was dismissed, surest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    FileAndContext,
    File,
    Context,
}

impl Likeness {
    fn key(
        self,
        file: Option<&str>,
        context: Option<Identity>,
    ) -> Option<(&str, Option<Identity>)> {
        match self {
            Self::FileAndContext => Some((file?, context)),
            Self::File => Some((file?, None)),
            Self::Context => Some(("", Some(context?))),
        }
    }
}

/// Each finding that a record dismisses, with that record.
pub(super) fn pairs<'a, 'r, 's>(
    findings: &[&'a Finding],
    records: &'r [Record<'s>],
) -> Vec<(&'a Finding, &'r Record<'s>)> {
    let mut groups: HashMap<Identity, Group<'a, 'r, 's>> = HashMap::new();
    for record in records {
        groups.entry(record.fingerprint.identity).or_default().records.push(record);
    }
    for &finding in findings {
        if let Some(group) = groups.get_mut(&finding.first_release_identity()) {
            group.lines.entry((finding.path(), finding.start_line())).or_default().push(finding);
        }
    }
    let mut pairs = Vec::new();
    for Group { records, lines } in groups.into_values() {
        for (line, record) in pair_copies(lines.into_values().collect(), records) {
            // A new finding is dismissed only by a record that was made for it, from a report alone.
            // Such a record has no file, and no old finding shares the line.
            let covers_new = record.file.is_none() && line.iter().all(|finding| is_new(finding));
            let meant = line.into_iter().filter(|finding| covers_new || !is_new(finding));
            pairs.extend(meant.map(|finding| (finding, record)));
        }
    }
    pairs
}

/// The records and findings of one identity.
#[derive(Default)]
struct Group<'a, 'r, 's> {
    records: Vec<&'r Record<'s>>,
    /// By file and line number.
    lines: BTreeMap<(Option<&'a RepoPath>, Option<u32>), Line<'a>>,
}

fn is_new(finding: &Finding) -> bool {
    finding.novelty == Some(Novelty::New)
}

/// Pairs the `records` of one identity with its `lines`, which are in order of place.
fn pair_copies<'a, 'r, 's>(
    mut lines: Vec<Line<'a>>,
    mut records: Vec<&'r Record<'s>>,
) -> Vec<(Line<'a>, &'r Record<'s>)> {
    // The copies that a branch adds were numbered last.
    lines.sort_by_key(|line| line.iter().all(|finding| is_new(finding)));
    records.sort_by_key(|record| record.fingerprint.occurrence);
    let copies = lines.len();
    let mut free: Vec<Option<Line<'a>>> = lines.into_iter().map(Some).collect();
    let mut pairs = Vec::new();
    for likeness in [Likeness::FileAndContext, Likeness::File, Likeness::Context] {
        let mut alike: HashMap<_, VecDeque<usize>> = HashMap::new();
        let mut keys = vec![None; copies];
        for (index, line) in free.iter().enumerate() {
            let Some(&finding) = line.as_ref().and_then(|line| line.first()) else { continue };
            keys[index] = likeness.key(finding.path().map(RepoPath::as_str), context(finding));
            alike.entry(keys[index]).or_default().push_back(index);
        }
        records.retain(|record| {
            // With fewer copies than there were, a half likeness may be that of one that is left.
            let is_sure = likeness == Likeness::FileAndContext || copies >= record.copies;
            let key = likeness.key(record.file, record.context).filter(|_| is_sure);
            let Some(candidates) = key.and_then(|key| alike.get_mut(&Some(key))) else {
                return true;
            };
            // Among lines that are alike, the one with the record's own number is tried first.
            let numbered = Some(position(record)).filter(|&index| keys.get(index) == Some(&key));
            let mut indices =
                numbered.into_iter().chain(std::iter::from_fn(|| candidates.pop_front()));
            let Some(line) = indices.find_map(|index| free[index].take()) else { return true };
            pairs.push((line, *record));
            false
        });
    }
    // With no context to say otherwise, what was the only copy is known by its number.
    for record in records.into_iter().filter(|record| record.copies <= 1) {
        let Some(slot) = free.get_mut(position(record)) else { continue };
        if let Some(line) =
            slot.take_if(|line| record.context.is_none() || line[0].secret.is_some())
        {
            pairs.push((line, record));
        }
    }
    pairs
}

/// The place of a record's copy among the others, from 0.
fn position(record: &Record<'_>) -> usize {
    usize::try_from(record.fingerprint.occurrence - 1).unwrap_or(usize::MAX)
}

/// A hash of the masked lines above a finding. A lockfile's neighbouring entries say nothing about
/// a package.
fn context(finding: &Finding) -> Option<Identity> {
    let excerpt = finding.excerpt.as_ref().filter(|_| finding.package.is_none())?;
    let above = finding.start_line()?.checked_sub(excerpt.first_line)?;
    let lines = excerpt.lines.get(..above as usize).filter(|lines| !lines.is_empty())?;
    Some(Identity::of_line("context", &lines.concat()))
}
