//! Findings that are left out, and on whose word.
//!
//! A record names its finding by fingerprint. `by_place` follows that finding when its file or
//! function is renamed, and `by_number` reads the records of release 0.1.0.

mod by_number;
mod by_place;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use jiff::civil::Date;
use smith_finding::{Anchor, Finding, Fingerprint, Identity, Novelty};
use smith_proto::{Dismissal, DismissedBy, non_empty};

/// A finding that is not delivered.
#[derive(Clone, Debug)]
pub(crate) struct Dismissed {
    pub(crate) finding: Finding,
    pub(crate) by: DismissedBy,
    pub(crate) reason: String,
}

/// A dismissal in the project's memory, with its hashes read.
struct Record<'a> {
    fingerprint: Fingerprint,
    file: Option<&'a str>,
    scope: Option<Identity>,
    context: Option<Identity>,
    /// How many findings had its identity when it was made.
    copies: usize,
    stored: &'a Dismissal,
}

impl<'a> Record<'a> {
    fn read(stored: &'a Dismissal) -> Option<Self> {
        Some(Self {
            fingerprint: stored.fingerprint.parse().ok()?,
            file: non_empty(&stored.file),
            scope: Identity::try_from(stored.scope.clone()).ok(),
            context: Identity::try_from(stored.context.clone()).ok(),
            copies: stored.copies as usize,
            stored,
        })
    }

    /// Whether every advisory against a package was known when it was dismissed.
    fn knows_advisories(&self, finding: &Finding) -> bool {
        let known = &self.stored.advisories;
        let mut advisories = finding.package.iter().flat_map(|package| &package.advisories);
        known.is_empty()
            || advisories.all(|advisory| {
                advisory.aliases.iter().chain([&advisory.id]).any(|id| known.contains(id))
            })
    }
}

/// Where `dismissal` is kept.
pub(crate) fn kept_by(dismissal: &Dismissal) -> DismissedBy {
    if dismissal.is_kept_by_server { DismissedBy::Server } else { DismissedBy::Memory }
}

/// Whether `dismissal` has not expired by `today`. One whose date cannot be read does not hold.
pub(crate) fn holds(dismissal: &Dismissal, today: Date) -> bool {
    let Some(expires) = non_empty(&dismissal.expires) else { return true };
    expires.parse().is_ok_and(|last_day: Date| today <= last_day)
}

/// Each of `findings` that one of `records` dismisses `today`, with that record.
pub fn recorded<'f, 'r>(
    findings: &[&'f Finding],
    records: &'r [Dismissal],
    today: Date,
) -> Vec<(&'f Finding, &'r Dismissal)> {
    let holding = records.iter().filter(|record| holds(record, today)).filter_map(Record::read);
    let (mut placed, numbered): (Vec<_>, Vec<_>) =
        holding.partition(|record| record.fingerprint.names_a_place());
    follow_into_infrastructure(&mut placed, findings);
    let mut pairs = by_number::pairs(findings, &numbered);
    pairs.extend(by_place::pairs(findings, &placed));
    pairs.retain(|(finding, record)| record.knows_advisories(finding));
    pairs.into_iter().map(|(finding, record)| (finding, record.stored)).collect()
}

/// Release 0.2.0 found infrastructure's flaws by regular expression, under other fingerprints. Its
/// records are given today's. What a branch adds cannot be what such a record meant.
fn follow_into_infrastructure(records: &mut [Record<'_>], findings: &[&Finding]) {
    let old = findings.iter().filter(|finding| finding.novelty != Some(Novelty::New));
    let by_text: HashMap<_, _> =
        old.filter_map(|finding| Some((finding.anchor.text_place?, finding))).collect();
    for record in records {
        if let Some(finding) =
            by_text.get(&Anchor::text_place_of(record.fingerprint, record.context))
        {
            record.fingerprint = finding.fingerprint;
            record.context = finding.anchor.neighbours;
        }
    }
}

/// What people have said of a scan's findings: who dismissed each, and why.
#[derive(Debug, Default)]
pub(crate) struct Dismissals(HashMap<Fingerprint, (DismissedBy, String)>);

impl Dismissals {
    /// Those of `findings` that an ignore comment, or a record that holds `today`, dismisses.
    pub(crate) fn of(findings: &[&Finding], records: &[Dismissal], today: Date) -> Self {
        let mut dismissals = HashMap::new();
        for finding in findings {
            if let Some(comment) = &finding.inline_ignore {
                dismissals
                    .insert(finding.fingerprint, (DismissedBy::Comment, comment.reason.clone()));
            }
        }
        for (finding, record) in recorded(findings, records, today) {
            dismissals.insert(finding.fingerprint, (kept_by(record), record.reason.clone()));
        }
        Self(dismissals)
    }

    pub(crate) fn cover(&self, finding: &Finding) -> bool {
        self.0.contains_key(&finding.fingerprint)
    }

    /// The `findings` that stand, and those that do not.
    pub(crate) fn split(&self, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Dismissed>) {
        let (mut kept, mut dismissed) = (Vec::new(), Vec::new());
        for finding in findings {
            match self.0.get(&finding.fingerprint).cloned() {
                Some((by, reason)) => dismissed.push(Dismissed { finding, by, reason }),
                None => kept.push(finding),
            }
        }
        (kept, dismissed)
    }
}

/// Splits off the findings that an ignore comment, or a record that holds `today`, dismisses.
pub(crate) fn apply(
    findings: Vec<Finding>,
    records: &[Dismissal],
    today: Date,
) -> (Vec<Finding>, Vec<Dismissed>) {
    Dismissals::of(&Vec::from_iter(&findings), records, today).split(findings)
}
