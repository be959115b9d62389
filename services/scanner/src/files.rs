//! The files of a folder, of a commit or of the index.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smith_finding::{Gap, RepoPath};
use smith_git::{Repository, StoredFiles};
use smith_kit::OrStatus;
use smith_project::{FOLDER, ProjectFiles};
use smith_source::{Blobs, Excludes, LeftOut, OpenError, Options, Tree};
use tempfile::TempDir;
use tonic::{Code, Status};

/// The files that are scanned.
pub(crate) struct Files {
    pub(crate) tree: Arc<Tree>,
    /// What belongs to them but cannot be read.
    pub(crate) gaps: Vec<Gap>,
    /// Their contents, if those are read from git's objects.
    pub(crate) stored: Option<Arc<StoredFiles>>,
    /// Holds the files, if they were exported from git.
    pub(crate) _scratch: Option<TempDir>,
}

/// Where [`Files`] come from, before they are listed and the excludes are applied.
#[derive(Default)]
pub(crate) struct FileSource {
    /// Holds the files; or only `.agentsmith/`, if they are `stored`.
    pub(crate) root: PathBuf,
    pub(crate) tracked: smith_git::Files,
    /// What the user has beside them, and did not upload.
    pub(crate) left_out: LeftOut,
    /// The contents, if they are read from git's objects.
    pub(crate) stored: Option<Arc<StoredFiles>>,
    /// Removes `root` when the scan is over, if it was made for the scan.
    pub(crate) scratch: Option<TempDir>,
}

/// Why the staged files cannot be scanned.
#[derive(Debug, thiserror::Error)]
pub enum StagedError {
    /// There is no index.
    #[error("--staged needs a git checkout, and the source is none")]
    NoCheckout,
    /// The index cannot be read.
    #[error(transparent)]
    Git(#[from] smith_git::Error),
    /// The scratch folder cannot be written.
    #[error("cannot copy the staged files of `{FOLDER}/`")]
    Copy(#[from] io::Error),
}

/// The `.agentsmith/` folder in `root`.
pub(crate) fn project_files(root: &Path) -> Result<ProjectFiles, Status> {
    ProjectFiles::open(root).or_status(Code::InvalidArgument)
}

pub(crate) fn is_project_file(path: &RepoPath) -> bool {
    path.as_str().strip_prefix(FOLDER).is_some_and(|rest| rest.starts_with('/'))
}

impl FileSource {
    /// What the next commit of `repository` will hold.
    pub(crate) fn staged(repository: &Arc<Repository>) -> Result<Self, StagedError> {
        let (tracked, stored) = repository.staged_files()?;
        // The project's files are read from a folder, so they alone are written out.
        let scratch = tempfile::tempdir()?;
        let mut bytes = Vec::new();
        for path in tracked.paths.iter().filter(|path| is_project_file(path)) {
            stored.read(path, &mut bytes).map_err(io::Error::other)?;
            fs::create_dir_all(scratch.path().join(path.folder()))?;
            fs::write(scratch.path().join(path.as_str()), &bytes)?;
        }
        let (root, stored) = (scratch.path().canonicalize()?, Some(Arc::new(stored)));
        Ok(Self { root, tracked, stored, scratch: Some(scratch), ..Self::default() })
    }

    /// Lists the files, but for the `excludes`.
    pub(crate) fn list(self, excludes: &[String]) -> Result<Files, OpenError> {
        let Self { root, tracked, left_out, stored, scratch } = self;
        let smith_git::Files { paths, mut links, gaps } = tracked;
        let excluded = Excludes::new(excludes)?;
        links.retain(|link| !excluded.cover(&link.path));
        let tree = match &stored {
            Some(stored) => Tree::of_blobs(root, paths, &excluded, stored.clone()),
            None => Tree::open(root, Options { tracked: paths, excludes: excludes.to_vec() })?,
        };
        let tree = Arc::new(tree.with_left_out(left_out).with_links(links));
        Ok(Files { tree, gaps, stored, _scratch: scratch })
    }
}
