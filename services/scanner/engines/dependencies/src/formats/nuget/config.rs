//! `nuget.config` and the older `packages.config`.

use smith_finding::Scope;

use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Feed, Manifest, VersionSpec};

pub(crate) fn read_sources(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let xml = document.xml()?;
    for sources in xml.root().children_named("packageSources") {
        let extra = sources.children_named("clear").next().is_none();
        for source in sources.children_named("add") {
            let url = source.field("value").unwrap_or_default();
            manifest.add_feed(Feed { extra, ..Feed::new(url, document.at(source.offset())) });
        }
    }
    Ok(())
}

pub(crate) fn read_packages(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let xml = document.xml()?;
    for package in xml.root().children_named("package") {
        let Some(name) = package.field("id") else { continue };
        let spec =
            package.field("version").map_or(VersionSpec::Range(String::new()), VersionSpec::Pinned);
        let is_tool = package.field("developmentDependency").is_some_and(|value| value == "true");
        manifest.dependencies.push(Dependency {
            scope: is_tool.then_some(Scope::Development),
            ..Dependency::new(name, spec, document.at(package.offset()))
        });
    }
    Ok(())
}
