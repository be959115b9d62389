//! `Pipfile` and `Pipfile.lock`.

use serde::Deserialize;
use serde_json::value::RawValue;
use smith_finding::Scope;

use super::{spec_of_source, spec_of_specifiers};
use crate::formats::document::{Entries, Text};
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Feed, Manifest, VersionSpec};

#[derive(Deserialize)]
struct Locked {
    version: Option<String>,
    git: Option<String>,
    path: Option<String>,
}

pub(crate) fn read_pipfile(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let root = document.toml()?;
    let root = Node::of(&root);
    for (position, url) in root.get("source").items().map(|source| source.get("url")).enumerate() {
        let feed = Feed::new(url.text().unwrap_or_default(), document.at(url.offset()));
        manifest.add_feed(Feed { extra: position > 0, ..feed });
    }
    for (table, scope) in [("packages", Scope::Production), ("dev-packages", Scope::Development)] {
        for (name, value) in root.get(table).entries() {
            let location = document.at(value.offset());
            // `*` is what Pipenv itself writes for every package, so it is not called a wildcard.
            let specifiers = value.get("version").or(value).text().unwrap_or_default();
            let spec = spec_of_source(value, &location, manifest)
                .unwrap_or_else(|| spec_of_specifiers(specifiers));
            manifest.dependencies.push(Dependency::new(name, spec, location).declared(scope));
        }
    }
    Ok(())
}

pub(crate) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let categories: Entries<String, Entries<Text<'_>, &RawValue>> = document.json()?;
    if categories.is_empty() {
        return Err(FormatError::Invalid("has neither `_meta` nor any packages"));
    }
    for (category, packages) in categories.iter().filter(|(category, _)| category != "_meta") {
        let scope = if category == "default" { Scope::Production } else { Scope::Development };
        for (name, package) in packages.iter() {
            let package = serde_json::from_str(package.get());
            let spec = match package.map_err(|_| document.error(name, "not a locked package"))? {
                Locked { path: Some(_), .. } => VersionSpec::Local,
                Locked { git: None, version: Some(version), .. } => spec_of_specifiers(&version),
                _ => VersionSpec::External,
            };
            let dependency = Dependency::new(&**name, spec, document.locate(name));
            manifest.dependencies.push(Dependency { scope: Some(scope), ..dependency });
        }
    }
    Ok(())
}
