//! Python's requirements files, project files and lockfiles.

mod constraints;
pub(super) mod lock;
pub(super) mod pipenv;
pub(super) mod pyproject;
pub(super) mod requirements;
pub(super) mod script;
pub(super) mod setuptools;

use smith_finding::{Location, Scope};

use crate::Ecosystem;
use crate::formats::toml_node::Node;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

/// Reads a PEP 508 requirement such as `name[extra]>=1; marker` or `name @ url`.
pub(super) fn requirement(
    text: &str,
    location: Location,
    manifest: &mut Manifest,
) -> Option<Dependency> {
    let name = requirement_name(text.trim());
    let rest = &text.trim()[name.len()..];
    let rest = rest.trim_start();
    let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
    let constraint = rest.split(';').next()?.trim().trim_matches(['(', ')']).trim();
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let spec = if let Some(url) = constraint.strip_prefix('@') {
        manifest.check_download_url(url, &location);
        spec_of_address(url.trim())
    } else if constraint.is_empty() || constraint.starts_with(['=', '<', '>', '!', '~']) {
        spec_of_specifiers(constraint)
    } else {
        return None;
    };
    let requirement = Some(text.trim().to_owned());
    Some(Dependency { requirement, ..Dependency::new(name, spec, location) })
}

/// The name with which `requirement` starts.
pub(crate) fn requirement_name(requirement: &str) -> &str {
    let mut pieces =
        requirement.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | '.'));
    pieces.next().unwrap_or_default()
}

/// What a table with a `git`, `url`, `path` or `workspace` key stands for, if it has one.
pub(super) fn spec_of_source(
    source: Node<'_>,
    location: &Location,
    manifest: &mut Manifest,
) -> Option<VersionSpec> {
    if let Some(address) = source.get("git").or(source.get("url")).or(source.get("file")).text() {
        manifest.check_download_url(address, location);
        return Some(spec_of_address(address));
    }
    source.get("path").or(source.get("workspace")).exists().then_some(VersionSpec::Local)
}

pub(super) fn spec_of_address(address: &str) -> VersionSpec {
    let remote =
        address.contains("://") && !address.contains("file://") || address.starts_with("git");
    if remote { VersionSpec::External } else { VersionSpec::Local }
}

/// Specifiers pin a version when one of them is `==` or `===` with no `*`.
pub(super) fn spec_of_specifiers(specifiers: &str) -> VersionSpec {
    let exact = specifiers.split(',').filter_map(|clause| clause.trim().strip_prefix("=="));
    let mut versions = exact.map(|version| version.trim_start_matches('=').trim());
    match versions.find(|version| Version::parse(Ecosystem::PyPi, version).is_some()) {
        Some(version) => VersionSpec::Pinned(version.to_owned()),
        None => VersionSpec::Range(specifiers.to_owned()),
    }
}

/// The scope that the name of a file, group or extra suggests, if it suggests development.
fn development_by_name(name: &str) -> Option<Scope> {
    const WORDS: [&str; 11] = [
        "ci",
        "dev",
        "develop",
        "development",
        "doc",
        "docs",
        "lint",
        "test",
        "testing",
        "tests",
        "typing",
    ];
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| WORDS.contains(&word)).then_some(Scope::Development)
}
