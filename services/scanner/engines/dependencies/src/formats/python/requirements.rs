//! pip's requirements files.

use std::collections::HashMap;

use smith_finding::{Gap, Location, RepoPath, counted};

use super::{constraints, development_by_name, requirement, spec_of_address};
use crate::Ecosystem;
use crate::formats::{Document, FormatError};
use crate::manifest::{Dependency, Feed, Manifest};

/// `requirements.txt`, `dev-requirements.txt`, `requirements/base.txt` and the like.
pub(crate) fn matches_name(path: &RepoPath) -> bool {
    let Some((stem, "txt" | "pip" | "lock" | "in")) = path.file_name().rsplit_once('.') else {
        return false;
    };
    let stem = stem.to_ascii_lowercase();
    let in_own_folder = path.folder().rsplit('/').take(2).any(|folder| folder == "requirements");
    let is_prose =
        ["readme", "license", "constraints", "manifest"].iter().any(|word| stem.contains(word));
    !is_prose && (in_own_folder || stem.split(['-', '_', '.']).any(|word| word == "requirements"))
}

/// A line with its continuations joined and its comment set aside.
pub(super) struct Statement {
    pub(super) text: String,
    pub(super) location: Location,
    /// The comments on it and below it, where compilers say what a pin is for.
    comments: String,
}

pub(crate) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let statements = statements(document);
    let mut reasons = Vec::new();
    let mut rejected = Vec::new();
    for Statement { text, location, comments } in &statements {
        let dependency = match option(text) {
            Some(("-e" | "--editable", target)) => Some(unnamed(target, location, manifest)),
            Some((option, value)) => {
                apply_option(option, value, location, document, manifest);
                continue;
            }
            None => {
                let text = without_options(text);
                let named =
                    requirement(text, location.clone(), manifest).filter(|_| !is_archive(text));
                let is_address =
                    text.contains(['/', '\\']) || text.starts_with('.') || is_archive(text);
                let is_address = is_address && !text.starts_with(['<', '>']);
                named.or_else(|| is_address.then(|| unnamed(text, location, manifest)))
            }
        };
        match dependency {
            Some(dependency) => {
                let scope = development_by_name(document.path.file_name());
                manifest.dependencies.push(Dependency { scope, ..dependency });
                reasons.push(comments.as_str());
            }
            None => rejected.push(location),
        }
    }
    if let Some(first) = rejected.first() {
        let lines = counted(rejected.len(), "line");
        let line = first.start_line().unwrap_or(1);
        let reason = format!("{lines} that pip would not accept, starting at line {line}");
        manifest.gaps.push(Gap::partly_analysed(&document.path, reason));
    }
    connect(&mut manifest.dependencies, &reasons);
    constraints::apply(document, manifest);
    Ok(())
}

pub(super) fn statements(document: &Document<'_>) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut continued = false;
    for line in document.text.lines() {
        // A `#` inside a word is part of an address, as in `#egg=`.
        let comment = line
            .match_indices('#')
            .map(|(at, _)| at)
            .find(|&at| at == 0 || line[..at].ends_with([' ', '\t']));
        let (code, comment) = line.split_at(comment.unwrap_or(line.len()));
        let code = code.trim();
        if !continued && !code.is_empty() {
            let location = document.locate(line);
            statements.push(Statement { text: String::new(), location, comments: String::new() });
        }
        continued = code.ends_with('\\');
        if let Some(statement) = statements.last_mut() {
            if !statement.text.is_empty() && !code.is_empty() {
                statement.text.push(' ');
            }
            statement.text.push_str(code.trim_end_matches('\\').trim_end());
            // A comment at the margin is a heading for what follows.
            if !line.starts_with('#') {
                statement.comments.push_str(comment);
            }
        }
    }
    statements
}

/// As for pip, a requirement ends at the first word that starts with `-`, such as `--hash` or `-C`.
fn without_options(text: &str) -> &str {
    let mut dashes = text.match_indices('-').map(|(position, _)| &text[..position]);
    dashes.find(|before| before.ends_with([' ', '\t'])).unwrap_or(text).trim_end()
}

/// Splits `-r file`, `-rfile` or `--requirement=file`.
pub(crate) fn option(text: &str) -> Option<(&str, &str)> {
    let (option, value) = if text.starts_with("--") {
        text.split_once(['=', ' ', '\t']).unwrap_or((text, ""))
    } else {
        text.split_at_checked(2).filter(|_| text.starts_with('-'))?
    };
    Some((option, value.trim().trim_matches(['"', '\''])))
}

fn apply_option(
    option: &str,
    value: &str,
    location: &Location,
    document: &Document<'_>,
    manifest: &mut Manifest,
) {
    let url = value.split_whitespace().next().unwrap_or_default();
    match option {
        "-r" | "--requirement" => match included(document, value) {
            Some(path) => manifest.includes.push(path),
            None => {
                let line = location.start_line().unwrap_or(1);
                let reason = format!("line {line} includes a file outside the repository");
                manifest.gaps.push(Gap::new(&location.path, reason));
            }
        },
        "-i" | "--index-url" => manifest.add_feed(Feed::new(url, location.clone())),
        "--extra-index-url" => {
            manifest.add_feed(Feed { extra: true, ..Feed::new(url, location.clone()) });
        }
        "-f" | "--find-links" => manifest.check_download_url(url, location),
        _ => {}
    }
}

/// The file that an option's `value` names, if it is in the repository.
pub(crate) fn included(document: &Document<'_>, value: &str) -> Option<RepoPath> {
    document.path.sibling(&value.replace('\\', "/")).ok().filter(|_| !value.contains("://"))
}

fn is_archive(text: &str) -> bool {
    !text.contains(['@', '=']) && [".whl", ".tar.gz", ".zip"].iter().any(|end| text.ends_with(end))
}

/// A path or address. Only its `#egg=` name is kept, as the rest may hold a login.
fn unnamed(address: &str, location: &Location, manifest: &mut Manifest) -> Dependency {
    manifest.check_download_url(address, location);
    let egg = address.split_once("egg=").and_then(|(_, name)| name.split(['&', '[', ' ']).next());
    Dependency::new(egg.unwrap_or("an unnamed package"), spec_of_address(address), location.clone())
}

/// Reads the graph from the `# via` comments that pip-compile and uv write.
fn connect(dependencies: &mut [Dependency], comments: &[&str]) {
    let names =
        dependencies.iter().map(|dependency| Ecosystem::PyPi.canonical_name(&dependency.name));
    let indexes: HashMap<_, _> = names.zip(0..).collect();
    for (child, comment) in comments.iter().enumerate() {
        let Some((_, reasons)) = comment.split_once("# via") else { continue };
        let reasons = reasons.split(['#', ',']).map(str::trim);
        let mut direct = false;
        for reason in reasons.filter(|reason| !reason.is_empty() && !reason.starts_with("-c")) {
            match indexes.get(&Ecosystem::PyPi.canonical_name(reason)) {
                Some(&parent) => dependencies[parent].needs.push(child),
                None => direct = true,
            }
        }
        dependencies[child].direct = Some(direct);
    }
}
