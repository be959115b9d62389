//! One scan's checkout.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use smith_finding::CommitId;
use smith_flows::{CodeMap, FlowRules};
use smith_git::Repository;
use smith_matching::RuleSet;
use smith_proto::Checkout;
use smith_source::Tree;
use tempfile::TempDir;
use tonic::Status;

use crate::baseline::Baseline;
use crate::caches::Caches;
use crate::change::{Edits, RenamedFiles};
use crate::files::Files;
use crate::host::Host;
use crate::rules::{BUILTIN, Rules};
use crate::secrets::ScanSecrets;
use crate::submodules::SubmoduleFiles;

/// One of the two trees of a scan with a baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// The scanned source.
    Head,
    /// Its merge base with the baseline.
    Base,
}

/// What git knows of the source.
pub(crate) enum History {
    /// There is no repository, or it has no commit.
    Absent,
    /// There is a repository that cannot be opened, for this reason.
    Unreadable(String),
    Present {
        repository: Arc<Repository>,
        /// The scanned commit.
        tip: CommitId,
    },
}

/// One scan's checkout.
pub(crate) struct Workspace {
    pub(crate) host: Arc<Host>,
    pub(crate) checkout: Checkout,
    pub(crate) files: Files,
    pub(crate) history: History,
    /// Whether the scan is about the whole repository, and not about one of its branches.
    pub(crate) covers_all_branches: bool,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) submodules: Arc<SubmoduleFiles>,
    /// Whether the scanned tree's dismissals are obeyed, in place of the baseline's.
    pub(crate) own_dismissals: bool,
    /// Whether the files are the user's own working tree.
    pub(crate) is_writable: bool,
    pub(crate) excludes: Vec<String>,
    /// The uploaded advisories to use.
    pub(crate) advisories: Option<PathBuf>,
    /// The upload that the source came in.
    pub(crate) upload: Option<PathBuf>,
    pub(crate) interrupt: Arc<AtomicBool>,
    /// Whether it is of no use until custom rules have been loaded.
    pub(crate) awaits_rules: bool,
    pub(crate) custom_rules: OnceLock<Rules>,
    pub(crate) code_map: OnceLock<CodeMap>,
    /// The files that the branch renames, worked out when first needed.
    pub(crate) renamed: OnceLock<RenamedFiles>,
    /// What the branch does to the code, worked out only for a model.
    pub(crate) edits: OnceLock<Edits>,
    pub(crate) secrets: ScanSecrets,
    pub(crate) caches: Caches,
    /// Holds a clone's objects.
    pub(crate) _clone: Option<TempDir>,
}

impl Workspace {
    pub(crate) fn rules(&self) -> &RuleSet {
        &self.all_rules().patterns
    }

    pub(crate) fn flow_rules(&self) -> &FlowRules {
        &self.all_rules().flows
    }

    fn all_rules(&self) -> &Rules {
        self.custom_rules.get().unwrap_or_else(|| &BUILTIN)
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.files.tree
    }

    /// The baseline, with the repository that it is read from.
    pub(crate) fn baseline(&self) -> Result<(&Baseline, &Arc<Repository>), Status> {
        match (&self.baseline, &self.history) {
            (Some(baseline), History::Present { repository, .. }) => Ok((baseline, repository)),
            _ => Err(Status::invalid_argument("the workspace has no baseline")),
        }
    }

    pub(crate) fn files_of(&self, side: Side) -> Result<&Files, Status> {
        match side {
            Side::Head => Ok(&self.files),
            Side::Base => {
                let (baseline, repository) = self.baseline()?;
                baseline.files(repository, &self.excludes)
            }
        }
    }

    /// The folders of the uploads that served this scan alone.
    pub(crate) fn own_uploads(&self) -> impl Iterator<Item = &Path> {
        // Beside any other source, the same advisories may serve several repositories.
        let advisories = self.upload.as_ref().and(self.advisories.as_deref());
        advisories.and_then(Path::parent).into_iter().chain(self.upload.as_deref())
    }

    /// An upload outlives a crash, so that the scan can be resumed, but not its scan's end.
    pub(crate) fn discard_upload(&self) {
        for upload in self.own_uploads() {
            // What is left is swept up with other abandoned folders.
            let _ = std::fs::remove_dir_all(upload);
        }
    }
}
