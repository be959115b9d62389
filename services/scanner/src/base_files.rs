//! The baseline's files, as the inventory asks for them.

use std::sync::Arc;

use smith_finding::{CommitId, RepoPath};
use smith_git::Repository;
use smith_source::BaseFiles;

/// The two commits that can show a file to be old. What cannot be read vouches for nothing, so
/// the file in question is analysed.
pub(crate) struct BaseCommits {
    pub(crate) repository: Arc<Repository>,
    pub(crate) merge_base: CommitId,
    pub(crate) tip: CommitId,
}

impl BaseFiles for BaseCommits {
    fn versions(&self, path: &RepoPath) -> Vec<String> {
        let mut commits = vec![&self.merge_base, &self.tip];
        commits.dedup();
        let texts = commits.into_iter().map(|commit| self.repository.read_text(commit, path));
        texts.filter_map(|text| text.ok().flatten()).collect()
    }

    fn paths(&self) -> Vec<RepoPath> {
        self.repository.paths(&self.merge_base).unwrap_or_default()
    }
}
