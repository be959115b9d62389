//! Which files an MSBuild `Import` names.

use smith_finding::RepoPath;

use crate::formats::Files;

/// The files that `target`, as far as it could be expanded, names in the file at `from`.
pub(super) fn files(files: &Files<'_>, from: &RepoPath, target: &str) -> Vec<RepoPath> {
    // A folder that the build is told, such as the solution's, is nearly always one above.
    if let Some((_, rest)) = target.rsplit_once(')').filter(|_| target.contains("$(")) {
        return files.upward(from, rest.trim_start_matches('/')).take(1).collect();
    }
    let path = match target.strip_prefix('/') {
        Some(from_root) => RepoPath::new(&format!("./{from_root}")),
        None => from.sibling(target),
    };
    let Ok(path) = path else { return Vec::new() };
    match path.as_str().split_once('*') {
        Some((start, end)) => files
            .starting_with(start)
            .filter(|file| file.folder() == path.folder() && file.as_str().ends_with(end))
            .cloned()
            .collect(),
        None => Vec::from_iter(files.tree.contains(&path).then_some(path)),
    }
}

/// Whether a `target` that was not found may be the repository's own, and not the toolchain's.
pub(super) fn may_be_own(target: &str) -> bool {
    let toolchain = ["$(MSBuild", "$(VS", "$(NuGet", "/Microsoft.", "/Xamarin."];
    target.contains("$(") && !toolchain.iter().any(|part| target.contains(part))
}
