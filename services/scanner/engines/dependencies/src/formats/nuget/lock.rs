//! `packages.lock.json`, which lists the packages of each target framework.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::formats::document::{Entries, Text};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

#[derive(Deserialize)]
struct Lock<'t> {
    #[serde(borrow)]
    dependencies: Entries<IgnoredAny, Entries<Text<'t>, Locked>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Locked {
    #[serde(rename = "type")]
    kind: String,
    resolved: Option<String>,
    dependencies: Entries<String, IgnoredAny>,
}

/// Projects that share a folder each have a `packages.{project}.lock.json`.
pub(crate) fn matches_name(name: &str) -> bool {
    name.starts_with("packages.") && name.ends_with(".lock.json")
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let lock: Lock<'_> = document.json()?;
    for (_, packages) in lock.dependencies.iter() {
        let names = packages.iter().map(|(name, _)| name.to_ascii_lowercase());
        let indexes: HashMap<_, _> = names.zip(manifest.dependencies.len()..).collect();
        for (name, package) in packages.iter() {
            let is_project = package.kind.eq_ignore_ascii_case("project");
            let spec = match &package.resolved {
                _ if is_project => VersionSpec::Local,
                Some(version) => VersionSpec::Pinned(version.clone()),
                None => return Err(document.error(name, "a package has no resolved version")),
            };
            let needs = package.dependencies.iter().map(|(name, _)| name.to_ascii_lowercase());
            manifest.dependencies.push(Dependency {
                direct: Some(is_project || package.kind.eq_ignore_ascii_case("direct")),
                needs: needs.filter_map(|name| indexes.get(&name).copied()).collect(),
                ..Dependency::new(&**name, spec, document.locate(name))
            });
        }
    }
    Ok(())
}
