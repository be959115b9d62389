//! `composer.json` and `composer.lock`.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use smith_finding::Scope;

use super::document::{Entries, Text};
use super::{Document, FormatError};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Lock<'t> {
    #[serde(borrow)]
    packages: Vec<Package<'t>>,
    packages_dev: Option<Vec<Package<'t>>>,
}

/// The project's own file, or an entry of its lockfile.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Package<'t> {
    #[serde(borrow)]
    name: Text<'t>,
    version: String,
    require: Entries<Text<'t>, String>,
    require_dev: Entries<Text<'t>, String>,
    replace: Entries<Text<'t>, IgnoredAny>,
    provide: Entries<Text<'t>, IgnoredAny>,
    dist: Value,
    /// `true`, or the name of its successor.
    abandoned: Value,
}

pub(super) fn read_manifest(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let project: Package<'_> = document.json()?;
    manifest.name = Some(project.name.to_string());
    for (table, scope) in
        [(&project.require, Scope::Production), (&project.require_dev, Scope::Development)]
    {
        // A name with no vendor, such as `php` or `ext-json`, is part of the platform.
        for (name, range) in table.iter().filter(|(name, _)| name.contains('/')) {
            let spec = match range.trim() {
                "*" => VersionSpec::Wildcard(range.clone()),
                "self.version" => VersionSpec::Local,
                exact if !exact.contains([' ', '*', '|', ',']) && is_version(exact) => {
                    VersionSpec::Pinned(exact.into())
                }
                _ => VersionSpec::Range(range.clone()),
            };
            manifest
                .dependencies
                .push(Dependency::new(&**name, spec, document.locate(name)).declared(scope));
        }
    }
    Ok(())
}

pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let lock: Lock<'_> = document.json()?;
    let tools = lock.packages_dev.iter().flatten().map(|package| (package, Scope::Development));
    let packages: Vec<_> =
        lock.packages.iter().map(|package| (package, Scope::Production)).chain(tools).collect();
    let names = packages.iter().map(|(package, _)| package.name.to_ascii_lowercase());
    let indexes: HashMap<_, _> = names.zip(0..).collect();
    for &(package, scope) in &packages {
        let location = document.locate(&package.name);
        manifest.check_download_url(package.dist["url"].as_str().unwrap_or_default(), &location);
        let spec = match package.dist["type"].as_str() {
            Some("path") => VersionSpec::Local,
            _ if is_version(&package.version) => VersionSpec::Pinned(package.version.clone()),
            _ => VersionSpec::External,
        };
        let needs =
            package.require.iter().filter_map(|(name, _)| indexes.get(&name.to_ascii_lowercase()));
        manifest.dependencies.push(Dependency {
            scope: Some(scope),
            needs: needs.copied().collect(),
            deprecated: match &package.abandoned {
                Value::Bool(true) => Some("abandoned".to_owned()),
                Value::String(successor) => Some(format!("abandoned in favour of {successor}")),
                _ => None,
            },
            ..Dependency::new(&*package.name, spec, location)
        });
    }
    let stand_ins =
        packages.iter().flat_map(|(package, _)| package.replace.iter().chain(&*package.provide));
    for (name, _) in stand_ins.filter(|(name, _)| !indexes.contains_key(&name.to_ascii_lowercase()))
    {
        manifest.dependencies.push(Dependency::new(
            &**name,
            VersionSpec::Local,
            document.locate(name),
        ));
    }
    Ok(())
}

fn is_version(text: &str) -> bool {
    Version::parse(Ecosystem::Packagist, text).is_some()
}
