//! Which files of checked-out submodules are as the commits that are recorded for them have them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use smith_finding::{CommitId, RepoPath};
use smith_git::{Repository, Submodule};
use smith_source::Tree;

/// What a scan knows of the files in its submodules. A file that nothing vouches for counts as edited.
pub(crate) enum SubmoduleFiles {
    /// The submodules are on this machine.
    CheckedOut(Submodules),
    /// An upload lacks their objects, so its client has compared them, and names the unedited files.
    Unedited(HashSet<RepoPath>),
}

impl SubmoduleFiles {
    /// As [`Submodules::is_unedited`].
    pub(crate) fn is_unedited(
        &self,
        repository: &Repository,
        commit: &CommitId,
        tree: &Tree,
        path: &RepoPath,
    ) -> bool {
        match self {
            Self::CheckedOut(submodules) => submodules.is_unedited(repository, commit, tree, path),
            Self::Unedited(paths) => paths.contains(path),
        }
    }
}

/// The repositories of a checkout's submodules, by folder. Each is opened once, when first asked for.
#[derive(Default)]
pub(crate) struct Submodules(Mutex<HashMap<PathBuf, Option<Arc<Repository>>>>);

impl Submodules {
    /// Whether the file of `tree` at `path` is in a submodule of `commit`, at any depth, and is as the
    /// commit that is recorded for that submodule has it.
    pub(crate) fn is_unedited(
        &self,
        repository: &Repository,
        commit: &CommitId,
        tree: &Tree,
        path: &RepoPath,
    ) -> bool {
        let Some(mut submodule) = repository.submodule_with(commit, path) else { return false };
        let mut folder = tree.root().to_owned();
        loop {
            let Submodule { folder: name, commit, inner_path } = submodule;
            folder.push(name.as_str());
            let Some(inner) = self.open(&folder) else { return false };
            if let Some(nested) = inner.submodule_with(&commit, &inner_path) {
                submodule = nested;
                continue;
            }
            let Ok(text) = tree.read_text(path) else {
                // An archive, or a file that is too large to read, has no lines to compare.
                let on_disk = tree.root().join(path.as_str());
                return tree.contains(path) && inner.has_bytes(&commit, &inner_path, &on_disk);
            };
            let committed = inner.read_text(&commit, &inner_path).ok().flatten();
            return committed.is_some_and(|committed| committed.lines().eq(text.lines()));
        }
    }

    fn open(&self, folder: &Path) -> Option<Arc<Repository>> {
        let mut opened = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let repository = opened.entry(folder.to_owned()).or_insert_with(|| {
            let found = Repository::discover(folder).ok().flatten()?;
            // With a subfolder, what was found is the repository around it.
            found.subfolder().is_none().then(|| Arc::new(found))
        });
        repository.clone()
    }
}
