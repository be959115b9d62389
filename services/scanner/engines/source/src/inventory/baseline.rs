//! Whether a file that looks generated already did so in the baseline.
//!
//! Generated files are checked less. Without this, a branch could hide its code behind a banner.

use std::collections::HashSet;
use std::fmt;
use std::sync::OnceLock;

use smith_finding::RepoPath;

use super::generated::looks_generated;
use crate::Tree;

/// The files of the branch that a tree is held against.
pub trait BaseFiles: Send + Sync {
    /// Each version of the file at `path` that the baseline vouches for.
    fn versions(&self, path: &RepoPath) -> Vec<String>;
    /// Every file that the branch started from.
    fn paths(&self) -> Vec<RepoPath>;
}

/// What the baseline knows of a file that looks generated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BaselineState {
    /// It was generated there too, under this name or another.
    Generated,
    /// People wrote it.
    Written,
    /// The branch adds it.
    Absent,
}

pub(super) struct Baseline {
    files: Box<dyn BaseFiles>,
    removed: OnceLock<RemovedFiles>,
}

impl fmt::Debug for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Baseline")
    }
}

/// The generated files that the branch has renamed or deleted.
#[derive(Default)]
struct RemovedFiles {
    names: HashSet<String>,
    lines: HashSet<String>,
}

impl Baseline {
    pub(super) fn new(files: Box<dyn BaseFiles>) -> Self {
        Self { files, removed: OnceLock::new() }
    }

    pub(super) fn state_of(&self, tree: &Tree, path: &RepoPath, text: &str) -> BaselineState {
        let versions = self.files.versions(path);
        if versions.iter().any(|version| looks_generated(path, version)) {
            return BaselineState::Generated;
        }
        if !versions.is_empty() {
            return BaselineState::Written;
        }
        // A new build of a bundle gets a new name, so it is compared with the files that are gone.
        let removed = self.removed.get_or_init(|| self.read_removed(tree));
        let kept = text.lines().filter(|line| removed.lines.contains(*line)).map(str::len);
        let is_mostly_kept = kept.sum::<usize>() * 2 > text.len();
        if is_mostly_kept || removed.names.contains(&name_without_hash(path)) {
            return BaselineState::Generated;
        }
        BaselineState::Absent
    }

    fn read_removed(&self, tree: &Tree) -> RemovedFiles {
        let mut removed = RemovedFiles::default();
        for path in self.files.paths().into_iter().filter(|path| !tree.contains(path)) {
            for text in self.files.versions(&path) {
                if looks_generated(&path, &text) {
                    removed.names.insert(name_without_hash(&path));
                    removed.lines.extend(text.lines().map(str::to_owned));
                }
            }
        }
        removed
    }
}

/// The name of a build without its hash or version: `main.3f2a1b.js` and `main-Bx9_kQ.js` are `main.js`.
fn name_without_hash(path: &RepoPath) -> String {
    let name = path.file_name();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut parts = stem.split(['.', '-']);
    let mut kept = vec![parts.next().unwrap_or_default()];
    kept.extend(parts.filter(|part| part.bytes().all(|letter| letter.is_ascii_lowercase())));
    kept.push(extension);
    kept.join(".")
}
