//! Gradle's lockfiles and, where there are none, the coordinates that a build spells out.

use smith_finding::{Gap, RepoPath, Scope};

use super::spec;
use crate::formats::toml_node::Node;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Manifest, VersionSpec};

const QUOTES: [char; 2] = ['"', '\''];

/// Before Gradle 7 each configuration had a file of its own in `gradle/dependency-locks`.
pub(crate) fn is_lockfile(path: &RepoPath) -> bool {
    path.extension() == Some("lockfile")
        && (path.file_name().ends_with("gradle.lockfile")
            || path.folder().ends_with("dependency-locks"))
}

fn locks_only_plugins(path: &RepoPath) -> bool {
    ["buildscript", "settings"].iter().any(|start| path.file_name().starts_with(start))
}

pub(crate) fn read_lock(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let file = document.path.file_name();
    manifest.is_standalone = locks_only_plugins(&document.path);
    let lines = document.text.lines().map(str::trim);
    for line in lines
        .filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("empty="))
    {
        let (coordinates, configurations) = line.split_once('=').unwrap_or((line, file));
        let (name, version) = split(coordinates)
            .ok_or_else(|| document.error(line, "not `group:artifact:version`"))?;
        let ships = !manifest.is_standalone && configurations.split(',').any(ships);
        let dependency =
            Dependency::new(name, VersionSpec::Pinned(version.into()), document.locate(line));
        manifest.dependencies.push(Dependency { scope: Some(scope(ships)), ..dependency });
    }
    Ok(())
}

/// A build script is a program, so only lines such as `implementation("g:a:1.0")` can be read.
pub(crate) fn read_script(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    if document.beside("gradle.lockfile").is_some() || !document.text.contains("dependencies") {
        return Ok(());
    }
    for statement in statements(&document.text) {
        let Some(configuration) = configuration(statement) else { continue };
        for (name, version) in coordinates(statement) {
            let dependency = Dependency::new(name, spec(version), document.locate(version));
            manifest.dependencies.push(dependency.declared(scope(ships(configuration))));
        }
    }
    if manifest.dependencies.is_empty() {
        manifest.gaps.push(Gap::new(
            &document.path,
            "no gradle.lockfile, so what it resolves to was not audited",
        ));
    }
    Ok(())
}

/// The lines outside block comments. One that ends in `(` or `,` goes on in the next.
fn statements(script: &str) -> Vec<&str> {
    let (mut statements, mut in_comment) = (Vec::new(), false);
    let (mut start, mut end) = (0, 0);
    for line in script.split_inclusive('\n') {
        end += line.len();
        if in_comment || line.trim_start().starts_with("/*") {
            in_comment = !line.contains("*/");
        } else if line.trim_end().ends_with(['(', ',']) {
            continue;
        } else {
            statements.push(script[start..end].trim());
        }
        start = end;
    }
    statements
}

/// What `statement` adds to, if no more than a platform or a key stands before its first string.
fn configuration(statement: &str) -> Option<&str> {
    let mut pieces = statement.split(QUOTES);
    let lead = pieces.next()?;
    let mut words = lead
        .split(|letter: char| letter.is_whitespace() || "(:=".contains(letter))
        .filter(|word| !word.is_empty());
    let Some(called) = words.next().filter(|&word| word != "add") else {
        // Kotlin also has `"api"(…)` and `add("api", …)`.
        return pieces.next().filter(|name| ships(name) || name.starts_with("test"));
    };
    let is_call = called.chars().all(char::is_alphanumeric)
        && !lead.strip_prefix(called)?.trim_start().starts_with(['=', ':']);
    let leads_to_coordinates =
        words.all(|word| matches!(word, "platform" | "enforcedPlatform" | "group" | "name"));
    (is_call && called != "exclude" && leads_to_coordinates).then_some(called)
}

/// Each `group:artifact` and its version, from whole strings or from named arguments.
fn coordinates(statement: &str) -> Vec<(String, &str)> {
    let arguments = string_arguments(statement);
    if let Some(group) = named_argument(&arguments, "group")
        && let Some(name) = named_argument(&arguments, "name")
    {
        // A missing version is an empty slice of the text, so that its line can still be found.
        let version = named_argument(&arguments, "version").unwrap_or(&name[..0]);
        return vec![(format!("{group}:{name}"), version)];
    }
    let whole = arguments.iter().filter_map(|(_, string)| split(string));
    whole.map(|(name, version)| (name.to_owned(), version)).collect()
}

/// Each string of `statement` after the code that leads up to it, until a block or a comment.
fn string_arguments(statement: &str) -> Vec<(&str, &str)> {
    let mut pieces = statement.split(QUOTES);
    let mut arguments = Vec::new();
    while let Some((lead, string)) = pieces.next().zip(pieces.next()) {
        if lead.contains(['{', '/']) {
            break;
        }
        arguments.push((lead, string));
    }
    arguments
}

fn named_argument<'t>(arguments: &[(&str, &'t str)], key: &str) -> Option<&'t str> {
    let (_, string) =
        arguments.iter().find(|(lead, _)| lead.trim_end_matches([' ', ':', '=']).ends_with(key))?;
    Some(string)
}

pub(crate) fn read_catalog(
    document: &Document<'_>,
    manifest: &mut Manifest,
) -> Result<(), FormatError> {
    let build =
        format!("{}/", document.path.folder().trim_end_matches("gradle").trim_end_matches('/'));
    let mut paths = document.files.starting_with(build.trim_start_matches('/'));
    if paths.any(|path| is_lockfile(path) && !locks_only_plugins(path)) {
        return Ok(());
    }
    let root = document.toml()?;
    let root = Node::of(&root);
    for (_, library) in root.get("libraries").entries() {
        let own = library.get("version");
        let version = own.get("ref").text().map_or(own, |name| root.get("versions").get(name));
        let version = version.get("strictly").or(version.get("require")).or(version).text();
        let Some(module) = catalog_module(library) else { continue };
        let (name, version) = split(&module).unwrap_or((&module, version.unwrap_or_default()));
        let dependency = Dependency::new(name, spec(version), document.at(library.offset()));
        manifest.dependencies.push(Dependency { direct: Some(true), ..dependency });
    }
    Ok(())
}

/// A catalog writes a library as one string, as a `module`, or as a `group` and a `name`.
fn catalog_module(library: Node<'_>) -> Option<String> {
    if let Some(module) = library.get("module").or(library).text() {
        return Some(module.to_owned());
    }
    Some(format!("{}:{}", library.get("group").text()?, library.get("name").text()?))
}

/// `group:artifact` and the version, without a classifier or extension.
fn split(coordinates: &str) -> Option<(&str, &str)> {
    let (name, rest) = coordinates.split_at(coordinates.match_indices(':').nth(1)?.0);
    let is_name = name.starts_with(char::is_alphanumeric) && !name.contains([' ', '/', '$']);
    rest[1..].split([':', '@']).next().filter(|_| is_name).map(|version| (name, version))
}

fn ships(configuration: &str) -> bool {
    let name = configuration.to_ascii_lowercase();
    let runs =
        ["runtime", "compile", "implementation", "api"].iter().any(|word| name.contains(word));
    runs && !name.replace("latest", "").contains("test")
}

fn scope(ships: bool) -> Scope {
    if ships { Scope::Production } else { Scope::Development }
}
