//! What the record of a dismissal says of its finding and its author.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::process::Command;

use smith_finding::{Finding, Fingerprint, Identity, RepoPath};
use smith_project::{Dismissal, Record, Sighting, Signature};

use super::survey::fingerprints_of;
use super::today;

/// The copies that a scan has of each identity.
pub(crate) struct Copies(HashMap<Identity, HashSet<Fingerprint>>);

impl Copies {
    /// Copies that are dismissed already are not among a stored scan's findings, so the `earlier`
    /// records count too.
    pub(crate) fn among(findings: &[Finding], earlier: &[Record]) -> Self {
        let mut copies = Self(HashMap::new());
        for fingerprint in findings.iter().flat_map(fingerprints_of) {
            copies.add(fingerprint);
        }
        for record in earlier {
            // A record of release 0.1.0 may name one of these findings by another fingerprint.
            if record.dismissal.fingerprint.names_a_place() {
                copies.add(record.dismissal.fingerprint);
            }
        }
        copies
    }

    fn add(&mut self, fingerprint: Fingerprint) {
        self.0.entry(fingerprint.identity).or_default().insert(fingerprint);
    }

    /// What a record keeps of `finding`.
    pub(crate) fn sighting(&self, finding: &Finding) -> Sighting {
        let copies = self.0.get(&finding.fingerprint.identity).map_or(0, HashSet::len);
        let advisories = finding.package.iter().flat_map(|package| &package.advisories);
        Sighting {
            file: finding.source_path().cloned(),
            scope: finding.anchor.scope,
            context: finding.anchor.neighbours,
            copies: u32::try_from(copies).ok().filter(|&count| count > 1),
            advisories: advisories.map(|advisory| advisory.id.clone()).collect(),
            rule: Some(finding.rule.clone()),
            title: Some(finding.title.clone()),
            place: finding.location.as_ref().map(ToString::to_string),
        }
    }
}

/// Today, and `author` or else whoever git would name as the author of a commit in `folder`.
pub(crate) fn signature(author: Option<String>, folder: &Path) -> Signature {
    let author = author.or_else(|| git_author(folder)).or_else(login_name);
    Signature {
        author: Some(author.unwrap_or_else(|| "unknown".to_owned())),
        date: Some(today().to_string()),
    }
}

fn login_name() -> Option<String> {
    ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok())
}

/// Only git knows all the places that its settings come from. This runs no hook or filter.
fn git_author(folder: &Path) -> Option<String> {
    let output = Command::new("git").args(["var", "GIT_AUTHOR_IDENT"]).current_dir(folder).output();
    let identity = String::from_utf8(output.ok()?.stdout).ok()?;
    // The time of day follows the address.
    Some(identity[..=identity.rfind('>')?].to_owned())
}

/// One line that says which finding `dismissal` is about.
pub(crate) fn heading(dismissal: &Dismissal) -> String {
    let sighting = &dismissal.sighting;
    let mut parts = vec![dismissal.fingerprint.to_string()];
    parts.extend(sighting.rule.as_ref().map(ToString::to_string));
    parts.extend(place(sighting));
    parts.extend(sighting.title.clone());
    parts.join("  ")
}

/// Where the finding was reported. An older record has only the file.
pub(crate) fn place(sighting: &Sighting) -> Option<String> {
    sighting.place.clone().or(sighting.file.as_ref().map(RepoPath::to_string))
}
