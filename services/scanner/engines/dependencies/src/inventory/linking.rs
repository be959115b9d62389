//! Joining each declaration to the lockfiles that answer it.

use std::collections::{HashMap, HashSet};

use globset::{GlobBuilder, GlobSet};

use super::{UnreadableManifest, graph};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, ManifestKind, VersionSpec, folders_upward};
use crate::version::Version;

/// Marks what lockfiles account for, and tells lockfiles which of their packages are direct.
pub(super) fn link(manifests: &mut [Manifest], unreadable: &[UnreadableManifest]) {
    let layout = Layout::of(manifests);
    let broken_locks =
        unreadable.iter().filter(|file| file.kind == ManifestKind::Lock && !file.is_standalone);
    let broken_locks: HashSet<_> =
        broken_locks.map(|file| (file.ecosystem, file.path.folder())).collect();
    let mut linked_locks = HashSet::new();
    for index in 0..manifests.len() {
        if manifests[index].kind != ManifestKind::Declaration {
            continue;
        }
        let workspace = layout.workspace_of(&manifests[index]);
        let locks = layout.locks_of(&manifests[index], workspace);
        for &lock in &locks {
            if let Ok([declaration, lock_file]) = manifests.get_disjoint_mut([index, lock]) {
                let place = (lock_file.ecosystem, lock_file.path.folder().to_owned());
                join(declaration, lock_file, &layout.names[lock], layout.overrides.get(&place));
                linked_locks.insert(lock);
            }
        }
        let root = workspace.map(|root| manifests[root].path.clone());
        let declaration = &mut manifests[index];
        let folder = root.as_ref().unwrap_or(&declaration.path).folder();
        declaration.has_lock |=
            !locks.is_empty() || broken_locks.contains(&(declaration.ecosystem, folder));
        declaration.workspace = root;
    }
    mark_workspace_siblings(manifests);
    for (index, lock) in manifests.iter_mut().enumerate() {
        // Once a declaration has named a lockfile's direct packages, the others are transitive.
        if linked_locks.contains(&index) && lock.dependencies.iter().any(Dependency::is_direct) {
            lock.mark_rest_transitive();
        }
        graph::trace(&mut lock.dependencies);
    }
}

/// Where the manifests are, and what they hold. Indexes are those of the manifests.
struct Layout {
    folders: HashMap<(Ecosystem, String), Vec<usize>>,
    /// The canonical names of the packages whose versions each folder forces.
    overrides: HashMap<(Ecosystem, String), HashSet<String>>,
    kinds: Vec<ManifestKind>,
    own_folders: Vec<String>,
    members: Vec<GlobSet>,
    /// For each lockfile, its entries by canonical name.
    names: Vec<HashMap<String, Vec<usize>>>,
    /// For each lockfile, the canonical names of the project's own packages in it.
    local_names: Vec<HashSet<String>>,
}

impl Layout {
    fn of(manifests: &[Manifest]) -> Self {
        let mut folders: HashMap<_, Vec<_>> = HashMap::new();
        let mut overrides: HashMap<_, HashSet<_>> = HashMap::new();
        for (index, manifest) in
            manifests.iter().enumerate().filter(|(_, manifest)| !manifest.is_standalone)
        {
            let (ecosystem, folder) = (manifest.ecosystem, manifest.path.folder());
            let forced = manifest.overrides.iter().map(|name| ecosystem.canonical_name(name));
            overrides.entry((ecosystem, folder.to_owned())).or_default().extend(forced);
            folders.entry((ecosystem, folder.to_owned())).or_default().push(index);
            // Python projects keep their compiled lists one folder down.
            if manifest.kind == ManifestKind::Lock
                && let Some(above) = folder.strip_suffix("requirements")
            {
                let above = above.trim_end_matches('/').to_owned();
                folders.entry((ecosystem, above)).or_default().push(index);
            }
        }

        Self {
            folders,
            overrides,
            kinds: manifests.iter().map(|manifest| manifest.kind).collect(),
            own_folders: manifests
                .iter()
                .map(|manifest| manifest.path.folder().to_owned())
                .collect(),
            members: manifests.iter().map(|manifest| member_globs(&manifest.members)).collect(),
            names: manifests.iter().map(entries_by_name).collect(),
            local_names: manifests.iter().map(local_names).collect(),
        }
    }

    fn in_folder(
        &self,
        ecosystem: Ecosystem,
        folder: &str,
    ) -> impl Iterator<Item = usize> + use<'_> {
        self.folders.get(&(ecosystem, folder.to_owned())).into_iter().flatten().copied()
    }

    /// The nearest file above `declaration` that claims it as a member.
    fn workspace_of(&self, declaration: &Manifest) -> Option<usize> {
        let (ecosystem, own) = (declaration.ecosystem, declaration.path.folder());
        let name = declaration.name.as_ref().map(|name| ecosystem.canonical_name(name));
        folders_upward(own).skip(1).find_map(|folder| {
            let relative = own[folder.len()..].trim_start_matches('/');
            self.in_folder(ecosystem, folder).find(|&index| {
                let locks_it = self.kinds[index] == ManifestKind::Lock
                    && name.as_ref().is_some_and(|name| self.local_names[index].contains(name));
                locks_it || self.members[index].is_match(relative)
            })
        })
    }

    /// The lockfiles beside `declaration`, or else those at the root of its `workspace`.
    fn locks_of(&self, declaration: &Manifest, workspace: Option<usize>) -> Vec<usize> {
        let beside = self.locks_in(declaration.ecosystem, declaration.path.folder());
        match workspace {
            Some(root) if beside.is_empty() => {
                self.locks_in(declaration.ecosystem, &self.own_folders[root])
            }
            _ => beside,
        }
    }

    fn locks_in(&self, ecosystem: Ecosystem, folder: &str) -> Vec<usize> {
        self.in_folder(ecosystem, folder)
            .filter(|&index| self.kinds[index] == ManifestKind::Lock)
            .collect()
    }
}

