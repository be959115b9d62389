//! `go.mod`, which since Go 1.17 lists every module that the build uses.

use std::collections::{BTreeMap, HashMap, HashSet};

use smith_finding::{Gap, Location, RepoPath};

use super::{Document, FormatError};
use crate::Ecosystem;
use crate::manifest::{Dependency, Manifest, VersionSpec};
use crate::version::Version;

/// From a replaced module and its version, or `None` for all versions, to what takes its place.
type Replacements = HashMap<(String, Option<String>), Dependency>;

/// A module that the build needs, before any `replace` applies.
struct Requirement<'t> {
    name: &'t str,
    version: &'t str,
    location: Location,
    is_direct: bool,
}

/// A line's words, after those of the block that it is in.
struct Directive<'t> {
    words: Vec<&'t str>,
    line: &'t str,
    comment: &'t str,
}

fn directives<'t>(document: &'t Document<'_>) -> Result<Vec<Directive<'t>>, FormatError> {
    let (mut directives, mut block) = (Vec::new(), None);
    for line in document.text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let own = code.split([' ', '\t', '(']).filter(|word| !word.is_empty());
        let words: Vec<_> =
            block.into_iter().chain(own.map(|word| word.trim_matches(['"', '`']))).collect();
        match words[..] {
            [_, ")"] => block = None,
            [directive] if code.contains('(') => block = Some(directive),
            [] | [_] => {}
            _ => directives.push(Directive { words, line, comment }),
        }
    }
    if block.is_some() {
        Err(FormatError::Invalid("has an unclosed block"))
    } else {
        Ok(directives)
    }
}

