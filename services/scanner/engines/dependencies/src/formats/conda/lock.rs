//! `conda-lock.yml`, and conda's explicit lists of addresses.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;
use smith_finding::Scope;

use super::{Package, distribution_name};
use crate::formats::document::Entries;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, ManifestKind, VersionSpec};

#[derive(Deserialize)]
struct Lock {
    package: Vec<LockedPackage>,
}

#[derive(Deserialize)]
struct LockedPackage {
    name: Spanned<String>,
    version: String,
    manager: String,
    #[serde(default)]
    url: String,
    category: Option<String>,
    #[serde(default)]
    dependencies: Entries<String, IgnoredAny>,
}

pub(super) fn read_unified(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if !document.text.lines().any(|line| line.starts_with("package:")) {
        manifest.kind = ManifestKind::Settings;
        return Ok(());
    }
    for entry in document.yaml::<Lock>()?.iter().flat_map(|lock| &lock.package) {
        let (name, location) = (entry.name.value.as_str(), document.place_of(&entry.name));
        manifest.check_download_url(&entry.url, &location);
        let scope = match entry.category.as_deref() {
            Some("main") => Some(Scope::Production),
            Some("dev") => Some(Scope::Development),
            _ => None,
        };
        let spec = VersionSpec::Pinned(entry.version.clone());
        if entry.manager == "pip" {
            let spec = if entry.url.starts_with("git") { VersionSpec::External } else { spec };
            manifest.add(Dependency { scope, ..Dependency::new(name, spec, location) });
            continue;
        }
        let needs_python = entry.dependencies.iter().any(|(need, _)| need == "python");
        let pypi_name = (needs_python && name != "python_abi").then(|| distribution_name(name));
        Package { name, spec, build: None }.add_as(pypi_name, manifest, location).scope = scope;
    }
    Ok(())
}

/// Reads what `conda list` writes, with `--explicit` or with `--export`.
pub(super) fn read_explicit(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    for line in document.text.lines().map(str::trim) {
        let location = document.locate(line);
        // conda-lock keeps pip's packages in comments, by the address of each one's file.
        if let Some((name, address)) =
            line.strip_prefix("# pip ").and_then(|pip| pip.split_once(" @ "))
        {
            let spec = released_version(address).map_or(VersionSpec::External, VersionSpec::Pinned);
            manifest.add(Dependency::new(name, spec, location));
        } else if line.contains("://") && !line.starts_with('#') {
            manifest.check_download_url(line, &location);
            let package =
                Package::from_url(line).ok_or_else(|| document.error(line, "not a package"))?;
            package.add_to(manifest, location);
        } else if line.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_') {
            Package::from_request(line).add_to(manifest, location);
        }
    }
    Ok(())
}

/// The version in the name of a wheel or a source archive.
fn released_version(address: &str) -> Option<String> {
    let file = address.split('#').next()?.rsplit('/').next()?;
    let version = match file.strip_suffix(".tar.gz") {
        Some(stem) => stem.rsplit_once('-')?.1,
        None => file.strip_suffix(".whl")?.split('-').nth(1)?,
    };
    Some(version.to_owned())
}
