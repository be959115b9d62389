//! npm, Yarn and pnpm, which share their names and version specifiers.

pub(super) mod bun;
pub(super) mod deno;
pub(super) mod npmrc;
pub(super) mod package_json;
pub(super) mod package_lock;
pub(super) mod pnpm;
pub(super) mod yarn;

use crate::Ecosystem;
use crate::manifest::VersionSpec;
use crate::version::Version;

/// Splits `name@rest`, where the name may start with `@`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.char_indices().skip(1).find(|&(_, character)| character == '@')?;
    Some((&text[..at], &text[at + 1..]))
}

/// The real name and specifier behind `"alias": "npm:name@specifier"`.
fn unalias<'t>(name: &'t str, specifier: &'t str) -> (&'t str, &'t str) {
    let Some(target) = specifier.strip_prefix("npm:") else { return (name, specifier) };
    split_name(target).unwrap_or((name, target))
}

/// What a specifier, or a lockfile's version, stands for.
fn spec(specifier: &str) -> VersionSpec {
    const LOCAL: [&str; 8] = ["file:", "link:", "portal:", "workspace:", "./", "../", "/", "~/"];
    let specifier = specifier.trim();
    let bare = specifier.trim_start_matches(['=', 'v']);
    let numbers = bare.split(['-', '+']).next().unwrap_or_default();
    if LOCAL.iter().any(|prefix| specifier.starts_with(prefix)) || matches!(specifier, "." | "..") {
        VersionSpec::Local
    } else if matches!(specifier, "" | "*" | "x" | "X" | "latest") {
        VersionSpec::Wildcard(specifier.to_owned())
    } else if specifier.contains(['/', ':']) && !specifier.starts_with("catalog:") {
        VersionSpec::External
    } else if numbers.split('.').count() == 3 && Version::parse(Ecosystem::Npm, bare).is_some() {
        VersionSpec::Pinned(bare.to_owned())
    } else {
        VersionSpec::Range(specifier.to_owned())
    }
}

/// What a lockfile entry with this `version`, downloaded from `resolved`, stands for.
fn locked_spec(version: &str, resolved: &str) -> VersionSpec {
    let from_git = resolved.starts_with("git")
        || resolved.starts_with("ssh:")
        || ["/tar.gz/", ".git#", "/archive/"].iter().any(|mark| resolved.contains(mark));
    match spec(resolved) {
        // A registry's tarball is still that release when it is kept in the repository.
        VersionSpec::Local if !resolved.contains(".tgz") => VersionSpec::Local,
        _ if from_git && !resolved.contains("/-/") => VersionSpec::External,
        _ => spec(version),
    }
}

/// The registry's address in a tarball's: `{registry}/{name}/-/{file}`.
fn registry_of(name: &str, resolved: &str) -> Option<String> {
    let (package, _file) = resolved.split_once("/-/")?;
    package.strip_suffix(name).map(str::to_owned)
}
