//! pip's constraints files, which pin what a requirements file leaves open.

use std::collections::{HashMap, HashSet};

use smith_finding::{Gap, RepoPath, counted};

use super::requirement;
use super::requirements::{Statement, included, matches_name, option, statements};
use crate::Ecosystem;
use crate::formats::Document;
use crate::manifest::{Dependency, Manifest, VersionSpec};

/// How many files are searched for the `-c` options that apply to one.
const MAX_FILES: usize = 32;
const CONSTRAIN: [&str; 2] = ["-c", "--constraint"];
const INCLUDE: [&str; 2] = ["-r", "--requirement"];

/// Pins the open requirements of `manifest`, once for each marker that has its own version.
pub(super) fn apply(document: &Document<'_>, manifest: &mut Manifest) {
    let own = named_by(document, CONSTRAIN);
    let has_open = manifest.dependencies.iter().any(Dependency::is_unpinned);
    let inherited = if has_open { inherited(document) } else { Vec::new() };
    let mut pins: HashMap<_, Vec<_>> = HashMap::new();
    // Constraints that cannot be read leave their packages unpinned, which is reported.
    let files = own.iter().chain(inherited.iter().filter(|path| !own.contains(path)));
    for file in files.filter_map(|path| Document::open(document.files, path).ok()) {
        for Statement { text, location, .. } in statements(&file) {
            let pin = requirement(text.split(" --").next().unwrap_or_default(), location, manifest);
            if let Some(pin) = pin.filter(|pin| matches!(pin.spec, VersionSpec::Pinned(_))) {
                pins.entry(Ecosystem::PyPi.canonical_name(&pin.name)).or_default().push(pin);
            }
        }
    }
    if pins.is_empty() {
        return;
    }
    let mut alternatives = Vec::new();
    for dependency in &mut manifest.dependencies {
        let pins = pins.remove(&Ecosystem::PyPi.canonical_name(&dependency.name));
        let open = dependency.clone();
        let mut pinned = pins.into_iter().flatten().filter(|_| open.is_unpinned()).map(|pin| {
            let Dependency { spec, location, requirement, .. } = pin;
            Dependency { spec, location, requirement, ..open.clone() }
        });
        if let Some(first) = pinned.next() {
            *dependency = first;
        }
        alternatives.extend(pinned);
    }
    manifest.dependencies.extend(alternatives);
    // A constraint installs nothing, but may well pin what a requirement brings with it.
    let files = pins.values().flatten().map(|pin| &pin.location.path);
    let left = files.filter(|path| own.contains(path) && !matches_name(path)).count();
    if left > 0 {
        let left = counted(left, "constraint");
        let reason = format_args!("{left} on packages that it does not list, not audited");
        manifest.gaps.push(Gap::new(&document.path, reason));
    }
}

/// The constraints files of the files that `document` includes.
fn inherited(document: &Document<'_>) -> Vec<RepoPath> {
    let (mut pending, mut seen) = (named_by(document, INCLUDE), HashSet::new());
    let mut constraints = Vec::new();
    while let Some(path) = pending.pop().filter(|_| seen.len() < MAX_FILES) {
        if seen.insert(path.clone())
            && let Ok(file) = Document::open(document.files, &path)
        {
            constraints.extend(named_by(&file, CONSTRAIN));
            pending.extend(named_by(&file, INCLUDE));
        }
    }
    constraints
}

/// The files that `document` gives to the option that is spelt in these two ways.
fn named_by(document: &Document<'_>, spellings: [&str; 2]) -> Vec<RepoPath> {
    let lines = document.text.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
    let options = lines.filter_map(option).filter(|(name, _)| spellings.contains(name));
    options.filter_map(|(_, value)| included(document, value)).collect()
}
