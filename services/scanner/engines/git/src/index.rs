//! The files that a checkout tracks, and those that it has staged.

use std::path::PathBuf;

use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stage};
use smith_finding::{Gap, RepoPath, counted};
use smith_source::Link;

use crate::tree_diff::{Change, TreeDiff};
use crate::{Error, Repository};

/// The files of a checkout or of an exported commit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    /// The files that git tracks, sorted.
    pub paths: Vec<RepoPath>,
    /// The symbolic links that a copy of the files lacks. A checkout has its own on disk.
    pub links: Vec<Link>,
    /// What git tracks but is not on disk to be scanned, such as a submodule.
    pub gaps: Vec<Gap>,
}

pub(crate) fn submodule_gap(path: &str) -> Gap {
    Gap::new(path, "a submodule that is not checked out was not scanned")
}

impl Repository {
    /// The files in the index; none in a bare repository.
    pub fn tracked_files(&self) -> Result<Files, Error> {
        let Some(checkout) = &self.checkout else { return Ok(Files::default()) };
        let index = self.index(self.git.git_dir().join("index"))?;
        let prefix = self.subfolder_prefix();
        let mut files = Files::default();
        let mut sparse = 0;
        for entry in index.entries() {
            let Some(name) = entry.path(&index).strip_prefix(prefix.as_bytes()) else { continue };
            let Ok(path) = RepoPath::new(&name.to_str_lossy()) else { continue };
            let on_disk = || checkout.join(path.as_str());
            if entry.mode.is_submodule() {
                if !on_disk().read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                    files.gaps.push(submodule_gap(path.as_str()));
                }
            } else if entry.flags.contains(Flags::SKIP_WORKTREE) && !on_disk().exists() {
                sparse += 1;
            } else {
                files.paths.push(path);
            }
        }
        // A file in conflict has an entry for each side.
        files.paths.dedup();
        if sparse > 0 {
            files.gaps.push(Gap::new(counted(sparse, "path"), "outside this sparse checkout"));
        }
        Ok(files)
    }

    /// The tree that the next commit will have. A submodule's files are no part of it.
    pub(crate) fn staged_tree(&self) -> Result<TreeDiff, Error> {
        // For `git commit --all` or `git commit PATH`, git gives its hooks an index of their own.
        let own = std::env::var_os("GIT_INDEX_FILE").map(PathBuf::from);
        let index = self.index(own.unwrap_or_else(|| self.git.git_dir().join("index")))?;
        let (prefix, objects) = (self.subfolder_prefix(), self.objects());
        let mut staged = TreeDiff::default();
        for entry in index.entries() {
            let path = entry.path(&index).to_str_lossy().into_owned();
            if entry.stage() != Stage::Unconflicted {
                return Err(Error::Conflict(path));
            }
            if entry.flags.contains(Flags::INTENT_TO_ADD) || entry.mode.is_submodule() {
                continue;
            }
            if entry.mode.is_sparse() {
                // A sparse index has one entry for a folder that is not checked out.
                let folder = TreeDiff::between(&objects, entry.id, &[])?;
                for file in folder.files {
                    staged.files.push(Change { path: format!("{path}{}", file.path), ..file });
                }
                staged.unreadable.extend(folder.unreadable);
                continue;
            }
            let list =
                if entry.mode == Mode::SYMLINK { &mut staged.links } else { &mut staged.files };
            list.push(Change { path, blob: entry.id, before: Vec::new() });
        }
        for list in [&mut staged.files, &mut staged.links] {
            list.retain(|file| file.path.starts_with(&prefix));
            for file in list {
                file.path.replace_range(..prefix.len(), "");
            }
        }
        Ok(staged)
    }

    fn index(&self, path: PathBuf) -> Result<gix::index::File, Error> {
        // Git does not verify the checksum on reading either, and it is most of the cost.
        let skip_checksum = true;
        let (hash, options) = (self.git.objects.object_hash(), Default::default());
        gix::index::File::at_or_default(path, hash, skip_checksum, options)
            .map_err(Error::reading("the index"))
    }

    fn subfolder_prefix(&self) -> String {
        self.subfolder.as_ref().map(|path| format!("{path}/")).unwrap_or_default()
    }
}
