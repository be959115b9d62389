//! Comparing today's files with those of a commit.

use std::collections::HashMap;

use gix::ObjectId;
use gix::objs::Kind;
use gix::objs::tree::EntryMode;
use smith_finding::{CommitId, RepoPath};

use crate::repository::{commit_id, object_id};
use crate::tree_diff::TreeDiff;
use crate::{Error, Repository};

/// The files of a commit.
#[derive(Debug)]
pub struct BaseTree<'a> {
    repository: &'a Repository,
    blobs: HashMap<RepoPath, ObjectId>,
}

/// The submodule that a file is in.
#[derive(Debug)]
pub struct Submodule {
    /// Where it is checked out.
    pub folder: RepoPath,
    /// The commit of it that is recorded.
    pub commit: CommitId,
    /// The file's path inside it.
    pub inner_path: RepoPath,
}

impl Repository {
    /// The submodule of `commit` that `path` lies in, if any.
    pub fn submodule_with(&self, commit: &CommitId, path: &RepoPath) -> Option<Submodule> {
        let (objects, commit) = (self.objects(), object_id(commit).ok()?);
        for (slash, _) in path.as_str().match_indices('/') {
            let (folder, inner_path) = (&path.as_str()[..slash], &path.as_str()[slash + 1..]);
            if let Ok(Some(recorded)) = objects.entry(commit, folder, EntryMode::is_commit) {
                return Some(Submodule {
                    folder: RepoPath::new(folder).ok()?,
                    commit: commit_id(recorded),
                    inner_path: RepoPath::new(inner_path).ok()?,
                });
            }
        }
        None
    }

    /// Lists the files of `base`.
    pub fn base_tree(&self, base: &CommitId) -> Result<BaseTree<'_>, Error> {
        let files = TreeDiff::whole(&self.objects(), base)?.files;
        let blobs = files.iter().filter_map(|file| Some((file.safe_path()?, file.blob))).collect();
        Ok(BaseTree { repository: self, blobs })
    }

    /// Whether `path` is in a submodule that `tip` has at the same commit as `base`.
    pub fn is_in_kept_submodule(&self, base: &CommitId, tip: &CommitId, path: &RepoPath) -> bool {
        match (self.submodule_with(base, path), self.submodule_with(tip, path)) {
            (Some(before), Some(now)) => before.folder == now.folder && before.commit == now.commit,
            _ => false,
        }
    }
}

impl BaseTree<'_> {
    /// Whether the file at `path` has the lines of `text`, whatever their line ends.
    pub fn has_text(&self, path: &RepoPath, text: &str) -> bool {
        let Some(&blob) = self.blobs.get(path) else { return false };
        let Ok(bytes) = self.repository.objects().read(blob, Kind::Blob) else { return false };
        smith_source::decode_file(path, &bytes).is_some_and(|own| own.lines().eq(text.lines()))
    }

    /// Whether `other` has the very same file at `path`. Neither file has to be in this clone.
    pub fn shares(&self, other: &Self, path: &RepoPath) -> bool {
        self.blobs.get(path).is_some_and(|blob| other.blobs.get(path) == Some(blob))
    }
}