fn local_names(manifest: &Manifest) -> HashSet<String> {
    manifest
        .dependencies
        .iter()
        .filter(|dependency| dependency.spec == VersionSpec::Local)
        .map(|dependency| manifest.ecosystem.canonical_name(&dependency.name))
        .collect()
}

fn member_globs(patterns: &[String]) -> GlobSet {
    let globs = patterns.iter().filter_map(|pattern| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        GlobBuilder::new(pattern).literal_separator(true).build().ok()
    });
    GlobSet::new(globs).unwrap_or_default()
}

fn entries_by_name(manifest: &Manifest) -> HashMap<String, Vec<usize>> {
    let mut names: HashMap<_, Vec<_>> = HashMap::new();
    if manifest.kind == ManifestKind::Lock {
        for (index, entry) in manifest.dependencies.iter().enumerate() {
            names.entry(manifest.ecosystem.canonical_name(&entry.name)).or_default().push(index);
        }
    }
    names
}

fn join(
    declaration: &mut Manifest,
    lock: &mut Manifest,
    names: &HashMap<String, Vec<usize>>,
    overrides: Option<&HashSet<String>>,
) {
    let ecosystem = declaration.ecosystem;
    for declared in &mut declaration.dependencies {
        let name = ecosystem.canonical_name(&declared.name);
        let is_forced = overrides.is_some_and(|names| names.contains(&name));
        for &index in names.get(&name).into_iter().flatten() {
            let entry = &mut lock.dependencies[index];
            if entry.spec == VersionSpec::Local {
                declared.spec = VersionSpec::Local;
            }
            if !is_forced && contradicts(ecosystem, declared, entry) {
                continue;
            }
            declared.locked = true;
            if entry.direct != Some(false) && satisfies(entry, declared) {
                match declared.scope {
                    Some(scope) => entry.mark_direct(scope),
                    None => entry.direct = Some(true),
                }
            }
        }
    }
}

/// A lockfile that holds another version than the declared one is out of date.
fn contradicts(ecosystem: Ecosystem, declared: &Dependency, entry: &Dependency) -> bool {
    match (&declared.spec, &entry.spec) {
        (VersionSpec::Pinned(wanted), VersionSpec::Pinned(held)) => {
            !entry.requested_ranges.contains(wanted)
                && Version::parse(ecosystem, wanted) != Version::parse(ecosystem, held)
        }
        (VersionSpec::Pinned(_), VersionSpec::Range(_) | VersionSpec::Wildcard(_)) => true,
        _ => false,
    }
}

fn satisfies(entry: &Dependency, declared: &Dependency) -> bool {
    match &declared.spec {
        VersionSpec::Pinned(range) | VersionSpec::Range(range) | VersionSpec::Wildcard(range) => {
            entry.requested_ranges.is_empty() || entry.requested_ranges.contains(range)
        }
        VersionSpec::Local | VersionSpec::External => true,
    }
}

/// Members of a workspace ask for each other by name and range, as if from a registry.
fn mark_workspace_siblings(manifests: &mut [Manifest]) {
    let mut own_versions: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
    for manifest in manifests.iter() {
        let siblings = own_versions.entry(workspace_key(manifest)).or_default();
        if let Some(name) = &manifest.name {
            let versions = siblings.entry(manifest.ecosystem.canonical_name(name)).or_default();
            versions.push(manifest.version.clone());
        }
    }
    for manifest in
        manifests.iter_mut().filter(|manifest| manifest.kind == ManifestKind::Declaration)
    {
        let (ecosystem, siblings) = (manifest.ecosystem, &own_versions[&workspace_key(manifest)]);
        for declared in manifest.dependencies.iter_mut().filter(|declared| !declared.locked) {
            let is_own = Some(&declared.name) == manifest.name.as_ref();
            let is_own_older_release = is_own && matches!(declared.spec, VersionSpec::Pinned(_));
            let Some(versions) = siblings.get(&ecosystem.canonical_name(&declared.name)) else {
                continue;
            };
            // A pin to a version that the sibling does not have is served by a registry.
            let fits = versions.iter().any(|own| match (own, &declared.spec) {
                (Some(own), VersionSpec::Pinned(wanted)) => own == wanted,
                _ => true,
            });
            if fits && !is_own_older_release {
                declared.spec = VersionSpec::Local;
            }
        }
    }
}

/// What the members of one workspace have in common: the ecosystem and the root's folder.
fn workspace_key(manifest: &Manifest) -> (Ecosystem, String) {
    let root = manifest.workspace.as_ref().unwrap_or(&manifest.path);
    // A Maven reactor's modules need not sit under their aggregator.
    let folder = if manifest.ecosystem == Ecosystem::Maven { "" } else { root.folder() };
    (manifest.ecosystem, folder.to_owned())
}
