//! Deciding which files and which commit a scan is about.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use smith_finding::CommitId;
use smith_git::Repository;
use smith_kit::{Caller, OrStatus};
use smith_project::is_hidden;
use smith_proto::{Checkout, OpenRequest};
use smith_source::{ReadError, SourceFile, Tree};
use tonic::{Code, Status};

use crate::base_files::BaseCommits;
use crate::baseline::Baseline;
use crate::caches::{Caches, is_state_tracked};
use crate::files::{FileSource, Files, project_files};
use crate::host::Host;
use crate::secrets::ScanSecrets;
use crate::source::OpenedSource;
use crate::submodules::{SubmoduleFiles, Submodules};
use crate::workspace::{History, Workspace};
use crate::{scratch, upload};

/// Checks out what `request` names, leaving the user's own checkout as it is.
pub(crate) fn open(
    host: Arc<Host>,
    request: &OpenRequest,
    interrupt: Arc<AtomicBool>,
) -> Result<Workspace, Status> {
    let mut source = OpenedSource::reach(&host, request, &interrupt)?;
    let caches = caches(&host, &source, request);
    // A client uploads only what it has staged.
    let is_staged = request.staged && source.upload.is_none();
    if is_staged {
        source.take_staged().or_status(Code::InvalidArgument)?;
    }
    let OpenedSource { name, repository, working_tree, upload, clone } = source;
    let working_tree = working_tree.filter(|_| request.branch().is_none());
    let is_working_tree = working_tree.is_some();
    let history = history(repository, request, is_working_tree)?;
    let working_tree = match working_tree {
        Some(working_tree) => working_tree,
        None => {
            let (repository, tip) = history.required("a branch")?;
            export(&host, repository, tip)?
        }
    };
    let submodules = Arc::new(match &upload {
        Some(folder) => SubmoduleFiles::Unedited(upload::unedited_in_submodules(folder)),
        None => SubmoduleFiles::CheckedOut(Submodules::default()),
    });
    let baseline = match request.baseline() {
        None => None,
        Some(name) => {
            let (repository, tip) = history.required("a baseline")?;
            Some(Baseline::open(&host, repository, tip, name, submodules.clone())?)
        }
    };

    // A branch must not leave its own files out, so its excludes come from the baseline.
    let project_root = baseline.as_ref().map_or(&*working_tree.root, Baseline::project_root);
    let mut gaps = Vec::new();
    let own_excludes = project_files(project_root)?.excludes(&mut gaps);
    let excludes = [&own_excludes[..], &request.excludes].concat();
    let mut files = working_tree.list(&excludes).or_status(Code::InvalidArgument)?;
    files.gaps.extend(gaps);
    if let (Some(baseline), History::Present { repository, .. }) = (&baseline, &history) {
        files = with_base(files, baseline, repository);
    }

    let is_writable = is_working_tree && !is_staged && host.caller == Caller::Owner;
    let mut checkout = Checkout {
        repository: name,
        excludes: own_excludes,
        files: files.tree.files().len() as u64,
        on_default_branch: true,
        is_writable,
        keeps_snapshots: is_writable && project_files(files.tree.root())?.exists(),
        ..Checkout::default()
    };
    if let History::Present { repository, tip } = &history {
        add_git_facts(&mut checkout, request, repository, tip);
        checkout.committed = !is_working_tree
            || (request.compare_with_commit && is_unchanged(repository, tip, &files.tree));
        if let Some(baseline) = &baseline {
            checkout.base_commit = baseline.merge_base.to_string();
            checkout.not_obeyed =
                baseline.changed_project_files(repository, &files.tree, request.own_dismissals);
        }
    }
    let advisories = match request.advisories_upload_id() {
        None => None,
        Some(id) => Some(upload::folder(&host, id)?.join(upload::ADVISORIES)),
    };
    Ok(Workspace {
        covers_all_branches: request.branch().is_none() && baseline.is_none(),
        host,
        checkout,
        files,
        history,
        baseline,
        submodules,
        own_dismissals: request.own_dismissals,
        is_writable,
        excludes,
        advisories,
        upload,
        interrupt,
        awaits_rules: request.awaits_rules,
        custom_rules: OnceLock::new(),
        code_map: OnceLock::new(),
        renamed: OnceLock::new(),
        edits: OnceLock::new(),
        secrets: ScanSecrets::planned_by(request)?,
        caches,
        _clone: clone,
    })
}

