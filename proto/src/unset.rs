//! Reading the fields that may be unset.

use smith_finding as domain;

use crate::source::Kind;
use crate::{Checkout, Job, OpenRequest, ProjectRequest, ReviewScope, ScanRequest};

/// The value of a string field, unless it is unset.
pub fn non_empty(field: &str) -> Option<&str> {
    if field.is_empty() { None } else { Some(field) }
}

impl ScanRequest {
    /// Where the source is; `None` if the project's configuration says.
    pub fn source_kind(&self) -> Option<&Kind> {
        self.source.as_ref()?.kind.as_ref()
    }

    /// The entry of the configuration's `projects:` to scan.
    pub fn project(&self) -> Option<&str> {
        non_empty(&self.project)
    }

    /// The one repository of the project to scan; `None` for all.
    pub fn repo(&self) -> Option<&str> {
        non_empty(&self.repo)
    }

    /// The branch to scan; `None` for the working tree, or a remote's default branch.
    pub fn branch(&self) -> Option<&str> {
        non_empty(&self.branch)
    }

    /// The ref that findings are compared with.
    pub fn baseline(&self) -> Option<&str> {
        non_empty(&self.baseline)
    }

    /// The number of the pull request to scan.
    pub fn pull_request(&self) -> Option<u64> {
        (self.pull_request > 0).then_some(self.pull_request)
    }

    /// How many commits to read; `None` for all.
    pub fn history_limit(&self) -> Option<u32> {
        let is_limited = self.history_depth > 0 && !self.all_history;
        is_limited.then_some(self.history_depth)
    }

    /// The least severity that trips the gate; `None` if the scan is no gate.
    pub fn gate_threshold(&self) -> Option<domain::Severity> {
        self.fail_on().try_into().ok()
    }

    /// Whether a model reviews only what differs from the merge base.
    pub fn reviews_change(&self) -> bool {
        self.baseline().is_some() && self.review() != ReviewScope::All
    }
}

impl Job {
    /// The pull request's head when the scan was asked for.
    pub fn commit(&self) -> Option<&str> {
        non_empty(&self.commit)
    }
}

impl OpenRequest {
    /// Where the source is.
    pub fn source_kind(&self) -> Option<&Kind> {
        self.source.as_ref()?.kind.as_ref()
    }

    /// The branch to check out; `None` for the working tree, or a remote's default branch.
    pub fn branch(&self) -> Option<&str> {
        non_empty(&self.branch)
    }

    /// The commit of that branch to check out; `None` for its tip.
    pub fn commit(&self) -> Option<&str> {
        non_empty(&self.commit)
    }

    /// The ref that findings are compared with.
    pub fn baseline(&self) -> Option<&str> {
        non_empty(&self.baseline)
    }

    /// The default branch, if the configuration names one.
    pub fn default_branch(&self) -> Option<&str> {
        non_empty(&self.default_branch)
    }

    /// The upload that holds the advisories to use.
    pub fn advisories_upload_id(&self) -> Option<&str> {
        non_empty(&self.advisories_upload_id)
    }
}

impl Checkout {
    /// The scanned branch; `None` with no git repository, or a detached HEAD.
    pub fn branch(&self) -> Option<&str> {
        non_empty(&self.branch)
    }

    /// The scanned commit; `None` with no git repository.
    pub fn commit(&self) -> Option<&str> {
        non_empty(&self.commit)
    }

    /// If a subfolder is scanned, the name that a scan of the whole repository has.
    pub fn whole_repository(&self) -> Option<&str> {
        non_empty(&self.whole_repository)
    }
}

impl ProjectRequest {
    /// The one context to read; `None` for all.
    pub fn context(&self) -> Option<&str> {
        non_empty(&self.context)
    }
}
