//! The packages of all manifests as one list, each once.

use std::collections::BTreeMap;

use smith_finding::{Component, Scope};

use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, Placement, VersionSpec};

/// What makes two dependencies one component.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    ecosystem: Ecosystem,
    canonical_name: String,
    version: Option<String>,
}

/// Every package that is not the project's own, by ecosystem, name and version.
pub(crate) fn components(manifests: &[Manifest]) -> Vec<Component> {
    let mut copies: BTreeMap<Key, Vec<(&Manifest, &Dependency)>> = BTreeMap::new();
    for manifest in manifests {
        for dependency in &manifest.dependencies {
            if let Some(key) = key(manifest, dependency) {
                copies.entry(key).or_default().push((manifest, dependency));
            }
        }
    }
    let keys: Vec<_> = copies.keys().collect();
    copies.iter().map(|(key, copies)| component(key, copies, &keys)).collect()
}

fn key(manifest: &Manifest, dependency: &Dependency) -> Option<Key> {
    let version = match &dependency.spec {
        _ if dependency.locked => return None,
        VersionSpec::Local => return None,
        VersionSpec::Pinned(version) => Some(version.clone()),
        VersionSpec::Range(_) | VersionSpec::Wildcard(_) | VersionSpec::External => None,
    };
    let ecosystem = manifest.ecosystem;
    Some(Key { ecosystem, canonical_name: ecosystem.canonical_name(&dependency.name), version })
}

fn component(own: &Key, copies: &[(&Manifest, &Dependency)], keys: &[&Key]) -> Component {
    let (mut locations, mut needs) = (Vec::new(), Vec::new());
    let (mut direct, mut scopes) = (None, Vec::new());
    for &(manifest, dependency) in copies {
        locations.push(dependency.location.clone());
        direct = direct.max(dependency.direct);
        let ships = manifest.placement == Placement::Project;
        scopes.push(if ships { dependency.scope } else { Some(Scope::Development) });
        let needed = dependency.needs.iter().map(|&index| &manifest.dependencies[index]);
        let needed = needed.filter_map(|needed| key(manifest, needed)).filter(|key| key != own);
        needs.extend(needed.filter_map(|key| keys.binary_search(&&key).ok()));
    }
    locations.dedup_by(|later, earlier| later.path == earlier.path);
    needs.sort_unstable();
    needs.dedup();
    // It is only for development if every copy is known to be.
    let by_reach = [Some(Scope::Production), None, Some(Scope::Development)];
    Component {
        ecosystem: own.ecosystem.to_string(),
        name: copies[0].1.name.clone(),
        version: own.version.clone(),
        direct,
        scope: by_reach.into_iter().find(|scope| scopes.contains(scope)).flatten(),
        locations,
        needs,
    }
}
