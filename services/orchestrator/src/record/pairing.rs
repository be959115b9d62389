//! Which finding of a record each finding of a run is.
//!
//! A fingerprint changes when a file moves, a package is upgraded or a release makes them in another
//! way. None of that is a fix, and none may restart a deadline.

use std::collections::{HashMap, VecDeque};

use smith_finding::{Fingerprint, Identity};
use smith_proto::{Advisory, Finding, Origin};

use super::Tracked;

/// What two findings may have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Fingerprint,
    /// The same code or secret in the same file: its function was renamed, or it left the tree.
    IdentityAndFile,
    /// The old one has the identity that an earlier release would give the new one.
    EarlierIdentity,
    PackageVersion,
    /// Another version of the package, with an advisory in common.
    Package,
    /// The same weakness on the same line: the line was edited, or another check raised it.
    Line,
    /// The same code or secret in another file.
    Identity,
}

/// Surest first.
const ROUNDS: [Likeness; 7] = [
    Likeness::Fingerprint,
    Likeness::IdentityAndFile,
    Likeness::EarlierIdentity,
    Likeness::PackageVersion,
    Likeness::Package,
    Likeness::Line,
    Likeness::Identity,
];

/// What is compared in one round.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Fingerprint(&'a str),
    Identity { identity: Identity, file: Option<&'a str> },
    Package { file: &'a str, name: &'a str, version: Option<&'a str> },
    Weakness { file: &'a str, line: u32, cwe: u32 },
    Rule { file: &'a str, line: u32, rule: &'a str },
}

/// A pairing under way. Findings are named by their positions in the two lists.
pub(super) struct Pairing<'a> {
    record: &'a [Tracked],
    /// For each of `record`, whether the run would have found it.
    looked_for: &'a [bool],
    seen: &'a [&'a Finding],
    is_taken: Vec<bool>,
    pairs: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(record: &'a [Tracked], looked_for: &'a [bool], seen: &'a [&Finding]) -> Self {
        let (is_taken, pairs) = (vec![false; record.len()], vec![None; seen.len()]);
        Self { record, looked_for, seen, is_taken, pairs }
    }

    /// Pairs two findings whatever they look like, unless `old` has a partner.
    pub(super) fn insist(&mut self, seen: usize, old: usize) {
        if !self.is_taken[old] {
            self.is_taken[old] = true;
            self.pairs[seen] = Some(old);
        }
    }

    /// For each finding that was seen, the tracked finding that it is.
    pub(super) fn finish(mut self) -> Vec<Option<usize>> {
        for likeness in ROUNDS {
            self.round(likeness);
        }
        self.pairs
    }

    fn round(&mut self, likeness: Likeness) {
        let mut waiting: HashMap<Key<'_>, VecDeque<usize>> = HashMap::new();
        for (old, tracked) in self.record.iter().enumerate() {
            if !self.is_taken[old]
                && self.takes_part(likeness, old)
                && let Some(key) = key_of_old(likeness, &tracked.finding)
            {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        if waiting.is_empty() {
            return;
        }
        for (seen, &finding) in self.seen.iter().enumerate() {
            if self.pairs[seen].is_some() {
                continue;
            }
            let Some(alike) = key_of_new(likeness, finding).and_then(|key| waiting.get_mut(&key))
            else {
                continue;
            };
            let agreeing =
                alike.iter().position(|&old| agree(likeness, &self.record[old].finding, finding));
            if let Some(old) = agreeing.and_then(|position| alike.remove(position)) {
                self.insist(seen, old);
            }
        }
    }

    fn takes_part(&self, likeness: Likeness, old: usize) -> bool {
        let is_present = !self.record[old].is_fixed();
        match likeness {
            Likeness::Fingerprint => true,
            // Where the run did not look, the old finding may still be there beside the new one.
            Likeness::Package | Likeness::Identity => is_present && self.looked_for[old],
            _ => is_present,
        }
    }
}

fn key_of_new(likeness: Likeness, finding: &Finding) -> Option<Key<'_>> {
    if likeness != Likeness::EarlierIdentity {
        return key_of_old(likeness, finding);
    }
    let anchor = finding.anchor.as_ref()?;
    let identity = Identity(anchor.text_identity.or(anchor.line)?);
    Some(Key::Identity { identity, file: Some(&finding.location.as_ref()?.path) })
}

fn key_of_old(likeness: Likeness, finding: &Finding) -> Option<Key<'_>> {
    if likeness == Likeness::Fingerprint {
        return Some(Key::Fingerprint(&finding.fingerprint));
    }
    let location = finding.location.as_ref()?;
    let (file, line) = (location.path.as_str(), location.start_line);
    match likeness {
        Likeness::Fingerprint => None,
        Likeness::IdentityAndFile | Likeness::EarlierIdentity => {
            Some(Key::Identity { identity: fingerprint(finding)?.identity, file: Some(file) })
        }
        Likeness::Identity => {
            Some(Key::Identity { identity: fingerprint(finding)?.identity, file: None })
        }
        Likeness::PackageVersion | Likeness::Package => {
            let package = finding.package.as_ref()?;
            let version = (likeness == Likeness::PackageVersion).then_some(&*package.version);
            Some(Key::Package { file, name: &package.name, version })
        }
        // A lockfile may be one long line, and the lines of an old commit are not today's.
        Likeness::Line if finding.package.is_some() || finding.origin() == Origin::History => None,
        Likeness::Line => Some(match finding.cwe {
            Some(cwe) => Key::Weakness { file, line, cwe },
            None => Key::Rule { file, line, rule: &finding.rule },
        }),
    }
}

/// What a key cannot say.
fn agree(likeness: Likeness, old: &Finding, new: &Finding) -> bool {
    match likeness {
        Likeness::Package => advisories(old).any(|known| {
            advisories(new).any(|other| other.id == known.id || other.aliases.contains(&known.id))
        }),
        // Another secret on the same line is another leak. Only the oldest fingerprints, which name
        // no place, may differ for the same one.
        Likeness::Line if old.secret.is_some() && new.secret.is_some() => {
            fingerprint(old).is_some_and(|fingerprint| !fingerprint.names_a_place())
        }
        _ => true,
    }
}

fn fingerprint(finding: &Finding) -> Option<Fingerprint> {
    finding.fingerprint.parse().ok()
}

fn advisories(finding: &Finding) -> impl Iterator<Item = &Advisory> {
    finding.package.iter().flat_map(|package| &package.advisories)
}
