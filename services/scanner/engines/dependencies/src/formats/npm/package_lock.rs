//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use smith_finding::Scope;

use super::{locked_spec, registry_of, unalias};
use crate::formats::document::{Entries, Text};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec, folders_upward};

type Names<'t> = Entries<Text<'t>, IgnoredAny>;

/// Versions 2 and 3: a flat map from install folder to package.
#[derive(Deserialize)]
struct FlatLock<'t> {
    #[serde(borrow)]
    packages: Option<Entries<Text<'t>, Installed<'t>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Installed<'t> {
    /// Present where it differs from the folder's name, as for an alias.
    #[serde(borrow)]
    name: Option<Text<'t>>,
    version: Option<Text<'t>>,
    /// Some versions of npm write `false`.
    resolved: Value,
    link: bool,
    dev: bool,
    deprecated: Value,
    dependencies: Names<'t>,
    optional_dependencies: Names<'t>,
    peer_dependencies: Names<'t>,
    dev_dependencies: Names<'t>,
}

/// Version 1: packages nested as their folders are.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nested<'t> {
    lockfile_version: Option<IgnoredAny>,
    #[serde(borrow)]
    version: Text<'t>,
    resolved: Value,
    dev: bool,
    requires: Value,
    dependencies: Entries<Text<'t>, Nested<'t>>,
}

/// Packages by the folder that they are installed in, with the names that they need.
#[derive(Default)]
struct Folders<'t> {
    indexes: HashMap<String, usize>,
    needs: Vec<(String, Vec<&'t str>)>,
}

impl<'t> Folders<'t> {
    fn add(&mut self, folder: String, needs: Vec<&'t str>) {
        self.indexes.insert(folder.clone(), self.needs.len());
        self.needs.push((folder, needs));
    }

    /// Node looks for a package in the `node_modules` of each folder upward.
    fn resolve(&self, from: &str, name: &str) -> Option<usize> {
        folders_upward(from)
            .find_map(|folder| self.indexes.get(&installed_in(folder, name)))
            .copied()
    }

    fn connect(&self, dependencies: &mut [Dependency]) {
        for (dependency, (folder, names)) in dependencies.iter_mut().zip(&self.needs) {
            dependency.needs = names.iter().filter_map(|name| self.resolve(folder, name)).collect();
        }
    }
}

fn installed_in(folder: &str, name: &str) -> String {
    [folder, if folder.is_empty() { "node_modules/" } else { "/node_modules/" }, name].concat()
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    if let Some(packages) = document.json::<FlatLock<'_>>()?.packages {
        read_flat(document, &packages, manifest);
        return Ok(());
    }
    let root: Nested<'_> = document.json()?;
    if root.lockfile_version.is_none() && root.dependencies.is_empty() {
        return Err(FormatError::Invalid("has neither `lockfileVersion` nor any packages"));
    }
    let mut folders = Folders::default();
    read_nested(document, &root, "", &mut folders, manifest);
    folders.connect(&mut manifest.dependencies);
    Ok(())
}

fn read_flat(document: &Document<'_>, packages: &[(Text<'_>, Installed<'_>)], lock: &mut Manifest) {
    let mut folders = Folders::default();
    let mut projects = Vec::new();
    let lists_project = packages.iter().any(|(folder, _)| folder.is_empty());
    for (folder, package) in packages {
        let groups =
            [&package.dependencies, &package.optional_dependencies, &package.peer_dependencies];
        let needs: Vec<&str> =
            groups.iter().flat_map(|group| group.iter().map(|(name, _)| &**name)).collect();
        let Some((_, folder_name)) = folder.rsplit_once("node_modules/") else {
            let tools = package.dev_dependencies.iter().map(|(name, _)| &**name);
            projects.extend(needs.into_iter().chain(tools).map(|name| (&**folder, name)));
            lock.members.push(globset::escape(folder));
            continue;
        };
        let name = package.name.as_deref().unwrap_or(folder_name);
        let version = package.version.as_deref().unwrap_or_default();
        let mut entry =
            entry(document, lock, folder, (name, version), &package.resolved, package.dev);
        if package.link {
            entry.spec = VersionSpec::Local;
        }
        entry.deprecated = package.deprecated.as_str().map(str::to_owned);
        entry.direct = lists_project.then_some(false);
        lock.dependencies.push(entry);
        folders.add(folder.to_string(), needs);
    }
    folders.connect(&mut lock.dependencies);
    for index in projects.iter().filter_map(|(folder, name)| folders.resolve(folder, name)) {
        lock.dependencies[index].direct = Some(true);
    }
}

fn read_nested<'t>(
    document: &Document<'_>,
    parent: &'t Nested<'_>,
    parent_folder: &str,
    folders: &mut Folders<'t>,
    lock: &mut Manifest,
) {
    for (key, package) in parent.dependencies.iter() {
        let release = unalias(key, &package.version);
        let mut entry = entry(document, lock, key, release, &package.resolved, package.dev);
        // A top-level entry may be direct or hoisted; only package.json tells.
        entry.direct = (!parent_folder.is_empty()).then_some(false);
        lock.dependencies.push(entry);
        let folder = installed_in(parent_folder, key);
        let needs = package.requires.as_object().into_iter().flat_map(|names| names.keys());
        folders.add(folder.clone(), needs.map(String::as_str).collect());
        read_nested(document, package, &folder, folders, lock);
    }
}

fn entry(
    document: &Document<'_>,
    lock: &mut Manifest,
    key: &str,
    (name, version): (&str, &str),
    resolved: &Value,
    dev: bool,
) -> Dependency {
    let location = document.locate(key);
    let resolved = resolved.as_str().unwrap_or(version);
    lock.check_download_url(resolved, &location);
    Dependency {
        scope: Some(if dev { Scope::Development } else { Scope::Production }),
        registry: registry_of(name, resolved),
        ..Dependency::new(name, locked_spec(version, resolved), location)
    }
}