/// Lets the inventory ask the baseline about a file, so that a branch cannot have its own code passed
/// over as generated.
fn with_base(files: Files, baseline: &Baseline, repository: &Arc<Repository>) -> Files {
    let base = BaseCommits {
        repository: repository.clone(),
        merge_base: baseline.merge_base.clone(),
        tip: baseline.tip.clone(),
    };
    let tree = Arc::unwrap_or_clone(files.tree).with_baseline(Box::new(base));
    Files { tree: Arc::new(tree), ..files }
}

/// Says in `checkout` which branch and commit of which repository it is.
fn add_git_facts(
    checkout: &mut Checkout,
    request: &OpenRequest,
    repository: &Repository,
    tip: &CommitId,
) {
    checkout.branch = request.branch().or(repository.branch()).unwrap_or_default().to_owned();
    checkout.commit = tip.to_string();
    let default_tip = match request.default_branch() {
        Some(configured) => repository.resolve(configured).ok(),
        None => repository.default_tip(),
    };
    checkout.on_default_branch = default_tip.as_ref() == Some(tip);
    let whole = repository.subfolder().and_then(|subfolder| {
        checkout.repository.strip_suffix(subfolder.as_str())?.strip_suffix('/')
    });
    checkout.whole_repository = whole.unwrap_or_default().to_owned();
}

fn caches(host: &Host, source: &OpenedSource, request: &OpenRequest) -> Caches {
    let has_baseline = request.baseline().is_some();
    let is_untrusted =
        source.working_tree.as_ref().is_some_and(|files| is_state_tracked(files, &host.state_dir));
    if request.no_cache || is_untrusted {
        return if has_baseline { Caches::for_one_scan() } else { Caches::default() };
    }
    let mut caches = Caches::open(&host.state_dir, &source.name);
    if source.clone.is_some() && !has_baseline {
        // Parsed files are nearly all of a cache's size, and a sweep's would push out every gate's.
        caches.syntax = Default::default();
    }
    caches
}

fn history(
    repository: Result<Option<Arc<Repository>>, String>,
    request: &OpenRequest,
    is_working_tree: bool,
) -> Result<History, Status> {
    let repository = match repository {
        Ok(Some(repository)) => repository,
        Ok(None) => return Ok(History::Absent),
        Err(reason) => return Ok(History::Unreadable(reason)),
    };
    let named = request.commit().or(request.branch());
    let tip = match named.filter(|_| !is_working_tree) {
        Some(name) => Some(repository.resolve(name).or_status(Code::NotFound)?),
        None => repository.head(),
    };
    Ok(tip.map_or(History::Absent, |tip| History::Present { repository, tip }))
}

impl History {
    /// The repository and commit, which a request that names `what` cannot do without.
    fn required(&self, what: &str) -> Result<(&Repository, &CommitId), Status> {
        match self {
            Self::Present { repository, tip } => Ok((repository, tip)),
            Self::Unreadable(reason) => Err(Status::invalid_argument(reason)),
            Self::Absent => Err(Status::invalid_argument(format!(
                "{what} needs a git repository with a commit, and the source has none"
            ))),
        }
    }
}

/// Writes the files of `commit` into a scratch folder.
fn export(host: &Host, repository: &Repository, commit: &CommitId) -> Result<FileSource, Status> {
    let scratch = scratch::folder(&host.state_dir.join("workspaces"))?;
    let tracked = repository.export(commit, scratch.path(), |_| true).or_status(Code::Internal)?;
    let root = scratch.path().to_owned();
    Ok(FileSource { root, tracked, scratch: Some(scratch), ..FileSource::default() })
}

/// Whether every text that a review could read is as `commit` has it.
fn is_unchanged(repository: &Repository, commit: &CommitId, tree: &Tree) -> bool {
    let Ok(committed) = repository.base_tree(commit) else { return false };
    tree.files().par_iter().all(|SourceFile { path, .. }| match tree.read_text(path) {
        _ if is_hidden(path) => true,
        Ok(text) => committed.has_text(path, &text),
        Err(error) => matches!(error, ReadError::Binary),
    })
}
