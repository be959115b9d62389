//! The secrets that a scan has found, which nothing may show.
//!
//! They are kept in the workspace's memory alone. A scanner that rebuilds the workspace finds them
//! again, by making the same searches.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use smith_finding::Check;
use smith_git::Depth;
use smith_matching::KnownSecrets;
use smith_proto::{Malformed, OpenRequest, from_wire};
use tonic::Status;

use crate::check_result::CheckResult;
use crate::masking::Masks;

/// Which searches for secrets must have ended before an answer is masked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WaitFor {
    /// None: the answer quotes no file.
    Nothing,
    /// Those that the scan makes anyway.
    Planned,
    /// Also those that `--checks` left out. Only a finding or a model's review is worth that.
    All,
}

type SearchResult = Result<CheckResult, Status>;

/// A search that one of the scan's steps will ask for. Masking may need its secrets before that, so
/// whoever comes first makes it, and its result is kept for the step.
#[derive(Default)]
pub(crate) struct SharedSearch(OnceLock<Mutex<Option<SearchResult>>>);

impl SharedSearch {
    /// Returns once the search has been made, by this caller or another.
    pub(crate) fn finish(&self, search: impl Fn() -> SearchResult) -> &Mutex<Option<SearchResult>> {
        self.0.get_or_init(|| Mutex::new(Some(search())))
    }

    /// Hands the result over. A step that is repeated finds it gone, and searches again.
    pub(crate) fn take(&self, search: impl Fn() -> SearchResult) -> SearchResult {
        let kept = lock(self.finish(&search)).take();
        kept.unwrap_or_else(search)
    }
}

/// A scan's searches for secrets, and what they have found.
pub(crate) struct ScanSecrets {
    /// The checks that the scan will ask for.
    pub(crate) checks: Vec<Check>,
    pub(crate) depth: Depth,
    /// Whether a model will read the source.
    pub(crate) is_reviewed: bool,
    pub(crate) tree: SharedSearch,
    pub(crate) history: SharedSearch,
    /// Set once the tree has been searched for secrets that are masked but not reported.
    pub(crate) unreported: OnceLock<()>,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    known: KnownSecrets,
    /// Made from `known` when first needed, and dropped when that grows.
    masks: Option<Arc<Masks>>,
}

impl ScanSecrets {
    pub(crate) fn planned_by(request: &OpenRequest) -> Result<Self, Malformed> {
        Ok(Self {
            checks: from_wire(request.checks())?,
            depth: depth_of(request.history_depth),
            is_reviewed: request.is_reviewed,
            tree: SharedSearch::default(),
            history: SharedSearch::default(),
            unreported: OnceLock::new(),
            found: Mutex::default(),
        })
    }

    /// Those of the planned checks that read the tree's files.
    pub(crate) fn tree_checks(&self) -> Vec<Check> {
        let of_tree = [Check::Secrets, Check::Patterns, Check::Flows];
        of_tree.into_iter().filter(|check| self.checks.contains(check)).collect()
    }

    /// Has `add` extend the secrets that are masked from now on.
    pub(crate) fn learn(&self, add: impl FnOnce(&mut KnownSecrets)) {
        let mut found = lock(&self.found);
        add(&mut found.known);
        found.masks = None;
    }

    /// What hides the secrets that have been found so far.
    pub(crate) fn masks(&self) -> Arc<Masks> {
        let mut found = lock(&self.found);
        let Found { known, masks } = &mut *found;
        masks.get_or_insert_with(|| Arc::new(Masks::new(known))).clone()
    }
}

/// The depth that a request's number of commits means.
pub(crate) fn depth_of(commits: Option<u32>) -> Depth {
    commits.map_or(Depth::All, |commits| Depth::Commits(commits as usize))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
