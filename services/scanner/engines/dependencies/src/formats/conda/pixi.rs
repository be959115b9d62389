//! `pixi.toml` and `pixi.lock`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::{Package, distribution_name};
use crate::Ecosystem;
use crate::formats::python::{
    requirement_name, spec_of_address, spec_of_source, spec_of_specifiers,
};
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

#[derive(Deserialize)]
struct Lock {
    packages: Vec<Spanned<LockedPackage>>,
}

/// From version 6 the address is under `conda` or `pypi`. Before, it was `url` beside a `kind`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LockedPackage {
    conda: Option<String>,
    pypi: Option<String>,
    url: Option<String>,
    path: Option<String>,
    name: String,
    version: String,
    #[serde(alias = "requires_dist")]
    depends: Vec<String>,
    /// What it is on PyPI, if pixi has looked that up.
    purls: Option<Vec<String>>,
}

pub(crate) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let lock: Lock = document.yaml()?.pop().ok_or(FormatError::Invalid("is empty"))?;
    // What each of the Python packages needs, in their order.
    let mut needs = Vec::new();
    for spanned in &lock.packages {
        let (entry, location) = (&spanned.value, document.place_of(spanned));
        let address =
            [&entry.conda, &entry.pypi, &entry.url, &entry.path].into_iter().flatten().next();
        let address = address.map_or("", String::as_str);
        manifest.check_download_url(address, &location);
        if let Some(package) = Package::from_url(address) {
            let pypi_name = entry.pypi_name(package.name);
            package.add_as(pypi_name, manifest, location);
        } else {
            let is_release = address.starts_with("http") && entry.conda.is_none();
            let spec = if is_release {
                VersionSpec::Pinned(entry.version.clone())
            } else {
                spec_of_address(address)
            };
            manifest.add(Dependency::new(&entry.name, spec, location));
        }
        needs.resize(manifest.dependencies.len(), &entry.depends);
    }
    connect(&mut manifest.dependencies, &needs);
    Ok(())
}

impl LockedPackage {
    fn pypi_name<'t>(&'t self, conda_name: &'t str) -> Option<&'t str> {
        if let Some(purls) = &self.purls {
            let names = purls.iter().filter_map(|purl| purl.strip_prefix("pkg:pypi/"));
            let names: Vec<_> = names.map(requirement_name).collect();
            // A package may bundle several distributions, whose versions are not its own.
            return names.iter().find(|&&name| name == conda_name).or(names.first()).copied();
        }
        let needs_python = self.depends.iter().any(|need| requirement_name(need) == "python");
        (needs_python && conda_name != "python_abi").then(|| distribution_name(conda_name))
    }
}

/// Links each package to those of its needs that have one version in all environments.
fn connect(packages: &mut [Dependency], needs: &[&Vec<String>]) {
    let mut indexes: HashMap<String, Option<usize>> = HashMap::new();
    for (index, package) in packages.iter().enumerate() {
        let known =
            indexes.entry(Ecosystem::PyPi.canonical_name(&package.name)).or_insert(Some(index));
        known.take_if(|first| packages[*first].spec != package.spec);
    }
    for (package, needs) in packages.iter_mut().zip(needs) {
        for need in needs.iter().filter(|need| !need.contains("extra ==")) {
            let name = Ecosystem::PyPi.canonical_name(distribution_name(requirement_name(need)));
            package.needs.extend(indexes.get(&name).copied().flatten());
        }
    }
}

pub(crate) fn read_manifest(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if document.beside("pixi.lock").is_some() {
        return Ok(());
    }
    let root = document.toml()?;
    let root = Node::of(&root);
    let mut sections = vec![root];
    sections.extend(root.get("feature").entries().map(|(_, feature)| feature));
    let targets = sections.iter().flat_map(|section| section.get("target").entries());
    let targets: Vec<_> = targets.map(|(_, target)| target).collect();
    for section in sections.into_iter().chain(targets) {
        for (name, request) in section.get("dependencies").entries() {
            let constraint = request.get("version").or(request).text().unwrap_or_default();
            let location = document.at(request.offset());
            Package::constrained(name, constraint).add_to(manifest, location).direct = Some(true);
        }
        for (name, request) in section.get("pypi-dependencies").entries() {
            let specifiers = request.get("version").or(request).text().unwrap_or_default();
            let location = document.at(request.offset());
            let spec = spec_of_source(request, &location, manifest)
                .unwrap_or_else(|| spec_of_specifiers(specifiers));
            manifest
                .add(Dependency { direct: Some(true), ..Dependency::new(name, spec, location) });
        }
    }
    manifest.note_missing_lockfile();
    Ok(())
}
