//! `Package.swift` and `Package.resolved`.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::document::Text;
use super::{Document, FormatError};
use crate::ecosystem::swift_name;
use crate::manifest::{Dependency, Manifest, ManifestKind, VersionSpec};

#[derive(Deserialize)]
struct Resolved<'t> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// Version 1 has its pins in here.
    #[serde(borrow)]
    object: Option<Pins<'t>>,
    #[serde(default)]
    pins: Vec<Pin<'t>>,
}

#[derive(Deserialize)]
struct Pins<'t> {
    #[serde(borrow)]
    pins: Vec<Pin<'t>>,
}

#[derive(Deserialize)]
struct Pin<'t> {
    #[serde(borrow, alias = "repositoryURL")]
    location: Text<'t>,
    #[serde(default)]
    identity: String,
    #[serde(default)]
    kind: String,
    state: State,
}

#[derive(Deserialize)]
struct State {
    version: Option<String>,
}

pub(super) fn read_resolved(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let resolved: Resolved<'_> = document.json()?;
    for pin in resolved.object.map_or(resolved.pins, |object| object.pins) {
        let location = document.locate(&pin.location);
        manifest.check_download_url(&pin.location, &location);
        let (name, spec) = match (pin.kind.as_str(), pin.state.version) {
            // OSV knows a package only by its repository, which a registry does not give.
            ("registry", _) => (pin.identity, VersionSpec::External),
            ("localSourceControl", _) => (pin.identity, VersionSpec::Local),
            (_, Some(version)) => (swift_name(&pin.location), VersionSpec::Pinned(version)),
            (_, None) => (swift_name(&pin.location), VersionSpec::External),
        };
        manifest.add(Dependency::new(name, spec, location));
    }
    Ok(())
}

/// A manifest is a program, so only calls such as `.package(url: "…", exact: "1.0.0")` are read.
pub(super) fn read_manifest(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if !document.text.contains("PackageDescription") {
        // An ordinary source file, about a type called `Package`.
        manifest.kind = ManifestKind::Settings;
        return Ok(());
    }
    let mut pieces = document.text.split(".package(");
    let mut before = pieces.next().unwrap_or_default();
    for call in pieces {
        let line_start = std::mem::replace(&mut before, call).rsplit('\n').next();
        if line_start.is_some_and(|start| start.trim_start().starts_with("//")) {
            continue;
        }
        let arguments = call.split(')').next().unwrap_or_default();
        let Some(address) = string_after(arguments, "url:") else { continue };
        let spec = match string_after(arguments, "exact") {
            Some(version) => VersionSpec::Pinned(version.to_owned()),
            None if arguments.contains("branch") || arguments.contains("revision") => {
                VersionSpec::External
            }
            None => VersionSpec::Range(String::new()),
        };
        let dependency = Dependency::new(swift_name(address), spec, document.locate(address));
        manifest.add(Dependency { direct: Some(true), ..dependency });
    }
    Ok(())
}

fn string_after<'t>(arguments: &'t str, label: &str) -> Option<&'t str> {
    let mut pieces = arguments.split('"');
    while let Some((code, string)) = pieces.next().zip(pieces.next()) {
        if code.contains(label) {
            return Some(string);
        }
    }
    None
}
