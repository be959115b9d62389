//! Elixir's `mix.exs` and `mix.lock`.

use std::collections::HashMap;

use smith_finding::Scope;

use super::{Document, FormatError};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

/// A project is a program, so only tuples such as `{:plug, "~> 1.0", only: :test}` are read.
pub(super) fn read_project(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let lines = document.text.lines();
    let code = lines.map(|line| if line.trim_start().starts_with('#') { "" } else { line });
    let code = code.collect::<Vec<_>>().join("\n");
    let document = Document::new(document.files, document.path.clone(), code);
    if let Some((_, rest)) = document.text.split_once("apps_path:") {
        manifest.members.extend(first_string(rest).map(|folder| format!("{folder}/*")));
    }
    for tuple in document.text.split("{:").skip(1) {
        let tuple = tuple.split('}').next().unwrap_or_default();
        let Some((name, options)) = tuple.split_once(',') else { continue };
        let Some(spec) = requested_spec(options.trim_start()) else { continue };
        let only = options.split_once("only:").map(|(_, environments)| environments);
        let ships = only.is_none_or(|environments| environments.contains(":prod"));
        let scope = if ships { Scope::Production } else { Scope::Development };
        let published = options.split_once("hex:").map_or(name, |(_, rest)| rest);
        let dependency = Dependency::new(atom(published), spec, document.locate(name));
        manifest.add(dependency.declared(scope));
    }
    Ok(())
}

/// `None` for a tuple that is no dependency, such as `{:ok, "text"}`.
fn requested_spec(options: &str) -> Option<VersionSpec> {
    if options.contains("path:") || options.contains("in_umbrella:") {
        return Some(VersionSpec::Local);
    }
    if options.contains("git:") || options.contains("github:") {
        return Some(VersionSpec::External);
    }
    let requirement = first_string(options).filter(|_| options.starts_with('"'))?;
    let exact = requirement.trim_start_matches(['=', ' ']);
    if Version::parse(Ecosystem::Hex, exact).is_some() && exact.contains('.') {
        return Some(VersionSpec::Pinned(exact.to_owned()));
    }
    requirement
        .starts_with(['~', '>', '<', '='])
        .then(|| VersionSpec::Range(requirement.to_owned()))
}

/// Each entry is `"app": {:hex, :name, "version", hash, tools, needs, "repository", hash}` or
/// `"app": {:git, "address", …}`.
pub(super) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let text = document.text.trim();
    if !text.starts_with("%{") || !text.ends_with('}') {
        return Err(FormatError::Invalid("is not an Elixir map"));
    }
    let starts: Vec<_> = text
        .match_indices("{:")
        .map(|(start, _)| start)
        .filter(|&start| text[start..].starts_with("{:hex,") || text[start..].starts_with("{:git,"))
        .collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let mut indexes = HashMap::new();
    let mut edges = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let (entry, location) = (&text[start..end], document.locate(&text[start..]));
        let first = first_string(entry).ok_or_else(|| document.error(entry, "no version"))?;
        let Some(fields) = entry.strip_prefix("{:hex,") else {
            manifest.check_download_url(first, &location);
            let application = text[..start].rsplit('"').nth(1).unwrap_or_default();
            manifest.add(Dependency::new(application, VersionSpec::External, location));
            continue;
        };
        // An organisation's package may share its name with a public one.
        let is_private = entry.contains("], \"hexpm:");
        let spec =
            if is_private { VersionSpec::External } else { VersionSpec::Pinned(first.to_owned()) };
        let index = manifest.add(Dependency::new(atom(fields), spec, location));
        indexes.insert(atom(fields), index);
        edges.extend(fields.split("[hex:").skip(1).map(|need| (index, atom(need))));
    }
    for (index, name) in edges {
        manifest.dependencies[index].needs.extend(indexes.get(name));
    }
    Ok(())
}

fn first_string(text: &str) -> Option<&str> {
    text.split('"').nth(1)
}

/// The name in the atom or string with which `text` starts.
fn atom(text: &str) -> &str {
    let text = text.trim_start_matches([' ', ':', '"']);
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}
