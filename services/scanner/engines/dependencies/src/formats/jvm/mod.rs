//! Maven and Gradle, which share their coordinates and versions.

pub(super) mod gradle;
pub(super) mod maven;
mod model;
mod pom;
pub(super) mod store;

use super::properties::exact_interval;
use crate::manifest::VersionSpec;

fn spec(version: &str) -> VersionSpec {
    let is_open =
        version.is_empty() || version.contains(['$', '[', '(', ',']) || version.ends_with('+');
    match exact_interval(version) {
        Some(exact) if !exact.contains('$') => VersionSpec::Pinned(exact.to_owned()),
        _ if matches!(version, "LATEST" | "RELEASE" | "+") || version.starts_with("latest.") => {
            VersionSpec::Wildcard(version.to_owned())
        }
        _ if is_open => VersionSpec::Range(version.to_owned()),
        _ => VersionSpec::Pinned(version.trim_end_matches('!').to_owned()),
    }
}
