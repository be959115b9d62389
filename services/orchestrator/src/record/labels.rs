//! The words by which findings and packages are looked up.
//!
//! Each kind has one function, which both the index and a query go through. Stored labels are found
//! by making them again, so a change here needs a migration.

use std::collections::BTreeSet;

use smith_finding::{Fingerprint, Identity};

use super::Tracked;

/// The label of every finding.
pub(crate) const ANY: &str = "";

/// The owner of a finding that has none. No handle has brackets.
pub(crate) const NOBODY: &str = "(nobody)";

/// Far above any real name, and below what PostgreSQL can index.
const MAX_CHARACTERS: usize = 250;

/// `text` as an index holds it. PostgreSQL stores no zero byte.
pub(crate) fn folded(text: &str) -> String {
    let letters = text.trim().chars().filter(|&letter| letter != '\0');
    letters.take(MAX_CHARACTERS).flat_map(char::to_lowercase).collect()
}

pub(crate) fn rule(id: &str) -> String {
    format!("rule:{}", folded(id))
}

pub(crate) fn advisory(id: &str) -> String {
    format!("advisory:{}", folded(id))
}

pub(crate) fn secret(identity: Identity) -> String {
    format!("secret:{}", String::from(identity))
}

pub(crate) fn owner(handle: &str) -> String {
    format!("owner:{}", folded(handle).trim_start_matches('@'))
}

pub(crate) fn package(name: &str, version: Option<&str>) -> String {
    match version {
        Some(version) => format!("package:{}@{}", package_name(name), package_version(version)),
        None => format!("package:{}", package_name(name)),
    }
}

/// Python and Rust treat these three signs alike, and people mix them up everywhere else.
pub(crate) fn package_name(name: &str) -> String {
    folded(name).replace(['_', '.'], "-")
}

/// Go writes a `v` before a version, and its advisories do not.
pub(crate) fn package_version(version: &str) -> String {
    folded(version).trim_start_matches('v').to_owned()
}

/// What else a package goes by: Maven's `group:artifact` is mostly called by its artifact.
pub(crate) fn package_alias(name: &str) -> Option<&str> {
    name.rsplit_once(':').map(|(_, artifact)| artifact)
}

/// The name and version in `NAME` or `NAME@VERSION`. An npm name may itself begin with `@`.
pub(crate) fn split_package(text: &str) -> (&str, Option<&str>) {
    match text.trim().rsplit_once('@') {
        Some((name, version)) if !name.is_empty() => (name, Some(version)),
        _ => (text, None),
    }
}

/// The owners that `tracked` counts for, in lower case.
pub(crate) fn owners_of(tracked: &Tracked) -> BTreeSet<String> {
    let mut owners: BTreeSet<_> = tracked.life.owners.iter().map(|name| folded(name)).collect();
    if owners.is_empty() {
        owners.insert(NOBODY.to_owned());
    }
    owners
}

/// Every label of `tracked`.
pub(crate) fn of(tracked: &Tracked) -> BTreeSet<String> {
    let finding = &tracked.finding;
    let mut labels = BTreeSet::from([ANY.to_owned(), rule(&finding.rule)]);
    for handle in owners_of(tracked) {
        // `@acme/payments` is also just `payments`.
        labels.extend(handle.rsplit_once('/').map(|(_, team)| owner(team)));
        labels.insert(owner(&handle));
    }
    if finding.secret.is_some() {
        let fingerprint = finding.fingerprint.parse::<Fingerprint>().ok();
        labels.extend(fingerprint.map(|fingerprint| secret(fingerprint.identity)));
    }
    if let Some(vulnerable) = &finding.package {
        for name in [vulnerable.name.as_str()].into_iter().chain(package_alias(&vulnerable.name)) {
            labels.insert(package(name, None));
            labels.insert(package(name, Some(&vulnerable.version)));
        }
        for known in &vulnerable.advisories {
            labels.insert(advisory(&known.id));
            labels.extend(known.aliases.iter().map(|alias| advisory(alias)));
        }
    }
    labels
}
