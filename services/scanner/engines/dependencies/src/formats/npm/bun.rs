//! `bun.lock`: JSON with trailing commas.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use smith_finding::Scope;

use super::{registry_of, spec, split_name};
use crate::formats::document::{Entries, Text};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, folders_upward};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lock<'t> {
    #[serde(rename = "lockfileVersion")]
    _version: IgnoredAny,
    #[serde(default)]
    workspaces: Entries<String, Value>,
    /// From the chain of names under which it is installed to `[name@version, tarball, facts, …]`.
    #[serde(default, borrow)]
    packages: Entries<Text<'t>, Vec<Value>>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let text = without_trailing_commas(&document.text);
    let document = Document::new(document.files, document.path.clone(), text);
    let lock: Lock<'_> = document.json()?;
    let indexes: HashMap<&str, usize> =
        lock.packages.iter().map(|(key, _)| &**key).zip(0..).collect();

    for (key, fields) in lock.packages.iter() {
        let release = fields.first().and_then(Value::as_str).and_then(split_name);
        let (name, version) = release.ok_or_else(|| document.error(key, "no `name@version`"))?;
        let tarball = fields.get(1).and_then(Value::as_str).unwrap_or(version);
        let facts = fields.iter().find(|field| field.is_object()).unwrap_or(&Value::Null);
        let location = document.locate(key);
        manifest.check_download_url(tarball, &location);
        manifest.dependencies.push(Dependency {
            direct: Some(false),
            needs: ["dependencies", "optionalDependencies"]
                .map(|group| resolve(&indexes, key, facts, group))
                .concat(),
            registry: registry_of(name, tarball),
            ..Dependency::new(name, spec(version), location)
        });
    }
    for (_, project) in lock.workspaces.iter() {
        for (group, scope) in [
            ("dependencies", Scope::Production),
            ("optionalDependencies", Scope::Production),
            ("devDependencies", Scope::Development),
        ] {
            for index in
                resolve(&indexes, project["name"].as_str().unwrap_or_default(), project, group)
            {
                manifest.dependencies[index].mark_direct(scope);
            }
        }
    }
    Ok(())
}

/// The packages that `facts` lists under `group`, each at its nearest key from the key `from`.
fn resolve(indexes: &HashMap<&str, usize>, from: &str, facts: &Value, group: &str) -> Vec<usize> {
    let mut found = Vec::new();
    for name in facts[group].as_object().into_iter().flat_map(|names| names.keys()) {
        let mut keys = folders_upward(from).map(|chain| format!("{chain}/{name}"));
        found.extend(keys.find_map(|key| indexes.get(key.trim_start_matches('/'))));
    }
    found
}

/// Bun ends lines with them, and no JSON string spans lines, so none is inside a string.
fn without_trailing_commas(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut closes = false;
    for line in lines.iter_mut().rev().filter(|line| !line.is_empty()) {
        if closes {
            *line = line.trim_end_matches(',');
        }
        closes = line.starts_with(['}', ']']);
    }
    lines.join("\n")
}
