//! `yarn.lock`. Classic's own format and Berry's YAML differ only in punctuation.

use std::collections::HashMap;

use super::{locked_spec, registry_of, spec, split_name, unalias};
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

#[derive(Default)]
struct LockEntry<'t> {
    heading: &'t str,
    /// Each name and range that resolves to it.
    requests: Vec<(&'t str, &'t str)>,
    version: Option<&'t str>,
    /// Classic's tarball.
    resolved: &'t str,
    /// Berry's `name@protocol:reference`.
    resolution: Option<&'t str>,
    needs: Vec<(&'t str, &'t str)>,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let entries = entries(document)?;
    let mut indexes = HashMap::new();
    let mut by_name = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        for &(name, range) in &entry.requests {
            indexes.insert((name, range.trim_start_matches("npm:")), index);
            by_name.insert(name, index);
        }
    }
    for entry in &entries {
        let version = entry.version.ok_or_else(|| document.error(entry.heading, "no version"))?;
        let location = document.locate(entry.heading);
        let (name, spec) = match entry.resolution.and_then(split_name) {
            Some((name, reference)) => {
                manifest.check_download_url(reference, &location);
                (name, berry_spec(version, reference))
            }
            None => classic_release(entry, version),
        };
        manifest.check_download_url(entry.resolved, &location);
        // `resolutions` in package.json can replace the range that a package asked for.
        let needs = entry.needs.iter().filter_map(|&(name, range)| {
            indexes.get(&(name, range.trim_start_matches("npm:"))).or(by_name.get(name)).copied()
        });
        let ranges = entry.requests.iter().map(|&(alias, range)| unalias(alias, range).1);
        manifest.dependencies.push(Dependency {
            needs: needs.collect(),
            requested_ranges: ranges.map(str::to_owned).collect(),
            registry: registry_of(name, entry.resolved),
            ..Dependency::new(name, spec, location)
        });
    }
    Ok(())
}

fn berry_spec(version: &str, reference: &str) -> VersionSpec {
    // A patched package is still the release that it was made from.
    if reference.starts_with("npm:")
        || reference.starts_with("patch:") && reference.contains("@npm")
    {
        return spec(version);
    }
    match spec(reference) {
        VersionSpec::Local => VersionSpec::Local,
        _ => VersionSpec::External,
    }
}

fn classic_release<'t>(entry: &LockEntry<'t>, version: &str) -> (&'t str, VersionSpec) {
    let (name, range) =
        entry.requests.first().map(|&(alias, range)| unalias(alias, range)).unwrap_or_default();
    let source = if entry.resolved.is_empty() { range } else { entry.resolved };
    (name, locked_spec(version, source))
}

fn entries<'t>(document: &'t Document<'_>) -> Result<Vec<LockEntry<'t>>, FormatError> {
    let mut entries: Vec<LockEntry<'_>> = Vec::new();
    let mut section = "";
    for line in document.text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        // YAML writes a key of over 1,024 characters as `? key`, and `: ` before its first field.
        if indent == 0 && !content.starts_with(": ") {
            let heading = content.strip_prefix("? ").or(content.strip_suffix(':'));
            let heading = heading.ok_or_else(|| document.error(line, "not a yarn.lock entry"))?;
            let requests = heading.split(',').map(|request| unquoted(request.trim()));
            let requests = requests.map(|request| split_name(request).unwrap_or((request, "")));
            entries.push(LockEntry {
                heading,
                requests: requests.collect(),
                ..LockEntry::default()
            });
            continue;
        }
        let entry =
            entries.last_mut().ok_or_else(|| document.error(line, "a field of no entry"))?;
        let content = content.trim_start_matches(": ");
        let (key, value) = content.split_once([' ', '\t']).unwrap_or((content, ""));
        let (key, value) = (unquoted(key.trim_end_matches(':')), unquoted(value.trim()));
        if indent <= 2 {
            section = key;
        }
        match (section, indent <= 2) {
            ("version", true) => entry.version = Some(value),
            ("resolved", true) => entry.resolved = value,
            ("resolution", true) => entry.resolution = Some(value),
            ("dependencies" | "optionalDependencies", false) => entry.needs.push((key, value)),
            _ => {}
        }
    }
    entries.retain(|entry| unquoted(entry.heading) != "__metadata");
    Ok(entries)
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}
