//! `pubspec.yaml` and `pubspec.lock`.

use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;
use smith_finding::Scope;

use super::document::Entries;
use super::{Document, FormatError};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pubspec {
    name: Option<String>,
    workspace: Option<Vec<String>>,
    dependencies: Entries<Spanned<String>, Value>,
    dev_dependencies: Entries<Spanned<String>, Value>,
    dependency_overrides: Entries<String, Value>,
}

#[derive(Deserialize)]
struct Lock {
    #[serde(default)]
    packages: Entries<Spanned<String>, Package>,
}

#[derive(Deserialize)]
struct Package {
    /// Such as `direct main` or `transitive`.
    #[serde(default)]
    dependency: String,
    #[serde(default)]
    description: Value,
    source: String,
    version: String,
}

pub(super) fn read_pubspec(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let Some(pubspec) = document.yaml::<Pubspec>()?.pop() else { return Ok(()) };
    manifest.name = pubspec.name;
    manifest.members = pubspec.workspace.unwrap_or_default();
    manifest.overrides.extend(pubspec.dependency_overrides.iter().map(|(name, _)| name.clone()));
    for (table, scope) in
        [(pubspec.dependencies, Scope::Production), (pubspec.dev_dependencies, Scope::Development)]
    {
        for (name, source) in table.iter() {
            let dependency =
                Dependency::new(&name.value, requested_spec(source), document.place_of(name));
            manifest.add(dependency.declared(scope));
        }
    }
    Ok(())
}

fn requested_spec(source: &Value) -> VersionSpec {
    if source.get("path").or(source.get("sdk")).is_some() {
        return VersionSpec::Local;
    }
    if source.get("git").is_some() {
        return VersionSpec::External;
    }
    let range = source.as_str().or(source["version"].as_str()).unwrap_or("any").to_owned();
    match Version::parse(Ecosystem::Pub, &range) {
        Some(_) => VersionSpec::Pinned(range),
        None => VersionSpec::Range(range),
    }
}

pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let lock: Lock = document.yaml()?.pop().ok_or(FormatError::Invalid("is empty"))?;
    for (name, package) in lock.packages.iter() {
        let location = document.place_of(name);
        manifest
            .check_download_url(package.description["url"].as_str().unwrap_or_default(), &location);
        let spec = match package.source.as_str() {
            "hosted" => VersionSpec::Pinned(package.version.clone()),
            "git" => VersionSpec::External,
            _ => VersionSpec::Local,
        };
        let dependency = Dependency::new(&name.value, spec, location);
        manifest.add(match package.dependency.as_str() {
            "direct main" => dependency.declared(Scope::Production),
            "direct dev" => dependency.declared(Scope::Development),
            // A workspace's lockfile calls transitive what only its members ask for.
            _ => dependency,
        });
    }
    Ok(())
}
