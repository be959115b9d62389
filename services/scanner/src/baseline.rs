//! The branch that a scan is compared with. Whatever could excuse a finding is read from there.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use smith_finding::{CommitId, Gap, GapKind, RepoPath};
use smith_git::Repository;
use smith_kit::OrStatus;
use smith_project::is_dismissal;
use smith_source::{Excludes, Tree};
use tempfile::TempDir;
use tonic::{Code, Status};

use crate::files::{FileSource, Files, is_project_file};
use crate::host::Host;
use crate::scratch;
use crate::submodules::SubmoduleFiles;

/// The branch that a scan is compared with.
pub(crate) struct Baseline {
    pub(crate) tip: CommitId,
    pub(crate) merge_base: CommitId,
    scanned: CommitId,
    /// `.agentsmith/` as the tip has it.
    project: TempDir,
    /// The merge base's files, listed only if there is a finding to look for in them.
    files: OnceLock<Result<Files, Status>>,
    submodules: Arc<SubmoduleFiles>,
}

impl Baseline {
    pub(crate) fn open(
        host: &Host,
        repository: &Repository,
        scanned: &CommitId,
        name: &str,
        submodules: Arc<SubmoduleFiles>,
    ) -> Result<Self, Status> {
        let tip = repository.resolve(name).or_status(Code::NotFound)?;
        let merge_base = repository.merge_base(scanned, &tip).or_status(Code::NotFound)?;
        let project = scratch::folder(&host.state_dir.join("workspaces"))?;
        let exported = repository.export(&tip, project.path(), is_project_file);
        let gaps = exported.or_status(Code::Internal)?.gaps;
        // Without its dismissals and excludes, old findings would read as the branch's doing.
        if let Some(gap) = gaps.iter().find(|gap| gap.kind == GapKind::Unanalysed) {
            return Err(Status::not_found(format!(
                "the baseline's project files cannot be read ({gap}): run `git fetch --refetch \
                 --no-filter`, or have CI clone with no filter"
            )));
        }
        Ok(Self {
            tip,
            merge_base,
            scanned: scanned.clone(),
            project,
            files: OnceLock::new(),
            submodules,
        })
    }

    /// The folder whose `.agentsmith/` is obeyed.
    pub(crate) fn project_root(&self) -> &Path {
        self.project.path()
    }

    /// Adds the tip's file at `path` to [`Self::project_root`].
    pub(crate) fn bring(&self, repository: &Repository, path: &RepoPath) -> Result<(), Status> {
        let exported = repository.export(&self.tip, self.project_root(), |other| other == path);
        exported.map(drop).or_status(Code::Internal)
    }

    /// The files of the merge base.
    pub(crate) fn files(
        &self,
        repository: &Arc<Repository>,
        excludes: &[String],
    ) -> Result<&Files, Status> {
        let listed = self.files.get_or_init(|| {
            let (tracked, stored) =
                repository.committed_files(&self.merge_base).or_status(Code::Internal)?;
            let stored = Some(Arc::new(stored));
            let source = FileSource { tracked, stored, ..FileSource::default() };
            source.list(excludes).or_status(Code::InvalidArgument)
        });
        listed.as_ref().map_err(Clone::clone)
    }

    /// Whether neither the merge base nor the tip has `text` at `path`.
    pub(crate) fn lacks(&self, repository: &Repository, path: &RepoPath, text: &str) -> bool {
        [&self.merge_base, &self.tip].into_iter().all(|commit| {
            let before = repository.read_text(commit, path).ok().flatten();
            before.is_none_or(|before| before.lines().ne(text.lines()))
        })
    }

    /// The files under `.agentsmith/` that the branch adds or changes, and that are not obeyed.
    pub(crate) fn changed_project_files(
        &self,
        repository: &Repository,
        tree: &Tree,
        own_dismissals: bool,
    ) -> Vec<String> {
        let mut changed = Vec::new();
        for path in tree.files().iter().map(|file| &file.path).filter(|path| is_project_file(path))
        {
            let is_obeyed = own_dismissals && is_dismissal(path);
            if !is_obeyed && self.lacks(repository, path, &tree.read_text(path).unwrap_or_default())
            {
                changed.push(format!("the branch's version of {path}"));
            }
        }
        changed
    }

    /// Whether the file of `head` at `path` is in a submodule that the branch has not moved, and is as
    /// that submodule's commit has it.
    pub(crate) fn is_kept_in_submodule(
        &self,
        repository: &Repository,
        head: &Tree,
        path: &RepoPath,
    ) -> bool {
        repository.is_in_kept_submodule(&self.merge_base, &self.scanned, path)
            && self.submodules.is_unedited(repository, &self.scanned, head, path)
    }

    /// The files that the branch changes, and whose earlier versions this clone cannot give.
    pub(crate) fn unreadable(
        &self,
        repository: &Repository,
        base: &Files,
        excludes: &[String],
    ) -> Result<Vec<Gap>, Status> {
        let mut gaps = base.gaps.clone();
        gaps.retain(|gap| gap.kind == GapKind::Unanalysed);
        if gaps.is_empty() {
            return Ok(gaps);
        }
        let excludes = Excludes::new(excludes).or_status(Code::InvalidArgument)?;
        let before = repository.base_tree(&self.merge_base).or_status(Code::Internal)?;
        let now = repository.base_tree(&self.scanned).or_status(Code::Internal)?;
        gaps.retain(|gap| {
            let Ok(path) = RepoPath::new(&gap.subject) else { return false };
            !excludes.cover(&path) && !before.shares(&now, &path)
        });
        Ok(gaps)
    }
}
