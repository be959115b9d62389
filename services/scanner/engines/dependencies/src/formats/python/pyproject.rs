//! `pyproject.toml`: the standard tables, and those of Poetry, PDM and uv.

use std::collections::HashMap;

use smith_finding::Scope;

use super::{
    development_by_name, requirement, requirement_name, spec_of_source, spec_of_specifiers,
};
use crate::Ecosystem;
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Feed, Manifest, VersionSpec};
use crate::version::Version;

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let root = document.toml()?;
    let root = Node::of(&root);
    let project = root.get("project");
    let [poetry, pdm, uv] = ["poetry", "pdm", "uv"].map(|name| root.get("tool").get(name));
    manifest.name = project.get("name").or(poetry.get("name")).text().map(str::to_owned);
    manifest.members.extend(uv.get("workspace").get("members").texts().map(str::to_owned));
    let overrides = uv.get("override-dependencies").texts();
    manifest.overrides.extend(overrides.map(|text| requirement_name(text).to_owned()));
    let dynamic = root.get("tool").get("setuptools").get("dynamic");
    let optional = dynamic.get("optional-dependencies").entries().map(|(_, list)| list);
    for list in optional.chain([dynamic.get("dependencies")]) {
        let files = list.get("file").texts().chain(list.get("file").text());
        manifest.includes.extend(files.filter_map(|file| document.path.sibling(file).ok()));
    }

    let extras = project.get("optional-dependencies").entries();
    let extras =
        extras.map(|(name, list)| (list, development_by_name(name).unwrap_or(Scope::Production)));
    let groups =
        root.get("dependency-groups").entries().chain(pdm.get("dev-dependencies").entries());
    let groups = groups.map(|(_, list)| list).chain([uv.get("dev-dependencies")]);
    let lists = [(project.get("dependencies"), Scope::Production)].into_iter().chain(extras);
    let sources = uv.get("sources").entries();
    let sources: HashMap<_, _> =
        sources.map(|(name, source)| (Ecosystem::PyPi.canonical_name(name), source)).collect();
    for (list, scope) in lists.chain(groups.map(|list| (list, Scope::Development))) {
        for item in list.items() {
            let location = document.at(item.offset());
            let Some(mut dependency) =
                item.text().and_then(|text| requirement(text, location, manifest))
            else {
                continue;
            };
            let source = sources.get(&Ecosystem::PyPi.canonical_name(&dependency.name));
            if let Some(&source) = source
                && let Some(spec) = spec_of_source(source, &document.at(source.offset()), manifest)
            {
                dependency.spec = spec;
            }
            manifest.dependencies.push(dependency.declared(scope));
        }
    }

    read_poetry(poetry.get("dependencies"), Scope::Production, document, manifest);
    read_poetry(poetry.get("dev-dependencies"), Scope::Development, document, manifest);
    for (name, group) in poetry.get("group").entries() {
        let scope = if name == "main" { Scope::Production } else { Scope::Development };
        read_poetry(group.get("dependencies"), scope, document, manifest);
    }

    for index in
        poetry.get("source").items().chain(pdm.get("source").items()).chain(uv.get("index").items())
    {
        if let Some(url) = index.get("url").text() {
            let extra = !index.get("default").exists();
            manifest
                .add_feed(Feed { extra, ..Feed::new(url, document.at(index.get("url").offset())) });
        }
    }
    Ok(())
}

fn read_poetry(table: Node<'_>, scope: Scope, document: &Document<'_>, manifest: &mut Manifest) {
    for (name, value) in table.entries().filter(|(name, _)| *name != "python") {
        // A list holds one constraint for each environment.
        let alternatives: Vec<_> = value.items().collect();
        for constraint in if alternatives.is_empty() { vec![value] } else { alternatives } {
            let location = document.at(constraint.offset());
            let spec =
                spec_of_source(constraint, &location, manifest).unwrap_or_else(|| match constraint
                    .get("version")
                    .or(constraint)
                    .text()
                    .unwrap_or_default()
                    .trim()
                {
                    "*" => VersionSpec::Wildcard("*".into()),
                    bare if Version::parse(Ecosystem::PyPi, bare).is_some() => {
                        VersionSpec::Pinned(bare.into())
                    }
                    specifiers => spec_of_specifiers(&standard_specifiers(specifiers)),
                });
            manifest.dependencies.push(Dependency::new(name, spec, location).declared(scope));
        }
    }
}

/// Poetry's `^1.2` and `~1.2` as the specifiers that pip knows.
fn standard_specifiers(constraint: &str) -> String {
    let (operator, version) = constraint.split_at(constraint.find(char::is_numeric).unwrap_or(0));
    let numbers: Vec<_> = version.split('.').collect();
    let fixed = match operator.trim() {
        "^" => numbers.iter().take_while(|&&number| number == "0").count() + 1,
        "~" => 2,
        _ => return constraint.to_owned(),
    };
    format!(">={version},=={}.*", numbers[..fixed.min(numbers.len())].join("."))
}
