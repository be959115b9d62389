//! `pnpm-lock.yaml`, versions 5 to 9.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;
use smith_finding::{Location, Scope};

use super::{locked_spec, registry_of, split_name};
use crate::formats::document::Entries;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// Each name with the reference that it resolved to, or with `{specifier, version}`.
type References = Entries<String, Value>;

/// The file, a package, a snapshot and an importer: each has some of these keys.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Section {
    lockfile_version: Option<String>,
    importers: Entries<String, Section>,
    packages: Entries<Spanned<String>, Section>,
    /// From version 9: a package's dependencies, once for each set of its peers.
    snapshots: Entries<String, Section>,
    name: Option<String>,
    version: Option<String>,
    resolution: Resolution,
    deprecated: Option<String>,
    dependencies: References,
    optional_dependencies: References,
    dev_dependencies: References,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resolution {
    tarball: Option<String>,
    repo: Option<String>,
    directory: Option<String>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    // pnpm 11 puts the packages of its own configuration in a first document.
    let locks: Vec<Section> = document.yaml()?;
    if locks.is_empty() || locks.iter().any(|lock| lock.lockfile_version.is_none()) {
        return Err(FormatError::Invalid("has no `lockfileVersion`"));
    }
    locks.iter().for_each(|lock| read_lock(lock, manifest));
    Ok(())
}

/// `pnpm-workspace.yaml`, which names the members where there is no lockfile to list them.
pub(crate) fn read_workspace(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    #[derive(Deserialize)]
    struct Workspace {
        packages: Option<Vec<String>>,
    }
    let workspaces = document.yaml::<Workspace>()?;
    manifest
        .members
        .extend(workspaces.into_iter().flat_map(|workspace| workspace.packages).flatten());
    Ok(())
}

fn read_lock(lock: &Section, manifest: &mut Manifest) {
    let is_old =
        lock.lockfile_version.as_ref().is_some_and(|version| version.starts_with(['3', '4', '5']));
    let mut packages = Packages { is_old, indexes: HashMap::new() };
    for (key, package) in lock.packages.iter() {
        let release = packages.release(&key.value);
        if packages.indexes.contains_key(&release) {
            continue;
        }
        packages.indexes.insert(release, manifest.dependencies.len());
        let location = Location::line(manifest.path.clone(), key.referenced.line() as u32);
        let entry = entry(release, package, location, manifest);
        manifest.dependencies.push(entry);
    }
    let keyed = lock.packages.iter().map(|(key, package)| (&key.value, package));
    for (key, package) in keyed.chain(lock.snapshots.iter().map(|(key, snapshot)| (key, snapshot)))
    {
        if let Some(&index) = packages.indexes.get(&packages.release(key)) {
            let needs = package.dependencies.iter().chain(&*package.optional_dependencies);
            manifest.dependencies[index].needs.extend(needs.filter_map(|need| packages.find(need)));
        }
    }
    manifest.members.extend(lock.importers.iter().map(|(folder, _)| globset::escape(folder)));
    for project in lock.importers.iter().map(|(_, importer)| importer).chain([lock]) {
        for (references, scope) in [
            (&project.dependencies, Scope::Production),
            (&project.optional_dependencies, Scope::Production),
            (&project.dev_dependencies, Scope::Development),
        ] {
            for index in references.iter().filter_map(|reference| packages.find(reference)) {
                manifest.dependencies[index].mark_direct(scope);
            }
        }
    }
}

fn entry(
    (name, reference): (&str, &str),
    package: &Section,
    location: Location,
    manifest: &mut Manifest,
) -> Dependency {
    let name = package.name.as_deref().unwrap_or(name);
    let tarball = package.resolution.tarball.as_deref().unwrap_or(reference);
    manifest.check_download_url(package.resolution.repo.as_deref().unwrap_or(tarball), &location);
    let spec = match &package.resolution {
        Resolution { directory: Some(_), .. } => VersionSpec::Local,
        Resolution { repo: Some(_), .. } => VersionSpec::External,
        _ => locked_spec(package.version.as_deref().unwrap_or(reference), tarball),
    };
    Dependency {
        direct: Some(false),
        registry: registry_of(name, tarball),
        deprecated: package.deprecated.clone(),
        ..Dependency::new(name, spec, location)
    }
}

/// The entries by name and version, so that a package counts once whatever its peers.
struct Packages<'t> {
    /// Before version 6 a key is `/name/version_peers`, and from then on `name@version(peers)`.
    is_old: bool,
    indexes: HashMap<(&'t str, &'t str), usize>,
}

impl Packages<'_> {
    fn release<'k>(&self, key: &'k str) -> (&'k str, &'k str) {
        let key = key.trim_start_matches('/');
        let split = if self.is_old { key.rsplit_once('/') } else { split_name(key) };
        split.map_or((key, ""), |(name, version)| (name, self.without_peers(version)))
    }

    fn without_peers<'k>(&self, version: &'k str) -> &'k str {
        version.split(if self.is_old { '_' } else { '(' }).next().unwrap_or(version)
    }

    /// A reference is a version of that name or, for an alias, a whole key.
    fn find(&self, (name, reference): &(String, Value)) -> Option<usize> {
        let reference = reference.get("version").unwrap_or(reference).as_str()?;
        let own = self.indexes.get(&(name.as_str(), self.without_peers(reference)));
        own.or_else(|| self.indexes.get(&self.release(reference))).copied()
    }
}
