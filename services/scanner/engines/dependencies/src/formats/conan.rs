//! Conan's `conanfile.txt`, `conanfile.py` and `conan.lock`.

use serde::Deserialize;
use serde::de::IgnoredAny;
use smith_finding::Scope;

use super::document::{Entries, Text};
use super::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

#[derive(Deserialize)]
struct Lock<'t> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default, borrow)]
    requires: Vec<Text<'t>>,
    #[serde(default)]
    build_requires: Vec<Text<'t>>,
    #[serde(default)]
    python_requires: Vec<Text<'t>>,
    /// Conan 1 has a graph in place of the lists.
    graph_lock: Option<Graph<'t>>,
}

#[derive(Deserialize)]
struct Graph<'t> {
    #[serde(borrow)]
    nodes: Entries<String, GraphNode<'t>>,
}

#[derive(Deserialize)]
struct GraphNode<'t> {
    #[serde(borrow, rename = "ref", alias = "pref")]
    reference: Option<Text<'t>>,
    /// Only the project itself has one.
    path: Option<String>,
}

pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let lock: Lock<'_> = document.json()?;
    let nodes = lock.graph_lock.iter().flat_map(|graph| graph.nodes.iter());
    let nodes = nodes.filter(|(_, node)| node.path.is_none());
    let nodes = nodes.filter_map(|(_, node)| Some((node.reference.as_ref()?, None)));
    let tools = lock.build_requires.iter().chain(&lock.python_requires);
    let tools = tools.map(|reference| (reference, Some(Scope::Development)));
    let libraries = lock.requires.iter().map(|reference| (reference, Some(Scope::Production)));
    for (reference, scope) in libraries.chain(tools).chain(nodes) {
        let dependency = package(document, reference);
        manifest.dependencies.extend(dependency.map(|package| Dependency { scope, ..package }));
    }
    Ok(())
}

pub(super) fn read_list(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let mut scope = None;
    for line in document.text.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix('[') {
            scope = scope_of(section.split(']').next().unwrap_or_default());
        } else if let Some((scope, package)) = scope.zip(package(document, line)) {
            manifest.add(package.declared(scope));
        }
    }
    Ok(())
}

/// A recipe is a program, so only the strings in `requires = …` and `self.requires(…)` are read.
pub(super) fn read_recipe(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let mut scope = None;
    let mut open_brackets = 0_usize;
    for line in document.text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if open_brackets == 0 {
            scope =
                line.trim_start_matches("self.").split([' ', '=', '(']).next().and_then(scope_of);
        }
        let Some(scope) = scope else { continue };
        open_brackets += line.matches(['(', '[']).count();
        open_brackets = open_brackets.saturating_sub(line.matches([')', ']']).count());
        let strings = line.split(['"', '\'']).skip(1).step_by(2);
        let packages = strings.filter_map(|reference| package(document, reference));
        manifest.dependencies.extend(packages.map(|package| package.declared(scope)));
    }
    Ok(())
}

fn scope_of(list: &str) -> Option<Scope> {
    match list {
        "requires" => Some(Scope::Production),
        "tool_requires" | "build_requires" | "test_requires" => Some(Scope::Development),
        _ => None,
    }
}

/// Reads `name/version@user/channel#revision`, of which the version may be a range in brackets.
fn package(document: &Document<'_>, reference: &str) -> Option<Dependency> {
    let (name, rest) = reference.split_once('/')?;
    if !name.starts_with(char::is_alphanumeric) || name.contains([' ', ':']) {
        return None;
    }
    let version = rest.split(['@', '#', ':']).next()?.trim().to_owned();
    let is_open = version.is_empty() || version.contains(['[', '{', '%', '<']);
    let spec = if is_open { VersionSpec::Range(version) } else { VersionSpec::Pinned(version) };
    Some(Dependency::new(name, spec, document.locate(reference)))
}
