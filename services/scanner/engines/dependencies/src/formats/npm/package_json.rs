//! `package.json`.

use serde::Deserialize;
use serde_json::Value;
use smith_finding::Scope;

use super::{spec, split_name, unalias};
use crate::formats::document::{Entries, Text};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest};

/// Peer dependencies are left out: whoever installs the package chooses their versions.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson<'t> {
    name: Value,
    workspaces: Value,
    overrides: Value,
    resolutions: Value,
    pnpm: Value,
    #[serde(borrow)]
    dependencies: Entries<Text<'t>, Value>,
    optional_dependencies: Entries<Text<'t>, Value>,
    dev_dependencies: Entries<Text<'t>, Value>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let package: PackageJson<'_> = document.json()?;
    manifest.name = package.name.as_str().map(str::to_owned);
    let globs = package.workspaces.get("packages").unwrap_or(&package.workspaces).as_array();
    manifest.members.extend(globs.into_iter().flatten().filter_map(Value::as_str).map(Into::into));
    let forcing = [&package.overrides, &package.resolutions, &package.pnpm["overrides"]];
    let selectors = forcing.into_iter().filter_map(Value::as_object).flat_map(|table| table.keys());
    manifest.overrides.extend(selectors.map(|selector| selected_name(selector).to_owned()));
    for (entries, scope) in [
        (&package.dependencies, Scope::Production),
        (&package.optional_dependencies, Scope::Production),
        (&package.dev_dependencies, Scope::Development),
    ] {
        // A key such as `//` is a comment.
        for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with('/')) {
            let Some(specifier) = value.as_str() else { continue };
            let (name, specifier) = unalias(key, specifier);
            let location = document.locate(key);
            manifest.check_download_url(specifier, &location);
            let dependency = Dependency::new(name, spec(specifier), location);
            manifest.dependencies.push(dependency.declared(scope));
        }
    }
    Ok(())
}

/// The package in an override's key, such as `**/name` or `@scope/name@<2`.
fn selected_name(selector: &str) -> &str {
    let name = selector.trim_start_matches("**/");
    split_name(name).map_or(name, |(name, _)| name)
}
