//! `Gemfile` and `Gemfile.lock`.

use std::collections::HashMap;

use smith_finding::Scope;

use super::{Document, FormatError};
use crate::manifest::{Dependency, Feed, Manifest, VersionSpec};

/// A Gemfile is Ruby, so only plain `gem`, `group` and `source` lines can be read.
pub(super) fn read_gemfile(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    // A block ends at the next `end` that is indented as its first line is.
    let mut development_block = None;
    let is_locked =
        ["Gemfile.lock", "gems.locked"].iter().any(|name| document.beside(name).is_some());
    for line in document.text.lines() {
        let indent = line.len() - line.trim_start().len();
        let code = line.split(" #").next().unwrap_or_default().trim();
        let (word, arguments) = code.split_once([' ', '(']).unwrap_or((code, ""));
        let mut strings = arguments.split(['"', '\'']).skip(1).step_by(2);

        let is_development = !arguments.contains("production")
            && [":development", ":test", "\"test\"", "'test'"]
                .iter()
                .any(|group| arguments.contains(group));
        let location = document.locate(line);
        match (word, strings.next()) {
            ("group", _) if is_development => {
                development_block = development_block.or(Some(indent))
            }
            ("end", _) if development_block == Some(indent) => development_block = None,
            ("source", Some(url)) if !is_locked => manifest.add_feed(Feed::new(url, location)),
            ("gem", Some(name)) if !name.contains('#') => {
                let range = strings.next().unwrap_or_default().trim_start_matches(['=', ' ']);
                let spec = if has_option(arguments, "path") {
                    VersionSpec::Local
                } else if has_option(arguments, "git") || has_option(arguments, "github") {
                    VersionSpec::External
                } else if range.starts_with(|c: char| c.is_ascii_digit()) {
                    VersionSpec::Pinned(range.to_owned())
                } else {
                    VersionSpec::Range(range.to_owned())
                };
                let in_development = is_development || development_block.is_some();
                let scope = if in_development { Scope::Development } else { Scope::Production };
                // Ruby's conditions decide which lines count, and the lockfile holds their outcome.
                let dependency = Dependency::new(name, spec, location).declared(scope);
                manifest.dependencies.push(Dependency { locked: is_locked, ..dependency });
            }
            _ => {}
        }
    }
    Ok(())
}

/// Ruby writes an option as `path: …` or as `:path => …`.
fn has_option(arguments: &str, name: &str) -> bool {
    arguments.contains(&format!("{name}:")) || arguments.contains(&format!(":{name} "))
}

pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let mut section = None;
    let mut indexes: HashMap<_, Vec<_>> = HashMap::new();
    let mut edges = Vec::new();
    let mut direct = Vec::new();
    for line in document.text.lines().filter(|line| !line.trim().is_empty()) {
        let (name, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match (section, line.len() - line.trim_start().len()) {
            (_, 0) if name.chars().all(|c| c.is_ascii_uppercase()) => section = Some(name),
            (None, _) | (_, 0) => {
                return Err(document.error(line, "not a section of a Gemfile.lock"));
            }
            (Some("GEM" | "GIT"), 2) if name == "remote:" => {
                manifest.check_download_url(rest, &document.locate(line));
            }
            (Some(source @ ("GEM" | "GIT" | "PATH")), 4) => {
                // What follows a hyphen is the platform.
                let version = rest.trim_matches(['(', ')']).split('-').next().unwrap_or_default();
                let spec = match source {
                    "GEM" => VersionSpec::Pinned(version.to_owned()),
                    "GIT" => VersionSpec::External,
                    _ => VersionSpec::Local,
                };
                indexes.entry(name).or_default().push(manifest.dependencies.len());
                let dependency = Dependency::new(name, spec, document.locate(line));
                manifest.dependencies.push(Dependency { direct: Some(false), ..dependency });
            }
            (Some("GEM" | "GIT" | "PATH"), 6) => {
                edges.extend(manifest.dependencies.len().checked_sub(1).map(|gem| (gem, name)));
            }
            (Some("DEPENDENCIES"), _) => direct.push(name.trim_end_matches('!')),
            _ => {}
        }
    }
    if section.is_none() {
        return Err(FormatError::Invalid("is empty"));
    }
    for (gem, name) in edges {
        manifest.dependencies[gem].needs.extend(indexes.get(name).into_iter().flatten());
    }
    for &index in direct.into_iter().filter_map(|name| indexes.get(name)).flatten() {
        manifest.dependencies[index].direct = Some(true);
    }
    Ok(())
}