fn replacements(
    document: &Document<'_>,
    directives: &[Directive<'_>],
) -> Result<Replacements, FormatError> {
    let mut replacements = Replacements::new();
    for Directive { words, line, .. } in directives {
        let ["replace", rule @ ..] = &words[..] else { continue };
        let mut sides = rule.split(|word| *word == "=>");
        let (Some(old @ [name, ..]), Some(new)) = (sides.next(), sides.next()) else {
            return Err(document.error(line, "a `replace` needs `=>`"));
        };
        let (module, spec) = match *new {
            [module, version] if version.starts_with('v') => (module, pinned(version)),
            _ => (*name, VersionSpec::Local),
        };
        let replaced = ((*name).to_owned(), old.get(1).map(|&version| version.to_owned()));
        replacements.insert(replaced, Dependency::new(module, spec, document.locate(line)));
    }
    Ok(replacements)
}

/// What a `go.work` says to the modules that it uses.
struct Workspace {
    members: HashSet<RepoPath>,
    /// Its own, and one to its folder for each member.
    replacements: Replacements,
}

impl Workspace {
    fn read(document: &Document<'_>) -> Result<Self, FormatError> {
        let own = directives(document)?;
        let used = own.iter().filter_map(|directive| match directive.words[..] {
            ["use", folder] => document.beside(&format!("{folder}/go.mod")),
            _ => None,
        });
        let members: HashSet<_> = used.collect();
        let mut replacements = replacements(document, &own)?;
        // A member that cannot be read is reported as a manifest of its own.
        for member in members.iter().filter_map(|path| Document::open(document.files, path).ok()) {
            for Directive { words, .. } in directives(&member).unwrap_or_default() {
                if let ["module", name] = words[..] {
                    let local = Dependency::new(name, VersionSpec::Local, member.at(0));
                    replacements.insert((name.to_owned(), None), local);
                }
            }
        }
        Ok(Self { members, replacements })
    }
}

pub(super) fn read(document: &Document<'_>, manifest: &mut Manifest) -> Result<(), FormatError> {
    let mut required = Vec::new();
    let mut lists_everything = false;
    let directives = directives(document)?;
    for Directive { words, line, comment } in &directives {
        let location = document.locate(line);
        match words[..] {
            ["module", name] => manifest.name = Some(name.to_owned()),
            ["go", version] => lists_everything = parse_version(version) >= parse_version("1.17"),
            // `go` is only the least version that can build the module, but this one is used.
            ["toolchain", name] if name.starts_with("go1.") => {
                let version = name[2..].split(|c: char| c != '.' && !c.is_ascii_digit()).next();
                let version = version.unwrap_or_default();
                required.push(Requirement { name: "stdlib", version, location, is_direct: true });
            }
            ["require", name, version] => {
                let is_direct = !comment.trim().starts_with("indirect");
                required.push(Requirement { name, version, location, is_direct });
            }
            ["require", ..] => return Err(document.error(line, "not a module and its version")),
            // Later versions of Go add directives, and each is a lower-case word.
            [directive, ..] if directive.chars().all(|c| c.is_ascii_lowercase()) => {}
            _ => return Err(document.error(line, "not a directive")),
        }
    }
    let workspace = document.files.upward(&document.path, "go.work").next();
    let workspace =
        workspace.map(|path| document.files.inherit(&path, Workspace::read)).transpose()?;
    let workspace = workspace.filter(|workspace| workspace.members.contains(&document.path));
    let own = replacements(document, &directives)?;
    let replacements: Vec<_> =
        workspace.iter().map(|workspace| &workspace.replacements).chain([&own]).collect();
    // Before Go 1.17, only `go.sum` lists the transitive modules.
    if !lists_everything && let Some(path) = document.beside("go.sum") {
        let sums =
            Document::open(document.files, &path).map_err(|error| error.inherited_from(&path))?;
        let listed: HashSet<_> = required.iter().map(|requirement| requirement.name).collect();
        for (name, version) in built_modules(&sums) {
            if !listed.contains(name) {
                let requirement =
                    Requirement { name, version, location: sums.locate(name), is_direct: false };
                manifest.add(requirement.resolve(&replacements));
            }
        }
    } else if !lists_everything && !required.is_empty() {
        let reason =
            "is older than Go 1.17 and has no go.sum, so transitive modules were not audited";
        manifest.gaps.push(Gap::new(&document.path, reason));
    }
    for requirement in required {
        manifest.add(requirement.resolve(&replacements));
    }
    Ok(())
}

impl Requirement<'_> {
    /// The module that is built in the end. The first of `replacements` that names it wins.
    fn resolve(self, replacements: &[&Replacements]) -> Dependency {
        let Self { name, version, location, is_direct } = self;
        let this_version = (name.to_owned(), Some(version.to_owned()));
        let any_version = (name.to_owned(), None);
        let replacement = replacements
            .iter()
            .find_map(|table| table.get(&this_version).or_else(|| table.get(&any_version)));
        let dependency = match replacement {
            Some(replacement) => replacement.clone(),
            None => Dependency::new(name, pinned(version), location),
        };
        Dependency { direct: Some(is_direct), ..dependency }
    }
}

/// Advisories write Go's versions without the `v`.
fn pinned(version: &str) -> VersionSpec {
    VersionSpec::Pinned(version.trim_start_matches('v').to_owned())
}

fn parse_version(version: &str) -> Option<Version> {
    Version::parse_bound(Ecosystem::Go, version)
}

/// The highest version of each module whose code, not only whose `go.mod`, was downloaded.
fn built_modules<'t>(sums: &'t Document<'_>) -> Vec<(&'t str, &'t str)> {
    let mut highest = BTreeMap::new();
    for line in sums.text.lines() {
        let mut words = line.split_whitespace();
        let (Some(name), Some(version)) = (words.next(), words.next()) else { continue };
        let is_higher =
            highest.get(name).is_none_or(|&(_, held)| parse_version(version) > parse_version(held));
        if is_higher && !version.ends_with("/go.mod") {
            highest.insert(name, (name, version));
        }
    }
    highest.into_values().collect()
}
