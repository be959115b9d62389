//! `poetry.lock`, `pdm.lock`, `uv.lock` and `pylock.toml`: each a TOML list of packages.

use std::collections::HashMap;

use smith_finding::{Location, Scope};

use super::{development_by_name, spec_of_address};
use crate::Ecosystem;
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let root = document.toml()?;
    let root = Node::of(&root);
    let list = root.get("package").or(root.get("packages"));
    if !list.or(root.get("metadata")).or(root.get("version")).or(root.get("lock-version")).exists()
    {
        return Err(FormatError::Invalid("has neither a lock version nor any packages"));
    }
    let packages: Vec<_> = list.items().collect();
    let mut indexes: HashMap<_, Vec<_>> = HashMap::new();
    for (index, &package) in packages.iter().enumerate() {
        let name =
            package.get("name").text().ok_or(FormatError::Invalid("a package has no name"))?;
        indexes.entry(Ecosystem::PyPi.canonical_name(name)).or_default().push(index);
        let dependency = entry(name, package, document.at(package.get("name").offset()), manifest);
        manifest.dependencies.push(dependency);
    }
    let index = PackageIndex { packages: &packages, by_name: indexes };
    let mut has_project = false;
    for (position, &package) in packages.iter().enumerate() {
        let extras = package.get("optional-dependencies").entries();
        let lists = extras.chain([("", package.get("dependencies"))]);
        let source = package.get("source");
        // uv lists the project itself, with what it asks for.
        if !source.get("editable").or(source.get("virtual")).exists() {
            manifest.dependencies[position].needs =
                lists.flat_map(|(_, needs)| index.resolve(needs)).collect();
            continue;
        }
        has_project = true;
        let groups = package.get("dev-dependencies").entries().map(|(_, needs)| ("dev", needs));
        for (name, needs) in lists.chain(groups) {
            let scope = development_by_name(name).unwrap_or(Scope::Production);
            for needed in index.resolve(needs) {
                manifest.dependencies[needed].mark_direct(scope);
            }
        }
    }
    if has_project {
        manifest.mark_rest_transitive();
    }
    Ok(())
}

struct PackageIndex<'t> {
    packages: &'t [Node<'t>],
    /// Their positions, by canonical name.
    by_name: HashMap<String, Vec<usize>>,
}

impl PackageIndex<'_> {
    /// The positions of the packages in `needs`. A name without a version means all of that name.
    fn resolve(&self, needs: Node<'_>) -> Vec<usize> {
        let mut found = Vec::new();
        for (name, version) in references(needs) {
            let named = self.by_name.get(&Ecosystem::PyPi.canonical_name(name));
            for &position in named.into_iter().flatten() {
                if version.is_none() || self.packages[position].get("version").text() == version {
                    found.push(position);
                }
            }
        }
        found
    }
}

fn entry(name: &str, package: Node<'_>, location: Location, manifest: &mut Manifest) -> Dependency {
    let source = package.get("source");
    let key = |key| source.get(key).or(package.get(key));
    let kind = source.get("type").text();
    let index = key("registry").or(key("index")).text();
    let index = index.or(source.get("url").text().filter(|_| kind == Some("legacy")));
    let address = key("git").or(key("url")).or(key("vcs").get("url")).or(key("archive").get("url"));
    manifest.check_download_url(index.or(address.text()).unwrap_or_default(), &location);
    let is_local =
        ["virtual", "directory", "path", "archive"].iter().any(|name| key(name).exists())
            || source.get("editable").exists();
    let spec = match (address.text().filter(|_| index.is_none()), package.get("version").text()) {
        (Some(address), _) => spec_of_address(address),
        _ if is_local => VersionSpec::Local,
        (None, Some(version)) => VersionSpec::Pinned(version.to_owned()),
        (None, None) => VersionSpec::External,
    };
    let groups: Vec<_> =
        package.get("groups").texts().chain(package.get("category").text()).collect();
    let ships = groups.iter().any(|group| matches!(*group, "main" | "default"));
    Dependency {
        scope: groups.first().map(|_| if ships { Scope::Production } else { Scope::Development }),
        registry: index.map(str::to_owned),
        ..Dependency::new(name, spec, location)
    }
}

/// Poetry keys a table by name, PDM lists requirements, and the others list `{name, version}`.
fn references(needs: Node<'_>) -> impl Iterator<Item = (&str, Option<&str>)> {
    let listed = needs.items().filter_map(|need| match need.text() {
        Some(requirement) => Some((super::requirement_name(requirement), None)),
        None => Some((need.get("name").text()?, need.get("version").text())),
    });
    needs.entries().map(|(name, _)| (name, None)).chain(listed)
}
