//! What a Maven project depends on, worked out from poms as Maven would, and without running it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use smith_finding::{Gap, Scope, counted};

use super::model::{Management, Model, Reactor};
use super::pom::{Artifact, Pom, listed, sections, without_entities};
use super::spec;
use super::store::Coordinates;
use crate::formats::{Document, Files, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// Several times what the largest applications have.
const MAX_PACKAGES: usize = 5000;
const MAX_NAMED: usize = 3;

/// A dependency whose own pom is still to be read.
struct Unexplored {
    index: usize,
    /// What it, and those through which it arrives, must not bring.
    exclusions: Vec<String>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let (document, files) = (&without_entities(document), document.files);
    let xml = document.xml()?;
    for repository in sections(xml.root()).flat_map(|section| listed(section, "repositories")) {
        for url in repository.children_named("url") {
            manifest.check_download_url(&url.text(), &document.at(url.offset()));
        }
    }
    let model = Arc::new(Model::of(Arc::new(Pom::of(xml.root(), document)), files)?);
    manifest.name = Some(model.name());
    manifest.version = Some(model.expand("${project.version}")).filter(|text| !text.contains('$'));
    let management = Management::of(model.clone(), files);
    let direct = add_direct(&model, &management, document, manifest);
    let mut missing = management.missing.clone();
    if files.poms.has_folders() && !direct.is_empty() {
        missing.extend(add_transitive(direct, &management, files, manifest));
        // What is lacking is named below, which says more than that there is no lockfile.
        manifest.has_lock = true;
    }
    if !missing.is_empty() && !manifest.dependencies.is_empty() {
        let named: Vec<_> = missing.iter().take(MAX_NAMED).map(ToString::to_string).collect();
        let reason = format!(
            "no local or configured Maven repository gave {}, such as {}",
            counted(missing.len(), "pom"),
            named.join(", ")
        );
        manifest.gaps.push(Gap::new(&document.path, reason));
    }
    Ok(())
}

fn add_direct(
    model: &Model,
    management: &Management,
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> VecDeque<Unexplored> {
    let mut added = VecDeque::new();
    for (name, artifact) in model.dependencies() {
        let managed = management.entries(&name);
        let entry = managed.as_ref().map(|(manager, entries)| (*manager, entries[0]));
        let scope = artifact.scope.as_ref().or(entry.and_then(|(_, entry)| entry.scope.as_ref()));
        let is_test = scope.is_some_and(|scope| scope == "test");
        let scope = if is_test { Scope::Development } else { Scope::Production };
        let exclusions: Vec<_> =
            [(model, artifact)].into_iter().chain(entry).flat_map(excluded_by).collect();
        let (manager, versioned) =
            managed.filter(|_| artifact.version.is_none()).unwrap_or((model, vec![artifact]));
        for (version, set_at) in versioned.into_iter().flat_map(|entry| manager.versions(entry)) {
            // A published pom is no place for a finding.
            let mut places = [set_at, artifact.location.clone()].into_iter();
            let location = places.find(|place| document.files.tree.contains(&place.path));
            let spec =
                if name.contains('$') { VersionSpec::Range(version) } else { spec(&version) };
            let dependency = Dependency::new(&name, spec, location.unwrap_or(document.at(0)));
            let index = manifest.add(dependency.declared(scope));
            added.push_back(Unexplored { index, exclusions: exclusions.clone() });
        }
    }
    added
}

/// Adds what the `pending` dependencies bring, and returns the poms that could not be had.
///
/// As in Maven, the nearest request for a package wins, and the project's management overrides it.
fn add_transitive(
    mut pending: VecDeque<Unexplored>,
    management: &Management,
    files: &Files<'_>,
    manifest: &mut Manifest,
) -> BTreeSet<Coordinates> {
    let reactor = files.overview(Reactor::gather);
    let names = manifest.dependencies.iter().map(|dependency| dependency.name.clone());
    let mut indexes: HashMap<String, usize> = names.zip(0..).collect();
    let mut missing = BTreeSet::new();
    while let Some(Unexplored { index, exclusions }) = pending.pop_front() {
        let Dependency { name, spec: VersionSpec::Pinned(version), location, .. } =
            manifest.dependencies[index].clone()
        else {
            continue;
        };
        // A module of the tree is audited through its own pom.
        if reactor.0.get(&name).is_some_and(|module| module.expand("${project.version}") == version)
        {
            continue;
        }
        let coordinates = Coordinates { name, version };
        let Some(model) = Model::published(&coordinates, files) else {
            missing.insert(coordinates);
            continue;
        };
        let own = Management::of(model.clone(), files);
        missing.extend(own.missing.iter().cloned());
        for (name, artifact) in model.dependencies() {
            let entry = first_entry(&own, &name);
            if !is_passed_on(artifact, entry) || exclusions.iter().any(|rule| excludes(rule, &name))
            {
                continue;
            }
            if let Some(&known) = indexes.get(&name) {
                manifest.dependencies[index].needs.push(known);
                continue;
            }
            if indexes.len() >= MAX_PACKAGES {
                let reason = format!("only its first {MAX_PACKAGES} packages were audited");
                manifest.gaps.push(Gap::new(&manifest.path, reason));
                return missing;
            }
            let sources = [first_entry(management, &name), Some((&*model, artifact)), entry];
            let sources = sources.into_iter().flatten();
            let version = sources
                .clone()
                .find_map(|(model, entry)| Some(model.expand(entry.version.as_ref()?)));
            let spec = match spec(&version.unwrap_or_default()) {
                // Another publisher's wildcard is not the project's to change.
                VersionSpec::Wildcard(range) => VersionSpec::Range(range),
                spec => spec,
            };
            let needed = Dependency::new(&name, spec, location.clone());
            let needed = manifest.add(Dependency { direct: Some(false), ..needed });
            manifest.dependencies[index].needs.push(needed);
            indexes.insert(name, needed);
            let exclusions =
                exclusions.iter().cloned().chain(sources.flat_map(excluded_by)).collect();
            pending.push_back(Unexplored { index: needed, exclusions });
        }
    }
    missing
}

fn first_entry<'m>(management: &'m Management, name: &str) -> Option<(&'m Model, &'m Artifact)> {
    management.entries(name).map(|(model, entries)| (model, entries[0]))
}

/// Whether those who depend on a package get this dependency of its too.
fn is_passed_on(artifact: &Artifact, entry: Option<(&Model, &Artifact)>) -> bool {
    let scope = artifact.scope.as_deref().or(entry.and_then(|(_, entry)| entry.scope.as_deref()));
    !artifact.is_optional && !matches!(scope, Some("test" | "provided" | "system"))
}

fn excluded_by((model, artifact): (&Model, &Artifact)) -> Vec<String> {
    artifact.exclusions.iter().map(|name| model.expand(name)).collect()
}

fn excludes(exclusion: &str, name: &str) -> bool {
    exclusion.split(':').zip(name.split(':')).all(|(wanted, part)| wanted == "*" || wanted == part)
}
