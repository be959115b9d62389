//! Deno's `deno.lock` and `deno.json`, which hold packages of npm and of JSR.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use smith_finding::{Gap, counted};

use super::{spec, split_name};
use crate::Ecosystem;
use crate::formats::document::{Entries, Text};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// What versions 4 and 5 have at the top, and version 3 under `packages`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Lock<'t> {
    specifiers: HashMap<String, String>,
    #[serde(borrow)]
    npm: Entries<Text<'t>, Value>,
    jsr: Entries<Text<'t>, IgnoredAny>,
    remote: Entries<Text<'t>, IgnoredAny>,
    packages: Option<Box<Lock<'t>>>,
    workspace: Value,
}

/// Version 2, which has only npm's packages.
#[derive(Deserialize)]
struct LockV2<'t> {
    #[serde(borrow)]
    npm: PackagesV2<'t>,
}

#[derive(Deserialize)]
struct PackagesV2<'t> {
    #[serde(borrow)]
    packages: Entries<Text<'t>, Value>,
}

pub(crate) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let mut whole: Lock<'_> = document.json()?;
    if whole.npm.iter().any(|(key, _)| &**key == "packages") {
        whole.npm = document.json::<LockV2<'_>>()?.npm.packages;
    }
    let lock = whole.packages.as_deref().unwrap_or(&whole);
    let mut indexes = HashMap::new();
    for (key, _) in lock.npm.iter() {
        let package = locked(document, key)?;
        // A need is a bare name where the file has only one version of it.
        indexes.insert(package.name.clone(), manifest.dependencies.len());
        indexes.insert(key.to_string(), manifest.add(package));
    }
    for (index, (_, facts)) in lock.npm.iter().enumerate() {
        let needs =
            ["dependencies", "optionalDependencies"].map(|list| texts(&facts[list])).concat();
        let keys =
            needs.iter().map(|need| need.split_once("@npm:").map_or(*need, |(_, real)| real));
        manifest.dependencies[index].needs.extend(keys.filter_map(|key| indexes.get(key)));
    }
    for specifier in asked_for(&whole.workspace) {
        let Some(resolved) = lock.specifiers.get(specifier) else { continue };
        let Some(asked) = specifier.strip_prefix("npm:") else { continue };
        let name = split_name(asked).map_or(asked, |(name, _)| name);
        let key = resolved.strip_prefix("npm:").map_or(format!("{name}@{resolved}"), str::to_owned);
        if let Some(&index) = indexes.get(&key) {
            manifest.dependencies[index].direct = Some(true);
        }
    }
    for (key, _) in lock.jsr.iter() {
        manifest.part(Ecosystem::Jsr).add(locked(document, key)?);
    }
    for (address, _) in whole.remote.iter() {
        manifest.check_download_url(address, &document.locate(address));
    }
    manifest.gaps.extend(remote_modules_gap(document, whole.remote.len()));
    Ok(())
}

/// Reads `name@version`, after which `_` brings in the peers that it was resolved with.
fn locked(document: &Document<'_>, key: &str) -> Result<Dependency, FormatError> {
    let (name, rest) = split_name(key).ok_or_else(|| document.error(key, "no `name@version`"))?;
    let version = rest.split('_').next().unwrap_or_default();
    Ok(Dependency::new(name, VersionSpec::Pinned(version.to_owned()), document.locate(key)))
}

/// The specifiers of the workspace's root and of its members.
fn asked_for(workspace: &Value) -> Vec<&str> {
    let members = workspace["members"].as_object().into_iter().flat_map(|members| members.values());
    let lists = members
        .chain([workspace])
        .flat_map(|project| [&project["dependencies"], &project["packageJson"]["dependencies"]]);
    lists.flat_map(texts).collect()
}

/// The strings in a list, or the values of a map.
fn texts(collection: &Value) -> Vec<&str> {
    let values = collection.as_object().into_iter().flat_map(|map| map.values());
    values.chain(collection.as_array().into_iter().flatten()).filter_map(Value::as_str).collect()
}

fn remote_modules_gap(document: &Document<'_>, modules: usize) -> Option<Gap> {
    let reason = format!("{} imported by address not audited", counted(modules, "module"));
    (modules > 0).then(|| Gap::new(&document.path, reason))
}

/// The file may have comments, so its specifiers are picked from among its strings.
pub(crate) fn read_imports(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if document.files.upward(&document.path, "deno.lock").next().is_some() {
        return Ok(());
    }
    let lines = document.text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut addresses = 0;
    for string in lines.flat_map(|line| line.split('"').skip(1).step_by(2)) {
        let (ecosystem, target) = match string.split_once(':') {
            Some(("npm", target)) => (Ecosystem::Npm, target),
            Some(("jsr", target)) => (Ecosystem::Jsr, target),
            Some(("http" | "https", rest)) => {
                addresses += usize::from(rest.contains('@'));
                continue;
            }
            _ => continue,
        };
        let target = target.trim_start_matches('/');
        let (name, rest) = split_name(target).unwrap_or((target, ""));
        let range = rest.split('/').next().unwrap_or_default();
        let spec = match spec(range) {
            VersionSpec::Wildcard(range) => VersionSpec::Range(range),
            spec => spec,
        };
        let dependency = Dependency::new(name, spec, document.locate(string));
        manifest.part(ecosystem).add(Dependency { direct: Some(true), ..dependency });
    }
    manifest.gaps.extend(remote_modules_gap(document, addresses));
    manifest.note_missing_lockfile();
    Ok(())
}
