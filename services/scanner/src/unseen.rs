//! What a repository's record needs to know of some paths: whether the scan saw them as its commit has
//! them, and who owns them.

use rayon::prelude::*;
use smith_finding::RepoPath;
use smith_kit::OrStatus;
use smith_proto::{PathOwners, UnseenPaths};
use smith_source::{CodeOwners, Excludes};
use tonic::{Code, Status};

use crate::infrastructure::rules_in_force;
use crate::secrets::WaitFor;
use crate::workspace::{History, Workspace};

impl Workspace {
    /// Only these `paths` are compared with the commit, so the cost follows the number of findings
    /// and not the size of the tree.
    pub(crate) fn unseen(
        &self,
        paths: Vec<String>,
        rules: Vec<String>,
    ) -> Result<UnseenPaths, Status> {
        let excludes = Excludes::new(&self.excludes).or_status(Code::InvalidArgument)?;
        let masker = self.masker(WaitFor::Nothing);
        let mut unseen =
            UnseenPaths { missing_rules: self.missing(rules), ..UnseenPaths::default() };
        let code_owners = CodeOwners::of(self.tree());
        let mut included = Vec::new();
        for shown in paths {
            let Ok(path) = RepoPath::new(&shown).map(|shown| masker.real_path(&shown)) else {
                continue;
            };
            let owners = code_owners.owners(&path);
            if !owners.is_empty() {
                let owners = owners.into_iter().map(|owner| masker.name(owner)).collect();
                unseen.owners.push(PathOwners { path: shown.clone(), owners });
            }
            if excludes.cover(&path) {
                unseen.excluded.push(shown);
            } else {
                included.push((shown, path));
            }
        }
        let differing = included.into_par_iter().filter(|(_, path)| !self.is_as_committed(path));
        unseen.differing = differing.map(|(shown, _)| shown).collect();
        Ok(unseen)
    }

    fn missing(&self, mut rules: Vec<String>) -> Vec<String> {
        rules.retain(|id| {
            self.rules().rules().all(|rule| rule.id.as_str() != id)
                && rules_in_force(self.rules()).all(|rule| rule.id.as_str() != id)
                && self.flow_rules().rules().iter().all(|rule| rule.id.as_str() != id)
        });
        rules
    }

    /// Whether the scanned files and the commit have the same text at `path`, or neither has any.
    fn is_as_committed(&self, path: &RepoPath) -> bool {
        let History::Present { repository, tip } = &self.history else { return true };
        let is_scanned = self.tree().contains(path);
        if is_scanned && self.checkout.committed {
            return true;
        }
        match (self.tree().read_text(path).ok(), repository.read_text(tip, path)) {
            (Some(scanned), Ok(Some(committed))) => scanned.lines().eq(committed.lines()),
            (_, Ok(None)) if repository.is_in_kept_submodule(tip, tip, path) => {
                self.submodules.is_unedited(repository, tip, self.tree(), path)
            }
            // Of an archive or any other binary file, only its presence is compared.
            (None, Ok(None)) => is_scanned == repository.has_file(tip, path),
            _ => false,
        }
    }
}
