//! `Cargo.toml` and `Cargo.lock`.

use std::collections::HashMap;

use smith_finding::Scope;

use super::toml_node::Node;
use super::{Document, FormatError};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// One line of a table of dependencies.
#[derive(Clone)]
struct Declared {
    dependency: Dependency,
    /// The repository that it is taken from, if any.
    git: Option<String>,
}

/// What a `Cargo.toml` offers to those below it.
struct Workspace {
    is_declared: bool,
    dependencies: HashMap<String, Declared>,
}

impl Workspace {
    fn read(document: &Document<'_>) -> Result<Self, FormatError> {
        let root = document.toml()?;
        let workspace = Node::of(&root).get("workspace");
        let entries = workspace.get("dependencies").entries();
        let entries =
            entries.map(|(key, value)| (key.to_owned(), read_declared(key, value, document)));
        Ok(Self { is_declared: workspace.exists(), dependencies: entries.collect() })
    }
}

pub(super) fn read_manifest(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let root = document.toml()?;
    let root = Node::of(&root);
    manifest.name = root.get("package").get("name").text().map(str::to_owned);
    manifest.members.extend(root.get("workspace").get("members").texts().map(str::to_owned));
    // A workspace root that cannot be read is reported as a manifest of its own.
    let mut upward = document.files.upward(&document.path, "Cargo.toml");
    let workspace = upward.find_map(|path| {
        document
            .files
            .inherit(&path, Workspace::read)
            .ok()
            .filter(|workspace| workspace.is_declared)
    });
    for tables in root.get("target").entries().map(|(_, tables)| tables).chain([root]) {
        for (table, scope) in [
            ("dependencies", Scope::Production),
            ("build-dependencies", Scope::Development),
            ("dev-dependencies", Scope::Development),
        ] {
            for (key, own) in tables.get(table).entries() {
                let shared = workspace.as_ref().filter(|_| own.get("workspace").exists());
                let shared = shared.and_then(|workspace| workspace.dependencies.get(key)).cloned();
                let Declared { dependency, git } =
                    shared.unwrap_or_else(|| read_declared(key, own, document));
                if let Some(url) = git {
                    manifest.check_download_url(&url, &dependency.location);
                }
                manifest.dependencies.push(dependency.declared(scope));
            }
        }
    }
    Ok(())
}

fn read_declared(key: &str, value: Node<'_>, document: &Document<'_>) -> Declared {
    let name = value.get("package").text().unwrap_or(key);
    Declared {
        dependency: Dependency::new(name, spec(value), document.at(value.offset())),
        git: value.get("git").text().map(str::to_owned),
    }
}

fn spec(value: Node<'_>) -> VersionSpec {
    let range = value.get("version").or(value).text().unwrap_or_default().trim();
    match range.strip_prefix('=').map(str::trim) {
        _ if value.get("path").exists() => VersionSpec::Local,
        _ if value.get("git").or(value.get("registry")).exists() => VersionSpec::External,
        Some(exact) if exact.matches('.').count() >= 2 => VersionSpec::Pinned(exact.to_owned()),
        _ if range == "*" => VersionSpec::Wildcard(range.to_owned()),
        _ => VersionSpec::Range(range.to_owned()),
    }
}

pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let root = document.toml()?;
    let root = Node::of(&root);
    let old_root = Some(root.get("root")).filter(|root| root.exists());
    let packages: Vec<_> = root.get("package").items().chain(old_root).collect();
    if packages.is_empty() && !root.get("version").exists() {
        return Err(FormatError::Invalid("has neither a lock version nor any packages"));
    }
    // Advisories are about the public registry. A private one's crate only shares the name.
    let public_registry = Ecosystem::Cargo.to_string();
    let mut indexes = HashMap::new();
    for (index, package) in packages.iter().enumerate() {
        let (Some(name), Some(version)) =
            (package.get("name").text(), package.get("version").text())
        else {
            return Err(FormatError::Invalid("a package has no name or no version"));
        };
        indexes.extend([((name, None), index), ((name, Some(version)), index)]);
        let location = document.at(package.get("name").offset());
        let source = package.get("source").text();
        manifest.check_download_url(source.unwrap_or_default(), &location);
        let spec = match source {
            None => VersionSpec::Local,
            Some(source) if source.contains(&public_registry) => {
                VersionSpec::Pinned(version.into())
            }
            Some(_) => VersionSpec::External,
        };
        let dependency = Dependency::new(name, spec, location);
        manifest.dependencies.push(Dependency { direct: Some(false), ..dependency });
    }
    for (index, package) in packages.iter().enumerate() {
        let needs = package.get("dependencies").texts().filter_map(|need| {
            let mut words = need.split(' ');
            indexes.get(&(words.next()?, words.next())).copied()
        });
        if manifest.dependencies[index].spec == VersionSpec::Local {
            needs.for_each(|need| manifest.dependencies[need].direct = Some(true));
        } else {
            manifest.dependencies[index].needs = needs.collect();
        }
    }
    Ok(())
}
