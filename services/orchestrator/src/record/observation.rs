//! What one run saw, and how that changes a record.

use std::collections::{HashMap, HashSet};

use smith_proto::life_event::Cause;
use smith_proto::{Action, DismissalNote, DismissedBy, Finding, PathOwners};

use super::pairing::Pairing;
use super::scope::checks_behind;
use super::{Day, Scope, Tracked, note_of};
use crate::policy::dismissal;

/// One run's part in a record.
pub(crate) struct Observation {
    pub(crate) run_id: String,
    pub(crate) at_ms: i64,
    pub(crate) commit: String,
    pub(crate) scope: Scope,
    pub(crate) sightings: Vec<Sighting>,
    /// `None` if they could not be learnt, which leaves each finding those that it has.
    pub(crate) owners: Option<Owners>,
}

/// A finding that a run saw, whether it delivered it or not.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub(crate) finding: Finding,
    pub(crate) dismissal: Option<DismissalNote>,
}

impl From<Finding> for Sighting {
    fn from(finding: Finding) -> Self {
        Self { finding, dismissal: None }
    }
}

/// The owners of each path that has any.
#[derive(Default)]
pub(crate) struct Owners(HashMap<String, Vec<String>>);

impl Owners {
    pub(crate) fn new(listed: &[PathOwners]) -> Self {
        Self(listed.iter().map(|entry| (entry.path.clone(), entry.owners.clone())).collect())
    }

    /// The owners of any of `paths`, each once.
    pub(super) fn of<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut listed = HashSet::new();
        let owners = paths.into_iter().filter_map(|path| self.0.get(path)).flatten();
        owners.filter(|owner| listed.insert(owner.to_lowercase())).cloned().collect()
    }

    /// The owners of the files in which `finding` is to be fixed.
    fn of_finding(&self, finding: &Finding) -> Vec<String> {
        let others = finding.package.iter().flat_map(|package| &package.also_in);
        let places = finding.location.iter().chain(others.flat_map(|place| &place.location));
        self.of(places.map(|place| place.path.as_str()))
    }
}

impl Observation {
    /// Brings `record` up to date.
    pub(crate) fn apply(&self, record: &mut Vec<Tracked>) {
        let on_branch = self.sightings.iter();
        let on_branch = on_branch.filter(|seen| self.scope.is_about_the_commit(&seen.finding));
        let sightings: Vec<&Sighting> = on_branch.collect();
        let findings: Vec<&Finding> = sightings.iter().map(|seen| &seen.finding).collect();
        let looked_for: Vec<bool> = record.iter().map(|old| self.scope.looked_for(old)).collect();

        let mut pairing = Pairing::new(record, &looked_for, &findings);
        let covered = self.covered_by_server(record, &findings);
        for (seen, old) in covered.iter().enumerate() {
            if let Some(old) = *old {
                pairing.insist(seen, old);
            }
        }
        let pairs = pairing.finish();

        let found_again: HashSet<usize> = pairs.iter().flatten().copied().collect();
        for (position, old) in record.iter_mut().enumerate() {
            if looked_for[position] && !old.is_fixed() && !found_again.contains(&position) {
                old.mark_fixed(self.at_ms, self.cause());
            }
        }

        let mut last_number = record.iter().map(|old| old.life.number).max().unwrap_or(0);
        for (seen, sighting) in sightings.into_iter().enumerate() {
            let is_covered = covered[seen].is_some();
            match pairs[seen] {
                // A dismissed package is seen once for each file that lists it.
                _ if is_covered && pairs[seen] != covered[seen] => {}
                Some(old) if !looked_for[old] && knows_more(&record[old], &sighting.finding) => {
                    let life = &mut record[old].life;
                    life.last_seen_ms = life.last_seen_ms.max(self.at_ms);
                }
                Some(old) => self.update(&mut record[old], sighting, is_covered),
                None => {
                    last_number += 1;
                    let finding = sighting.finding.clone();
                    let mut new = Tracked::found(finding, last_number, &self.run_id, self.at_ms);
                    self.update(&mut new, sighting, false);
                    record.push(new);
                }
            }
        }
    }

    /// For each of `findings`, the position of the tracked finding whose dismissal covers it.
    ///
    /// The scan worked this out too, but someone may have dismissed or reopened a finding since.
    fn covered_by_server(&self, record: &[Tracked], findings: &[&Finding]) -> Vec<Option<usize>> {
        let mut holder_of = HashMap::new();
        let mut dismissals = Vec::new();
        for (position, tracked) in record.iter().enumerate() {
            for dismissal in &tracked.dismissals {
                holder_of.insert(dismissal.fingerprint.as_str(), position);
                dismissals.push(dismissal.clone());
            }
        }
        if dismissals.is_empty() {
            return vec![None; findings.len()];
        }
        let checked: Vec<smith_finding::Finding> =
            findings.iter().filter_map(|&finding| finding.clone().try_into().ok()).collect();
        let today = Day::at(self.at_ms).date();
        let mut holders = HashMap::new();
        for (finding, dismissal) in
            dismissal::recorded(&Vec::from_iter(&checked), &dismissals, today)
        {
            holders
                .insert(finding.fingerprint.to_string(), holder_of[dismissal.fingerprint.as_str()]);
        }
        findings.iter().map(|finding| holders.get(&finding.fingerprint).copied()).collect()
    }

    fn update(&self, tracked: &mut Tracked, sighting: &Sighting, is_covered: bool) {
        tracked.finding.clone_from(&sighting.finding);
        let life = &mut tracked.life;
        life.last_seen_ms = life.last_seen_ms.max(self.at_ms);
        life.run_id.clone_from(&self.run_id);
        life.commit.clone_from(&self.commit);
        if let Some(owners) = &self.owners {
            life.owners = owners.of_finding(&sighting.finding);
        }
        if !is_covered {
            tracked.dismissals.clear();
        }
        let by_server = tracked.dismissals.first().map(|kept| note_of(kept, self.at_ms));
        let by_others = sighting.dismissal.clone().filter(|note| note.by() != DismissedBy::Server);
        match by_server.or(by_others) {
            Some(note) => tracked.mark_dismissed(note, self.at_ms, self.cause()),
            None => tracked.mark_open(Action::Reopened, self.at_ms, Some(self.cause())),
        }
    }

    fn cause(&self) -> Cause {
        Cause::RunId(self.run_id.clone())
    }
}

/// Whether `old` says more than a narrower scan's finding of the same problem, as a flow does than
/// a pattern's match on its sink.
fn knows_more(old: &Tracked, new: &Finding) -> bool {
    let knowledge = |finding: &Finding| (finding.severity, checks_behind(finding).len());
    !old.is_fixed() && knowledge(&old.finding) > knowledge(new)
}

/// Gives the findings of `record` the date of an earlier run, if it had them already.
pub(crate) fn backdate(record: &mut [Tracked], run_id: &str, at_ms: i64, findings: &[Finding]) {
    let looked_for = vec![true; record.len()];
    let pairs = Pairing::new(record, &looked_for, &Vec::from_iter(findings)).finish();
    for position in pairs.into_iter().flatten() {
        let life = &mut record[position].life;
        if at_ms >= life.first_seen_ms {
            continue;
        }
        life.first_seen_ms = at_ms;
        if let Some(found) = life.history.first_mut() {
            found.at_ms = at_ms;
            found.cause = Some(Cause::RunId(run_id.to_owned()));
        }
    }
}
